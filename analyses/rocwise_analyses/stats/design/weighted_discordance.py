"""What `discordance` gives, for weighted cases: step by step, from each case's influence."""

import math
from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats.arrays import Bools, Floats, sum_of_squares
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.design.sampling import design_effect, effect_of_identical, sandwich


class Shift(NamedTuple):
    """In one class: the masses that only the first rule flags and only the second."""

    gained: float
    lost: float
    # What they are a share of, and how many independent cases that is worth.
    total: float
    size: float
    df: float
    # Of the independent units, on the net mass.
    deviations: Floats


def by_class(
    sample: Sample, first: Bools, second: Bools, of_class: bool, among_flagged: bool
) -> list[Shift]:
    """With `among_flagged`, each rule has its own estimate of censoring, from the rows it flags."""
    design, shifts = sample.design, []
    is_local = among_flagged and design.censoring is not None
    rules = [
        (sign, design.among(rows) if is_local and not rows.all() else design, rows)
        for sign, rows in ((1, first), (-1, second))
        if rows.any()
    ]
    for side, members in enumerate((sample.positive, ~sample.positive)):
        whole = design if of_class else design.uncensored
        everyone = members if of_class else np.ones_like(members)
        total = sample.masses[side] if of_class else sum(sample.masses)
        if not total:
            shifts.append(Shift(0, 0, math.nan, math.nan, 0, design.deviations(0.0 * members)))
            continue
        net, influence = 0.0, np.zeros(len(members))
        for sign, own, rows in rules:
            net += sign * float(own.weighted(rows & members).sum())
            influence += sign * own.influence(rows & members)
        influence -= net / total * whole.influence(everyone)

        discordant = abs(net)
        if rules[1:]:
            differing = float(design.weighted(members & (first != second)).sum())
            discordant = min(total, max(discordant, differing))
        unweighted = discordant - net**2 / total
        weighted = sum_of_squares(design.apart(influence))
        deviations = design.deviations(influence)
        varies = min(unweighted, weighted) > 1e-9 * total
        effect = weighted / unweighted if varies else sample.typical_weights[side]
        df = math.inf
        if design.is_clustered:
            sizes = whole.totals(everyone)
            df = min(np.count_nonzero(sizes) - 1.0, design.df)
            variance = sandwich(sum_of_squares(deviations), int(np.count_nonzero(sizes)))
            identical = max(1, effect_of_identical(sizes) / effect)
            effect *= design_effect(variance, weighted * varies, identical)
        gained, lost = (discordant + net) / 2, (discordant - net) / 2
        shifts.append(Shift(gained, lost, total, total / effect, df, deviations * varies))
    return shifts
