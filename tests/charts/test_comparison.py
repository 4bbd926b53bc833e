import numpy as np
import pandas as pd

import rocwise
from tests.analyses.calling import on_asah
from tests.charts.reading import binormal, chart_of, column, tables, words


def test_curves_stand_above_their_difference(asah):
    shown = words(chart_of(on_asah(asah, "compare_rocs", {"scores": ["s100b", "ndka"]})))
    assert {"s100b \N{MINUS SIGN} ndka", "0.119 (-0.049 to 0.288)"} <= set(shown)
    assert [text[:16] for text in shown if ": AUC" in text] == [
        "s100b: AUC 0.731",
        "ndka: AUC 0.612 ",
    ]


def test_long_names_that_look_alike_get_letters(asah):
    names = {score: f"A very long name, {score} in the middle of it" for score in ("s100b", "ndka")}
    report = on_asah(asah.rename(columns=names), "compare_rocs", {"scores": [*names.values()]})
    shown = words(chart_of(report))
    assert [text[:4] for text in shown if ": AUC" in text] == ["A. A", "B. A"]
    assert "A \N{MINUS SIGN} B" in shown


def test_of_many_curves_the_best_are_drawn_with_the_reference():
    scores = {f"s{at}": np.concatenate(binormal(200, shift=at / 5)) for at in range(9)}
    table = pd.DataFrame({"y": [1] * 200 + [0] * 200, **scores})
    mapping = {"actual": "y", "scores": list(scores)}
    spec = chart_of(rocwise.run("compare_rocs", data=table, column_mapping=mapping, reference="s0"))
    shown = words(spec)
    assert [text[:2] for text in shown if ": AUC" in text] == ["s8", "s7", "s6", "s5", "s4", "s0"]
    assert {"6 of 9 ROC curves", "5 of 8 differences"} <= set(shown)
    assert all("s0" in name for name in column(tables(spec, "words")[0], "name"))
