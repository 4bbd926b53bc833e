"""Gives columns and classes the names in `labels`, and puts the filter into words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

from rocwise.core.arguments import CohortArguments, Condition
from rocwise.intake.missing import number_in
from rocwise.intake.names import unit_of_time
from rocwise.plugin import Cohort, Context, DataSummary, InputError, Scale, Variable, wording
from rocwise.plugin.labels import Renamed, label_key

OPERATORS = {
    "=": "is",
    "in": "is",
    "!=": "is not",
    "not_in": "is not",
    "missing": "is missing",
    "present": "is known",
}


class Naming:
    def __init__(self, labels: Mapping[str, str], classes: Mapping[str, Iterable[str]]) -> None:
        """`classes` are those of each column that will be shown."""
        self._given, self._classes = labels, classes

    def column(self, name: str) -> str:
        return self._renamed(name, self._names.get(label_key(wording.shown(name))))

    def columns(self, names: Sequence[str]) -> tuple[str, ...]:
        return _apart(names, map(self.column, names))

    def label(self, column: str, label: str) -> str:
        key = label_key(label)
        if given := self._of_columns.get((label_key(column), key)):
            return self._renamed(label, given)
        owners = self._owners[key]
        if key in self._names and len(owners) > 1:
            keys = (wording.quoted(f"{each}={label}") for each in owners)
            raise InputError(
                f"`labels` names {wording.quoted(label)}, which "
                f"{wording.listing(f'`{each}`' for each in owners)} each have. Say whose is "
                f"meant, with the key {wording.listing(keys, 'or')}."
            )
        is_meant = column in owners or (not owners and number_in(label) is None)
        return self._renamed(label, self._names.get(key) if is_meant else None)

    def labels(self, column: str, labels: Sequence[str]) -> tuple[str, ...]:
        return _apart(labels, (self.label(column, each) for each in labels))

    def conditions(self, conditions: Sequence[Condition]) -> str:
        """As in `sex is "F" and age >= 50`."""
        return wording.listing(map(self._condition, conditions))

    def _condition(self, condition: Condition) -> str:
        column, values = wording.shown(condition.column), [*map(wording.shown, condition.value)]
        if condition.op in OPERATORS:
            values = [self.label(column, each) for each in values]
        words = (each if number_in(each) is not None else f'"{each}"' for each in values)
        operator = OPERATORS.get(condition.op, condition.op)
        return f"{self.column(column)} {operator} {wording.listing(words, 'or', most=6)}".rstrip()

    @cached_property
    def _names(self) -> dict[str, str]:
        return {label_key(wording.shown(key)): name for key, name in self._given.items()}

    @cached_property
    def _of_columns(self) -> dict[tuple[str, str], str]:
        """Either side may hold an equals sign itself."""
        return {
            (label_key(wording.shown(key[:at])), label_key(wording.shown(key[at + 1 :]))): name
            for key, name in self._given.items()
            for at, sign in enumerate(key)
            if sign == "="
        }

    @cached_property
    def _owners(self) -> defaultdict[str, list[str]]:
        owners = defaultdict(list)
        for column, labels in self._classes.items():
            for key in set(map(label_key, labels)):
                if (label_key(column), key) not in self._of_columns:
                    owners[key].append(column)
        return owners

    @staticmethod
    def _renamed(name: str, given: str | None) -> str:
        if given is None:
            return name
        renamed = Renamed(wording.shown(given))
        renamed.original = name
        return renamed


def named(
    cohort: Cohort, data: DataSummary, arguments: CohortArguments
) -> tuple[Cohort, DataSummary]:
    context = cohort.context
    classes = {each.name: each.labels or () for each in chain(*context.variables.values())}
    classes |= {each.name: (*each.words.values(),) for each in context.scores if each.ordinal}
    classes[context.actual] = context.classes or (*chain(*context.sides),)
    naming = Naming(arguments.labels, classes)
    data = data.model_copy(update={"filter": naming.conditions(arguments.filter)})
    if not arguments.labels:
        return cohort, data
    reasons = {_reason(reason, naming): rows for reason, rows in data.rows_dropped.items()}
    cohort = _cohort(cohort, naming)
    return cohort, data.model_copy(
        update={"rows_dropped": reasons, "follow_up": cohort.context.follow_up}
    )


def _cohort(cohort: Cohort, naming: Naming) -> Cohort:
    markers, whole = cohort.markers, cohort.with_indeterminate
    if markers:
        worded = {at: _scale(each, naming) for at, each in markers.worded.items()}
        markers = replace(markers, names=naming.columns(markers.names), worded=worded)
    return replace(
        cohort,
        context=_context(cohort.context, naming),
        markers=markers,
        with_indeterminate=whole and _cohort(whole, naming),
    )


def _context(context: Context, naming: Naming) -> Context:
    def variable(each: Variable) -> Variable:
        labels = each.labels and naming.labels(each.name, each.labels)
        return replace(each, name=naming.column(each.name), labels=labels)

    def column(name: str | None) -> str | None:
        return name and naming.column(name)

    others = [each.name for each in context.scores]
    others += [each.name for each in chain(*context.variables.values())]
    actual, *_ = naming.columns([context.actual, *others])
    labels = naming.labels(context.actual, [*chain(*context.sides)])
    positives = len(context.sides[0])
    if at := context.follow_up:
        time = naming.column(at.time)
        at = at.model_copy(update={"time": time, "unit": unit_of_time(time) or at.unit})
    return replace(
        context,
        actual=actual,
        sides=(labels[:positives], labels[positives:]),
        classes=naming.labels(context.actual, context.classes),
        scores=tuple(_scale(each, naming) for each in context.scores),
        group=column(context.group),
        groups=naming.labels(context.group or "", context.groups),
        cluster=column(context.cluster),
        variables={role: (*map(variable, each),) for role, each in context.variables.items()},
        follow_up=at,
        weight=column(context.weight),
        stratum=column(context.stratum),
    )


def _scale(scale: Scale, naming: Naming) -> Scale:
    words = scale.words
    if scale.ordinal:
        words = dict(zip(words, naming.labels(scale.name, [*words.values()]), strict=True))
    return replace(scale, name=naming.column(scale.name), words=words)


def _reason(reason: str, naming: Naming) -> str:
    """Why rows were dropped, which may begin or end with a column's name."""
    first, _, rest = reason.partition(" ")
    if first == "missing":
        return f"missing {naming.column(rest)}"
    name, cause, end = reason.partition(" in neither class")
    return naming.column(name) + cause + end if cause else reason


def _apart(before: Sequence[str], after: Iterable[str]) -> tuple[str, ...]:
    """Results are told apart by their names, so no name may come to stand for two things."""
    names = tuple(after)
    uses = Counter(name for name, _ in set(zip(names, before, strict=True)))
    if twice := [name for name, count in uses.items() if count > 1]:
        raise InputError(
            f"`labels` would give two columns or classes the name {wording.quoted(twice[0])}. "
            "Give each its own; to merge classes, derive a column in `prepare`."
        )
    return names
