"""Applies the rules, and finds what follows from their counts."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any, get_args

from rocwise.plugin import Cohort, Context, Estimate, Notice, finite, wording
from rocwise_analyses import stats
from rocwise_analyses.evaluate_cutoff.options import Options
from rocwise_analyses.evaluate_cutoff.result import (
    RATES,
    EvaluateCutoff,
    Expected,
    InPractice,
    PairedRate,
    Predictive,
    SubgroupRates,
    Zone,
    ZoneName,
)
from rocwise_analyses.evaluate_cutoff.rules import Rule, rules_of
from rocwise_analyses.shared import incidence, notices, points, samples
from rocwise_analyses.shared.incidence import Incidence
from rocwise_analyses.shared.subgroups import Subgroups
from rocwise_analyses.shared.trace import Trace

PREVALENCES = [0.001, 0.01, 0.05, 0.1, 0.2, 0.5]
DRAWN_PREVALENCES = [(step / 50) ** 2 for step in range(1, 50)] + [0.98, 0.99, 0.999]
# "Of 1,000 tested" becomes 10,000 or more, until each class has this many.
FEWEST_EXPECTED = 10


def compute(cohort: Cohort, options: Options) -> EvaluateCutoff:
    context, sample = cohort.context, samples.sample_of(cohort)
    rules = rules_of(sample, options, context)
    found = [
        points.point_at(
            sample,
            rule.point,
            rule.cut,
            options.prevalence,
            options.confidence,
            rule.score,
            rule.threshold,
        )
        for rule in rules
    ]
    groups = Subgroups.of(cohort, sample)
    figures = {name: _subgroup(each, rules[0], options) for name, each in groups.samples.items()}
    rows = groups.rows(SubgroupRates, figures)
    sides = {name: side for side, name in enumerate(RATES) if sample.cases[side]}
    tests = {
        name: groups.test(partial(_heterogeneity, groups, rules[0], side, options))
        for name, side in sides.items()
        if rows
    }
    has_both = all(sample.cases)
    aucs = [stats.roc.areas.AUC.of(curve) for curve in sample.curves if has_both]
    return EvaluateCutoff(
        confidence=options.confidence,
        **points.prevalences(sample, options.prevalence),
        point=found[0],
        second_point=found[1] if found[1:] else None,
        in_practice=[_in_practice(sample, rule, options) for rule in rules if has_both],
        incidence=_incidence(sample, rules, options),
        aucs=aucs,
        score_ranges={rule.trace.scale.name: _range(rule.trace) for rule in rules},
        zones=_zones(sample, rules, options) if options.rule_in is not None else [],
        paired={
            name: _paired(sample, rules, side, options)
            for name, side in sides.items()
            if context.scores[1:]
        },
        subgroups=rows,
        n_subgroups=len(rows),
        heterogeneity=tests,
        rules=rules,
        warnings=[
            *_out_of_range(rules),
            *(_of_scores(rules, aucs, context) if has_both else []),
            *groups.warnings,
        ],
    )


def _in_practice(sample: stats.Sample, rule: Rule, options: Options) -> InPractice:
    rates = stats.cutoff.rates.rates_at(sample, rule.point, None, options.confidence, rule.score)

    def at(prevalence: float) -> Predictive:
        ppv, npv = stats.cutoff.rates.predictive_values(
            rates.lr_positive, rates.lr_negative, prevalence
        )
        return Predictive(prevalence=prevalence, ppv=Estimate.of(*ppv), npv=Estimate.of(*npv))

    given = [options.prevalence] if options.prevalence else []
    return InPractice(
        n_at_cutoff=sample.frequency[sample.scores[rule.score] == rule.edge].sum(),
        expected=_expected(
            sample.curves[rule.score].confusion(rule.point), options.prevalence or sample.prevalence
        ),
        by_prevalence=[*map(at, sorted({*PREVALENCES, *given}))],
        drawn=[*map(at, DRAWN_PREVALENCES)],
    )


def _expected(found: stats.Confusion, prevalence: float) -> Expected:
    tested = 1000
    while round(tested * min(prevalence, 1 - prevalence)) < FEWEST_EXPECTED:
        tested *= 10
    positive = round(tested * prevalence)
    negative = tested - positive
    tp = round(positive * found.tp / found.positives)
    fp = round(negative * found.fp / found.negatives)
    counts = {"tp": tp, "fn": positive - tp, "fp": fp, "tn": negative - fp}
    return Expected(tested=tested, positive=positive, negative=negative, **counts)


def _incidence(sample: stats.Sample, rules: list[Rule], options: Options) -> Incidence | None:
    if sample.follow_up is None or not rules[1:]:
        return incidence.of_rule(sample, rules[0].point, options.confidence, rules[0].threshold)
    if options.rule_in is not None:
        names = map(str.capitalize, get_args(ZoneName))
        sides = dict(reversed([*zip(names, _zone_members(sample, rules), strict=True)]))
    else:
        sides = {}
        for name, rule in zip(("First", "Second"), rules, strict=True):
            flagged = sample.scores[rule.score] >= rule.threshold
            sides |= {f"{name}, flagged": flagged, f"{name}, not": ~flagged}
    return incidence.of_sides(sample, sides, options.confidence)


def _zone_members(sample: stats.Sample, rules: list[Rule]) -> list[stats.Bools]:
    not_out, is_in = (sample.scores[0] >= rule.threshold for rule in rules)
    return [~not_out, not_out & ~is_in, is_in]


def _zones(sample: stats.Sample, rules: list[Rule], options: Options) -> list[Zone]:
    (rule_out, rule_in), members = rules, _zone_members(sample, rules)
    between = f"{rule_out.words(flagged=True)} and {rule_in.words(flagged=False)}"
    words = rule_out.words(flagged=False), between, rule_in.words(flagged=True)
    return [
        _zone(name, rule, replace(sample, scores=[member.astype(float)]), options)
        for name, rule, member in zip(get_args(ZoneName), words, members, strict=True)
    ]


def _zone(name: ZoneName, rule: str, sample: stats.Sample, options: Options) -> Zone:
    """The sample's score is 1 in the zone, so a zone's figures are those of a test for it."""
    point, prevalence = int(sample.curve.points_of(1)), options.prevalence
    rates = stats.cutoff.rates.rates_at(sample, point, prevalence, options.confidence)
    return Zone(
        name=name,
        rule=rule,
        n_positive=sample.curve.cases_at(point).tp,
        n_negative=sample.curve.cases_at(point).fp,
        share=Estimate.of(*_share(sample, options)),
        risk=Estimate.of(*rates.ppv),
        likelihood_ratio=Estimate.of(*rates.lr_positive),
    )


def _share(sample: stats.Sample, options: Options) -> stats.Interval:
    """Of all who are tested, those in the zone."""
    member = sample.scores[0] > 0
    if prevalence := options.prevalence:
        found = stats.cutoff.paired_rates.between(
            sample, member, member & False, steps=1, of_class=True
        )
        band = found.weighted((prevalence, 1 - prevalence), options.confidence, nested=True)
        return band.at(0).map(lambda end: min(max(end, 0), 1))
    share = stats.design.proportions.Proportion.of(sample.design.uncensored, member)
    return _interval(share, min(sample.units), options)


def _interval(
    share: stats.design.proportions.Proportion, units: int, options: Options
) -> stats.Interval:
    if units < 2:
        return stats.Interval(share.value)
    return share.interval(options.confidence)


def _paired(sample: stats.Sample, rules: list[Rule], side: int, options: Options) -> PairedRate:
    first, second = (sample.scores[rule.score] >= rule.threshold for rule in rules)
    shift = stats.cutoff.paired_rates.within_class(sample, first, second, side)
    if side:  # to flag a negative is to get it wrong
        shift = shift.reversed()
    difference, p_value = shift.mcnemar(options.confidence, options.conventional)
    # To be right is to flag a positive, or to spare a negative.
    only_first, only_second = (
        sample.cases_among((own != other) & (own != side))[side]
        for own, other in ((first, second), (second, first))
    )
    return PairedRate(
        difference=Estimate.of(*difference),
        only_first=only_first,
        only_second=only_second,
        p_value=finite(p_value),
    )


def _shares(group: stats.Sample, rule: Rule) -> list[stats.design.proportions.Proportion]:
    """Behind its sensitivity and its specificity."""
    tp, fp, tn, fn = stats.design.proportions.table_at(
        group, int(group.curve.points_of(rule.threshold))
    )
    return [
        stats.design.proportions.Proportion(tp, fn),
        stats.design.proportions.Proportion(tn, fp),
    ]


def _subgroup(group: stats.Sample, rule: Rule, options: Options) -> dict[str, Any]:
    shares = _shares(group, rule)
    sensitivity, specificity = (
        Estimate.of(*_interval(share, units, options))
        for share, units in zip(shares, group.units, strict=True)
    )
    cases = group.curve.cases_at(int(group.curve.points_of(rule.threshold)))
    return {"tp": cases.tp, "fp": cases.fp, "sensitivity": sensitivity, "specificity": specificity}


def _heterogeneity(
    groups: Subgroups, rule: Rule, side: int, options: Options
) -> stats.Joint | None:
    shares = [_shares(each, rule)[side] for each in groups.samples.values() if each.units[side] > 1]
    return stats.hypothesis.homogeneity.of_shares(shares, options.conventional)


def _range(trace: Trace) -> list[str]:
    sign = trace.scale.sign
    ends = trace.curve.values[[-1, 0]].tolist()[::sign]
    return [trace.word(end) or wording.exact(sign * end) for end in ends]


def _out_of_range(rules: list[Rule]) -> list[Notice]:
    messages = []
    for rule in rules:
        trace, scale = rule.trace, rule.trace.scale
        # Where all are of one class, a rule that gets them all right is no sign of wrong units.
        is_all_right = not (trace.curve.negatives if rule.point else trace.curve.positives)
        if 0 < rule.point < trace.curve.last or is_all_right:
            continue
        low, high = _range(trace)
        messages.append(
            f"{'Every' if rule.point else 'No'} case meets the rule {rule.cut.rule}, since "
            f"{scale.name} runs from {low} to {high} here. Check that the cutoff is "
            f"{'the level that was meant' if scale.ordinal else 'in the same units as the score'}."
        )
    return notices.listed({"cutoff_out_of_range": " ".join(messages)} if messages else {})


def _of_scores(rules: list[Rule], aucs: list[float], context: Context) -> list[Notice]:
    traces = {rule.score: rule.trace for rule in rules}.values()
    found = notices.of_scores([*zip(traces, aucs, strict=True)], context)
    # A yes/no test is at home here.
    return [notice for notice in found if notice.code != "binary_score"]
