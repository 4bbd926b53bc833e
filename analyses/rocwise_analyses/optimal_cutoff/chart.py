"""The choice of a cutoff: the scores of each class, and what each cutoff achieves."""

import math
from itertools import pairwise

import numpy as np

from rocwise.plugin import Context, wording
from rocwise_analyses.optimal_cutoff.options import Options
from rocwise_analyses.optimal_cutoff.result import OptimalCutoff
from rocwise_analyses.shared.charts import axis, forest, incidence, parts
from rocwise_analyses.shared.charts.axis import Continuum, ScoreAxis
from rocwise_analyses.shared.charts.parts import Spec
from rocwise_analyses.shared.trace import Trace
from rocwise_analyses.stats.arrays import Floats, Ints
from rocwise_analyses.stats.cutoff import optima, rates

MOST_TIES = 10
MOST_STEPS = 150
FEWEST_BARS, MOST_BARS = 14, 40
# A dark colour and a light one, which stay apart in grey.
CLASS_COLOURS = [parts.COLOURS[0], parts.COLOURS[4]]

# What the last panel shows. A target for sensitivity or specificity needs no panel of its own.
FIGURES = {
    "youden": "Youden J",
    "cost": "Cost per case",
    "closest_topleft": "Distance to corner",
    "accuracy": "Accuracy",
    "f1": "F1",
    "equal_rates": "Gap between rates",
    "min_ppv": "PPV",
    "min_npv": "NPV",
    "max_flagged_share": "Share flagged",
}


def draw(result: OptimalCutoff, context: Context) -> Spec:
    """The scores of each class, above the rates and the objective at each cutoff."""
    trace, options, best = result.trace, result.options, result.best
    near = result.near_optimal.points if result.near_optimal else None
    marked = best[:MOST_TIES]
    scores = axis.for_scores(trace, marked)
    points, x = _steps(scores, marked)
    panels = {100: _histograms(scores, marked[0], context), 115: _rates(scores, points, x)}
    if options.criterion in FIGURES:
        panels[85] = _figure(scores, points, x, options, marked)
    last = list(panels.values())[-1]
    if options.target is not None:
        last.append(_target(options.target))

    notes = (
        [f"The first of {len(best):,} tied optima; dotted lines mark others"]
        if len(best) > 1
        else []
    )
    behind = []
    if near and near[0] != near[1]:
        behind.append(_summit(scores, near))
        notes.append("Shaded: the span of near-optimal cutoffs")
    if beyond := scores.cases_beyond():
        notes.append(f"The end bars take in {wording.count(beyond, 'case')} beyond the axis")
    chart = {
        "title": {"text": f"Cutoff: {parts.rule(trace, marked[0])}", "subtitle": notes or ""},
        "spacing": 12,
        "resolve": {"scale": {"color": "independent", "strokeDash": "independent"}},
        "vconcat": [
            {
                "width": parts.WIDTH,
                "height": height,
                "encoding": {"x": scores.channel(_name(scores) if layers is last else None)},
                "layer": [*behind, *layers, *_lines(scores, marked)],
            }
            for height, layers in panels.items()
        ],
    }
    return incidence.beneath(chart, result.incidence, context)


def by_subgroup(result: OptimalCutoff) -> Spec:
    line = forest.Line
    return forest.cutoffs(
        [line(row.name, row.drawn, row.rule or wording.UNDEFINED) for row in result.subgroups],
        line(forest.ALL_ROWS, result.drawn_interval, result.optima[0].rule),
        result.trace,
        result.confidence,
    )


def _name(scores: ScoreAxis) -> str:
    return parts.elided(scores.trace.scale.name, 44)


