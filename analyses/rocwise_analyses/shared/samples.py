"""From the host's Cohort and options to what the numerics take."""

from __future__ import annotations

from rocwise.plugin import Cohort, InputError, ResamplingOptions, checkpoint
from rocwise_analyses import stats
from rocwise_analyses.shared import scanning

MOST_ROWS_TIMES_SCORES = 120_000_000
MOST_CLUSTERED_ROWS = 20_000_000
MOST_WEIGHTED_ROWS_TIMES_SCORES = 20_000_000
MOST_FOLLOWED_ROWS_TIMES_SCORES = 10_000_000


def limit_rows(cohort: Cohort, most: int, taker: str) -> None:
    """Refuse at once what would outlast a client's patience. `taker` reads as "This tool"."""
    if len(cohort.outcome) > most:
        raise InputError(
            f"{taker} takes at most {most:,} rows. Merge equal rows and map their `count`, or "
            "choose fewer with `filter`."
        )


def design_of(cohort: Cohort) -> stats.Design:
    """Weights are scaled so that the least is 1, as for whole cases."""
    weight = None if cohort.weight is None else cohort.weight / cohort.weight.min()
    design = stats.Design(cohort.count, cohort.cluster, weight, scanned=scanning.scanned(cohort))
    return design if cohort.stratum is None else design.in_strata(cohort.stratum)


def sample_of(cohort: Cohort) -> stats.Sample:
    if (scores := len(cohort.scores)) > 1:
        limit_rows(cohort, MOST_ROWS_TIMES_SCORES // scores, f"A call with {scores} scores")
    if cohort.cluster is not None:
        limit_rows(cohort, MOST_CLUSTERED_ROWS, "A call with `cluster`")
    if cohort.weight is not None or cohort.stratum is not None:
        limit_rows(
            cohort, MOST_WEIGHTED_ROWS_TIMES_SCORES // max(scores, 1), "A call with `weight`"
        )
    sample = stats.Sample(cohort.oriented_scores(), cohort.outcome, design_of(cohort), checkpoint)
    if not (cohort.follow_up and (at := cohort.context.follow_up)):
        return sample
    taker = "A call with `time`" + (f" and {scores} scores" if scores > 1 else "")
    limit_rows(cohort, MOST_FOLLOWED_ROWS_TIMES_SCORES // max(scores, 1), taker)
    return sample.followed(stats.FollowUp(*cohort.follow_up, at.horizon))


def refuse_design(sample: stats.Sample, method: str, remedy: str) -> None:
    """For a method that holds only for independent cases of equal weight."""
    if not (design := sample.design).is_simple:
        roles = {
            "`cluster`": design.is_clustered,
            "`stratum`": design.strata,
            "`time`, where some are censored": design.censoring,
        }
        role = next((name for name, is_mapped in roles.items() if is_mapped), "`weight`")
        raise InputError(f"{method} cannot honour {role}. {remedy}")


def plan_of(options: ResamplingOptions) -> stats.Plan:
    return stats.Plan(options.resamples, options.seed, checkpoint)
