"""The narrative of decision_curve."""

from rocwise.plugin import Advice, Context, wording
from rocwise_analyses.decision_curve.result import BenefitCurve, DecisionCurve, Difference, Span
from rocwise_analyses.shared import notices, points, probabilities, subgroups

MOST_SPANS = 4
CHOOSE_THRESHOLDS = Advice(
    "Only thresholds at which someone would really act matter: give them in `thresholds`, and "
    "choose them by the harms at stake, not from this curve."
)


def narrate(result: DecisionCurve, context: Context) -> list[str]:
    sentences = [
        *(verdict(curve, result) for curve in result.curves),
        *(lead(pair, result) for pair in result.differences),
        *_may_be_stray(result),
        _example(result, context),
        *subgroup_sentences(result, context),
        *probabilities.reading(context),
    ]
    sentences[0] = f"For {context.outcome}, a{sentences[0].removeprefix('A')}"
    if notices.told(result.warnings, "miscalibrated"):
        sentences.append(
            "The mean predicted risk is far from that prevalence, which costs benefit."
        )
    if not result.thresholds_given:
        sentences.append(CHOOSE_THRESHOLDS)
    return sentences


def verdict(curve: BenefitCurve, result: DecisionCurve) -> str:
    acting = f"Acting on {curve.name}"
    if not curve.better:
        text = (
            f"{acting} is no better than simply treating all or none, whichever does best, at "
            f"{_tried(result)}"
        )
    else:
        text = f"{acting} beats both treating all and treating none at {_at(curve.better)}"
        if curve.clearly_better == curve.better:
            text += ", clearly"
        elif curve.clearly_better:
            text += f", and clearly at {_spans(curve.clearly_better)}"
        elif curve.net_benefit[0].low is not None:
            text += ", but within chance"
    if curve.clearly_worse:
        text += f"; it is clearly worse than one of them at {_spans(curve.clearly_worse)}"
    return f"{text}."


def lead(pair: Difference, result: DecisionCurve) -> str:
    if pair.difference[0].low is None:
        return f"Whether {pair.first} and {pair.second} differ cannot be judged here."
    leads = [
        f"{ahead} has clearly more net benefit than {behind} at {_at(spans)}"
        for ahead, behind, spans in (
            (pair.first, pair.second, pair.first_better),
            (pair.second, pair.first, pair.second_better),
        )
        if spans
    ]
    if leads:
        return f"{', and '.join(leads)}."
    return (
        f"There is no clear difference between {pair.first} and {pair.second} at "
        f"{_tried(result)}, which does not show that they are equally good."
    )


def subgroup_sentences(result: DecisionCurve, context: Context) -> list[str]:
    if not (span := subgroups.span(result.by_subgroup(result.best))):
        return []
    own = subgroups.prevalence_remark(result.prevalence)
    return [
        f"By {context.group}, the net benefit of {result.curves[result.best].name} at a threshold "
        f"of {wording.level(result.thresholds[result.example])} {span}.{own}"
    ]


def _may_be_stray(result: DecisionCurve) -> list[str]:
    found = [span for curve in result.curves for span in curve.clearly_better + curve.clearly_worse]
    found += [
        span for pair in result.differences for span in pair.first_better + pair.second_better
    ]
    if result.n_thresholds > 1 and any(span.low == span.high for span in found):
        return ["Each threshold is judged alone, so a finding at just one of them may be chance."]
    return []


def _example(result: DecisionCurve, context: Context) -> str:
    at, curve = result.example, result.curves[result.best]
    benefit = wording.interval(curve.net_benefit[at], confidence=result.confidence)
    return (
        f"At a threshold of {wording.level(result.thresholds[at])} and "
        f"{points.prevalence_phrase(result, context)}, {curve.name} has a net benefit of "
        f"{benefit}, against {wording.number(result.treat_all[at])} for treating all."
    )


def _tried(result: DecisionCurve) -> str:
    low, high = map(wording.level, (result.thresholds[0], result.thresholds[-1]))
    if result.n_thresholds == 1:
        return f"a risk threshold of {low}"
    return f"any of the risk thresholds tried, from {low} to {high}"


def _at(spans: list[Span]) -> str:
    is_single = spans[0].low == spans[-1].high
    return f"{'a risk threshold' if is_single else 'risk thresholds'} of {_spans(spans)}"


def _spans(spans: list[Span]) -> str:
    words = [
        " to ".join(map(wording.level, sorted({span.low, span.high})))
        for span in spans[:MOST_SPANS]
    ]
    return wording.listing([*words, *(["some higher ones"] if spans[MOST_SPANS:] else [])])
