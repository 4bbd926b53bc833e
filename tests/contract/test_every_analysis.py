"""What holds for every registered analysis, through a real MCP client."""

import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from mcp import Client

import rocwise
from rocwise.core.workspace import Workspace
from rocwise.display import images
from rocwise.plugin import ChartCard, Estimate, Model
from rocwise.serving.admission import Admission
from rocwise.serving.server import build_server
from rocwise_analyses.shared import methods
from rocwise_analyses.shared.method_texts import TEXTS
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
        "import sys; from rocwise.tools.discovery import discover_tools;"
        "[(tool.input_schema, tool.output_schema) for tool in discover_tools().tools.values()];"
        "print(*{'numpy', 'scipy', 'pandas', 'ibis', 'pyarrow', 'vl_convert'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []


@every_call
async def test_a_client_gets_a_valid_result_that_stands_alone_in_each_channel(call, tmp_path):
    examples.table().to_csv(tmp_path / "study.csv", index=False)
    server = build_server(examples.REGISTRY, Workspace(data_dirs=(tmp_path,)), Admission(1))
    async with Client(server) as client:
        result = await client.call_tool(call[0], examples.arguments(call, "study.csv"))
    text, picture = result.content
    report = result.structured_content
    examples.validator(call[0]).validate(report)
    assert report["narrative"] in text.text
    assert max(len(text.text), len(json.dumps(report, separators=(",", ":")))) < 20_000
    assert picture.mime_type == "image/png"
    assert len(result.model_dump_json(by_alias=True).encode()) < 140_000
    assert result.meta["rocwise/cards"]["digest"] == report["digest"]
    assert (report["cards"][0]["id"], report["cards"][-1]["id"]) == ("tldr", "method")
    assert all(card["interpretation"] for card in report["cards"])
    assert report["values"] == examples.usual_report(call).structured()["values"]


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
        assert examples.FAIR_REFUSAL.search(str(error))  # noqa: PT017
        return
    assert examples.unfounded_numbers(report, call[2]) == []
    assert not re.search(r"\b(nan|None)\b|\.\.|  ", report.narrative)
    for card in report.cards:
        if isinstance(card, ChartCard):
            assert images.svg(card.spec()).startswith("<svg")


@every_call
def test_the_method_card_tells_what_ran_and_conventional_runs_nothing_of_our_own(call):
    published = rocwise.run(
        call[0], **examples.arguments(call, examples.table()), conventional=True
    )
    for report, conventional in ((examples.usual_report(call), False), (published, True)):
        card, used = report.cards[-1], {*methods.recorded(report.values)}
        for method, text in TEXTS.items():
            assert (text.sentence.partition("{")[0] in card.interpretation) >= (method in used)
            assert method not in used or {*text.citations} <= {*card.citations}
            assert bool(text.page) == ("our own" in text.sentence.lower())
        assert not conventional or not any(TEXTS[method].page for method in used)
        for page in re.findall(r"docs/methods/\w+\.md", card.interpretation):
            assert (Path(__file__).parents[2] / page).exists()


@pytest.mark.parametrize("call", [c for c in CALLS if c[0] != "sample_size"], ids=examples.name)
def test_every_interval_records_its_method(call):
    def estimates(node):
        if isinstance(node, Estimate):
            yield node
        elif isinstance(node, Model):
            shown = node.model_dump().keys() & type(node).model_fields.keys()
            yield from estimates([getattr(node, name) for name in shown])
        elif isinstance(node, list | dict):
            for each in node.values() if isinstance(node, dict) else node:
                yield from estimates(each)

    values = examples.usual_report(call).values
    with_intervals = [each for each in estimates(values) if each.low is not None]
    assert with_intervals
    assert all(each.methods for each in with_intervals)
