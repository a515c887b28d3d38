"""What the networks go by, in words."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from corefio.sdk import Reason
from corefio_resolvers.ranker.arrays import Array
from corefio_resolvers.ranker.committee import ItemCommittee, LinkCommittee
from corefio_resolvers.ranker.model import Decisions, Model
from corefio_resolvers.ranker.stages import Links, sample_measurements

_MEASUREMENTS_LISTED = 20
_MEASUREMENTS_NAMED = 3
_LEAST_SUPPORT = 0.05
# These hold of all of an anaphor's links, or nearly, and so do not say why it took this one.
_UNINFORMATIVE = ("anaphor is", "anaphor will", "same grammatical person")


def summary(model: Model) -> Iterator[str]:
    """The stages, and the measurements with the largest weights."""
    stages: dict[str, ItemCommittee | LinkCommittee] = {}
    if model.finder:
        stages["choose each candidate's first and last word"] = model.finder.boundaries
        stages["keep the candidates that may be mentions"] = model.finder.detector
    stages["shortlist each mention's antecedents"] = model.first_pass
    for source, committee in model.second_passes.items():
        stages[f"rank the shortlists of {source} mentions, knowing a draft of the entities"] = committee
    yield "Networks have no rules. With documents, explain gives the reasons for each link. The stages:"
    for task, stage in stages.items():
        weights = sum(array.size for network in stage.networks for array in network.weights.values())
        yield f"  {task} (networks: {len(stage.networks)}, weights: {weights:,})"
    _, measurements = sample_measurements()
    networks = [network for each in model.second_passes.values() for network in each.networks]
    squares = np.mean([np.square(each.weights["inputs"]).sum(axis=1) for each in networks], axis=0)
    sizes = np.sqrt(np.bincount(measurements.rows, squares) / np.bincount(measurements.rows))
    yield "The measurements of a pair with the largest weights in the last stage, for or against a link:"
    for row in np.argsort(-sizes)[:_MEASUREMENTS_LISTED]:
        yield f"  {sizes[row]:.2f}  {measurements.names[row]}"


def reasons(model: Model, decisions: Decisions) -> Iterator[Reason]:
    """For each link made: how likely it was, and the measurements without which its score would fall most."""
    links, entities = decisions.links, decisions.entities
    made = np.flatnonzero(decisions.antecedents[links.i] == links.j)
    count, mentions = len(entities), links.profiles.mentions
    joining = np.bincount(links.i, decisions.probability * (entities[links.i] == entities[links.j]), count)
    new = np.maximum(1 - np.bincount(links.i, decisions.probability, count), 0)
    chosen = replace(links, i=links.i[made], j=links.j[made], measurements=links.measurements[made])
    supports = _support(model.second_pass(links.profiles), chosen)
    for anaphor, antecedent, support in zip(chosen.i, chosen.j, supports.T, strict=True):
        strongest = [row for row in np.argsort(-support)[:_MEASUREMENTS_NAMED] if support[row] > _LEAST_SUPPORT]
        grounds = ", ".join(f"{chosen.measurements.names[row]} {support[row]:+.1f}" for row in strongest)
        odds = f"{joining[anaphor]:.0%} for this entity, {new[anaphor]:.0%} for a new one"
        yield Reason(mentions[anaphor], mentions[antecedent], f"{odds}; {grounds}" if grounds else odds)


def _support(committee: LinkCommittee, links: Links) -> Array:
    """For each measurement and link, by how much the log-odds fall if that measurement is 0."""
    measurements, scores = links.measurements, committee.scores(links)
    support = np.zeros(measurements.values.shape)
    for row, (name, values) in enumerate(zip(measurements.names, measurements.values, strict=True)):
        if not name.startswith(_UNINFORMATIVE) and (held := np.flatnonzero(values)).size:
            without = measurements[held]
            without.values[row] = 0
            changed = replace(links, i=links.i[held], j=links.j[held], measurements=without)
            support[row, held] = scores[held] - committee.scores(changed)
    return support
