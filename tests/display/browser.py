"""Headless Chromium, and in it a host that shows the card as a chat application would."""

import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from mcp import Client

from rocwise.core.workspace import Workspace
from rocwise.display.app import APP_URI
from rocwise.serving.admission import Admission
from rocwise.serving.server import build_server

HERE = Path(__file__).parent


def chromium_path():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    return path or pytest.skip("needs Chromium on the PATH")


@cache
def host_script():
    esbuild = shutil.which("esbuild", path=HERE / "node_modules" / ".bin")
    if not esbuild:
        pytest.skip("needs the MCP Apps bridge: npm install --prefix tests/display")
    bundle = [esbuild, "--bundle", HERE / "host.js"]
    return subprocess.run(bundle, capture_output=True, encoding="utf-8", check=True).stdout


def as_json(model):
    return model.model_dump(mode="json", by_alias=True, exclude_none=True)


@dataclass
class Host:
    page: object
    registry: object
    workspace: Workspace

    def client(self):
        return Client(build_server(self.registry, self.workspace, Admission()))

    async def call(self, tool, arguments):
        async with self.client() as client:
            return as_json(await client.call_tool(tool, arguments))

    async def show(self, tool, arguments, change=lambda result: result, width=400, **context):
        """Call a tool, and give the card its result after `change`. Returns the card's frame."""
        async with self.client() as client:
            listed = next(each for each in (await client.list_tools()).tools if each.name == tool)
            assert listed.meta["ui"]["resourceUri"] == APP_URI
            html = (await client.read_resource(APP_URI)).contents[0].text
            result = as_json(await client.call_tool(tool, arguments))
        context = {"theme": "light", "toolInfo": {"tool": as_json(listed)}} | context
        context = {name: value for name, value in context.items() if value is not None}
        await self.page.expose_function("callTool", self.call)
        await self.page.add_script_tag(content=host_script())
        await self.page.evaluate("mount", {"html": html, "hostContext": context, "width": width})
        await self.page.evaluate("it => bridge.sendToolInput(it)", {"arguments": arguments})
        await self.page.evaluate("it => bridge.sendToolResult(it)", change(result))
        return self.page.frames[1]
