"""Keeps a call's resampling within what a client will wait for."""

from collections.abc import Callable
from typing import Any

from rocwise.plugin import Cohort, InputError, Notice, Result
from rocwise.plugin.options import FEWEST_RESAMPLES
from rocwise_analyses import stats

# With fewer, the ends of a percentile interval are too unsure to give unasked.
FEWEST_UNASKED = 200


def within_budget(compute: Callable[[Cohort, Any], Result], cohort: Cohort, options: Any) -> Result:
    """With as many resamples as fit, unless the caller has said how many."""
    used = options
    while True:
        try:
            result = compute(cohort, used)
            break
        except stats.resampling.plan.TooMuchWorkError as error:
            fitting = error.affordable_resamples
            if "resamples" in options.model_fields_set or fitting < FEWEST_UNASKED:
                raise InputError(_refusal(options.resamples, fitting)) from None
            used = options.model_copy(update={"resamples": fitting // 50 * 50})
    if used is options:
        return result
    warnings = result.warnings + fewer_resamples(used.resamples, options.resamples)
    return result.model_copy(update={"warnings": warnings})


def fewer_resamples(drawn: int, asked: int) -> list[Notice]:
    message = (
        f"On so many rows, {drawn:,} resamples were drawn in place of {asked:,}, so resampled "
        "figures are a little less steady. Every row was used."
    )
    return [Notice(code="fewer_resamples", message=message)] if drawn < asked else []


def _refusal(asked: int, fitting: int) -> str:
    remedy = "Choose fewer rows with `filter`, or a method that does not resample."
    if fitting >= FEWEST_RESAMPLES:
        remedy = f"Set `resamples` to {fitting} or fewer."
    return f"{asked:,} resamples of this data would take too long. {remedy}"
