"""How often true claims are made, by default and by the published method."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import special

from rocwise.plugin import Cohort
from validation.findings import (
    Detected,
    Findings,
    Study,
    rejects,
    resampled,
    run,
    with_scores,
    with_true_risks,
)
from validation.worlds import World


def detected(
    figure: str, claims: Callable[[Any], bool], tool: str, cohort: Cohort, **options: Any
) -> Detected:
    both = (claims(run(tool, cohort, conventional=each, **options)) for each in (False, True))
    return Detected(figure, *both)


def power(world: World, rng: np.random.Generator) -> Findings:
    """A weaker score is halfway to chance."""
    if world.auc == 0.5 or world.negatives > 1000:
        return
    weaker = world.weaker
    cohort = world.draw(rng, (world, world, weaker))
    yield detected("AUC against chance", rejects, "roc_curve", with_scores(cohort, 2))
    yield detected(
        "Three paired AUCs, jointly", lambda r: rejects(r.omnibus), "compare_rocs", cohort
    )
    pair, alike = with_scores(cohort, 0, 2), with_scores(cohort, 0, 1)
    yield detected("Paired AUCs", _differs, "compare_rocs", pair)
    yield detected(
        "Non-inferiority of an equal score, margin 0.1", _differs, "compare_rocs", alike, margin=0.1
    )
    options = {"measure": "partial_auc", **resampled(rng)}
    yield detected("Paired partial AUCs", _differs, "compare_rocs", pair, **options)

    groups = world.draw(rng, (world, weaker), groups=4)
    one_weaker = np.where(groups.group == 0, *groups.scores[::-1])
    groups = replace(with_scores(groups, 0), scores=(one_weaker,))
    yield detected(
        "One weaker group of four", lambda r: rejects(r.heterogeneity), "roc_curve", groups
    )
    name, options = "One weaker group of four, in a region", resampled(rng, 100)
    yield detected(name, lambda r: rejects(r.heterogeneity), "partial_auc", groups, **options)

    if world.form.levels or world.form.undetected:  # these cannot shift, and have few risks
        return
    groups = world.draw(rng, groups=2)
    spread = groups.scores[0][~groups.outcome].std()
    shifted = replace(groups, scores=(groups.scores[0] + groups.group * spread / 2,))
    name, options = "One cutoff in two groups, half an SD apart", resampled(rng, 100)
    yield detected(name, lambda r: rejects(r.heterogeneity), "optimal_cutoff", shifted, **options)

    cohort = with_true_risks(world, world.draw(rng, fixed_sizes=False))
    (risk,) = cohort.scores
    understated = replace(cohort, scores=(np.where(risk < np.quantile(risk, 0.3), risk / 3, risk),))
    name = "Calibration, the lowest 30% of risks a third of the truth"
    yield detected(name, lambda r: bool(r.faults), "calibration", understated)
    log_odds = special.logit(risk)
    bend = ((log_odds - log_odds.mean()) / log_odds.std()).clip(-2, 2) ** 2 - 0.5
    bent = replace(cohort, scores=(special.expit(log_odds - bend),))
    name = "Calibration, too low at both ends and too high between"
    yield detected(name, lambda r: bool(r.faults), "calibration", bent)
    doubled = replace(cohort, scores=(2 * risk / (1 + risk),))
    yield detected(
        "Calibration, all odds doubled", lambda r: bool(r.faults), "calibration", doubled
    )


def _differs(result: Any) -> bool:
    return result.n_significant > 0


POWER = Study(power, 3, samples=50)
