"""One rule in each subgroup: its rates, whom it flags, and whether they differ or drift."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

from rocwise.plugin import Estimate
from rocwise_analyses import stats
from rocwise_analyses.evaluate_cutoff import ranges
from rocwise_analyses.evaluate_cutoff.options import Options
from rocwise_analyses.evaluate_cutoff.result import RATES, SubgroupRates
from rocwise_analyses.evaluate_cutoff.rules import Rule
from rocwise_analyses.shared.subgroups import Subgroups


def measure(
    groups: Subgroups, sample: stats.Sample, rule: Rule, options: Options
) -> dict[str, Any]:
    """The fields of the result that `group` fills."""
    if not groups.samples:
        return {"subgroups": [], "n_subgroups": 0, "heterogeneity": {}}
    tests = {
        name: ranges.as_test(each, each.scores[0] >= rule.threshold)
        for name, each in groups.samples.items()
    }
    reference = max(tests, key=lambda name: sum(tests[name].cases))
    flags = {name: _flags(test, options) for name, test in tests.items()}
    figures = {
        name: _row(test, flags[name], options)
        | _ratios(flags[name], flags[reference], groups.are_independent and name != reference)
        for name, test in tests.items()
    }
    shares = {
        rate: {name: _shares(each)[side] for name, each in tests.items() if each.units[side] > 1}
        for side, rate in enumerate(RATES)
        if sample.cases[side]
    }
    differ = partial(stats.hypothesis.homogeneity.of_shares, conventional=options.conventional)
    heterogeneity = {
        rate: groups.test(partial(differ, [*each.values()])) for rate, each in shares.items()
    }
    if groups.places and not options.prevalence:
        shares["flagged_share"] = {
            name: stats.design.proportions.Proportion.of(each.design.uncensored, each.scores[0] > 0)
            for name, each in tests.items()
        }
    drifts = partial(stats.hypothesis.trend.of_shares, confidence=options.confidence)
    return {
        "subgroups": groups.rows(SubgroupRates, figures),
        "n_subgroups": len(figures),
        "heterogeneity": heterogeneity,
        "reference": reference,
        "trend": {
            rate: trend for rate, each in shares.items() if (trend := groups.trend(each, drifts))
        },
    }


def rates(test: stats.Sample, options: Options) -> dict[str, Estimate]:
    """Each has an interval if its own class allows one."""
    found = zip(RATES, _shares(test), test.units, strict=True)
    return {
        name: Estimate.of(*ranges.interval(share, units, options)) for name, share, units in found
    }


def _row(test: stats.Sample, flags: list[stats.Interval], options: Options) -> dict[str, Any]:
    cases = test.curve.cases_at(int(test.curve.points_of(1)))
    share, ppv = (Estimate.of(*each) for each in flags)
    counts = {"tp": cases.tp, "fp": cases.fp}
    return {**counts, **rates(test, options), "flagged_share": share, "ppv": ppv}


def _ratios(
    own: list[stats.Interval], theirs: list[stats.Interval], is_apart: bool
) -> dict[str, Estimate]:
    """They have intervals only if the two groups share no cases."""
    flagged, ppv = (
        Estimate.of(*each) if is_apart else Estimate.of(each.estimate)
        for each in map(stats.cutoff.rates.between_groups, own, theirs)
    )
    return {"flagged_ratio": flagged, "ppv_ratio": ppv}


def _shares(test: stats.Sample) -> list[stats.design.proportions.Proportion]:
    """Behind its sensitivity and its specificity."""
    tp, fp, tn, fn = stats.design.proportions.table_at(test, int(test.curve.points_of(1)))
    return [stats.design.proportions.Proportion(*pair) for pair in ((tp, fn), (tn, fp))]


def _flags(test: stats.Sample, options: Options) -> list[stats.Interval]:
    """The share flagged, and the PPV."""
    if options.prevalence and not all(test.cases):
        return [stats.Interval(math.nan)] * 2
    return [ranges.share(test, options), ranges.rates(test, options).ppv]
