"""Reports an exception or a wrong answer from a resolver, with the file and line in its author's code."""

import inspect
import os
import sysconfig
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from corefio.support.errors import CorefioError

_COREFIO_FOLDER = str(Path(__file__).parents[1])
LIBRARY_FOLDERS = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
# Python raises these for a mistake in code. Any other exception may come from a service that the code calls.
_CODE_ERRORS = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    ImportError,
    LookupError,
    NameError,
    NotImplementedError,
    RecursionError,
    StopIteration,
    TypeError,
    ValueError,
)


@contextmanager
def reporting_errors(
    owner: type | Path,
    doing: str,
    service_remedy: str = "check what the resolver calls there",
    *,
    remedy: str | None = None,
) -> Iterator[None]:
    """Turns an exception from the code of a class or file into a CorefioError, which keeps it as its cause.

    `service_remedy` is the remedy for an exception that may not be a mistake in the code, such as a timeout.
    `remedy`, if it is given, is the remedy for every exception.
    """
    try:
        yield
    except CorefioError:
        raise
    except MemoryError as error:
        raise CorefioError(f"memory ran out while {doing}", "use less data at once, or fewer --jobs") from error
    except SyntaxError as error:
        raise CorefioError(
            f"SyntaxError: {error.msg}", "correct the code", _short_path(error.filename), error.lineno
        ) from error
    except Exception as error:
        cause = f"{type(error).__name__} while {doing}{': ' if str(error) else ''}{error}"
        if remedy is None:
            remedy = "correct the resolver's code" if _is_error_in_code(error) else service_remedy
        raise CorefioError(cause, remedy, *_error_location(owner, error)) from error


def _is_error_in_code(error: Exception) -> bool:
    return isinstance(error, _CODE_ERRORS) and type(error).__module__.startswith(("builtins", "numpy", "pydantic"))


def fault(owner: type, method: str, cause: str, remedy: str) -> CorefioError:
    """Returns an error about the result of a method, with the file and line of its definition."""
    return CorefioError(f"{owner.__name__}.{method} {cause}", remedy, *function_definition(getattr(owner, method)))


def function_definition(function: Callable[..., object]) -> tuple[str | None, int | None]:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return (_short_path(code.co_filename), code.co_firstlineno) if code else (None, None)


def class_definition(owner: type) -> tuple[str | None, int | None]:
    try:
        return _short_path(inspect.getsourcefile(owner)), inspect.getsourcelines(owner)[1]
    except (OSError, TypeError):  # The class was made by a call, not by a class statement.
        return None, None


def _error_location(owner: type | Path, error: Exception) -> tuple[str | None, int | None]:
    """Returns the innermost file and line of the traceback that the resolver's author wrote."""
    if isinstance(owner, Path):
        owner_file, owner_line = _short_path(str(owner)), None
    else:
        owner_file, owner_line = function_definition(getattr(owner, main_method(owner)))
    not_the_authors = (_COREFIO_FOLDER + os.sep, *LIBRARY_FOLDERS, "<frozen")
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if _short_path(frame.filename) == owner_file or not frame.filename.startswith(not_the_authors)
    ]
    # A subclass of a built-in resolver is more likely to be at fault than the code that it inherits.
    frames = [frame for frame in frames if "corefio_resolvers" not in Path(frame.filename).parts] or frames
    return (_short_path(frames[-1].filename), frames[-1].lineno) if frames else (owner_file, owner_line)


def main_method(owner: type) -> str:
    """Returns the name of the method that the resolver's author wrote: `resolve` or `resolve_batch`."""
    is_inherited = inspect.getattr_static(owner, "resolve_batch").__module__.startswith("corefio.")
    return "resolve" if is_inherited and hasattr(owner, "resolve") else "resolve_batch"


def _short_path(file: str | None) -> str | None:
    if file is None:
        return None
    path = Path(file)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else file
