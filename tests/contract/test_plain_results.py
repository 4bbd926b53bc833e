"""A Report is plain data, and no step but `compute` sees a row or estimates anything."""

import json
import pickle
import sys
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from types import FunctionType

import numpy as np
import pandas as pd
import pytest

import rocwise
from rocwise.core.workspace import Workspace
from rocwise.plugin import ChartCard, Cohort, TableCard
from rocwise.tools.analyse import tool_of
from rocwise_analyses import stats
from tests.contract import examples
from tests.contract.examples import ANALYSES, CALLS, usual_report

every_call = pytest.mark.parametrize("call", CALLS, ids=examples.name)

# What reads counts and rates off a curve, and chooses which of its points to show.
FOR_DISPLAY = {
    *("arrays", "confusion", "curve", "outline", "thresholds", "criteria", "optima"),
    *("rates.columns", "rates.cutoffs", "areas.width", "areas.__init__", "paired_rates.figures"),
    *("selection.threshold_at", "selection._midpoints"),
}


def run(call, seed=0):
    return rocwise.run(call[0], **examples.arguments(call, examples.table(seed)))


def specs(report):
    return [card.vega_lite for card in report.cards if isinstance(card, ChartCard)]


@every_call
def test_equal_calls_give_equal_reports(call):
    assert usual_report(call) == run(call)
    assert usual_report(call) != run(call, seed=1) or call[0] == "sample_size"


@every_call
def test_a_report_is_pickled_whole_and_without_its_rows(call):
    class Watching(pickle.Pickler):
        def reducer_override(self, thing):
            assert not isinstance(thing, stats.Sample | stats.Design | Cohort | pd.DataFrame)
            return NotImplemented

    report = usual_report(call)
    Watching(type("Sink", (), {"write": len})()).dump(report)
    copy = pickle.loads(pickle.dumps(report))
    assert (copy, copy.text(), specs(copy)) == (report, report.text(), specs(report))
    assert not any(
        isinstance(each, FunctionType) for c in report.cards for each in vars(c).values()
    )


def test_a_plugins_lambdas_are_pickled_as_what_they_make():
    names = {"id": "a", "title": "A", "interpretation": ""}
    chart = ChartCard(**names, spec=lambda: {"mark": "bar"})
    table = TableCard(**names, columns=[], rows=[], export=lambda: {"x": [1]})
    chart, table = pickle.loads(pickle.dumps([chart, table]))
    assert (chart.vega_lite, table.export()) == ({"mark": "bar"}, {"x": [1]})


@every_call
def test_a_report_is_rebuilt_from_its_json(call):
    report = usual_report(call)
    rebuilt = rocwise.report_from_json(report.model_dump_json())
    assert rebuilt == report
    assert rebuilt.structured() == report.structured()
    assert report.narrative in rebuilt.text()
    assert "<h3>Method</h3>" in rebuilt._repr_html_()


def test_a_table_that_json_has_cut_keeps_its_total():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"y": np.arange(800) % 2, "s": rng.random(800), "g": np.arange(800) // 20})
    report = rocwise.run(
        "roc_curve", data=table, column_mapping={"actual": "y", "score": "s", "group": "g"}
    )
    rebuilt = rocwise.report_from_json(json.dumps(report.structured()))
    (card,) = (card for card in rebuilt.cards if card.id == "subgroups")
    assert len(card.rows) < card.total_rows == 40


@every_call
def test_words_cards_and_charts_estimate_nothing(call):
    used, folder = set(), str(Path(stats.__file__).parent)

    def note(frame, _event, _argument):
        code = frame.f_code
        if code.co_filename.startswith(folder) and code.co_name != "<module>":
            used.add((Path(code.co_filename).stem, code.co_qualname))

    analysis = ANALYSES[call[0]]

    def compute(cohort, options):
        result = analysis.compute(cohort, options)
        sys.setprofile(note)
        return result

    try:
        tool = tool_of(replace(analysis, compute=compute))
        specs(tool.call(examples.arguments(call, examples.table()), Workspace.local()))
    finally:
        sys.setprofile(None)
    names = {
        f"{file}.{name.split('.<')[0].split('.')[-1]}"
        for file, name in used
        if file not in FOR_DISPLAY
    }
    assert names <= FOR_DISPLAY


@pytest.mark.parametrize("tool", ANALYSES)
def test_every_tool_is_a_folder_of_the_same_files(tool):
    found = {each.name for each in files(f"rocwise_analyses.{tool}").iterdir()}
    assert {
        f"{name}.py" for name in ("options", "result", "compute", "narrate", "cards", "chart")
    } <= found
