"""A table with a row for each case under each model is one of paired scores."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from rocwise.plugin import Cohort, FollowUp


def as_paired(cohort: Cohort) -> Cohort:
    """With a score for each group, if every cluster is one case that has a row in each."""
    context, groups = cohort.context, len(cohort.context.groups)
    if cohort.group is None or cohort.cluster is None or cohort.scores[1:] or groups < 2:
        return cohort
    place = cohort.group * (context.n_clusters or 0) + cohort.cluster
    if len(place) != groups * (context.n_clusters or 0) or np.bincount(place).max() > 1:
        return cohort
    rows = place.argsort().reshape(groups, -1)
    shared = [cohort.outcome, cohort.weight, cohort.stratum, *(cohort.follow_up or ())]
    # With counts, the cases of a cluster would not be independent.
    if cohort.count is not None or any(
        each is not None and (each[rows] != each[rows[0]]).any() for each in shared
    ):
        return cohort
    scales = tuple(replace(context.score, name=name) for name in context.groups)
    return Cohort(
        replace(context, scores=scales, group=None, groups=(), cluster=None, group_places=()),
        cohort.outcome[rows[0]],
        tuple(cohort.scores[0][rows]),
        follow_up=cohort.follow_up and FollowUp(*(each[rows[0]] for each in cohort.follow_up)),
        weight=None if cohort.weight is None else cohort.weight[rows[0]],
        stratum=None if cohort.stratum is None else cohort.stratum[rows[0]],
    )
