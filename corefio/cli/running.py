"""Runs a command as a process: it prints each problem on one line, and handles exit codes, signals and closed pipes."""

import errno
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Callable
from typing import Any, NoReturn

from corefio.support.collector import rare_collections
from corefio.support.errors import CorefioError, CorefioWarning, UsageError

_CLOSED_PIPE = 141  # as a shell reports death by SIGPIPE


@rare_collections()
def run(command: Callable[[], object]) -> None:
    """Runs a typer application as the whole process."""
    # We use no plug-in of pydantic, and its search for them reads a file of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # A signal raises an exception, so that half-written output is removed, as it is on Ctrl-C.
    for stop in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(stop) != signal.SIG_IGN:  # as under nohup
            signal.signal(stop, lambda number, _: sys.exit(128 + number))
    # We print the text of corpora, and a legacy encoding cannot represent most of it.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    with warnings.catch_warnings():
        warnings.simplefilter("always", CorefioWarning)
        warnings.showwarning = _warning_printer()
        try:
            try:
                command()
            finally:
                gc.freeze()  # This skips the collection at exit, which takes a tenth of a short run.
                sys.stdout.flush()
        except CorefioError as error:
            _fail(error)
        except BrokenPipeError:
            _drop_pending_output()
            sys.exit(_CLOSED_PIPE)
        except OSError as error:
            _drop_pending_output()
            is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            remedy = "free some space for the output and in TMPDIR" if is_full else "check the path and its permissions"
            _fail(CorefioError(f"the system refused ({error.strerror or error})", remedy, error.filename))
        except MemoryError:
            _fail(
                CorefioError(
                    "there is not enough memory",
                    "use fewer --jobs, or cut the longest documents with convert --max-words",
                )
            )


def _fail(error: CorefioError) -> NoReturn:
    print(error, file=sys.stderr)
    sys.exit(2 if isinstance(error, UsageError) else 1)


def _drop_pending_output() -> None:
    """Discards unwritten output, which Python would otherwise try to write again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _warning_printer() -> Callable[..., None]:
    """Returns a function that prints our warnings as plain lines. A warning that names no file is shown only once."""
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
