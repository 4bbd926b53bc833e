"""Hand and Till's (2001) area for many classes, with DeLong's variance for it and its parts.

Every figure is a weighted mean of the areas A(j|k): how often the score that speaks for class j
ranks a case of j above a case of k. With one score, a later class should have the higher values.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats import inference, spread, ties
from rocwise_analyses.stats.areas import AUC
from rocwise_analyses.stats.arrays import Floats, Ints
from rocwise_analyses.stats.choices import AucMethod
from rocwise_analyses.stats.curve import curve_and_cells
from rocwise_analyses.stats.inference import Inference
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.measurement import Measured
from rocwise_analyses.stats.methods import Method
from rocwise_analyses.stats.sample import ROWS_WORTH_A_THREAD, Sample
from rocwise_analyses.stats.threads import Progress, run_all
from rocwise_analyses.stats.ties import Ties

# A figure is held for each row against each class, which bounds time and memory.
MOST_ROWS_TIMES_CLASSES = 50_000_000
# Later digits depend on the order of a sum, and could put an area of 0.5 under chance.
DECIMALS = 14
UNTIED = [Ties(0, 0, 1)] * 2


class _Class(NamedTuple):
    rows: Ints
    weight: Ints
    # Dense codes of the whole sample, if there are clusters.
    cluster: Ints | None

    def mean(self, values: Floats) -> float:
        return float(np.average(values, weights=self.weight))

    def pull(self, values: Floats) -> Floats:
        """What is squared for the mean's variance: row by row, or summed over each cluster."""
        shifted = values - values[0]  # makes equal values exactly zero
        weight = np.sqrt(self.weight) if self.cluster is None else self.weight
        return np.asarray((shifted - self.mean(shifted)) * weight / self.weight.sum())


