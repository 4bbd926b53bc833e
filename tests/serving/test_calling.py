import base64
import json
from dataclasses import replace

import pytest
from mcp import Client, MCPError
from mcp.client.extension import advertise
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID

from rocwise.core.workspace import Workspace
from rocwise.display.app import APP_URI, CARD_DATA_TOOL, app_html
from rocwise.display.payload import META_KEY
from rocwise.serving.admission import Admission
from rocwise.serving.server import build_server
from rocwise.tools.discovery import discover_tools
from tests.serving.toys import SECRET, toy_server

CARDS = advertise(EXTENSION_ID, {"mimeTypes": [APP_MIME_TYPE]})
S100B = {
    "data": "asah.csv",
    "column_mapping": {"actual": "outcome", "score": "s100b"},
    "positive_class": "Poor",
}


@pytest.fixture(scope="module")
def registry():
    return discover_tools()


@pytest.fixture
def server(registry, asah_path):
    return build_server(registry, Workspace((asah_path.parent,)), Admission())


async def test_a_result_has_text_structure_a_picture_and_card_data(server, mode):
    async with Client(server, mode=mode) as client:
        result = await client.call_tool("roc_curve", S100B)  # checked against the output schema
    text, picture = result.content
    report = result.structured_content
    assert report["values"]["auc"]["estimate"] == pytest.approx(0.7313685637)  # pROC
    assert report["narrative"] in text.text
    assert max(len(text.text), len(json.dumps(report))) < 20_000
    assert picture.mime_type == "image/png"
    assert base64.b64decode(picture.data).startswith(b"\x89PNG")
    assert result.meta[META_KEY]["charts"]


async def test_chart_false_leaves_out_the_picture(server, mode):
    async with Client(server, mode=mode) as client:
        result = await client.call_tool("roc_curve", S100B | {"chart": False})
    assert [block.type for block in result.content] == ["text"]


async def test_a_card_can_ask_for_its_data_again(server, mode):
    async with Client(server, mode=mode) as client:
        first = await client.call_tool("roc_curve", S100B)
        again = await client.call_tool(CARD_DATA_TOOL, {"tool": "roc_curve", "arguments": S100B})
    assert again.structured_content == first.meta[META_KEY]


@pytest.mark.parametrize(
    ("change", "mentions"),
    [
        ({"confidance": 0.9}, "Did you mean `confidence`"),
        ({"column_mapping": {"actual": "outcome", "score": "s100"}}, "s100b"),
        ({"data": "../conftest.py"}, "data folder"),
    ],
)
async def test_bad_input_is_an_error_result(server, mode, change, mentions):
    async with Client(server, mode=mode) as client:
        result = await client.call_tool("roc_curve", S100B | change)
    assert result.is_error
    assert mentions in result.content[0].text


async def test_an_unknown_tool_is_a_protocol_error(server, mode):
    async with Client(server, mode=mode) as client:
        with pytest.raises(MCPError, match="Did you mean `roc_curve`") as raised:
            await client.call_tool("roc", {})
    assert raised.value.code == -32602


async def test_a_fault_in_a_tool_shows_no_values_and_the_server_goes_on(gate, mode):
    async with Client(toy_server(gate), mode=mode) as client:
        failed = await client.call_tool("crash", {})
        after = await client.call_tool("echo", {})
    assert failed.is_error
    assert "internal error (KeyError)" in failed.content[0].text
    assert SECRET not in failed.model_dump_json()
    assert "Traceback" not in failed.model_dump_json()
    assert not after.is_error


async def test_tools_say_what_they_touch_and_which_page_shows_them(server, mode):
    async with Client(server, mode=mode, extensions=[CARDS]) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
    assert [name for name, tool in tools.items() if not tool.annotations.read_only_hint] == [
        "save_report"
    ]
    for tool in tools.values():
        assert tool.annotations.destructive_hint is tool.annotations.open_world_hint is False
        assert tool.output_schema["type"] == "object"
    assert tools["roc_curve"].meta == {"ui": {"resourceUri": APP_URI}}
    assert tools[CARD_DATA_TOOL].meta == {"ui": {"visibility": ["app"]}}
    assert tools["describe_data"].meta is None


async def test_the_page_is_the_only_resource(server):
    async with Client(server) as client:
        (listed,) = (await client.list_resources()).resources
        (page,) = (await client.read_resource(listed.uri)).contents
        with pytest.raises(MCPError, match="no such resource"):
            await client.read_resource("ui://rocwise/other.html")
    assert page.mime_type == "text/html;profile=mcp-app"
    assert page.text == app_html()


async def test_the_assistant_hears_of_a_plugin_that_failed(registry):
    server = build_server(replace(registry, problems=["Broken."]), Workspace(), Admission())
    async with Client(server) as client:
        assert "1 installed plugin could not be loaded" in client.instructions


async def test_only_a_client_that_shows_cards_is_offered_their_tool(server, mode):
    async def names(*extensions):
        async with Client(server, mode=mode, extensions=extensions) as client:
            return {tool.name for tool in (await client.list_tools()).tools}

    assert await names(CARDS) - await names() == {"card_data"}


async def test_the_cards_page_carries_the_licence_of_vega(server):
    async with Client(server) as client:
        page = (await client.read_resource("ui://rocwise/cards.html")).contents[0].text
    assert "University of Washington Interactive Data Lab" in page
