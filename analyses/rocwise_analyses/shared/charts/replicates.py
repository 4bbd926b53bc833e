"""The curve of each reader or fold, under their mean."""

from collections.abc import Sequence

import numpy as np

from rocwise_analyses.shared.charts import parts
from rocwise_analyses.shared.charts.parts import Spec
from rocwise_analyses.shared.charts.square import LINE, square
from rocwise_analyses.shared.replicates import Replicates

MOST_THIN_LINES = 20


def draw(replicates: Replicates, labels: Sequence[str], title: str) -> Spec:
    """`labels` are those of the curves in the legend."""
    labels = labels[: len(parts.COLOURS)]
    rates = np.r_[0, np.linspace(0, 1, replicates.drawn.shape[2])]
    style, thin, thick = parts.series("name", labels), [], []
    shown = MOST_THIN_LINES // len(labels)
    for label, heights, colour in zip(labels, replicates.drawn, parts.COLOURS, strict=False):
        own = np.pad(heights, ((0, 0), (1, 0)))
        each = own[:shown]
        table = parts.data(
            x=np.tile(rates, len(each)),
            y=each.ravel(),
            line=np.arange(len(each)).repeat(len(rates)),
        )
        mark = LINE | {"color": colour, "strokeWidth": 0.8, "opacity": 0.4}
        thin.append({"data": table, "mark": mark, "encoding": {"detail": {"field": "line"}}})
        thick.append(
            {
                "data": parts.data(x=rates, y=own.mean(axis=0)),
                "transform": [parts.constant("name", label)],
                "mark": LINE | {"strokeWidth": 2.5},
                "encoding": style,
            }
        )
    which = "each" if replicates.n_replicates <= shown else f"the first {shown}"
    return square(title, f"Mean of {replicates.phrase}; thin lines: {which}", [*thin, *thick])
