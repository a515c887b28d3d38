"""What stays the same through a written file: its Entity fields, and ids that no two documents share."""

import re
from collections.abc import Sequence
from itertools import repeat

from corefio.errors import warn
from corefio.formats.conllu.comments import FIELDS_CONVENTION
from corefio.formats.conllu.fields import HEAD, MINSPAN, OTHER
from corefio.model import Document, Markable

_NUMBERED_ID = re.compile(r"([^-=|()\[\]<,:%\s]*?)(\d{0,15})")
_FIELD_NAME = re.compile(r"[^\s-]+")


class EntityIds:
    """Ids stay if they are corpus-wide already and rise above all before them; others are numbered on."""

    def __init__(self) -> None:
        self._highest: dict[str, int] = {}

    def for_document(self, document: Document) -> list[str]:
        ids = [chain.id for chain in document.chains]
        if "eid" in document.conventions.get(FIELDS_CONVENTION, "").split("-"):
            parts = [(found[1], int(found[2] or 0)) for id in ids if id and (found := _NUMBERED_ID.fullmatch(id))]
            if len(parts) == len(ids) and all(number > self._highest.get(prefix, -1) for prefix, number in parts):
                self._highest.update(sorted(parts))
                return ids
        first = self._highest.get("e", 0) + 1
        self._highest["e"] = first + len(ids) - 1
        return [f"e{number}" for number in range(first, first + len(ids))]


def fields_for(document: Document, earlier: Sequence[str]) -> list[str]:
    """The fields that hold the document's mentions.

    udapi reads a whole file by its last header, and refuses an empty head. So the fields of `earlier` documents keep
    their places, and a head that some mentions lack comes last, where it can be left off.
    """
    markables = document.markables
    with_head = len([each for each in markables if each.head is not None or each.head_zero is not None])
    own = document.conventions.get(FIELDS_CONVENTION, "").split("-")
    own = ["eid", *dict.fromkeys(name for name in own if name not in ("eid", "GRP") and _FIELD_NAME.fullmatch(name))]
    if len(own) == 1:
        own += ["etype", HEAD, OTHER] if with_head == len(markables) else ["etype", OTHER]
    fields = list(earlier) or own
    named = set(fields) - {"eid", HEAD, OTHER}
    needs = {
        OTHER: OTHER not in fields and any(map(has_other, markables, repeat(named))),
        MINSPAN: MINSPAN not in fields and any(markable.minimal for markable in markables),
        HEAD: HEAD not in fields and with_head > 0,
    }
    fields += [name for name, is_needed in needs.items() if is_needed]
    if HEAD in fields and with_head < len(markables) and _fills_fields_after_head(markables, fields):
        fields = [name for name in fields if name != HEAD] + [HEAD] * (with_head > 0)
        if earlier:
            cause = "documents with and without mention heads have different global.Entity headers in one file"
            warn(cause, "let udapi read it with split_docs=1, or write a file for each document")
    return fields


def has_other(markable: Markable, named: set[str]) -> bool:
    """Whether an attribute has no field of its own. An empty field means no attribute, so an empty value has none."""
    attributes = markable.attributes
    return not (named.issuperset(attributes) and all(attributes.values())) or (
        MINSPAN in attributes and bool(markable.minimal)
    )


def _fills_fields_after_head(markables: Sequence[Markable], fields: list[str]) -> bool:
    before = set(fields[1 : fields.index(HEAD)]) - {OTHER}
    return fields[-1] != HEAD and any(
        markable.head is None and markable.head_zero is None and (markable.minimal or has_other(markable, before))
        for markable in markables
    )
