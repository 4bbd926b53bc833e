"""What follow-up adds to one curve: concordance, and the AUC at other horizons."""

from __future__ import annotations

from rocwise.plugin import Cohort, Estimate, InputError, checkpoint, wording
from rocwise_analyses import stats
from rocwise_analyses.roc_curve.options import Options
from rocwise_analyses.roc_curve.result import Concordance
from rocwise_analyses.shared import samples

MOST_ROWS_TIMES_HORIZONS = 30_000_000


def concordance(sample: stats.Sample, options: Options) -> Concordance | None:
    if sample.follow_up is None:
        return None
    harrell, uno = (
        Estimate.of(*each.interval(sample, options.confidence, options.conventional))
        for each in stats.follow_up.concordance.harrell_and_uno(sample)
    )
    return Concordance(harrell=harrell, uno=uno)


def at_horizons(cohort: Cohort, sample: stats.Sample, options: Options) -> list[stats.Sample]:
    """By rising horizon, the call's own among them. None without `horizons`."""
    if options.horizons is None:
        return []
    if (own := sample.follow_up) is None:
        raise InputError("`horizons` needs `column_mapping.time` and `horizon`.")
    samples.limit_rows(cohort, MOST_ROWS_TIMES_HORIZONS // len(options.horizons), "`horizons`")
    found = []
    for horizon in sorted({*options.horizons, own.horizon}):
        checkpoint()
        follow_up = own.up_to(horizon)
        if follow_up.has_ended.all() or not follow_up.positive.any():
            raise InputError(
                f"`horizons` holds {wording.exact(horizon)}, where there is no AUC: the first "
                f"event is at {wording.exact(own.time[own.had_event].min())}, and the last "
                f"follow-up ends at {wording.exact(own.time.max())}. Choose times between those."
            )
        found.append(sample if horizon == own.horizon else sample.followed(follow_up))
    return found
