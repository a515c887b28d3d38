import re

import pytest

import corefio
from corefio.formats import Aspect
from corefio.formats.toolkit.limits import MAX_NESTING
from corefio.model import NAMED_ENTITIES, Annotation, Document, LinkKind, Markable, Sentence, Span, Tokens
from tests.support.outcomes import errors, links, quietly, sentences, with_warnings
from tests.support.reading import chain_texts, saved
from tests.support.round_trip import round_trip

MUC6 = """<DOC>
<DOCNO> 910203-0042. </DOCNO>
<HL> <COREF ID="7">Brill & Oakum</COREF> Sells Yard </HL>
<DD> 02/03/91 </DD>
<TXT>
<p>
<s> <COREF ID="1" TYPE="IDENT" REF="7" MIN="Brill &amp; Oakum">The <COREF ID="2">Oslo</COREF>-based Brill &amp;
Oakum</COREF> sold a yard &MD; <COREF ID="3" TYPE="IDENT" REF="7">its</COREF> last. </s>
<s> <COREF ID="4" TYPE="IDENT" REF="2" MIN="city|capital" STATUS="OPT">The capital city</COREF> has a caf&eacute;. </s>
</p>
</TXT>
</DOC>
"""
MUC7 = """<DOC>
<DOCID> demo960101.0009 </DOCID>
<STORYID cat=a pri=r> A0009 </STORYID>
<TEXT>
<p>
   <COREF ID="a1"><ENAMEX TYPE="PERSON">Mr. Voll</ENAMEX></COREF> left on <TIMEX TYPE="DATE">Jan. 5</TIMEX>. Then
<COREF ID="a2" TYPE="IDENT" REF="a1">he</COREF> paid <NUMEX TYPE="MONEY">$3.50</NUMEX>
<p>
   Nobody cared.
</TEXT>
</DOC>
"""


@pytest.fixture
def read(tmp_path):
    return lambda text: corefio.read(saved(tmp_path, "story.sgml", text), "muc")


def minimal_texts(document, id):
    return [document.text_of(spans[0]) for spans in document.markable(id).minimal]


def test_headers_carry_mentions_and_tags_break_words(read):
    (document,) = quietly(read(MUC6))
    assert document.name == "910203-0042."
    assert chain_texts(document) == [
        ["Brill & Oakum", "The Oslo-based Brill & Oakum", "its"],
        ["Oslo", "The capital city"],
    ]
    assert sentences(document) == [
        "Brill & Oakum Sells Yard",
        "02/03/91",
        "The Oslo - based Brill & Oakum sold a yard &MD; its last .",
        "The capital city has a café .",
    ]
    assert links(document)[1] == (LinkKind.ANTECEDENT, "its", "Brill & Oakum")


def test_min_and_status(read):
    (document,) = read(MUC6)
    assert minimal_texts(document, "1") == ["Brill & Oakum"]
    assert minimal_texts(document, "4") == ["city", "capital"]
    assert [markable.id for markable in document.markables if markable.optional] == ["4"]


@pytest.mark.parametrize(
    ("least", "words"),
    [("art", [(3, 4)]), ("of\n  art", [(2, 4)]), ("CART", [(1, 2)]), ("car", [(1, 2)]), ("dog|cart", [(1, 2)])],
)
def test_min_is_found_as_whole_words_first(read, least, words):
    (document,) = quietly(read(f'<COREF ID=1 MIN="{least}">a cart of art</COREF>'))
    assert [spans[0] for spans in document.markables[0].minimal] == words


def test_a_min_outside_its_mention_is_warned_of_and_kept(read, tmp_path):
    (document,), (problem,) = with_warnings(read('A dog.\n<COREF ID="1" MIN="dog">a cart</COREF>'))
    assert (problem.line, problem.cause) == (2, 'MIN="dog" is not in its mention')
    corefio.write(document, tmp_path / "out.sgml")
    assert '<COREF ID="1" MIN="dog">a cart</COREF>' in (tmp_path / "out.sgml").read_text()


def test_unclosed_paragraphs_and_named_entities(read):
    (document,) = quietly(read(MUC7))
    assert document.name == "demo960101.0009"
    assert sentences(document) == ["A0009", "Mr. Voll left on Jan. 5 .", "Then he paid $ 3.50", "Nobody cared ."]
    names = [(entity.label, document.text_of(entity)) for entity in document.layers[NAMED_ENTITIES]]
    assert names == [("PERSON", "Mr. Voll"), ("DATE", "Jan. 5"), ("MONEY", "$3.50")]


