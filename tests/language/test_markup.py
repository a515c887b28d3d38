"""The prose of Markdown, HTML, mail and wrapped text, and its offsets in the source."""

import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corefio
from corefio.corpus.blinding import blind
from corefio.language import TextLayout, document_from_text, paragraph_starts, speakers_in_text


def paragraphs(document):
    starts = paragraph_starts(document)
    return [document.text_of(span) for span in zip(starts, [*starts[1:], len(document.tokens)], strict=False)]


def source_of(document, word):
    index = document.tokens.form.index(word)
    return document.tokens.start[index], document.tokens.end[index]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("markup", "source", "expected"),
    [
        ("markdown", "The **auth service** signs _it_. ~~Ida~~ left.", ["The auth service signs it. Ida left."]),
        ("markdown", "\ufeff---\ntitle: It\n---\n# Boats #\nIda met\nTom.", ["Boats", "Ida met Tom."]),
        ("markdown", "Run it:\n\n```\nit = 1\n```\n\n    it()\n\nIt ends.", ["Run it:", "It ends."]),
        ("markdown", "- Ida\n  rows.\n1. Tom\n\n> She\n> sang.", ["Ida rows.", "Tom", "She sang."]),
        ("markdown", "See [it](http://a.b/it 'it').![it](it.png) [Ida][1]\n\n[1]: /it", ["See it. Ida"]),
        ("markdown", "| a | a |\n|---|---|\n| b \\| c | b |", ["a", "a", "b | c", "b"]),
        ("markdown", "A &amp; B \\*own\\* <b>it</b><!-- it -->.", ["A & B *own* it."]),
        ("markdown", "<div>\nIt <i>is</i>.\n</div>\n\nSo is Ida.", ["It is.", "So is Ida."]),
        ("html", "<title>It</title><script>if (a<b) it()</script><p>Ida\n  met\nTom.<p>Ok", ["Ida met Tom.", "Ok"]),
        ("html", "<p>Ren&eacute;e&#39;s AT&T &amp; I<b>B</b>M<img alt='a > it'></p>", ["Renée's AT&T & IBM"]),
        ("html", "<pre><code>it</code></pre><svg><svg/><text>it</text></svg><![x]>1 < 2", ["1 < 2"]),
        ("html", "<script>it</script>", []),
        (None, "> Sofia has a\n> patch.\n>\n> > Good.\nThanks.", ["Sofia has a patch.", "Good.", "Thanks."]),
        (None, "The dose was\n> 5 mg.", ["The dose was > 5 mg."]),
        (None, "An electro-\ncardiogram of a well-\n  known man.", ["An electrocardiogram of a well-known man."]),
        (None, "A 67-year-\nold, Jean-\nPaul, pre-\nand post.", ["A 67-year-old, Jean-Paul, pre- and post."]),
        (None, "A sea-dog and a sea-\ndog.", ["A sea-dog and a sea-dog."]),
        ("mail", "Received: by it\n  at 9\nFrom: Ida\nX-Id: 1\n\nHe left.", ["From: Ida", "He left."]),
        ("none", "> An electro-\ncardiogram.", ["> An electro- cardiogram."]),
    ],
)
def test_the_words_are_the_prose(markup, source, expected, line_end):
    source = source.replace("\n", line_end)
    document = document_from_text(source, markup=markup)
    assert paragraphs(document) == expected
    assert document.text == source


@pytest.mark.parametrize("markup", ["markdown", "html", "mail", None])
@pytest.mark.parametrize("source", ["From: Ida\nX-Id: 1\n\nHe left.", "> He left.\n> She came.", "He left."])
def test_a_byte_order_mark_changes_no_word(source, markup):
    marked, clean = (document_from_text(mark + source, markup=markup).tokens for mark in ("\ufeff", ""))
    assert marked.form == clean.form
    assert [start - 1 for start in marked.start] == list(clean.start)


def test_offsets_count_in_the_source():
    source = "See [a](http://x/Ida) Ida, Ren&eacute;e."
    document = document_from_text(source, markup="markdown")
    assert source_of(document, "Ida") == (22, 25)
    assert source_of(document, "Renée") == (27, 39)


