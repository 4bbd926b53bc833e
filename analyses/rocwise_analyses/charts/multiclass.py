"""The areas of pairs of classes, and of each class against the rest, on one axis."""

from collections.abc import Sequence

from rocwise.plugin import Estimate
from rocwise_analyses.charts import forest, parts
from rocwise_analyses.charts.parts import Spec

MOST_OF_A_KIND = 10
LONGEST_CLASS = 15

Lines = Sequence[tuple[str, str, Estimate]]


def areas(pairs: Lines, classes: Lines, title: str, caption: str, confidence: float) -> Spec:
    shown: list[tuple[str, Estimate]] = []
    captions = [caption]
    for lines, kind in ((pairs, "pairs"), (classes, "classes")):
        if len(lines) > MOST_OF_A_KIND:
            captions.append(f"Of {len(lines):,} {kind}, the lowest {MOST_OF_A_KIND}")
            lines = sorted(lines, key=lambda line: line[2].estimate or 0)[:MOST_OF_A_KIND]
        for *sides, area in lines:
            shown.append((" vs ".join(parts.elided(side, LONGEST_CLASS) for side in sides), area))
    chart = forest.forest(shown, "AUC", confidence, null=0.5)
    return chart | {"title": {"text": title, "subtitle": captions}}
