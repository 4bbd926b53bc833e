import re
from pathlib import Path

import docx
import pytest
from mcp import Client

from rocwise.core.workspace import Workspace
from rocwise.serving.admission import Admission
from rocwise.serving.server import build_server
from tests.contract import examples

DATA = Path(__file__).parents[1] / "data"


class Assistant:
    """Makes calls through an MCP client, and remembers them for the report."""

    def __init__(self, folder):
        self.folder, self.calls, self.texts = folder, [], []
        self.server = build_server(
            examples.REGISTRY, Workspace((DATA, folder), folder), Admission(1)
        )

    async def ask(self, tool, **arguments):
        """The values of the answer, by their paths."""
        async with Client(self.server) as client:
            result = await client.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        if tool != "describe_data" or "by" in arguments:
            self.calls.append({"tool": tool, "arguments": arguments})
        self.texts.append(result.content[0].text)
        values = examples.leaves(result.structured_content.get("values", result.structured_content))
        return {path[1:]: value for path, value in values.items()}

    async def save(self, **arguments):
        """The words of the report of every analysis so far."""
        await self.ask("save_report", **arguments | {"calls": [*self.calls]})
        if word := next(self.folder.glob("*.docx"), None):
            body = docx.Document(word).element.body
            return " ".join(body.xpath(".//w:t/text()"))
        return re.sub("<[^>]*>", " ", next(self.folder.glob("*.html")).read_text("utf-8"))


@pytest.fixture
def assistant(tmp_path):
    return Assistant(tmp_path)
