"""A two-by-two table typed from a paper, as the call that it stands for."""

from typing import Annotated, Any

from pydantic import Field, ValidationError

from rocwise.plugin import InputError, Model

Cell = Annotated[int, Field(ge=0)]

CELLS = {
    "tp": "present,positive",
    "fn": "present,negative",
    "fp": "absent,positive",
    "tn": "absent,negative",
}
GO_WITH_IT = {"table", "prevalence", "ci_method", "confidence", "conventional", "chart"}


class TwoByTwo(Model):
    tp: Cell
    fn: Cell
    fp: Cell
    tn: Cell


def as_call(given: dict[str, Any]) -> dict[str, Any]:
    """With a row for each cell that has cases, in place of `table`."""
    if others := [
        name for name, value in given.items() if name not in GO_WITH_IT and value is not None
    ]:
        raise InputError(f"`table` stands for the data and the cutoff, so leave out `{others[0]}`.")
    try:
        counts = dict(TwoByTwo.model_validate(given["table"]))
    except ValidationError:
        raise InputError(
            '`table` takes four whole counts, as in {"tp": 26, "fn": 15, "fp": 14, "tn": 58}.'
        ) from None
    if not any(counts.values()):
        raise InputError("Every count in `table` is 0.")
    rows = [f"{labels},{counts[cell]}" for cell, labels in CELLS.items() if counts[cell]]
    return {name: value for name, value in given.items() if name != "table"} | {
        "csv": "\n".join(["condition,test,cases", *rows, ""]),
        "column_mapping": {"actual": "condition", "score": "test", "count": "cases"},
        "score_levels": ["negative", "positive"],
        "cutoff": "positive",
        "positive_class": "present" if counts["tp"] + counts["fn"] else None,
    }
