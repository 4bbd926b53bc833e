"""`spread` and `summarise`: one row for each key."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from typing import Any

import narwhals as nw

from rocwise.core.memory import reserve
from rocwise.core.steps import Spread, Summarise
from rocwise.intake.missing import SPELLINGS
from rocwise.intake.prepare import arithmetic, syntax
from rocwise.intake.prepare.evaluation import Evaluator, fields_of
from rocwise.intake.prepare.keys import key_of
from rocwise.intake.prepare.operands import Operands, among
from rocwise.intake.prepare.relation import (
    Field,
    Frame,
    Shaped,
    Stage,
    VariesError,
    moved,
    moved_labels,
    only_if,
)
from rocwise.plugin import InputError, wording
from rocwise.plugin.labels import label_key
from rocwise.sources.layout import Layout

MOST_SPREAD = 1_000


class _Groups:
    """The rows that have a key, and the figures that are to be taken over each key's rows."""

    def __init__(self, operands: Operands, keys: Sequence[Field]) -> None:
        self.operands, self.names = operands, [f"key_{at}" for at in range(len(keys))]
        values = [key_of(operands.relation, operands.frame, key) for key in keys]
        operands.frame = operands.frame.with_columns(
            **dict(zip(self.names, values, strict=True))
        ).drop_nulls(self.names)
        self._figures: dict[str, nw.Expr] = {}

    def figure(self, function: str, values: nw.Expr) -> nw.Expr:
        """It names a column of the collapsed frame."""
        name = f"figure_{len(self._figures)}"
        self._figures[name] = getattr(self.operands.hold(values), function)()
        return nw.col(name)

    def beside_each_row(self, function: str, values: nw.Expr) -> nw.Expr:
        figure = getattr(self.operands.hold(values), function)()
        return self.operands.hold(figure.over(self.names))

    def collapsed(self) -> Frame:
        return self.operands.frame.group_by(self.names).agg(rows=nw.len(), **self._figures)


class _Collapsed(Stage):
    """Other columns are kept, and can be used if they are constant within each key."""

    _keys: list[Field]
    _kept: list[int]

    @abstractmethod
    def _inputs(self, own: Collection[Field]) -> set[Field]: ...

    @abstractmethod
    def _columns(self, own: Collection[Field], groups: _Groups) -> dict[Field, nw.Expr]: ...

    @abstractmethod
    def _finish(self, frame: Frame, before: Shaped) -> tuple[str, list[str], dict[int, Any]]:
        """Check the result. Gives what was done, the names in that, and new value labels."""

    def run(self, fields: Collection[Field]) -> Shaped:
        passed = moved(fields, self._kept)
        own = [each for each in fields if each not in passed]
        shaped = self.parent.select({*passed.values(), *self._keys, *self._inputs(own)})
        groups = _Groups(Operands(self.parent, shaped), self._keys)
        self._is_keyed = self.call.count(groups.operands.frame)
        columns, varies = self._columns(own, groups), {}
        for each, was in passed.items():
            columns[each], varies[each] = _constant(groups, was)
        frame = groups.collapsed()
        keys = {key.position for key in self._keys}
        if odd := {
            self.layout.names[each.position]
            for each in varies
            if passed[each].position not in keys and self.call.count(frame, varies[each])
        }:
            raise VariesError(
                odd,
                f"{wording.listing(f'`{wording.shown(name)}`' for name in sorted(odd))} varies "
                f"within {self._key_names()}, so it has no one value there. Add it to the key, or "
                "say which "
                'value is meant, as in `{"summarise": {"x": "max(x)"}, "by": [...]}`.',
            )
        words, names, labels = self._finish(frame, shaped)
        rows, dropped = self.call.count(frame), shaped.rows - self._is_keyed
        words += (
            f": {wording.count(shaped.rows, 'row')} became {rows:,}, one for each "
            f"{self._key_names()}."
        )
        if dropped:
            words += f" That leaves out {wording.count(dropped, 'row')} with no key."
        self.record(
            shaped.rows,
            rows,
            words,
            [*names, *(self.parent.name(key.position) for key in self._keys)],
            dropped,
        )
        frame = frame.select("rows", **{each.alias: column for each, column in columns.items()})
        return Shaped(frame, rows, moved_labels(shaped, self._kept) | labels)

    def _key_names(self) -> str:
        return wording.listing(self.parent.name(key.position) for key in self._keys)


