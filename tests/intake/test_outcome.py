import pandas as pd
import pytest

from tests.loading import ManyClasses, load, refusal


def with_labels(*labels):
    return "y,s\n" + "".join(f"{label},{at}\n" for at, label in enumerate(labels))


def outcomes(*labels, **given):
    return load(with_labels(*labels), **given)[0].outcome.tolist()


@pytest.mark.parametrize(
    "pair",
    [
        "1/0",
        "1.0/0.0",
        "+1/-1",
        "1.000e+00/0.000e+00",
        "Y/N",
        "+/-",
        "TRUE/FALSE",
        "Case/Control",
        "Died/Survived",
        "abnormal/normal",
        "fraud/not_fraud",
        "non-survivor/survivor",
        "sepsis/no_sepsis",
    ],
)
def test_a_known_pair_gives_the_positive_class(pair):
    positive, negative = pair.split("/")
    cohort, summary = load(with_labels(negative, positive))
    assert cohort.outcome.tolist() == [False, True]
    assert summary.positive_class_reason == "inferred"


@pytest.mark.parametrize(
    "pair", ["1/2", "good/poor", "M/F", "0/-1", "yes/maybe", "dead/disease", "healthy/no_healthy"]
)
def test_any_other_pair_is_listed_with_its_counts(pair):
    first, second = pair.split("/")
    message = refusal(with_labels(first, second, second))
    assert f'"{first}" (1 row)' in message
    assert f'"{second}" (2 rows)' in message
    assert "`positive_class`" in message


@pytest.mark.parametrize("given", [2, 2.0, "2", "2.0", [2]])
def test_a_number_names_its_label_in_any_spelling(given):
    assert outcomes("2.0", "1", "2", positive_class=given) == [True, False, True]


def test_one_and_true_name_each_other():
    assert outcomes("True", "False", positive_class=1) == [True, False]
    assert outcomes("1", "0", positive_class=False) == [False, True]


def test_spellings_merge_and_the_commonest_is_shown():
    cohort, summary = load(with_labels("YES", "Yes ", "no", "Yes", " No"))
    assert (summary.positive_class, summary.n_positive, cohort.context.positive) == (
        "Yes",
        3,
        '"Yes"',
    )


@pytest.mark.parametrize("third", ["Unsure", "None"])
def test_a_third_label_is_neither_pooled_nor_dropped_unasked(third):
    table = with_labels("Yes", "No", third)
    assert f'"{third}" (1 row)' in refusal(table, positive_class="Yes")
    assert "`negative_classes`" in refusal(table)
    summary = load(table, positive_class="Yes", negative_classes=["No"])[1]
    assert summary.rows_dropped == {"y in neither class": 1}
    assert load(table, positive_class="Yes", negative_classes=["No", third])[1].n_negative == 2
    assert load(table, missing_values=[third])[1].rows_dropped == {"missing y": 1}


def test_a_dash_is_missing_only_where_it_cannot_mean_no():
    assert load(with_labels("Yes", "No", "-"))[1].rows_dropped == {"missing y": 1}
    table = with_labels("Mild", "Mild", "Severe", "-")
    assert '"-" (1 row)' in refusal(table, positive_class="Severe")


def test_grades_are_pooled_though_one_has_no_rows():
    cohort, summary = load(with_labels(5, 3, 1), positive_class=[1, 2, 3])
    assert cohort.outcome.tolist() == [False, True, True]
    assert (summary.positive_class, cohort.context.positive) == (["1", "3"], '"1" or "3"')


def test_naming_the_negatives_is_enough_if_one_label_is_left():
    _, summary = load(with_labels("a", "b", "c"), negative_classes=["a", "c"])
    assert (summary.positive_class, summary.positive_class_reason) == ("b", "not_negative")


def test_an_empty_cell_can_be_named_as_the_negative_class():
    assert '`negative_classes` to [""]' in refusal(with_labels("x", "", "x"))
    assert outcomes("x", "", "x", negative_classes=[""]) == [True, False, True]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"positive_class": ["a", "bb"]}, 'names "bb"'),
        ({"positive_class": 7}, 'names "7"'),
        ({"positive_class": "a", "negative_classes": ["A"]}, "in both"),
        ({"positive_class": ["a", "b"]}, "on one side"),
    ],
)
def test_sides_that_make_no_sense_are_refused(given, cause):
    assert cause in refusal(with_labels("a", "b"), **given)


def test_a_long_label_can_be_named_as_it_was_shown():
    table = with_labels(*["x" * 100] * 5, "b")
    shown = refusal(table).split('"')[3]
    assert len(shown) <= 60
    assert load(table, positive_class=shown)[0].outcome.tolist() == [True] * 5 + [False]


@pytest.mark.parametrize("size", [200, 200_000])
def test_a_measurement_mapped_as_the_outcome_is_not_listed(size):
    frame = pd.DataFrame({"y": range(size), "s": range(size)}) / 7
    assert f"{size:,} different values" in refusal(frame)


def test_many_classes_are_sorted_with_numbers_by_value():
    cohort, summary = load(with_labels("10", "b", "9", "A", "9.0"), model=ManyClasses)
    assert cohort.context.classes == ("9", "10", "A", "b")
    assert cohort.outcome.tolist() == [1, 3, 0, 2, 0]
    assert summary.positive_class is None
