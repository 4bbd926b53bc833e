"""Judges the risks by one test. The words are the same whichever class is called positive."""

from __future__ import annotations

from rocwise.plugin import Estimate
from rocwise_analyses.calibration.result import Fault, RiskGroup, Verdict
from rocwise_analyses.shared.grades import side
from rocwise_analyses.shared.subgroups import JointTest

# Risks are close to right if the intervals allow no more than these: a tenth in the intercept and
# the slope, and in each group of risks, observed odds 1.5 times those predicted, or as far under.
CLOSE = 0.1
CLOSE_ODDS_RATIO = 1.5


def judge(
    test: JointTest | None,
    intercept: Estimate,
    slope: Estimate,
    groups: list[RiskGroup],
    confidence: float,
) -> tuple[Verdict, list[Fault]]:
    if test is None or test.p_value is None:
        return "unknown", []
    is_close = _lies_near(intercept, 0) and all(map(_is_close, groups))
    is_close &= _lies_near(slope, 1) or len(groups) == 1
    if test.p_value >= 1 - confidence:
        return "calibrated" if is_close else "unclear", []
    return "slightly_off" if is_close else "off", _faults(intercept, slope, groups)


def _faults(intercept: Estimate, slope: Estimate, groups: list[RiskGroup]) -> list[Fault]:
    events, cases = (sum(getattr(group, name) for group in groups) for name in ("events", "cases"))
    # With one class, the intercept is infinite.
    level = side(intercept, 0) or (events == cases) - (events == 0)
    found: list[Fault] = []
    if level:
        found.append("too_low" if level > 0 else "too_high")
    if side(slope, 0) < 0:
        found.append("backwards")
    elif spread := side(slope, 1):
        found.append("too_timid" if spread > 0 else "too_extreme")
    return found or ["uneven"]


def _lies_near(figure: Estimate, ideal: float) -> bool:
    return side(figure, ideal - CLOSE) > 0 > side(figure, ideal + CLOSE)


def _is_close(group: RiskGroup) -> bool:
    if group.predicted in {0, 1}:
        return group.observed.estimate == group.predicted
    odds = group.predicted / (1 - group.predicted)
    low, high = (1 / (1 + 1 / (odds * by)) for by in (1 / CLOSE_ODDS_RATIO, CLOSE_ODDS_RATIO))
    return side(group.observed, low) > 0 > side(group.observed, high)
