"""Apparent figures beside corrected ones, and where resamples put the cutoff."""

from collections.abc import Mapping, Sequence
from typing import Any

from rocwise_analyses.charts import parts
from rocwise_analyses.charts.parts import Spec
from rocwise_analyses.common.trace import Trace

FORMS = ["Apparent", "Corrected", "Held out"]


def shrinkage(
    figures: Mapping[str, Sequence[float | None]], trace: Trace, chosen: int, rechosen: Any
) -> Spec:
    """Each figure has a value for each of the FORMS. `rechosen` holds each resample's point."""
    table = parts.data(
        name=[name for name in figures for _ in FORMS],
        form=FORMS * len(figures),
        value=[value for values in figures.values() for value in values],
    )
    return {
        "width": parts.WIDTH,
        "data": table,
        "mark": "point",
        "encoding": {
            "x": parts.quantity("value", None),
            "y": {"field": "name", "type": "nominal", "title": None, "sort": None},
            "shape": {"field": "form", "type": "nominal", "title": None},
        },
    }
