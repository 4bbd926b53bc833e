import pandas as pd
import pytest

import rocwise
from tests.loading import ManyClasses, load, refusal

TABLE = pd.DataFrame(
    {
        "y": [0, 1] * 15,
        "s": range(30),
        "who": [f"Zed{n}" for n in range(30)],
        "surname": ["Zedler", "Zedwitz", "Zeds"] * 10,
        "notes": ["Zed called", "fine", "Zed left"] * 10,
        "extra": ["fine"] * 27 + ["Zed fell", "Zed left", "Zed's wife"],
        "site_name": ["North", "South", "East"] * 10,
    }
).to_csv(index=False)


def uses_of(column):
    yield from ({role: column} for role in ("group", "score", "count", "actual"))
    yield {"actual": column, "model": ManyClasses}
    yield {"actual": column, "positive_class": "nobody"}
    yield {"score": column, "score_levels": ["fine", "poor"]}
    for op, value in (("=", "nobody"), ("=", 1), (">", 1), (">", "2024-01-01")):
        yield {"filter": [{"column": column, "op": op, "value": value}]}


@pytest.mark.parametrize("column", ["who", "surname", "notes", "extra"])
def test_no_refusal_shows_identifiers_or_free_text(column):
    for use in uses_of(column):
        assert "zed" not in refusal(TABLE, **use).lower()


def test_no_note_shows_them():
    _, summary = load(TABLE, actual="who", positive_class="Zed1", negative_classes=["Zed2"])
    assert summary.notes[0].startswith("In neither class: 28 labels (not shown")


def test_the_name_of_a_place_is_a_category():
    assert load(TABLE, group="site_name")[0].context.groups == ("East", "North", "South")


def test_labels_that_the_call_names_may_be_groups():
    named = [{"column": "surname", "op": "in", "value": ["zeds", "zedler"]}]
    assert load(TABLE, group="surname", filter=named)[0].context.groups == ("Zedler", "Zeds")


def test_a_refusal_names_an_assumed_encoding(tmp_path):
    path = tmp_path / "study.csv"
    rows = (f"{('Хуже', 'Лучше')[n % 2]},{n},{'aabb'[n % 4]}\n" for n in range(12))
    path.write_bytes("".join(["y,s,g\n", *rows]).encode("cp1251"))
    assert refusal(path, positive_class="Хуже").count("`read_options.encoding`") == 1
    assert "`read_options.encoding`" in rocwise.run("describe_data", data=path).narrative
