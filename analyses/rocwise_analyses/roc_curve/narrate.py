"""The narrative of roc_curve."""

from rocwise.plugin import Context, wording
from rocwise_analyses.roc_curve.result import OperatingPoint, RocCurve, SubgroupArea
from rocwise_analyses.shared import grades, methods, notices, points, subgroups

MOST_TOLD = 3
ADJUSTMENT_THAT_MATTERS = 0.02
# The usual first mark of a shift, and the 99th percentile of chi-squared on 9 degrees of freedom.
LARGE_SHIFT, CHI_SQUARED_OF_TENTHS = 0.1, 21.67


def narrate(result: RocCurve, context: Context) -> list[str]:
    cases = f"in {methods.cases_phrase(context)}"
    if replicates := result.replicates:
        cases = f"as the mean over {replicates.phrase}"
    sentences = [
        f"For {'predicting' if context.follow_up else 'detecting'} {context.outcome}, "
        f"{context.score.name} has an AUC of "
        f"{wording.interval(result.auc, confidence=result.confidence)}, {cases}.",
        *([] if result.band == "below chance" else [grades.sentence(result.auc)]),
        *_adjusted(result, context),
    ]
    sentences += grades.auc_against_chance(result.p_value, result.band, result.confidence)
    sentences += notices.told(result.warnings, "perfect_separation", "binary_score")
    if result.binormal:
        sentences.append(f"The binormal curve has an AUC of {wording.number(result.binormal.auc)}.")
    if found := result.concordance:
        sentences.append(
            f"Up to then, Harrell's concordance is {wording.interval(found.harrell)} and Uno's "
            f"{wording.interval(found.uno)}."
        )
    if result.by_horizon[1:]:
        sentences.append(over_time_sentence(result, context))
    if result.subgroups:
        sentences += [subgroup_verdict(result, context), *_across_groups(result, context)]
    if replicates and not result.subgroups:
        spread = wording.number(replicates.spread[0])
        sentences.append(f"Between {replicates.role}s its standard deviation is {spread}.")
    if result.operating_points:
        return [*sentences, *map(_operating_point, result.operating_points[:MOST_TOLD])]
    return sentences + _best_rule(result, context)


def _adjusted(result: RocCurve, context: Context) -> list[str]:
    adjusted, whole = result.adjusted_auc, result.auc
    if adjusted is None or adjusted.estimate is None or whole.estimate is None:
        return []
    if abs(adjusted.estimate - whole.estimate) < ADJUSTMENT_THAT_MATTERS:
        return []
    effect = "inflate" if adjusted.estimate < whole.estimate else "lower"
    return [
        f"Among cases of the same {context.group} it is {wording.interval(adjusted)}: differences "
        f"between the groups {effect} the overall figure."
    ]


def _across_groups(result: RocCurve, context: Context) -> list[str]:
    sentences = subgroups.trend_sentences("the AUC", result.trend, result.confidence, context)
    if result.pooled and subgroups.are_centres(result.subgroups, context):
        sentences.append(
            f"Pooled over them it is {wording.interval(result.pooled.auc)}, and in a new "
            f"{context.group} it may lie anywhere from {wording.bounds(result.pooled.prediction)}."
        )
    first, *others = result.subgroups
    if shifted := [
        row
        for row in others
        if row.psi is not None and row.psi >= max(LARGE_SHIFT, _chance_psi(first, row))
    ]:
        most = max(shifted, key=lambda row: row.psi or 0)
        sentences.append(
            f'The score has shifted from "{first.name}", most in "{most.name}" (population '
            f"stability index {wording.number(most.psi)})."
        )
    return sentences


def _chance_psi(*rows: SubgroupArea) -> float:
    """What two samples of one population pass once in 100 times (Yurdakul and Naranjo 2020)."""
    return CHI_SQUARED_OF_TENTHS * sum(1 / max(row.n_positive + row.n_negative, 1) for row in rows)


def _operating_point(point: OperatingPoint) -> str:
    other = "sensitivity" if point.fixed == "specificity" else "specificity"
    return (
        f"At a {point.fixed} of at least {wording.level(point.target)}, the rule {point.rule} has "
        f"{other} {wording.interval(getattr(point, other), wording.percent)}."
    )


def over_time_sentence(result: RocCurve, context: Context) -> str:
    assert context.follow_up is not None
    first, last = (
        f"{wording.interval(row.auc)} at {context.follow_up.moment(row.horizon)}"
        for row in (result.by_horizon[0], result.by_horizon[-1])
    )
    return f"The AUC goes from {first} to {last}."


def subgroup_verdict(result: RocCurve, context: Context) -> str:
    figures = {row.name: row.auc for row in result.subgroups}
    return subgroups.verdict("the AUC", result.heterogeneity, result.confidence, context, figures)


def _best_rule(result: RocCurve, context: Context) -> list[str]:
    point = result.youden
    if point is None or result.band == "below chance":
        return []
    if (point.youden_j or 0) <= 0:
        return ["No cutoff does better than chance."]
    predictive = [points.predictive_sentence(point, result, context)] * bool(result.prevalence)
    if result.trace.curve.last == 2:
        return [f"Its one rule, {point.rule}, has {points.rates_phrase(point)}.", *predictive]
    return [
        f"The best rule by Youden's index, {point.rule}, has {points.rates_phrase(point)}.",
        *predictive,
        *points.apparent_sentences(context),
    ]
