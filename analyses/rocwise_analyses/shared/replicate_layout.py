"""Parts the rows by curve and by reader or fold, and measures each part."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from rocwise.plugin import (
    Cohort,
    InputError,
)
from rocwise_analyses import stats
from rocwise_analyses.shared import subgroups
from rocwise_analyses.shared.replicates import Replicate, Replicates

MOST_CURVES_TIMES_REPLICATES = 5000
MOST_READINGS_TIMES_CASES = 50_000_000
# Of a drawn curve.
POINTS = 51


@dataclass(frozen=True)
class Layout:
    """The rows of each curve in each replicate."""

    role: Literal["reader", "fold"]
    curves: list[str]
    names: list[str]
    parts: list[list[stats.roc.groups.Part]]
    repeats: int
    sample: stats.Sample

    @classmethod
    def of(cls, cohort: Cohort, sample: stats.Sample, by_group: bool) -> Layout:
        """The curves are the groups, or else the scores."""
        role: Literal["reader", "fold"] = "reader" if "reader" in cohort.columns else "fold"
        (code,), (variable,) = cohort.columns[role], cohort.context.variables[role]
        names, repeats = [*(variable.labels or ())], 1
        if "repeat" in cohort.columns:
            (run,) = cohort.columns["repeat"]
            runs = cohort.context.variables["repeat"][0].labels or ()
            pairs, code = np.unique_inverse(run * len(names) + code)
            names = [
                f"{runs[at // len(names)]} / {names[at % len(names)]}" for at in pairs.tolist()
            ]
            repeats = len(runs)
        if len(names) < 2 * repeats:
            raise InputError(
                f"`{variable.name}` has just one {role}{' in a repeat' * (repeats > 1)}. Leave "
                f"out `{role}`."
            )
        groups = subgroups.members(cohort) if by_group else {"": np.arange(len(code))}
        curves = [*groups] if by_group else [each.name for each in cohort.context.scores]
        if len(curves) * len(names) > MOST_CURVES_TIMES_REPLICATES:
            raise InputError(f"`{variable.name}` has too many values for `{role}`: {len(names):,}.")

        parts = []
        for group, members in groups.items():
            cells = [members[rows] for rows in stats.arrays.rows_by_code(code[members], len(names))]
            samples = [sample.subset(rows) for rows in cells]
            for name, each in zip(names, samples, strict=True):
                _check(
                    each,
                    f'{variable.name} "{name}"'
                    + f' in {cohort.context.group} "{group}"' * by_group,
                    role,
                )
            parts += [
                [stats.roc.groups.Part(*each, score) for each in zip(cells, samples, strict=True)]
                for score in range(len(sample.scores))
            ]
        return cls(role, curves, names, parts, repeats, sample)

    def measured(
        self, measure: stats.Measure, conventional: bool
    ) -> stats.hypothesis.replicates.Replicates:
        values = self._values(measure)
        units = np.array([[part.sample.units for part in curve] for curve in self.parts])
        if self.role == "reader":
            every = [part for curve in self.parts for part in curve]
            if len(every) * len(self.sample.positive) > MOST_READINGS_TIMES_CASES:
                raise InputError(
                    "The readers times the rows are too many. Choose fewer with `filter`."
                )
            (deviations,) = stats.roc.groups.linked(self.sample, every, measure).parts
            sizes = units.max(axis=1).min(axis=0).tolist()
            return stats.hypothesis.replicates.Readers(
                values, (*sizes,), deviations.reshape(*values.shape, -1)
            )
        variances = None
        if self.repeats == 1 and measure == stats.roc.areas.AUC and units.min() >= 2:
            by_formula = stats.roc.measurement.by_formula
            variances = np.array(
                [
                    [by_formula(part.sample.only(part.score)).variance(0).total for part in curve]
                    for curve in self.parts
                ]
            )
        positives, negatives = (units.sum(axis=1).min(axis=0) // self.repeats).clip(min=1).tolist()
        aucs = values if measure == stats.roc.areas.AUC else self._values(stats.roc.areas.AUC)
        unstable = stats.hypothesis.replicates.instability(
            aucs.mean(axis=1), (positives, negatives)
        )
        return stats.hypothesis.replicates.Folds(
            values,
            (positives, negatives),
            len(self.names) / self.repeats,
            variances,
            unstable * (not conventional),
        )

    def cases(self, curve: int) -> list[int]:
        """The positives and the negatives: of the reader who read most, or in one repeat."""
        sides = zip(*(part.sample.cases for part in self.parts[curve]), strict=True)
        return [max(each) if self.role == "reader" else sum(each) // self.repeats for each in sides]

    def summary(self, values: stats.Floats) -> Replicates:
        rates, design = np.linspace(0, 1, POINTS), self.sample.design
        curves = ([part.sample.curves[part.score] for part in curve] for curve in self.parts)
        return Replicates(
            role=self.role,
            curves=self.curves,
            each=[
                Replicate(name=name, values=own)
                for name, own in zip(self.names, values.T.tolist(), strict=True)
            ],
            n_replicates=len(self.names),
            n_repeats=self.repeats,
            spread=values.std(axis=1, ddof=1).tolist(),
            n_cases=design.n_clusters if self.role == "reader" else sum(self.cases(0)),
            drawn=np.array(
                [[stats.roc.areas.heights(each, rates) for each in own] for own in curves]
            ),
        )

    def _values(self, measure: stats.Measure) -> stats.Floats:
        return np.array(
            [[measure.of(part.sample.curves[part.score]) for part in curve] for curve in self.parts]
        )


def are_mapped(cohort: Cohort) -> bool:
    return "reader" in cohort.columns or "fold" in cohort.columns


def _check(cell: stats.Sample, place: str, role: str) -> None:
    """A reader may skip cases, but not a whole class or modality."""
    is_short = len(cell.positive) and cell.follow_up and not cell.follow_up.reaches_horizon
    if len(cell.positive) and not is_short and min(cell.cases) >= (2 if role == "reader" else 1):
        return
    remedy = "Leave that reader out with `filter`."
    if role == "fold":
        remedy = "For leave-one-out, or folds as small, leave out `fold` and pool one repeat."
    lacking = "follow-up to the horizon" if is_short else "enough cases of both classes"
    raise InputError(f"The rows of {place} lack {lacking}, so `{role}` gives them no AUC. {remedy}")