@pytest.mark.parametrize(
    ("markup", "source"),
    [
        ("markdown", "## The *boat*\n\nIt runs `go. It?` at <http://a.b/it> for **the old** mill."),
        ("html", "<h2>The <i>boat</i></h2>It runs <code>go. It?</code> at http://a.b/it for <b>the old</b> mill."),
    ],
)
def test_headings_and_what_may_be_edited(markup, source):
    document = document_from_text(source, markup=markup)
    layout, forms = TextLayout(document), document.tokens.form
    assert forms == ("The", "boat", "It", "runs", "go. It?", "at", "http://a.b/it", "for", "the", "old", "mill", ".")
    assert (len(document.sentences), layout.headings, layout.verbatim) == (2, [(0, 2)], {4, 6})
    editable = [layout.is_editable(*span) for span in [(2, 3), (8, 10), (8, 11), (4, 5), (5, 7)]]
    assert editable == [True, True, False, False, False]


def test_a_heading_of_plain_text_is_a_short_paragraph_with_no_full_stop():
    assert TextLayout(document_from_text("Ida left.\n\nEarly life\n\nHi Tom,\n\nShe sang")).headings == [(3, 5)]


@pytest.mark.parametrize("markup", ["markdown", "html", None])
def test_an_escaped_replacement_reads_back_as_itself(markup):
    name = "*A_b* <i> [c](d) `e` &amp; _f_"
    escaped = TextLayout(document_from_text("Ida", markup=markup)).escape(name)
    assert paragraphs(document_from_text(escaped, markup=markup)) == [name]


def test_a_resolver_sees_only_the_prose():
    seen = blind(document_from_text("<p><b>Ann:</b> I &amp; you</p><p><b>Bob:</b> Me</p>", markup="html"))
    assert seen.text.strip() == "Ann: I & you\n\nBob: Me"
    assert [seen.text[start:end] for start, end in zip(seen.tokens.start, seen.tokens.end, strict=True)] == [
        *seen.tokens.form
    ]
    assert seen.tokens.speaker == ("Ann",) * 5 + ("Bob",) * 3


def test_a_slice_whose_markup_means_something_else_by_itself():
    document = document_from_text("- Boats\n  - Ida *rows*.\n\n    She sings.\n\n    She left.", markup="markdown")
    assert blind(document.slice(1, 4)).text.strip() == "Ida rows.\n\nShe sings.\n\nShe left."


def test_prose_is_scored_against_a_key_that_kept_every_character():
    text = "> Ida had an electro-\n> cardiogram. She read it."
    sides = [document_from_text(text, markup=markup) for markup in ("none", None)]
    mentions = [[(2, 5), (36, 39)], [(10, 34), (45, 47)]]
    key, response = (side.with_chains([side.span_at(*span) for span in chain] for chain in mentions) for side in sides)
    assert corefio.score(key, response).conll == 1


def test_an_unknown_markup_is_refused():
    with pytest.raises(corefio.UsageError, match="did you mean markdown"):
        document_from_text("Ida", markup="markdwon")


PIECES = [
    *'\n\r\t\0 *_`[]()<>!|\\#-&;.:~"\ufeff\xa0\x0c',
    *("Ida", "it", "\n\n", "\n> ", "\n- ", "    ", "```", "&amp;", "&#0;", "<p>", "</p>", "<code>", "</code>", "<br>"),
    *("<!--", "-->", "](u)", "<a@b.c>", "\n|-|-|\n", "-\n", "<h1>", "\r\n", "From: a@b\n"),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sampled_from(["markdown", "html", "mail", None]))
def test_any_source_gives_words_that_stand_at_their_offsets(source, markup):
    document = document_from_text(source, markup=markup, language="en")
    tokens = document.tokens
    for form, start, end in zip(tokens.form, tokens.start or (), tokens.end or (), strict=True):
        written = source[start:end] + html.unescape(source[start:end])
        assert all(character in written for character in form if character.isalnum())
    assert all(word < len(tokens) for word in TextLayout(document).verbatim)
    assert len(speakers_in_text(document) or tokens) == len(blind(document).tokens)
