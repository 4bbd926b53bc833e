"""Overlaid curves, above their differences."""

from collections.abc import Sequence
from string import ascii_uppercase

from rocwise.plugin import Estimate, wording
from rocwise_analyses.charts import forest, parts, roc
from rocwise_analyses.charts.parts import Spec
from rocwise_analyses.common.trace import Trace
from rocwise_analyses.stats.areas import Measure

# Curves with longer names get letters, by which the differences refer to them.
LONGEST_PAIRED_NAME = 14

Pair = tuple[str, str, Estimate]


def curves_and_differences(
    curves: Sequence[tuple[str, Trace, Estimate]],
    pairs: Sequence[Pair],
    measure: Measure,
    subject: str,
    confidence: float,
    margin: float | None,
) -> Spec:
    """The curves come best first. `margin` is the difference that a pair must clear."""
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
        f"Difference in {subject}",
        confidence,
        null=margin or 0,
        style=lambda value: wording.number(value, decimals),
    )
    if len(lines) < len(pairs):
        differences["title"] = parts.caption(f"{len(lines)} of {len(pairs):,} differences")
    return parts.stacked(roc.overlay(labelled, measure, title), differences)


def _drawn(ranked: list[str], pairs: Sequence[Pair]) -> list[str]:
    """The best curves that fit, taken in pairs so that a reference is among them."""
    rank = {name: position for position, name in enumerate(ranked)}
    chosen: set[str] = set()
    for first, second, _ in sorted(pairs, key=lambda pair: rank[pair[0]] + rank[pair[1]]):
        if len(widened := chosen | {first, second}) <= roc.MOST_CURVES:
            chosen = widened
    return [name for name in ranked if name in chosen]
