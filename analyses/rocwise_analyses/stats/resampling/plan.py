"""How resamples are dealt out: in chunks that depend on the data alone, within a budget of work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.threads import Progress, run_all

# Work is counted in steps of about the cost of drawing and counting one row. It is never timed,
# so that the same call gives the same answer on any machine.
STEPS_IN_A_CHUNK = 400_000
# Chosen to end well within a client's minute on two cores.
STEPS_IN_A_CALL = 6_000_000_000
# In less, threads lose more to the interpreter's lock than they gain.
STEPS_WORTH_A_THREAD = 5_000_000

Chunk = Callable[[np.random.Generator, int], Floats]


class TooMuchWorkError(Exception):
    def __init__(self, affordable_resamples: int) -> None:
        self.affordable_resamples = affordable_resamples


@dataclass(frozen=True)
class Plan:
    """How many resamples to draw, from which stream of random numbers, within how much work."""

    resamples: int
    seed: int
    progress: Progress = lambda _: None
    budget: float = STEPS_IN_A_CALL
    stream: tuple[int, ...] = ()

    def shared(self, portions: Sequence[float]) -> list["Plan"]:
        """Independent plans that divide the budget in these proportions."""
        return [
            replace(self, budget=self.budget * portion / sum(portions), stream=(*self.stream, i))
            for i, portion in enumerate(portions)
        ]

    def check(self, steps_each: float) -> None:
        """Raise if resamples of this much work each would pass the budget."""
        if steps_each * self.resamples > self.budget:
            raise TooMuchWorkError(int(self.budget / steps_each))

    def run(self, chunk: Chunk, steps_each: float, steps_in_memory: float | None = None) -> Floats:
        """Join, along their last axis, the figures that `chunk` gives for so many resamples."""
        self.check(steps_each)
        size = max(1, int(STEPS_IN_A_CHUNK / (steps_in_memory or steps_each)))
        pieces = [
            partial(self._run_chunk, chunk, first, min(size, self.resamples - first))
            for first in range(0, self.resamples, size)
        ]
        threaded = steps_each * self.resamples > STEPS_WORTH_A_THREAD
        return np.concatenate(run_all(pieces, self.progress, threaded), axis=-1)

    def within_budget(self, steps_each: float, fewest: int) -> "Plan":
        """With as many of the resamples as fit, if that is at least so many."""
        return replace(
            self, resamples=min(self.resamples, max(fewest, int(self.budget / steps_each)))
        )

    def generator(self, part: int) -> np.random.Generator:
        """Random numbers for one part of the work."""
        return np.random.default_rng(
            np.random.SeedSequence(self.seed, spawn_key=(*self.stream, part))
        )

    def _run_chunk(self, chunk: Chunk, first: int, size: int) -> Floats:
        return chunk(self.generator(first), size)
