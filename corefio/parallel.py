"""One function over many items: here, in several processes, or on a Dask cluster. Results keep their order."""

import gc
import os
import pickle
import signal
import sys
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any, TypeVar

from corefio.errors import CorefioError, UsageError, missing_extra

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_BATCHES_IN_FLIGHT_PER_WORKER = 6
_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    """Where work runs: in `jobs` processes (-1 for one a core), or on the Dask scheduler at `cluster`."""

    jobs: int = 1
    cluster: str | None = None

    def __post_init__(self) -> None:
        if self.jobs < 1 and self.jobs != -1:
            raise UsageError(f"{self.jobs} is not a number of jobs", "give 1 or more, or -1 for one a core")

    def map(self, function: Callable[[_Item], _Result], items: Iterable[_Item], *, batch: int = 2) -> Iterator[_Result]:
        """Like `map`, with a bounded number of items in flight, sent `batch` at a time.

        Warnings and errors surface here, in order.
        """
        if self.jobs == 1 and self.cluster is None:
            return map(function, items)
        return self._elsewhere(function, items, batch)

    def _elsewhere(self, function: Callable[[_Item], _Result], items: Iterable[_Item], size: int) -> Iterator[_Result]:
        import cloudpickle

        # Pickled once: the function may hold a whole model, which each worker then unpacks once.
        task = cloudpickle.dumps(function)
        late_errors: list[CorefioError] = []
        batches = _batches(items, size, late_errors)
        done = _on_cluster(task, batches, self.cluster) if self.cluster else _in_processes(task, batches, self.jobs)
        with closing(done):
            for outcome in chain.from_iterable(done):
                for message in outcome.warnings:
                    warnings.warn(message, stacklevel=2)
                if outcome.error:
                    raise outcome.error
                yield outcome.result
        if late_errors:
            raise late_errors[0]


@dataclass
class _Outcome:
    result: Any
    error: CorefioError | None
    warnings: list[Warning | str]


def _batches(items: Iterable[_Item], size: int, errors: list[CorefioError]) -> Iterator[list[_Item]]:
    """Reading runs ahead of the work, so its error waits until the items before it are done."""

    def until_error() -> Iterator[_Item]:
        try:
            yield from items
        except CorefioError as error:
            errors.append(error)

    remaining = until_error()
    while batch := list(islice(remaining, size)):
        yield batch


@lru_cache(maxsize=1)
def _unpacked(task: bytes) -> Any:
    return pickle.loads(task)


def _run(task: bytes, batch: list[Any]) -> list[_Outcome]:
    outcomes = []
    for item in batch:
        result = error = None
        with warnings.catch_warnings(record=True) as caught:
            try:
                result = _unpacked(task)(item)
            except CorefioError as failure:
                error = failure
        outcomes.append(_Outcome(result, error, [warning.message for warning in caught]))
    return outcomes


def _in_order(submit: Callable[[list[Any]], Any], batches: Iterator[list[Any]], workers: int) -> Iterator[Any]:
    in_flight = deque(map(submit, islice(batches, workers * _BATCHES_IN_FLIGHT_PER_WORKER)))
    while in_flight:
        result = in_flight.popleft().result()
        in_flight.extend(map(submit, islice(batches, 1)))
        yield result


def _in_processes(task: bytes, batches: Iterator[list[Any]], jobs: int) -> Generator[list[_Outcome], None, None]:
    from multiprocessing import get_context

    from joblib import effective_n_jobs
    from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

    # joblib's executor rather than its Parallel, which reads ahead without bound when the consumer is the slower side.
    # Forked workers need import nothing again, but only Linux forks safely.
    workers, context = effective_n_jobs(jobs), get_context("fork") if sys.platform == "linux" else None
    executor = ProcessPoolExecutor(workers, context=context, initializer=_start_worker, initargs=(task,))
    try:
        yield from _in_order(partial(executor.submit, _run_own_task), batches, workers)
    except BrokenProcessPool as error:
        raise CorefioError("a worker process died, perhaps for lack of memory", "try fewer --jobs") from error
    finally:
        executor.shutdown(wait=False)


_own_task = b""


def _start_worker(task: bytes) -> None:
    from threadpoolctl import threadpool_limits

    global _own_task
    _own_task = task
    gc.freeze()  # What was inherited is the main process's to finalise.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_DFL)  # Die at once and quietly: the main process clears up.
    # One thread a worker: in the libraries yet to load, and in those loaded.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    threadpool_limits(1)


def _run_own_task(batch: list[Any]) -> list[_Outcome]:
    return _run(_own_task, batch)


def _on_cluster(task: bytes, batches: Iterator[list[Any]], address: str) -> Generator[list[_Outcome], None, None]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise missing_extra("--cluster", "dask[distributed]", "cluster") from None
    try:
        client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise CorefioError(f"no Dask scheduler answers at {address}", "start one, or check the address") from error
    with client:
        # A task's result, unlike scattered data, is made again when the worker that held it dies.
        with warnings.catch_warnings(action="ignore"):  # Dask would advise scattering a large one.
            shared = client.submit(bytes, task)
        workers = max(1, sum(client.nthreads().values()))
        try:
            yield from _in_order(lambda batch: client.submit(_run, shared, batch, pure=False), batches, workers)
        except KilledWorker as error:
            raise CorefioError("several workers died on the same documents", "give them more memory") from error
