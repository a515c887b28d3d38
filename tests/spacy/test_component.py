"""The pipeline component, and conversion both ways."""

import re
from pathlib import Path

import pytest

import corefio
import corefio.spacy
from corefio import Markable, Span
from corefio.model import NAMED_ENTITIES
from tests.support.bracketed import bracketed
from tests.support.parsed import sample_documents
from tests.support.reading import chain_texts

TEXT = "Ida Brandt bought a boat.\n\nShe  painted it."


@pytest.fixture(scope="module")
def nlp(spacy, english):
    nlp = spacy.load(english)
    nlp.add_pipe("corefio", config={"resolver": "sieve"})
    return nlp


def groups(doc):
    return {key: [span.text for span in group] for key, group in doc.spans.items()}


def test_chains_are_span_groups_whatever_the_white_space(nlp):
    assert groups(nlp(TEXT)) == {"coref_clusters_1": ["Ida Brandt", "She"], "coref_clusters_2": ["a boat", "it"]}
    assert [groups(doc) for doc in nlp.pipe(["", " \n"])] == [{}, {}]


def test_a_second_run_replaces_chains_and_nothing_else(nlp):
    doc = nlp(TEXT)
    before, relations = groups(doc), [token.dep_ for token in doc]
    doc.spans["coref_clusters_9"] = doc.spans["mine"] = [doc[2:3]]
    assert groups(nlp.get_pipe("corefio")(doc)) == before | {"mine": ["bought"]}
    assert [token.dep_ for token in doc] == relations


def test_a_doc_with_chains_survives_saving(spacy, nlp):
    doc = nlp(TEXT)
    assert groups(spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())) == groups(doc)


def test_a_pipeline_with_the_component_survives_saving(spacy, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("corefio", config={"resolver": "sieve", "prefix": "chain"})
    nlp.to_disk(tmp_path)
    with pytest.warns(corefio.CorefioWarning, match="no parse"):
        assert groups(spacy.load(tmp_path)("The mill burned. It fell.")) == {"chain_1": ["The mill", "It"]}


def test_an_unknown_resolver_is_refused_at_once(spacy):
    with pytest.raises(corefio.UsageError, match="sieve"):
        spacy.blank("en").add_pipe("corefio", config={"resolver": "seive"})


def test_from_spacy(nlp):
    document = corefio.spacy.from_spacy(nlp(TEXT), "story")
    assert (document.name, document.language, document.text) == ("story", "en", TEXT)
    assert document.tokens.deprel[:6] == ("nsubj", "flat", "root", "det", "obj", "punct")
    assert chain_texts(document) == [["Ida Brandt", "She"], ["a boat", "it"]]
    assert document.markables[2].spans == (Span(6, 7),)


def test_there_and_back(spacy):
    for document in sample_documents():
        back = corefio.spacy.from_spacy(corefio.spacy.to_spacy(document))
        for column in ("form", "lemma", "upos", "xpos", "feats", "head", "deprel"):
            assert getattr(back.tokens, column) == getattr(document.tokens, column), column
        assert [each.end for each in back.sentences] == [each.end for each in document.sentences]
        assert chain_texts(back) == chain_texts(document)


def test_to_spacy_without_a_parse(spacy):
    names = (corefio.Annotation((Span(0, 1),), "PERSON"), corefio.Annotation((Span(0, 3),), "ORG"))
    document = bracketed("Ida and Tom sang . Both left .", layers={NAMED_ENTITIES: names})
    doc = corefio.spacy.to_spacy(document.with_chains([[Markable("", (Span(0, 1), Span(2, 3))), (5, 6)]]))
    assert [sentence.text for sentence in doc.sents] == ["Ida and Tom sang .", "Both left ."]
    assert [entity.label_ for entity in doc.ents] == ["ORG"]
    assert groups(doc) == {"coref_clusters_1": ["Ida and Tom", "Both"]}


def test_the_examples_of_the_manual_run(english, tmp_path, monkeypatch):
    """Its blocks are marked `py`, so that the manual's own test, which needs no spaCy, passes them over."""
    page = (Path(__file__).parents[2] / "docs/raw-text.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```py\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
    monkeypatch.chdir(tmp_path)
    Path("story.txt").write_text(TEXT)
    exec("\n".join(blocks), {})
    assert ["Ida Brandt", "She"] in chain_texts(next(corefio.read("story.conllu")))
