"""What a database is to sum in a second scan, so that AUCs can be paired or clustered there."""

from __future__ import annotations

from collections.abc import Iterator

from rocwise.plugin import Cohort, Probe
from rocwise_analyses import stats


def probes(cohort: Cohort) -> list[Probe]:
    """Each score's placements. With clusters, also the cases and those that rules flag."""
    import numpy as np

    sample, found = _unlinked(cohort), []
    for score, (curve, cells) in enumerate(zip(sample.curves, sample.cells, strict=True)):
        sides = zip(stats.roc.areas.AUC.influence(curve.cases), curve.cases, strict=True)
        positive, negative = (each - np.average(each, weights=np.diff(n)) for each, n in sides)
        found.append(Probe(score, np.where(sample.positive, positive[cells], negative[cells])))
    if cohort.context.cluster:
        found.append(Probe(0, np.ones(len(sample.positive))))
        found += [
            Probe(score, sample.flagged(point, score).astype(float))
            for score, point in _rules(sample)
        ]
    return found


def scanned(cohort: Cohort) -> stats.design.scanned.Scanned | None:
    """From the products of those probes."""
    if cohort.products is None:
        return None
    (sums, clusters), scores = cohort.products, len(cohort.scores)
    size = 2 * sums.shape[1]
    vectors = stats.design.scanned.vectors_with(sums.reshape(size, size)).reshape(2, -1, size)
    if clusters is None:
        return stats.design.scanned.Scanned(vectors)
    cases, *flagged = vectors[:, scores:].swapaxes(0, 1)
    rules = dict(zip(_rules(_unlinked(cohort)), flagged, strict=True))
    return stats.design.scanned.Scanned(
        vectors[:, :scores], cohort.context.n_clusters or 0, clusters, cases, rules
    )


def _unlinked(cohort: Cohort) -> stats.Sample:
    return stats.Sample(cohort.oriented_scores(), cohort.outcome, stats.Design(cohort.count))


def _rules(sample: stats.Sample) -> Iterator[tuple[int, int]]:
    """A score and a point for each rule whose rates roc_curve or compare_rocs gives."""
    criteria = [stats.cutoff.criteria.YOUDEN]
    criteria += [] if sample.scores[1:] else [stats.cutoff.criteria.CLOSEST_TOPLEFT]
    for score, curve in enumerate(sample.curves):
        for criterion in criteria:
            yield score, int(stats.cutoff.optima.best_points(curve, criterion)[0])
