import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client
from mcp.client.oauth import BearerAuth

from rocwise import __version__
from rocwise.cli.endpoint import endpoint_of
from rocwise.cli.serve import parse, workspace_of
from rocwise.plugin import InputError

TOKEN = "a-shared-token-of-some-length"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (home := tmp_path.resolve() / "home").mkdir()
    monkeypatch.setattr(Path, "home", lambda: home)
    monkeypatch.delenv("ROCWISE_TOKEN", raising=False)
    return home


@pytest.fixture
def project(home, monkeypatch):
    (project := home / "project").mkdir()
    monkeypatch.chdir(project)
    return project


def folders(*words):
    workspace = workspace_of(parse([str(word) for word in words]))
    assert workspace.confined
    return workspace.data_dirs, workspace.output_dir


def test_stdio_uses_the_working_directory_and_http_does_not(project):
    assert folders() == ((project,), project / "rocwise-reports")
    assert folders("--http") == ((), None)
    assert folders("--http", "--data-dir", ".") == ((project,), None)


def test_named_folders_replace_the_default(project, home):
    named = folders("--data-dir", home, home.parent, "--data-dir", ".", "--output-dir", "out")
    assert named == ((home, home.parent, project), project / "out")


def test_the_root_and_the_home_folder_are_never_a_default(home, monkeypatch):
    for place in (home, home.parent, home.anchor):
        monkeypatch.chdir(place)
        assert folders() == ((), None)


def test_connections_come_from_flags_and_the_environment(monkeypatch):
    monkeypatch.setenv("ROCWISE_CONNECTION_LAB", "duckdb://one")
    monkeypatch.setenv("ROCWISE_CONNECTION_WARD", "duckdb://two")
    workspace = workspace_of(parse(["--connection", "Ward=duckdb://three?a=b"]))
    assert workspace.connections == {"lab": "duckdb://one", "ward": "duckdb://three?a=b"}
    assert "duckdb" not in repr(workspace)


@pytest.mark.parametrize(
    ("words", "mentions"),
    [
        (["--data-dir", "nowhere"], "not a folder"),
        (["--data-dir", ""], "empty"),
        (["--port", "0"], "only with --http"),
        (["--http", "--scope", "roc"], "only with --issuer"),
        (["--long-calls", "0"], "1 or more"),
        (["--connection", "postgres://me:secret@db?a=b"], "NAME=URL"),
        (["--connection", "example=duckdb://"], "not `example`"),
        (["--http", "--issuer", "https://id.test"], "needs --public-url"),
        (["--http", "--host", "0.0.0.0"], "needs authentication"),
    ],
)
def test_bad_settings_are_refused(words, mentions):
    def settle():
        parsed = parse(words)
        return workspace_of(parsed), endpoint_of(parsed)

    with pytest.raises(InputError, match=mentions) as raised:
        settle()
    assert "secret" not in str(raised.value)


def test_an_empty_token_does_not_switch_authentication_off(monkeypatch):
    monkeypatch.setenv("ROCWISE_TOKEN", "")
    with pytest.raises(InputError, match="ROCWISE_TOKEN"):
        endpoint_of(parse(["--http"]))


def test_the_bundle_starts_this_version_with_the_chosen_folders(project, home):
    manifest = json.loads((Path(__file__).parents[2] / "manifest.json").read_text())
    *words, chosen = manifest["server"]["mcp_config"]["args"]
    assert manifest["version"] == __version__
    assert chosen == "${user_config.data_dirs}"
    assert folders(*words[words.index("serve") + 1 :], project, home)[0] == (project, home)


async def test_the_command_serves_http_and_reads_no_folder_unless_named(asah_path):
    mapping = {"actual": "diagnosis", "score": "mean_radius"}
    with subprocess.Popen(
        [sys.executable, "-m", "rocwise", "serve", "--http", "--port", "0"],
        cwd=asah_path.parent,
        env=os.environ | {"ROCWISE_TOKEN": TOKEN},
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            url = next(line.split()[-1] for line in server.stderr if "Listening on" in line)
            async with Client(url, auth=BearerAuth(TOKEN)) as client:
                example, file = [
                    await client.call_tool("roc_curve", {"data": data, "column_mapping": mapping})
                    for data in ("example:breast_cancer", "asah.csv")
                ]
        finally:
            server.terminate()
        log = server.stderr.read()
    assert url.startswith("http://127.0.0.1:")
    assert not example.is_error
    assert "--data-dir" in file.content[0].text
    assert TOKEN not in log
    assert "ERROR" not in log
