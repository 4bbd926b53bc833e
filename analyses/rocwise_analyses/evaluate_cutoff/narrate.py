"""The narrative of evaluate_cutoff."""

from rocwise.plugin import Advice, Context, Estimate, wording
from rocwise_analyses.evaluate_cutoff.result import EvaluateCutoff, Expected
from rocwise_analyses.shared import methods, notices, points, subgroups
from rocwise_analyses.shared.points import Point


def narrate(result: EvaluateCutoff, context: Context) -> list[str]:
    answer = _three_zones if result.zones else _two_tests if result.paired else _one_rule
    if result.is_tabled:
        answer = _many_tests if result.pairs else _many_cutoffs
    if not result.in_practice:
        return (
            _one_class(result, context)
            + _indeterminate(result)
            + subgroup_verdicts(result, context)
        )
    return [
        *answer(result, context),
        *_indeterminate(result),
        *_at_cutoff(result),
        *notices.told(result.warnings, "perfect_separation"),
        *subgroup_verdicts(result, context),
        *subgroups.at_one_prevalence(result.prevalence, context),
    ]


def expected_sentence(result: EvaluateCutoff, context: Context) -> str:
    first, last = result.in_practice[0].expected, result.in_practice[-1].expected
    fate = "have the event by then" if context.follow_up else f"be {context.positive}"
    tested = f"Of {first.tested:,} tested, {first.positive:,} would {fate}"
    if result.zones:
        return (
            f"{tested}: {first.fn:,} of them would be wrongly ruled out and {last.tp:,} ruled in, "
            f"as would {last.fp:,} of the other {first.negative:,}."
        )
    if result.paired:
        one, other = (scale.name for scale in context.scores)
        return f"{tested}: {one} would {_errors(first)}, and {other} would {_errors(last)}."
    return (
        f"{tested}: the rule would find {first.tp:,} of them and miss {first.fn:,}, and of the "
        f"other {first.negative:,} it would wrongly flag {first.fp:,} and clear {first.tn:,}."
    )


def paired_verdicts(result: EvaluateCutoff, context: Context) -> list[str]:
    first, second = (scale.name for scale in context.scores)
    sentences, is_unclear = [], False
    for name, rate in result.paired.items():
        gap = f"{percentage_points(rate.difference)} percentage points"
        if rate.p_value is None:
            sentences.append(f"In {name}, {first} minus {second} is {gap}.")
            continue
        verdict = f"There is no clear difference in {name}"
        if rate.p_value < 1 - result.confidence:
            verdict = (
                f"{first if (rate.difference.estimate or 0) > 0 else second} has the higher {name}"
            )
        else:
            is_unclear = True
        sentences.append(
            f"{verdict} ({wording.p_value(rate.p_value)}): {first} minus {second} is {gap}."
        )
    if is_unclear:
        sentences.append("A large p does not show that the tests are alike: see the interval.")
    return sentences


def subgroup_verdicts(result: EvaluateCutoff, context: Context) -> list[str]:
    verdicts = [
        subgroups.verdict(
            name,
            test,
            result.confidence,
            context,
            {row.name: getattr(row, name) for row in result.subgroups},
            wording.percent,
        )
        for name, test in result.heterogeneity.items()
    ]
    flagged = subgroups.by_name(result.subgroups, "flagged_share")
    if context.group_places and (span := subgroups.span(flagged, wording.percent)):
        verdicts.append(f"The share flagged {span}.")
    for name, trend in result.trend.items():
        if trend.p_value < 1 - result.confidence:
            subject = "the share flagged" if name == "flagged_share" else name
            verdicts += subgroups.trend_sentences(subject, trend, result.confidence, context)
    return verdicts


def pair_verdicts(result: EvaluateCutoff) -> list[str]:
    sentences = []
    for rate in result.rates:
        leads = [
            " over ".join(
                [each.first, each.second][:: 1 if (each.difference.estimate or 0) > 0 else -1]
            )
            for each in result.pairs
            if each.rate == rate
            and each.p_adjusted is not None
            and each.p_adjusted < 1 - result.confidence
        ]
        sentences.append(
            f"The clear leads in {rate} are {wording.listing(leads, most=6)}."
            if leads
            else f"No two differ clearly in {rate}, which does not show that they are alike."
        )
    return [*sentences, "That allows for the number of pairs."]


def percentage_points(difference: Estimate) -> str:
    return _percent(difference).replace("%", "")


def _one_class(result: EvaluateCutoff, context: Context) -> list[str]:
    (rate,), cases = result.rates, methods.cases_phrase(context)
    rules = (
        f"{_rule(point)} has {rate} {_percent(getattr(point, rate))}"
        for point in result.every_point
    )
    lacking = "specificity" if rate == "sensitivity" else "sensitivity"
    return [
        f"{_detecting(context)}, the rule {', and '.join(rules)}, in {cases}.",
        *(paired_verdicts(result, context) if result.paired else []),
        *(pair_verdicts(result) if result.pairs else []),
        f"With only one class, {lacking} and predictive values are unknown, so this cannot show "
        "that a rule is of any use.",
    ]


