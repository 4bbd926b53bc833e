"""Overlaid curves, above their differences."""

from collections.abc import Sequence
from string import ascii_uppercase

from rocwise.plugin import Estimate, wording
from rocwise_analyses.compare_rocs.result import CompareRocs
from rocwise_analyses.shared.charts import forest, parts, replicates
from rocwise_analyses.shared.charts.parts import Spec
from rocwise_analyses.shared.charts.square import (
    POINTS_IN_A_CURVE,
    curve_layer,
    region_layers,
    square,
)
from rocwise_analyses.shared.trace import Trace
from rocwise_analyses.stats.roc import outline
from rocwise_analyses.stats.roc.areas import Measure

# Curves with longer names get letters, by which the differences refer to them.
LONGEST_PAIRED_NAME = 14
MOST_CURVES = len(parts.COLOURS)
POINTS_IN_AN_OVERLAY = 1200

Pair = tuple[str, str, Estimate]


def draw(result: CompareRocs) -> Spec:
    ranked = sorted(result.curves, key=lambda curve: curve.rank)
    curves = [(curve.name, curve.trace, curve.auc) for curve in ranked]
    pairs = [(pair.first, pair.second, pair.difference) for pair in result.comparisons]
    measure = result.options.compared()
    names = _drawn([name for name, _, _ in curves], pairs)
    short = labels = {name: name for name in names}
    if max(map(len, names)) > LONGEST_PAIRED_NAME:
        short = dict(zip(names, ascii_uppercase, strict=False))
        labels = {name: f"{short[name]}. {parts.elided(name)}" for name in names}
    labelled = [
        (f"{labels[name]}: AUC {wording.interval(auc)}", trace)
        for name, trace, auc in curves
        if name in names
    ]
    title = (
        "ROC curves" if len(names) == len(curves) else f"{len(names)} of {len(curves)} ROC curves"
    )

    lines = [
        (f"{short[first]} \N{MINUS SIGN} {short[second]}", figure)
        for first, second, figure in pairs
        if first in short and second in short
    ]
    # A partial area is small, and needs another digit.
    decimals = 4 if 0 < measure.width < 1 else 3
    differences = forest.forest(
        lines,
        f"Difference in {result.options.subject}",
        result.confidence,
        null=(result.margin or 0) * (1 if result.alternative == "less" else -1),
        style=lambda value: wording.number(value, decimals),
    )
    if len(lines) < len(pairs):
        differences["title"] = parts.caption(f"{len(lines)} of {len(pairs):,} differences")
    if result.replicates:
        drawn = [result.replicates.curves.index(name) for name in names]
        shown = result.replicates.model_copy(update={"drawn": result.replicates.drawn[drawn]})
        return parts.stacked(
            replicates.draw(shown, [label for label, _ in labelled], title), differences
        )
    return parts.stacked(_overlay(labelled, measure, title), differences)


def _drawn(ranked: list[str], pairs: Sequence[Pair]) -> list[str]:
    """The best curves that fit, taken in pairs so that a reference is among them."""
    rank = {name: position for position, name in enumerate(ranked)}
    chosen: set[str] = set()
    for first, second, _ in sorted(pairs, key=lambda pair: rank[pair[0]] + rank[pair[1]]):
        if len(widened := chosen | {first, second}) <= MOST_CURVES:
            chosen = widened
    return [name for name in ranked if name in chosen]


def _overlay(curves: Sequence[tuple[str, Trace]], measure: Measure, title: str) -> Spec:
    """Curves under their legend labels, with the region that is compared."""
    curves = curves[:MOST_CURVES]
    style = parts.series("name", [label for label, _ in curves])
    most = min(POINTS_IN_A_CURVE, POINTS_IN_AN_OVERLAY // len(curves))
    is_one_score = len({trace.scale.name for _, trace in curves}) == 1
    layers = region_layers(measure)
    # The first goes on top.
    for label, trace in reversed(curves):
        layer = curve_layer(trace, outline.thinned(trace.curve, most=most))
        if is_one_score:  # otherwise a rule names its curve
            layer["encoding"]["tooltip"] = [*parts.tooltip(name="Curve"), *parts.RATES_TOOLTIP]
        layer["encoding"] |= style
        layers.append(layer | {"transform": [parts.constant("name", label)]})
    return square(title, None, layers)
