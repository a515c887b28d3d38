"""For any document and format, what reads back is the document less exactly the reported losses."""

import os
from functools import cache

import pytest

import corefio
from corefio.formats import Aspect
from tests.support.facts import MENTION_LOSSES, Facts, characters
from tests.support.generated import generated
from tests.support.reading import read_quietly
from tests.support.round_trip import READ_AND_WRITTEN, round_trip

SEEDS = range(int(os.environ.get("COREFIO_SEEDS", "300")))


def faults(document, back, reported):
    """Every way in which the report is not the difference between the two."""
    same_characters = characters(document) == characters(back)
    same_count = len(document.tokens) == len(back.tokens)
    if document.tokens.form != back.tokens.form and reported.isdisjoint({Aspect.WORDS, Aspect.TOKENIZATION}):
        yield "the words changed in silence"
    if not same_characters and Aspect.WORDS not in reported:
        yield "the characters changed in silence"
    if document.tokens.form == back.tokens.form and not reported.isdisjoint({Aspect.WORDS, Aspect.TOKENIZATION}):
        yield "words are reported, but came back"
    if same_characters or same_count:
        by_word = document.tokens.form == back.tokens.form or not same_characters
        before, after = (Facts(version, in_characters=not by_word) for version in (document, back))
        yield from _faults_of_chains(before, after, reported)
        yield from _faults_of_aspects(before, after, reported)
    if (
        document.text
        and Aspect.TEXT not in reported
        and back.text
        and back.text.strip() != document.text.strip()
        and Aspect.WORDS not in reported
    ):
        yield "the text changed in silence"


def _faults_of_chains(before, after, reported):
    of_mentions = reported & MENTION_LOSSES
    if before.chains() != after.chains() and not of_mentions:
        yield "the chains changed in silence"
    if before.chains() == after.chains() and of_mentions and Aspect.WORDS not in reported:
        yield f"{min(of_mentions)} are reported, but the chains came back"
    if reported.isdisjoint({Aspect.GAPS, Aspect.ZERO_MENTIONS}):
        if after.mentions() - before.mentions():
            yield "a mention was invented"
        kept = _kept(before, after)
        if before.coreferent_pairs(kept) != after.coreferent_pairs(kept):
            yield "the mentions that came back are in other chains"


def _faults_of_aspects(before, after, reported):
    """What was said of a mention may go with the mention, whose loss is reported."""
    owed = {**before.of_mentions(_kept(before, after)), **before.of_the_rest()}
    had = {**before.of_mentions(), **before.of_the_rest()}
    has = {**after.of_mentions(), **after.of_the_rest()}
    for aspect in had:
        if aspect not in reported and owed[aspect] - has[aspect]:
            yield f"lost in silence: {aspect}"
        if aspect in reported and not had[aspect] - has[aspect]:
            yield f"reported, but came back: {aspect}"


def _kept(before, after):
    counts = after.mentions()
    return {mention for mention, count in before.mentions().items() if counts[mention] == count}


WITH_OPTIONS = [
    *(("jsonlines", "dialect", dialect) for dialect in ("wl-coref", "fastcoref", "characters")),
    ("text2text", "layout", "json"),
    ("webanno", "coreference", "relations"),
    ("xmi", "coreference", "relations"),
]


def assert_that_the_losses_are_the_difference(trip):
    smallest = {}
    for seed, document in _largest_first():
        (back,), losses = trip(document, str(seed))
        smallest.update(dict.fromkeys(faults(document, back, set(losses)), seed))
    assert not smallest, f"each fault, with the seed of its smallest document: {smallest}"


@cache
def _largest_first():
    documents = ((seed, generated(seed)) for seed in SEEDS)
    return sorted(documents, key=lambda pair: -len(pair[1].model_dump_json(exclude_defaults=True)))


@pytest.mark.parametrize("format", READ_AND_WRITTEN)
def test_the_losses_are_the_difference(format, tmp_path):
    assert_that_the_losses_are_the_difference(lambda document, seed: round_trip(document, format, tmp_path / seed))


@pytest.mark.parametrize(("format", "option", "value"), WITH_OPTIONS)
def test_the_losses_are_the_difference_with_any_write_option(format, option, value, tmp_path):
    def trip(document, seed):
        losses = corefio.write(document, tmp_path / seed / "story", format, options={option: value})
        return read_quietly(tmp_path / seed / "story", format=format), {loss.kind for loss in losses}

    assert_that_the_losses_are_the_difference(trip)


def test_json_gives_back_the_same_document(tmp_path):
    documents = list(map(generated, SEEDS))
    assert round_trip(documents, "json", tmp_path) == (documents, {})


def test_a_silent_loss_is_caught():
    document = next(
        document for document in map(generated, SEEDS) if document.tokens.lemma and len(document.markables) > 1
    )
    damaged = document.replace(tokens=document.tokens.replace(lemma=None)).without_markables([document.markables[0].id])
    assert {"lost in silence: lemmas", "the chains changed in silence"} <= set(faults(document, damaged, set()))
    assert list(faults(document, document, {Aspect.LEMMAS})) == ["reported, but came back: lemmas"]


@pytest.mark.parametrize(
    ("format", "shortcut"),
    [
        ("muc", "muc.losses._has_plain_text"),
        ("ontonotes", "ontonotes.writer._is_plain"),
        ("brat", "brat.writer._has_plain_annotation"),
    ],
)
def test_a_shortcut_finds_the_losses_that_reading_back_finds(format, shortcut, tmp_path, monkeypatch):
    def losses_of_each(folder):
        return [corefio.write(document, f"{tmp_path}/{folder}/", format) for _, document in _largest_first()[::3]]

    by_shortcut = losses_of_each("short")
    monkeypatch.setattr(f"corefio.formats.{shortcut}", lambda document: False)
    assert by_shortcut == losses_of_each("long")
