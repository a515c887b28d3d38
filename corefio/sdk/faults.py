"""An exception or a wrong answer from a resolver, reported with its author's file and line."""

import inspect
import sysconfig
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from corefio.errors import CorefioError

_OURS = str(Path(__file__).parents[1])
_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
# What Python itself raises at a slip in code. Anything else may as well come from a service that the code calls.
_SLIPS = (
    *(ArithmeticError, AssertionError, AttributeError, ImportError, LookupError, NameError),
    *(NotImplementedError, RecursionError, StopIteration, TypeError, ValueError),
)


@contextmanager
def blaming(culprit: type | Path, doing: str, otherwise: str = "check what the resolver calls there") -> Iterator[None]:
    """Turn an exception from the code of a class or a file into our error. The original stays as its cause.

    `otherwise` is the remedy for an exception that is no plain slip in the code, such as a service's refusal.
    """
    try:
        yield
    except CorefioError:
        raise
    except MemoryError as error:
        raise CorefioError(f"memory ran out while {doing}", "use less data at once, or fewer --jobs") from error
    except SyntaxError as error:
        raise CorefioError(
            f"SyntaxError: {error.msg}", "correct the code", _shown(error.filename), error.lineno
        ) from error
    except Exception as error:
        cause = f"{type(error).__name__} while {doing}{': ' if str(error) else ''}{error}"
        remedy = "correct the resolver's code" if _is_slip(error) else otherwise
        raise CorefioError(cause, remedy, *_place(culprit, error)) from error


def _is_slip(error: Exception) -> bool:
    return isinstance(error, _SLIPS) and type(error).__module__.startswith(("builtins", "numpy", "pydantic"))


def fault(culprit: type, method: str, cause: str, remedy: str) -> CorefioError:
    """An error in what a method gave, placed at its definition."""
    return CorefioError(f"{culprit.__name__}.{method} {cause}", remedy, *definition(culprit, method))


def definition(culprit: type, method: str) -> tuple[str | None, int | None]:
    return function_definition(getattr(culprit, method))


def function_definition(function: Callable[..., object]) -> tuple[str | None, int | None]:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return (_shown(code.co_filename), code.co_firstlineno) if code else (None, None)


def class_definition(culprit: type) -> tuple[str | None, int | None]:
    try:
        return _shown(inspect.getsourcefile(culprit)), inspect.getsourcelines(culprit)[1]
    except OSError:  # made by a call, not by a class statement
        return None, None


def _place(culprit: type | Path, error: Exception) -> tuple[str | None, int | None]:
    """The innermost line in the culprit's own file or in any other that is neither ours nor a library's."""
    if isinstance(culprit, Path):
        own_file, own_line = _shown(str(culprit)), None
    else:
        own_file, own_line = definition(culprit, main_method(culprit))
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [
        frame
        for frame in frames
        if _shown(frame.filename) == own_file or not frame.filename.startswith((_OURS + "/", *_INSTALLED, "<frozen"))
    ]
    # A subclass of a built-in resolver is likelier to be at fault than what it inherits.
    theirs = [frame for frame in theirs if "corefio_resolvers" not in Path(frame.filename).parts] or theirs
    return (_shown(theirs[-1].filename), theirs[-1].lineno) if theirs else (own_file, own_line)


def main_method(culprit: type) -> str:
    """Whichever of `resolve` and `resolve_batch` the resolver's author wrote."""
    is_inherited = inspect.getattr_static(culprit, "resolve_batch").__module__.startswith("corefio.")
    return "resolve" if is_inherited else "resolve_batch"


def _shown(file: str | None) -> str | None:
    if file is None:
        return None
    path = Path(file)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else file
