"""The options of calibration, its figures and its warnings."""

from __future__ import annotations

from dataclasses import replace

from rocwise.plugin import Cohort, Estimate, InputError, Notice, wording
from rocwise_analyses import stats
from rocwise_analyses.calibration.result import Calibration, RiskGroup
from rocwise_analyses.calibration.verdict import judge
from rocwise_analyses.common import notices, probabilities, samples
from rocwise_analyses.common.conventional import ConventionalOptions
from rocwise_analyses.common.subgroups import JointTest
from rocwise_analyses.common.trace import Trace

MOST_ROWS = 50_000_000
NOT_CONVERGED = "the logistic fit did not converge"


class Options(ConventionalOptions):
    percent: probabilities.Percent = False


def compute(cohort: Cohort, options: Options) -> Calibration:
    context = cohort.context
    samples.limit_rows(cohort, MOST_ROWS, "calibration")
    risks = probabilities.risks(cohort, options.percent)
    sample = replace(samples.sample_of(cohort), scores=risks)
    forecast = stats.calibration.Forecast(sample, options.confidence, options.conventional)
    if not len(forecast.cells.log_odds):
        raise InputError(
            f"`{context.score.name}` gives only risks of 0 and 1, so it is a predicted label. Map "
            "the probability behind it as the score, or use evaluate_cutoff."
        )
    intercept, slope = Estimate.of(*forecast.intercept()), Estimate.of(*forecast.slope())
    rate = sample.prevalence
    auc = stats.areas.AUC.of(sample.curve) if all(sample.cases) else None
    brier, baseline = forecast.brier(), rate * (1 - rate)
    certain, wrong = forecast.certain
    of_score = (
        [] if auc is None else notices.of_score(Trace.of(sample, context.score), auc, context)
    )
    groups = [
        RiskGroup(**group._asdict() | {"observed": Estimate.of(*group.observed)})
        for group in stats.reliability.groups(forecast)
    ]
    test = JointTest.of(stats.goodness_of_fit.test(forecast))
    verdict, faults = judge(test, intercept, slope, groups, options.confidence)
    fitted_here = notices.fitted_here(sample, [context.score.name])
    return Calibration(
        verdict="unknown" if fitted_here and not faults else verdict,
        faults=faults,
        test=test,
        observed_over_expected=Estimate.of(*forecast.observed_over_expected()),
        observed_rate=rate,
        mean_predicted=forecast.expected / sum(sample.cases),
        intercept=intercept,
        slope=slope,
        brier=Estimate.of(*brier),
        brier_baseline=baseline,
        scaled_brier=1 - brier.estimate / baseline if baseline else None,
        auc=auc,
        n_certain=certain,
        n_certain_wrong=wrong,
        risk_groups=groups,
        confidence=options.confidence,
        forecast=forecast,
        warnings=[
            *fitted_here,
            *(notice for notice in of_score if notice.code != "binary_score"),
            *_certain(certain, wrong),
            *_not_estimable(forecast, intercept, slope),
        ],
    )


def _certain(certain: int, wrong: int) -> list[Notice]:
    if not certain:
        return []
    outcome, effect = "rightly", ""
    if wrong:
        outcome, effect = f"and {wrong:,} had the opposite outcome", ", which flatters the model"
    message = (
        f"A risk of exactly 0 or 1 was given to {wording.count(certain, 'case')}, {outcome}. Such "
        f"risks have no log-odds, so the slope leaves them out{effect}; the other figures count "
        "them."
    )
    return [Notice(code="certain_predictions", message=message)]


def _not_estimable(
    forecast: stats.calibration.Forecast, intercept: Estimate, slope: Estimate
) -> list[Notice]:
    reasons = {}
    if not all(forecast.sample.cases):
        message = "No intercept or slope can be given: every case has the same outcome."
        return [Notice(code="not_estimable", message=message)]
    if intercept.estimate is None:
        reasons["intercept"] = NOT_CONVERGED
        if not 0 < forecast.rate_to_match < 1:
            reasons["intercept"] = "no shift of the risks between 0 and 1 matches the observed rate"
    if slope.estimate is None:
        reasons["slope"] = _why_no_slope(forecast.cells)
    message = " ".join(f"No {name} can be given: {why}." for name, why in reasons.items())
    return [Notice(code="not_estimable", message=message)] if message else []


def _why_no_slope(cells: stats.logistic.Cells) -> str:
    if not (cells.events.any() and cells.others.any()):
        return "the risks between 0 and 1 all belong to one class"
    if len(cells.log_odds) == 1:
        return "the risks between 0 and 1 are all the same"
    if not cells.overlap:
        return "the risks of the two classes do not overlap, so the best fit is infinitely steep"
    return NOT_CONVERGED
