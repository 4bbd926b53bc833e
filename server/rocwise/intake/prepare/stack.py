"""`stack`: wide to long."""

from collections.abc import Collection

import narwhals as nw

from rocwise.core.memory import reserve
from rocwise.core.steps import Stack
from rocwise.intake.prepare.relation import Field, Shaped, Stage, moved, moved_labels
from rocwise.plugin import InputError, wording
from rocwise.sources.layout import Layout

# In an engine, each is a branch of one query.
MOST_STACKED = 500


class Stacked(Stage):
    step: Stack

    def plan(self) -> Layout:
        before = self.parent.layout
        self._stacked = [*dict.fromkeys(map(before.find, self.step.stack))]
        if not len(self.step.stack) == len(self._stacked) <= MOST_STACKED:
            raise InputError(f"Name each column once, and at most {MOST_STACKED} in all.")
        self._kept = sorted({*range(len(before.names))} - {*self._stacked})
        return self.layout_with(
            self._kept,
            [self.step.names_to, self.step.values_to],
            before.computed >= {*self._stacked},
        )

    def run(self, fields: Collection[Field]) -> Shaped:
        passed, names_at = moved(fields, self._kept), len(self._kept)
        # With no other column, a row is no case, and empty cells only pad the shorter columns.
        is_ragged, padding = not self._kept, Field(names_at + 1, "numbers")
        values = {each for each in fields if each.position > names_at} | (
            {padding} if is_ragged else set()
        )
        shaped = self.parent.select(
            {*passed.values(), *(Field(at, each.form) for each in values for at in self._stacked)}
        )
        rows = shaped.rows * len(self._stacked)
        if not self.call.query:
            self.call.limits.enforce("rows", rows, "The result's row count")
            reserve(8 * rows * len(fields))
        types = shaped.frame.collect_schema()
        as_text = {
            each
            for each in values
            if len({types[Field(at, each.form).alias] for at in self._stacked}) > 1
            or types[Field(self._stacked[0], each.form).alias] == nw.Categorical
        }

        def columns(at: int) -> dict[str, nw.Expr]:
            found = {each.alias: was.column for each, was in passed.items()}
            found |= {
                each.alias: nw.lit(self.parent.layout.names[at])
                for each in fields
                if each.position == names_at
            }
            for each in values:
                cells = Field(at, each.form).column
                found[each.alias] = cells.cast(nw.String) if each in as_text else cells
            return found | {"part": nw.lit(at)}

        frame = nw.concat(
            [shaped.frame.with_columns(**(new := columns(at))).select(*new) for at in self._stacked]
        )
        empty = 0
        if is_ragged:
            is_text = not frame.collect_schema()[padding.alias].is_numeric()
            frame = frame.filter(
                padding.column.cast(nw.String) != "" if is_text else ~padding.column.is_null()
            )
            empty = rows - self.call.count(frame)
        names = [*map(self.parent.name, self._stacked), self.name(-2), self.name(-1)]
        words = (
            f"{wording.listing(names[:-2], most=4)} were stacked into {names[-1]}, by {names[-2]}: "
            f"{wording.count(shaped.rows, 'row')} became {rows - empty:,}"
        )
        words += f", without {wording.count(empty, 'empty cell')}." if empty else "."
        self.record(shaped.rows, rows - empty, words, names)
        labels = {
            code: label
            for at in self._stacked
            for code, label in shaped.value_labels.get(at, {}).items()
        }
        return Shaped(
            frame,
            rows - empty,
            moved_labels(shaped, self._kept) | ({names_at + 1: labels} if labels else {}),
        )
