"""`corefio.predict`, with resolvers that need no model."""

from typing import ClassVar

import pytest

import corefio
from corefio.model import Markable
from corefio.prediction import predict
from corefio.sdk import BatchResolver
from tests.support.bracketed import bracketed


class IdaAndShe(BatchResolver):
    """Links every "Ida" and "She". It counts how often it is made, and keeps the batches that it gets."""

    made = 0
    batches: ClassVar[list] = []

    def __init__(self, **settings):
        super().__init__(**settings)
        type(self).made += 1

    def resolve_batch(self, batch):
        self.batches.append(list(batch))
        for document in batch:
            words = [word for word, form in enumerate(document.tokens.form) if form in ("Ida", "She")]
            yield [[Markable("", ((word, word + 1),), attributes={"confidence": "0.9"}) for word in words]]


def test_the_result():
    result = predict("Ida bought a boat. She painted it.", IdaAndShe)
    assert result.clusters == [[(0, 3), (19, 22)]]
    assert result.word_clusters == [[(0, 1), (5, 6)]]
    assert (result.strings, result.names, result.confidences) == ([["Ida", "She"]], ["Ida"], [[0.9, 0.9]])
    assert result.resolved_text() == "Ida bought a boat. Ida painted it."
    assert result.resolved_text(min_confidence=0.95) == result.text
    assert repr(result) == "<Resolution [['Ida', 'She']]>"
    assert "painted" in result._repr_html_()


@pytest.mark.parametrize(
    "gap", ["👩‍👩‍👧 ", "\r\n\r\n", "\xa0\u2003\t", "\u200b", "\ud83d ", "e\u0301 ", "\ufeff", "\0"]
)
def test_offsets_are_those_of_the_string(gap):
    text = f"{gap}Ida sang. {gap}She left.{gap}"
    result = predict(text, IdaAndShe)
    assert result.clusters == [[(text.index(word), text.index(word) + 3) for word in ("Ida", "She")]]
    assert result.text == text


@pytest.mark.parametrize("text", ["", " \r\n", "🚤"])
@pytest.mark.filterwarnings("ignore:.*no parse")
@pytest.mark.parametrize("resolver", [IdaAndShe, "ranker"])
def test_a_text_with_no_mentions(text, resolver):
    result = predict(text, resolver)
    assert (result.clusters, result.names, result.resolved_text()) == ([], [], text)


def test_many_texts_are_batched_and_the_resolver_is_made_once():
    predict("Ida", IdaAndShe)
    made = IdaAndShe.made
    texts = ["Ida sang.", "Elle dit que la mer est à Ida.", "", "So did She."]
    assert [result.strings for result in predict(iter(texts), IdaAndShe)] == [[["Ida"]], [["Ida"]], [], [["She"]]]
    assert [document.language for document in IdaAndShe.batches[-1]] == ["en", "fr", "en", "en"]
    assert IdaAndShe.made == made
    assert predict([], IdaAndShe) == []


def test_words():
    sentences = [["Ida", "won't", "."], ["She", "left", "New York"]]
    nested, flat = (predict(words=words, resolver=IdaAndShe) for words in (sentences, [*sentences[0], *sentences[1]]))
    assert nested == flat
    assert (flat.text, flat.clusters) == ("Ida won't . She left New York", [[(0, 3), (12, 15)]])
    assert flat.word_clusters == [[(0, 1), (3, 4)]]
    assert predict(words=[sentences, [["Ida"]]], resolver=IdaAndShe)[1].strings == [["Ida"]]


def test_a_document_and_a_file(tmp_path):
    (tmp_path / "a.txt").write_text("Ida sang.")
    assert predict(tmp_path / "a.txt", IdaAndShe).clusters == [[(0, 3)]]
    assert predict(bracketed("Ida sang . She left ."), IdaAndShe).strings == [["Ida", "She"]]


@pytest.mark.parametrize(
    "given",
    [
        {"texts": "I go\nI stay", "speakers": ["A", "B"]},
        {"texts": "I go I stay", "speakers": [(0, 4, "A"), (5, 11, "B")]},
        {"texts": ["I go\nI stay"], "speakers": [["A", "B"]]},
        {"words": [["I", "go"], ["I", "stay"]], "speakers": ["A", "B"]},
        {"words": [["I", "go"], ["I", "stay"]], "speakers": [["A", "A"], ["B", "B"]]},
        {"words": ["I", "go", "I", "stay"], "speakers": ["A", "A", "B", "B"]},
    ],
)
def test_speakers_reach_the_resolver(given):
    predict(resolver=IdaAndShe, **given)
    (document,) = IdaAndShe.batches[-1]
    assert document.tokens.speaker == ("A", "A", "B", "B")
    assert [sentence.end for sentence in document.sentences] == [2, 4]


def test_a_turn_may_have_an_unknown_speaker():
    result = predict("I sang. I left.", IdaAndShe, speakers=[(0, 7, "Ann"), (8, 15, None)])
    assert result.document.tokens.speaker == ("Ann", "Ann", "Ann", "", "", "")


def test_a_file_can_be_read_with_no_markup(tmp_path):
    (tmp_path / "a.md").write_text("> Ida sang.")
    assert predict(tmp_path / "a.md", IdaAndShe, markup="none").document.tokens.form == (">", "Ida", "sang", ".")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "either texts or words"),
        ({"texts": [["Ida", "sang"]]}, "as words="),
        ({"texts": ["Ida", None]}, "text 2 is None"),
        ({"texts": b"Ida"}, "got bytes"),
        ({"words": "Ida sang"}, "not a list of words"),
        ({"words": ["Ida", ["sang"]]}, "not a list of words"),
        ({"texts": "Ida sang.", "speakers": ["A", "B"]}, "2 speakers .*lines: 1, sentences: 1, words: 3"),
        ({"texts": ["Ida", "Tom"], "speakers": ["A"]}, "each of 2 texts"),
    ],
)
def test_what_is_refused(given, message):
    with pytest.raises(corefio.UsageError, match=message):
        predict(resolver=IdaAndShe, **given)
