"""What `group` adds to one curve: each group's AUC, and what they come to together."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from rocwise.plugin import Estimate
from rocwise_analyses import stats
from rocwise_analyses.roc_curve.options import Options
from rocwise_analyses.roc_curve.result import Pooled, SubgroupArea
from rocwise_analyses.shared.subgroups import Subgroups


def values(
    sample: stats.Sample,
    groups: Subgroups,
    measured: dict[str, stats.Measured],
    interval: Callable[[stats.Measured], stats.Interval],
    options: Options,
) -> dict[str, Any]:
    """Fields of the result. `measured` has the groups that hold both classes."""
    figures: dict[str, dict[str, Any]] = {name: {} for name in groups.samples}
    for name, each in measured.items():
        figures[name]["auc"] = Estimate.of(*interval(each))
    if groups.places and groups.samples:
        # One rate of sampling for all groups, so that each keeps a prevalence of its own.
        up, down = 1, 1
        if options.prevalence and not sample.design.censoring:
            up, down = stats.confusion.class_weights(*sample.masses, options.prevalence)
        indices = stats.hypothesis.trend.stability_indices([*groups.samples.values()], up / down)
        for own, index in zip(figures.values(), indices, strict=True):
            own["psi"] = index
    level = options.confidence, options.conventional
    found = {
        "subgroups": groups.rows(SubgroupArea, figures),
        "n_subgroups": len(groups.samples),
        "heterogeneity": groups.test_of(measured.values(), options.conventional),
        "trend": groups.trend(
            measured, partial(stats.hypothesis.trend.of_aucs, confidence=options.confidence)
        ),
    }
    if len(measured) > 1:
        found["adjusted_auc"] = Estimate.of(
            *stats.roc.groups.adjusted_auc(sample, groups.parts, *level)
        )
    if groups.are_independent and (
        pooled := stats.hypothesis.pooling.of_aucs([*measured.values()], *level)
    ):
        found["pooled"] = Pooled(
            auc=Estimate.of(*pooled.mean), prediction=Estimate.of(*pooled.prediction)
        )
    return found
