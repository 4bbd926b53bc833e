"""The narrative of precision_recall."""

from __future__ import annotations

from rocwise.plugin import Advice, Context, wording
from rocwise_analyses.precision_recall.result import PrecisionRecall
from rocwise_analyses.shared import grades, methods, notices, points, subgroups


def narrate(result: PrecisionRecall, context: Context) -> list[str]:
    prevalence = points.prevalence_phrase(result, context)
    backwards = notices.told(result.warnings, "below_chance")
    return [
        f"{context.score.name} finds {context.outcome} with an average "
        f"precision of {wording.interval(result.average_precision, confidence=result.confidence)} "
        f"at {prevalence}, in {methods.cases_phrase(context)}.",
        against_chance(result),
        *notices.told(result.warnings, "few_positives", "few_negatives"),
        *notices.told(result.warnings, "perfect_separation", "binary_score", "constant_score"),
        *([] if backwards else _rules(result)),
        *subgroup_sentences(result, context),
        *_other_prevalence(result),
        *subgroups.at_one_prevalence(result.prevalence, context),
    ]


def against_chance(result: PrecisionRecall) -> str:
    chance = wording.number(result.baseline)
    random = f"the {chance} of flagging at random"
    verdict = grades.against_chance(
        result.average_precision,
        result.baseline,
        better=f"It does better than chance: {wording.ratio(result.lift)} times {random}.",
        worse=f"It does worse than {random}.",
        unclear=f"The data do not show that it is better than {random}.",
    )
    return verdict[0] if verdict else f"Flagging at random gives {chance}."


def subgroup_sentences(result: PrecisionRecall, context: Context) -> list[str]:
    if not result.subgroups:
        return []
    test = subgroups.verdict("the ROC AUC", result.heterogeneity, result.confidence, context)
    if not (span := subgroups.span(subgroups.by_name(result.subgroups, "average_precision"))):
        return [test]
    own = subgroups.prevalence_remark(result.prevalence)
    return [f"By {context.group}, average precision {span}.{own}", test]


def _rules(result: PrecisionRecall) -> list[str]:
    """The one nearest the middle of the targets, where most rules in use lie."""
    distinct = [*{row.point: row for row in result.at_recall}.values()]
    useful = [row for row in distinct if row.point < result.trace.curve.last]
    return [
        f"The rule {row.rule} finds {wording.percent(row.recall.estimate)} of positives (recall), "
        f"and {wording.interval(row.precision, wording.percent)} of the cases that it flags are "
        "positive (precision)."
        for row in useful[len(useful) // 2 :][:1]
    ]


def _other_prevalence(result: PrecisionRecall) -> list[str]:
    if result.prevalence is not None:
        return []
    return [
        Advice("Precision depends on prevalence: if that differs in real use, set `prevalence`.")
    ]
