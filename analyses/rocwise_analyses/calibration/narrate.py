"""Says whether risks are too high, too low, too extreme or too timid, as far as intervals show."""

from __future__ import annotations

from rocwise.plugin import Context, Estimate, wording
from rocwise_analyses.calibration.result import Calibration
from rocwise_analyses.common import methods, notices, probabilities

# A ratio or a slope whose whole interval lies this near to 1 is close to right.
CLOSE = 0.1


def narrate(result: Calibration, context: Context) -> list[str]:
    return [
        f"As a risk of {context.actual} {context.positive}, in {methods.cases_phrase(context)}, "
        f"{context.score.name} {verdict(result)}.",
        *probabilities.reading(context),
        _on_average(result),
        *_spread(result),
        *_uneven(result),
        *notices.told(
            result.warnings, "certain_predictions", "not_estimable", "perfect_separation"
        ),
        f"The Brier score is {wording.interval(result.brier)}, against "
        f"{wording.number(result.brier_baseline)} for giving every case the observed rate. Scaled "
        f"so that this is 0 and perfect prediction 1, it is {wording.number(result.scaled_brier)}.",
        *_advice(result),
    ]


def verdict(result: Calibration) -> str:
    """What follows the score's name."""
    if result.observed_over_expected.low is None:
        return "cannot be judged"
    if faults := _level_fault(result) + _spread_fault(result):
        return f"is {', and '.join(faults)}"
    if result.n_certain_wrong or any(group.departs for group in result.risk_groups):
        return "is off in part of its range"
    if _is_close(result.observed_over_expected) and _is_close(result.slope):
        return "is well calibrated on average and in its spread"
    return "shows no clear miscalibration, though the data cannot rule it out"


def _side(figure: Estimate, ideal: float) -> int:
    """-1 or 1 if the whole interval lies under or over the ideal, and otherwise 0."""
    if figure.low is None or figure.high is None:
        return 0
    return (figure.low > ideal) - (figure.high < ideal)


def _is_close(figure: Estimate) -> bool:
    return _side(figure, 1 - CLOSE) > 0 > _side(figure, 1 + CLOSE)


def _degree(figure: Estimate) -> str:
    return "slightly " if _is_close(figure) else ""


def _level_fault(result: Calibration) -> list[str]:
    ratio = result.observed_over_expected
    side = _side(ratio, 1)
    # The two measure one thing, so a claim needs both.
    if not side or (result.intercept.low is not None and _side(result.intercept, 0) != side):
        return []
    return [f"{_degree(ratio)}too {'low' if side > 0 else 'high'} on average"]


def _spread_fault(result: Calibration) -> list[str]:
    if _side(result.slope, 0) < 0:
        return ["backwards"]
    if not (side := _side(result.slope, 1)):
        return []
    return [f"{_degree(result.slope)}too {'timid' if side > 0 else 'extreme'}"]


def _on_average(result: Calibration) -> str:
    ratio = wording.interval(result.observed_over_expected, confidence=result.confidence)
    sentence = (
        f"The mean predicted risk is {wording.percent(result.mean_predicted)} and the observed "
        f"rate {wording.percent(result.observed_rate)}: observed over expected is {ratio}, where "
        "1 is ideal"
    )
    if result.intercept.estimate is not None:
        sentence += f", and the intercept {wording.interval(result.intercept)}, where 0 is"
    sides = _side(result.observed_over_expected, 1), _side(result.intercept, 0)
    if any(sides) and not _level_fault(result):
        sentence += ". Only one of the two intervals excludes its ideal, so the evidence is mixed"
    return f"{sentence}."


def _spread(result: Calibration) -> list[str]:
    slope = result.slope
    if slope.estimate is None:
        return []
    meaning = ""
    if _side(slope, 0) < 0:
        meaning = ": the outcome is rarer where the predicted risk is higher"
    elif _side(slope, 1) > 0:
        meaning = ": true risks differ more between cases than the predictions do"
    elif _side(slope, 1) < 0:
        meaning = ": true risks differ less between cases than the predictions do"
        if not _side(slope, 0):
            meaning += ", and the data do not show that they follow the predictions at all"
    return [f"The calibration slope is {wording.interval(slope)}, where 1 is ideal{meaning}."]


def _uneven(result: Calibration) -> list[str]:
    """A bend that neither the mean nor the slope shows."""
    departing = [group for group in result.risk_groups if group.departs]
    if not departing or _level_fault(result) or _spread_fault(result):
        return []
    worst = max(departing, key=lambda group: abs(group.events - group.predicted * group.cases))
    return [
        f"In the group with a mean predicted risk of {wording.percent(worst.predicted)}, the "
        f"observed rate is {wording.interval(worst.observed, wording.percent)}."
    ]


def _advice(result: Calibration) -> list[str]:
    """Sampling by outcome almost always enriches the positives, which makes risks look low."""
    if _level_fault(result) and result.observed_rate > result.mean_predicted:
        return [
            "If rows were sampled by outcome (case-control, or down-sampled negatives), the "
            "observed rate is not that of real use, and only the slope can be read."
        ]
    return []
