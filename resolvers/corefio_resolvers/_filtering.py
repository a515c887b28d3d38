"""What the resolvers that learn a mention filter share."""

from collections.abc import Iterable, Mapping
from typing import Any

from corefio import CorefioError, Markable, sdk
from corefio.sdk import Mention, MentionFilter, Mentions, Syntax, TrainingData
from corefio_resolvers._arrays import Integers


class FilteringResolver(sdk.TrainableResolver):
    """With predicted mentions, it learns which candidates the corpus marks. Needs `settings.mention_threshold`."""

    _filter: MentionFilter | None = None

    def candidates(self, syntax: Syntax) -> Iterable[tuple[int, int] | Markable]:
        return sdk.candidate_spans(syntax, variants=self.trained_on != "gold")

    def state(self) -> dict[str, Any]:
        return {"filter": self._filter.state() if self._filter else None}

    def load_state(self, state: Mapping[str, Any]) -> None:
        self._filter = MentionFilter.from_state(state["filter"]) if state["filter"] else None

    def _fit_filter(self, data: TrainingData) -> TrainingData:
        if not data.given:
            self._filter, data = MentionFilter.fit_and_apply(data, self.settings.mention_threshold)
        return data

    def _filtered(self, mentions: Mentions) -> Mentions:
        return self._filter.apply(mentions, self.settings.mention_threshold) if self._filter else mentions


def nothing_corefers() -> CorefioError:
    return CorefioError("no two of the mentions that were found corefer", "give more text, or --mentions gold")


def groups_by_label(mentions: Mentions, labels: Integers) -> list[list[Mention]]:
    """The groups of two or more mentions with one label."""
    groups: dict[int, list[Mention]] = {}
    for mention, label in zip(mentions, labels.tolist(), strict=True):
        groups.setdefault(label, []).append(mention)
    return [group for group in groups.values() if len(group) > 1]
