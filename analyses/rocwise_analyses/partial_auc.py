"""partial_auc: how good is a score in the part of its curve that will be used?"""

from __future__ import annotations

from functools import partial
from typing import Self

from pydantic import Field, model_validator

from rocwise.plugin import (
    Analysis,
    Binning,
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
    Notice,
    OneScore,
    Result,
    finite,
    wording,
)
from rocwise_analyses import charts, stats
from rocwise_analyses.common import methods, notices, papers, regions, samples
from rocwise_analyses.common.trace import Trace
from rocwise_analyses.stats.choices import RegionMethod


class Columns(Clustered, OneScore):
    pass


class Options(regions.RegionOptions):
    ci_method: RegionMethod = Field("score", description="percentile gives pROC's interval.")

    @model_validator(mode="after")
    def _asks_for_one_method(self) -> Self:
        self.refuse_our_own("ci_method", "score")
        return self


class PartialAuc(Result):
    region: regions.Region
    area: Estimate
    area_se: float | None
    chance_area: float
    max_area: float
    standardized: Estimate = Field(description="McClish's: 0.5 is chance and 1 is perfect.")
    mean_rate: Estimate = Field(description="The mean of the other rate over the region.")
    auc: Estimate = Field(description="Of the whole curve.")
    positives_in_region: int
    negatives_in_region: int
    confidence: float
    options: Detail[Options]
    trace: Detail[Trace]


def compute(cohort: Cohort, options: Options) -> PartialAuc:
    sample = samples.sample_of(cohort)
    trace = Trace.of(sample, cohort.context.score)
    measure = options.region_measure()
    with samples.resampling(options) as plan:
        measured = stats.measurement.by_bootstrap(sample, measure, plan)
    confidence, conventional = options.confidence, options.conventional
    method: RegionMethod = "percentile" if conventional else options.ci_method
    height = stats.inference.of_region(measured, confidence, method, conventional=conventional)
    whole = stats.measurement.by_formula(sample)
    region = regions.Region.of(measure, sample)
    positives, negatives = measure.cases_within(trace.curve)
    return PartialAuc(
        region=region,
        area=Estimate.of(*height.map(lambda each: each * measure.width)),
        area_se=finite(measured.variance(0).total ** 0.5 * measure.width),
        chance_area=measure.chance * measure.width,
        max_area=measure.width,
        standardized=Estimate.of(*height.map(partial(stats.areas.mcclish, chance=measure.chance))),
        mean_rate=Estimate.of(*height),
        auc=Estimate.of(*stats.inference.of_measure(whole, confidence, conventional=conventional)),
        positives_in_region=positives,
        negatives_in_region=negatives,
        confidence=options.confidence,
        options=options,
        trace=trace,
        warnings=[
            *notices.of_score(trace, whole.values[0], cohort.context),
            *notices.fitted_here(sample, [trace.scale.name]),
            *(_below_diagonal() if height.estimate < measure.chance - 1e-12 else []),
            *region.sparse(cohort.context),
            *notices.large_sample(measured),
        ],
    )


def _below_diagonal() -> list[Notice]:
    message = (
        "In this region the curve lies under the diagonal on average, so the standardized value "
        "is under 0.5."
    )
    return [Notice(code="below_diagonal", message=message)]


def narrate(result: PartialAuc, context: Context) -> list[str]:
    sparse = notices.told(result.warnings, "sparse_region")
    resting = (
        f"The region holds {result.positives_in_region:,} positive and "
        f"{result.negatives_in_region:,} negative cases."
    )
    return [
        f"Over {result.options.region}, {context.score.name} has a partial AUC of "
        f"{wording.interval(result.area, _area, result.confidence)} for {context.actual} "
        f"{context.positive}, where chance gives {_area(result.chance_area)} and a perfect score "
        f"{_area(result.max_area)}.",
        "On McClish's scale, from 0.5 for chance to 1, that is "
        f"{wording.interval(result.standardized)}.",
        _mean_rate(result),
        *_against_chance(result.standardized),
        *notices.told(result.warnings, "below_diagonal", "perfect_separation"),
        f"The whole curve has an AUC of {wording.interval(result.auc)}.",
        *(sparse or [resting]),
        *notices.told(result.warnings, "large_sample_form"),
        regions.BEFOREHAND,
    ]


def _area(value: float | None, decimals: int = 4) -> str:
    return wording.number(value, decimals)


def _mean_rate(result: PartialAuc) -> str:
    other = "Sensitivity" if result.region.focus == "specificity" else "Specificity"
    return f"{other} averages {wording.interval(result.mean_rate, wording.percent)} there."


def _against_chance(standardized: Estimate) -> list[str]:
    if standardized.low is None or standardized.high is None or standardized.high < 0.5:
        return []
    if standardized.low > 0.5:
        return ["It is better than chance in this region."]
    return ["The data do not show that it is better than chance in this region."]


def cards(result: PartialAuc, context: Context) -> list[Card]:
    region = result.options.region
    figures = {
        "Partial AUC": wording.interval(result.area, _area, result.confidence),
        "Chance": _area(result.chance_area),
        "Ceiling": _area(result.max_area),
        "Standardized (McClish)": wording.interval(result.standardized),
        "Whole AUC": wording.interval(result.auc),
        "Positive / negative cases in the region": f"{result.positives_in_region:,} / "
        f"{result.negatives_in_region:,}",
    }
    return [
        MetricsCard(
            id="overview",
            title=f"Over {region}",
            interpretation=_mean_rate(result),
            metrics=[Metric(label=label, value=value) for label, value in figures.items()],
            key=True,
        ),
        ChartCard(
            id="partial_auc",
            title="The region on the ROC curve",
            interpretation=f"The shaded area is the partial AUC over {region}.",
            spec=lambda: charts.roc.region(
                result.trace,
                result.options.region_measure(),
                f"Partial AUC {figures['Partial AUC']}",
            ),
        ),
        _method(result, context),
    ]


def _method(result: PartialAuc, context: Context) -> MethodCard:
    return methods.card(
        result,
        context,
        f"The area under the empirical ROC curve over {result.options.region} was found by the "
        "trapezoidal rule, interpolating at the bounds, and standardized by McClish's formula. "
        f"Values under the diagonal were kept. {methods.level_sentence(result.confidence)}",
        citations=[papers.MCCLISH],
        resamples=result.options.resamples,
        assumptions=[*methods.assumptions(context), regions.BEFOREHAND],
        limits=["Partial areas over different regions cannot be compared.", methods.TRAINED_HERE],
    )


analysis = Analysis(
    name="partial_auc",
    title="Partial AUC",
    description="How good is one score in the part of the ROC curve that will be used, such as "
    "specificity 0.9 to 1 for screening or a high sensitivity for ruling out? Gives the raw and "
    "the McClish-standardized partial area with intervals. For the whole curve use roc_curve; to "
    "compare scores over a region, compare_rocs with measure partial_auc.",
    roles=Columns,
    options=Options,
    result=PartialAuc,
    compute=compute,
    narrate=narrate,
    cards=cards,
    numerics=stats,
    binning=lambda _: Binning(
        "That bound holds for the raw partial area too; standardizing scales it with the area."
    ),
)
