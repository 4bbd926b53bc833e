import json

import pytest

from rocwise.core.workspace import Workspace
from rocwise.display.payload import META_KEY, card_meta
from rocwise.plugin import ChartCard, InputError
from rocwise.tools.card_data import card_data_tool
from tests.display import toy

ROOM = 100_000


def ask(tool, **arguments):
    return card_data_tool(toy.registry()).call({"tool": tool, "arguments": arguments}, Workspace())


def report_with(spec):
    return toy.report_of(ChartCard(id="chart", title="Chart", interpretation="", spec=spec))


def test_asking_again_gives_what_meta_held_in_both_channels():
    sent = card_meta(toy.report(rows=5), ROOM)[META_KEY]
    answer = ask("toy", rows=5)
    assert sent["charts"] == [toy.line_chart("marker"), toy.line_chart("marker", 5)]
    assert answer.structured() == json.loads(answer.text()) == sent


def test_a_card_cannot_save_files():
    with pytest.raises(InputError, match="must be an analysis, one of: toy"):
        ask("save_report", calls=[{"tool": "toy", "arguments": {}}])


def test_bulky_data_is_left_for_the_card_to_ask_for():
    assert card_meta(report_with(lambda: toy.line_chart("x", 20_000)), ROOM) == {}


def test_a_call_without_a_chart_sends_nothing_but_its_card_can_ask():
    assert card_meta(toy.report(chart=False), ROOM) == {}
    assert len(ask("toy", chart=False).charts) == 2


def test_a_broken_chart_costs_only_the_cards(caplog):
    assert card_meta(report_with(lambda: 1 / 0), ROOM) == {}
    assert "could not be rendered" in caplog.text
