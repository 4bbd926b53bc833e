"""The cards of evaluate_cutoff."""

from collections.abc import Sequence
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
from rocwise_analyses.evaluate_cutoff import chart
from rocwise_analyses.evaluate_cutoff.narrate import (
    expected_sentence,
    pair_verdicts,
    paired_verdicts,
    percentage_points,
    subgroup_verdicts,
)
from rocwise_analyses.evaluate_cutoff.result import EvaluateCutoff, Predictive, Range
from rocwise_analyses.shared import methods, papers, points, subgroup_cards
from rocwise_analyses.shared.charts import forest

OUTCOMES = {"tp": "Found", "fn": "Missed", "fp": "False alarms", "tn": "Rightly cleared"}


def cards(result: EvaluateCutoff, context: Context) -> list[Card]:
    comparisons = [
        *([_paired(result, context)] if result.paired else []),
        *([_pairs(result)] if result.pairs else []),
        *([_indeterminate(result)] if result.indeterminate else []),
        *(_subgroup_cards(result, context) if result.subgroups else []),
    ]
    if not result.in_practice:
        return [*_of_one_class(result), *comparisons, _method(result, context)]
    prevalence = points.prevalence_phrase(result, context)
    if result.is_tabled:
        return [*_tabled(result, prevalence), *comparisons, _method(result, context)]
    first = result.rules[0]
    marked = [rule.point for rule in result.rules if rule.score == 0]
    steps = points.steps_of(first.trace, marked, result.prevalence)
    # At the caller's own cutoffs the slider shows the caller's own numbers.
    own = {(point.tp, point.fp): point.rule for point in result.every_point[: len(marked)][::-1]}
    stops = zip(steps.tp, steps.fp, steps.rules, strict=True)
    found: list[Card] = [
        points.cutoff_card(
            "cutoff_metrics",
            "Figures of the cutoff" + ("s" if result.second_point else ""),
            f"PPV, NPV and accuracy are at {prevalence}.",
            dict(zip(_names(result), result.every_point, strict=True)),
            steps.model_copy(update={"rules": [own.get((tp, fp), rule) for tp, fp, rule in stops]}),
            key=not result.zones,
        ),
        _chart(result, context),
        *(
            [_ranges(result.zones, prevalence, [zone.name for zone in result.zones])]
            if result.zones
            else []
        ),
        *comparisons,
        _expected(result, context),
        _by_prevalence(result),
        _method(result, context),
    ]
    return subgroup_cards.with_course_first(found, context)


