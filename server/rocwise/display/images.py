"""A chart as a file: PNG, SVG or PDF. vl-convert draws it in a worker process."""

import io
import logging
import math
import re
import time
from collections.abc import Callable
from functools import partial
from threading import Lock
from typing import Any, Literal, TypeVar

from rocwise.core import isolation
from rocwise.core.report import Report
from rocwise.display import theme
from rocwise.display.converter import converter
from rocwise.display.names import disguised
from rocwise.plugin import ChartCard, checkpoint

T = TypeVar("T")
ImageFormat = Literal["svg", "pdf", "png"]

MOST_PNG_BYTES = 45_000
# So many pixels of a usual chart stay under that limit.
USUAL_PIXELS = 450_000
USUAL_WIDTH = 450
PRINT_PPI = 300
MOST_SECONDS = 20
MOST_MEMORY_BYTES = 2**30

logger = logging.getLogger(__name__)

_warming = Lock()


def png(report: Report[Any]) -> bytes | None:
    """The Report's first chart, small enough to travel beside its text; None if there is none."""
    chart = next((card for card in report.cards if isinstance(card, ChartCard)), None)
    if chart is None:
        return None
    try:
        return rendered(partial(_small_png, chart.vega_lite))
    except Exception:  # a plugin's broken chart must not cost the caller the figures
        logger.exception("The chart %s of %s could not be drawn", chart.id, report.tool)
        return None


def for_print(spec: dict[str, Any], image_format: ImageFormat) -> bytes:
    return rendered(partial(_for_print, spec, image_format))


def svg(spec: dict[str, Any], config: dict[str, Any] = theme.IN_FILE) -> str:
    return rendered(partial(_svg, spec, config))


def warm_up() -> None:
    """Start a worker, vl-convert's engine and its fonts, which the first chart would wait for."""
    axis = {"field": "x", "type": "quantitative"}
    spec = {"data": {"values": [{"x": 0}]}, "mark": "line", "encoding": {"x": axis, "y": axis}}
    with _warming:
        _in_worker(partial(_small_png, spec))


def rendered(job: Callable[[], T]) -> T:
    """The result of a job that uses vl-convert."""
    while _warming.locked():  # which is sooner than a second worker would be ready
        checkpoint()
        time.sleep(isolation.POLL_SECONDS)
    return _in_worker(job)


def _in_worker(job: Callable[[], T]) -> T:
    return isolation.run(job, seconds=MOST_SECONDS, memory_bytes=MOST_MEMORY_BYTES)


def _small_png(spec: dict[str, Any]) -> bytes | None:
    # To measure each text against its limit is a fifth of the work, and seldom cuts one.
    drawing = _svg(spec, theme.UNLIMITED)
    if _size(drawing)[0] > USUAL_WIDTH:
        drawing = _svg(spec)
    pictures = (_with_palette(drawing, scale) for scale in _scales(drawing))
    return next((picture for picture in pictures if len(picture) < MOST_PNG_BYTES), None)


def _with_palette(drawing: str, scale: float) -> bytes:
    """A chart has few colours, and a palette of them takes a fifth of the room."""
    from PIL import Image

    whole, small = io.BytesIO(converter().svg_to_png(drawing, scale=scale)), io.BytesIO()
    picture = Image.open(whole, formats=["PNG"]).convert("RGB")
    picture.quantize(method=Image.Quantize.FASTOCTREE).save(small, "PNG", compress_level=3)
    return small.getvalue()


def _scales(drawing: str) -> list[float]:
    """Scales to try in turn, until the picture is small enough."""
    first = min(1, math.sqrt(USUAL_PIXELS / math.prod(_size(drawing))))
    return [first * 0.75**attempt for attempt in range(5)]


def _size(drawing: str) -> list[float]:
    return [*map(float, re.findall(r'viewBox="0 0 (\S+) (\S+)"', drawing)[0])]


def _for_print(spec: dict[str, Any], image_format: ImageFormat) -> bytes:
    drawing = _svg(spec)
    match image_format:
        case "svg":
            return drawing.encode()
        case "pdf":
            return bytes(converter().svg_to_pdf(drawing))
        case "png":
            return bytes(converter().svg_to_png(drawing, ppi=PRINT_PPI))


def _svg(spec: dict[str, Any], config: dict[str, Any] = theme.IN_FILE) -> str:
    return str(converter().vegalite_to_svg(disguised(spec), config=config, allowed_base_urls=[]))
