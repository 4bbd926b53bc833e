"""The narrative of roc_curve."""

from rocwise.plugin import Context, wording
from rocwise_analyses.roc_curve.result import RocCurve
from rocwise_analyses.shared import grades, methods, notices, points, subgroups


def narrate(result: RocCurve, context: Context) -> list[str]:
    aim = f"telling {context.outcome} from {context.negative}"
    if context.follow_up:
        aim = f"predicting {context.outcome}"
    sentences = [
        f"For {aim}, {context.score.name} has an AUC of "
        f"{wording.interval(result.auc, confidence=result.confidence)}, in "
        f"{methods.cases_phrase(context)}.",
    ]
    if result.band != "below chance":
        sentences.append(grades.sentence(result.auc))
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
        sentences.append(subgroup_verdict(result, context))
    return sentences + _best_rule(result, context)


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
    if result.band == "below chance":
        return []
    if (point.youden_j or 0) <= 0:
        return ["No cutoff does better than chance."]
    predictive = points.predictive_sentence(point, result, context)
    if result.trace.curve.last == 2:
        return [f"Its one rule, {point.rule}, has {points.rates_phrase(point)}.", predictive]
    return [
        f"The rule with the highest Youden index, {point.rule}, has {points.rates_phrase(point)}.",
        predictive,
        points.apparent_sentence(context),
    ]
