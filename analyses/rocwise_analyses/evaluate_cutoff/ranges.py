"""The ranges between several cutoffs. Each is judged as a test for lying in it."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import get_args

from rocwise.plugin import Estimate
from rocwise_analyses import stats
from rocwise_analyses.evaluate_cutoff.options import Options
from rocwise_analyses.evaluate_cutoff.result import Range, Zone, ZoneName
from rocwise_analyses.evaluate_cutoff.rules import Rule


def members(sample: stats.Sample, rules: list[Rule]) -> dict[str, stats.Bools]:
    """The rows of each range by its condition, from the least suspect."""
    rules = sorted(rules, key=lambda rule: rule.edge)
    flagged = {rule: sample.scores[0] >= rule.threshold for rule in rules}
    inner = {
        f"{loose.words(flagged=True)} and {strict.words(flagged=False)}": flagged[loose]
        & ~flagged[strict]
        for loose, strict in pairwise(rules)
    }
    return {
        rules[0].words(flagged=False): ~flagged[rules[0]],
        **inner,
        rules[-1].words(flagged=True): flagged[rules[-1]],
    }


def between(sample: stats.Sample, rules: list[Rule], options: Options) -> list[Range]:
    return [
        _range(rule, as_test(sample, rows), options)
        for rule, rows in members(sample, rules).items()
    ]


def zones(sample: stats.Sample, rules: list[Rule], options: Options) -> list[Zone]:
    found = zip(get_args(ZoneName), between(sample, rules, options), strict=True)
    return [Zone(name=name, **dict(each)) for name, each in found]


def as_test(sample: stats.Sample, rows: stats.Bools) -> stats.Sample:
    """With a score of 1 in these rows, and 0 elsewhere."""
    return replace(sample, scores=[rows.astype(float)])


def rates(test: stats.Sample, options: Options) -> stats.cutoff.rates.Rates:
    point = int(test.curve.points_of(1))
    return stats.cutoff.rates.rates_at(
        test, point, options.prevalence, options.confidence, exact=options.is_exact
    )


def share(test: stats.Sample, options: Options) -> stats.Interval:
    """Of all who are tested, those with a score of 1."""
    member = test.scores[0] > 0
    if prevalence := options.prevalence:
        found = stats.cutoff.paired_rates.between(
            test, member, member & False, steps=1, of_class=True
        )
        band = found.weighted((prevalence, 1 - prevalence), options.confidence, nested=True)
        return band.at(0).map(lambda end: min(max(end, 0), 1))
    own = stats.design.proportions.Proportion.of(test.design.uncensored, member)
    return interval(own, min(test.units) or max(test.units), options)


def interval(
    share: stats.design.proportions.Proportion, units: int, options: Options
) -> stats.Interval:
    if units < 2:
        return stats.Interval(share.value)
    return share.interval(options.confidence, options.is_exact)


def _range(rule: str, test: stats.Sample, options: Options) -> Range:
    found, cases = rates(test, options), test.curve.cases_at(int(test.curve.points_of(1)))
    return Range(
        rule=rule,
        n_positive=cases.tp,
        n_negative=cases.fp,
        share=Estimate.of(*share(test, options)),
        risk=Estimate.of(*found.ppv),
        likelihood_ratio=Estimate.of(*found.lr_positive),
    )