def _one_rule(result: EvaluateCutoff, context: Context) -> list[str]:
    point = result.point
    sentences = [
        f"{_detecting(context)}, the rule {_rule(point)} has {points.rates_phrase(point)}.",
        points.flags_sentence(point, context),
    ]
    if not (point.tp + point.fp and point.tn + point.fn):
        return sentences
    return [
        *sentences,
        *_against_chance(point),
        points.predictive_sentence(point, result, context),
        *_in_practice(result, context),
    ]


def _two_tests(result: EvaluateCutoff, context: Context) -> list[str]:
    first, second = result.every_point
    return [
        f"{_detecting(context)}, the rule {_rule(first)} has {points.rates_phrase(first)}; on the "
        f"same cases, {_rule(second)} has {points.rates_phrase(second)}.",
        *paired_verdicts(result, context),
        *_in_practice(result, context),
    ]


def _many_tests(result: EvaluateCutoff, context: Context) -> list[str]:
    rules = (f"{_rule(point)} has {points.rates_phrase(point)}" for point in result.every_point)
    return [
        f"{_detecting(context)}, on the same cases, {'; '.join(rules)}.",
        *pair_verdicts(result),
    ]


def _many_cutoffs(result: EvaluateCutoff, context: Context) -> list[str]:
    ranked = sorted(
        zip(result.rules, result.every_point, strict=True), key=lambda both: both[0].edge
    )
    (_, loosest), *_, (_, strictest) = ranked
    filled = [each for each in result.ranges if each.n_positive + each.n_negative]
    ends = [
        f"{points.ratio_phrase(each.likelihood_ratio)} where {each.rule}"
        for each in (filled[:1] + filled[1:][-1:])
    ]
    return [
        f"{_detecting(context)}, the loosest of {len(ranked)} rules, {_rule(loosest)}, has "
        f"{points.rates_phrase(loosest)}; the strictest, {_rule(strictest)}, has "
        f"{points.rates_phrase(strictest)}.",
        f"The likelihood ratio is {wording.listing(ends)}.",
    ]


def _in_practice(result: EvaluateCutoff, context: Context) -> list[str]:
    if result.prevalence is None:
        return []
    return [
        f"At a prevalence of {wording.level(result.prevalence)}, "
        f"o{expected_sentence(result, context).removeprefix('O')}"
    ]


def _indeterminate(result: EvaluateCutoff) -> list[str]:
    if (unclear := result.indeterminate) is None:
        return []
    worst, best = (
        wording.listing(f"{rate} {_percent(getattr(each, rate))}" for rate in result.rates)
        for each in (unclear.worst, unclear.best)
    )
    cases = wording.count(unclear.n_positive + unclear.n_negative, "indeterminate result")
    return [
        f"That leaves out {cases}, {wording.percent(unclear.share.estimate)} of all. Counted as "
        f"wrong they give {worst}; as right, {best}."
    ]


def _three_zones(result: EvaluateCutoff, context: Context) -> list[str]:
    (rule_out, rule_in), (low, grey, high) = result.every_point, result.zones
    risks = [
        f"{_percent(zone.risk)} {where}"
        for zone, where in (
            (low, "if ruled out"),
            (grey, "in the grey zone"),
            (high, "if ruled in"),
        )
        if zone.risk.estimate is not None
    ]
    return [
        f"{_detecting(context)}, ruling out when {low.rule} has sensitivity "
        f"{_percent(rule_out.sensitivity)}, and ruling in when {high.rule} has specificity "
        f"{_percent(rule_in.specificity)}.",
        f"At {points.prevalence_phrase(result, context)}, {_percent(grey.share)} of "
        "cases fall in the grey zone between the two.",
        f"The risk of {context.positive} is {wording.listing(risks)}.",
        *_in_practice(result, context),
    ]


def _against_chance(point: Point) -> list[str]:
    ratio = point.lr_positive
    if (point.youden_j or 0) <= 0:
        return ["That is no better than flagging cases at random."]
    if ratio.low is None or ratio.low > 1:
        return []
    return [
        "The data do not show that this beats flagging cases at random: its positive likelihood "
        f"ratio may be as low as {wording.ratio(ratio.low)}."
    ]


def _at_cutoff(result: EvaluateCutoff) -> list[str]:
    """Guidelines differ on "over" and "at least", which matters only where scores are equal."""
    ties = [
        f"{wording.count(each.n_at_cutoff, 'case')} with {rule.trace.scale.name} exactly "
        f"{wording.exact(point.cutoff)}"
        for rule, point, each in zip(
            result.rules, result.every_point, result.in_practice, strict=True
        )
        if each.n_at_cutoff and point.cutoff is not None and rule.trace.curve.last > 2
    ]
    if not ties or result.rules[0].strict:
        return []
    return [
        f"A score equal to the cutoff meets it ({wording.listing(ties)}).",
        Advice("Set `strict` if a score equal to the cutoff should not meet it."),
    ]


def _detecting(context: Context) -> str:
    return f"For detecting {context.outcome}"


def _rule(point: Point) -> str:
    """A rule on levels is a clause, which needs setting off."""
    return f'"{point.rule}"' if point.cutoff is None else point.rule


def _errors(expected: Expected) -> str:
    return f"miss {expected.fn:,} and raise {wording.count(expected.fp, 'false alarm')}"


def _percent(figure: Estimate) -> str:
    return wording.interval(figure, wording.percent)
