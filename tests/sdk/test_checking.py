"""`check_resolver` passes a sound resolver, and catches each kind of fault that it promises to."""

import threading
from itertools import count

import pytest

from corefio import sdk

TICKS = count()


class Sound(sdk.TrainableResolver):
    size = 1

    def fit(self, data):
        self.size = len(data)

    def resolve(self, document, mentions):
        return [mentions[: self.size]]

    def state(self):
        return {"size": self.size}

    def load_state(self, state):
        self.size = state["size"]


class Remembering(Sound):
    def resolve(self, document, mentions):
        self.size += 1
        return super().resolve(document, mentions)


class Hopeful(Sound):
    def resolve(self, document, mentions):
        return [[mentions[0]]]


class Unseeded(Sound):
    def state(self):
        return {**super().state(), "noise": next(TICKS)}


class Forgetful(Sound):
    def load_state(self, state):
        pass


class Locked(Sound):
    def fit(self, data):
        self.lock = threading.Lock()


@pytest.mark.parametrize("resolver", [Sound, "sieve", "pairwise"])
def test_a_sound_resolver_passes(resolver):
    assert sdk.check_resolver(resolver) is None


@pytest.mark.parametrize(
    ("resolver", "message"),
    [
        (Remembering, "answers change from run to run"),
        (Hopeful, r"test_checking\.py:\d+: IndexError while resolving empty"),
        (Unseeded, "training twice gives two models"),
        (Forgetful, "differently once saved and loaded"),
        (Locked, "cannot be sent to the workers"),
    ],
)
def test_a_faulty_one_fails(resolver, message):
    with pytest.raises(AssertionError, match=message):
        sdk.check_resolver(resolver)