class Areas:
    """Classes go by their place in `order`. There is one score for all, or one for each."""

    def __init__(
        self,
        scores: Sequence[Floats],
        outcome: Ints,
        order: Sequence[int],
        count: Ints | None,
        cluster: Ints | None,
        confidence: float,
        progress: Progress,
        conventional: bool = False,
    ) -> None:
        self._classes = [
            _Class(
                rows,
                np.ones(len(rows), dtype=np.int64) if count is None else count[rows],
                None if cluster is None else cluster[rows],
            )
            for rows in (np.flatnonzero(outcome == label) for label in order)
        ]
        self.cases = [int(each.weight.sum()) for each in self._classes]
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
        sides = [
            (self._beating[one, other] + self._beaten[other, one]) / 2
            for one, other in ((first, second), (second, first))
        ]
        both = [self._ties[first, second], self._ties[second, first][::-1]]
        return self._of_two_sides([first, second], sides, _mean_ties(both))

    def against_rest(self, own: int) -> Inference:
        rest = self._others(own)
        beating = sum(self.cases[other] * self._beating[own, other] for other in rest)
        sides = [np.asarray(beating) / sum(self.cases[other] for other in rest)]
        sides += [self._beaten[own, each] for each in rest]
        return self._of_two_sides([own, *rest], sides, self._ties_with_rest[own])

    def overall(self) -> Inference:
        """The mean over pairs. Its interval is that of a two-class area as well known as it."""
        count = len(self._classes)
        means, pulls, units = [], [], []
        for own, members in enumerate(self._classes):
            both = sum(self._beating[own, k] + self._beaten[k, own] for k in self._others(own))
            placement = np.asarray(both) / (2 * (count - 1))
            means.append(members.mean(placement))
            pulls.append(members.pull(placement) * (2 / count))
            units.append(self.cases[own] if members.cluster is None else _distinct(members.cluster))
        area = round(float(np.mean(means)), DECIMALS)
        if min(units) < 2:
            return Inference(Interval(area))

        pulls = [pull * np.sqrt(n / (n - 1)) for pull, n in zip(pulls, units, strict=True)]
        smallest = int(np.argmin(units))
        rest = self._others(smallest)
        # Each class carries 2 / count of the area, where one of two classes carries all of it.
        sizes = np.array([units[smallest], 1 / np.mean([1 / units[k] for k in rest])]) * count / 2
        if self._classes[0].cluster is None:
            parts = [pulls[smallest], np.concatenate([pulls[k] for k in rest])]
        else:
            clusters = np.concatenate([each.cluster for each in self._classes])
            parts = [np.bincount(clusters, np.concatenate(pulls)).astype(np.float64)]
            sizes = sizes.clip(max=len(parts[0]))
        stand_in = Sample([], np.array([True, False]), sizes.round().astype(np.int64))
        source = Method.DELONG if self._classes[0].cluster is None else Method.OBUCHOWSKI
        found = spread.Spread([part[None] for part in parts], source)
        tied = _mean_ties([self._ties[smallest, k] for k in rest])
        return self._inference(Measured(stand_in, AUC, [area], found, given_ties=tied))

    def _inference(self, measured: Measured) -> Inference:
        method: AucMethod = "delong" if self._conventional else "delong_score"
        return inference.of_auc(measured, self._confidence, method, conventional=self._conventional)

    def _others(self, own: int) -> list[int]:
        return [other for other in range(len(self._classes)) if other != own]

    def _place(self, score: Floats, own: int) -> None:
        ranked = [_Ranked(score[each.rows], each.weight) for each in self._classes]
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
                [sum(self.cases[:one]), sum(self.cases[one + 1 :])],
            )
            for other in self._others(one):
                share = ranked[one].above(ranked[other])
                right = share if one > other else 1 - share
                self._beating[one, other] = self._beaten[other, one] = right
                if one > other:
                    self._ties[one, other] = _ties([ranked[one]], [ranked[other]])
                    self._ties[other, one] = self._ties[one, other][::-1]

    def _of_two_sides(
        self, classes: list[int], placements: list[Floats], tied: list[Ties]
    ) -> Inference:
        """The first class against the others, exactly as for a binary outcome."""
        self._progress(0)
        members = [self._classes[at] for at in classes]
        weight = np.concatenate([each.weight for each in members])
        cluster = None
        if members[0].cluster is not None:
            cluster = _dense(np.concatenate([each.cluster for each in members]))
        sample = Sample([], np.arange(len(weight)) < len(placements[0]), weight, cluster)
        area = round(members[0].mean(placements[0]), DECIMALS)
        sides = [placements[0][None], np.concatenate(placements[1:])[None]]
        found = spread.of_rows(sample, sides) if sample.allows_intervals else None
        return self._inference(Measured(sample, AUC, [area], found, given_ties=tied))


class _Ranked:
    """One class on one score: its distinct values, and the one that each row has."""

    def __init__(self, score: Floats, weight: Ints) -> None:
        self.values, self._value_of_row = np.unique_inverse(score)
        self.cases = np.bincount(self._value_of_row, weight)
        self._below = np.cumulative_sum(self.cases, include_initial=True)

    def above(self, other: "_Ranked") -> Floats:
        """For each row, the share of the other class that scores lower, ties counting half."""
        before = other.values.searchsorted(self.values)
        after = before + (other.values.take(before, mode="clip") == self.values)
        share = (other._below[before] + other._below[after]) / (2 * other._below[-1])
        return np.asarray(share[self._value_of_row])


def _ties(higher: list[_Ranked], lower: list[_Ranked]) -> list[Ties]:
    """Of some classes pooled, which should score higher, and of some others."""
    every = higher + lower
    if not (higher and lower) or all(each.cases.max() == 1 for each in every):
        return UNTIED
    values, cases = (
        np.concatenate([getattr(each, name) for each in every]) for name in ("values", "cases")
    )
    is_higher = np.arange(len(values)) < sum(len(each.values) for each in higher)
    return ties.of_curve(curve_and_cells(values, is_higher, cases.astype(np.int64))[0]) or UNTIED


def _mean_ties(pairs: list[list[Ties]], weights: list[int] | None = None) -> list[Ties]:
    return [Ties(*side) for side in np.average(pairs, axis=0, weights=weights).tolist()]


def _distinct(codes: Ints) -> int:
    return int(np.count_nonzero(np.bincount(codes)))


def _dense(codes: Ints) -> Ints:
    return np.unique_inverse(codes).inverse_indices
