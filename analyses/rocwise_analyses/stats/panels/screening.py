"""The AUC of each of very many markers, on its own rows, with its test and its Youden rule.

Every array has an entry for each marker, and takes higher values as positive.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import special

from rocwise_analyses.stats import threads
from rocwise_analyses.stats.arrays import Bools, Floats, Ints, Masses, running_total
from rocwise_analyses.stats.design.covariance import Covariance
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.methods import Method
from rocwise_analyses.stats.panels.ranking import Ranking
from rocwise_analyses.stats.roc import inference, ties
from rocwise_analyses.stats.roc.areas import AUC
from rocwise_analyses.stats.roc.measurement import Measured

CELLS_IN_A_BLOCK = 2**16


class Screened(NamedTuple):
    """Where there are two classes on an axis, the positives come first."""

    # NaN for a marker that is constant, or that under two cases of a class have.
    auc: Floats
    p_value: Floats
    cases: Ints
    units: Ints
    # The parts of the variance, of which a design has only one.
    variances: Floats
    # For each class, the fields of `Ties`.
    ties: Floats
    # In the direction that was found: the last value flagged and the next, and the two rates.
    youden: Floats

    def interval(
        self, marker: int, source: Method, confidence: float, conventional: bool
    ) -> Interval:
        """The very interval of one score's AUC, in the direction that was found."""
        parts = [np.sqrt([[each]]) for each in self.variances[marker]]
        tied = [ties.Ties(*each) for each in self.ties[marker].tolist() if self.ties[marker].any()]
        sample, auc = Sample.of_sizes(*self.units[marker]), float(self.auc[marker])
        measured = Measured(sample, AUC, [auc], Covariance(parts, source), given_ties=tied)
        found = inference.of_measure(measured, confidence, conventional=conventional)
        return found if auc >= 0.5 else found.map(lambda each: 1 - each)


class Screening(NamedTuple):
    markers: Screened
    # Markers by rows: each case's rank from -1/2 to 1/2, whatever its class. A gap has 0.
    ranks: np.ndarray
    # Equal for two rows only if they rank alike on every marker.
    fingerprints: Floats


def of(sample: Sample, values: Floats) -> Screening:
    """`values` are markers by rows, with NaN for a gap. The sample's own scores are not read."""
    ranks = np.empty(values.shape, dtype=np.float32)
    salts = np.random.default_rng(0).integers(2**16, size=len(values)).astype(np.float64)

    def screen(markers: slice) -> tuple[Screened, Floats]:
        block = Block(sample, values[markers])
        twice = block.ranking.unsort(block.twice_centred_ranks)
        np.divide(twice, 2 * np.maximum(block.cases, 1)[:, None], out=ranks[markers])
        return block.screened(ranks[markers]), salts[markers] @ twice

    pieces = [partial(screen, each) for each in blocks(values)]
    found, fingerprints = zip(*threads.run_all(pieces, sample.progress, True), strict=True)
    markers = Screened(*map(np.concatenate, zip(*found, strict=True)))
    return Screening(markers, ranks, np.sum(fingerprints, axis=0))


