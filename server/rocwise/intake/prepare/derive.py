"""`derive`: a column from an expression."""

from collections.abc import Collection

import narwhals as nw

from rocwise.core.steps import Derive
from rocwise.intake.prepare import syntax
from rocwise.intake.prepare.evaluation import Evaluator, fields_of
from rocwise.intake.prepare.operands import Operands
from rocwise.intake.prepare.relation import Field, Shaped, Stage, moved, moved_labels
from rocwise.plugin import wording
from rocwise.plugin.labels import label_key
from rocwise.sources.layout import Layout

LONGEST_QUOTED = 200


class Derived(Stage):
    step: Derive

    def plan(self) -> Layout:
        before, key = self.parent.layout, label_key(self.step.derive)
        self._tree = syntax.parse(self.step.expression)
        self._inputs = fields_of(self._tree, before)
        self.is_in_order = self.parent.is_in_order
        # A column of that name is replaced.
        self._kept = [at for at, name in enumerate(before.names) if label_key(name) != key]
        return self.layout_with(self._kept, [self.step.derive], are_computed=True)

    def run(self, fields: Collection[Field]) -> Shaped:
        passed = moved(fields, self._kept)
        own = [each for each in fields if each not in passed]
        shaped = self.parent.select({*passed.values(), *(self._inputs if own else ())})
        columns = {each.alias: was.column for each, was in passed.items()}
        frame, name, remark = shaped.frame, self.name(-1), ""
        if own:
            evaluator = Evaluator(operands := Operands(self.parent, shaped))
            result = operands.hold(evaluator.stored(evaluator.value(self._tree)))
            if (
                operands.frame.select(result).collect_schema().dtypes()[0].is_float()
                and not self.call.query
            ):
                result = operands.hold(result.fill_nan(None))
            frame = operands.frame
            columns |= {each.alias: result for each in own}
            remark = self._undefined(frame, result, evaluator.undefined)
        text = " ".join(self.step.expression.split())
        quoted = text if len(text) <= LONGEST_QUOTED and text.isprintable() else wording.shown(text)
        self.record(
            shaped.rows, shaped.rows, f"{name} was derived as {quoted}{remark}.", [name, quoted]
        )
        return Shaped(
            frame.select(**columns) if columns else frame,
            shaped.rows,
            moved_labels(shaped, self._kept),
        )

    def _undefined(self, frame: object, result: nw.Expr, undefined: list[nw.Expr]) -> str:
        is_lost = (
            result.is_null() & nw.any_horizontal(*undefined, ignore_nulls=False)
            if undefined
            else None
        )
        if is_lost is None or not (rows := self.call.count(frame, is_lost)):
            return ""
        return (
            f", and is missing in {wording.count(rows, 'row')} where that is undefined, as is a "
            "division by 0"
        )
