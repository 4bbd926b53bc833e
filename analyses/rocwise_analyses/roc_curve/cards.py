"""The cards of roc_curve."""

from functools import partial

from rocwise.plugin import (
    Card,
    ChartCard,
    Context,
    MethodCard,
    Metric,
    MetricsCard,
    TableCard,
    finite,
    tabulated,
    wording,
)
from rocwise_analyses import stats
from rocwise_analyses.roc_curve import chart
from rocwise_analyses.roc_curve.narrate import subgroup_verdict
from rocwise_analyses.roc_curve.result import RocCurve
from rocwise_analyses.shared import methods, papers, points, replicates, subgroup_cards, subgroups

THRESHOLD_ROWS = 20


def cards(result: RocCurve, context: Context) -> list[Card]:
    if result.replicates:
        return [
            _overview(result, context),
            ChartCard(
                id="roc_curve",
                title="ROC curves",
                interpretation="The mean is that of the sensitivities at each specificity.",
                spec=partial(chart.of_replicates, result, context),
            ),
            replicates.card(result.replicates, "AUC", context),
            *_subgroup_cards(result, context),
            _method(result, context),
        ]
    assert result.youden
    assert result.closest_topleft
    prevalence = points.prevalence_phrase(result, context)
    band = bool(result.drawn_band) * (
        " The band holds the true curve at each specificity with about "
        f"{wording.level(result.confidence)} confidence."
    )
    found: list[Card] = [
        _overview(result, context),
        ChartCard(
            id="roc_curve",
            title="ROC curve",
            interpretation=f"The marked point is the rule {result.youden.rule}.{band}",
            spec=partial(chart.draw, result, context),
            export=result.trace.points,
        ),
        points.cutoff_card(
            "cutoff_metrics",
            "Apparent figures of the best cutoffs",
            f"PPV, NPV and accuracy are at {prevalence}.",
            {"Youden": result.youden, "Closest to the corner": result.closest_topleft},
            points.steps_of(result.trace, result.marked, result.prevalence),
        ),
        *([_over_time(result, context)] if result.by_horizon else []),
        *([_operating_points(result)] if result.operating_points else []),
        _threshold_table(result, prevalence),
        *(_subgroup_cards(result, context) if result.subgroups else []),
        _method(result, context),
    ]
    return subgroup_cards.with_course_first(found, context)


def _overview(result: RocCurve, context: Context) -> MetricsCard:
    level = wording.level(result.confidence)
    figures = {
        "AUC": wording.interval(result.auc, confidence=result.confidence),
        "Quality": result.band,
        "Standard error": wording.number(result.auc_se),
        "Against chance": wording.p_value(result.p_value),
    }
    figures["Gini"] = wording.interval(result.gini)
    if result.ks is not None:
        figures["KS"] = wording.number(result.ks)
    if result.adjusted_auc:
        figures[f"Adjusted for {context.group}"] = wording.interval(result.adjusted_auc)
    if result.pooled:
        figures["Pooled over the groups"] = wording.interval(result.pooled.auc)
        figures["To expect in a new group"] = wording.bounds(result.pooled.prediction)
    if result.trend:
        figures["Trend for each step"] = (
            f"{wording.interval(result.trend.slope)}, {wording.p_value(result.trend.p_value)}"
        )
    for name, figure in result.other_intervals.items():
        figures[f"{level} CI, {name}"] = wording.bounds(figure)
    if found := result.concordance:
        figures["Harrell's concordance"] = wording.interval(found.harrell)
        figures["Uno's concordance"] = wording.interval(found.uno)
    if result.mann_whitney_p is not None:
        figures["Mann-Whitney"] = wording.p_value(result.mann_whitney_p)
    if result.binormal:
        figures["Binormal AUC"] = wording.number(result.binormal.auc)
    return MetricsCard(
        id="overview",
        title="Discrimination",
        interpretation=f"Of a random positive and a random negative case, the positive has the "
        f"{context.score.direction} {context.score.name} {wording.percent(result.auc.estimate)} "
        "of the time, ties counting half.",
        metrics=[Metric(label=label, value=value) for label, value in figures.items()],
    )


