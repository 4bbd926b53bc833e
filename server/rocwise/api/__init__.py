"""The Python interface."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, cast

from rocwise.api.functions import function_of
from rocwise.core.validation import suggest
from rocwise.core.workspace import Workspace
from rocwise.display.in_python import PythonReport
from rocwise.tools.discovery import discover_tools

registry = cache(discover_tools)


def run(tool: str, /, **arguments: Any) -> Any:
    """Run a tool with the arguments that it takes over MCP; `data` may also be a DataFrame.

    An analysis returns a `Report`. A call that cannot be answered raises `InputError`.
    """
    return registry().find(tool).call(arguments, Workspace.local())


def report_from_json(given: str | bytes | Mapping[str, Any]) -> PythonReport[Any]:
    """The Report whose JSON this version of rocwise gave. JSON holds no charts, so it has none."""
    fields = given if isinstance(given, Mapping) else json.loads(given)
    return cast(PythonReport[Any], registry().find(fields["tool"]).answer.model_validate(fields))


def function_names() -> dict[str, str]:
    """With the name of its tool, which may have hyphens."""
    return {name.replace("-", "_"): name for name in registry().tools}


@cache
def function(name: str) -> Callable[..., Any]:
    if name not in (names := function_names()):
        raise AttributeError(f"rocwise has no tool `{name}`.{suggest(name, names)}")
    return function_of(registry().tools[names[name]])
