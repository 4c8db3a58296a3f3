"""Long jobs cut into chunks, so that memory is bounded and workers cannot change the result.

The cuts depend on the job alone, and each chunk has a random stream of its own. It therefore
makes no difference who runs a chunk, or when.
"""

import os
import pickle
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import partial
from importlib import import_module
from multiprocessing.pool import ThreadPool
from typing import Any

import numpy as np

from estimand import _inputs as check
from estimand._types import Column, Function, Seed, Workers

BLOCK = 2**18  # positions drawn at a time
BATCH = 2**16  # values worked on at a time, few enough to stay in the processor's cache
MOST_REPLICATES = 10**8  # one number from each fills 800 MB


def replicates(value: int, name: str) -> int:
    """Return how often to repeat a job: enough for a spread, and few enough to keep."""
    return check.count(value, name, at_least=2, at_most=MOST_REPLICATES)


def cut(total: int, size: int) -> Iterator[range]:
    """Cut `range(total)` into consecutive pieces of at most `size`, and at least 1."""
    return (range(total)[start : start + (size or 1)] for start in range(0, total, size or 1))


def threads_for(values: int) -> int:
    """Return a number of threads for the library's own work: one, unless the job repays more."""
    return min(os.cpu_count() or 1, 4) if values >= 16 * BLOCK else 1


class _Job:
    """A task that labels each result with its chunk, and can be sent to another process."""

    def __init__(self, task: Function) -> None:
        self.task = task

    def __call__(self, chunk: range) -> tuple[range, Any]:
        return chunk, self.task(chunk)

    def __getstate__(self) -> Any:
        # Pickle sends a function by its name, and a lambda has none. Cloudpickle sends its code.
        for sender in "pickle", "cloudpickle":
            with suppress(ImportError, pickle.PicklingError, AttributeError, TypeError):
                return import_module(sender).dumps(self.task)
        raise ValueError("workers cannot send your function: install cloudpickle, or use threads")

    def __setstate__(self, packed: bytes) -> None:
        self.task = pickle.loads(packed)


def map_chunks(task: Function, total: int, size: int, workers: Workers, bar: bool) -> list[Any]:
    """Return `task(chunk)` for each chunk of `range(total)`, in order, with a bar if asked."""
    chunks, results, mapper = list(cut(total, size)), {}, workers if callable(workers) else map
    with ExitStack() as stack:
        if not callable(workers) and (threads := check.count(workers, "workers")) > 1:
            # Unlike an executor, this pool does not wait for its threads after Ctrl-C.
            mapper = stack.enter_context(ThreadPool(threads)).imap
        shown = stack.enter_context(_progress_bar(total)) if bar else None
        for outcome in mapper(_Job(task), chunks):
            # A Dask client's map gives futures, and some maps give results out of order.
            chunk, result = outcome.result() if hasattr(outcome, "result") else outcome
            results[chunk] = result
            if shown is not None:
                shown.update(len(chunk))
    return [results[chunk] for chunk in chunks]


def _progress_bar(total: int) -> Any:
    with suppress(ImportError):
        return import_module("tqdm").tqdm(total=total)
    raise ImportError("progress=True needs tqdm: install estimand[progress]")


def seeded(task: Function, rng: Seed) -> Function:
    """Make `task(stream, size)` a task on chunks, each of whose streams is independent."""
    parent = check.generator(rng)
    # `parent.spawn` would ignore the parent's state, so a restored state would not repeat a run.
    entropy = parent.integers(2**32, size=4, dtype=np.uint32)
    return partial(_with_stream, task, type(parent.bit_generator), entropy)


def _with_stream(task: Function, algorithm: Function, entropy: Column, chunk: range) -> Any:
    seed = np.random.SeedSequence(entropy, spawn_key=(chunk.start,))
    return task(np.random.Generator(algorithm(seed)), len(chunk))


def map_resamples(
    task: Function,
    sizes: list[int],
    total: int,
    rng: Seed,
    workers: Workers,
    bar: bool = False,
    batch: int = BATCH,
) -> Column:
    """Join `task(*positions)` over `total` resamples. Everything that resamples draws them here.

    The task gets a table of positions for each independent sample, with a resample in each row.
    """
    # Starting a stream costs 10,000 draws, and a thread cannot be stopped within a chunk.
    size = min(max(total // 8, BLOCK // sum(sizes)), 1000, 256 * BLOCK // sum(sizes))
    chunk = seeded(partial(_resample, task, sizes, batch), rng)
    return np.concatenate(map_chunks(chunk, total, size, workers, bar))


def _resample(
    task: Function, sizes: list[int], batch: int, rng: np.random.Generator, total: int
) -> Column:
    # One set of tables serves every batch, since fresh memory costs more than the arithmetic.
    results, tables = [], [np.empty((batch // max(sizes) or 1, n), np.intp) for n in sizes]
    for block in cut(total, BLOCK // sum(sizes)):
        drawn = [_draw(rng, n, len(block) * n).reshape(-1, n) for n in sizes]
        for rows in cut(len(block), len(tables[0])):
            for table, short in zip(tables, drawn, strict=True):
                table[: len(rows)] = short[rows.start : rows.stop]
            results.append(task(*(table[: len(rows)] for table in tables)))
    return np.concatenate(results)


def _draw(rng: np.random.Generator, n: int, count: int) -> Column:
    """Draw like `rng.integers(n, size=count)`, but get up to four positions from 64 random bits.

    Each position owns an equal run of a short word's values. The few words beyond the last run
    are drawn again, so all positions are exactly as likely.
    """
    bits = 16 if n <= 2**11 else 32
    size, source = count * bits // 64 + 1, rng.bit_generator
    is_wide = isinstance(source, np.random.PCG64)  # the same words, sooner; MT19937's have 32 bits
    words = source.random_raw(size) if is_wide else rng.integers(2**64, size=size, dtype=np.uint64)
    short: Column = words.astype("<u8", copy=False).view(f"<u{bits // 8}")[:count]
    short //= (2**bits - 1) // n
    beyond = np.flatnonzero(short >= n)
    short[beyond] = rng.integers(n, size=len(beyond))
    return short
