"""The warnings that a score earns whichever question is asked of it."""

from __future__ import annotations

from rocwise.plugin import Context, Notice, wording
from rocwise_analyses import stats
from rocwise_analyses.common.trace import Trace


def of_score(trace: Trace, auc: float, context: Context) -> list[Notice]:
    name, found = trace.scale.name, {}
    if auc < 0.5:
        found["below_chance"] = _remedy(trace, auc, context)
    if trace.curve.is_separated:
        found["perfect_separation"] = (
            f"{name} separates the classes perfectly in this sample, which does not make it "
            "perfect on new cases. Check that it was not derived from the outcome."
        )
    if trace.curve.last == 2:
        found["binary_score"] = (
            f"{name} takes only two values, so there is just one cutoff, and its AUC is the mean "
            "of sensitivity and specificity. If it is a predicted label, use the score behind it."
        )
    return [Notice(code=code, message=message) for code, message in found.items()]


def large_sample(*measured: stats.measurement.Measured) -> list[Notice]:
    """For figures that were to be resampled."""
    if all(each.replicates is not None or each.spread is None for each in measured):
        return []
    message = (
        "Resampling this many rows would take too long, so the standard error comes from its "
        "large-sample formula, on all rows. At this size the two agree closely."
    )
    return [Notice(code="large_sample_form", message=message)]


def told(warnings: list[Notice], *codes: str) -> list[str]:
    """The messages of those warnings that the narrative must carry itself."""
    return [notice.message for notice in warnings if notice.code in codes]


def _remedy(trace: Trace, auc: float, context: Context) -> str:
    given = trace.scale.direction
    other = "lower" if given == "higher" else "higher"
    change = f'`direction: "{other}"`'
    if len(context.scores) > 1:
        change = f'"{other}" for it in `directions`'
    return (
        f"If {other} values of {trace.scale.name} are known to indicate {context.positive}, run "
        f"this again with {change}: with {given} values taken as positive, its AUC is "
        f"{wording.number(auc)}, under the 0.5 of chance."
    )
