"""The cards of multiclass_auc."""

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
from rocwise_analyses.multiclass_auc import chart
from rocwise_analyses.multiclass_auc.narrate import extremes, subgroup_sentences
from rocwise_analyses.multiclass_auc.result import MulticlassAuc
from rocwise_analyses.shared import methods, papers, subgroup_cards, subgroups


def cards(result: MulticlassAuc, context: Context) -> list[Card]:
    auc = wording.interval(result.auc, confidence=result.confidence)
    figures = {
        "Hand-Till AUC": auc,
        "Quality": result.band,
        "Standard error": wording.number(result.auc_se),
        "Against chance": wording.p_value(result.p_value),
        "Mean AUC against the rest": wording.number(result.one_vs_rest_mean),
    }
    return [
        MetricsCard(
            id="overview",
            title="Discrimination",
            interpretation="Two cases from a random pair of classes are ranked rightly "
            f"{wording.percent(result.auc.estimate)} of the time, ties counting half.",
            metrics=[Metric(label=label, value=value) for label, value in figures.items()],
        ),
        ChartCard(
            id="multiclass_auc",
            title="AUC by pair and by class",
            interpretation=extremes(result),
            spec=partial(chart.draw, result, context.actual, f"Hand-Till AUC {auc}"),
        ),
        TableCard.of_columns(
            {
                "Class": [pair.first for pair in result.pairs],
                "Against": [pair.second for pair in result.pairs],
                "AUC": [wording.interval(pair.auc) for pair in result.pairs],
            },
            id="pairs",
            title="Each pair of classes",
            interpretation="The hardest pairs come first.",
            export=tabulated(result.pairs),
            key=True,
        ),
        _against_rest(result, context),
        *_subgroup_cards(result, context),
        _method(result, context),
    ]


def _against_rest(result: MulticlassAuc, context: Context) -> TableCard:
    rows = result.one_vs_rest
    cells = {"Class": [row.name for row in rows]}
    meaning = "How often a case lies on the side of another class's case that the order predicts."
    if len(context.scores) > 1:
        cells["Score"] = [scale.name for scale in context.scores]
        meaning = "The AUC of each class's own score, with all other classes as negatives."
    cells["Cases"] = [wording.count(row.cases) for row in rows]
    cells["AUC"] = [wording.interval(row.auc) for row in rows]
    return TableCard.of_columns(
        cells,
        id="one_vs_rest",
        title="Each class against the rest",
        interpretation=meaning,
        export=tabulated(rows),
        key=True,
    )


def _subgroup_cards(result: MulticlassAuc, context: Context) -> list[Card]:
    rows, title = result.subgroups, "Hand-Till AUC"
    areas = subgroups.by_name(rows, "auc")
    return subgroup_cards.cards(
        title,
        " ".join(subgroup_sentences(result, context)),
        rows,
        {title: subgroup_cards.intervals(rows, "auc")},
        subgroup_cards.forest_of(areas, title, result.confidence, result.auc, context, null=0.5),
        context,
    )


def _method(result: MulticlassAuc, context: Context) -> MethodCard:
    pair = "the mean of two AUCs, one on the score of each class"
    assumptions = methods.assumptions(context)
    if len(context.scores) == 1:
        pair = f"the AUC of {context.score.name}, with the later class expected to score higher"
        assumptions.append("The order of the classes was fixed before seeing these rows.")
    return methods.card(
        result,
        context,
        "Hand and Till's multiclass AUC is the unweighted mean, over all pairs of classes, of "
        f"{pair}. Its variance allows for the cases that pairs share. "
        + methods.level_sentence(result.confidence),
        assumptions=assumptions,
        limits=[
            "Every pair counts alike, however rare its classes or costly their confusion.",
            "The intervals of pairs and classes are not adjusted for their number.",
            methods.TRAINED_HERE,
        ],
        citations=[papers.HAND],
    )
