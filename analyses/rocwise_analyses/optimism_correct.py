"""optimism_correct: how will a cutoff chosen on these rows do on new ones?"""

from __future__ import annotations

import math
from typing import Any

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
    Model,
    OneScore,
    TableCard,
    finite,
    wording,
)
from rocwise_analyses import charts, stats
from rocwise_analyses.common import choosing, methods, notices, papers, points, samples, targets
from rocwise_analyses.common.choosing import CriterionName, CutoffOptions
from rocwise_analyses.common.trace import TRIVIAL, Trace
from rocwise_analyses.stats.methods import Method, Methods

SCOPE = (
    "Only the choice of cutoff is corrected. If the score comes from a model trained on these "
    "rows, its overfitting remains."
)


class Columns(Clustered, OneScore):
    pass


class Corrected(Model):
    apparent: float | None
    optimism: float | None
    corrected: float | None = Field(description="Apparent minus optimism, within the possible.")
    held_out: float | None = Field(description="The mean over the left-out fifths.")


class OptimismCorrect(targets.UnderTarget):
    criterion: CriterionName
    cutoff: float | None
    recommended: float | None
    rule: str
    youden_j: Corrected
    sensitivity: Corrected
    specificity: Corrected
    ppv: Corrected
    npv: Corrected
    prevalence: float | None = Field(description="For PPV and NPV; null: the sample's.")
    auc: Estimate
    confidence: float
    cutoff_interval: Estimate
    cutoff_interval_rules: list[str]
    same_rule_share: float | None = Field(description="Of resamples, that flag the same rows.")
    unreachable_share: float = Field(description="Of resamples, in which no rule met the target.")
    options: Detail[CutoffOptions]
    trace: Detail[Trace]
    chosen: Detail[int]
    methods: Detail[Methods]
    # An array of the points that the resamples chose.
    rechosen: Detail[Any]

    def figures(self) -> dict[str, Corrected]:
        return {
            "Youden J": self.youden_j,
            "Sensitivity": self.sensitivity,
            "Specificity": self.specificity,
            "PPV": self.ppv,
            "NPV": self.npv,
        }


def compute(cohort: Cohort, options: CutoffOptions) -> OptimismCorrect:
    sample = samples.sample_of(cohort)
    trace = Trace.of(sample, cohort.context.score)
    curve = trace.curve
    chosen = int(choosing.best_points(trace, options)[0])
    reruns = None
    optimism = held_out = [math.nan, math.nan]
    with samples.resampling(options) as plan:
        if sample.allows_intervals:
            for_bootstrap, for_splits = plan.shared([1, 1])
            reruns = stats.selection.rerun(sample, options.objective(), for_bootstrap)
            splits = stats.selection.rerun(sample, options.objective(), for_splits, held_out=True)
            optimism = reruns.optimism.tolist()
            if reruns.is_representative:
                held_out = splits.held_out.tolist()
        under_target = targets.measure(sample, trace, chosen, reruns, options, plan)

    apparent = [
        curve.tp[chosen] / curve.positives,
        (curve.negatives - curve.fp[chosen]) / curve.negatives,
    ]
    prevalence = options.prevalence or curve.prevalence
    cut = trace.cut(chosen)
    variation = choosing.variation(sample, trace, chosen, reruns, options)
    auc, cautions = choosing.screen(sample, trace, options, cohort.context)
    return OptimismCorrect(
        **under_target,
        criterion=options.criterion,
        cutoff=cut.cutoff,
        recommended=cut.recommended,
        rule=cut.rule,
        **_corrected(apparent, optimism, held_out, prevalence),
        prevalence=options.prevalence,
        auc=auc,
        confidence=options.confidence,
        cutoff_interval=variation.interval,
        cutoff_interval_rules=variation.rules,
        same_rule_share=reruns.share_choosing(chosen) if reruns else None,
        unreachable_share=reruns.unreachable_share if reruns else 0,
        options=options,
        trace=trace,
        chosen=chosen,
        methods=(Method.BOOTSTRAP,) if reruns else (),
        rechosen=reruns.point if reruns else [],
        warnings=[
            *cautions,
            *targets.cautions(under_target, cohort.context),
            *choosing.unreachable(reruns),
        ],
    )


def _corrected(
    apparent: list[float], optimism: list[float], held_out: list[float], prevalence: float
) -> dict[str, Any]:
    """Every figure, from the sensitivity and specificity in each of these three forms."""
    corrected = [rate - excess for rate, excess in zip(apparent, optimism, strict=True)]
    forms = [stats.rates.implied(rates, prevalence) for rates in (apparent, corrected, held_out)]
    excess = {"sensitivity": optimism[0], "specificity": optimism[1], "youden_j": sum(optimism)}
    return {
        name: Corrected(
            apparent=finite(forms[0][name]),
            optimism=finite(excess.get(name, forms[0][name] - forms[1][name])),
            corrected=finite(forms[1][name]),
            held_out=finite(forms[2][name]),
        )
        for name in forms[0]
    }


