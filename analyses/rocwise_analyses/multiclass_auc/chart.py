"""The areas of pairs of classes, and of each class against the rest, on one axis."""

from rocwise.plugin import Estimate
from rocwise_analyses.multiclass_auc.result import MulticlassAuc
from rocwise_analyses.shared.charts import forest, parts
from rocwise_analyses.shared.charts.parts import Spec

MOST_OF_A_KIND = 10
LONGEST_CLASS = 15


def draw(result: MulticlassAuc, title: str, caption: str) -> Spec:
    pairs = [(pair.first, pair.second, pair.auc) for pair in result.pairs]
    classes = [(row.name, "rest", row.auc) for row in result.one_vs_rest]
    names = [row.name for row in result.one_vs_rest]
    short = dict(zip(names, parts.elided_apart(names, LONGEST_CLASS), strict=True))
    shown: list[tuple[str, Estimate]] = []
    captions = [caption]
    for lines, kind in ((pairs, "pairs"), (classes, "classes")):
        if len(lines) > MOST_OF_A_KIND:
            captions.append(f"Of {len(lines):,} {kind}, the lowest {MOST_OF_A_KIND}")
            lines = sorted(lines, key=lambda line: line[2].estimate or 0)[:MOST_OF_A_KIND]
        for *sides, area in lines:
            shown.append((" vs ".join(short.get(side, side) for side in sides), area))
    chart = forest.forest(shown, "AUC", result.confidence, null=0.5)
    return chart | {"title": {"text": title, "subtitle": captions}}
