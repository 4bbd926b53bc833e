"""The Python interface."""

from functools import cache
from typing import Any

from rocwise.calls.registry import Registry
from rocwise.workspace import Workspace


def run(tool: str, /, **arguments: Any) -> Any:
    """Run a tool with the arguments that it takes over MCP; `data` may also be a DataFrame.

    An analysis returns a `Report`. A call that cannot be answered raises `InputError`.
    """
    return _registry().find(tool).call(arguments, Workspace.local())


_registry = cache(Registry.discover)
