"""The narrative of partial_auc."""

from __future__ import annotations

from rocwise.plugin import Advice, Context, wording
from rocwise_analyses.partial_auc.result import PartialAuc
from rocwise_analyses.shared import grades, notices, regions, subgroups


def narrate(result: PartialAuc, context: Context) -> list[str]:
    return [
        f"Over {result.options.region}, {context.score.name} has a partial AUC of "
        f"{wording.interval(result.area, area_style, result.confidence)} for "
        f"{context.outcome}, where chance gives {area_style(result.chance_area)} and a "
        f"perfect score {area_style(result.max_area)}.",
        "On McClish's scale, from 0.5 for chance to 1, that is "
        f"{wording.interval(result.standardized)}.",
        *grades.against_chance(
            result.standardized,
            0.5,
            better="It is better than chance in this region.",
            worse="",  # the warning says so
            unclear="The data do not show that it is better than chance in this region.",
        ),
        *notices.told(result.warnings, "below_diagonal", "perfect_separation"),
        *subgroup_sentences(result, context),
        *notices.told(result.warnings, "sparse_region"),
        *notices.told(result.warnings, "large_sample_form"),
        Advice(regions.BEFOREHAND),
    ]


def area_style(value: float | None, decimals: int = 4) -> str:
    return wording.number(value, decimals)


def mean_rate_sentence(result: PartialAuc) -> str:
    other = "Sensitivity" if result.region.focus == "specificity" else "Specificity"
    return f"{other} averages {wording.interval(result.mean_rate, wording.percent)} there."


def subgroup_sentences(result: PartialAuc, context: Context) -> list[str]:
    if not result.subgroups:
        return []
    subject, figures = "the standardized area", subgroups.by_name(result.subgroups, "standardized")
    return [subgroups.verdict(subject, result.heterogeneity, result.confidence, context, figures)]
