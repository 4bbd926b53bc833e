"""Finds the tools: the host's own, and every analysis that is installed as a plugin."""

import logging
import sys
from contextlib import redirect_stdout
from importlib.metadata import EntryPoint, entry_points

from rocwise.core.tool import Tool
from rocwise.plugin import Analysis
from rocwise.tools import describe_data
from rocwise.tools.analyse import tool_of
from rocwise.tools.registry import Registry
from rocwise.tools.save_report import save_report_tool

ENTRY_POINT_GROUP = "rocwise.analyses"

logger = logging.getLogger(__name__)


def discover_tools() -> Registry:
    registry = Registry()
    registry.add(describe_data.TOOL)
    registry.add(save_report_tool(registry))
    # Our own come first, so that an outside plugin cannot take their names.
    entries = entry_points(group=ENTRY_POINT_GROUP)
    for entry in sorted(entries, key=lambda entry: (not _is_ours(entry), _package(entry))):
        try:
            registry.add(_load(entry))
        except (Exception, SystemExit) as error:  # whatever one does wrong, the others must serve
            problem = (
                f"Plugin {entry.name} of {_package(entry)} was left out: "
                f"{type(error).__name__}: {error}"
            )
            logger.warning(problem)
            registry.problems.append(problem)
    return registry


def _load(entry: EntryPoint) -> Tool:
    with redirect_stdout(sys.stderr):  # stdout carries the protocol, or the answer
        analysis = entry.load()
    if not isinstance(analysis, Analysis):
        raise TypeError(f"{entry.value} is not an Analysis")
    tool = tool_of(analysis)
    if not _is_ours(entry):
        # A model that has no schema must fail here, and not when all tools are listed.
        _ = tool.input_schema, tool.output_schema
    return tool


def _is_ours(entry: EntryPoint) -> bool:
    return _package(entry) == "rocwise"


def _package(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else entry.module
