"""One rule with its counts and rates, and how to speak of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field

from rocwise.plugin import (
    Advice,
    Binning,
    Context,
    CutoffCard,
    CutoffSteps,
    Estimate,
    Model,
    Result,
    tabulated,
    wording,
)
from rocwise_analyses import stats
from rocwise_analyses.shared.subgroups import IfMapped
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


class AtPrevalence(Result):
    """Of a tool whose figures depend on how common the positives are."""

    prevalence: float | None = Field(description="As given; null for the sample's.")
    estimated_prevalence: IfMapped[float | None] = Field(
        None, description="The sample's, where cases are weighted."
    )

    def used_prevalence(self, context: Context) -> float:
        return self.prevalence or self.estimated_prevalence or context.prevalence


def prevalences(sample: stats.Sample, given: float | None) -> dict[str, Any]:
    """The fields of `AtPrevalence`."""
    estimated = sample.prevalence if sample.design.is_weighted else None
    return {"prevalence": given, "estimated_prevalence": estimated}


class Point(Model):
    """The counts are of cases whose outcome is known. The rates allow for their weights."""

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
    odds_ratio: Estimate


def point_at(
    sample: stats.Sample,
    point: int,
    cut: Cut,
    prevalence: float | None,
    confidence: float,
    score: int = 0,
    threshold: float | None = None,
    exact: bool = False,
) -> Point:
    """`threshold` is the least score that is flagged, if that may be no case's own."""
    curve = sample.curves[score]
    positives, negatives = curve.positives, curve.negatives
    tp, fp, cases = curve.tp[point].item(), curve.fp[point].item(), curve.cases_at(point)
    flagged_share = curve.confusion(point).at_prevalence(prevalence).flagged_share
    if sample.design.censoring and not prevalence:  # the censored have a score too
        flagged_share = sample.share_of(sample.flagged(point, score, threshold))
    rates = stats.cutoff.rates.rates_at(sample, point, prevalence, confidence, score, exact)
    return Point(
        **cut._asdict(),
        tp=cases.tp,
        fp=cases.fp,
        tn=cases.tn,
        fn=cases.fn,
        youden_j=(tp * negatives - fp * positives) / (positives * negatives)
        if positives and negatives
        else None,
        flagged_share=flagged_share,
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


def flags_sentence(point: Point, context: Context) -> str:
    opening = "It"
    if context.follow_up and context.follow_up.censored:
        opening = "Of those whose outcome is known, it"
    return (
        f"{opening} flags {point.tp:,} of {point.tp + point.fn:,} positive and {point.fp:,} of "
        f"{point.fp + point.tn:,} negative cases{', unweighted' * bool(context.weight)}."
    )


def prevalence_phrase(result: AtPrevalence, context: Context) -> str:
    noun = "overall risk" if context.follow_up else "prevalence"
    if result.prevalence is not None:
        return f"the given {noun} of {wording.level(result.prevalence)}"
    whose = "the weighted" if context.weight else "this sample's"
    return f"{whose} {noun} of {wording.percent(result.used_prevalence(context))}"


def predictive_sentence(point: Point, result: AtPrevalence, context: Context) -> str:
    values = [
        f"{name} is {wording.interval(figure, wording.percent)}"
        for name, figure in (("PPV", point.ppv), ("NPV", point.npv))
        if figure.estimate is not None
    ]
    return f"At {prevalence_phrase(result, context)}, {wording.listing(values)}."


def apparent_sentences(context: Context) -> list[str]:
    if min(context.n_positive, context.n_negative) >= CLASS_WITH_OPTIMISM:
        return ["That cutoff was chosen on these rows."]
    return [
        "Chosen on these rows, that cutoff will likely do worse elsewhere.",
        Advice("optimism_correct says how much less the cutoff will achieve on new cases."),
    ]


def cutoff_card(
    card_id: str,
    title: str,
    interpretation: str,
    points: Mapping[str, Point],
    steps: CutoffSteps,
    key: bool = False,
) -> CutoffCard:
    """Every figure of some points, a column for each."""
    columns = [figures(point) for point in points.values()]
    if steps.weighted:
        interpretation += " The counts are of cases, and the rates are weighted."
    return CutoffCard(
        id=card_id,
        title=title,
        interpretation=interpretation,
        columns=["Figure", *points],
        rows=[[name, *(column[name] for column in columns)] for name in columns[0]],
        steps=steps,
        key=key,
        export=tabulated([*points.values()], name=[*points]),
    )


def steps_of(trace: Trace, keep: Sequence[int], prevalence: float | None) -> CutoffSteps:
    """The slider's stops. It starts at the first of the points to keep."""
    curve = trace.curve
    points = stats.roc.outline.spaced(curve, MOST_STEPS, keep)
    (tp, fp), weighted = curve.cases, None
    if curve.unweighted:
        stops = [*points.tolist(), curve.last]
        weighted = curve.tp[stops].tolist(), curve.fp[stops].tolist()
    return CutoffSteps(
        rules=[trace.cut(point).rule for point in points.tolist()],
        tp=tp[points].tolist(),
        fp=fp[points].tolist(),
        n_positive=tp[-1],
        n_negative=fp[-1],
        weighted=weighted,
        start=int(points.searchsorted(keep[0])),
        prevalence=prevalence,
    )


def figures(point: Point) -> dict[str, str]:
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
        "Odds ratio": ratio_phrase(point.odds_ratio),
        "Youden J": wording.number(point.youden_j),
        "Flagged": wording.percent(point.flagged_share),
    }


def ratio_phrase(figure: Estimate) -> str:
    if figure.estimate is None and figure.low is not None:
        return f"infinite ({wording.bounds(figure, wording.ratio)})"
    return wording.interval(figure, wording.ratio)
