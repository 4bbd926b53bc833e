"""Pieces of Vega-Lite specs. A spec holds no `config`: the host gives it its look."""
