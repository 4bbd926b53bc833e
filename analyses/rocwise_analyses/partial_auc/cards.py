"""The cards of partial_auc."""

from __future__ import annotations

from functools import partial

from rocwise.plugin import Card, ChartCard, Context, MethodCard, Metric, MetricsCard, wording
from rocwise_analyses.partial_auc import chart
from rocwise_analyses.partial_auc.narrate import area_style, mean_rate_sentence, subgroup_sentences
from rocwise_analyses.partial_auc.result import PartialAuc
from rocwise_analyses.shared import methods, papers, regions, subgroup_cards, subgroups


def cards(result: PartialAuc, context: Context) -> list[Card]:
    region = result.options.region
    figures = {
        "Partial AUC": wording.interval(result.area, area_style, result.confidence),
        "Chance": area_style(result.chance_area),
        "Ceiling": area_style(result.max_area),
        "Standardized (McClish)": wording.interval(result.standardized),
        "Whole AUC": wording.interval(result.auc),
        "Positive / negative cases in the region": f"{result.positives_in_region:,} / "
        f"{result.negatives_in_region:,}",
    }
    return [
        MetricsCard(
            id="overview",
            title=f"Over {region}",
            interpretation=mean_rate_sentence(result),
            metrics=[Metric(label=label, value=value) for label, value in figures.items()],
            key=True,
        ),
        ChartCard(
            id="partial_auc",
            title="The region on the ROC curve",
            interpretation=f"The shaded area is the partial AUC over {region}.",
            spec=partial(chart.draw, result, f"Partial AUC {figures['Partial AUC']}"),
            export=result.trace.points,
        ),
        *_subgroup_cards(result, context),
        _method(result, context),
    ]


def _subgroup_cards(result: PartialAuc, context: Context) -> list[Card]:
    rows, title = result.subgroups, "Standardized (McClish)"
    areas = subgroups.by_name(rows, "standardized")
    return subgroup_cards.cards(
        "Partial AUC",
        " ".join(subgroup_sentences(result, context)),
        rows,
        {
            "Partial AUC": subgroup_cards.intervals(rows, "area", area_style),
            title: subgroup_cards.intervals(rows, "standardized"),
        },
        subgroup_cards.forest_of(
            areas, title, result.confidence, result.standardized, context, null=0.5
        ),
        context,
    )


def _method(result: PartialAuc, context: Context) -> MethodCard:
    return methods.card(
        result,
        context,
        f"The area under the empirical ROC curve over {result.options.region} was found by the "
        "trapezoidal rule, interpolating at the bounds, and standardized by McClish's formula. "
        f"Values under the diagonal were kept. {methods.level_sentence(result.confidence)}",
        citations=[papers.MCCLISH],
        resamples=result.options.resamples,
        assumptions=[*methods.assumptions(context), regions.BEFOREHAND],
        limits=["Partial areas over different regions cannot be compared.", methods.TRAINED_HERE],
    )
