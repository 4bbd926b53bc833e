"""Hand and Till's (2001) area for many classes, with DeLong's variance for it and its parts.

Every figure is a weighted mean of the areas A(j|k): how often the score that speaks for class j
ranks a case of j above a case of k. With one score, a later class should have the higher values.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats.arrays import Floats, Ints, Masses
from rocwise_analyses.stats.choices import AucMethod
from rocwise_analyses.stats.curve import curve_and_cells
from rocwise_analyses.stats.design import covariance
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.design.sampling import Design
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.roc import inference, ties
from rocwise_analyses.stats.roc.areas import AUC, placements
from rocwise_analyses.stats.roc.inference import Inference
from rocwise_analyses.stats.roc.measurement import Measured
from rocwise_analyses.stats.roc.ties import Ties
from rocwise_analyses.stats.threads import ROWS_WORTH_A_THREAD, Progress, run_all

# A figure is held for each row against each class, which bounds time and memory.
MOST_ROWS_TIMES_CLASSES = 50_000_000
# Later digits depend on the order of a sum, and could put an area of 0.5 under chance.
DECIMALS = 14
# For each of two classes: a weight of 0.
UNTIED = [Ties(0, 0, 1)] * 2


class _Class(NamedTuple):
    rows: Ints
    cases: Ints
    weight: Masses

    def mean(self, values: Floats) -> float:
        return float(np.average(values, weights=self.weight))


class Areas:
    """Classes go by their place in `order`. There is one score for all, or one for each."""

    def __init__(
        self,
        scores: Sequence[Floats],
        outcome: Ints,
        order: Sequence[int],
        design: Design,
        confidence: float,
        progress: Progress,
        conventional: bool = False,
    ) -> None:
        self._design, frequency = design, design.frequencies(len(outcome))
        members = (np.flatnonzero(outcome == label) for label in order)
        masses = design.weighted(np.ones(len(outcome)))
        self._classes = [_Class(rows, frequency[rows], masses[rows]) for rows in members]
        self.cases = [int(each.cases.sum()) for each in self._classes]
        self._masses = [float(each.weight.sum()) for each in self._classes]
        self._confidence, self._progress = confidence, progress
        self._conventional = conventional
        self._is_ordered = len(scores) == 1
        # Under the keys (j, k): for each case of k, the share of j that j's score ranks above it,
        # and for each case of j, the share of k that it ranks below.
        self._beaten: dict[tuple[int, int], Floats] = {}
        self._beating: dict[tuple[int, int], Floats] = {}
        # Under the same keys, how that score ties the two classes: for j, and for k.
        self._ties: dict[tuple[int, int], list[Ties]] = {}
        self._ties_with_rest: dict[int, list[Ties]] = {}
        pieces = [partial(self._place, score, at) for at, score in enumerate(scores)]
        run_all(pieces, progress, threaded=len(outcome) > ROWS_WORTH_A_THREAD)

    def pair(self, first: int, second: int) -> Inference:
        """(A(first|second) + A(second|first)) / 2."""
        sides = [
            (self._beating[one, other] + self._beaten[other, one]) / 2
            for one, other in ((first, second), (second, first))
        ]
        both = [self._ties[first, second], self._ties[second, first][::-1]]
        return self._of_two_sides([first, second], sides, _mean_ties(both))

    def against_rest(self, own: int) -> Inference:
        """The mean of A(own|k) over the other classes k, weighted by their sizes."""
        rest = self._others(own)
        beating = sum(self._masses[other] * self._beating[own, other] for other in rest)
        sides = [np.asarray(beating) / sum(self._masses[other] for other in rest)]
        sides += [self._beaten[own, each] for each in rest]
        return self._of_two_sides([own, *rest], sides, self._ties_with_rest[own])

    def overall(self) -> tuple[Measured | None, Inference]:
        """The mean over pairs. Its interval is that of a two-class area as well known as it."""
        count = len(self._classes)
        design, placed = self._design, []
        for own in range(count):
            both = sum(self._beating[own, k] + self._beaten[k, own] for k in self._others(own))
            placed.append(np.asarray(both) / (2 * (count - 1)))
        area = round(float(np.mean([*map(_Class.mean, self._classes, placed)])), DECIMALS)
        units = [design.units_among(each.rows) for each in self._classes]
        if min(units) < 2:
            return None, Inference(Interval(area))

        smallest = int(np.argmin(units))
        rest = self._others(smallest)
        # Each class carries 2 / count of the area, where one of two classes carries all of it.
        sizes = np.array([units[smallest], 1 / np.mean([1 / units[k] for k in rest])]) * count / 2
        if design.is_clustered:
            sizes = sizes.clip(max=design.n_clusters)
        found = covariance.of_class_means(
            design,
            [self._classes[k].rows for k in (smallest, *rest)],
            [placed[k] * (2 / count) for k in (smallest, *rest)],
        )
        stand_in = Sample.of_sizes(*sizes.round().astype(int).tolist())
        tied = _mean_ties([self._ties[smallest, k] for k in rest])
        measured = Measured(stand_in, AUC, [area], found, given_ties=tied)
        return measured, self._inference(measured)

    def _inference(self, measured: Measured) -> Inference:
        method: AucMethod = "delong" if self._conventional else "delong_score"
        return inference.of_auc(measured, self._confidence, method, conventional=self._conventional)

    def _others(self, own: int) -> list[int]:
        return [other for other in range(len(self._classes)) if other != own]

    def _place(self, score: Floats, own: int) -> None:
        ranked = [_Ranked(score[each.rows], each) for each in self._classes]
        if not self._is_ordered:
            for other in self._others(own):
                self._beating[own, other] = ranked[own].above(ranked[other])
                self._beaten[own, other] = 1 - ranked[other].above(ranked[own])
                self._ties[own, other] = _ties([ranked[own]], [ranked[other]])
            self._ties_with_rest[own] = _ties([ranked[own]], ranked[:own] + ranked[own + 1 :])
            return
        for one in range(len(ranked)):
            self._progress(one / len(ranked))
            earlier, itself, later = ranked[:one], [ranked[one]], ranked[one + 1 :]
            self._ties_with_rest[one] = _mean_ties(
                [_ties(itself, earlier), _ties(later, itself)[::-1]],
                [sum(self._masses[:one]), sum(self._masses[one + 1 :])],
            )
            for other in self._others(one):
                share = ranked[one].above(ranked[other])
                right = share if one > other else 1 - share
                self._beating[one, other] = self._beaten[other, one] = right
                if one > other:
                    self._ties[one, other] = _ties([ranked[one]], [ranked[other]])
                    self._ties[other, one] = self._ties[one, other][::-1]

    def _of_two_sides(
        self, classes: list[int], placed: list[Floats], tied: list[Ties]
    ) -> Inference:
        """The first class against the others, exactly as for a binary outcome."""
        self._progress(0)
        members = [self._classes[at] for at in classes]
        rows = np.concatenate([each.rows for each in members])
        sample = Sample([], np.arange(len(rows)) < len(placed[0]), self._design.subset(rows))
        area = round(members[0].mean(placed[0]), DECIMALS)
        sides = [placed[0][None], np.concatenate(placed[1:])[None]]
        found = covariance.of_rows(sample, sides) if sample.allows_intervals else None
        return self._inference(Measured(sample, AUC, [area], found, given_ties=tied))


class _Ranked:
    """One class on one score: its distinct values, and the one that each row has."""

    def __init__(self, score: Floats, members: _Class) -> None:
        self.values, self._value_of_row = np.unique_inverse(score)
        self.cases, self.masses = (np.bincount(self._value_of_row, each) for each in members[1:])
        self._below = np.r_[0, self.masses.cumsum()]

    def above(self, other: "_Ranked") -> Floats:
        """For each row, the share of the other class that scores lower, ties counting half."""
        before = other.values.searchsorted(self.values)
        after = before + (other.values.take(before, mode="clip") == self.values)
        share = placements(other._below[before], other._below[after], other._below[-1])
        return np.asarray(share[self._value_of_row])


def _ties(higher: list[_Ranked], lower: list[_Ranked]) -> list[Ties]:
    """Of some classes pooled, which should score higher, and of some others."""
    every = higher + lower
    if not (higher and lower) or all(each.cases.max() == 1 for each in every):
        return UNTIED
    values, cases, masses = (
        np.concatenate([getattr(each, name) for each in every])
        for name in ("values", "cases", "masses")
    )
    is_higher = np.arange(len(values)) < sum(len(each.values) for each in higher)
    curve, _ = curve_and_cells(values, is_higher, cases.astype(np.int64), masses / cases)
    return ties.of_curve(curve) or UNTIED


def _mean_ties(pairs: list[list[Ties]], weights: list[float] | None = None) -> list[Ties]:
    return [Ties(*side) for side in np.average(pairs, axis=0, weights=weights).tolist()]
