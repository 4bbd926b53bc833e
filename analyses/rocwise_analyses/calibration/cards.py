"""The cards of calibration."""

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
from rocwise_analyses.calibration import chart
from rocwise_analyses.calibration.narrate import figure, subgroup_sentences, verdict
from rocwise_analyses.calibration.result import Calibration, RiskGroup
from rocwise_analyses.shared import methods, papers, subgroup_cards, subgroups


def cards(result: Calibration, context: Context) -> list[Card]:
    figures = {
        "Observed over expected": figure(result.observed_over_expected, result.confidence),
        "Intercept (slope fixed at 1)": figure(result.intercept),
        "Slope": figure(result.slope),
        "Test of the whole range": wording.p_value(result.test.p_value if result.test else None),
        "Brier score": wording.interval(result.brier),
        "Brier score of the observed rate": wording.number(result.brier_baseline),
        "Scaled Brier score": wording.number(result.scaled_brier),
        "ROC AUC": wording.number(result.auc),
    }
    for name, each in result.pooled.items():
        figures[f"Pooled {name.replace('_', ' ')}"] = (
            f"{figure(each.mean)}; in a new group "
            f"{wording.bounds(each.prediction, wording.coefficient)}"
        )
    return [
        MetricsCard(
            id="overview",
            title="Calibration",
            interpretation=(
                f"{context.score.name} {verdict(result)}. Ideally the ratio and the slope are 1, "
                "and the intercept 0. The scaled Brier score is 0 for giving every case the "
                "observed rate, and 1 for perfect prediction."
            ),
            metrics=[Metric(label=label, value=value) for label, value in figures.items()],
        ),
        ChartCard(
            id="calibration_curve",
            title="Observed against predicted risk",
            interpretation="Under the diagonal the predicted risks are too high, and above it too "
            "low. The lower panel shows where the predictions of each class lie.",
            spec=partial(chart.draw, result, context),
            export=tabulated([{"predicted": x, "observed": y} for x, y in result.drawn.curve]),
        ),
        _groups(result.risk_groups),
        *_subgroup_cards(result, context),
        _method(result, context),
    ]


def _groups(groups: list[RiskGroup]) -> TableCard:
    spans = (dict.fromkeys(map(wording.percent, (each.lowest, each.highest))) for each in groups)
    return TableCard.of_columns(
        {
            "Predicted risks": [" to ".join(span) for span in spans],
            "Cases": [wording.count(each.cases) for each in groups],
            "Positive": [wording.count(each.events) for each in groups],
            "Mean predicted": [wording.percent(each.predicted) for each in groups],
            "Observed": [wording.interval(each.observed, wording.percent) for each in groups],
        },
        id="risk_groups",
        title="By predicted risk",
        interpretation="If the risks are right, each observed rate is near its mean prediction.",
        export=tabulated(groups),
        key=True,
    )


def _subgroup_cards(result: Calibration, context: Context) -> list[Card]:
    rows, title = result.subgroups, "Observed over expected"
    ratios = subgroups.by_name(rows, "observed_over_expected")
    overall = result.observed_over_expected
    return subgroup_cards.cards(
        "Calibration",
        " ".join(subgroup_sentences(result, context)),
        rows,
        {
            "Observed": [wording.percent(row.observed_rate) for row in rows],
            "Expected": [wording.percent(row.mean_predicted) for row in rows],
            title: [*map(figure, ratios.values())],
            "Intercept": [figure(row.intercept) for row in rows],
            "Slope": [figure(row.slope) for row in rows],
            "Brier score": subgroup_cards.intervals(rows, "brier"),
        },
        subgroup_cards.forest_of(ratios, title, result.confidence, overall, context, null=1),
        context,
    )


def _method(result: Calibration, context: Context) -> MethodCard:
    sentences = ["The curve is a tricube-weighted moving average of outcomes against predictions."]
    period = ", and every case was followed for the whole period that the risk refers to"
    if at := context.follow_up:
        period = f", and the score is the risk by {at.moment()}"
        sentences.append(
            f"Observed risks are {'Aalen-Johansen' if at.competing else 'Kaplan-Meier'} estimates, "
            "made afresh in each risk group and at each point of the curve."
        )
    sampling = "Rows were not sampled by outcome"
    if result.prevalence:
        sampling = "Each class was sampled at random, and the prevalence is known"
        sentences.append(
            f"The classes were weighted to a prevalence of {wording.level(result.prevalence)}."
        )
    if result.n_certain:
        sentences.append("Risks of exactly 0 or 1 were left out of the slope.")
    is_fitted = result.intercept.estimate is not None or result.slope.estimate is not None
    opening = f"Outcomes were compared with the risks in {context.score.name}."
    if is_fitted:
        opening = (
            f"The outcome was regressed on the log-odds of {context.score.name} by logistic "
            "regression, with the slope fixed at 1 for the intercept, and free for the slope."
        )
    return methods.card(
        result,
        context,
        f"{opening} {methods.level_sentence(result.confidence)}",
        closing=sentences,
        assumptions=[
            *methods.assumptions(context),
            f"{sampling}{period}.",
        ],
        limits=[
            "Risks that are right overall can still be wrong in subgroups.",
            "The Brier score depends on prevalence and on ranking, as well as on calibration.",
            methods.TRAINED_HERE,
        ],
        citations=[*([papers.COX] if is_fitted else []), papers.BRIER],
    )
