"""The cards of optimism_correct."""

from __future__ import annotations

from functools import partial

from rocwise.plugin import (
    Card,
    ChartCard,
    Context,
    Estimate,
    MethodCard,
    TableCard,
    tabulated,
    wording,
)
from rocwise_analyses.optimism_correct import chart
from rocwise_analyses.optimism_correct.narrate import SCOPE, subgroup_sentences
from rocwise_analyses.optimism_correct.result import CorrectedRate, OptimismCorrect
from rocwise_analyses.shared import choosing, methods, papers, points, subgroup_cards, targets
from rocwise_analyses.shared.corrected import FORMS


def cards(result: OptimismCorrect, context: Context) -> list[Card]:
    def cells(name: str, figure: CorrectedRate) -> list[str]:
        style: wording.Formatter = wording.number if figure is result.youden_j else wording.percent
        apparent, optimism, _, held_out = figure.cells(style)
        corrected = wording.interval(figure.corrected_interval, style)
        return [name, apparent, optimism, corrected, held_out]

    spread = choosing.variation_sentence(
        result.cutoff_interval, result.cutoff_interval_rules, result.confidence
    )
    return [
        TableCard(
            id="optimism",
            title=f"Figures of {result.rule}",
            interpretation="Apparent figures are those of the rows on which the cutoff was chosen. "
            "The bootstrap tends to correct too little. Held-out figures are less biased, but are "
            "means over whichever cutoffs the splits chose. "
            f"PPV and NPV are at {points.prevalence_phrase(result, context)}.",
            export=tabulated([*result.figures().values()], figure=[*result.figures()]),
            columns=["Figure", *FORMS],
            rows=[cells(name, figure) for name, figure in result.figures().items()],
            key=True,
        ),
        ChartCard(
            id="optimism_chart",
            title="Optimism, and the spread of the cutoff",
            interpretation=f"In {wording.percent(result.same_rule_share)} of resamples, the "
            f"chosen cutoff flags the same rows as this one. {' '.join(spread)}"
            + result.incidence_remark
            if result.same_rule_share is not None
            else "A class is too small to resample.",
            spec=partial(chart.draw, result, context),
        ),
        *_subgroup_cards(result, context),
        _method(result, context),
    ]


def _subgroup_cards(result: OptimismCorrect, context: Context) -> list[Card]:
    rows, youden = result.subgroups, result.corrected_by_subgroup()
    columns = {
        "Own best rule": [row.rule or wording.UNDEFINED for row in rows],
        "Youden J, apparent": [
            wording.number(row.youden_j.apparent if row.youden_j else None) for row in rows
        ],
        "Youden J, corrected": [*map(wording.interval, youden.values())],
    }
    for rate in ("sensitivity", "specificity"):
        figures = result.corrected_by_subgroup(rate).values()
        columns[f"Corrected {rate}"] = [wording.percent(each.estimate) for each in figures]
    overall = Estimate(estimate=result.youden_j.corrected)
    return subgroup_cards.cards(
        "Optimism",
        " ".join(subgroup_sentences(result, context)),
        rows,
        columns,
        subgroup_cards.forest_of(youden, "Corrected Youden index", None, overall, context, null=0),
        context,
        is_tested=False,
    )


def _method(result: OptimismCorrect, context: Context) -> MethodCard:
    opening = f"The cutoff with {result.options.aim} was chosen. A class is too small to resample."
    closing, citations = targets.method(result, result.options)
    if result.same_rule_share is not None:
        opening = (
            f"The choice of the cutoff with {result.options.aim} was repeated in each resample, "
            "taking the most sensitive of any ties and the midpoint between neighbouring values. "
            "Optimism is the mean of a rule's figure in its resample minus that in the data. "
            "Held-out figures are means over as many stratified 80/20 splits. Predictive values "
            "follow from sensitivity and specificity by Bayes' rule. "
            + methods.level_sentence(result.confidence)
        )
        citations = [papers.HARRELL, *citations]
    return methods.card(
        result,
        context,
        opening,
        closing=closing,
        citations=[*citations, *([papers.YOUDEN] if result.criterion == "youden" else [])],
        resamples=result.options.resamples,
        assumptions=[*methods.assumptions(context), "New cases come from the same population."],
        limits=[SCOPE],
    )
