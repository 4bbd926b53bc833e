"""Names a tool's steps without importing them, since listing tools must load no numerics."""

from functools import partial
from pkgutil import resolve_name
from typing import Any

import rocwise_analyses

BUDGET = "rocwise_analyses.shared.budget"


def steps_in(package: str) -> dict[str, Any]:
    """For an Analysis: the function in each of its folder's files of the same name."""
    names = "compute", "narrate", "cards"
    steps = {name: partial(_call, f"{package}.{name}:{name}") for name in names}
    steps["compute"] = partial(_call, f"{BUDGET}:within_budget", steps["compute"])
    return steps | {"numerics": rocwise_analyses}


def _call(function: str, *arguments: Any) -> Any:
    return resolve_name(function)(*arguments)
