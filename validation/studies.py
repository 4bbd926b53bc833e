"""For each tool, one simulated study: a sample, the tool's answer, and the truth beside it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from rocwise.plugin import Cohort, Estimate
from rocwise_analyses.stats import areas, intervals, outline
from validation.worlds import World

# Fewer than the tools' default, to keep the run short. More would only steady the intervals.
RESAMPLES = 400
RATES = ["sensitivity", "specificity", "ppv", "npv", "accuracy", "lr_positive", "lr_negative"]


class Covered(NamedTuple):
    figure: str
    found: Estimate
    truth: float


class Tested(NamedTuple):
    """A test whose null hypothesis holds."""

    figure: str
    p_value: float | None


class Missed(NamedTuple):
    """By how much an estimate exceeds the truth."""

    figure: str
    error: float


Findings = Iterator[Covered | Tested | Missed]
Study = Callable[[World, np.random.Generator], Findings]


def run(tool: str, cohort: Cohort, **options: Any) -> Any:
    analysis = import_module(f"rocwise_analyses.{tool}").analysis
    return analysis.compute(cohort, analysis.options(**options))


def resampled(rng: np.random.Generator) -> dict[str, int]:
    return {"resamples": RESAMPLES, "seed": int(rng.integers(2**31))}


height = cache(World.mean_sensitivity)


def auc(world: World, rng: np.random.Generator) -> Findings:
    result = run("roc_curve", world.draw(rng))
    yield Covered("AUC", result.auc, height(world))
    if plain := result.other_intervals.get("DeLong, as pROC"):
        yield Covered("AUC by `delong` (not the default)", plain, height(world))
    if world.auc == 0.5:
        yield Tested("AUC against chance", result.p_value)


def paired(world: World, rng: np.random.Generator) -> Findings:
    cohort = world.draw(rng, (world, world, world, world.weaker))
    alike = run("compare_rocs", _scores(cohort, 0, 1, 2))
    yield Tested("Paired AUCs", alike.comparisons[0].p_value)
    yield Tested("Three paired AUCs, jointly", alike.omnibus.p_value)
    difference = run("compare_rocs", _scores(cohort, 0, 3)).comparisons[0].difference
    yield Covered("Paired difference in AUC", difference, height(world) - height(world.weaker))


def unpaired(world: World, rng: np.random.Generator) -> Findings:
    result = run("compare_rocs", world.draw(rng, groups=4))
    yield Tested("Unpaired AUCs", result.comparisons[0].p_value)
    yield Tested("AUCs of four groups, jointly", result.omnibus.p_value)


def partial(world: World, rng: np.random.Generator) -> Findings:
    cohort = world.draw(rng)
    for low, high in ((0.9, 1), (0.6, 0.9)):
        result = run("partial_auc", cohort, range_low=low, range_high=high, **resampled(rng))
        name = f"Partial AUC, specificity {low} to {high}"
        yield Covered(name, result.mean_rate, height(world, low, high))


def band(world: World, rng: np.random.Generator) -> Findings:
    """The band of the ROC chart, at a false positive rate that differs from study to study."""
    trace = run("roc_curve", world.draw(rng)).trace
    rates, low, high = outline.band(trace.curve, trace.units, intervals.quantile(0.95))
    at = rates.searchsorted(rng.uniform(0.02, 0.5))
    found = Estimate.of(areas.heights(trace.curve, rates[[at]])[0], low[at], high[at])
    yield Covered("The ROC chart's band", found, np.interp(rates[at], *world.curve))


def regions(world: World, rng: np.random.Generator) -> Findings:
    cohort = world.draw(rng, (world, world))
    result = run("compare_rocs", cohort, measure="partial_auc", **resampled(rng))
    yield Tested("Paired partial AUCs", result.comparisons[0].p_value)
    result = run(
        "compare_rocs", cohort, measure="sensitivity_at_specificity", at=0.9, **resampled(rng)
    )
    yield Tested("Paired sensitivities at specificity 0.9", result.comparisons[0].p_value)
    yield Covered("Sensitivity at specificity 0.9", result.curves[0].value, height(world, 0.9, 0.9))


def whole_curve(world: World, rng: np.random.Generator) -> Findings:
    if world.shape == "clusters" or world.negatives > 1000:
        return
    designs = {"paired": world.draw(rng, (world, world)), "unpaired": world.draw(rng, groups=2)}
    for name, cohort in designs.items():
        result = run(
            "compare_rocs", cohort, measure="whole_curve", **resampled(rng) | {"resamples": 100}
        )
        yield Tested(f"Venkatraman, {name}", result.comparisons[0].p_value)


def cutoff(world: World, rng: np.random.Generator) -> Findings:
    if world.auc == 0.5:  # no cutoff is the best
        return
    alarms, hits = world.curve
    best = world.thresholds[(hits - alarms).argmax()]
    result = run("optimal_cutoff", world.draw(rng, groups=2), **resampled(rng))
    yield Covered("Youden cutoff", result.subgroups[0].cutoff_interval, best)
    yield Tested("Cutoffs of two groups", result.heterogeneity and result.heterogeneity.p_value)


def optimism(world: World, rng: np.random.Generator) -> Findings:
    result = run("optimism_correct", world.draw(rng), **resampled(rng))
    truth = 0 if result.recommended is None else sum(world.rates_at(result.recommended)) - 1
    for form in ("apparent", "corrected", "held_out"):
        yield Missed(form, getattr(result.youden_j, form) - truth)


def fixed_cutoff(world: World, rng: np.random.Generator) -> Findings:
    """Proportions are discrete, so each study has its own cutoff and coverage is their average."""
    threshold = (
        int(rng.integers(1, 5))
        if world.shape == "five levels"
        else rng.uniform(-0.5, world.shift + 0.5)
    )
    point = run("evaluate_cutoff", world.draw(rng, fixed_sizes=False), cutoff=threshold).point
    sensitivity, specificity = world.rates_at(threshold)
    hit, cleared = world.prevalence * sensitivity, (1 - world.prevalence) * specificity
    miss, alarm = world.prevalence - hit, 1 - world.prevalence - cleared
    truths = [sensitivity, specificity, hit / (hit + alarm), cleared / (cleared + miss)]
    truths += [hit + cleared, sensitivity / (1 - specificity), (1 - sensitivity) / specificity]
    for rate, truth in zip(RATES, truths, strict=True):
        yield Covered(f"`{rate}` at a fixed cutoff", getattr(point, rate), truth)
    both = run("evaluate_cutoff", world.draw(rng, (world, world)), cutoffs=[threshold] * 2)
    yield Tested("McNemar", both.paired["sensitivity"].p_value)
    yield Covered("Paired difference in sensitivity", both.paired["sensitivity"].difference, 0)
    test = run("evaluate_cutoff", world.draw(rng, groups=3), cutoff=threshold).heterogeneity
    yield Tested(
        "Sensitivities of three groups", test["sensitivity"] and test["sensitivity"].p_value
    )


def precision(world: World, rng: np.random.Generator) -> Findings:
    result = run("precision_recall", world.draw(rng), prevalence=world.prevalence)
    yield Covered("Average precision", result.average_precision, _average_precision(world))


def risks(world: World, rng: np.random.Generator) -> Findings:
    """The score is the true risk, so it is calibrated."""
    if world.auc == 0.5:  # the true risk may be constant
        return
    cohort = world.draw(rng, fixed_sizes=False)
    cohort = replace(cohort, scores=(world.risks[world.point_of(cohort.scores[0])],))
    alarms, hits = (np.diff(rate) for rate in world.curve)
    ill, well = world.prevalence * hits, (1 - world.prevalence) * alarms
    result = run("calibration", cohort)
    yield Covered("Brier score", result.brier, ill @ (1 - world.risks) ** 2 + well @ world.risks**2)
    yield Covered("Calibration intercept", result.intercept, 0)
    yield Covered("Calibration slope", result.slope, 1)
    yield Covered("Observed over expected", result.observed_over_expected, 1)
    threshold = world.prevalence
    benefit = (ill - well * threshold / (1 - threshold)) @ (world.risks >= threshold)
    curve = run("decision_curve", cohort, thresholds=[threshold]).curves[0]
    yield Covered("Net benefit", curve.net_benefit[0], benefit)


def classes(world: World, rng: np.random.Generator) -> Findings:
    """Two samples' positives are two classes, which tie, above the first one's negatives."""
    cohort = world.draw(rng, groups=2)
    kept = cohort.outcome | (cohort.group == 0)
    cluster = None if cohort.cluster is None else np.unique_inverse(cohort.cluster[kept])[1]
    context = replace(cohort.context, classes=("0", "1", "2"), groups=())
    outcome = (cohort.outcome + cohort.group)[kept]
    three = Cohort(context, outcome, (cohort.scores[0][kept],), cluster=cluster)
    result = run("multiclass_auc", three, class_order=[0, 1, 2])
    yield Covered("Multiclass AUC", result.auc, (2 * height(world) + 0.5) / 3)


def _scores(cohort: Cohort, *chosen: int) -> Cohort:
    context = replace(cohort.context, scores=tuple(cohort.context.scores[i] for i in chosen))
    return replace(cohort, context=context, scores=tuple(cohort.scores[i] for i in chosen))


@cache
def _average_precision(world: World) -> float:
    alarms, hits = world.curve
    ill, well = world.prevalence * hits[1:], (1 - world.prevalence) * alarms[1:]
    return float(np.diff(hits) @ (ill / (ill + well)))


# Each with its number of samples in a world. The slower studies get fewer.
STUDIES: dict[Study, int] = {
    auc: 1500,
    paired: 500,
    unpaired: 400,
    partial: 300,
    band: 300,
    regions: 250,
    whole_curve: 100,
    cutoff: 200,
    optimism: 50,
    fixed_cutoff: 250,
    precision: 400,
    risks: 300,
    classes: 300,
}
