"""Reads an argument that is not written as its schema asks, where it can mean only one thing."""

import json
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

from rocwise.core.schema import Schema

OTHER_SPELLINGS = {"==": "=", "<>": "!="}
# A share that cannot be under a half, such as a confidence level, is a percentage from here on.
LEAST_PERCENTAGE = 50


def as_meant(given: Mapping[str, Any], schema: Schema) -> dict[str, Any]:
    """Without the fields that are null, or optional and empty."""
    fields, required = schema.get("properties", {}), schema.get("required", ())
    return {
        name: _value(value, fields.get(name, {}))
        for name, value in given.items()
        if value is not None and (name in required or not _is_empty(value))
    }


def _is_empty(value: Any) -> bool:
    return isinstance(value, str | list) and not value


def _value(value: Any, schema: Schema) -> Any:
    kinds = {each.get("type") for each in schema.get("anyOf", [schema])} - {None}
    if (
        kinds & {"object", "array"}
        and isinstance(value, str)
        and value.lstrip().startswith(("{", "["))
    ):
        with suppress(ValueError, RecursionError):  # some clients send these as a string of JSON
            value = json.loads(value) if len(kinds) == 1 else value
    if "array" in kinds and "object" in kinds and isinstance(value, int | float):
        return [value]
    if kinds == {"array"}:
        items = [value] if isinstance(value, str | int | float | dict) else value
        return (
            [_value(each, schema["items"]) for each in items] if isinstance(items, list) else items
        )
    if kinds and "array" not in kinds and isinstance(value, list) and len(value) == 1:
        (value,) = value
    if isinstance(value, dict) and schema.get("properties"):
        return as_meant(value, schema)
    if isinstance(value, str) and (choices := schema.get("enum") or [schema.get("const")]) != [
        None
    ]:
        key = value.strip().casefold().replace("-", "_").replace(" ", "_")
        key = OTHER_SPELLINGS.get(key, key)
        return next((each for each in choices if str(each).casefold() == key), value)
    return _share(value, schema) if kinds == {"number"} else value


def _share(value: Any, schema: Schema) -> Any:
    if (
        not isinstance(value, str | int | float)
        or schema.get("maximum", schema.get("exclusiveMaximum", 2)) > 1
    ):
        return value
    text = str(value).strip()
    with suppress(ArithmeticError):
        number = Decimal(text.removesuffix("%"))
        if text.endswith("%") or (
            schema.get("minimum", 0) >= 0.5 and LEAST_PERCENTAGE <= number < 100
        ):
            return float(number / 100)
    return value
