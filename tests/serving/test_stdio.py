"""The installed command, in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from tests.serving.toys import SECRET, install

NUMERICS = {"duckdb", "numpy", "pandas", "pyarrow", "scipy", "vl_convert"}


async def test_a_session_with_noisy_and_broken_plugins(tmp_path, asah_path, mode):
    (tmp_path / "loud.py").write_text("print('hello')\nraise ImportError('no luck')")
    toys = {name: f"tests.serving.toys:{name}" for name in ("crash", "chatter")}
    install(tmp_path, "toys", loud="loud:analysis", **toys)
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "rocwise"],
        cwd=asah_path.parent,
        env={
            "PYTHONPATH": os.pathsep.join([str(tmp_path), str(Path(__file__).parents[2])]),
            "ROCWISE_CONNECTION_LAB": f"duckdb://me:{SECRET}@",
        },
    )
    call = {"data": "asah.csv", "column_mapping": {"actual": "outcome", "score": "s100b"}}
    with (tmp_path / "log").open("w") as log:
        async with Client(stdio_client(server, errlog=log), mode=mode) as client:
            answered = await client.call_tool("roc_curve", call | {"positive_class": "Poor"})
            refused = await client.call_tool("roc_curve", call)
            assert (await client.call_tool("crash", {})).is_error
            assert not (await client.call_tool("chatter", {})).is_error

    assert answered.structured_content["values"]["auc"]["estimate"] == pytest.approx(0.7313685637)
    assert "Poor" in refused.content[0].text
    log = (tmp_path / "log").read_text()
    for line in ("roc_curve answered", "roc_curve refused", "in _crash", "UserWarning at", "hello"):
        assert line in log
    assert "Plugin loud of toys was left out: ImportError: no luck" in log
    assert SECRET not in log
    assert "Poor" not in log


def test_listing_tools_needs_no_numerics():
    program = (
        "import sys, rocwise.cli.serve as s;"
        "s.build_server(s.discover_tools(), s.Workspace(), s.Admission()); print(*sys.modules)"
    )
    modules = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "rocwise_analyses.roc_curve" in modules
    assert not modules & NUMERICS


def test_the_server_ends_with_its_input():
    ended = subprocess.run(
        [sys.executable, "-m", "rocwise", "serve"], input=b"", capture_output=True, timeout=60
    )
    assert (ended.returncode, ended.stdout) == (0, b"")
