"""Runs independent pieces of work side by side. NumPy releases the interpreter's lock."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

# Told the share done. It may raise, which cancels the work.
Progress = Callable[[float], None]

THREADS = min(os.cpu_count() or 1, 8)


def run_all(pieces: Sequence[Callable[[], T]], progress: Progress, threaded: bool) -> list[T]:
    """The results in order, which therefore do not depend on the number of threads."""
    # A pool for each call, so that a small call never queues behind a large one.
    pool = ThreadPoolExecutor(THREADS)
    try:
        if threaded and len(pieces) > 1:
            pieces = [pool.submit(piece).result for piece in pieces]
        results = []
        for piece in pieces:
            results.append(piece())
            progress(len(results) / len(pieces))
        return results
    finally:
        pool.shutdown(cancel_futures=True)
