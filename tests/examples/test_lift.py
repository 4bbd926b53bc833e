"""The tutorial's plugin, built and installed as a user's would be."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "examples" / "rocwise-lift"
# The top 30% are the 4 cases at 9 and half of the 4 at 5: 3 + 1/2 of the 5 positives.
TABLE = "y,x,n\n1,9,3\n0,9,1\n1,5,1\n0,5,3\n1,1,1\n0,1,11\n"


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lift")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=PACKAGE, check=True, capture_output=True)
    # To install a wheel of pure Python is to unpack it onto the path.
    shutil.unpack_archive(next(folder.glob("*.whl")), folder / "site", "zip")
    return os.environ | {"PYTHONPATH": str(folder / "site")}


def test_it_has_flags_cards_and_a_report(environment, tmp_path):
    words = "run lift --data - --actual y --score x --count n --share 0.3 --json --report lift.html"
    printed = subprocess.check_output(
        [sys.executable, "-m", "rocwise", *words.split()],
        input=TABLE.encode(),
        env=environment,
        cwd=tmp_path,
    )
    report = json.loads(printed)
    assert report["values"] == pytest.approx({"share": 0.3, "captured": 0.7, "lift": 0.7 / 0.3})
    assert [card["id"] for card in report["cards"]] == ["tldr", "lift", "preprocessing", "method"]
    assert "70.0%" in (tmp_path / "lift.html").read_text("utf-8")


async def test_it_is_served_with_schemas(environment):
    server = StdioServerParameters(command=sys.executable, args=["-m", "rocwise"], env=environment)
    call = {"csv": TABLE, "column_mapping": {"actual": "y", "score": "x", "count": "n"}}
    async with Client(server) as client:
        tool = next(tool for tool in (await client.list_tools()).tools if tool.name == "lift")
        result = await client.call_tool("lift", call | {"direction": "lower", "share": 0.6})
    assert tool.input_schema["properties"]["share"]["type"] == "number"
    assert "captured" in json.dumps(tool.output_schema)
    assert result.structured_content["values"]["captured"] == pytest.approx(0.2)


def test_it_is_a_function(environment):
    script = "import rocwise; print(rocwise.lift([1, 1, 0, 0], [4, 3, 2, 1], share=0.25).metrics())"
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert "'lift': 2.0" in printed


def test_the_tutorial_shows_it_whole():
    source = (PACKAGE / "rocwise_lift.py").read_text("utf-8")
    assert len(source.splitlines()) < 60
    assert source in (ROOT / "docs" / "plugins.md").read_text("utf-8")
