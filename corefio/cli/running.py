"""How a command's process behaves: problems on one line each, exit codes, signals and closed pipes."""

import gc
import os
import signal
import sys
import warnings
from collections.abc import Callable
from typing import Any

from corefio.errors import CorefioError, CorefioWarning, UsageError

_CLOSED_PIPE = 141  # as a shell reports death by SIGPIPE


def run(command: Callable[[], object]) -> None:
    """Run a typer application as the whole process."""
    # Documents are many small objects with no cycles, so frequent collection finds nothing and costs a fifth of a run.
    gc.set_threshold(200_000, 20, 100)
    # As an exception, so that half-written output is cleared away as on Ctrl-C.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with warnings.catch_warnings():
        warnings.simplefilter("always", CorefioWarning)
        warnings.showwarning = _warning_printer()
        try:
            try:
                command()
            finally:
                gc.freeze()  # Spares the collection at exit, which takes a tenth of a short run.
                sys.stdout.flush()
        except CorefioError as error:
            print(error, file=sys.stderr)
            sys.exit(2 if isinstance(error, UsageError) else 1)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(_CLOSED_PIPE)


def _warning_printer() -> Callable[..., None]:
    """Ours as plain lines; one with no place, which each document would repeat, only once."""
    shown: set[str] = set()
    show_other = warnings.showwarning

    def show(message: Warning | str, *details: Any) -> None:
        if not isinstance(message, CorefioWarning):
            show_other(message, *details)
        elif str(message) not in shown:
            if message.problem.file is None:
                shown.add(str(message))
            print(message, file=sys.stderr)

    return show
