"""The format `resolved-text`: the text with names in place of pronouns. It can be written, but not read."""

from collections.abc import Mapping

from corefio.formats import Aspect, Format, Losses, ParallelWriter, unknown_name
from corefio.language.markup import markup_of
from corefio.model import Document
from corefio.prediction.resolved_text.options import ReplacementOptions

__all__ = ["FORMAT"]

_SUFFIX_OF_MARKUP = {"markdown": ".md", "html": ".html"}
_PRESETS: dict[str, dict[str, bool]] = {
    "safe": {},
    "all": {"first_and_second_person": True, "quotations": True, "same_clause": True, "doubtful": True},
}


class _ResolvedTextWriter(ParallelWriter):
    """A blank line stands between documents."""

    def __init__(self, options: Mapping[str, str] | None = None) -> None:
        arguments = dict(options or {})
        if (preset := arguments.pop("preset", "safe")) not in _PRESETS:
            raise unknown_name("preset of resolved-text", preset, _PRESETS)
        # A lowest confidence would have no effect if doubtful pronouns were replaced anyway.
        implied = {"doubtful": False} if "min_confidence" in arguments else {}
        self._options = ReplacementOptions.of({**_PRESETS[preset], **implied, **arguments})
        self._separator = ""

    def suffix_for(self, document: Document) -> str | None:
        return _SUFFIX_OF_MARKUP.get(markup_of(document) or "")

    def draft(self, document: Document, stem: str, losses: Losses) -> tuple[str, str]:
        # Imported here, since the table of formats imports this module for every command.
        from corefio.prediction.resolved_text.editor import resolved_text

        return document.full_name, resolved_text(document, self._options)

    def complete(self, draft: tuple[str, str], losses: Losses) -> str:
        name, text = draft
        separator, self._separator = self._separator, "\n"
        if separator:
            losses.add(Aspect.DOCUMENTS, name)
        return separator + (text if text.endswith("\n") else f"{text}\n")

    def finish(self) -> str:
        self._separator = ""
        return ""


FORMAT = Format(
    name="resolved-text",
    description="the text with names in place of pronouns",
    suffixes=(".txt",),
    # Nobody expects annotation in a text, so none is reported as lost.
    holds=frozenset(Aspect) - {Aspect.DOCUMENTS},
    writer=_ResolvedTextWriter,
    write_options={
        "preset": "`safe` (the default) replaces only where it is sure; `all` in every person, clause and quotation",
        **{name: field.description or "" for name, field in ReplacementOptions.model_fields.items()},
    },
)
