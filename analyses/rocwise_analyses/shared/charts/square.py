"""Charts on the ROC square."""

from rocwise.plugin.text_width import wrapped
from rocwise_analyses.shared.charts import parts
from rocwise_analyses.shared.charts.parts import Spec
from rocwise_analyses.shared.trace import Trace
from rocwise_analyses.stats.arrays import Floats, Ints
from rocwise_analyses.stats.roc.areas import Measure

AXES = {"x": parts.share("x", "1 \N{MINUS SIGN} specificity"), "y": parts.share("y", "Sensitivity")}
POINTS_IN_A_CURVE = 500
TITLE_CHARACTERS = 48

# Without `order`, Vega-Lite would sort the points by x, and so scramble each vertical step.
LINE = {"type": "line", "order": False, "color": parts.COLOURS[0]}


def square(title: str, subtitle: str | None, layers: list[Spec]) -> Spec:
    return {
        "title": {
            "text": wrapped(parts.elided(title, 2 * TITLE_CHARACTERS), TITLE_CHARACTERS),
            "subtitle": subtitle or "",
        },
        "width": parts.WIDTH,
        "height": parts.WIDTH,
        "encoding": AXES,
        "layer": [diagonal(0, 1), *layers],
    }


def diagonal(*ends: float) -> Spec:
    return {"data": parts.data(x=ends, y=ends), "mark": {"type": "line", **parts.GUIDE}}


def coordinates(trace: Trace, points: Ints) -> tuple[Floats, Floats]:
    tp, fp = trace.curve.at(points)
    return fp / trace.curve.negatives, tp / trace.curve.positives


def curve_layer(trace: Trace, points: Ints) -> Spec:
    x, y = coordinates(trace, points)
    return {
        "data": parts.data(x=x, y=y, **parts.operating_points(trace, points)),
        "mark": LINE,
        "encoding": {"tooltip": parts.RATES_TOOLTIP},
    }


def extent(measure: Measure) -> tuple[str, tuple[float, float]]:
    """The channel along which a region runs, and its ends there."""
    if measure.focus == "specificity":
        return "x", (1 - measure.high, 1 - measure.low)
    return "y", (measure.low, measure.high)


def region_layers(measure: Measure) -> list[Spec]:
    """The strip that a region covers, or the line of a fixed rate; nothing for the whole square."""
    if measure.width == 1:
        return []
    channel, (start, end) = extent(measure)
    box = {"x": [0.0], "x2": [1.0], "y": [0.0], "y2": [1.0]}
    mark = {"type": "rect", "fill": parts.GREY, "fillOpacity": 0.12, "stroke": parts.GREY}
    return [
        {
            "data": parts.data(**box | {channel: [start], f"{channel}2": [end]}),
            "mark": mark | {"strokeWidth": 0.5 if measure.width else 1},
            "encoding": {"x2": {"field": "x2"}, "y2": {"field": "y2"}},
        }
    ]
