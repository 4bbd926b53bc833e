"""What a reader is told, what only the assistant is, and what a saved table holds."""

import html
import re

import pytest

import rocwise
from rocwise.display.markup import as_text
from rocwise.display.render import Renderer
from rocwise.plugin import ChartCard
from rocwise.plugin.cards import BaseTable
from tests.contract import examples
from tests.contract.examples import CALLS, TOOLS

every_call = pytest.mark.parametrize("call", CALLS, ids=examples.name)
with_data = pytest.mark.parametrize("call", [call for call in CALLS if call[1]], ids=examples.name)
# The first call of each tool, and each tool's other questions with no design.
PLAIN = [
    *{call[0]: call for call in reversed(CALLS)}.values(),
    ("compare_rocs", examples.THREE, {}),
    ("optimal_cutoff", examples.ONE, {"criterion": "min_sensitivity", "target": 0.9}),
    ("sample_size", {}, {"auc": 0.75}),
    ("sample_size", {}, {"auc": 0.85, "other_auc": 0.75, "correlation": 0.5}),
]
LABELS = {"ill": "Sepsis", "grade": "Stage", "grade=2": "Late", "end": "Fate", "stay": "Days"}
LABELS |= {"col_a": "Alpha (µg/L)", "b": "Beta", "site": "Centre", "north": "Leeds"}


def run(call, table=None, **more):
    table = examples.table() if table is None else table
    return rocwise.run(call[0], **examples.arguments(call, table), **more)


def for_the_reader(report):
    """All that a saved page says, but for its command."""
    page = as_text(Renderer(in_full=True, chart=lambda _: None).report(report))
    return html.unescape(re.sub(r"<pre>.*?</pre>|<[^>]*>", " ", page))


@pytest.mark.parametrize("call", PLAIN, ids=examples.name)
@pytest.mark.parametrize("rows", [240, 3000])
def test_a_plain_narrative_is_short(call, rows):
    table = examples.table(rows=rows, decimals=4)[["ill", "grade", "a", "b", "c"]]
    narrative = run(call, table).narrative
    assert len(narrative.split()) <= 90
    assert not re.search("covariance|positive class|p = 1.000", narrative)


@every_call
@pytest.mark.parametrize("strength", [1.2, -1], ids=["usual", "backwards"])
def test_a_reader_meets_no_argument_and_no_tool(call, strength):
    try:
        report = run(call, examples.table(strength=strength))
    except rocwise.InputError as error:
        assert examples.FAIR_REFUSAL.search(str(error))  # noqa: PT017
        return
    tools = "|".join(name for name in TOOLS if "_" in name)
    assert not re.findall(rf"`|(?<!/)\b(?:{tools})\b", for_the_reader(report))
    assert all(each in report.text() for each in report.advice)


@with_data
def test_every_narrative_says_what_was_predicted_and_on_which_rows(call):
    conditions = [{"column": "stay", "op": ">=", "value": 2}]
    report, table = run(call, filter=conditions), examples.table()
    actual = examples.arguments(call, table)["column_mapping"]["actual"]
    short = report.cards[0].interpretation
    assert re.search(rf"\b{actual}\b", short)
    assert f"the {(table.stay >= 2).sum()} of 120 rows where stay >= 2" in short
    assert "where stay >= 2" in report.scope


@with_data
def test_labels_name_everything_and_change_no_figure(call):
    def figures(report):
        values = examples.leaves(report.values.model_dump()).values()
        return [each for each in values if not isinstance(each, str)]

    table = examples.table().rename(columns={"a": "col_a"})
    columns = {
        role: ["col_a", *name[1:]] if role == "scores" else "col_a" if name == "a" else name
        for role, name in call[1].items()
    }
    call = call[0], columns, call[2]
    report = run(call, table, labels=LABELS)
    assert figures(report) == figures(run(call, table))
    # A formula is for the table, and an opening doubt is about a column that is not mapped.
    words = for_the_reader(report).replace(getattr(report.values, "formula", "\0"), "")
    words += str([card.vega_lite for card in report.cards if isinstance(card, ChartCard)])
    assert not re.findall(r"\b(?:col_a|ill|north|site)\b", words)
    assert "Alpha (µg/L)" in words


@every_call
def test_every_table_exports_numbers_as_numbers(call):
    for card in (card for card in examples.usual_report(call).cards if isinstance(card, BaseTable)):
        table = card.export()
        assert len({len(column) for column in table.values()}) == 1
        cells = [cell for column in table.values() for cell in column]
        assert any(not isinstance(cell, str | None) for cell in cells)
        printed = re.compile(r"-?[\d.]+(%| \(| / | to )|[pq] [<=>]")
        assert not [cell for cell in cells if isinstance(cell, str) and printed.match(cell)]
