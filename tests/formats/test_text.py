import pytest

import corefio
from corefio.formats import Aspect
from corefio.model import Document, MultiwordToken, Sentence, Tokens
from tests.support.outcomes import quietly, sentences
from tests.support.reading import saved
from tests.support.round_trip import round_trip


@pytest.fixture
def read(tmp_path):
    return lambda text, **options: quietly(corefio.read(saved(tmp_path, "story.txt", text), options=options))[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ida's van can't, won’t and cannot go", "Ida 's van ca n't , wo n’t and can not go"),
        ('"Well-known" (AT&T); O\'Brien', '" Well-known " ( AT&T ) ; O\'Brien'),
        ("$1,200.50 or 5% at 10:30", "$ 1,200.50 or 5 % at 10:30"),
        ("see https://example.org/a?b=1, or ida@example.org.", "see https://example.org/a?b=1 , or ida@example.org ."),
        ("Dr. J. Voll of the U.S. waited... and--no", "Dr. J. Voll of the U.S. waited ... and -- no"),
        ("cafe\u0301, हिन्दी।", "cafe\u0301 , हिन्दी ।"),
    ],
)
def test_words(read, text, words):
    assert read(text).tokens.form == tuple(words.split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Mr. Voll said "Go!" Ida went. Why? no idea', ['Mr. Voll said " Go ! "', "Ida went .", "Why ? no idea"]),
        ("Oakum Inc. The firm is Oakum Inc. Oslo", ["Oakum Inc.", "The firm is Oakum Inc. Oslo"]),
        ("A title\n\nIt was wrapped by\nIda to a\nwidth.", ["A title", "It was wrapped by Ida to a width ."]),
        ("A title\nIt fell.\nIt rose.\n", ["A title", "It fell .", "It rose ."]),
        ("Ida's van , yes .\nit fell . Oh\nno .\n", ["Ida's van , yes .", "it fell . Oh", "no ."]),
        ("猫。犬！", ["猫 。", "犬 ！"]),
    ],
)
def test_sentences(read, text, expected):
    assert sentences(read(text)) == expected


def test_the_option_settles_whether_the_text_is_tokenised(read):
    assert sentences(read("It fell. Oh\nno", tokens="spaced")) == ["It fell. Oh", "no"]
    assert sentences(read("Ida's van , yes .", tokens="raw")) == ["Ida 's van , yes ."]
    with pytest.raises(corefio.UsageError, match="did you mean spaced"):
        read("a", tokens="spaces")


def test_the_text_survives_to_the_character(read, tmp_path):
    text = "  A title\n\n\tIt  fell.\u00a0Oh \n"
    document = read("\ufeff" + text.replace("\n", "\r\n"))
    assert document == read(text)
    assert round_trip(document, "text", tmp_path)[1] == {}
    assert (tmp_path / "text/story.txt").read_bytes() == text.encode()


def test_words_are_written_as_they_stood_on_the_page(tmp_path):
    document = Document(
        name="story",
        tokens=Tokens(form=("Vino", "de", "el", "mar", ".", "Sí"), space_after=(1, 1, 1, 0, 1, 1)),
        sentences=(Sentence(0, 5), Sentence(5, 6)),
        multiword_tokens=(MultiwordToken(1, 3, "del"),),
    )
    (back,), losses = round_trip(document.with_chains([[(3, 4)]]), "text", tmp_path)
    assert back.text == "Vino del mar.\nSí\n"
    assert set(losses) == {Aspect.MENTIONS, Aspect.WORDS, Aspect.MULTIWORD_TOKENS}


def test_documents_in_one_file_are_parted_by_a_blank_line(tmp_path):
    documents = [Document(name=name, tokens=Tokens(form=(name,))) for name in "ab"]
    losses = corefio.write(documents, tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == "a\n\nb\n"
    assert [(loss.kind, loss.example) for loss in losses] == [(Aspect.DOCUMENTS, "b"), (Aspect.NAME, "b")]


@pytest.mark.parametrize("format", ["text", "brat"])
def test_white_space_at_the_edge_of_a_word_is_a_reported_loss(format, tmp_path):
    document = Document(name="story", tokens=Tokens(form=["\u00a0Ida", "left"]))
    (back,), losses = round_trip(document, format, tmp_path)
    assert (back.tokens.form, losses[Aspect.TOKENIZATION].count) == (("Ida", "left"), 1)


def test_an_empty_file_is_a_document_with_a_warning(tmp_path):
    with pytest.warns(corefio.CorefioWarning, match="holds no text"):
        (document,) = corefio.read(saved(tmp_path, "story.txt", " \n"))
    assert (document.text, document.sentences) == (" \n", ())
