"""The cards of sample_size."""

from typing import Any

from rocwise.plugin import Card, ChartCard, Context, MethodCard, TableCard, wording
from rocwise_analyses import charts
from rocwise_analyses.common import papers
from rocwise_analyses.sample_size.narrate import (
    figure_style,
    level_phrase,
    power_phrase,
    size_phrase,
)
from rocwise_analyses.sample_size.result import SampleSize


def cards(result: SampleSize, _: Context) -> list[Card]:
    subject = "Interval width" if result.power is None else "Power"
    return [
        _other_sizes(result),
        ChartCard(
            id="size_chart",
            title=f"{subject} by size",
            interpretation=f"The marked study has {size_phrase(result)}.",
            spec=lambda: _chart(result, subject),
        ),
        _method(result),
    ]


def _heading(name: str) -> str:
    return "AUC" if name == "auc" else name.capitalize()


def _other_sizes(result: SampleSize) -> TableCard:
    studies, level = result.other_sizes, wording.level(result.assumed.confidence)
    cells = {}
    if result.n_positive:
        cells["Positive"] = [f"{each.n_positive:,}" for each in studies]
    if result.n_negative:
        cells["Negative"] = [f"{each.n_negative:,}" for each in studies]
    if result.power is not None:
        cells["Power"] = [power_phrase(each.power or 0) for each in studies]
    for name in result.intervals:
        cells[f"{_heading(name)}, {level} CI"] = [
            wording.bounds(each.intervals[name], figure_style(name)) for each in studies
        ]
    return TableCard.of_columns(
        cells,
        id="other_sizes",
        title="Smaller and larger studies",
        interpretation="Each interval is that of a study which finds just what is expected. "
        "Halving its width takes about four times the cases.",
        highlight=[each.n_total for each in studies].index(result.n_total),
        key=True,
    )


def _chart(result: SampleSize, subject: str) -> dict[str, Any]:
    lines = {subject: [each.power or 0 for each in result.drawn]}
    if result.power is None:
        figures = {
            name: [each.intervals[name] for each in result.drawn] for name in result.intervals
        }
        lines = {
            _heading(name): [(each.high or 0) - (each.low or 0) for each in column]
            for name, column in figures.items()
        }
    return charts.planning.by_size(
        [each.n_total for each in result.drawn],
        lines,
        result.n_total,
        result.assumed.wanted_power or result.assumed.wanted_width,
        subject,
        size_phrase(result),
    )


def _method(result: SampleSize) -> MethodCard:
    assumptions = ["Cases are independent: one for each subject."]
    limits = ["The answer is only as good as the expected figures. A pilot's tend to be too high."]
    if result.aim == "rate_width":
        return MethodCard(
            interpretation="Sizes rest on the width of Wilson's interval at the expected rate.",
            assumptions=[*assumptions, "The cutoff is fixed before the study."],
            limits=limits,
            citations=[papers.WILSON],
        )
    text = (
        "Scores were taken to be normal in each class, with equal spread, after some rising "
        "transform, and the exact variance of the empirical AUC was found under that model."
    )
    citations = [papers.HANLEY]
    if result.aim == "auc_width":
        text += " The width is that of the default interval of roc_curve, given that variance."
    elif result.aim == "beat_chance":
        text += (
            f" Power is that of {level_phrase(result.assumed)} against 0.5, with Welch's degrees "
            "of freedom, and with a beta distribution for the empirical AUC."
        )
        citations.append(papers.OBUCHOWSKI_LIEBER)
    else:
        text += (
            f" Power is that of DeLong's comparison in {level_phrase(result.assumed)}, with the "
            "exact covariance of the two areas and Welch's degrees of freedom."
        )
        citations += [papers.DELONG, *([papers.OBUCHOWSKI_MCCLISH] if result.obuchowski else [])]
    if formula := result.obuchowski:
        text += (
            f" For comparison, Obuchowski's formula gives {power_phrase(formula.power)} power at "
            f"{wording.number(formula.n_positive, 1)} positive cases."
        )
    limits.append("If the scores of the smaller class spread more widely, more cases are needed.")
    return MethodCard(
        interpretation=text,
        assumptions=[*assumptions, "Scores are continuous, and the ROC curve is symmetric."],
        limits=limits,
        citations=citations,
    )
