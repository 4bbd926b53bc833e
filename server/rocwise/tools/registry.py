"""The tools at hand, by name."""

import re
from dataclasses import dataclass, field

from rocwise.core.tool import Tool
from rocwise.core.validation import suggest
from rocwise.plugin import InputError, wording

# What the MCP server adds to the tools that are found here.
SERVER_TOOLS = frozenset({"card_data"})


@dataclass
class Registry:
    tools: dict[str, Tool] = field(default_factory=dict)
    # One sentence for each plugin that was left out.
    problems: list[str] = field(default_factory=list)

    def add(self, tool: Tool) -> None:
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,63}", tool.name):
            raise ValueError("a tool's name is up to 64 letters, digits, underscores and hyphens")
        if tool.name in self.tools or tool.name in SERVER_TOOLS:
            raise ValueError(f"the name {tool.name} is already in use")
        self.tools[tool.name] = tool

    def find(self, name: str) -> Tool:
        if name not in self.tools:
            raise InputError(
                f"There is no tool `{wording.shown(name)}`.{suggest(name, self.tools)} "
                f"The tools are: {', '.join(self.tools)}."
            )
        return self.tools[name]
