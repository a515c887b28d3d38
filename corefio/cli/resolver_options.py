"""Options that the commands which run a resolver share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

if TYPE_CHECKING:
    from corefio.sdk.runtime.preparation import Annotator

_WHICH = "A name from corefio resolvers, FILE.py:CLASS or MODULE:CLASS."

ResolverName = Annotated[str, Argument(metavar="NAME", help=_WHICH)]
ResolverOption = Annotated[str | None, Option("--resolver", metavar="NAME", help=_WHICH)]
Set = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="A setting; see them with: corefio resolvers NAME")
]
MentionsOption = Annotated[
    Literal["gold", "predicted"], Option("--mentions", help="Find the mentions, or take the annotated spans.")
]
Attributes = Annotated[
    list[str] | None, Option("--attribute", metavar="NAME", help="Let gold mentions keep this annotated attribute.")
]
Spacy = Annotated[str | None, Option("--spacy", metavar="MODEL", help="First tag and parse with this spaCy pipeline.")]
Dev = Annotated[list[str] | None, Option("--dev", metavar="SRC", help="Annotated documents to tune and score on.")]
Unlabelled = Annotated[
    list[str] | None, Option("--unlabelled", metavar="SRC", help="Text to learn from without chains, for cotraining.")
]
Plot = Annotated[str | None, Option("--plot", metavar="FILE", help="Draw the results in a .png, .svg or .pdf file.")]


def annotator(model: str | None) -> "Annotator | None":
    if model is None:
        return None
    from corefio.spacy import Annotator

    return Annotator(model)


@contextmanager
def working(doing: str) -> Iterator[Callable[[str], None]]:
    """A spinner, on a terminal only, and the function that changes its words."""
    from rich.console import Console

    status = Console(stderr=True, soft_wrap=True).status(doing)
    with status if sys.stderr.isatty() else nullcontext():
        yield status.update
