"""Takes the first weights of a new head from a trained one."""

import torch

from corefio_resolvers.neural.model import NeuralModel, Scheme
from corefio_resolvers.neural.network.head import Head
from corefio_resolvers.neural.zeros import FIRST_RELATION, zero_kind


def take_weights(head: Head, model: NeuralModel, start: NeuralModel) -> None:
    """Each scheme of `model` begins as the nearest one of `start`, and a new common word as any rare one."""
    sources = [_nearest_scheme(scheme, start) for scheme in model.schemes]
    with_shared = [0, *(1 + source for source in sources)]
    known = start.word_ids
    rows = {
        "words.common.weight": [0, *(known.get(word, 0) for word in model.vocabulary)],
        "words.scheme.weight": sources,
        "detector.output.weight": with_shared,
        "detector.output.bias": with_shared,
        "task.weight": with_shared,
    }
    # The last rows of `length` are for the relations of zeros. A new relation begins as the row before those.
    first_relation = len(start.weights["length.weight"]) - len(start.zero_relations)
    kinds = (zero_kind(relation, start.zero_relations) for relation in model.zero_relations)
    rows["length.weight"] = [*range(first_relation), *(first_relation + kind - FIRST_RELATION for kind in kinds)]
    weights = {name: array[rows[name]] if name in rows else array for name, array in start.weights.items()}
    if model.zero_relations != start.zero_relations:
        weights = {name: array for name, array in weights.items() if not name.startswith("zeros.relations.")}
    if model.entity_types != start.entity_types:
        del weights["types.weight"], weights["types.bias"]
    head.load_state_dict({name: torch.tensor(array) for name, array in weights.items()}, strict=False)


def _nearest_scheme(scheme: Scheme, start: NeuralModel) -> int:
    """Returns the index of the scheme that has the same name, or else of the one for its language."""
    if any(known.name == scheme.name for known in start.schemes):
        return start.scheme_named(scheme.name)
    return start.scheme_for(next(iter(scheme.languages), ""))
