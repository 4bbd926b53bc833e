"""A chart as a file: PNG, SVG or PDF. vl-convert is imported by the first drawing."""

import logging
import math
import re
from typing import Any, Literal

from rocwise.calls.report import Report
from rocwise.display import theme
from rocwise.plugin import ChartCard

ImageFormat = Literal["svg", "pdf", "png"]

MOST_PNG_BYTES = 150_000
# So many pixels of a usual chart stay under that limit.
USUAL_PIXELS = 450_000
LARGEST_SCALE = 1.25
PRINT_PPI = 300

logger = logging.getLogger(__name__)


def png(report: Report[Any]) -> bytes | None:
    """The Report's first chart, small enough to travel beside its text; None if there is none."""
    import vl_convert

    chart = next((card for card in report.cards if isinstance(card, ChartCard)), None)
    if chart is None:
        return None
    try:
        drawing = svg(chart.vega_lite)
        pictures = (vl_convert.svg_to_png(drawing, scale=scale) for scale in _scales(drawing))
        return next((picture for picture in pictures if len(picture) < MOST_PNG_BYTES), None)
    except Exception:  # a plugin's broken chart must not cost the caller the figures
        logger.exception("The chart %s of %s could not be drawn", chart.id, report.tool)
        return None


def _scales(drawing: str) -> list[float]:
    """Scales to try in turn, until the picture is small enough."""
    width, height = map(float, re.findall(r'viewBox="0 0 (\S+) (\S+)"', drawing)[0])
    first = min(LARGEST_SCALE, math.sqrt(USUAL_PIXELS / (width * height)))
    return [first * 0.75**attempt for attempt in range(5)]


def for_print(chart: ChartCard, image_format: ImageFormat) -> bytes:
    import vl_convert

    drawing = svg(chart.vega_lite)
    match image_format:
        case "svg":
            return drawing.encode()
        case "pdf":
            return vl_convert.svg_to_pdf(drawing)
        case "png":
            return vl_convert.svg_to_png(drawing, ppi=PRINT_PPI)


def svg(spec: dict[str, Any], config: dict[str, Any] = theme.IN_FILE) -> str:
    import vl_convert

    return vl_convert.vegalite_to_svg(spec, config=config, allowed_base_urls=[])


def warm_up() -> None:
    """Start vl-convert's engine and load its fonts, which the first chart would wait for."""
    import vl_convert

    axis = {"field": "x", "type": "quantitative"}
    spec = {"data": {"values": [{"x": 0}]}, "mark": "line", "encoding": {"x": axis, "y": axis}}
    vl_convert.svg_to_png(svg(spec))