def _steps(scores: ScoreAxis, marked: Ints) -> tuple[Ints, Floats]:
    """The points to draw, strictest first, and their positions."""
    curve = scores.trace.curve
    if not isinstance(scores, Continuum):
        points = np.union1d(np.linspace(0, curve.last, MOST_STEPS).round().astype(np.int64), marked)
        return points, scores.of_rules(points)
    if curve.last <= MOST_STEPS:
        points = np.arange(1, curve.last + 1)
    else:
        evenly = curve.points_of(scores.thresholds(np.linspace(0, 1, MOST_STEPS)))
        points = np.unique(np.r_[evenly, marked].clip(1, curve.last))
    x = scores.place(curve.values[points - 1])
    # Of the scores beyond an end of the axis, only the nearest bears on what is drawn.
    is_new = np.diff(x) != 0
    is_shown = np.r_[is_new, False] | np.r_[False, is_new]
    return points[is_shown], x[is_shown]


def _line(scores: ScoreAxis) -> Spec:
    """A rate holds from one score down to the next. Thinned points are too close to show that."""
    if not isinstance(scores, Continuum):
        return {"type": "line", "point": {"size": 20}}
    is_exact = scores.trace.curve.last <= MOST_STEPS
    return {"type": "line", "order": False, "interpolate": "step-after" if is_exact else "linear"}


def _rates(scores: ScoreAxis, points: Ints, x: Floats) -> list[Spec]:
    table = rates.columns(scores.trace.curve, points, None)
    names = ["Sensitivity", "Specificity"]
    words = parts.operating_points(scores.trace, points)
    style = parts.series("name", names)
    for channel in style.values():
        channel["legend"] = parts.ABOVE | {"symbolType": "stroke", "symbolSize": 300}
    y = parts.share("y", "Rate", ticks=2)
    return [
        {
            "data": parts.data(x=x, **{name: table[name.lower()] for name in names}, **words),
            "transform": [{"fold": names, "as": ["name", "y"]}],
            "mark": _line(scores),
            "encoding": {"y": y, "tooltip": parts.RATES_TOOLTIP, **style},
        }
    ]


def _figure(
    scores: ScoreAxis, points: Ints, x: Floats, options: Options, marked: Ints
) -> list[Spec]:
    title = FIGURES[options.criterion]
    y = parts.quantity("y", title, scale={"zero": False}, axis={"tickCount": 2})
    if options.criterion == "max_flagged_share":  # or a budget of 1% would lie on the axis
        y["scale"] = {"type": "sqrt"}
        y["axis"] = {"values": [options.target, 1], "format": "~p"}
    encoding = {"y": y, "tooltip": parts.tooltip(rule="Rule", figure=title)}

    def table(points: Ints, x: Floats) -> Spec:
        values = _values(scores.trace, points, options)
        return parts.data(
            x=x,
            y=values,
            rule=[parts.rule(scores.trace, point) for point in points.tolist()],
            figure=[wording.number(None if math.isnan(each) else each) for each in values.tolist()],
        )

    line = _line(scores) | {"color": parts.COLOURS[2], "point": False}
    dot = {"type": "circle", "size": 50, "opacity": 1}
    return [
        {"data": table(points, x), "mark": line, "encoding": encoding},
        {"data": table(marked, scores.of_rules(marked)), "mark": dot, "encoding": encoding},
    ]


def _values(trace: Trace, points: Ints, options: Options) -> Floats:
    curve = trace.curve
    prevalence = options.prevalence or curve.prevalence
    if options.target is None:
        merit = optima.objective(curve, options.objective(), points)
        if options.cost_ratio:  # in false alarms, from the share of the greatest cost that is saved
            return (1 - merit) * (options.cost_ratio * prevalence + 1 - prevalence)
        # These two are distances, negated so that more is better.
        return np.abs(merit) if options.criterion in {"closest_topleft", "equal_rates"} else merit
    weighted = curve.confusion(points).at_prevalence(options.prevalence)
    return np.asarray(getattr(weighted, options.criterion[4:]))  # the rate after min_ or max_


def _target(target: float) -> Spec:
    return {
        "data": parts.data(x=[0, 1], y=[target] * 2, target=[wording.level(target)] * 2),
        "mark": {"type": "line", **parts.GUIDE},
        "encoding": {
            "y": {"field": "y", "type": "quantitative"},
            "tooltip": parts.tooltip(target="Target"),
        },
    }


