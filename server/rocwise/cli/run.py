"""`rocwise run`: one call, with its answer on the terminal or as JSON."""

import json
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

from rocwise.cli import flags
from rocwise.cli.parser import Parser
from rocwise.cli.progress import progress_bar
from rocwise.cli.requirements import Requirement, enforce
from rocwise.core.command import STDIN
from rocwise.core.report import Report
from rocwise.core.tool import Tool
from rocwise.core.workspace import REPORTS_FOLDER, Limits, Workspace, connections
from rocwise.plugin import InputError
from rocwise.tools.discovery import discover_tools
from rocwise.tools.registry import Registry

USAGE = "rocwise run TOOL [OPTION]..."


def run(words: list[str]) -> None:
    registry = discover_tools()
    match words:
        case ["-h" | "--help"]:
            print(_overview(registry))
        case [name, *rest] if not name.startswith("-"):
            _run_tool(registry.find(name), rest)
        case _:
            raise InputError(f"Name a tool first.\n{_overview(registry)}")


def _overview(registry: Registry) -> str:
    width = max(map(len, registry.tools), default=0)
    tools = "\n".join(f"  {tool.name:{width}}  {tool.title}" for tool in registry.tools.values())
    return f"usage: {USAGE}\n\ntools:\n{tools}\n\n`rocwise run TOOL --help` lists a tool's options."


def _run_tool(tool: Tool, words: list[str]) -> None:
    parser = _parser(tool)
    tool_flags = flags.declare(parser, tool.input_schema)
    parsed = parser.parse(words)
    given = flags.from_json(parsed.arguments, "--arguments")
    arguments = flags.arguments(tool_flags, parsed, given)
    # Only some tools have these flags.
    output_dir, report = getattr(parsed, "output_dir", None), getattr(parsed, "report", None)
    requirements = [*map(Requirement.parse, getattr(parsed, "require", ()))]
    workspace = replace(
        Workspace.local(), output_dir=output_dir, connections=connections(parsed.connection)
    )
    if getattr(parsed, "--data", None) == [STDIN] and "csv" not in arguments:
        arguments |= {"data": None, "csv": _piped_table(workspace.limits)}
    # A plugin that prints must not spoil the JSON.
    with progress_bar(tool.title), redirect_stdout(sys.stderr):
        answer = tool.call(arguments, workspace)
        if report and isinstance(answer, Report):
            from rocwise.display.saving import write_report

            write_report(answer, report)
    if parsed.json:
        print(json.dumps(answer.model_dump(mode="json"), indent=2))
    else:
        from rocwise.cli.terminal import show  # a pipeline should not wait for rich

        show(answer)
    if isinstance(answer, Report):
        enforce(requirements, answer)


def _piped_table(limits: Limits) -> str:
    try:
        with open(sys.stdin.fileno(), encoding="utf-8-sig", newline="", closefd=False) as stdin:
            # One more than the limit, so that a long table is refused and not cut.
            return stdin.read(limits.inline_characters + 1)
    except UnicodeDecodeError:
        raise InputError(
            "A table on stdin must be UTF-8 text. Give --data a file instead."
        ) from None


def _parser(tool: Tool) -> Parser:
    parser = Parser(f"run {tool.name}", tool.description, usage=USAGE.replace("TOOL", tool.name))
    parser.add_argument("--json", action="store_true", help="Print the answer as JSON.")
    if issubclass(tool.answer, Report):
        parser.add_argument(
            "--report",
            type=Path,
            metavar="FILE",
            help="Also save a page (.html), a Word file (.docx) or the chart (.svg, .pdf, .png).",
        )
        parser.add_argument(
            "--require",
            action="append",
            default=[],
            metavar="CONDITION",
            help="Exit with 3 unless this holds, such as 'auc.low > 0.7'. Repeat for more.",
        )
    if tool.writes_files:
        parser.add_argument(
            "--output-dir",
            type=Path,
            default=Path(REPORTS_FOLDER),
            metavar="DIR",
            help=f"Where files are written. Default {REPORTS_FOLDER}.",
        )
    parser.add_argument(
        "--arguments", default="{}", metavar="JSON", help="Arguments as an MCP call gives them."
    )
    parser.add_connection_flag()
    return parser
