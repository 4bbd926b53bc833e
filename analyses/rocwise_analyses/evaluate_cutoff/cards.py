"""The cards of evaluate_cutoff."""

from functools import partial

from rocwise.plugin import Card, ChartCard, Context, Estimate, MethodCard, TableCard, wording
from rocwise_analyses.evaluate_cutoff import chart
from rocwise_analyses.evaluate_cutoff.narrate import (
    expected_sentence,
    paired_verdicts,
    percentage_points,
    subgroup_verdicts,
)
from rocwise_analyses.evaluate_cutoff.result import EvaluateCutoff, Predictive
from rocwise_analyses.shared import methods, points, subgroup_cards
from rocwise_analyses.shared.charts import forest

OUTCOMES = {"tp": "Found", "fn": "Missed", "fp": "False alarms", "tn": "Rightly cleared"}


def cards(result: EvaluateCutoff, context: Context) -> list[Card]:
    comparisons = [
        *([_paired(result, context)] if result.paired else []),
        *(_subgroup_cards(result, context) if result.subgroups else []),
    ]
    if not result.in_practice:
        return [*_of_one_class(result), *comparisons, _method(result, context)]
    prevalence = points.prevalence_phrase(result, context)
    first = result.rules[0]
    marked = [rule.point for rule in result.rules if rule.score == 0]
    steps = points.steps_of(first.trace, marked, result.prevalence)
    # At the caller's own cutoffs the slider shows the caller's own numbers.
    own = {(point.tp, point.fp): point.rule for point in result.points[: len(marked)][::-1]}
    stops = zip(steps.tp, steps.fp, steps.rules, strict=True)
    return [
        points.cutoff_card(
            "cutoff_metrics",
            "Figures of the cutoff" + ("s" if result.second_point else ""),
            f"PPV, NPV and accuracy are at {prevalence}.",
            dict(zip(_names(result), result.points, strict=True)),
            steps.model_copy(update={"rules": [own.get((tp, fp), rule) for tp, fp, rule in stops]}),
            key=not result.zones,
        ),
        _chart(result, context),
        *([_zones(result, prevalence)] if result.zones else []),
        *comparisons,
        _expected(result, context),
        _by_prevalence(result),
        _method(result, context),
    ]


def _of_one_class(result: EvaluateCutoff) -> list[Card]:
    (rate,) = result.rates
    title, rows = rate.capitalize(), [(point.rule, getattr(point, rate)) for point in result.points]
    return [
        TableCard(
            id="cutoff_metrics",
            title=title,
            interpretation="With one class, no other figure is defined.",
            columns=["Rule", title],
            rows=[[rule, wording.interval(figure, wording.percent)] for rule, figure in rows],
            key=True,
        ),
        ChartCard(
            id="cutoff_chart",
            title="At a glance",
            interpretation=f"The {rate}, with its {wording.level(result.confidence)} interval.",
            spec=partial(forest.forest, rows, title, result.confidence, style=wording.percent),
        ),
    ]


def _names(result: EvaluateCutoff) -> list[str]:
    if result.zones:
        return ["Rule-out cutoff", "Rule-in cutoff"]
    return ["First test", "Second test"] if result.paired else ["Cutoff"]


def _predictive(result: EvaluateCutoff, rows: list[list[Predictive]]) -> dict[str, list[Estimate]]:
    """The predictive values worth showing, from the rows of each point."""
    ppv, npv = ([[getattr(row, name) for row in each] for each in rows] for name in ("ppv", "npv"))
    if result.zones:
        return {"PPV, ruled in": ppv[1], "NPV, ruled out": npv[0]}
    if result.paired:
        return {
            "PPV, first": ppv[0],
            "PPV, second": ppv[1],
            "NPV, first": npv[0],
            "NPV, second": npv[1],
        }
    return {"PPV": ppv[0], "NPV": npv[0]}


def _chart(result: EvaluateCutoff, context: Context) -> ChartCard:
    drawn = [each.drawn for each in result.in_practice]
    spec = partial(chart.split_and_predictive, result, _predictive(result, drawn), context)
    upper = "the risk over time" if result.incidence else "where the cases of each class fall"
    interpretation = (
        f"Above, {upper}. Below, how predictive values follow the "
        f"prevalence, with {wording.level(result.confidence)} bands."
    )
    if result.paired:
        spec = partial(chart.two_tests, result, context)
        interpretation = "Judge the tests by the differences: their own intervals ignore pairing."
    return ChartCard(
        id="cutoff_chart",
        title="At a glance",
        interpretation=interpretation + result.incidence_remark,
        spec=spec,
    )


