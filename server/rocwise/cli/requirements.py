"""`--require`: conditions on an answer's figures, by which a pipeline stops."""

import json
import operator
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

from pydantic import BaseModel

from rocwise.core.report import Report
from rocwise.core.validation import suggest
from rocwise.plugin import Estimate, InputError, wording

OPERATORS = {
    ">=": operator.ge,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}
_CONDITION = re.compile(
    rf"\s*(\w+(?:\.\w+)*)\s*(?:({'|'.join(OPERATORS)})\s*([^\s<>=!].*?))?\s*", re.DOTALL
)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)


class UnmetError(Exception):
    """With a line for each figure that fails its condition."""


class Requirement(NamedTuple):
    text: str
    path: list[str]
    sign: str
    bound: float | bool | str

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (found := _CONDITION.fullmatch(text)):
            raise InputError(
                f"--require cannot read `{wording.shown(text)}`. Write a figure, a comparison and "
                "a value, such as 'auc.low > 0.7', and repeat the flag for each condition."
            )
        path, sign, written = found.groups("")
        bound: float | bool | str = (written or "true").strip("\"'")
        if _NUMBER.fullmatch(written):
            bound = float(written)
        elif str(bound).lower() in {"true", "false"}:
            bound = str(bound).lower() == "true"
        return cls(text.strip(), path.removeprefix("values.").split("."), sign or "==", bound)

    def failures(self, report: Report[Any]) -> Iterator[str]:
        root = report if self.path[0] == "data" else report.values
        for name, figure in self._figures(root, self.path, ()):
            if figure is None:
                yield f"{self.text} fails: {name} is undefined."
            elif not self._holds(name, figure):
                yield f"{self.text} fails: {name} is {json.dumps(figure, ensure_ascii=False)}."

    def _holds(self, name: str, figure: Any) -> bool:
        is_number = isinstance(figure, int | float) and not isinstance(figure, bool)
        if is_number != isinstance(self.bound, float) or not (
            is_number or (type(figure) is type(self.bound) and self.sign in {"==", "=", "!="})
        ):
            wanted = "with a number" if is_number else "by == or != with a value of its own kind"
            raise InputError(f"In --require `{wording.shown(self.text)}`, compare {name} {wanted}.")
        return bool(OPERATORS[self.sign](figure, self.bound))

    def _figures(
        self, node: Any, steps: Sequence[str], path: tuple[str, ...]
    ) -> Iterator[tuple[str, Any]]:
        """A list with no position after it stands for each of its items."""
        if isinstance(node, Estimate) and not steps:
            steps = ["estimate"]
        if isinstance(node, list) and not (steps and steps[0].isdecimal()):
            for at, each in enumerate(node or [None]):
                yield from self._figures(each, steps, (*path, str(at)))
        elif node is None or not (steps or isinstance(node, BaseModel | dict)):
            yield ".".join((*path, *steps)), node
        else:
            yield from self._figures(self._step(node, steps, path), steps[1:], (*path, *steps[:1]))

    def _step(self, node: Any, steps: Sequence[str], path: tuple[str, ...]) -> Any:
        if isinstance(node, list):
            return node[int(steps[0])] if int(steps[0]) < len(node) else None
        known = node if isinstance(node, dict) else {}
        if isinstance(node, BaseModel):
            kind = type(node)
            shown = [name for name, field in kind.model_fields.items() if not field.exclude]
            known = {name: getattr(node, name) for name in (*shown, *kind.model_computed_fields)}
        if steps and steps[0] in known:
            return known[steps[0]]
        raise InputError(
            f"--require names no figure in `{wording.shown(self.text)}`."
            f"{suggest(steps[0], known) if steps else ''} "
            f"{'.'.join(path) or 'The answer'} has: {', '.join(known) or 'no parts'}."
        )


def enforce(requirements: Sequence[Requirement], report: Report[Any]) -> None:
    if failures := [line for each in requirements for line in each.failures(report)]:
        raise UnmetError(*failures)
