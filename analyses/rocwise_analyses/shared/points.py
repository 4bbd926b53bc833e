"""One rule with its counts and rates, and how to speak of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import Field

from rocwise.plugin import Binning, Context, CutoffCard, CutoffSteps, Estimate, Model, wording
from rocwise_analyses import stats
from rocwise_analyses.shared.trace import Cut, Trace

MOST_STEPS = 120
# With fewer cases in a class, a chosen cutoff's figures are noticeably optimistic.
CLASS_WITH_OPTIMISM = 500

AMONG_BINS = Binning(
    "Cutoffs are chosen, and intervals found, among the edges of the bins; a cutoff inside one "
    "may do slightly better."
)

Prevalence = Annotated[
    float | None,
    Field(ge=1e-9, le=1 - 1e-9, description="Share positive in real use, if not the sample's."),
]


class Point(Model):
    cutoff: float | None = Field(description="The least extreme flagged score, or the one given.")
    midpoint: float | None
    recommended: float | None = Field(description="The cutoff to use: short, and flags the same.")
    rule: str
    tp: int
    fp: int
    tn: int
    fn: int
    youden_j: float | None
    flagged_share: float
    sensitivity: Estimate
    specificity: Estimate
    ppv: Estimate
    npv: Estimate
    accuracy: Estimate
    lr_positive: Estimate
    lr_negative: Estimate


def point_at(
    sample: stats.Sample,
    point: int,
    cut: Cut,
    prevalence: float | None,
    confidence: float,
    score: int = 0,
) -> Point:
    curve = sample.curves[score]
    positives, negatives = curve.positives, curve.negatives
    tp, fp = int(curve.tp[point]), int(curve.fp[point])
    rates = stats.cutoff.rates.rates_at(sample, point, prevalence, confidence, score)
    return Point(
        **cut._asdict(),
        tp=tp,
        fp=fp,
        tn=negatives - fp,
        fn=positives - tp,
        youden_j=(tp * negatives - fp * positives) / (positives * negatives)
        if positives and negatives
        else None,
        flagged_share=curve.confusion(point).at_prevalence(prevalence).flagged_share,
        **{name: Estimate.of(*figure) for name, figure in rates._asdict().items()},
    )


def rates_phrase(point: Point) -> str:
    sensitivity = wording.interval(point.sensitivity, wording.percent)
    specificity = wording.interval(point.specificity, wording.percent)
    return f"sensitivity {sensitivity} and specificity {specificity}"


def bare_rates_phrase(sensitivity: float | None, specificity: float | None) -> str:
    return (
        f"sensitivity {wording.percent(sensitivity)} and specificity {wording.percent(specificity)}"
    )


def prevalence_phrase(prevalence: float | None, context: Context) -> str:
    if prevalence is not None:
        return f"the given prevalence of {wording.level(prevalence)}"
    return f"this sample's prevalence of {wording.percent(context.prevalence)}"


def predictive_sentence(point: Point, prevalence: float | None, context: Context) -> str:
    values = [
        f"{name} is {wording.interval(figure, wording.percent)}"
        for name, figure in (("PPV", point.ppv), ("NPV", point.npv))
        if figure.estimate is not None
    ]
    return f"At {prevalence_phrase(prevalence, context)}, {wording.listing(values)}."


def apparent_sentence(context: Context) -> str:
    sentence = "The cutoff was chosen on these rows, so its figures are apparent"
    if min(context.n_positive, context.n_negative) >= CLASS_WITH_OPTIMISM:
        return f"{sentence}."
    return f"{sentence} and will likely be lower on new cases; optimism_correct says by how much."


def cutoff_card(
    card_id: str,
    title: str,
    interpretation: str,
    points: Mapping[str, Point],
    steps: CutoffSteps,
    key: bool = False,
) -> CutoffCard:
    """Every figure of some points, a column for each."""
    columns = [_figures(point) for point in points.values()]
    return CutoffCard(
        id=card_id,
        title=title,
        interpretation=interpretation,
        columns=["Figure", *points],
        rows=[[name, *(column[name] for column in columns)] for name in columns[0]],
        steps=steps,
        key=key,
    )


def steps_of(trace: Trace, keep: Sequence[int], prevalence: float | None) -> CutoffSteps:
    """The slider's stops. It starts at the first of the points to keep."""
    curve = trace.curve
    points = stats.roc.outline.spaced(curve, MOST_STEPS, keep)
    return CutoffSteps(
        rules=[trace.cut(point).rule for point in points.tolist()],
        tp=curve.tp[points].tolist(),
        fp=curve.fp[points].tolist(),
        n_positive=curve.positives,
        n_negative=curve.negatives,
        start=int(points.searchsorted(keep[0])),
        prevalence=prevalence,
    )


def _figures(point: Point) -> dict[str, str]:
    return {
        "Rule": point.rule,
        "TP / FN": f"{point.tp:,} / {point.fn:,}",
        "FP / TN": f"{point.fp:,} / {point.tn:,}",
        "Sensitivity": wording.interval(point.sensitivity, wording.percent),
        "Specificity": wording.interval(point.specificity, wording.percent),
        "PPV": wording.interval(point.ppv, wording.percent),
        "NPV": wording.interval(point.npv, wording.percent),
        "Accuracy": wording.interval(point.accuracy, wording.percent),
        "LR+": ratio_phrase(point.lr_positive),
        "LR-": ratio_phrase(point.lr_negative),
        "Youden J": wording.number(point.youden_j),
        "Flagged": wording.percent(point.flagged_share),
    }


def ratio_phrase(figure: Estimate) -> str:
    if figure.estimate is None and figure.low is not None:
        return f"infinite ({wording.bounds(figure, wording.ratio)})"
    return wording.interval(figure, wording.ratio)
