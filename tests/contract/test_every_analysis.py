"""What holds for every registered analysis, through a real MCP client."""

import json
import re
import subprocess
import sys

import jsonschema
import pytest
from mcp import Client

import rocwise
from rocwise.calls.registry import Registry
from rocwise.display import images
from rocwise.plugin import ChartCard
from rocwise.serving.admission import Admission
from rocwise.serving.server import build_server
from rocwise.workspace import Workspace
from tests.contract import examples
from tests.contract.examples import ANALYSES, CALLS, TOOLS

every_call = pytest.mark.parametrize("call", CALLS, ids=examples.name)


def test_every_analysis_has_an_example():
    assert {tool for tool, _, _ in CALLS} == set(ANALYSES)


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_every_client_can_read_the_input_schema(tool):
    text = json.dumps(tool.input_schema, separators=(",", ":"))
    assert len(text.encode()) < 5000
    assert len(tool.description) < 2048
    assert not re.search(r'"\$ref"|"null"|"oneOf"|"prefixItems"', text)
    assert "anyOf" not in tool.input_schema
    assert all({"type", "anyOf"} & set(each) for each in tool.input_schema["properties"].values())
    jsonschema.Draft202012Validator.check_schema(tool.input_schema)


def test_listing_tools_loads_no_numerics():
    script = (
        "import sys; from rocwise.calls.registry import Registry;"
        "[(tool.input_schema, tool.output_schema) for tool in Registry.discover().tools.values()];"
        "print(*{'numpy', 'scipy', 'pandas', 'ibis', 'pyarrow', 'vl_convert'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []


@every_call
async def test_a_client_gets_a_valid_result_that_stands_alone_in_each_channel(call, tmp_path):
    examples.table().to_csv(tmp_path / "study.csv", index=False)
    server = build_server(Registry.discover(), Workspace(data_dirs=(tmp_path,)), Admission(1))
    async with Client(server) as client:
        result = await client.call_tool(call[0], examples.arguments(call, "study.csv"))
    text, picture = result.content
    report = result.structured_content
    jsonschema.validate(report, TOOLS[call[0]].output_schema)
    assert report["narrative"] in text.text
    assert max(len(text.text), len(json.dumps(report, separators=(",", ":")))) < 20_000
    assert picture.mime_type == "image/png"
    assert (report["cards"][0]["id"], report["cards"][-1]["id"]) == ("tldr", "method")
    assert all(card["interpretation"] for card in report["cards"])
    in_python = rocwise.run(call[0], **examples.arguments(call, examples.table()))
    assert report["values"] == in_python.structured()["values"]


@every_call
@pytest.mark.parametrize(
    "data",
    [{"strength": 9}, {"strength": 0}, {"strength": -1}, {"rows": 9}, {"decimals": 1}],
    ids=["separated", "useless", "backwards", "tiny", "tied"],
)
def test_hard_samples_get_charts_and_a_narrative_of_computed_numbers(call, data):
    try:
        report = rocwise.run(call[0], **examples.arguments(call, examples.table(**data)))
    except rocwise.InputError as error:
        assert "`" in str(error)  # noqa: PT017
        return
    assert examples.unfounded_numbers(report, call[2]) == []
    assert not re.search(r"\b(nan|None)\b|\.\.|  ", report.narrative)
    for card in report.cards:
        if isinstance(card, ChartCard):
            assert images.svg(card.spec()).startswith("<svg")
