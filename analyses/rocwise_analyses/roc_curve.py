"""roc_curve: how well does one score separate two classes?"""

from __future__ import annotations

from functools import partial
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rocwise.plugin import (
    Analysis,
    Card,
    ChartCard,
    Clustered,
    Cohort,
    Context,
    Detail,
    Estimate,
    Grouped,
    InputError,
    MethodCard,
    Metric,
    MetricsCard,
    Model,
    OneScore,
    ResamplingOptions,
    Result,
    TableCard,
    finite,
    wording,
)
from rocwise_analyses import charts, stats
from rocwise_analyses.common import grades, methods, notices, papers, points, samples, subgroups
from rocwise_analyses.common.points import Point, Prevalence
from rocwise_analyses.common.subgroups import GROUP_ROWS, JointTest, Subgroup
from rocwise_analyses.common.trace import Trace
from rocwise_analyses.stats.choices import AucMethod

THRESHOLD_ROWS = 20

INTERVAL_METHODS: dict[AucMethod, str] = {
    "delong_score": "Newcombe's score method, scaled to DeLong's variance, with Welch's degrees "
    "of freedom",
    "delong_logit": "DeLong's variance on the logit scale",
    "delong": "DeLong's variance",
    "hanley_mcneil": "Hanley and McNeil's variance",
    "bootstrap": "the percentile bootstrap",
}


class Columns(Clustered, Grouped, OneScore):
    pass


class Options(ResamplingOptions):
    ci_method: AucMethod = Field("delong_score", description="delong gives pROC's interval.")
    prevalence: Prevalence = None
    smooth: Literal["binormal"] | None = Field(None, description="Add a smoothed curve.")

    @model_validator(mode="after")
    def _nothing_is_ignored(self) -> Self:
        if self.ci_method != "bootstrap":
            self.refuse_ignored("resamples", "seed", needs='`ci_method: "bootstrap"`')
        return self


class Binormal(Model):
    """sensitivity = Phi(a + b * Phi^-1(1 - specificity))"""

    a: float
    b: float
    auc: float


class SubgroupArea(Subgroup):
    auc: Estimate


class RocCurve(Result):
    auc: Estimate
    auc_se: float | None
    p_value: float | None = Field(description="Two-sided, against an AUC of 0.5.")
    band: grades.Band
    ci_method: AucMethod
    confidence: float
    prevalence: float | None = Field(description="For PPV, NPV and accuracy; null: the sample's.")
    youden: Point
    closest_topleft: Point
    binormal: Binormal | None
    subgroups: Annotated[list[SubgroupArea], GROUP_ROWS]
    n_subgroups: int
    heterogeneity: JointTest | None
    other_intervals: Detail[dict[str, Estimate]]
    mann_whitney_p: Detail[float | None]
    resamples: Detail[int]
    trace: Detail[Trace]
    # Where `youden` and `closest_topleft` lie on the trace.
    marked: Detail[list[int]]


def compute(cohort: Cohort, options: Options) -> RocCurve:
    if cohort.cluster is not None and options.ci_method == "hanley_mcneil":
        raise InputError('`ci_method: "hanley_mcneil"` cannot honour `cluster`. Leave it out.')
    sample = samples.sample_of(cohort)
    trace = Trace.of(sample, cohort.context.score)
    groups = samples.groups_of(cohort, sample)
    whole, by_group = _measure(sample, groups, options)
    inference = stats.inference.of_auc(whole, options.confidence, options.ci_method)
    auc = whole.values[0]

    criteria = stats.criteria.YOUDEN, stats.criteria.CLOSEST_TOPLEFT
    marked = [int(stats.optima.best_points(trace.curve, each)[0]) for each in criteria]
    youden, closest = (
        points.point_at(sample, point, trace.cut(point), options.prevalence, options.confidence)
        for point in marked
    )
    rows = [_subgroup(name, groups[name], by_group.get(name), options) for name in groups]
    test = None
    if subgroups.are_independent(cohort, sample):
        test = stats.inference.heterogeneity(list(by_group.values()))
    fell_back = options.ci_method == "bootstrap" and whole.replicates is None
    return RocCurve(
        auc=Estimate.of(*inference.interval),
        auc_se=finite(inference.error),
        p_value=finite(inference.p_value),
        band=grades.band(auc),
        ci_method="delong" if fell_back else options.ci_method,
        confidence=options.confidence,
        prevalence=options.prevalence,
        youden=youden,
        closest_topleft=closest,
        binormal=_binormal(trace) if options.smooth else None,
        subgroups=rows,
        n_subgroups=len(rows),
        heterogeneity=JointTest.of(test),
        other_intervals=_other_intervals(whole, options.confidence),
        mann_whitney_p=None
        if cohort.cluster is not None or not sample.allows_intervals
        else finite(stats.mann_whitney.p_value(trace.curve, auc)),
        resamples=options.resamples,
        trace=trace,
        marked=marked,
        warnings=[
            *notices.of_score(trace, auc, cohort.context),
            *subgroups.cautions(cohort, sample, rows),
            *(notices.large_sample(whole) if options.ci_method == "bootstrap" else []),
        ],
    )


