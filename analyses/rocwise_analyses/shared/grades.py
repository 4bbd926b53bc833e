"""The usual words for an AUC. They are a convention, so a narrative names the scale."""

from typing import Literal

from rocwise.plugin import Estimate, wording

Band = Literal["below chance", "poor", "fair", "good", "excellent"]

FLOORS: dict[Band, float] = {"excellent": 0.9, "good": 0.8, "fair": 0.7}
SCALE = "0.7 fair, 0.8 good, 0.9 excellent"


def band(auc: float) -> Band:
    if auc < 0.5:
        return "below chance"
    # Graded as printed, or "0.700" could be called poor.
    return next((word for word, floor in FLOORS.items() if round(auc, 3) >= floor), "poor")


def sentence(auc: Estimate) -> str:
    assert auc.estimate is not None
    verdict = f"That is {band(auc.estimate)} on the usual scale ({SCALE})"
    if auc.low is None or auc.high is None or band(auc.low) == band(auc.high):
        return f"{verdict}."
    return f"{verdict}, with an interval from {band(auc.low)} to {band(auc.high)}."


def side(figure: Estimate, value: float) -> int:
    """-1 or 1 if the whole interval lies under or over the value, and otherwise 0."""
    if figure.low is None or figure.high is None:
        return 0
    return (figure.low > value) - (figure.high < value)


def against_chance(
    figure: Estimate, chance: float, *, better: str, worse: str, unclear: str
) -> list[str]:
    """The sentence for where the interval lies, if there is an interval and such a sentence."""
    sentence = [unclear, better, worse][side(figure, chance)]
    return [sentence] if sentence and figure.low is not None else []


def auc_against_chance(p_value: float | None, grade: Band, confidence: float) -> list[str]:
    """By the test, whose p-value is quoted: a percentile interval need not agree with it."""
    if p_value is None or (p_value < wording.SMALLEST_P and grade != "below chance"):
        return []  # the interval has said so
    p = wording.p_value(p_value)
    if p_value >= 1 - confidence:
        return [f"The data do not show that it differs from chance ({p})."]
    return [f"It is {'worse' if grade == 'below chance' else 'better'} than chance ({p})."]
