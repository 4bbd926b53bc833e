"""The command that reproduces a call."""

import json
import re
import shlex
import sys
from typing import Any

from rocwise.plugin import Model

LONGEST_INLINE_TABLE = 400
LONGEST_COMMAND = 2_500

MAPPING = "column_mapping"
# As the value of --data: the table comes on stdin.
STDIN = "-"
# The flags of `rocwise run` itself, which no argument of a tool can have.
OWN_FLAGS = frozenset(
    {"arguments", "connection", "help", "json", "output_dir", "report", "require"}
)

ON_WINDOWS = sys.platform == "win32"
# What cmd.exe or PowerShell alters even between double quotes, or drops: an empty word.
_ALTERED_ON_WINDOWS = re.compile(r'["%!$`\u201c-\u201e]|\\$|^$')
_INLINE_TABLE = "THE_INLINE_TABLE.csv"


def flag_name(argument: str) -> str:
    return "--" + argument.replace("_", "-")


def reproducing_command(tool: str, arguments: Model) -> str:
    given = arguments.model_dump(
        mode="json", exclude_unset=True, exclude_none=True, exclude={"data", "chart"}
    )
    data = getattr(arguments, "data", None)
    if data is not None and not isinstance(data, str):
        options = "".join(f", {name}={value!r}" for name, value in given.items())
        command = f"rocwise.run({tool!r}, data=frame{options})"
    else:
        is_piped = len(given.get("csv", "")) > LONGEST_INLINE_TABLE
        if is_piped:
            del given["csv"]
        words = _words(({"data": data} if data else {}) | given, arguments)
        quote = _windows_quote if ON_WINDOWS else shlex.quote
        command = " ".join(map(quote, ["rocwise", "run", tool, *words]))
        if is_piped:  # PowerShell has no <
            command += f" --data {'' if ON_WINDOWS else f'{STDIN} < '}{_INLINE_TABLE}"
    return command


def if_short(command: str) -> str:
    """Part of a command would run, and give another result."""
    return (
        command if len(command) <= LONGEST_COMMAND else "(too long to show; a saved report has it)"
    )


def _words(given: dict[str, Any], arguments: Model) -> list[str]:
    """Flags for all that a flag can carry, and the rest as JSON, which escapes everything."""
    roles = given.pop(MAPPING, {})
    role_names = type(getattr(arguments, MAPPING)).model_fields.keys() if roles else set[str]()
    clashing = OWN_FLAGS | (role_names & type(arguments).model_fields.keys())

    def fits_a_flag(name: str, value: Any) -> bool:
        texts = _texts(value)
        # A pasted control character would steer the terminal, and bare dashes mean other things.
        is_plain = all(text.isprintable() and text not in {STDIN, "--"} for text in texts)
        if ON_WINDOWS and any(map(_ALTERED_ON_WINDOWS.search, texts)):
            return False
        return bool(texts) and is_plain and name not in clashing

    rest = {name: value for name, value in given.items() if not fits_a_flag(name, value)}
    if odd := {name: value for name, value in roles.items() if not fits_a_flag(name, value)}:
        rest[MAPPING] = odd
    words = []
    # The table first, then its columns, then the options.
    for name, value in sorted((roles | given).items(), key=lambda item: item[0] != "data"):
        if fits_a_flag(name, value):
            for text in _texts(value):
                flag = flag_name(name)
                words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return [*words, "--arguments", _json(rest)] if rest else words


def _texts(value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [item if isinstance(item, str) else _json(item) for item in items]


def _json(value: Any) -> str:
    """On Windows with single quotes, and with escapes for all that a shell would alter."""

    def respelt(match: re.Match[str]) -> str:
        return "'" if match[0] == '"' else f"\\u{ord(match[0][-1]):04x}"

    text = json.dumps(value)
    return re.sub(r"""\\["\\]|["'%!$`]""", respelt, text) if ON_WINDOWS else text


def _windows_quote(word: str) -> str:
    """The same to cmd.exe and to every PowerShell."""
    return word if re.fullmatch(r"[\w-]+|\w[\w.:/]*", word, re.ASCII) else f'"{word}"'
