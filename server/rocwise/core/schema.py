"""JSON Schemas in the plain form that every MCP client can read."""

import json
from functools import cache
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

Schema = dict[str, Any]


class _Untitled(GenerateJsonSchema):
    """Titles repeat the names, and docstrings are written for maintainers."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: Any) -> Schema:
        built = super().model_schema(schema)
        return {key: value for key, value in built.items() if key not in {"title", "description"}}

    def sort(self, value: Schema, parent_key: str | None = None) -> Schema:
        return value


class _Input(_Untitled):
    def nullable_schema(self, schema: Any) -> Schema:
        """An optional argument is left out, not sent as null: nullable unions break clients."""
        return self.generate_inner(schema["schema"])


def input_schema(model: type[BaseModel]) -> Schema:
    schema = model.model_json_schema(schema_generator=_Input)
    return _flattened(schema, schema.pop("$defs", {}))


def output_schema(model: type[BaseModel]) -> Schema:
    generic = model.__pydantic_generic_metadata__
    if generic["origin"] is None:
        return _serialized(model)
    # Reports differ only in `values`. Making the rest once takes a tenth off a server's start.
    frame, values = _frame(generic["origin"]), _serialized(*generic["args"])
    return frame | {
        "$defs": frame["$defs"] | values.pop("$defs", {}),
        "properties": frame["properties"] | {"values": values},
    }


def _serialized(model: type[BaseModel], prefix: str = "") -> Schema:
    template = f"#/$defs/{prefix}{{model}}"
    schema = model.model_json_schema(
        mode="serialization", schema_generator=_Untitled, ref_template=template
    )
    if "$defs" in schema:  # whose order depends on which models have been used so far
        schema["$defs"] = dict(sorted(schema["$defs"].items()))
    return schema


@cache
def _frame(report: type[BaseModel]) -> Schema:
    """Its definitions have a prefix, since a plugin may give its own models the same names."""
    schema = _serialized(report, prefix="Report.")
    definitions = {f"Report.{name}": each for name, each in schema["$defs"].items()}
    del definitions["Report.Result"]
    return schema | {"$defs": definitions}


def _flattened(schema: Schema, definitions: dict[str, Schema]) -> Schema:
    flat = dict(schema)
    if reference := flat.pop("$ref", None):
        flat = definitions[reference.rpartition("/")[2]] | flat
    # A form would send every `default` back, and an option that a method ignores is an error.
    if (default := flat.pop("default", None)) is not None:
        spelt = default if isinstance(default, str) else json.dumps(default)
        flat["description"] = f"{flat.get('description', '')} Default {spelt}.".lstrip()
    if "properties" in flat:
        flat["properties"] = {
            name: _flattened(field, definitions) for name, field in flat["properties"].items()
        }
    if "items" in flat:
        flat["items"] = _flattened(flat["items"], definitions)
    if "anyOf" in flat:
        flat["anyOf"] = [_flattened(choice, definitions) for choice in flat["anyOf"]]
    return flat
