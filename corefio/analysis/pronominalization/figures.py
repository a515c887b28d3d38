"""Counting expressions, entities and chains."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median

from corefio.analysis.pronominalization.expressions import Expression, Text
from corefio.analysis.pronominalization.results import Figures, TextFigures


def text_figures(texts: Sequence[Text]) -> TextFigures:
    return TextFigures(
        **dict(_figures([(place, each) for place, text in enumerate(texts) for each in text.expressions])),
        documents=len(texts),
        words=sum(text.words for text in texts),
        units=sum(text.units for text in texts),
    )


def class_figures(texts: Sequence[Text]) -> dict[str, Figures]:
    """The commonest class first."""
    classes: dict[str, list[tuple[int, Expression]]] = {}
    for place, text in enumerate(texts):
        for each in text.expressions:
            classes.setdefault(each.semantic_class, []).append((place, each))
    return {name: _figures(classes[name]) for name in sorted(classes, key=lambda name: -len(classes[name]))}


def _figures(expressions: Sequence[tuple[int, Expression]]) -> Figures:
    """Each expression comes with the number of its document, since an entity's id is its own only there."""
    sizes = Counter((place, each.entity) for place, each in expressions).values()
    chains = [size for size in sizes if size > 1]
    return Figures(
        expressions=len(expressions),
        entities=len(sizes),
        chains=len(chains),
        pronouns=fmean(each.is_pronoun for _, each in expressions),
        mentioned_once=1 - len(chains) / len(sizes),
        median_chain_length=median(chains) if chains else None,
    )
