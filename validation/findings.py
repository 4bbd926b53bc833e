"""What one simulated study finds, and how a study is run."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from rocwise.plugin import Cohort, Estimate
from validation.worlds import World, worlds

# Fewer than the tools' default, to keep the run short. More would only steady the intervals.
RESAMPLES = 300


class Covered(NamedTuple):
    figure: str
    found: Estimate
    truth: float


class Tested(NamedTuple):
    """A claim that is false, and should be made this often at most."""

    figure: str
    is_claimed: bool
    level: float = 0.05


class Detected(NamedTuple):
    """A claim that is true, as the default makes it and as `conventional` does."""

    figure: str
    by_default: bool
    conventionally: bool


class Missed(NamedTuple):
    """By how much an estimate exceeds the truth."""

    figure: str
    error: float


Findings = Iterator[Covered | Tested | Detected | Missed]


class Study(NamedTuple):
    once: Callable[[Any, np.random.Generator], Findings]
    # It runs in one world of so many, and with so many samples at first.
    one_in: int
    samples: int = 250
    worlds: Callable[[int], Sequence[Any]] = worlds
    # Each design has tables of its own.
    design: str = "plain"

    @property
    def name(self) -> str:
        return (
            self.once.__name__ if self.design == "plain" else f"{self.design}.{self.once.__name__}"
        )


def run(tool: str, cohort: Cohort, **options: Any) -> Any:
    analysis = import_module(f"rocwise_analyses.{tool}").analysis
    return analysis.compute(cohort, analysis.options(**options))


def resampled(rng: np.random.Generator, resamples: int = RESAMPLES) -> dict[str, int]:
    return {"resamples": resamples, "seed": int(rng.integers(2**31))}


def rejects(test: Any) -> bool:
    return test is not None and test.p_value is not None and test.p_value < 0.05


def with_scores(cohort: Cohort, *chosen: int) -> Cohort:
    context = replace(cohort.context, scores=tuple(cohort.context.scores[i] for i in chosen))
    return replace(cohort, context=context, scores=tuple(cohort.scores[i] for i in chosen))


def with_true_risks(world: World, cohort: Cohort) -> Cohort:
    return replace(cohort, scores=(world.risks[world.point_of(cohort.scores[0])],))
