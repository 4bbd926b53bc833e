"""Reads an argument that is not written as its schema asks, where it can mean only one thing."""

import json
import math
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

from rocwise.core.schema import Schema

OTHER_SPELLINGS = {"==": "=", "<>": "!="}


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
    if kinds in ({"object"}, {"array"}):
        value = _decoded(value)
    if kinds == {"array"}:
        return _items(value, schema["items"])
    if kinds == {"array", "object"} and isinstance(value, int | float):
        return [value]
    if kinds and "array" not in kinds and isinstance(value, list) and len(value) == 1:
        (value,) = value
    if isinstance(value, dict) and schema.get("properties"):
        return as_meant(value, schema)
    if isinstance(value, str) and schema.keys() & {"enum", "const"}:
        return _choice(value, schema.get("enum") or [schema["const"]])
    highest = schema.get("maximum") or schema.get("exclusiveMaximum") or math.inf
    if kinds == {"number"} and highest <= 1 and isinstance(value, str | int | float):
        return _share(value, schema.get("minimum", 0))
    return value


def _decoded(value: Any) -> Any:
    """Some clients send an object or a list as a string of JSON."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _items(value: Any, schema: Schema) -> Any:
    items = [value] if isinstance(value, str | int | float | dict) else value
    return [_value(each, schema) for each in items] if isinstance(items, list) else items


def _choice(text: str, choices: list[Any]) -> Any:
    key = text.strip().casefold().replace("-", "_").replace(" ", "_")
    key = OTHER_SPELLINGS.get(key, key)
    return next((each for each in choices if str(each).casefold() == key), text)


def _share(value: str | float, lowest: float) -> Any:
    """One that cannot be under a half, such as a confidence level, is a percentage from 50 on."""
    with suppress(ArithmeticError, ValueError):
        text = str(value).strip()
        number = Decimal(text.removesuffix("%"))
        if text.endswith("%") or (lowest >= 0.5 and 50 <= number < 100):
            return float(number / 100)
    return value
