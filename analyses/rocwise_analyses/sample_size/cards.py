"""The cards of sample_size."""

from functools import partial

from rocwise.plugin import Card, ChartCard, Context, MethodCard, TableCard, tabulated, wording
from rocwise_analyses.sample_size import chart
from rocwise_analyses.sample_size.narrate import (
    figure_style,
    heading,
    level_phrase,
    power_phrase,
    size_phrase,
)
from rocwise_analyses.sample_size.result import SampleSize
from rocwise_analyses.shared import papers


def cards(result: SampleSize, _: Context) -> list[Card]:
    subject = "Interval width" if result.power is None else "Power"
    return [
        _other_sizes(result),
        ChartCard(
            id="size_chart",
            title=f"{subject} by size",
            interpretation=f"The marked study has {size_phrase(result)}.",
            spec=partial(chart.draw, result, subject),
        ),
        _method(result),
    ]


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
        cells[f"{heading(name)}, {level} CI"] = [
            wording.bounds(each.intervals[name], figure_style(name, result)) for each in studies
        ]
    return TableCard.of_columns(
        cells,
        id="other_sizes",
        title="Smaller and larger studies",
        interpretation="Each interval is that of a study which finds just what is expected. "
        "Halving its width takes about four times the cases.",
        highlight=[each.n_total for each in studies].index(result.n_total),
        key=True,
        export=tabulated(studies),
    )


def _method(result: SampleSize) -> MethodCard:
    assumptions = ["Cases are independent: one for each subject."]
    limits = ["The answer is only as good as the expected figures. A pilot's tend to be too high."]
    if result.aim in {"rate_width", "beat_goal"}:
        return MethodCard(
            interpretation="Sizes rest on the width of Wilson's interval at the expected rate."
            if result.aim == "rate_width"
            else "Power is the binomial chance that Wilson's interval lies over every goal, in "
            f"{level_phrase(result.assumed)}. It rises in a saw-tooth, so a size is chosen "
            "that no larger one falls short of.",
            assumptions=[*assumptions, "The cutoff is fixed before the study."],
            limits=limits,
            citations=[papers.WILSON],
        )
    text, citations = _model(result)
    if (formula := result.obuchowski) and not result.assumed.conventional:
        text += (
            f" For comparison, Obuchowski's formula gives {power_phrase(formula.power)} power at "
            f"{wording.number(formula.n_positive, 1)} positive cases."
        )
    if formula:
        is_pair = result.aim == "compare"
        citations.append(papers.OBUCHOWSKI_MCCLISH if is_pair else papers.OBUCHOWSKI_LIEBER)
    if result.power_if_subtype is not None:
        text += (
            " The less kind case is our own: a score far above every negative in a share of "
            "2 AUC - 1 of the positives, and like the negatives in the rest."
        )
    limits.append("If the scores of the smaller class spread more widely, more cases are needed.")
    return MethodCard(
        interpretation=text,
        assumptions=[*assumptions, "Scores are continuous, and the ROC curve is symmetric."],
        limits=limits,
        citations=citations,
    )


def _model(result: SampleSize) -> tuple[str, list[str]]:
    """How the size of a study of AUCs was found, and the citations for that."""
    test, is_published = level_phrase(result.assumed), result.assumed.conventional
    if is_published and result.obuchowski:
        return f"Power is that of {test}, by Obuchowski's formula for binormal curves.", []
    text = (
        "The plan is our own (docs/methods/sample_size.md of rocwise). Scores were taken to be "
        "normal in each class, with equal spread, after some rising transform, and the exact "
        "variance of the empirical AUC was found under that model."
    )
    if result.aim in {"auc_width", "beat_null"}:
        interval = "a symmetric interval" if is_published else "our default interval"
        citations = [] if is_published else [papers.NEWCOMBE, papers.HANLEY, papers.WELCH]
        if result.aim == "beat_null":
            return (
                f"{text} Power is the chance that {interval} lies over the null, in {test}.",
                citations,
            )
        return f"{text} The width is that of {interval}, given that variance.", citations
    if result.aim == "beat_chance":
        return (
            f"{text} Power is that of {test} against 0.5, with Welch's degrees of freedom, and "
            "with a beta distribution for the empirical AUC."
        ), [papers.WELCH]
    is_own = result.aim == "non_inferiority" and not is_published
    comparison = "our score test" if is_own else "DeLong's comparison"
    return (
        f"{text} Power is that of {comparison} in {test}, with the exact covariance of the two "
        "areas and Welch's degrees of freedom."
    ), [papers.DELONG, papers.WELCH]