def _zones(result: EvaluateCutoff, prevalence: str) -> TableCard:
    zones = result.zones
    return TableCard.of_columns(
        {
            "Zone": [zone.name.capitalize() for zone in zones],
            "Rule": [zone.rule for zone in zones],
            "Positive / negative": [f"{zone.n_positive:,} / {zone.n_negative:,}" for zone in zones],
            "Share of cases": _percents([zone.share for zone in zones]),
            "Risk": _percents([zone.risk for zone in zones]),
            "Likelihood ratio": [points.ratio_phrase(zone.likelihood_ratio) for zone in zones],
        },
        id="zones",
        title="The three zones",
        interpretation=f"Shares and risks are at {prevalence}. A likelihood ratio near 1 says "
        "that a result in that zone tells little.",
        key=True,
    )


def _paired(result: EvaluateCutoff, context: Context) -> TableCard:
    rates = result.paired.values()
    return TableCard.of_columns(
        {
            "Rate": [name.capitalize() for name in result.paired],
            "Difference, points": [percentage_points(rate.difference) for rate in rates],
            "Only the first right": [f"{rate.only_first:,}" for rate in rates],
            "Only the second right": [f"{rate.only_second:,}" for rate in rates],
            "McNemar": [wording.p_value(rate.p_value) for rate in rates],
        },
        id="paired",
        title="First test minus second",
        interpretation=" ".join(paired_verdicts(result, context)),
        key=True,
    )


def _subgroup_cards(result: EvaluateCutoff, context: Context) -> list[Card]:
    rows = result.subgroups
    columns = {
        rate.capitalize(): ([getattr(row, rate) for row in rows], getattr(result.point, rate))
        for rate in result.rates
    }
    return subgroup_cards.cards(
        "Rates",
        " ".join(subgroup_verdicts(result, context)),
        rows,
        {name: _percents(figures) for name, (figures, _) in columns.items()},
        partial(chart.by_subgroup, [row.name for row in rows], columns, result.confidence),
        context,
    )


def _expected(result: EvaluateCutoff, context: Context) -> TableCard:
    counts = [each.expected for each in result.in_practice]
    cells = {"Outcome": [*OUTCOMES.values()]}
    for name, each in zip(_names(result), counts, strict=True):
        cells[name] = [f"{getattr(each, cell):,}" for cell in OUTCOMES]
    if result.zones:
        out, within = counts
        cells = {
            "Zone": [zone.name.capitalize() for zone in result.zones],
            "Positive": [*map(wording.count, (out.fn, out.tp - within.tp, within.tp))],
            "Negative": [*map(wording.count, (out.tn, out.fp - within.fp, within.fp))],
        }
    return TableCard.of_columns(
        cells,
        id="expected_counts",
        title=f"Of {counts[0].tested:,} tested",
        interpretation=f"{expected_sentence(result, context)} That is at "
        f"{points.prevalence_phrase(result, context)}.",
    )


def _by_prevalence(result: EvaluateCutoff) -> TableCard:
    rows = [each.by_prevalence for each in result.in_practice]
    prevalences = [row.prevalence for row in rows[0]]
    cells = {"Prevalence": [*map(wording.level, prevalences)]}
    return TableCard.of_columns(
        cells | {name: _percents(column) for name, column in _predictive(result, rows).items()},
        id="by_prevalence",
        title="Predictive values at other prevalences",
        interpretation="These hold only if sensitivity and specificity carry over, which they may "
        "not where cases are milder or negatives differ.",
        highlight=prevalences.index(result.prevalence) if result.prevalence else None,
        key=not (result.second_point or result.subgroups),
    )


def _method(result: EvaluateCutoff, context: Context) -> MethodCard:
    rules = wording.listing(point.rule for point in result.points)
    return methods.card(
        result,
        context,
        f"{methods.cases_phrase(context)} were classified by {rules}, fixed beforehand. "
        + methods.level_sentence(result.confidence),
        assumptions=["The cutoff was chosen without these rows.", *methods.assumptions(context)],
        limits=[methods.APPARENT, methods.TRAINED_HERE],
    )


def _percents(figures: list[Estimate]) -> list[str]:
    return [wording.interval(figure, wording.percent) for figure in figures]
