"""Overlaid curves, above their differences."""

from collections.abc import Sequence
from string import ascii_uppercase

from rocwise.plugin import wording
from rocwise.plugin.text_width import width_of
from rocwise_analyses.compare_rocs.result import ComparedCurve, CompareRocs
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


def draw(result: CompareRocs) -> Spec:
    return parts.stacked(curves(result), differences(result))


def curves(result: CompareRocs) -> Spec:
    drawn = _drawn(result)
    names = [curve.name for curve in drawn]
    letters = _letters(names)
    labels = [
        f"{f'{letters[curve.name]}. ' if letters else ''}{name}: AUC {wording.interval(curve.auc)}"
        for curve, name in zip(drawn, parts.elided_apart(names), strict=True)
    ]
    title = f"{len(drawn)} of {result.n_curves} " * (len(drawn) < result.n_curves) + "ROC curves"
    if result.replicates:
        rows = [*map(result.replicates.curves.index, names)]
        shown = result.replicates.model_copy(update={"drawn": result.replicates.drawn[rows]})
        return replicates.draw(shown, labels, title)
    traces = [curve.trace for curve in drawn]
    return _overlay([*zip(labels, traces, strict=True)], result.options.compared(), title)


def differences(result: CompareRocs, is_alone: bool = False) -> Spec:
    """Alone, it has no legend of the curves to explain their letters."""
    names = [curve.name for curve in _drawn(result)]
    short = dict(zip(names, parts.elided_apart(names, LONGEST_PAIRED_NAME + 2), strict=True))
    short |= {} if is_alone else _letters(names)
    lines = [
        (f"{short[pair.first]} \N{MINUS SIGN} {short[pair.second]}", pair.difference)
        for pair in result.comparisons
        if pair.first in short and pair.second in short
    ]
    # A partial area is small, and needs another digit.
    decimals = 4 if 0 < result.options.compared().width < 1 else 3
    spec = forest.forest(
        lines,
        f"Difference in {result.options.subject}",
        result.confidence,
        null=0,
        style=lambda value: wording.number(value, decimals),
        margin=result.margin and result.margin * (1 if result.alternative == "less" else -1),
    )
    if len(lines) < result.n_comparisons:
        spec["title"] = parts.caption(f"{len(lines)} of {result.n_comparisons:,} differences")
    return spec


def _letters(names: list[str]) -> dict[str, str]:
    is_long = max(map(width_of, names)) > LONGEST_PAIRED_NAME
    return dict(zip(names, ascii_uppercase, strict=False)) if is_long else {}


def _drawn(result: CompareRocs) -> list[ComparedCurve]:
    """The best curves that fit, taken in pairs so that a reference is among them."""
    ranked = sorted(result.curves, key=lambda curve: curve.rank)
    rank = {curve.name: position for position, curve in enumerate(ranked)}
    chosen: set[str] = set()
    for pair in sorted(result.comparisons, key=lambda pair: rank[pair.first] + rank[pair.second]):
        if len(widened := chosen | {pair.first, pair.second}) <= MOST_CURVES:
            chosen = widened
    return [curve for curve in ranked if curve.name in chosen]


def _overlay(labelled: Sequence[tuple[str, Trace]], measure: Measure, title: str) -> Spec:
    """Curves under their legend labels, with the region that is compared."""
    style = parts.series("name", [label for label, _ in labelled])
    most = min(POINTS_IN_A_CURVE, POINTS_IN_AN_OVERLAY // len(labelled))
    is_one_score = len({trace.scale.name for _, trace in labelled}) == 1
    layers = region_layers(measure)
    # The first goes on top.
    for label, trace in reversed(labelled):
        layer = curve_layer(trace, outline.thinned(trace.curve, most=most))
        if is_one_score:  # otherwise a rule names its curve
            layer["encoding"]["tooltip"] = [*parts.tooltip(name="Curve"), *parts.RATES_TOOLTIP]
        layer["encoding"] |= style
        layers.append(layer | {"transform": [parts.constant("name", label)]})
    return square(title, None, layers)
