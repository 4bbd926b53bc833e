"""Measures each pair of classes, and their mean."""

from __future__ import annotations

from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np

from rocwise.plugin import (
    Cohort,
    Context,
    Estimate,
    InputError,
    Notice,
    checkpoint,
    find_label,
    finite,
    wording,
)
from rocwise_analyses import stats
from rocwise_analyses.multiclass_auc.options import Options
from rocwise_analyses.multiclass_auc.result import AgainstRest, MulticlassAuc, Pair, SubgroupClasses
from rocwise_analyses.shared import grades, notices, samples, subgroups
from rocwise_analyses.shared.subgroups import JointTest

MOST_NAMED = 4


def compute(cohort: Cohort, options: Options) -> MulticlassAuc:
    context = cohort.context
    order = _order(options.class_order, context)
    most = stats.roc.multiclass.MOST_ROWS_TIMES_CLASSES // len(order)
    samples.limit_rows(cohort, most, f"With {len(order)} classes this tool")
    scores, design = cohort.oriented_scores(), samples.design_of(cohort)
    areas = _areas(scores, cohort.outcome, design, order, options)
    by_group, cautions = _by_subgroup(cohort, order, options)
    names = [context.classes[at] for at in order]
    pairs = []
    for one, other in combinations(range(len(names)), 2):
        area, _, p_value = areas.pair(one, other)
        pairs.append(
            Pair(first=names[one], second=names[other], auc=Estimate.of(*area), p_value=p_value)
        )
    pairs.sort(key=lambda pair: pair.auc.estimate or 0)
    against_rest = [areas.against_rest(at).interval for at in range(len(names))]
    _, overall = areas.overall()
    auc = overall.interval.estimate
    return MulticlassAuc(
        auc=Estimate.of(*overall.interval),
        auc_se=finite(overall.standard_error),
        p_value=finite(overall.p_value),
        band=grades.band(auc),
        pairs=pairs,
        highest_pair=pairs[-1],
        n_pairs=len(pairs),
        one_vs_rest=[
            AgainstRest(name=name, cases=cases, auc=Estimate.of(*area))
            for name, cases, area in zip(names, areas.cases, against_rest, strict=True)
        ],
        one_vs_rest_mean=fmean(area.estimate for area in against_rest),
        n_classes=len(names),
        n_cases=sum(areas.cases),
        confidence=options.confidence,
        **by_group,
        warnings=[*_warnings(auc, _backwards(pairs, options.confidence), context), *cautions],
    )


def _areas(
    scores: list[stats.Floats],
    outcome: stats.Ints,
    design: stats.Design,
    order: list[int],
    options: Options,
) -> stats.roc.multiclass.Areas:
    return stats.roc.multiclass.Areas(
        scores, outcome, order, design, options.confidence, checkpoint, options.conventional
    )


def _by_subgroup(
    cohort: Cohort, order: list[int], options: Options
) -> tuple[dict[str, Any], list[Notice]]:
    """The fields of the result, and the warnings."""
    scores, rows, measured, smallest = cohort.oriented_scores(), [], [], {}
    for name, members in subgroups.members(cohort).items():
        outcome, design = cohort.outcome[members], samples.design_of(cohort).subset(members)
        cases, auc = np.bincount(outcome, design.count, len(order)), Estimate(estimate=None)
        smallest[name] = int(cases.min())
        if cases.all():
            own = [score[members] for score in scores]
            area, inference = _areas(own, outcome, design, order, options).overall()
            auc = Estimate.of(*inference.interval)
            measured += [area] if area else []
        rows.append(SubgroupClasses(name=name, n_cases=int(cases.sum()), auc=auc))
    is_apart = subgroups.are_independent(cohort)
    test = stats.hypothesis.contrast.across(measured, options.conventional) if is_apart else None
    fields = {"subgroups": rows, "n_subgroups": len(rows), "heterogeneity": JointTest.of(test)}
    return fields, subgroups.cautions(smallest, is_apart, cohort.context)


def _order(labels: list[str] | None, context: Context) -> list[int]:
    """The outcome's classes, by position, in the caller's order."""
    scores, classes = context.scores, context.classes
    listed = f"`{context.actual}` has {wording.listing(map(wording.quoted, classes))}"
    if len(scores) not in {1, len(classes)}:
        raise InputError(
            f"`column_mapping.scores` names {len(scores)} scores for {len(classes)} classes: "
            f"{listed}. Give one score, or one for each class; `filter` can leave a class out."
        )
    if len(scores) == 1 and context.score.direction == "lower":
        raise InputError(
            "With one score, `class_order` alone sets the direction: list the classes from lowest "
            f"{context.score.name} to highest, and leave out `direction`."
        )
    if not labels:
        wanted = "the class that each of `scores` stands for"
        if len(scores) == 1:
            wanted = (
                f"the classes from lowest {context.score.name} to highest, as known beforehand: "
                "an order read off these rows would flatter the score"
            )
        raise InputError(f"{listed}. Set `class_order` to {wanted}.")
    order = [find_label(label, classes, "class_order") for label in labels]
    if len(set(order)) < len(order):
        raise InputError("`class_order` names a class twice. List each once.")
    if missing := [name for at, name in enumerate(classes) if at not in order]:
        raise InputError(
            f"`class_order` leaves out {wording.listing(map(wording.quoted, missing))}. List every "
            "class, or remove the rows of one with `filter` or `missing_values`."
        )
    return order


def _backwards(pairs: list[Pair], confidence: float) -> list[str]:
    """The pairs that are worse than chance, allowing for their number (Bonferroni)."""
    level = (1 - confidence) / len(pairs)
    return [pair.name for pair in pairs if (pair.auc.estimate or 0) < 0.5 and pair.p_value < level]


def _warnings(auc: float, backwards: list[str], context: Context) -> list[Notice]:
    remedy = "Check that `class_order` gives the class of each of `scores`, and their `directions`."
    if len(context.scores) == 1:
        remedy = f"Check that `class_order` runs from lowest {context.score.name} to highest."
    found: dict[str, notices.Words] = {}
    if auc < 0.5:
        found["below_chance"] = (
            f"The AUC is {wording.number(auc)}, under the 0.5 of chance, so the classes may be in "
            "the wrong order.",
            remedy,
        )
    elif named := wording.listing(backwards, most=MOST_NAMED):
        found["reversed_pairs"] = f"The ranking is backwards for {named}.", remedy
    if auc in {0, 1}:
        found["perfect_separation"] = (
            "No two classes overlap at all, which new cases are unlikely to repeat. Check that no "
            "score was derived from the outcome."
        )
    return notices.listed(found)