def _of_one_class(result: EvaluateCutoff) -> list[Card]:
    (rate,) = result.rates
    title = rate.capitalize()
    rows = [(point.rule, getattr(point, rate)) for point in result.every_point]
    return [
        TableCard(
            id="cutoff_metrics",
            title=title,
            interpretation="With one class, no other figure is defined.",
            export=tabulated(result.every_point),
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


def _tabled(result: EvaluateCutoff, prevalence: str) -> list[Card]:
    rows = [*map(points.figures, result.every_point)]
    shown = "Rule", "Sensitivity", "Specificity", "PPV", "NPV", "LR+", "LR-", "Odds ratio"
    cards: list[Card] = [
        TableCard.of_columns(
            {name: [row[name] for row in rows] for name in shown},
            id="cutoff_metrics",
            title="Figures of the cutoffs",
            interpretation=f"PPV and NPV are at {prevalence}.",
            export=tabulated(result.every_point),
            key=True,
        ),
        ChartCard(
            id="cutoff_chart",
            title="At a glance",
            interpretation="The rules share their cases, which their own intervals ignore.",
            spec=partial(chart.many_rules, result),
        ),
    ]
    return [*cards, _ranges(result.ranges, prevalence)] if result.ranges else cards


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


def _ranges(zones: Sequence[Range], prevalence: str, names: Sequence[str] = ()) -> TableCard:
    return TableCard.of_columns(
        {
            **({"Zone": [*map(str.capitalize, names)]} if names else {}),
            "Rule": [zone.rule for zone in zones],
            "Positive / negative": [f"{zone.n_positive:,} / {zone.n_negative:,}" for zone in zones],
            "Share of cases": _percents([zone.share for zone in zones]),
            "Risk": _percents([zone.risk for zone in zones]),
            "Likelihood ratio": [points.ratio_phrase(zone.likelihood_ratio) for zone in zones],
        },
        id="zones" if names else "ranges",
        title="The three zones" if names else "The ranges between them",
        interpretation=f"Shares and risks are at {prevalence}. A likelihood ratio near 1 says "
        "that a result there tells little.",
        export=tabulated(zones),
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
        export=tabulated([*rates], rate=[*result.paired]),
        interpretation=" ".join(paired_verdicts(result, context)),
        key=True,
    )


def _pairs(result: EvaluateCutoff) -> TableCard:
    pairs = result.pairs
    return TableCard.of_columns(
        {
            "Rate": [each.rate.capitalize() for each in pairs],
            "Tests": [f"{each.first} minus {each.second}" for each in pairs],
            "Difference, points": [percentage_points(each.difference) for each in pairs],
            "McNemar, after Holm": [wording.p_value(each.p_adjusted) for each in pairs],
        },
        id="paired",
        title="Each pair of tests",
        export=tabulated(pairs),
        interpretation=" ".join([*pair_verdicts(result), "The intervals do not."]),
        key=True,
    )


def _indeterminate(result: EvaluateCutoff) -> TableCard:
    unclear = result.indeterminate
    assert unclear is not None
    ways = {"Left out": result.point, "As wrong": unclear.worst, "As right": unclear.best}
    return TableCard.of_columns(
        {"Counted": [*ways]}
        | {
            rate.capitalize(): _percents([getattr(each, rate) for each in ways.values()])
            for rate in result.rates
        },
        id="indeterminate",
        title="Indeterminate results",
        export=tabulated(
            [{rate: getattr(each, rate) for rate in result.rates} for each in ways.values()],
            counted=[*ways],
        ),
        interpretation=f"{unclear.n_positive:,} positive and {unclear.n_negative:,} negative cases "
        f"had one: {wording.interval(unclear.share, wording.percent)} of all.",
    )


def _subgroup_cards(result: EvaluateCutoff, context: Context) -> list[Card]:
    rows = result.subgroups
    shares = {rate.capitalize(): rate for rate in result.rates} | {
        "Flagged": "flagged_share",
        "PPV": "ppv",
    }
    ratios = {
        f"Flagged, over {result.reference}": "flagged_ratio",
        f"PPV, over {result.reference}": "ppv_ratio",
    }
    return subgroup_cards.cards(
        "Rates",
        " ".join([*subgroup_verdicts(result, context), "Ratios are to the largest group."]),
        rows,
        {
            name: subgroup_cards.intervals(rows, field, wording.percent)
            for name, field in shares.items()
        }
        | {
            name: subgroup_cards.intervals(rows, field, wording.ratio)
            for name, field in ratios.items()
        },
        partial(chart.by_subgroup, result, context),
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
        export=tabulated(counts, rule=[point.rule for point in result.every_point]),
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
        export=tabulated(
            [row for each in rows for row in each],
            rule=[point.rule for point in result.every_point for _ in prevalences],
        ),
        title="Predictive values at other prevalences",
        interpretation="These hold only if sensitivity and specificity carry over, which they may "
        "not where cases are milder or negatives differ.",
        highlight=prevalences.index(result.prevalence) if result.prevalence else None,
        key=not (result.second_point or result.subgroups),
    )


def _method(result: EvaluateCutoff, context: Context) -> MethodCard:
    rules = wording.listing(point.rule for point in result.every_point)
    return methods.card(
        result,
        context,
        f"{methods.cases_phrase(context)} were classified by {rules}, taken as fixed beforehand. "
        + methods.level_sentence(result.confidence),
        assumptions=["The cutoff was chosen without these rows.", *methods.assumptions(context)],
        limits=[methods.APPARENT, methods.TRAINED_HERE],
        citations=[papers.HOLM] if result.pairs else [],
    )


def _percents(figures: list[Estimate]) -> list[str]:
    return [wording.interval(figure, wording.percent) for figure in figures]
