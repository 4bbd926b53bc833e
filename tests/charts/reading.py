"""Reads a chart back: the rows that it draws, and the words and size of its picture."""

import json
from xml.etree import ElementTree

import numpy as np

from rocwise.display import images
from rocwise.plugin import ChartCard


def charts_of(report):
    return [card.spec() for card in report.cards if isinstance(card, ChartCard)]


def chart_of(report):
    return charts_of(report)[0]


def tables(spec, *fields):
    """The inline tables, at any depth, that have all these fields."""
    rows = spec.get("data", {}).get("values")
    found = [rows] if rows and set(fields) <= rows[0].keys() else []
    parts = (part for kind in ("layer", "vconcat", "concat") for part in spec.get(kind, []))
    return found + [table for part in parts for table in tables(part, *fields)]


def column(rows, field):
    return np.array([row[field] for row in rows])


def drawn(spec):
    json.dumps(spec, allow_nan=False)
    svg = images.svg(spec)
    assert "NaN" not in svg
    return ElementTree.fromstring(svg)


def words(spec):
    return list(drawn(spec).itertext())


def width(spec):
    return float(drawn(spec).get("width"))


def binormal(size, shape=lambda z: z, shift=1):
    """Positives and negatives."""
    rng = np.random.default_rng(size)
    return shape(rng.normal(shift, size=size)), shape(rng.normal(size=size))
