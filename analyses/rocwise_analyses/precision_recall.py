"""precision_recall: of the cases that a score flags, how many are right?"""

from __future__ import annotations

from functools import partial
from typing import Annotated

from pydantic import Field

from rocwise.plugin import (
    Analysis,
    Card,
    ChartCard,
    Clustered,
    Cohort,
    Context,
    Detail,
    Estimate,
    MethodCard,
    Metric,
    MetricsCard,
    Model,
    Notice,
    OneScore,
    Result,
    TableCard,
    wording,
)
from rocwise_analyses import charts, stats
from rocwise_analyses.common import methods, notices, points, samples
from rocwise_analyses.common.conventional import ConventionalOptions
from rocwise_analyses.common.points import Prevalence
from rocwise_analyses.common.trace import Trace

# Reweighted precision is rough once a single negative outweighs this share of all positives.
HEAVY_NEGATIVE = 0.1
# With fewer positives of a class this rare, a sample often holds none at the highest scores.
FEW_POSITIVES, RARE = 50, 0.05
RULES_TOLD = 2


class Columns(Clustered, OneScore):
    pass


class Options(ConventionalOptions):
    prevalence: Prevalence = None
    recalls: list[Annotated[float, Field(gt=0, le=1)]] = Field(
        [0.2, 0.5, 0.8, 0.95], min_length=1, max_length=10, description="Where to give precision."
    )


class AtRecall(Model):
    """The strictest rule that reaches a recall."""

    target: float
    rule: str
    recommended: float | None = Field(description="The cutoff to use.")
    tp: int
    fp: int
    recall: Estimate
    precision: Estimate
    flagged_share: float
    point: Detail[int]


class PrecisionRecall(Result):
    average_precision: Estimate
    baseline: float = Field(description="The prevalence, which is the precision of chance.")
    lift: float = Field(description="Average precision over the baseline.")
    at_recall: list[AtRecall]
    auc: float = Field(description="Of the ROC curve.")
    prevalence: float | None = Field(description="Null: the sample's.")
    confidence: float
    trace: Detail[Trace]


def compute(cohort: Cohort, options: Options) -> PrecisionRecall:
    sample = samples.sample_of(cohort)
    trace = Trace.of(sample, cohort.context.score)
    baseline = options.prevalence or sample.prevalence
    average = stats.precision.average(sample, baseline, options.confidence, options.conventional)
    auc = stats.areas.AUC.of(trace.curve)
    return PrecisionRecall(
        average_precision=Estimate.of(*average),
        baseline=baseline,
        lift=average.estimate / baseline,
        at_recall=[_at(each, sample, trace, options) for each in sorted(set(options.recalls))],
        auc=auc,
        prevalence=options.prevalence,
        confidence=options.confidence,
        trace=trace,
        warnings=[
            *notices.of_score(trace, auc, cohort.context),
            *notices.constant(trace),
            *notices.fitted_here(sample, [trace.scale.name]),
            *_few_positives(sample, baseline, average),
            *_few_negatives(sample, options.prevalence),
        ],
    )


def _at(target: float, sample: stats.sample.Sample, trace: Trace, options: Options) -> AtRecall:
    at = stats.precision.reaching(trace.curve, target)
    point = points.point_at(sample, at, trace.cut(at), options.prevalence, options.confidence)
    return AtRecall(
        target=target,
        rule=point.rule,
        recommended=point.recommended,
        tp=point.tp,
        fp=point.fp,
        recall=point.sensitivity,
        precision=point.ppv,
        flagged_share=point.flagged_share,
        point=at,
    )


def _few_positives(
    sample: stats.sample.Sample, baseline: float, average: stats.intervals.Interval
) -> list[Notice]:
    is_rare_and_missed = baseline < RARE and average.estimate < 2 * RARE
    if not (average.methods and sample.units[0] < FEW_POSITIVES and is_rare_and_missed):
        return []
    message = (
        "With so few positives of so rare a class, one more among the highest scores would "
        "greatly raise the average precision, so the true value may lie above the interval."
    )
    return [Notice(code="few_positives", message=message)]


def _few_negatives(sample: stats.sample.Sample, prevalence: float | None) -> list[Notice]:
    positives, negatives = sample.cases
    if prevalence is None:
        return []
    if (1 - prevalence) / prevalence / negatives <= max(HEAVY_NEGATIVE, 1 / positives):
        return []
    message = (
        "The sample has too few negatives for so low a prevalence: each stands for many false "
        "alarms, so the estimates tend to be too high and the intervals may miss."
    )
    return [Notice(code="few_negatives", message=message)]