def narrate(result: OptimismCorrect, context: Context) -> list[str]:
    if result.rule in TRIVIAL:
        return [
            f"The rule with {result.options.aim} is to {result.rule}. That uses no cutoff of "
            f"{context.score.name}, so there is none to correct."
        ]
    sensitivity, specificity, youden = result.sensitivity, result.specificity, result.youden_j
    rule = f"The rule with {result.options.aim}, {result.rule},"
    apparent = points.bare_rates_phrase(sensitivity.apparent, specificity.apparent)
    if youden.corrected is None:
        answer = [f"{rule} has apparent {apparent}, which cannot be corrected on these data."]
    else:
        expected = points.bare_rates_phrase(sensitivity.corrected, specificity.corrected)
        answer = [
            f"{rule} can be expected to have {expected}"
            f" on new cases, against an apparent {wording.percent(sensitivity.apparent)} and "
            f"{wording.percent(specificity.apparent)}.",
            f"Its Youden index goes from {wording.number(youden.apparent)} to "
            f"{wording.number(youden.corrected)}, an optimism of "
            f"{wording.number(youden.optimism)}.",
        ]
    if youden.held_out is not None:
        held_out = points.bare_rates_phrase(sensitivity.held_out, specificity.held_out)
        answer.append(
            "Choosing the cutoff on four fifths of the rows and testing it on the rest gives "
            f"{held_out} on average (Youden index "
            f"{wording.number(youden.held_out)}); the bootstrap tends to correct too little, "
            "and this check is the less biased but the noisier."
        )
    return [
        *answer,
        *notices.told(
            result.warnings, "no_clear_signal", "perfect_separation", "target_unreachable"
        ),
        *_target(result, context),
        *targets.assured_sentences(result, result.options, result.rule),
        *targets.rate_sentences(
            result, result.options, f"{context.score.name} detects {context.positive}"
        ),
        *notices.told(result.warnings, "sparse_region"),
        *choosing.variation_sentence(
            result.cutoff_interval, result.cutoff_interval_rules, result.confidence
        ),
        SCOPE,
    ]


def _target(result: OptimismCorrect, context: Context) -> list[str]:
    if result.criterion not in {"min_ppv", "min_npv"}:
        return []
    name = result.criterion.removeprefix("min_").upper()
    figure = result.figures()[name]
    if figure.corrected is None:
        return []
    return [
        f"At {points.prevalence_phrase(result.prevalence, context)}, its {name} goes from "
        f"{wording.percent(figure.apparent)} to {wording.percent(figure.corrected)}."
    ]


def cards(result: OptimismCorrect, context: Context) -> list[Card]:
    def cells(name: str, figure: Corrected) -> list[str]:
        style: wording.Formatter = wording.number if name == "Youden J" else wording.percent
        return [
            name,
            *map(style, (figure.apparent, figure.optimism, figure.corrected, figure.held_out)),
        ]

    drawn = {
        name: [figure.apparent, figure.corrected, figure.held_out]
        for name, figure in list(result.figures().items())[:3]
    }
    return [
        TableCard(
            id="optimism",
            title=f"Figures of {result.rule}",
            interpretation="Apparent figures are those of the rows on which the cutoff was chosen. "
            f"PPV and NPV are at {points.prevalence_phrase(result.prevalence, context)}.",
            columns=["Figure", "Apparent", "Optimism", "Corrected", "Held out"],
            rows=[cells(name, figure) for name, figure in result.figures().items()],
            key=True,
        ),
        ChartCard(
            id="optimism_chart",
            title="Optimism, and the spread of the cutoff",
            interpretation=f"In {wording.percent(result.same_rule_share)} of resamples, the "
            "chosen cutoff flags the same rows as this one."
            if result.same_rule_share is not None
            else "A class is too small to resample.",
            spec=lambda: charts.optimism.shrinkage(
                drawn, result.trace, result.chosen, result.rechosen
            ),
        ),
        _method(result, context),
    ]


def _method(result: OptimismCorrect, context: Context) -> MethodCard:
    opening = f"The cutoff with {result.options.aim} was chosen. A class is too small to resample."
    closing, citations = targets.method(result, result.options)
    if result.same_rule_share is not None:
        opening = (
            f"The choice of the cutoff with {result.options.aim} was repeated in each resample, "
            "taking the most sensitive of any ties and the midpoint between neighbouring values. "
            "Optimism is the mean of a rule's figure in its resample minus that in the data. "
            "Held-out figures are means over as many stratified 80/20 splits. Predictive values "
            "follow from sensitivity and specificity by Bayes' rule. "
            + methods.level_sentence(result.confidence)
        )
        citations = [papers.HARRELL, *citations]
    return methods.card(
        result,
        context,
        opening,
        closing=closing,
        citations=[*citations, *([papers.YOUDEN] if result.criterion == "youden" else [])],
        resamples=result.options.resamples,
        assumptions=[*methods.assumptions(context), "New cases come from the same population."],
        limits=[SCOPE, "Corrected figures are estimates too, as uncertain as the apparent ones."],
    )


analysis = Analysis(
    name="optimism_correct",
    title="Optimism of a chosen cutoff",
    description="How will a cutoff chosen on these rows do on new cases? Repeats the whole choice "
    "(any criterion of optimal_cutoff) in resamples and 80/20 splits, and gives apparent, "
    "corrected and held-out sensitivity, specificity and Youden index. It corrects only the choice "
    "of cutoff, not the overfitting of a model trained on these rows. With a separate validation "
    "set, use evaluate_cutoff on that instead.",
    roles=Columns,
    options=CutoffOptions,
    result=OptimismCorrect,
    compute=compute,
    narrate=narrate,
    cards=cards,
    numerics=stats,
)
