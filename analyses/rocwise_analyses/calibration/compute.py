"""The options of calibration, its figures and its warnings."""

from __future__ import annotations

from dataclasses import replace

from rocwise.plugin import Cohort, Estimate, InputError, IntervalOptions, Notice, wording
from rocwise_analyses import stats
from rocwise_analyses.calibration.result import Calibration, RiskGroup
from rocwise_analyses.common import notices, probabilities, samples
from rocwise_analyses.common.trace import Trace


class Options(IntervalOptions):
    percent: probabilities.Percent = False


def compute(cohort: Cohort, options: Options) -> Calibration:
    context = cohort.context
    risks = probabilities.risks(cohort, options.percent)
    sample = replace(samples.sample_of(cohort), scores=risks)
    forecast = stats.calibration.Forecast(sample, options.confidence)
    if not len(forecast.cells.log_odds):
        raise InputError(
            f"`{context.score.name}` gives only risks of 0 and 1, so it is a predicted label. Map "
            "the probability behind it as the score, or use evaluate_cutoff."
        )
    intercept, slope = Estimate.of(*forecast.intercept()), Estimate.of(*forecast.slope())
    rate = sample.cases[0] / sum(sample.cases)
    auc = stats.areas.AUC.of(sample.curve)
    brier, baseline = forecast.brier(), rate * (1 - rate)
    certain, wrong = forecast.certain
    of_score = notices.of_score(Trace.of(sample, context.score), auc, context)
    return Calibration(
        observed_over_expected=Estimate.of(*forecast.observed_over_expected()),
        observed_rate=rate,
        mean_predicted=forecast.expected / sum(sample.cases),
        intercept=intercept,
        slope=slope,
        brier=Estimate.of(*brier),
        brier_baseline=baseline,
        scaled_brier=1 - brier.estimate / baseline,
        auc=auc,
        n_certain=certain,
        n_certain_wrong=wrong,
        risk_groups=[
            RiskGroup(**group._asdict() | {"observed": Estimate.of(*group.observed)})
            for group in stats.reliability.groups(forecast)
        ],
        confidence=options.confidence,
        forecast=forecast,
        warnings=[
            *(notice for notice in of_score if notice.code != "binary_score"),
            *_certain(certain, wrong),
            *_not_estimable(forecast.cells, intercept, slope),
        ],
    )


def _certain(certain: int, wrong: int) -> list[Notice]:
    if not certain:
        return []
    message = f"A risk of exactly 0 or 1 was given to {wording.count(certain, 'case')}"
    if wrong:
        message += (
            f", and {wrong:,} had the opposite outcome, so that certainty was too extreme. Such "
            "risks have no log-odds: the intercept and slope leave them out, and so flatter the "
            "model. The other figures count them."
        )
    else:
        message += (
            ", rightly. Such risks have no log-odds, so the intercept and slope leave them out. "
            "The other figures count them."
        )
    return [Notice(code="certain_predictions", message=message)]


def _not_estimable(
    cells: stats.logistic.Cells, intercept: Estimate, slope: Estimate
) -> list[Notice]:
    figures = {"intercept": intercept, "slope": slope}
    if not (missing := [name for name, figure in figures.items() if figure.estimate is None]):
        return []
    reason = "the logistic fit did not converge"
    if not (cells.events.any() and cells.others.any()):
        reason = "the risks between 0 and 1 all belong to one class"
    elif len(cells.log_odds) == 1:
        reason = "the risks between 0 and 1 are all the same"
    elif intercept.estimate is not None and not cells.overlap:
        reason = "the risks of the two classes do not overlap, so the best fit is infinitely steep"
    message = f"No calibration {wording.listing(missing, 'or')} can be given: {reason}."
    return [Notice(code="not_estimable", message=message)]
