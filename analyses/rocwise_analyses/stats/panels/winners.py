"""What to make of the best of many markers: its rivals, and how it will do on new cases."""

from functools import partial

import numpy as np

from rocwise_analyses.stats import intervals, threads
from rocwise_analyses.stats.arrays import Floats, Ints
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.panels import screening
from rocwise_analyses.stats.panels.cross_validation import Splits
from rocwise_analyses.stats.panels.optimism import Judged
from rocwise_analyses.stats.panels.ranking import Ranking
from rocwise_analyses.stats.panels.screening import Block, Screening
from rocwise_analyses.stats.resampling.plan import Plan
from rocwise_analyses.stats.resampling.units import Units


def rivals(
    sample: Sample, values: Floats, found: Screening, candidates: Ints, confidence: float
) -> Ints:
    """Those of the candidates that are not shown to trail the first of them.

    Each is tested one-sided, with Bonferroni's allowance for all the markers that could have led,
    so that the true best stays in with this confidence (Gupta 1965).
    """
    aucs, tested = found.markers.auc[candidates], np.count_nonzero(~np.isnan(found.markers.auc))
    signs, own = np.where(aucs < 0.5, -1, 1), values[candidates]
    best = Block(sample, own[:1]).deviations() * signs[0]

    def variances(markers: slice) -> Floats:
        gaps = Block(sample, own[markers]).deviations() * signs[markers, None] - best
        return np.asarray(np.einsum("ij,ij->i", gaps, gaps))

    pieces = [partial(variances, each) for each in screening.blocks(own)]
    errors = np.sqrt(np.concatenate(threads.run_all(pieces, sample.progress, True)))
    level = 1 - 2 * (1 - confidence) / max(int(tested) - 1, 1)
    critical = intervals.critical_value(level, sample.smallest_class - 1)
    shortfall = abs(aucs[0] - 0.5) - np.abs(aucs - 0.5)
    return np.compress(shortfall[1:] <= critical * errors[1:], candidates[1:])


def held_out_auc(
    sample: Sample, values: Floats, found: Screening, plan: Plan
) -> tuple[float, Splits]:
    """Chooses a marker and its direction in each split's training rows, and tests it on the rest.

    The choice is by the gap between the classes' mean ranks, which is the AUC less a half. Ranks
    are those among all rows, to which no outcome contributes.
    """
    censoring = sample.design.censoring
    keys = [sample.positive, found.fingerprints, *([censoring.run] if censoring else [])]
    units = Units(sample.design, keys)
    splits = Splits.of(
        entries := units.of(sample), units, plan, values.size / 20 + 20 * len(units.rows)
    )
    weight = 1 if entries.design.case_weight is None else entries.design.case_weight
    is_present = (
        None if (found.markers.cases == sample.frequency.sum()).all() else ~np.isnan(values)
    )
    is_unusable = np.isnan(found.markers.auc)

    def judge(held_out: Floats) -> Floats:
        def by_row(cases: Floats) -> Floats:
            return np.array(
                [np.bincount(units.rows, each, values.shape[1]) for each in cases * weight]
            )

        trained, tested = by_row(entries.frequency - held_out), by_row(held_out)
        sides = [
            (trained * side).astype(np.float32) for side in (sample.positive, ~sample.positive)
        ]
        if is_present is None:
            one, other = (side / side.sum(axis=1, keepdims=True) for side in sides)
            gaps = (one - other) @ found.ranks.T
        else:
            one, other = (
                side @ found.ranks.T / (side @ is_present.T).clip(min=1e-30) for side in sides
            )
            gaps = one - other
        gaps[:, is_unusable] = 0
        # Single precision leaves equal gaps unequal, and the first of them is to be chosen.
        sizes = np.abs(gaps)
        best = (sizes >= sizes.max(axis=1, keepdims=True) - 1e-6).argmax(axis=1)
        chosen = values[best] * np.where(gaps[np.arange(len(best)), best] < -1e-6, -1, 1)[:, None]
        ranking = Ranking.of(chosen)
        judged = Judged.of(ranking, tested * ~np.isnan(chosen), ranking.sort(sample.positive))
        return np.array([judged.pairs_won().sum(), judged.sizes().prod(axis=0).sum()])

    pieces = [partial(judge, each) for each in splits.chunks(len(values) // 16)]
    won, pairs = np.sum(threads.run_all(pieces, sample.progress, True), axis=0)
    return float(won / pairs) if pairs else np.nan, splits
