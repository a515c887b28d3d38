"""Prints results to stdout, and notes, losses and progress to stderr."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, TypeVar

from corefio.cli.options import Writing
from corefio.support.errors import CorefioError, one_line

if TYPE_CHECKING:
    from corefio import Document, Loss

_Item = TypeVar("_Item")
_UNLIMITED_WIDTH = 10_000


def note(message: str) -> None:
    print(one_line(message), file=sys.stderr)


def note_choice(choice: object) -> None:
    """Says which resolver was chosen, when the user named none."""
    note(f"Using {choice}.")


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def percent(fraction: float) -> str:
    return f"{100 * fraction:.2f}"


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[str]], *, title: str | None = None, text_columns: int = 1
) -> None:
    """Prints a table. The first `text_columns` are aligned left, and the rest right. Cells are never read as markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, name in enumerate(header):
        table.add_column(Text(one_line(name)), justify="left" if index < text_columns else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(one_line(cell)) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else _UNLIMITED_WIDTH, highlight=False)
    with console.capture() as capture:
        if title:
            console.print(Text(one_line(title), style="bold"))
        console.print(table)
    print("\n".join(line.rstrip() for line in capture.get().splitlines()))


def progress(items: Iterable[_Item], doing: str) -> Iterator[_Item]:
    """Yields the items, and shows how many have passed if stderr is a terminal."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    columns = (SpinnerColumn(), doing, "{task.completed:,}", TimeElapsedColumn())
    console = Console(stderr=True, soft_wrap=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(doing, total=None)
        for item in items:
            yield item
            bar.advance(task)


def print_losses(losses: Sequence["Loss"], format: str) -> None:
    """Lists the losses on stderr, under a heading for each step in which they happened."""
    headings = {
        "reading": "Lost in reading, because the reader passes over them:",
        "editing": "Lost in editing, because they depend on what was removed or changed:",
        "writing": f"Lost in {format}, which cannot hold them:",
    }
    for step, losses_in_step in groupby(losses, lambda loss: loss.step):
        note(headings[step])
        for loss in losses_in_step:
            note(f"  {loss}")


class SkippedDocuments:
    """Handles --skip-invalid: it prints each error that it is called with, and counts the documents left out."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, error: CorefioError) -> None:
        self.count += 1
        for problem in error.problems:
            note(str(problem))

    def check_count(self, written: int) -> None:
        """Raises CorefioError if every document was left out."""
        if self.count and not written:
            cause = f"left out {counted(self.count, 'document')}, and none is left to write"
            raise CorefioError(cause, "correct the errors above")


def write_documents(
    documents: Iterable["Document"],
    writing: Writing,
    *,
    doing: str,
    check_count: Callable[[int], object] | None = None,
    at_once: bool = False,
) -> None:
    """Writes the documents while showing progress, and then reports the losses and what was written.

    `check_count` gets the number of documents before the output appears, and may refuse it. With `at_once`,
    standard output gets each document as soon as it is ready.
    """
    from corefio.corpus.writing import LossError, Output

    output = Output(writing.destination, writing.to, writing.options)
    name, count = output.format.name, 0

    def counting(items: Iterable[_Item]) -> Iterator[_Item]:
        nonlocal count
        for item in progress(items, doing):
            count += 1
            yield item
        if check_count:
            check_count(count)

    try:
        print_losses(output.write(documents, strict=writing.strict, watch=counting, at_once=at_once), name)
    except LossError as error:
        print_losses(error.losses, name)
        raise
    if writing.destination != "-":
        note(f"Wrote {counted(count, 'document')} to {writing.destination} as {name}.")
