"""Checks a call's arguments, and words each fault so that the caller can mend it at once."""

import difflib
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from rocwise.core.schema import Schema
from rocwise.core.spelling import as_meant
from rocwise.plugin import InputError, wording

ModelT = TypeVar("ModelT", bound=BaseModel)

MOST_FAULTS = 5

_WITHOUT_A_ROLE = {
    "column_mapping.reader": " Choose one reader at a time with `filter`.",
    "column_mapping.repeat": " Choose one repeat at a time with `filter`.",
    "column_mapping.fold": " Leave it out, which pools the folds of one repeat.",
}


def validate(model: type[ModelT], schema: Schema, arguments: Mapping[str, Any]) -> ModelT:
    try:
        return model.model_validate(as_meant(arguments, schema))
    except ValidationError as error:
        faults = dict.fromkeys(_explain(fault, schema) for fault in error.errors())
        raise InputError("\n".join(list(faults)[:MOST_FAULTS])) from None


def suggest(name: str, choices: Iterable[str]) -> str:
    """A sentence, with a leading space, that offers the nearest choices, if any is near."""
    by_folded = {choice.casefold(): choice for choice in choices}
    near = difflib.get_close_matches(name[:200].casefold(), by_folded, n=3, cutoff=0.5)
    offered = wording.listing((f"`{wording.shown(by_folded[key])}`" for key in near), "or")
    return f" Did you mean {offered}?" if near else ""


def _explain(fault: ErrorDetails, schema: Schema) -> str:
    if isinstance(cause := fault.get("ctx", {}).get("error"), InputError):
        return str(cause)
    path = fault["loc"]
    name = wording.shown(".".join(map(str, path)))
    if fault["type"] == "extra_forbidden":
        known = _field_at(schema, path[:-1]).get("properties", {})
        if name in _field_at(schema, ["column_mapping"]).get("properties", {}):
            return f"`{name}` names a column, so put it in `column_mapping`."
        remedy = _WITHOUT_A_ROLE.get(name) or suggest(str(path[-1]), known)
        return f"This tool does not take `{name}`.{remedy} Valid here: {', '.join(known)}."
    if fields := _field_at(schema, path).get("properties"):
        return f"`{name}` must be an object, with keys from: {', '.join(fields)}."
    if fault["type"] == "missing":
        return f"`{name}` is required."
    return f"`{name}`: {fault['msg']}, but got {wording.shown(repr(fault['input']))}."


def _field_at(schema: Schema, path: Iterable[int | str]) -> Schema:
    for step in path:
        if isinstance(step, int):
            schema = schema.get("items", {})
        else:
            schema = schema.get("properties", {}).get(step, {})
    return schema
