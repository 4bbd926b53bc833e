"""The command that reproduces a call."""

import json
import shlex
from collections.abc import Iterator
from typing import Any

from rocwise.plugin import Model

LONGEST_INLINE_TABLE = 400
LONGEST_COMMAND = 2_500


def reproducing_command(tool: str, arguments: Model) -> str:
    given = arguments.model_dump(exclude_unset=True, exclude_none=True, exclude={"data", "chart"})
    data = getattr(arguments, "data", None)
    if data is not None and not isinstance(data, str):
        options = "".join(f", {name}={value!r}" for name, value in given.items())
        command = f"rocwise.run({tool!r}, data=frame{options})"
    else:
        if len(given.get("csv", "")) > LONGEST_INLINE_TABLE:
            del given["csv"]
            data = "THE_INLINE_TABLE.csv"
        mapping = given.pop("column_mapping", {})
        flat = ({"data": data} if data else {}) | mapping | given
        words = [word for name, value in flat.items() for word in _flag(name, value)]
        command = shlex.join(["rocwise", "run", tool, *words])
    # Part of a command would run, and give another result.
    return command if len(command) <= LONGEST_COMMAND else "(too long to show)"


def _flag(name: str, value: Any) -> Iterator[str]:
    flag = "--" + name.replace("_", "-")
    for item in value if isinstance(value, list) else [value]:
        text = item if isinstance(item, str) else json.dumps(item)
        yield from [f"{flag}={text}"] if text.startswith("-") else [flag, text]
