"""The cards of precision_recall."""

from __future__ import annotations

from functools import partial

from rocwise.plugin import (
    Card,
    ChartCard,
    Context,
    MethodCard,
    Metric,
    MetricsCard,
    TableCard,
    tabulated,
    wording,
)
from rocwise_analyses.precision_recall import chart
from rocwise_analyses.precision_recall.narrate import against_chance, subgroup_sentences
from rocwise_analyses.precision_recall.result import PrecisionRecall
from rocwise_analyses.shared import amounts, methods, points, subgroup_cards, subgroups


def cards(result: PrecisionRecall, context: Context) -> list[Card]:
    prevalence = points.prevalence_phrase(result, context)
    average = wording.interval(result.average_precision, confidence=result.confidence)
    figures = {
        "Average precision": average,
        "Chance (the prevalence)": wording.number(result.baseline),
        "Times chance": wording.ratio(result.lift),
        "ROC AUC": wording.number(result.auc),
    }
    rows = result.at_recall
    return [
        MetricsCard(
            id="overview",
            title="Average precision",
            interpretation=against_chance(result),
            metrics=[Metric(label=label, value=value) for label, value in figures.items()],
        ),
        ChartCard(
            id="precision_recall",
            title="Precision against recall",
            interpretation=f"The area under the steps is the average precision, at {prevalence}. "
            "The points are the rules of the table.",
            spec=partial(chart.draw, result, f"Average precision {average}"),
        ),
        TableCard.of_columns(
            {
                "Target": [wording.level(row.target) for row in rows],
                "Rule": [row.rule for row in rows],
                "Recall": [wording.interval(row.recall, wording.percent) for row in rows],
                "Precision": [wording.interval(row.precision, wording.percent) for row in rows],
                "Flagged": [wording.percent(row.flagged_share) for row in rows],
            },
            id="at_recall",
            title="Apparent precision at each recall",
            interpretation=f"The strictest rule that reaches each recall, at {prevalence}.",
            key=True,
            export=partial(result.trace.export, result.prevalence),
        ),
        _gains(result, context),
        *_subgroup_cards(result, context),
        _method(result, context),
    ]


def _gains(result: PrecisionRecall, context: Context) -> TableCard:
    tenths, is_priced = result.gains, result.gains[0].amount_capture is not None
    columns = {
        "Top": [f"{10 * at}%" for at, _ in enumerate(tenths, 1)],
        "Positives found": [wording.percent(each.capture) for each in tenths],
        "Lift": [wording.ratio(each.lift) for each in tenths],
        "Positive in this tenth": [wording.percent(each.rate) for each in tenths],
    }
    if is_priced:
        found = [wording.percent(each.amount_capture) for each in tenths]
        columns[f"Their {amounts.name_of(context)} found"] = found
    return TableCard.of_columns(
        columns,
        id="gains",
        title="Gains",
        interpretation="What working down the list finds, at "
        f"{points.prevalence_phrase(result, context)}. Tied cases are shared between tenths.",
        key=is_priced,
        export=tabulated(tenths, top=[at / 10 for at, _ in enumerate(tenths, 1)]),
    )


def _subgroup_cards(result: PrecisionRecall, context: Context) -> list[Card]:
    rows, title = result.subgroups, "Average precision"
    averages = subgroups.by_name(rows, "average_precision")
    return subgroup_cards.cards(
        title,
        " ".join(subgroup_sentences(result, context)),
        rows,
        {
            title: subgroup_cards.intervals(rows, "average_precision"),
            "Chance": [wording.number(row.baseline) for row in rows],
            "ROC AUC": [wording.number(row.auc) for row in rows],
        },
        subgroup_cards.forest_of(
            averages, title, result.confidence, result.average_precision, context
        ),
        context,
        is_tested=False,
    )


def _method(result: PrecisionRecall, context: Context) -> MethodCard:
    return methods.card(
        result,
        context,
        f"{methods.level_sentence(result.confidence)} Average precision was found step-wise, "
        f"without interpolation, with {context.score.direction} values of {context.score.name} "
        f"indicating {context.positive}, at "
        f"{points.prevalence_phrase(result, context)}.",
        assumptions=[*methods.assumptions(context), "The prevalence is taken as known."],
        limits=[
            "Average precisions at different prevalences cannot be compared.",
            "With few positives, average precision tends to be too high.",
            methods.APPARENT,
            methods.TRAINED_HERE,
        ],
    )