def blocks(values: Floats) -> list[slice]:
    """Of markers that are worked on together."""
    size = max(1, CELLS_IN_A_BLOCK // values.shape[1])
    return [slice(at, at + size) for at in range(0, len(values), size)]


def false_discovery_rates(p_values: Floats) -> Floats:
    """Benjamini and Hochberg (1995): the least p m / rank from each p up. NaN is no test."""
    tests = np.count_nonzero(~np.isnan(p_values))
    falling = p_values.argsort()[:tests][::-1]
    rates = p_values.copy()
    rates[falling] = np.minimum.accumulate(p_values[falling] * tests / np.arange(tests, 0, -1))
    return rates


@dataclass
class _Class:
    """One class down each marker's ranking."""

    masses: Floats

    def __post_init__(self) -> None:
        self.totals = running_total(self.masses)
        self.size = self.totals[:, -1]
        # Stands in for an empty class, whose figures are set aside.
        self.divisor = np.where(self.size > 0, self.size, 1)


class Block:
    """Some markers, sorted."""

    def __init__(self, sample: Sample, values: Floats) -> None:
        self.sample, self.ranking, design = sample, Ranking.of(values), sample.design
        self._designs, self._is_present = [design] * len(values), None
        masses = design.weighted(np.ones(values.shape[1]))
        if np.isnan(self.ranking.rising[:, -1]).any():
            self._is_present = ~np.isnan(values)
            masses = masses * self._is_present
            if design.censoring:
                self._designs = [*map(design.among, self._is_present)]
                masses = np.array([each.mass for each in self._designs])
        self._masses = masses
        self._classes = [_Class(self.ranking.sort(masses * side)) for side in self._sides]
        # Twice the mass of the other class that each score beats.
        self._beaten = [np.add(*self.ranking.around(each.totals)) for each in self._classes[::-1]]
        one, other = self._classes
        won = np.einsum("ij,ij->i", one.masses, self._beaten[0])
        self.auc = (won / (2 * one.divisor * other.divisor)).round(13).clip(0, 1)

        self._totals: Masses = one.totals + other.totals
        if design.is_weighted:
            self._totals = running_total(self.ranking.sort(self._present(sample.frequency)))
        self.cases = self._totals[:, -1]
        self.twice_centred_ranks = np.add(*self.ranking.around(self._totals)) - self.cases[:, None]
        if self._is_present is not None:
            self.twice_centred_ranks *= ~np.isnan(self.ranking.rising)

    def screened(self, ranks: np.ndarray) -> Screened:
        """`ranks` are in the order of the rows."""
        design, units = self.sample.design, self._units()
        if design.is_simple:
            variances = np.column_stack([*map(self._delong, range(2))])
        else:
            variances = (self.deviations() ** 2).sum(axis=1, keepdims=True)
        spread = self._spread_of_ranks()
        is_usable = (units.min(axis=1) >= 2) & (spread > 0)
        auc = np.where(is_usable, self.auc, np.nan)
        p_value = np.where(is_usable, 2 * special.ndtr(-self._statistic(ranks, spread)), np.nan)
        cases = self.cases.astype(np.int64)
        return Screened(auc, p_value, cases, units, variances, self._ties(), self._youden())

    def deviations(self) -> Floats:
        """Markers by independent units, with inner products that are the AUCs' covariances."""
        (one, other), units = self._classes, self._units().clip(min=2)
        scales = np.sqrt(units / (units - 1)) / np.column_stack([one.divisor, other.divisor])
        shortfalls = (
            (self._beaten[0] / (2 * other.divisor[:, None]) - self.auc[:, None]) * scales[:, :1],
            (1 - self.auc[:, None] - self._beaten[1] / (2 * one.divisor[:, None])) * scales[:, 1:],
        )
        values = self.ranking.unsort(np.where(self.ranking.sort(self.sample.positive), *shortfalls))
        return self._by_unit(self._present(values))

    @property
    def _sides(self) -> tuple[Bools, Bools]:
        return self.sample.positive, ~self.sample.positive

    def _present(self, values: Masses) -> Masses:
        return values if self._is_present is None else values * self._is_present

    def _by_unit(self, values: Floats) -> Floats:
        if self.sample.design.is_simple:
            return self.sample.design.by_case(values)
        pairs = zip(self._designs, values, strict=True)
        return np.array([design.deviations(design.influence(each)) for design, each in pairs])

    def _effective_sizes(self) -> Floats:
        """Kish's, markers by classes."""
        sizes = np.column_stack([each.size for each in self._classes])
        if not self.sample.design.is_weighted:
            return sizes
        squares = self._masses**2 / self.sample.frequency @ np.column_stack(self._sides)
        return np.asarray(sizes**2 / np.where(squares, squares, 1))

    def _units(self) -> Ints:
        sizes = self._effective_sizes().round()
        if self.sample.design.is_clustered:
            sizes = np.minimum(sizes, self.sample.units)
        return sizes.astype(np.int64)

    def _delong(self, side: int) -> Floats:
        own, other = self._classes[side], self._classes[1 - side]
        centre = 2 * other.size * (1 - self.auc if side else self.auc)
        deviations = self._beaten[side] - centre[:, None]
        squares = np.einsum("ij,ij,ij->i", own.masses, deviations, deviations)
        variance = squares / (4 * other.divisor**2 * own.divisor * np.maximum(own.size - 1, 1))
        return np.where(variance > 1e-24, variance, 0)

    def _spread_of_ranks(self) -> Floats:
        """The variance of a case's rank as a share of all, with n - 1 as its divisor."""
        cases, twice = np.maximum(self.cases, 2), self.twice_centred_ranks
        if not self.ranking.has_ties and self.sample.design.count is None:
            return np.asarray((cases + 1) / cases / 12)
        squares = np.einsum("ij,ij,ij->i", np.diff(self._totals), twice, twice, dtype=np.float64)
        return np.asarray(squares / (4.0 * cases**2 * (cases - 1)))

    def _statistic(self, ranks: np.ndarray, spread: Floats) -> Floats:
        """Mann and Whitney's z, with the variance that shuffling the marker would give its AUC.

        With clusters it is the sum of their squared parts of the AUC, if that is more.
        """
        (one, other), sizes = self._classes, self._effective_sizes().clip(min=1)
        variance = spread * (1 / sizes).sum(axis=1)
        if self.sample.design.is_clustered:
            signs = np.where(
                self.sample.positive, 1 / one.divisor[:, None], -1 / other.divisor[:, None]
            )
            parts = (self.sample.design.by_cluster(each) for each in self._masses * signs * ranks)
            variance = np.maximum(variance, [each @ each for each in parts])
        excess = (np.abs(self.auc - 0.5) - 0.5 / sizes.prod(axis=1)).clip(min=0)
        return np.asarray(excess / np.sqrt(variance.clip(min=1e-300)))

    def _ties(self) -> Floats:
        found, ranking = np.zeros((len(self.auc), 2, 3)), self.ranking
        if not ranking.has_ties and self.sample.design.count is None:
            return found
        shares = []
        for each in self._classes:
            under, up_to = ranking.around(each.totals)
            shares.append((up_to - under) / each.divisor[:, None])
        has_mass, each_marker = shares[0] + shares[1] > 0, np.arange(len(found))
        ends = has_mass.argmax(axis=1), -1 - has_mass[:, ::-1].argmax(axis=1)
        for side, own in enumerate(self._classes):
            shared = own.masses * shares[side] * (shares[1 - side] > 0)
            bottom, top = (shares[1 - side][each_marker, end] / 2 for end in ends[:: 1 - 2 * side])
            found[:, side] = np.column_stack([shared.sum(axis=1) / own.divisor, bottom, 1 - top])
        values = np.count_nonzero(ranking.is_border[:, :-1] & has_mass, axis=1)
        known = self._present(self.sample.frequency * (self._masses > 0)) @ np.column_stack(
            self._sides
        )
        is_tied = known.sum(axis=-1) - values >= ties.NEGLIGIBLE * known.min(axis=-1)
        return np.asarray(found * is_tied[:, None, None])

    def _youden(self) -> Floats:
        """The most sensitive best rule, which begins at a value that has mass."""
        (one, other), ranking, is_higher = self._classes, self.ranking, self.auc >= 0.5
        sign, each = np.where(is_higher, 1, -1), np.arange(len(is_higher))
        lead = other.totals * (sign * one.size)[:, None] - one.totals * (sign * other.size)[:, None]
        if ranking.has_ties:
            lead[~ranking.is_border] = -1
        if self.sample.design.is_weighted:
            is_empty = np.equal(*ranking.around(one.totals + other.totals))
            lead[:, :-1][is_empty & is_higher[:, None]] = -1
            lead[:, 1:][is_empty & ~is_higher[:, None]] = -1
        last = lead.shape[1] - 1
        cut = np.where(is_higher, lead.argmax(axis=1), last - lead[:, ::-1].argmax(axis=1))
        above, below = (ranking.rising[each, at.clip(0, last - 1)] for at in (cut, cut - 1))
        missed, cleared = (side.totals[each, cut] / side.divisor for side in self._classes)
        return np.where(
            is_higher, [above, below, 1 - missed, cleared], [below, above, missed, 1 - cleared]
        ).T