def test_a_name_and_a_mention_may_cross(read):
    (document,) = quietly(read("<COREF ID=1>in <ENAMEX TYPE=LOCATION>New</COREF> York</ENAMEX>"))
    assert (chain_texts(document), document.text_of(document.layers[NAMED_ENTITIES][0])) == ([["in New"]], "New York")


def test_ids_hold_within_one_doc(read):
    first, second = quietly(read(MUC6 + MUC6.replace("0042", "0043")))
    assert (second.name, chain_texts(second)) == ("910203-0043.", chain_texts(first))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: re.sub(r"</?[A-Z]+| [A-Z]+=", lambda found: found[0].lower(), text),
        lambda text: text.replace('"', "'"),
        lambda text: re.sub(r'="(\w+)"', r"=\1", text),
        lambda text: re.sub(r" ([A-Z]+)=", r"\n  \1 = ", text),
        lambda text: text.replace("STATUS", "STAT"),
        lambda text: text.replace(' TYPE="IDENT"', ""),
        lambda text: text.replace("<p>", "<p><!-- <COREF ID=9> -->"),
        lambda text: f'<?xml version="1.0"?>\n<CORPUS>\n{text}</CORPUS>\n',
    ],
)
def test_other_spellings_read_the_same(read, change):
    (plain,) = read(MUC6)
    (changed,) = quietly(read(change(MUC6)))
    for field in ("name", "sentences", "markables", "chains", "links"):
        assert getattr(changed, field) == getattr(plain, field)


@pytest.mark.parametrize("text", [MUC6, MUC7, MUC6 + MUC7])
def test_a_file_is_written_again_to_the_byte_also_by_way_of_json(read, text, tmp_path):
    assert corefio.write(read(text), tmp_path / "story.json") == []
    assert corefio.write(corefio.read(tmp_path / "story.json"), tmp_path / "out.sgml") == []
    assert (tmp_path / "out.sgml").read_bytes() == text.encode()


def test_new_chains_are_written_into_the_old_text(read, tmp_path):
    (document,) = read(MUC6)
    corefio.write(document.with_chains([[(0, 1), (4, 5)]]), tmp_path / "out.sgml")
    written = (tmp_path / "out.sgml").read_text(encoding="utf-8")
    assert '<COREF ID="1">Brill</COREF> & Oakum Sells <COREF ID="2" TYPE="IDENT" REF="1">Yard</COREF>' in written
    assert re.sub("</?(COREF|W)[^>]*>", "", written) == re.sub("</?COREF[^>]*>", "", MUC6)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("a\n<COREF ID=1>b\nc", 2, "<COREF ID=1> is never closed"),
        ("a\nb</COREF>", 2, "</COREF> closes nothing"),
        ('a\n<COREF ID="1>b</COREF>', 2, "is broken"),
        ("a\n<COREF ID=1 REF=2 ref=3>b</COREF><COREF ID=2>c</COREF>", 2, "ref is given twice"),
        ("<COREF ID=1>a</COREF>\n<COREF ID=1>b</COREF>", 2, 'ID="1" is already used on line 1'),
        ("a\n<!-- b", 2, "this comment never ends"),
        ("<DOC>a</DOC>\n\n<COREF ID=1>b</COREF>", 3, "outside every DOC"),
        ("<DOC>a</DOC>\n<DOC>\n<DOCNO> x </DOCNO>\nb</COREF></DOC>", 4, "closes nothing"),
        ("<COREF>" * (MAX_NESTING + 1), 1, "open at once"),
    ],
)
def test_faults_are_refused_at_their_line(read, text, line, cause):
    ((found_line, found_cause),) = errors(read(text))
    assert (found_line, cause in found_cause) == (line, True), found_cause


@pytest.mark.parametrize(
    ("text", "cause", "expected"),
    [
        ("a\n<COREF ID=1 REF=9>b</COREF>", "names no ID", [["b"]]),
        (
            "<COREF ID=1>a</COREF>\n<COREF ID=2 REF=1> </COREF><COREF ID=3 REF=2>b</COREF>",
            "holds no word",
            [["a", "b"]],
        ),
        ("\n<DOC><COREF ID=1>b</COREF>", "no </DOC>", [["b"]]),
        ("<DOC></DOC>\nstray", "outside every DOC", []),
        ("a\nb <see the table> c", "is read as a tag", []),
    ],
)
def test_doubts_are_warned_of_at_their_line(read, text, cause, expected):
    (document,), (problem,) = with_warnings(read(text))
    assert (problem.line, cause in problem.cause, chain_texts(document)) == (2, True, expected)