def _measure(
    sample: stats.sample.Sample, groups: dict[str, stats.sample.Sample], options: Options
) -> tuple[stats.measurement.Measured, dict[str, stats.measurement.Measured]]:
    """The AUC of all rows, and of each group that has both classes."""
    names = [name for name, group in groups.items() if all(group.cases)]
    with samples.resampling(options) as plan:
        whole, *parts = stats.measurement.of_each(
            [sample, *(groups[name] for name in names)],
            stats.areas.AUC,
            plan if options.ci_method == "bootstrap" else None,
        )
    return whole, dict(zip(names, parts, strict=True))


def _subgroup(
    name: str,
    group: stats.sample.Sample,
    measured: stats.measurement.Measured | None,
    options: Options,
) -> SubgroupArea:
    auc = Estimate(estimate=None)
    if measured:
        auc = Estimate.of(
            *stats.inference.of_auc(measured, options.confidence, options.ci_method)[0]
        )
    return SubgroupArea(name=name, n_positive=group.cases[0], n_negative=group.cases[1], auc=auc)


def _other_intervals(whole: stats.measurement.Measured, confidence: float) -> dict[str, Estimate]:
    sample = whole.sample
    if whole.replicates is not None:
        whole = stats.measurement.by_formula(sample)
    named: dict[str, AucMethod] = {"DeLong, as pROC": "delong", "Hanley-McNeil": "hanley_mcneil"}
    if sample.cluster is not None:
        named = {"Obuchowski, symmetric": "delong"}
    return {
        name: Estimate.of(*stats.inference.of_auc(whole, confidence, method).interval)
        for name, method in named.items()
        if 0 < whole.values[0] < 1
    }


def _binormal(trace: Trace) -> Binormal:
    if (fit := stats.binormal.fit(trace.curve)) is None:
        raise InputError(
            "The classes overlap at too few scores to fit a binormal curve. Leave out `smooth`."
        )
    return Binormal(a=fit.a, b=fit.b, auc=fit.auc)


def narrate(result: RocCurve, context: Context) -> list[str]:
    sentences = [
        f"For telling {context.actual} {context.positive} from {context.negative}, "
        f"{context.score.name} has an AUC of "
        f"{wording.interval(result.auc, confidence=result.confidence)}, in "
        f"{methods.cases_phrase(context)}.",
    ]
    if result.band != "below chance":
        sentences.append(grades.sentence(result.auc))
    sentences += grades.against_chance(result.p_value, result.band, result.confidence)
    sentences += notices.told(result.warnings, "perfect_separation", "binary_score")
    if result.binormal:
        sentences.append(f"The binormal curve has an AUC of {wording.number(result.binormal.auc)}.")
    if result.subgroups:
        sentences.append(
            subgroups.verdict("the AUC", result.heterogeneity, result.confidence, context)
        )
    return sentences + _best_rule(result, context)


def _best_rule(result: RocCurve, context: Context) -> list[str]:
    point = result.youden
    if result.band == "below chance":
        return []
    if point.youden_j <= 0:
        return ["No cutoff does better than chance."]
    predictive = points.predictive_sentence(point, result.prevalence, context)
    if result.trace.curve.last == 2:
        return [f"Its one rule, {point.rule}, has {points.rates_phrase(point)}.", predictive]
    return [
        f"The rule with the highest Youden index, {point.rule}, has {points.rates_phrase(point)}.",
        predictive,
        points.apparent_sentence(context),
    ]


