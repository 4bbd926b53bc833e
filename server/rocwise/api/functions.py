"""A tool as a function, in which each role is a parameter that takes a name or the values."""

import inspect
import keyword
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, NamedTuple, Protocol

from rocwise.core.command import MAPPING
from rocwise.core.schema import Schema
from rocwise.core.tool import Tool
from rocwise.core.workspace import Workspace


class Frame(Protocol):
    """Of pandas, polars or Arrow."""

    @property
    def columns(self) -> Any: ...


class ArrayLike(Protocol):
    def __array__(self) -> Any: ...


Table = str | PathLike[str] | Frame
# A column's name, or its values.
Column = str | Iterable[Any] | ArrayLike
# Names, arrays, arrays by name, a matrix or a frame; or just one.
Columns = Column | Mapping[str, Column] | Frame


class Parameter(NamedTuple):
    name: str
    schema: Schema
    is_role: bool
    is_positional: bool


def parameters_of(tool: Tool) -> list[Parameter]:
    """The outcome and the score come first, or with no roles the first argument."""
    options = dict(tool.input_schema["properties"])
    roles = options.pop(MAPPING, {}).get("properties", {})
    second = [name for name in ("score", "scores") if name in roles][:1]
    positional = ["actual", *second] if roles else [*options][:1]
    # An option that has the name of a role can be given through `run`.
    found = [
        Parameter(name, schema, name in roles, name in positional)
        for name, schema in (dict.fromkeys(positional) | roles | options | roles).items()
    ]
    return [each for each in found if each.name.isidentifier() and not keyword.iskeyword(each.name)]


def function_of(tool: Tool) -> Callable[..., Any]:
    parameters = parameters_of(tool)
    roles = {each.name: each.schema["type"] == "array" for each in parameters if each.is_role}
    positional = _signature([each for each in parameters if each.is_positional])

    def function(*values: Any, **keywords: Any) -> Any:
        # A keyword that is unknown is left for the tool, whose refusal suggests the nearest.
        own = {name: keywords.pop(name) for name in positional.parameters if name in keywords}
        given = positional.bind(*values, **own).arguments | keywords
        given = {name: value for name, value in given.items() if value is not None}
        columns = {name: given.pop(name) for name in roles if name in given}
        arguments = {
            name: value.tolist() if name != "data" and hasattr(value, "tolist") else value
            for name, value in given.items()
        }
        if columns:
            from rocwise.api.arrays import with_columns  # it loads pandas

            arguments = with_columns(arguments, columns, roles, tool.arguments.model_fields)
        return tool.call(arguments, Workspace.local())

    function.__name__ = function.__qualname__ = tool.name.replace("-", "_")
    function.__module__, function.__doc__ = "rocwise", tool.description
    function.__signature__ = _signature(parameters)  # type: ignore[attr-defined]
    return function


def _signature(parameters: Sequence[Parameter]) -> inspect.Signature:
    kinds = inspect.Parameter.KEYWORD_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD
    return inspect.Signature(
        [
            inspect.Parameter(each.name, kinds[each.is_positional], default=None)
            for each in parameters
        ]
    )