def _constant(groups: _Groups, field: Field) -> tuple[nw.Expr, nw.Expr]:
    """A column's value within each key, and whether it has several. Gaps do not count."""
    kind = groups.operands.frame.collect_schema()[field.alias]
    values = compared = field.column
    if not (kind.is_numeric() or kind.is_temporal()):
        spared = groups.operands.call.missing(
            groups.operands.relation.layout, field.position
        ).spared
        text = values.cast(nw.String)
        folded = groups.operands.hold(text.str.strip_chars().str.to_lowercase())
        values, compared = (
            only_if(~folded.is_in(sorted(SPELLINGS - spared)), each) for each in (text, folded)
        )
    return groups.figure("max", values), groups.figure("min", compared) != groups.figure(
        "max", compared
    )


class Widened(_Collapsed):
    step: Spread

    def plan(self) -> Layout:
        before = self.parent.layout
        self._value = before.find(self.step.spread)
        self._by = Field(before.find(self.step.by), "labels")
        self._keys = [Field(before.find(name), "keys") for name in self.step.id]
        if len({self._value, self._by.position, *(key.position for key in self._keys)}) < 2 + len(
            self._keys
        ):
            raise InputError("`spread`, `by` and each of `id` must be different columns.")
        labels = Operands(self.parent, self.parent.select([self._by])).labels(self._by)
        classes = labels.classes
        assert classes is not None
        if not 0 < len(classes) <= MOST_SPREAD or classes.is_private:
            raise InputError(
                f"`by` takes a column of 1 to {MOST_SPREAD:,} categories, such as markers or "
                f"models, and `{classes.title}` has {classes.listing() or 'none'}. A subject's id "
                "goes in `id`."
            )
        self._texts = [
            [text for text in labels.texts if label_key(text) == key] for key in classes.keys
        ]
        self._kept = [
            at for at in range(len(before.names)) if at not in {self._value, self._by.position}
        ]
        return self.layout_with(self._kept, classes.names(), self._value in before.computed)

    def _inputs(self, own: Collection[Field]) -> set[Field]:
        return {self._by, *(Field(self._value, each.form) for each in own)}

    def _columns(self, own: Collection[Field], groups: _Groups) -> dict[Field, nw.Expr]:
        operands = groups.operands
        by = operands.labels(self._by).expr
        operands.frame = operands.frame.filter(~by.is_null())
        self._is_keyed, columns = self.call.count(operands.frame), {}
        cells = operands.frame.select(*groups.names, by=by.str.strip_chars().str.to_lowercase())
        if self.call.distinct(cells, cells.columns) < self._is_keyed:
            raise InputError(
                f"Some values of {self._key_names()} have several rows for one "
                f"`{self.parent.name(self._by.position)}`. Add the column that tells them apart to "
                "`id`, or `summarise` them first."
            )
        if not self.call.query:
            self.call.limits.enforce(
                "rows",
                self._is_keyed * len(own) // 10,
                "A tenth of the rows times the columns made",
            )
            reserve(8 * self._is_keyed * len(own))
        for each in own:
            value = Field(self._value, each.form)
            is_coded = operands.frame.collect_schema()[value.alias] == nw.Categorical
            is_own = among(by, self._texts[each.position - len(self._kept)])
            columns[each] = groups.figure(
                "max", only_if(is_own, value.column.cast(nw.String) if is_coded else value.column)
            )
        return columns

    def _finish(self, frame: Frame, before: Shaped) -> tuple[str, list[str], dict[int, Any]]:
        names = [*map(self.parent.name, (self._value, self._by.position))]
        made = range(len(self._kept), len(self.layout.names))
        labels = (
            dict.fromkeys(made, before.value_labels[self._value])
            if self._value in before.value_labels
            else {}
        )
        return f"{names[0]} was spread into a column for each {names[1]}", names, labels


