"""The kinds of anaphor that each get a model, and how many pairs a round labels for each."""

from typing import NamedTuple

import numpy as np

from corefio.sdk import Form, Kind, Pairs
from corefio_resolvers._arrays import Booleans


class Schedule(NamedTuple):
    """In a round each tree labels so many pairs, of a pool that starts at this size."""

    positives: int
    negatives: int
    pool: int


class Anaphors(NamedTuple):
    name: str
    forms: tuple[Form, ...]
    schedule: Schedule

    def among(self, pairs: Pairs) -> Booleans:
        return np.isin(pairs.of_anaphor("form"), self.forms)


# The first three schedules are the paper's. It has no model for other nouns, and we do not know its schedule for all.
PRONOUNS = Anaphors("pronouns", tuple(form for form in Form if form.kind == Kind.PRONOUN), Schedule(1, 1, 10))
NAMES = Anaphors("names", (Form.NAME,), Schedule(1, 33, 120))
DEFINITES = Anaphors("definite noun phrases", (Form.DEFINITE, Form.DEMONSTRATIVE), Schedule(1, 30, 120))
OTHERS = Anaphors("other phrases", (Form.INDEFINITE, Form.BARE, Form.OTHER), Schedule(1, 30, 120))
ALL = Anaphors("all anaphors", tuple(Form), Schedule(1, 30, 120))

BY_KIND = (PRONOUNS, NAMES, DEFINITES, OTHERS)
