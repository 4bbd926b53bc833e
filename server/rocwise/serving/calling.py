"""Answers `tools/call`."""

import logging
import time
from base64 import b64encode
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from typing import Any

from mcp.server import ServerRequestContext
from mcp.types import CallToolResult, ContentBlock, ImageContent, TextContent

from rocwise.core.memory import reserve
from rocwise.core.report import Report
from rocwise.core.tool import MOST_CHARACTERS, Tool
from rocwise.core.workspace import Workspace
from rocwise.display import images
from rocwise.display.payload import card_meta
from rocwise.plugin import InputError
from rocwise.serving.admission import QUICK_BYTES, Admission, BusyError, finishing
from rocwise.sources.databases import address_of

# Claude Desktop is reported to set aside a result of over 150,000 characters.
MOST_ON_THE_WIRE = 139_000
BUSY = (
    "The server is busy with other calls, so this one was not finished. "
    "Nothing is wrong with it: send it again in half a minute."
)

logger = logging.getLogger(__name__)


async def call_tool(
    tool: Tool,
    arguments: dict[str, Any],
    workspace: Workspace,
    admission: Admission,
    context: ServerRequestContext[Any],
) -> CallToolResult:
    async def report(seconds: float, share_done: float | None) -> None:
        # Progress must rise, and a share starts again with each step: so it counts seconds.
        await context.session.report_progress(seconds, seconds / share_done if share_done else None)

    start, outcome = time.monotonic(), "cancelled"
    try:
        result = await admission.run(partial(_answer, tool, arguments, workspace), report)
        outcome = "answered"
    except InputError as error:
        outcome, result = "refused", _error(str(error))
    except BusyError:
        outcome, result = "busy", _error(BUSY)
    except Exception as error:
        logger.exception("%s failed", tool.name)
        outcome, result = "failed", _error(_fault(tool, error))
    finally:
        logger.info("%s %s in %.3f s", tool.name, outcome, time.monotonic() - start)
    return result


def _answer(tool: Tool, arguments: dict[str, Any], workspace: Workspace) -> CallToolResult:
    if any(address_of(name, workspace) for name in _tables(arguments)):
        reserve(QUICK_BYTES + 1)  # a database may take any time
    answer = tool.call(arguments, workspace)
    content: list[ContentBlock] = [TextContent(text=answer.text())]
    if not isinstance(answer, Report):
        return CallToolResult(content=content, structured_content=answer.structured())
    with finishing() if answer.wants_png else nullcontext():
        picture = images.png(answer) if answer.wants_png else None
    if picture:
        content.append(ImageContent(data=b64encode(picture).decode(), mime_type="image/png"))
    result = CallToolResult(content=content, structured_content=answer.structured())
    result.meta = card_meta(answer, MOST_ON_THE_WIRE - len(result.model_dump_json().encode()))
    return result


def _error(message: str) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=message[: MOST_CHARACTERS - 1])], is_error=True)


def _fault(tool: Tool, error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "The server ran out of memory. Narrow the table with `filter`, or ask for less."
    return (
        f"{tool.name} failed with an internal error ({type(error).__name__}). "
        "The fault is in the tool, not in the call; the server's log shows where."
    )


def _tables(value: Any) -> Iterator[str]:
    """Every `data` in the arguments, at any depth, since save_report holds whole calls."""
    if isinstance(value, dict):
        if isinstance(data := value.get("data"), str):
            yield data
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _tables(item)
