"""The overall area, then the pairs of classes that its mean hides."""

from __future__ import annotations

from rocwise.plugin import Context, wording
from rocwise_analyses.multiclass_auc.result import MulticlassAuc
from rocwise_analyses.shared import grades, notices, subgroups


def narrate(result: MulticlassAuc, context: Context) -> list[str]:
    subject = f"The {len(context.scores)} scores have"
    order = ""
    if len(context.scores) == 1:
        subject = f"{context.score.name} has"
        rising = wording.listing((f'"{row.name}"' for row in result.one_vs_rest), most=8)
        order = f" (by rising score, {rising})"
    cases = wording.count(result.n_cases, "case")
    if context.n_clusters is not None:
        cases += f" from {wording.count(context.n_clusters, 'cluster')}"
    return [
        f"{subject} a Hand-Till AUC of {wording.interval(result.auc, confidence=result.confidence)}"
        f" for telling the {result.n_classes} classes of {context.actual}{order} apart,"
        f" in {cases}.",
        *([] if result.band == "below chance" else [grades.sentence(result.auc)]),
        *grades.auc_against_chance(result.p_value, result.band, result.confidence),
        extremes(result),
        *subgroup_sentences(result, context),
        *notices.told(result.warnings, "reversed_pairs", "perfect_separation"),
    ]


def extremes(result: MulticlassAuc) -> str:
    if result.n_pairs == 1:
        return "With two classes this is the ordinary AUC."
    lowest, highest = result.pairs[0], result.highest_pair
    mean = f"It is the mean over {wording.count(result.n_pairs, 'pair')} of classes"
    if lowest.auc.estimate == highest.auc.estimate:
        return f"{mean}, all with the same AUC."
    return (
        f"{mean}, from {wording.interval(lowest.auc)} for {lowest.name} to "
        f"{wording.interval(highest.auc)} for {highest.name}."
    )


def subgroup_sentences(result: MulticlassAuc, context: Context) -> list[str]:
    if not result.subgroups:
        return []
    areas = subgroups.by_name(result.subgroups, "auc")
    return [subgroups.verdict("the AUC", result.heterogeneity, result.confidence, context, areas)]