def _over_time(result: RocCurve, context: Context) -> TableCard:
    assert context.follow_up is not None
    rows = result.by_horizon
    return TableCard.of_columns(
        {
            "Horizon": [context.follow_up.moment(row.horizon) for row in rows],
            "AUC": [wording.interval(row.auc) for row in rows],
            "Events by then": [wording.count(row.n_events) for row in rows],
            "Still at risk": [wording.count(row.n_at_risk) for row in rows],
        },
        id="by_horizon",
        title="The AUC over time",
        interpretation="Each interval holds at its own horizon alone.",
        export=tabulated(rows),
        key=True,
    )


def _operating_points(result: RocCurve) -> TableCard:
    rows = result.operating_points
    return TableCard.of_columns(
        {
            "Target": [f"{row.fixed.capitalize()} {wording.level(row.target)}" for row in rows],
            "Rule": [row.rule for row in rows],
            "Sensitivity (TPR)": [
                wording.interval(row.sensitivity, wording.percent) for row in rows
            ],
            "Specificity (1 - FPR)": [
                wording.interval(row.specificity, wording.percent) for row in rows
            ],
        },
        id="operating_points",
        title="At the rates asked for",
        interpretation="Each rule meets its target in this sample, and may miss it on new cases.",
        export=tabulated(rows),
        key=True,
    )


def _threshold_table(result: RocCurve, prevalence: str) -> TableCard:
    trace = result.trace
    shown = stats.roc.outline.spaced(trace.curve, THRESHOLD_ROWS, result.marked)
    table = stats.cutoff.rates.columns(trace.curve, shown, result.prevalence)
    rates = [table[name].tolist() for name in ("sensitivity", "specificity", "ppv", "npv")]
    return TableCard(
        id="threshold_table",
        title="The trade-off",
        interpretation=f"Rules that span the {trace.curve.last:,} values of the score, with the "
        f"Youden rule marked. PPV and NPV are at {prevalence}.",
        columns=["Rule", "Sensitivity", "Specificity", "PPV", "NPV"],
        rows=[
            [trace.cut(point).rule, *(wording.percent(finite(rate)) for rate in row)]
            for point, *row in zip(shown.tolist(), *rates, strict=True)
        ],
        highlight=int(shown.searchsorted(result.marked[0])),
        key=not result.subgroups,
        export=partial(trace.export, result.prevalence),
    )


def _subgroup_cards(result: RocCurve, context: Context) -> list[Card]:
    figures = {"AUC": subgroup_cards.intervals(result.subgroups, "auc")}
    if any(row.psi is not None for row in result.subgroups):
        figures["Stability index"] = [wording.number(row.psi) for row in result.subgroups]
    return subgroup_cards.cards(
        "AUC",
        subgroup_verdict(result, context),
        result.subgroups,
        figures,
        subgroup_cards.forest_of(
            subgroups.by_name(result.subgroups, "auc"),
            "AUC",
            result.confidence,
            result.auc,
            context,
            null=0.5,
        ),
        context,
    )


def _method(result: RocCurve, context: Context) -> MethodCard:
    closing, citations = [], [papers.YOUDEN] if result.youden else []
    rule = "Of cutoffs with the highest Youden index, the most sensitive is given"
    if result.replicates:
        rule = f"That was done for each {result.replicates.role}, and the areas were averaged"
    if result.binormal:
        closing.append("The binormal curve was fitted by least squares on probit axes.")
    if result.other_intervals:
        closing.append("For comparison, the overview gives other published intervals of the AUC.")
    if "Hanley-McNeil" in result.other_intervals:
        citations += [papers.DELONG, papers.HANLEY]
    if result.concordance and context.follow_up:
        closing.append("Harrell's and Uno's concordance count the events up to the horizon.")
        citations += [papers.HARRELL_CONCORDANCE, papers.UNO]
        citations += [papers.WOLBERS] if context.follow_up.competing else []
    if result.mann_whitney_p is not None:
        closing.append("Its Mann-Whitney test is corrected for ties and continuity.")
        citations.append(papers.MANN)
    return methods.card(
        result,
        context,
        f"The empirical ROC curve was drawn with {context.score.direction} values of "
        f"{context.score.name} indicating {context.positive}, and its area found by the "
        f"trapezoidal rule. {rule}. " + methods.level_sentence(result.confidence),
        closing=closing,
        citations=citations,
        resamples=result.options.resamples,
        assumptions=methods.assumptions(context),
        limits=[methods.APPARENT, methods.TRAINED_HERE],
    )
