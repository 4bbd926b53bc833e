"""Users' names and labels, in every chart that shows them."""

import pytest

import rocwise
from tests.charts.reading import charts_of, width, words
from tests.contract import examples

CALLS = {
    "roc_curve": ("score", "group"),
    "optimal_cutoff": ("score", "group"),
    "optimism_correct": ("score",),
    "partial_auc": ("score",),
    "compare_rocs": ("scores", "group"),
}


def charts_with(text, tool, asah):
    """The text is in a score's name, its levels, the classes and the groups."""
    table = asah[["outcome", "gender", "wfns"]].astype(str).map(lambda cell: cell[0] + text)
    table = table.rename(columns={"wfns": text}).assign(ndka=asah.ndka)
    roles = {"score": text, "scores": [text, "ndka"], "group": "gender"}
    report = rocwise.run(
        tool,
        data=table,
        column_mapping={"actual": "outcome"} | {role: roles[role] for role in CALLS[tool]},
        positive_class=f"P{text}",
        score_levels=[f"{level}{text}" for level in range(1, 6)],
    )
    return charts_of(report)


@pytest.mark.parametrize("tool", CALLS)
@pytest.mark.parametrize("text", ['\\"+datum.x+"', "</svg><b>&lt;", "a.b[0]'{se}"])
def test_text_stays_text(asah, tool, text):
    first, *others = map(words, charts_with(text, tool, asah))
    assert any(text in each for each in first)
    assert all(f"F{text}" in shown for shown in others)


@pytest.mark.parametrize("tool", CALLS)
def test_long_text_does_not_widen_a_chart(asah, tool):
    text = " serum concentration of the calcium binding protein at admission" * 3
    assert max(map(width, charts_with(text.strip(), tool, asah))) < 450


@pytest.mark.parametrize("tool", CALLS)
@pytest.mark.parametrize("name", ["constructor", "__proto__"])
def test_a_name_that_every_javascript_object_has(asah, tool, name):
    def shown(name, other):
        table = asah.rename(columns={"s100b": name}).replace({"Poor": name, "Male": other})
        roles = {"score": name, "scores": [name, "ndka"], "group": "gender"}
        mapping = {"actual": "outcome"} | {role: roles[role] for role in CALLS[tool]}
        report = rocwise.run(tool, data=table, column_mapping=mapping, positive_class=name)
        drawn = " ".join(word for chart in charts_of(report) for word in words(chart))
        return drawn.replace("\N{ZERO WIDTH SPACE}", "").replace(name, "A").replace(other, "B")

    assert shown(name, "valueOf") == shown(name.replace("o", "e"), "valueOn")


STEM = "Serum concentration measured by {} assay on the day of admission"


@pytest.mark.parametrize("stem", [STEM[:38] + " today", STEM, STEM + ", in the central laboratory"])
@pytest.mark.parametrize("tool", ["compare_rocs", "decision_curve", "screen_markers", "roc_curve"])
def test_long_names_that_differ_only_in_the_middle_get_labels_that_differ(tool, stem):
    first, second = (stem.format(kind).replace("today", "taken today") for kind in ("old", "new"))
    table = examples.table().rename(columns={"a": first, "b": second})
    table["site"] = table.turn.map({0: first, 1: second})
    roles = {"score": "c", "group": "site"} if tool == "roc_curve" else {"scores": [first, second]}
    chart = charts_of(rocwise.run(tool, data=table, column_mapping={"actual": "ill"} | roles))[-1]
    shown = " ".join(words(chart))
    assert ("old" in shown and "new" in shown) or ("(1)" in shown and "(2)" in shown)


@pytest.mark.parametrize("name", ["血清" * 20, "W" * 40])
def test_a_wide_name_leaves_room_for_the_cutoff(asah, name):
    table = asah.rename(columns={"s100b": name})
    mapping = {"actual": "outcome", "score": name}
    report = rocwise.run(
        "optimal_cutoff", data=table, column_mapping=mapping, positive_class="Poor"
    )
    (title,) = (each for each in words(charts_of(report)[0]) if each.startswith("Cutoff:"))
    assert title.endswith("≥ 0.2")
