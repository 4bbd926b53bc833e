"""The verdict on the risks, and the figures behind it."""

from __future__ import annotations

from rocwise.plugin import Advice, Context, Estimate, wording
from rocwise_analyses.calibration.result import Calibration, Fault, Verdict
from rocwise_analyses.shared import methods, notices, probabilities, subgroups
from rocwise_analyses.shared.grades import side

FAULTLESS: dict[Verdict, str] = {
    "unknown": "cannot be judged",
    "calibrated": "is well calibrated across its range",
    "unclear": "shows no clear miscalibration, though the data cannot rule it out",
}
FAULTS: dict[Fault, str] = {
    "too_high": "too high on average",
    "too_low": "too low on average",
    "too_extreme": "too extreme",
    "too_timid": "too timid",
    "backwards": "backwards",
    "uneven": "off in part of its range",
}


def narrate(result: Calibration, context: Context) -> list[str]:
    test = (
        ""
        if result.verdict == "unknown" or not result.test
        else f" ({wording.p_value(result.test.p_value)})"
    )
    return [
        f"As a risk of {context.outcome}, in {methods.cases_phrase(context)}, "
        f"{context.score.name} {verdict(result)}{test}.",
        *probabilities.reading(context),
        _on_average(result, context),
        *_spread(result),
        *_stray_interval(result),
        *_uneven(result),
        *notices.told(
            result.warnings, "certain_predictions", "not_estimable", "perfect_separation"
        ),
        f"The Brier score is {wording.interval(result.brier)}.",
        *subgroup_sentences(result, context),
        *_advice(result),
    ]


def verdict(result: Calibration) -> str:
    """What follows the score's name."""
    degree = "slightly " if result.verdict == "slightly_off" else ""
    return (
        FAULTLESS.get(result.verdict)
        or f"is {', and '.join(degree + FAULTS[each] for each in result.faults)}"
    )


def subgroup_sentences(result: Calibration, context: Context) -> list[str]:
    if not result.subgroups:
        return []
    ratios = subgroups.by_name(result.subgroups, "observed_over_expected")
    span = subgroups.span(ratios, wording.coefficient)
    test = subgroups.verdict(
        "average calibration", result.heterogeneity, result.confidence, context
    )
    sentences = [test, *([f"Observed over expected {span}."] if span else [])]
    if subgroups.are_centres(result.subgroups, context) and (
        new := [
            f"{name} from {wording.bounds(result.pooled[field].prediction, wording.coefficient)}"
            for field, name in (
                ("observed_over_expected", "observed over expected"),
                ("slope", "a slope"),
            )
            if field in result.pooled
        ]
    ):
        sentences.append(f"A new {context.group} may have {', and '.join(new)}.")
    subject = "the observed risk against the predicted"
    return sentences + subgroups.trend_sentences(subject, result.trend, result.confidence, context)


def figure(estimate: Estimate, confidence: float | None = None) -> str:
    return wording.interval(estimate, wording.coefficient, confidence)


def _on_average(result: Calibration, context: Context) -> str:
    observed = "observed risk" if context.follow_up else "observed rate"
    return (
        f"The mean predicted risk is {wording.percent(result.mean_predicted)} and the "
        f"{'given prevalence' if result.prevalence else observed} "
        f"{wording.percent(result.observed_rate)}: observed over expected is "
        f"{figure(result.observed_over_expected, result.confidence)}."
    )


def _spread(result: Calibration) -> list[str]:
    slope = result.slope
    if slope.estimate is None:
        return []
    meaning = ""
    if "backwards" in result.faults:
        meaning = ": the outcome is rarer where the predicted risk is higher"
    elif "too_timid" in result.faults:
        meaning = ": true risks differ more between cases than the predictions do"
    elif "too_extreme" in result.faults:
        meaning = ": true risks differ less between cases than the predictions do"
        if not side(slope, 0):
            meaning += ", and the data do not show that they follow the predictions at all"
    return [f"The calibration slope is {figure(slope)}, where 1 is ideal{meaning}."]


def _stray_interval(result: Calibration) -> list[str]:
    level = side(result.observed_over_expected, 1) or side(result.intercept, 0)
    hints = [FAULTS["too_low" if level > 0 else "too_high"]] * abs(level)
    spread = side(result.slope, 1)
    hints += [FAULTS["too_timid" if spread > 0 else "too_extreme"]] * abs(spread)
    if result.faults or not hints:
        return []
    return [
        f"An interval on its own suggests that the risks are {' and '.join(hints)}, but taken "
        "together the figures are within chance."
    ]


def _uneven(result: Calibration) -> list[str]:
    """A bend that neither the mean nor the slope shows."""
    if result.faults != ["uneven"]:
        return []
    worst = max(result.risk_groups, key=lambda group: group.surprise)
    return [
        f"In the group with a mean predicted risk of {wording.percent(worst.predicted)}, the "
        f"observed rate is {wording.interval(worst.observed, wording.percent)}."
    ]


def _advice(result: Calibration) -> list[str]:
    """Sampling by outcome almost always enriches the positives, which makes risks look low."""
    if "too_low" in result.faults and not result.prevalence:
        return [
            "If rows were sampled by outcome, only the slope can be read.",
            Advice("For a case-control study, or down-sampled negatives, give `prevalence`."),
        ]
    return []
