"""Deals independent units into resamples, as the number of times that each row is drawn."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocwise_analyses.stats.arrays import BLOCK, Bools, Floats, Ints, rows_by_code
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.design.sampling import Design

# One binomial draw costs as much as drawing this many rows one by one.
STEPS_IN_A_BINOMIAL = 16
# As in five-fold cross-validation.
HELD_OUT_SHARE = 0.2


class Units:
    """Cases or whole clusters, drawn without regard to their outcome.

    The entries of a resample stand for `rows`. They are sorted by the keys, the first key first,
    so that neither the order of the table nor its counts can change a draw.
    """

    def __init__(self, design: Design, keys: Sequence[NDArray[np.generic]]) -> None:
        keys = [*keys, *([] if design.weight is None else [design.weight])]
        keys += [design.strata.code] if design.strata else []
        self._design, order = design, np.lexsort(keys[::-1])
        cases = design.frequencies(len(order))[order]
        self._cluster = design.units_of(order)
        if self._cluster is not None:
            self.rows, self._cases, self._units = order, cases, design.n_clusters
            return
        is_new = np.zeros(len(order), dtype=bool)
        for key in keys:
            is_new[1:] |= key[order[1:]] != key[order[:-1]]
        starts = np.append(0, np.flatnonzero(is_new))
        self.rows, self._cases = order[starts], np.add.reduceat(cases, starts)
        self._units = int(self._cases.sum())
        if self._units <= STEPS_IN_A_BINOMIAL * len(starts):
            self.rows = np.repeat(self.rows, self._cases)
            self._cases = np.ones(self._units, dtype=np.int64)

    def bootstrap(self, rng: np.random.Generator, size: int) -> Ints:
        """The cases of each entry in so many resamples with replacement, a row for each."""
        if self._cluster is not None:
            return with_replacement(rng, self._units, size).take(self._cluster, 1) * self._cases
        if self._units > len(self.rows):
            return rng.multinomial(self._units, self._cases / self._units, size)
        return with_replacement(rng, self._units, size)

    def rao_wu(self, rng: np.random.Generator, size: int) -> Floats:
        """As `bootstrap`, but n - 1 of each stratum's n units, at n / (n - 1) (Rao and Wu 1988)."""
        strata, cases = self._design.strata, self._cases
        assert strata is not None
        code = strata.code[self.rows]
        if self._cluster is not None:
            code, cases = self._design.strata_of_clusters, np.ones(self._units, dtype=np.int64)
        drawn = np.empty((size, len(code)))
        for members, units in zip(rows_by_code(code, len(strata.sizes)), strata.sizes, strict=True):
            # After its members come the units which a subgroup lacks.
            draws, held = max(units - 1, 1), cases[members].sum()
            if held == len(members) and units <= STEPS_IN_A_BINOMIAL * held:
                counts = with_replacement(rng, units, size, draws=draws)
            else:
                counts = rng.multinomial(
                    draws, np.append(cases[members], units - held) / units, size
                )
            drawn[:, members] = counts[:, : len(members)] * (units / draws)
        return drawn if self._cluster is None else drawn.take(self._cluster, 1) * self._cases

    def training(self, rng: np.random.Generator, size: int) -> Ints:
        """Those that are left when each unit is held out with a chance of one in five."""
        if self._cluster is None and self._units > len(self.rows):
            return rng.binomial(self._cases, 1 - HELD_OUT_SHARE, (size, len(self.rows)))
        is_kept = rng.random((size, self._units), dtype=np.float32) >= HELD_OUT_SHARE
        return (is_kept if self._cluster is None else is_kept.take(self._cluster, 1)) * self._cases

    def folds(self, rng: np.random.Generator, folds: int, classes: Sequence[Bools]) -> Ints:
        """The cases of each entry that each fold holds out, a row for each fold.

        Units are dealt in turn, within each combination of the classes that their entries have.
        """
        if self._cluster is None and self._units > len(self.rows):
            return rng.multinomial(self._cases, np.full(folds, 1 / folds)).T
        unit = np.arange(self._units) if self._cluster is None else self._cluster
        kind = np.zeros(self._units, dtype=np.int64)
        for members in classes:
            kind = 2 * kind + (np.bincount(unit, members) > 0)
        dealt = np.concatenate([*map(rng.permutation, rows_by_code(kind, 2 ** len(classes)))])
        fold = np.empty_like(dealt)
        fold[dealt] = np.arange(self._units) % folds
        return np.asarray((fold[unit] == np.arange(folds)[:, None]) * self._cases)

    def of(self, sample: Sample) -> Sample:
        """With a row for each entry."""
        entries = sample.subset(self.rows)
        count = self._cases if self._cases.max() > 1 else None
        return replace(entries, design=replace(entries.design, count=count))


def training_size(total: int) -> int:
    """At least one is held out and at least one is kept, as far as the total allows."""
    return max(1, total - max(1, round(HELD_OUT_SHARE * total)))


def with_replacement(
    rng: np.random.Generator, units: int, size: int, kind: Any = np.int64, draws: int | None = None
) -> Ints:
    """How often each unit is drawn, a row for each resample. A count over 255 has no chance."""
    draws = units if draws is None else draws
    if units <= BLOCK // 16:
        picks = rng.integers(units, size=(size, draws)) + np.arange(size)[:, None] * units
        return np.bincount(picks.ravel(), minlength=size * units).reshape(size, units)
    starts = np.arange(0, units, BLOCK)
    widths = np.diff(starts, append=units)
    drawn = np.empty((size, units), dtype=kind)
    for row, shares in zip(drawn, rng.multinomial(draws, widths / units, size), strict=True):
        for start, width, share in zip(starts.tolist(), widths.tolist(), shares, strict=True):
            row[start : start + width] = np.bincount(
                rng.integers(width, size=share, dtype=np.uint16), None, width
            )
    return drawn
