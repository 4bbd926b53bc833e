"""The cards of decision_curve."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from rocwise.plugin import Card, ChartCard, Context, Estimate, MethodCard, TableCard, wording
from rocwise_analyses.decision_curve import chart
from rocwise_analyses.decision_curve.narrate import lead, subgroup_sentences
from rocwise_analyses.decision_curve.result import DecisionCurve
from rocwise_analyses.shared import methods, papers, points, subgroup_cards

Figures = Mapping[str, Sequence[Estimate]]


def cards(result: DecisionCurve, context: Context) -> list[Card]:
    benefit = {"Treat all": [Estimate(estimate=each) for each in result.treat_all]}
    benefit |= {f"Using {curve.name}": curve.net_benefit for curve in result.curves}
    found: list[Card] = [
        ChartCard(
            id="decision_curve",
            title="Decision curve",
            interpretation="At each threshold, the highest line is the best policy. A band holds "
            f"the {wording.level(result.confidence)} interval at each threshold alone.",
            spec=partial(chart.draw, result),
        ),
        _table(
            result,
            benefit,
            id="net_benefit",
            title="Net benefit",
            interpretation="True positives for each case, less false positives weighed at the "
            "odds of the threshold. Treating none has a net benefit of 0.",
            key=True,
        ),
        _table(
            result,
            {f"Using {curve.name}": curve.interventions_avoided for curve in result.curves},
            style=wording.percent,
            id="interventions_avoided",
            title="Interventions avoided",
            interpretation="The gain over treating all, as a share of all cases spared a needless "
            "intervention. It matters where treating all is the usual policy.",
        ),
    ]
    if pairs := result.differences:
        found.append(
            _table(
                result,
                {f"{pair.first} - {pair.second}": pair.difference for pair in pairs},
                id="differences",
                title="Difference in net benefit",
                interpretation=lead(pairs[0], result) if len(pairs) == 1 else "First less other.",
                key=len(pairs) == 1,
            )
        )
    return [*found, *_subgroup_cards(result, context), _method(result, context)]


def _table(
    result: DecisionCurve,
    figures: Figures,
    style: wording.Formatter = wording.number,
    **fields: Any,
) -> TableCard:
    cells = {"Threshold": [*map(wording.level, result.thresholds)]}
    for heading, column in figures.items():
        cells[heading] = [wording.interval(figure, style) for figure in column]
    return TableCard.of_columns(
        cells, export=partial(_export, result.thresholds, figures), **fields
    )


def _export(thresholds: list[float], figures: Figures) -> dict[str, Sequence[Any]]:
    table: dict[str, Sequence[Any]] = {"threshold": thresholds}
    for heading, column in figures.items():
        table[heading] = [figure.estimate for figure in column]
        if column[0].low is not None:
            table[f"{heading}, low"] = [figure.low for figure in column]
            table[f"{heading}, high"] = [figure.high for figure in column]
    return table


def _subgroup_cards(result: DecisionCurve, context: Context) -> list[Card]:
    rows, best = result.subgroups, result.curves[result.best]
    subject = f"Net benefit at {wording.level(result.thresholds[result.example])}"
    columns = {"Treat all": [wording.number(row.treat_all) for row in rows]}
    for at, curve in enumerate(result.curves):
        columns[f"Using {curve.name}"] = [*map(wording.interval, result.by_subgroup(at).values())]
    in_full = {
        f"{row.name}: using {curve.name}": figures
        for row in rows
        for curve, figures in zip(result.curves, row.by_threshold, strict=False)
    }
    overall = best.net_benefit[result.example]
    return subgroup_cards.cards(
        subject,
        " ".join(subgroup_sentences(result, context)),
        rows,
        columns,
        subgroup_cards.forest_of(
            result.by_subgroup(result.best),
            f"{subject}, {best.name}",
            result.confidence,
            overall,
            context,
            null=0,
        ),
        context,
        export=partial(_export, result.thresholds, in_full),
        is_tested=False,
    )


def _method(result: DecisionCurve, context: Context) -> MethodCard:
    text = (
        "A case was treated if its predicted risk was at least the threshold t. Net benefit is "
        "the share of true positives less t / (1 - t) times the share of false positives, in "
        f"{methods.cases_phrase(context)}, at "
        f"{points.prevalence_phrase(result, context)}. " + methods.level_sentence(result.confidence)
    )
    limits = [
        "A finding is called clear where its interval leaves out 0.",
        "Intervals hold at each threshold alone, so a stray one may exclude 0 by chance.",
        "Any cost or harm of obtaining the prediction is not counted.",
        methods.TRAINED_HERE,
    ]
    assumptions, closing, citations = methods.assumptions(context), [], [papers.VICKERS]
    if context.follow_up and result.prevalence is None:
        estimate = "Aalen-Johansen" if context.follow_up.competing else "Kaplan-Meier"
        closing.append(f"The two shares follow from the {estimate} risk among those treated.")
        citations.append(papers.VICKERS_CENSORED)
    if result.prevalence is None:
        assumptions.append("The sample has the prevalence of real use.")
    else:
        limits.append(
            "The given prevalence reweights the classes. It does not recalibrate the risks."
        )
    return methods.card(
        result,
        context,
        text,
        closing=closing,
        citations=citations,
        assumptions=assumptions,
        limits=limits,
    )
