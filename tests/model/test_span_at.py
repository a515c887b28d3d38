import pytest

from corefio import Document, Span, Tokens

TEXT = " Ida's boat  leaked."
STORY = Document(name="story", text=TEXT, tokens=Tokens.from_text(TEXT, [(1, 4), (4, 6), (7, 11), (13, 19), (19, 20)]))


@pytest.mark.parametrize(
    ("characters", "words"),
    [((1, 4), (0, 1)), ((4, 11), (1, 3)), ((2, 3), (0, 1)), ((3, 5), (0, 2)), ((6, 13), (2, 3)), ((0, 20), (0, 5))],
)
def test_characters_give_the_words_that_they_touch(characters, words):
    assert STORY.span_at(*characters) == Span(*words)


@pytest.mark.parametrize(
    ("characters", "cause"),
    [((11, 13), "no word"), ((2, 2), "no word"), ((0, 1), "no word"), ((19, 21), "not in"), ((4, 1), "not in")],
)
def test_characters_that_touch_no_word_are_refused(characters, cause):
    with pytest.raises(ValueError, match=cause):
        STORY.span_at(*characters)


def test_a_document_without_a_text_has_no_character_offsets():
    with pytest.raises(ValueError, match="no text"):
        Document(name="words", tokens=Tokens(form=("Ida",))).span_at(0, 3)


def test_a_text_that_is_given_no_words_gets_them():
    document = Document(name="text", text="Ida left. She ran.")
    assert (document.tokens.form, len(document.sentences)) == (("Ida", "left", ".", "She", "ran", "."), 2)
    assert document == Document.from_text("Ida left. She ran.")
    assert document.span_at(10, 13) == Span(3, 4)
