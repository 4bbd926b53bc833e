"""`derive`: a column from an expression."""

from collections.abc import Collection

import narwhals as nw

from rocwise.core.steps import Derive
from rocwise.intake.prepare import syntax
from rocwise.intake.prepare.evaluation import Evaluator, fields_of
from rocwise.intake.prepare.operands import Operands
from rocwise.intake.prepare.relation import Field, Frame, Shaped, Stage, moved, moved_labels
from rocwise.plugin import wording
from rocwise.plugin.labels import label_key
from rocwise.sources.layout import Layout

# A longer one would swamp a narrative. The command that reproduces the call has it.
LONGEST_QUOTED = 120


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
            if not self.call.query:
                result = _without_nan(operands, result)
            frame = operands.frame
            columns |= {each.alias: result for each in own}
            remark = self._undefined(frame, result, evaluator.undefined)
        text = " ".join(self.step.expression.split())
        quoted = (
            text
            if len(text) <= LONGEST_QUOTED and text.isprintable()
            else "the formula in the call"
        )
        self.record(
            shaped.rows, shaped.rows, f"{name} was derived as {quoted}{remark}.", [name, quoted]
        )
        return Shaped(
            frame.select(**columns) if columns else frame,
            shaped.rows,
            moved_labels(shaped, self._kept),
        )

    def _undefined(self, frame: Frame, result: nw.Expr, undefined: list[nw.Expr]) -> str:
        if not (undefined and self.call.count(frame, result.is_null())):
            return ""
        is_lost = result.is_null() & nw.any_horizontal(*undefined, ignore_nulls=False)
        if not (rows := self.call.count(frame, is_lost)):
            return ""
        return (
            f", and is missing in {wording.count(rows, 'row')} where that is undefined, as is a "
            "division by 0"
        )


def _without_nan(operands: Operands, result: nw.Expr) -> nw.Expr:
    """Infinity less infinity is missing, as it is when it comes from an engine."""
    column = operands.frame.select(result=result)["result"]
    has_nan = column.dtype.is_float() and column.is_nan().any()
    return operands.hold(result.fill_nan(None)) if has_nan else result
