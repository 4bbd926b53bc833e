"""Areas within groups of rows, which may share clusters: their covariance, and their mean."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.arrays import Floats, Ints, sum_of_squares
from rocwise_analyses.stats.design import covariance
from rocwise_analyses.stats.design.covariance import Covariance, Variance
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.design.sampling import sandwich
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.methods import Method
from rocwise_analyses.stats.roc import inference
from rocwise_analyses.stats.roc.areas import AUC, Measure


class Part(NamedTuple):
    """Some rows of a sample that hold both classes, and one of its scores."""

    rows: Ints
    sample: Sample
    score: int = 0

    def shortfalls(self, measure: Measure) -> Floats:
        """Each case's influence on the measure, with DeLong's n / (n - 1) for its class."""
        sample = self.sample
        cells, masses = sample.cells[self.score], sample.design.weighted(np.ones(len(self.rows)))
        found = np.empty(len(self.rows))
        influence = measure.influence(sample.curves[self.score].at(slice(None)))
        for side, members in enumerate((sample.positive, ~sample.positive)):
            own = influence[side][cells[members]]
            own -= np.average(own, weights=masses[members])
            units = min(sample.units[side], sample.clusters[side])
            found[members] = own * math.sqrt(sandwich(1.0, units)) / sample.masses[side]
        return found


def linked(whole: Sample, parts: Sequence[Part], measure: Measure = AUC) -> Covariance:
    """Of the parts' measures, from what each unit of the whole adds to each."""
    deviations = []
    for part in parts:
        influence = np.zeros(len(whole.positive))
        influence[part.rows] = part.sample.design.influence(part.shortfalls(measure))
        deviations.append(whole.design.deviations(influence))
    source = covariance.source_of(whole.design) if measure.width == 1 else Method.INFLUENCE
    return Covariance([np.array(deviations)], source, [None], whole.df)


def adjusted_auc(
    whole: Sample, parts: Sequence[Part], confidence: float, conventional: bool
) -> Interval:
    """Janes and Pepe (2009): the mean placement of a positive among its own group's negatives.

    That is the mean of the groups' AUCs, weighted by their positives, whose shares vary too.
    """
    aucs = np.array([AUC.of(part.sample.curve) for part in parts])
    positives = np.array([part.sample.masses[0] for part in parts])
    mean, total = float(np.average(aucs, weights=positives).clip(0, 1)), positives.sum()
    units = np.minimum(whole.units, np.sum([part.sample.units for part in parts], axis=0))
    if units.min() < 2:
        return Interval(mean)
    influence = np.zeros(len(whole.positive))
    for part, auc, own in zip(parts, aucs, positives, strict=True):
        values = (own * part.shortfalls(AUC) + part.sample.positive * (auc - mean)) / total
        influence[part.rows] = part.sample.design.influence(values)
    variance = Variance(sum_of_squares(whole.design.deviations(influence)), most_df=whole.df)
    if conventional:
        critical = intervals.critical_value(confidence)
        return intervals.symmetric(mean, math.sqrt(variance.total), critical).by(
            Method.ADJUSTED, Method.AUC_WALD
        )
    found = inference.of_pairs(mean, variance, (int(units[0]), int(units[1])), confidence)
    return found.interval.by(Method.ADJUSTED, Method.AUC_SCORE)
