"""Runs independent pieces of work side by side. NumPy releases the interpreter's lock."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

# Told the share done. It may raise, which cancels the work.
Progress = Callable[[float], None]

# Capped, since each thread holds a chunk of resamples in memory.
THREADS = min(os.cpu_count() or 1, 8)
# With fewer rows, a sort is over before a second thread has started.
ROWS_WORTH_A_THREAD = 20_000


def run_all(pieces: Sequence[Callable[[], T]], progress: Progress, threaded: bool) -> list[T]:
    """The results in order, which therefore do not depend on the number of threads."""
    # A pool for each call, so that a small call never queues behind a large one.
    pool = ThreadPoolExecutor(THREADS)
    try:
        is_threaded = threaded and len(pieces) > 1
        results = []
        for result in _in_order(pool, pieces) if is_threaded else (piece() for piece in pieces):
            results.append(result)
            progress(len(results) / len(pieces))
        return results
    finally:
        pool.shutdown(cancel_futures=True)


def _in_order(pool: ThreadPoolExecutor, pieces: Sequence[Callable[[], T]]) -> Iterator[T]:
    """Keeps only a few pieces ahead, so that the threads stop when `progress` waits or raises."""
    ahead: deque[Future[T]] = deque()
    for piece in pieces:
        ahead.append(pool.submit(piece))
        if len(ahead) > 2 * THREADS:
            yield ahead.popleft().result()
    for future in ahead:
        yield future.result()
