import random
import shutil
import struct
import subprocess
from xml.etree import ElementTree

import pytest

from rocwise.display import images
from rocwise.plugin import ChartCard
from tests.display import toy


def width_of(png):
    assert png.startswith(b"\x89PNG")
    return struct.unpack(">I", png[16:20])[0]


def chart_of(spec):
    return ChartCard(id="chart", title="Chart", interpretation="", spec=lambda: spec)


def test_the_first_chart_is_the_picture():
    first, second = chart_of(toy.line_chart("a")), chart_of(toy.line_chart("b"))
    both = images.png(toy.report_of(first, second))
    assert both == images.png(toy.report_of(first)) != images.png(toy.report_of(second))


def test_no_chart_no_picture():
    assert images.png(toy.report_of()) is None


def test_a_busy_chart_is_drawn_smaller_to_stay_under_the_limit():
    draw = random.Random(1).random
    plain = toy.line_chart("x") | {"height": 340}
    busy = plain | {"data": {"values": [{"x": draw(), "y": draw()} for _ in range(3000)]}}
    busy["mark"] = {"type": "point", "color": "#D55E00"}
    picture = images.png(toy.report_of(chart_of(busy)))
    assert len(picture) < images.MOST_PNG_BYTES
    assert width_of(picture) < 0.8 * width_of(images.png(toy.report_of(chart_of(plain))))


def test_a_broken_chart_costs_only_the_picture(caplog):
    assert images.png(toy.report_of(chart_of({"mark": "nonsense"}))) is None
    assert "could not be drawn" in caplog.text


@pytest.mark.parametrize("text", [toy.MARKUP, '\\" + datum.x + "', "死亡 ≥ é"])
def test_text_stays_text_in_svg(text):
    drawing = ElementTree.fromstring(images.for_print(toy.line_chart(text), "svg"))
    assert list(drawing.itertext()).count(text) == 3


def test_a_script_that_the_renderer_lacks_is_drawn_in_an_installed_font():
    if not (shutil.which("fc-list") and subprocess.check_output(["fc-list", ":lang=ka"])):
        pytest.skip("needs a Georgian font")
    one, other = (images.for_print(toy.line_chart(text), "png") for text in ("აბგ", "დევ"))
    assert one != other


def test_files_for_print():
    chart = toy.line_chart("x")
    assert images.for_print(chart, "pdf").startswith(b"%PDF")
    assert width_of(images.for_print(chart, "png")) > 340 * 300 / 72
