import re

import pytest
from mcp import Client, MCPError

from rocwise.serving.prompts import PROMPTS
from rocwise.serving.server import INSTRUCTIONS
from rocwise.tools.discovery import discover_tools
from tests.serving.toys import toy_server


async def test_a_prompt_holds_what_was_given(gate, mode):
    async with Client(toy_server(gate), mode=mode) as client:
        names = [prompt.name for prompt in (await client.list_prompts()).prompts]
        result = await client.get_prompt("choose_cutoff", {"data": "a {b}.csv", "goal": ""})
    assert names == [
        "evaluate_marker",
        "choose_cutoff",
        "compare_models",
        "diagnostic_accuracy",
        "validate_model",
    ]
    text = result.messages[0].content.text
    assert "- data: a {b}.csv\n" in text
    assert "- goal" not in text


@pytest.mark.parametrize(
    ("name", "arguments", "mentions"),
    [
        ("other", {}, "evaluate_marker"),
        ("evaluate_marker", {}, "needs data"),
        ("evaluate_marker", {"data": "a.csv", "goal": "x"}, "takes only"),
    ],
)
async def test_a_bad_request_is_refused(gate, name, arguments, mentions):
    async with Client(toy_server(gate)) as client:
        with pytest.raises(MCPError, match=mentions):
            await client.get_prompt(name, arguments)


def test_every_tool_that_is_recommended_exists():
    text = " ".join([INSTRUCTIONS, *(prompt.text({"data": "x"}) for prompt in PROMPTS)])
    named = set(re.findall(r"(?<![:\w])[a-z]+_[a-z_]+", text))
    assert {"roc_curve", "compare_rocs"} <= named <= discover_tools().tools.keys()