def _lines(scores: ScoreAxis, marked: Ints) -> list[Spec]:
    """A line at the cutoff, and a dotted one at each that ties with it."""
    first, *ties = scores.of_rules(marked).tolist()
    lines = [{"data": parts.data(x=[first]), "mark": {"type": "rule"}}]
    if ties:
        lines.append({"data": parts.data(x=ties), "mark": {"type": "rule", "strokeDash": [2, 2]}})
    return lines


def _summit(scores: ScoreAxis, near: tuple[int, int]) -> Spec:
    start, end = scores.of_rules(np.array(near))
    return {
        "data": parts.data(x=[start], x2=[end]),
        "mark": {"type": "rect", "color": parts.GREY, "opacity": 0.2},
        "encoding": {"x2": {"field": "x2"}},
    }


def _histograms(scores: ScoreAxis, chosen: int, context: Context) -> list[Spec]:
    """Positives upwards and negatives downwards, each as shares of its class."""
    curve = scores.trace.curve
    points, x = _bars(scores, chosen)
    positive, negative = parts.elided_apart([context.positive, context.negative], 16)
    names = [f"Positive: {positive}", f"Negative: {negative}"]
    if context.follow_up:
        names = [f"Event by {parts.elided(context.follow_up.moment())}", "None by then"]
    inset = (0.04 if isinstance(scores, Continuum) else 0.15) * np.diff(x)
    spans, rows = [scores.trace.span(*ends) for ends in pairwise(points.tolist())], []
    for name, masses, counts, side in zip(
        names, (curve.tp, curve.fp), curve.cases, (1, -1), strict=True
    ):
        shares = np.diff(masses[points]) / masses[-1]
        bars = zip(np.diff(counts[points]).tolist(), shares.tolist(), strict=True)
        table = parts.data(
            x=x[:-1] + inset,
            x2=x[1:] - inset,
            y=side * shares,
            span=spans,
            cases=[f"{cases:,} ({wording.percent(share)})" for cases, share in bars],
        )
        rows += [row | {"name": name} for row in table["values"] if row["y"]]
    y_axis = {"tickCount": 3, "labelExpr": "format(abs(datum.value), '.0%')"}
    colour = {"domain": names, "range": CLASS_COLOURS}
    return [
        {
            "data": {"values": rows},
            "mark": "rect",
            "encoding": {
                "x2": {"field": "x2"},
                "y": parts.quantity("y", "Share of class", axis=y_axis),
                "y2": {"datum": 0},
                "color": {"field": "name", "scale": colour, "legend": parts.ABOVE},
                "tooltip": parts.tooltip(name="Class", span="Scores", cases="Cases"),
            },
        }
    ]


def _bars(scores: ScoreAxis, chosen: int) -> tuple[Ints, Floats]:
    """The borders of the bars, as rising points and as positions. The outer bars hold the tails."""
    curve, sign = scores.trace.curve, scores.trace.scale.sign
    if not isinstance(scores, Continuum):
        points = np.arange(curve.last + 1)
        return points, scores.of_rules(points)
    cases = min(side[-1] for side in curve.cases)
    width = 1 / np.clip(3 * math.sqrt(cases), FEWEST_BARS, MOST_BARS)
    if not scores.is_log and curve.last <= 10 * MOST_BARS:
        # Whole numbers make a comb of any bars that do not each span equally many of them.
        gaps = np.abs(np.diff(scores.place(curve.values)))
        grain = gaps[gaps > 1e-6].min(initial=width)
        width = grain * round(width / grain)
    # No bar straddles the cutoff. The nudge keeps a score that lies on a border on its own side.
    origin = scores.of_rules(np.array([chosen]))[0] - sign * 1e-6 * width
    borders = np.arange(origin % width, 1, width)
    # A sliver at an end joins its neighbour, or the tail that it holds would be hard to see.
    is_roomy = np.abs(borders - 0.5) < 0.5 - 0.6 * width
    borders = borders[is_roomy | (np.abs(borders - origin) < width / 2)]
    x = np.r_[0, borders, 1][::-sign]
    return np.r_[0, curve.points_of(scores.thresholds(x[1:-1])), curve.last], x
