"""An analysis that takes no data and shows one card of each kind, with the caller's text in all."""

from rocwise.core.workspace import Workspace
from rocwise.plugin import (
    Analysis,
    ChartCard,
    CutoffCard,
    CutoffSteps,
    MethodCard,
    Metric,
    MetricsCard,
    Notice,
    Options,
    Result,
    TableCard,
    TextCard,
)
from rocwise.tools.analyse import tool_of
from rocwise.tools.registry import Registry
from rocwise.tools.save_report import save_report_tool

MARKUP = "</script><img src=x onerror=alert(1)>\"'&amp;\\"


class ToyOptions(Options):
    text: str = "marker"
    rows: int = 3
    prevalence: float | None = None


class ToyResult(Result):
    options: ToyOptions


def line_chart(text, points=3):
    axes = {name: {"field": name, "type": "quantitative", "title": text} for name in "xy"}
    return {
        "title": text,
        "width": 340,
        "height": 200,
        "data": {
            "values": [{"x": at, "y": at * at, "rule": f"{text} {at}"} for at in range(points)]
        },
        "mark": {"type": "line", "clip": True},
        "encoding": axes | {"tooltip": [{"field": "rule"}, {"field": "y"}]},
    }


def cards(result, _context):
    text, rows = result.options.text, result.options.rows
    words = {"title": text, "interpretation": text}
    table = {"columns": [text, "n"], "rows": [[text, str(at)] for at in range(rows)]}
    steps = CutoffSteps(
        rules=[f"{text} >= {cutoff}" for cutoff in (4, 3, 2, 1)],
        tp=[0, 1, 12, 16],
        fp=[0, 1, 5_000, 100_000],
        n_positive=16,
        n_negative=100_000,
        start=2,
        prevalence=result.options.prevalence,
    )
    full = {text: [text, None], "third": [1 / 3, -2.5]}
    return [
        MetricsCard(id="overview", metrics=[Metric(label=text, value=text)], **words),
        ChartCard(id="curve", spec=lambda: line_chart(text), **words),
        CutoffCard(id="cutoff", steps=steps, export=lambda: full, **table, **words),
        TableCard(id="table", highlight=1, **table, **words),
        ChartCard(id="../Other", spec=lambda: line_chart(text, 5), **words),
        TextCard(id="note", **words),
        MethodCard(interpretation=text, limits=[text], citations=[text]),
    ]


ANALYSIS = Analysis(
    name="toy",
    title="Toy",
    description="A toy.",
    roles=None,
    options=ToyOptions,
    result=ToyResult,
    compute=lambda _, options: ToyResult(
        options=options, warnings=[Notice(code="toy", message=f"Beware of {options.text}.")]
    ),
    narrate=lambda result, _: [f"The answer is {result.options.text}.", "There is more."],
    cards=cards,
)


def registry():
    made = Registry()
    made.add(tool_of(ANALYSIS))
    made.add(save_report_tool(made))
    return made


def report(**options):
    return tool_of(ANALYSIS).call(options, Workspace())


def report_of(*cards):
    return report().model_copy(update={"cards": list(cards)})
