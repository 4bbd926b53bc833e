"""The tools as `tools/list` gives them.

A client puts the list into the assistant's context, so its schemas are looser and shorter than the
full ones. Whatever fits those fits these.
"""

from typing import Any

from mcp import types

from rocwise.core.report import Report
from rocwise.core.schema import Schema
from rocwise.core.tool import Tool
from rocwise.display.app import APP_URI, CARD_DATA_TOOL

# The server checks these itself, and words the fault better than a client would.
UNLISTED = {"additionalProperties", "minItems", "maxItems", "default"}
UNLISTED |= {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength"}
ANY_OBJECT: Schema = {"type": "object", "properties": {}}


def listed(tool: Tool) -> types.Tool:
    is_analysis = issubclass(tool.answer, Report)
    arguments = _loose(tool.input_schema)
    if is_analysis and "read_options" in arguments["properties"]:
        arguments["properties"]["read_options"] = ANY_OBJECT | {"description": "See describe_data."}
    return types.Tool(
        name=tool.name,
        title=tool.title,
        description=tool.description,
        input_schema=arguments,
        output_schema=_loose(_outline(tool.output_schema) if is_analysis else tool.output_schema),
        annotations=types.ToolAnnotations(
            read_only_hint=not tool.writes_files,
            destructive_hint=False,
            idempotent_hint=not tool.writes_files,
            open_world_hint=False,
        ),
        _meta=_ui(tool),
    )


def _outline(report: Schema) -> Schema:
    """Each of the values, with only the names of what lies deeper."""
    frame = {
        "narrative": {"type": "string"},
        "warnings": {"type": "array"},
        "data": {},
        "values": {"type": "object", "properties": report["properties"]["values"]["properties"]},
        "cards": {"type": "array"},
    }
    definitions = {
        name: {"description": ", ".join(each["properties"])} if "properties" in each else each
        for name, each in report["$defs"].items()
        if not name.startswith("Report.")
    }
    return {"type": "object", "properties": frame, "$defs": definitions}


def _loose(schema: Schema) -> Schema:
    loose = {key: value for key, value in schema.items() if key not in UNLISTED}
    for key in loose.keys() & {"properties", "$defs"}:
        loose[key] = {name: _loose(each) for name, each in loose[key].items()}
    if "items" in loose:
        loose["items"] = _loose(loose["items"])
    if "anyOf" in loose:
        loose["anyOf"] = [*map(_loose, loose["anyOf"])]
    return loose


def _ui(tool: Tool) -> dict[str, Any] | None:
    if tool.name == CARD_DATA_TOOL:
        return {"ui": {"visibility": ["app"]}}
    return {"ui": {"resourceUri": APP_URI}} if issubclass(tool.answer, Report) else None
