"""From the mapped columns to a model's terms, and from its coefficients back to an expression."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocwise.plugin import Cohort, InputError, Notice, Scale, Variable, original, wording
from rocwise.plugin.options import SMALL_CLASS
from rocwise_analyses import stats

MOST_TERMS = 60
# Squares of values beyond these would overflow, or vanish.
LARGEST, SMALLEST_RANGE = 1e100, 1e-100


@dataclass(frozen=True)
class Predictor:
    column: str
    # A row for each of its terms.
    values: Sequence[stats.Floats]
    # Its labels, of which the first is the reference and has no term.
    labels: Sequence[str] = ()
    # Or its ordered levels, each of which is one step of a single term.
    levels: Sequence[str] = ()

    @property
    def names(self) -> list[str]:
        return [f"{self.column}: {label}" for label in self.labels[1:]] or [self.column]

    def expression(self, coefficients: Sequence[float]) -> str:
        """Its part of the sum. A label that the model has not seen gives a missing risk."""
        column = _quoted(self.column, '"')
        if not (self.labels or self.levels):
            return (
                f"{'-' if coefficients[0] < 0 else '+'} {_number(abs(coefficients[0]))} * {column}"
            )
        effects = [0, *coefficients]
        if self.levels:
            effects = [step * coefficients[0] for step in range(len(self.levels))]
        branches = (
            f"WHEN {_quoted(label, chr(39))} THEN {_number(effect)}"
            for label, effect in zip(self.labels or self.levels, effects, strict=True)
        )
        return f"+ CASE {column} {' '.join(branches)} END"


def of(cohort: Cohort) -> tuple[list[Predictor], list[Predictor]]:
    """The markers and the baseline."""
    context = cohort.context
    markers = [*map(_marker, cohort.scores, context.scores)]
    known = zip(
        cohort.columns.get("baseline", ()), context.variables.get("baseline", ()), strict=True
    )
    names = [context.actual, *(each.name for each in context.variables.get("time", ()))]
    names += [each.name for each in context.scores]
    names += [each.name for each in context.variables.get("baseline", ())]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"`column_mapping` uses `{twice[0]}` twice. Give it just one role.")
    sizes = (len(each.labels or "..") - 1 for each in context.variables.get("baseline", ()))
    if (terms := len(markers) + sum(sizes)) > MOST_TERMS:
        raise InputError(
            f"A model has at most {MOST_TERMS} terms, and this has {terms:,}: each label of a "
            "`baseline` column but one is a term. Map fewer, or merge labels in `prepare`."
        )
    return markers, [_known(*each) for each in known]


def formula(
    predictors: Sequence[Predictor], constant: float, coefficients: Sequence[float], is_cox: bool
) -> str:
    parts, rest = [_number(constant)], [*coefficients]
    for each in predictors:
        parts.append(each.expression(rest[: len(each.values)]))
        del rest[: len(each.values)]
    return ("1 - exp(-exp({}))" if is_cox else "1 / (1 + exp(-({})))").format(" ".join(parts))


def rare_labels(baseline: Sequence[Predictor], cases: stats.Ints) -> list[Notice]:
    rare = []
    for each in (each for each in baseline if each.labels):
        sizes = [int(rows @ cases) for rows in each.values]
        for label, size in zip(each.labels, [int(cases.sum()) - sum(sizes), *sizes], strict=True):
            if size < SMALL_CLASS:
                rare.append(f'{each.column} "{label}" ({wording.count(size, "case")})')
    if not rare:
        return []
    message = f"Little can be learnt from so rare a label as {wording.listing(rare, 'or', most=4)}."
    advice = "Consider merging labels in `prepare`."
    return [Notice(code="rare_label", message=message, advice=advice)]


def _marker(values: stats.Floats, scale: Scale) -> Predictor:
    if scale.sign < 0:
        raise InputError("The model finds each marker's direction. Leave out `direction`.")
    if scale.ordinal:
        return Predictor(scale.name, [values], levels=[*scale.words.values()])
    if scale.words:
        raise InputError(
            f"`{scale.name}` holds {wording.quoted(min(scale.words.values()))}, and a model needs "
            "a number. Replace it in the table, say by half the limit, or derive in `prepare` "
            "whether the marker is over a limit."
        )
    return _numbers(scale.name, values)


def _known(values: np.ndarray, variable: Variable) -> Predictor:
    if values.min() == values.max():
        raise InputError(
            f"`{variable.name}` is the same in every row used, so it predicts nothing. Leave it "
            "out of `column_mapping.baseline`."
        )
    if not variable.labels:
        return _numbers(variable.name, values)
    rows = [(values == at) * 1.0 for at in range(1, len(variable.labels))]
    return Predictor(variable.name, rows, variable.labels)


def _numbers(name: str, values: stats.Floats) -> Predictor:
    if np.abs(values).max() > LARGEST or np.ptp(values) < SMALLEST_RANGE:
        raise InputError(
            f"`{name}` runs from {wording.exact(values.min())} to {wording.exact(values.max())}, "
            "which no model can take. Rescale it in `prepare`, or list a code in `missing_values`."
        )
    return Predictor(name, [values])


def _quoted(text: str, mark: str) -> str:
    return f"{mark}{original(text).replace(mark, 2 * mark)}{mark}"


def _number(value: float) -> str:
    return f"{value:.12g}"