def narrate(result: PrecisionRecall, context: Context) -> list[str]:
    prevalence = points.prevalence_phrase(result.prevalence, context)
    backwards = notices.told(result.warnings, "below_chance")
    return [
        f"{context.score.name} finds {context.actual} {context.positive} with an average "
        f"precision of {wording.interval(result.average_precision, confidence=result.confidence)} "
        f"at {prevalence}, in {methods.cases_phrase(context)}.",
        _against_chance(result),
        *notices.told(result.warnings, "few_positives", "few_negatives"),
        *notices.told(result.warnings, "perfect_separation", "binary_score", "constant_score"),
        *([] if backwards else _rules(result)),
        *_other_prevalence(result),
    ]


def _against_chance(result: PrecisionRecall) -> str:
    figure, chance = result.average_precision, wording.number(result.baseline)
    if figure.low is None or figure.high is None:
        return f"Flagging at random gives {chance}."
    if figure.low > result.baseline:
        return (
            f"It does better than chance: {wording.ratio(result.lift)} times the {chance} of "
            "flagging at random."
        )
    if figure.high < result.baseline:
        return f"It does worse than the {chance} of flagging at random."
    return f"The data do not show that it is better than the {chance} of flagging at random."


def _rules(result: PrecisionRecall) -> list[str]:
    """Those nearest the middle of the targets, where most rules in use lie."""
    distinct = [*{row.point: row for row in result.at_recall}.values()]
    useful = [row for row in distinct if row.point < result.trace.curve.last]
    start = max(0, (len(useful) - RULES_TOLD + 1) // 2)
    return [
        f"The rule {row.rule} finds {wording.percent(row.recall.estimate)} of positives (recall), "
        f"and {wording.interval(row.precision, wording.percent)} of the cases that it flags are "
        "positive (precision)."
        for row in useful[start : start + RULES_TOLD]
    ]


def _other_prevalence(result: PrecisionRecall) -> list[str]:
    if result.prevalence is not None:
        return []
    return ["Precision depends on prevalence: if that differs in real use, set `prevalence`."]


def cards(result: PrecisionRecall, context: Context) -> list[Card]:
    prevalence = points.prevalence_phrase(result.prevalence, context)
    average = wording.interval(result.average_precision, confidence=result.confidence)
    figures = {
        "Average precision": average,
        "Chance (the prevalence)": wording.number(result.baseline),
        "Times chance": wording.ratio(result.lift),
        "ROC AUC": wording.number(result.auc),
    }
    rows = result.at_recall
    return [
        MetricsCard(
            id="overview",
            title="Average precision",
            interpretation=_against_chance(result),
            metrics=[Metric(label=label, value=value) for label, value in figures.items()],
        ),
        ChartCard(
            id="precision_recall",
            title="Precision against recall",
            interpretation=f"The area under the steps is the average precision, at {prevalence}. "
            "The points are the rules of the table.",
            spec=lambda: charts.precision.steps(
                result.trace,
                result.baseline,
                {row.point: row.precision for row in rows},
                f"Average precision {average}",
                result.confidence,
            ),
        ),
        TableCard.of_columns(
            {
                "Target": [wording.level(row.target) for row in rows],
                "Rule": [row.rule for row in rows],
                "Recall": [wording.interval(row.recall, wording.percent) for row in rows],
                "Precision": [wording.interval(row.precision, wording.percent) for row in rows],
                "Flagged": [wording.percent(row.flagged_share) for row in rows],
            },
            id="at_recall",
            title="Apparent precision at each recall",
            interpretation=f"The strictest rule that reaches each recall, at {prevalence}.",
            key=True,
            export=partial(result.trace.export, result.prevalence),
        ),
        _method(result, context),
    ]


def _method(result: PrecisionRecall, context: Context) -> MethodCard:
    return methods.card(
        result,
        context,
        f"{methods.level_sentence(result.confidence)} Average precision was found step-wise, "
        f"without interpolation, with {context.score.direction} values of {context.score.name} "
        f"indicating {context.positive}, at "
        f"{points.prevalence_phrase(result.prevalence, context)}.",
        assumptions=[*methods.assumptions(context), "The prevalence is taken as known."],
        limits=[
            "Average precisions at different prevalences cannot be compared.",
            "With few positives, average precision tends to be too high.",
            methods.APPARENT,
            methods.TRAINED_HERE,
        ],
    )


analysis = Analysis(
    name="precision_recall",
    title="Precision and recall",
    description="When positives are rare (fraud, screening, search), how many of the cases that "
    "one score flags are right? Gives average precision (the area under the precision-recall "
    "curve) with its interval, against the prevalence baseline, and precision at several recalls. "
    "Set `prevalence` if negatives were down-sampled. For a figure that does not depend on "
    "prevalence use roc_curve; to choose a cutoff for a target precision, optimal_cutoff.",
    roles=Columns,
    options=Options,
    result=PrecisionRecall,
    compute=compute,
    narrate=narrate,
    cards=cards,
    numerics=stats,
    takes_constant_score=True,
)
