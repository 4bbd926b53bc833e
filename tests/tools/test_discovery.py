import sys
from collections.abc import Callable
from dataclasses import replace

import pytest

from rocwise.display.app import CARD_DATA_TOOL
from rocwise.plugin import Result
from rocwise.tools.discovery import discover_tools
from tests.serving import toys


class Unlistable(Result):
    function: Callable[[], None]


@pytest.fixture
def discover(tmp_path, monkeypatch):
    """Discovers the tools beside a package whose first plugin is made by this source."""

    def discover(source):
        (tmp_path / "doubtful.py").write_text(source)
        toys.install(tmp_path, "aaa", doubtful="doubtful:analysis", echo="tests.serving.toys:echo")
        monkeypatch.syspath_prepend(tmp_path)
        return discover_tools()

    yield discover
    sys.modules.pop("doubtful", None)


def assert_left_out(registry, reason):
    (problem,) = registry.problems
    assert problem.startswith("Plugin doubtful of aaa was left out: ")
    assert reason in problem
    assert {"describe_data", "roc_curve", "echo"} <= registry.tools.keys()
    assert [tool.name for tool in registry.tools.values() if tool.title == "Doubtful"] == []


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import not_installed", "No module named 'not_installed'"),
        ("def (", "SyntaxError"),
        ("print('bye'); raise SystemExit(1)", "SystemExit"),
        ("", "has no attribute 'analysis'"),
        ("analysis = 1", "is not an Analysis"),
    ],
)
def test_a_plugin_that_cannot_load_is_reported(discover, source, reason, caplog, capsys):
    assert_left_out(discover(source), reason)
    assert reason in caplog.text
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"name": "roc_curve"}, "roc_curve is already in use"),
        ({"name": "describe_data"}, "already in use"),
        ({"name": "save_report"}, "already in use"),
        ({"name": CARD_DATA_TOOL}, "already in use"),
        ({"name": "two words"}, "letters, digits"),
        ({"result": Unlistable}, "JsonSchema"),
    ],
)
def test_a_plugin_that_cannot_be_served_is_reported(discover, monkeypatch, changes, reason):
    monkeypatch.setattr(toys, "crash", replace(toys.crash, title="Doubtful", **changes))
    assert_left_out(discover("from tests.serving.toys import crash as analysis"), reason)