def test_what_is_written_from_tokens(tmp_path):
    tokens = Tokens(form=("Ida", "<3", "well", "-", "known", "She", "a b"), space_after=(1, 1, 0, 0, 1, 1, 1))
    document = Document(name="a&b", part=2, tokens=tokens, sentences=(Sentence(0, 5), Sentence(5, 7)))
    document = document.with_chains([[(0, 1), (5, 6)]])
    (back,), losses = round_trip(document, "muc", tmp_path)
    assert (tmp_path / "story.muc").read_text() == (
        '<DOC>\n<DOCNO PART="2"> a&amp;b </DOCNO>\n<TXT>\n<p>\n'
        '<s><COREF ID="1">Ida</COREF> <W>&lt;3</W> well<W>-</W>known</s>\n'
        '<s><COREF ID="2" TYPE="IDENT" REF="1">She</COREF> <W>a b</W></s>\n</p>\n</TXT>\n</DOC>\n'
    )
    assert (back.full_name, back.tokens.form, back.sentences, losses) == ("a&b_2", tokens.form, document.sentences, {})


def test_of_two_crossing_mentions_the_later_is_a_loss(tmp_path):
    document = Document(name="x", tokens=Tokens(form=tuple("abcd"))).with_chains([[(0, 2)], [(1, 3), (3, 4)]])
    (back,), losses = round_trip(document, "muc", tmp_path)
    assert chain_texts(back) == [["a b"], ["d"]]
    assert [(loss.kind, loss.count, loss.example) for loss in losses.values()] == [(Aspect.CROSSING_MENTIONS, 1, "b c")]


def test_attributes_cannot_pass_for_the_formats_own(tmp_path):
    attributes = {"ref": "1", "a b": '"<x>"\n', "Case": "&amp;"}
    document = Document(
        name="x",
        tokens=Tokens(form=("a", "b")),
        layers={NAMED_ENTITIES: (Annotation((Span(0, 2),), "X", attributes=attributes),)},
    ).with_chains([[(0, 1)], [Markable("", (Span(1, 2),), attributes=attributes)]])
    (back,), losses = round_trip(document, "muc", tmp_path)
    assert (chain_texts(back), back.markables[1].attributes) == ([["a"], ["b"]], attributes)
    assert (back.layers, losses) == (document.layers, {})


@pytest.mark.parametrize("corpus", ["ontogum/conllu/dev", "litbank/conll/dev"])
def test_a_corpus_comes_back_word_for_word(corpora, corpus, tmp_path):
    documents = list(corefio.read(corpora / corpus))
    back, losses = round_trip(documents, "muc", tmp_path)
    assert [document.tokens.form for document in back] == [document.tokens.form for document in documents]
    before, after = (
        {(document.name, mention.spans) for document in side for mention in document.markables}
        for side in (documents, back)
    )
    crossing = sum(loss.count for loss in losses.values() if loss.kind == Aspect.CROSSING_MENTIONS)
    assert (len(before - after), after - before) == (crossing, set())


def test_the_marks_of_a_quoted_mail_cost_no_annotation(tmp_path):
    document = Document.from_text("> Ida Brandt saw the boat.\n> She left.\n").replace(
        layers={NAMED_ENTITIES: [Annotation((Span(0, 2),), "PERSON")]}
    )
    ida = Markable("1", (Span(0, 2),), minimal=((Span(1, 2),),), attributes={"kind": "name"})
    (back,), losses = round_trip(document.with_chains([[ida, (6, 7)]]), "muc", tmp_path)
    assert [back.text_of(entity) for entity in back.layers[NAMED_ENTITIES]] == ["Ida Brandt"]
    assert losses == {}


def test_a_min_that_names_an_earlier_word_and_a_final_word_without_space_are_losses(tmp_path):
    tokens = Tokens(form=["the", "dog", "of", "the", "dog"], space_after=[True] * 4 + [False])
    second_dog = Markable("1", (Span(0, 5),), minimal=((Span(4, 5),),))
    (back,), losses = round_trip(Document(name="story", tokens=tokens).with_chains([[second_dog]]), "muc", tmp_path)
    assert back.markables[0].minimal == ((Span(1, 2),),)
    assert {kind: loss.count for kind, loss in losses.items()} == {Aspect.MINIMAL_SPANS: 1, Aspect.SPACING: 1}