class Summarised(_Collapsed):
    step: Summarise

    def plan(self) -> Layout:
        before = self.parent.layout
        self._keys = [Field(before.find(name), "keys") for name in self.step.by]
        self._calls = [
            syntax.parse(text, is_aggregate=True) for text in self.step.summarise.values()
        ]
        self._needs = [fields_of(call, before) for call in self._calls]
        made, keys = Layout((*self.step.summarise,)), {key.position for key in self._keys}
        self._kept = [
            at for at, name in enumerate(before.names) if at in keys or not made.has(name)
        ]
        return self.layout_with(self._kept, made.names, are_computed=True)

    def _inputs(self, own: Collection[Field]) -> set[Field]:
        return {need for each in own for need in self._needs[each.position - len(self._kept)]}

    def _columns(self, own: Collection[Field], groups: _Groups) -> dict[Field, nw.Expr]:
        self._ties: list[nw.Expr] = []
        self._gaps: dict[str, int] = {}
        made = {at: self._aggregate(at, groups) for at in sorted({each.position for each in own})}
        return {each: made[each.position] for each in own}

    def _aggregate(self, position: int, groups: _Groups) -> nw.Expr:
        call, operands = self._calls[position - len(self._kept)], groups.operands
        name, evaluator = syntax.function_of(call), Evaluator(operands)
        if not call.expressions:
            return nw.col("rows").cast(nw.Float64)
        if name == "count":
            return groups.figure(
                "count", only_if(~evaluator.is_missing(call.expressions[0]), nw.lit(1))
            ).cast(nw.Float64)
        if name in {"first", "last"}:
            return self._at_an_end(groups, "min" if name == "first" else "max", *call.expressions)
        value = evaluator.value(call.expressions[0])
        is_date = value.kind == "date" and name in {"min", "max"}
        values = operands.hold(value.expr if is_date else evaluator.number(call.expressions[0]))
        if gaps := self.call.count(operands.frame, values.is_null()):
            self._gaps[self.name(position)] = gaps
        found, known = groups.figure(name, values), groups.figure("count", values)
        is_sure = known > 0
        if (
            gaps
            and name in {"min", "max"}
            and not self.call.count(operands.frame, (values != 0) & (values != 1))
        ):
            # Of ones and zeros these are AND and OR, which a gap can leave unknown.
            is_sure = (known == nw.col("rows")) | (found == int(name == "max"))
        found = only_if(is_sure, found)
        return arithmetic.iso_day(found) if is_date else found

    def _at_an_end(self, groups: _Groups, end: str, node: Any, by: Any) -> nw.Expr:
        evaluator = Evaluator(groups.operands)
        order = evaluator.value(by)
        place = groups.operands.hold(order.expr if order.kind == "date" else evaluator.number(by))
        is_end = groups.operands.hold(place == groups.beside_each_row(end, place))
        values = groups.operands.hold(only_if(is_end, evaluator.stored(evaluator.value(node))))
        found = groups.figure("max", values)
        self._ties.append(groups.figure("min", values) != found)
        return found

    def _finish(self, frame: Frame, before: Shaped) -> tuple[str, list[str], dict[int, Any]]:
        if any(self.call.count(frame, tie) for tie in self._ties):
            raise InputError(
                f"Within some values of {self._key_names()}, rows with different values tie for "
                "first or last. Order by a column that tells them apart, or take min, max or "
                "mean."
            )
        names = [wording.shown(text) for pair in self.step.summarise.items() for text in pair]
        made = [
            f"{name} as {text}"
            + (
                f" (without {wording.count(self._gaps[name], 'missing value')})"
                if name in self._gaps
                else ""
            )
            for name, text in zip(names[::2], names[1::2], strict=True)
        ]
        return (
            f"The table was summarised, with {wording.listing(made, most=6)}",
            names,
            {},
        )