def cards(result: RocCurve, context: Context) -> list[Card]:
    prevalence = points.prevalence_phrase(result.prevalence, context)
    smooth = result.binormal
    return [
        _overview(result, context),
        ChartCard(
            id="roc_curve",
            title="ROC curve",
            interpretation=f"The marked point is the rule {result.youden.rule}. The band holds "
            f"the true curve at each specificity with about {wording.level(result.confidence)} "
            "confidence.",
            spec=lambda: charts.roc.single(
                result.trace,
                result.auc,
                result.confidence,
                result.marked[0],
                stats.binormal.Binormal(smooth.a, smooth.b) if smooth else None,
            ),
        ),
        points.cutoff_card(
            "cutoff_metrics",
            "Apparent figures of the best cutoffs",
            f"PPV, NPV and accuracy are at {prevalence}.",
            {"Youden": result.youden, "Closest to the corner": result.closest_topleft},
            points.steps_of(result.trace, result.marked, result.prevalence),
        ),
        _threshold_table(result, prevalence),
        *(_subgroup_cards(result, context) if result.subgroups else []),
        _method(result, context),
    ]


def _overview(result: RocCurve, context: Context) -> MetricsCard:
    level = wording.level(result.confidence)
    figures = {
        "AUC": wording.interval(result.auc, confidence=result.confidence),
        "Quality": result.band,
        "Standard error": wording.number(result.auc_se),
        "Against chance": wording.p_value(result.p_value),
    }
    for name, figure in result.other_intervals.items():
        figures[f"{level} CI, {name}"] = wording.bounds(figure)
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


def _threshold_table(result: RocCurve, prevalence: str) -> TableCard:
    trace = result.trace
    shown = stats.outline.spaced(trace.curve, THRESHOLD_ROWS, result.marked)
    table = stats.rates.columns(trace.curve, shown, result.prevalence)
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
    return subgroups.cards(
        "AUC",
        subgroups.verdict("the AUC", result.heterogeneity, result.confidence, context),
        result.subgroups,
        {"AUC": [wording.interval(row.auc) for row in result.subgroups]},
        lambda: charts.forest.forest(
            [(row.name, row.auc) for row in result.subgroups],
            "AUC",
            result.confidence,
            overall=result.auc,
            null=0.5,
        ),
        context,
    )


def _method(result: RocCurve, context: Context) -> MethodCard:
    interval = INTERVAL_METHODS[result.ci_method]
    if result.auc.estimate in {0, 1}:
        interval = "Newcombe's score method"
    elif result.ci_method == "bootstrap":
        interval += f" ({methods.resamples_phrase(result.resamples, context)})"
    elif context.cluster:
        interval += f", in Obuchowski's form for clusters ({context.cluster})"
    sentences = [
        f"The empirical ROC curve was drawn with {context.score.direction} values of "
        f"{context.score.name} indicating {context.positive}, and its area found by the "
        f"trapezoidal rule. The {wording.level(result.confidence)} interval and the test against "
        f"0.5 use {interval}. Of cutoffs with the highest Youden index, the most sensitive is "
        f"given. {methods.RATE_INTERVALS}"
    ]
    if result.binormal:
        sentences.append("The binormal curve was fitted by least squares on probit axes.")
    if result.heterogeneity:
        sentences.append("Subgroups were compared by Welch's test on their areas.")
    cited = papers.HANLEY if result.ci_method == "hanley_mcneil" else papers.DELONG
    return MethodCard(
        interpretation=" ".join(sentences),
        assumptions=methods.assumptions(context),
        limits=[methods.APPARENT, methods.TRAINED_HERE],
        citations=[
            *(cited, papers.NEWCOMBE, papers.YOUDEN, papers.WILSON),
            *methods.design_citations(context),
        ],
    )


analysis = Analysis(
    name="roc_curve",
    title="ROC curve and AUC",
    description="How well does one score (a marker, test or model output) separate two classes? "
    "Gives the AUC with its interval and test against chance, the Youden cutoff with its rates, "
    "a threshold table and the curve; with `group`, the AUC of each subgroup. Start here. To "
    "choose a cutoff by costs or a target use optimal_cutoff; to compare scores, compare_rocs.",
    roles=Columns,
    options=Options,
    result=RocCurve,
    compute=compute,
    narrate=narrate,
    cards=cards,
    numerics=stats,
    binning=lambda options: None if options.smooth else points.AMONG_BINS,
)
