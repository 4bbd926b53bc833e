"""The cards of compare_rocs."""

from functools import partial
from typing import Any

from rocwise.plugin import Card, ChartCard, Context, MethodCard, TableCard, tabulated, wording
from rocwise_analyses.compare_rocs import chart
from rocwise_analyses.compare_rocs.narrate import subgroup_verdict, test_name
from rocwise_analyses.compare_rocs.result import ComparedCurve, CompareRocs
from rocwise_analyses.shared import methods, papers, regions, replicates, subgroup_cards, subgroups

FEW_CASES = "With few cases and AUCs near 1, DeLong's interval of a difference can be too narrow."
NESTED = "DeLong's test does not hold for nested models fitted on these same rows."


def cards(result: CompareRocs, context: Context) -> list[Card]:
    ranked = sorted(result.curves, key=lambda curve: curve.rank)
    return [
        _ranking(ranked, result, context),
        ChartCard(
            id="comparison_chart",
            title="Curves and their differences",
            interpretation=_caption(result),
            spec=partial(chart.draw, result),
            panels={
                "curves": partial(chart.curves, result),
                "differences": partial(chart.differences, result, is_alone=True),
            },
            export=None if result.replicates else partial(_points, result.curves),
        ),
        _pairs(result, context),
        *(
            [replicates.card(result.replicates, _heading(result), context, result.options.style)]
            if result.replicates
            else []
        ),
        *(_subgroup_cards(result, context) if result.subgroups else []),
        _method(result, context),
    ]


def _caption(result: CompareRocs) -> str:
    difference = f"A difference in {result.options.subject} whose interval"
    if result.margin:
        return f"{difference} stays clear of the margin shows non-inferiority. Zero is dashed."
    if result.n_comparisons > 1:
        return "Each interval is for its own pair alone. Go by the tests after Holm's adjustment."
    return f"{difference} leaves out zero is unlikely to be chance alone."


def _points(curves: list[ComparedCurve]) -> dict[str, list[Any]]:
    table: dict[str, list[Any]] = {"name": [], "fpr": [], "tpr": []}
    for curve in curves:
        points = curve.trace.points()
        for name, column in (points | {"name": [curve.name] * len(points["fpr"])}).items():
            table[name].extend(column)
    return table


def _heading(result: CompareRocs) -> str:
    return result.options.subject[0].upper() + result.options.subject[1:]


def _ranking(ranked: list[ComparedCurve], result: CompareRocs, context: Context) -> TableCard:
    options = result.options
    table = {str(context.group) if result.by_group else "Score": [curve.name for curve in ranked]}
    if result.by_group:
        table["Positive / negative"] = [f"{c.n_positive:,} / {c.n_negative:,}" for c in ranked]
    if options.subject != "AUC":
        table[_heading(result)] = [wording.interval(curve.value, options.style) for curve in ranked]
    table["AUC"] = [wording.interval(curve.auc) for curve in ranked]
    if points := [curve.youden for curve in ranked if curve.youden]:
        table["Youden rule, apparent"] = [point.rule for point in points]
        table["Sensitivity"] = [wording.interval(p.sensitivity, wording.percent) for p in points]
        table["Specificity"] = [wording.interval(p.specificity, wording.percent) for p in points]
    return TableCard.of_columns(
        table,
        id="curves",
        title=f"Ranked by {options.subject}",
        interpretation=f"With {wording.level(result.confidence)} intervals."
        + " The figures of each Youden rule are apparent." * bool(points),
        key=True,
        export=tabulated(ranked),
    )


def _pairs(result: CompareRocs, context: Context) -> TableCard:
    pairs = result.comparisons
    table = {
        "First minus second": [f"{pair.first} - {pair.second}" for pair in pairs],
        "Difference": [wording.interval(pair.difference, result.options.style) for pair in pairs],
        "Test": [wording.p_value(pair.p_value) for pair in pairs],
    }
    if len(pairs) > 1:
        table["Holm-adjusted"] = [wording.p_value(pair.p_adjusted) for pair in pairs]
    if result.replicates:
        table["Degrees of freedom"] = [wording.coefficient(pair.df, 1) for pair in pairs]
    if result.whole_auc:
        table["By whole AUC"] = [wording.p_value(pair.p_value) for pair in result.whole_auc]
    covariance = ""
    if len(pairs) == 1 and pairs[0].covariance and result.paired:
        covariance = f" The two figures have a covariance of {wording.number(pairs[0].covariance)}."
    return TableCard.of_columns(
        table,
        id="comparisons",
        title=f"Differences in {result.options.subject}",
        interpretation=f"By the {test_name(result, context)}. The intervals are two-sided, and "
        f"not adjusted for the number of pairs.{covariance}",
        export=tabulated(pairs),
        key=len(pairs) > 1,
    )


def _subgroup_cards(result: CompareRocs, context: Context) -> list[Card]:
    pair, rows = result.comparisons[0], result.subgroups
    gap = f"{pair.first} - {pair.second}"
    return subgroup_cards.cards(
        f"Difference in {result.options.subject}",
        subgroup_verdict(result, context),
        rows,
        {
            gap: [wording.interval(row.difference, result.options.style) for row in rows],
            "Unadjusted": [wording.p_value(row.p_value) for row in rows],
        },
        subgroup_cards.forest_of(
            subgroups.by_name(rows, "difference"),
            gap,
            result.confidence,
            pair.difference,
            context,
            null=0,
        ),
        context,
    )


def _method(result: CompareRocs, context: Context) -> MethodCard:
    options = result.options
    subject = "their whole course" if result.measure == "whole_curve" else options.subject
    sentences, citations = [], [] if result.replicates else [papers.YOUDEN]
    rules = "" if result.replicates else ", and each curve's Youden rule is given"
    if result.method == "permutation":
        sentences.append(f"Each test drew {options.resamples:,} permutations.")
    if result.margin:
        sentences.append(
            f"Non-inferiority at a margin of {wording.exact(result.margin)} was claimed at a "
            f"one-sided level of {wording.level(options.alpha)}."
        )
    if result.replicates and result.omnibus:
        sentences.append("The joint test is the analysis of variance, with the same allowances.")
    if result.n_comparisons > 1:
        sentences.append("P-values of pairs were adjusted by Holm's method.")
        citations.append(papers.HOLM)
    of_delong = [] if result.replicates else [NESTED, FEW_CASES]
    beforehand = [regions.BEFOREHAND] if options.has_region else []
    return methods.card(
        result,
        context,
        f"ROC curves were compared in {subject} by the {test_name(result, context)}{rules}. "
        f"{methods.level_sentence(result.confidence)}",
        closing=sentences,
        citations=citations,
        resamples=options.resamples,
        assumptions=[*methods.assumptions(context), *beforehand],
        limits=["A large p-value does not show equivalence.", *of_delong],
    )
