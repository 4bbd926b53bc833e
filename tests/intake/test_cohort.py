import numpy as np
import pytest

import rocwise
from rocwise.core.workspace import Workspace
from rocwise.intake.cohort import build_cohort
from rocwise.intake.ledger import Ledger
from rocwise.intake.rows import needs_of
from rocwise.sources.local import LocalSource
from rocwise.tools.accounting import smallest_class
from tests.contract.examples import unfounded_numbers
from tests.loading import Binary, arguments_for, load, refusal


def test_every_row_is_accounted_for_once():
    table = "y,s,g,keep\n1,1,a,1\n0,2,b,1\n,,a,1\n1,,a,1\n1,3,,1\n2,4,a,1\n,5,a,0\n"
    keep = [{"column": "keep", "op": "=", "value": 1}]
    _, summary = load(table, group="g", filter=keep, positive_class=1, negative_classes=[0])
    assert (summary.rows_read, summary.rows_filtered, summary.rows_used) == (7, 1, 3)
    assert summary.rows_dropped == {
        "missing y": 1,
        "missing s": 1,
        "y in neither class": 1,
    }
    assert summary.cases_dropped.model_dump() == {"positive": 1, "negative": 0, "unknown": 2}


def test_dropped_rows_are_told_as_cases_of_each_class():
    table = "y,s,n\n1,2,280\n0,1,900\n1,,120\n0,,100\n,3,7\n"
    report = rocwise.run(
        "roc_curve", csv=table, column_mapping={"actual": "y", "score": "s", "count": "n"}
    )
    assert (
        "120 positive cases (30.0% of the positives), 100 negative cases (10.0% of the negatives) "
        "and 7 cases of unknown class were left out."
    ) in report.narrative
    assert unfounded_numbers(report, {}) == []


def test_a_row_with_no_group_stays_in_a_last_group_of_its_own():
    cohort, summary = load("y,s,g\n1,1,b\n0,2,\n1,3,a\n0,4,n/a\n", group="g")
    assert (cohort.context.groups, cohort.group.tolist()) == (("a", "b", "(missing)"), [1, 2, 0, 2])
    assert cohort.context.has_ungrouped
    assert summary.rows_used == 4


class Lenient(Binary):
    takes_one_class = takes_constant_score = True


@pytest.mark.parametrize(
    ("label", "given", "sides", "is_positive"),
    [
        ("1", {}, ('"1"', '"0"'), True),
        ("No", {}, ('"yes"', '"No"'), False),
        ("0", {"positive_class": 1}, ('"1"', '"0"'), False),
        ("1", {"positive_class": 0}, ('"0"', '"1"'), False),
        ("Poor", {"positive_class": "poor"}, ('"Poor"', '"not Poor"'), True),
        (
            "Good",
            {"positive_class": "Poor", "negative_classes": "Good"},
            ('"Poor"', '"Good"'),
            False,
        ),
    ],
)
def test_an_analysis_may_take_one_class_and_a_constant_score(label, given, sides, is_positive):
    table = f"y,s\n{label},2\n{label},2\n"
    cohort, _ = load(table, model=Lenient, **given)
    assert (cohort.context.positive, cohort.context.negative) == sides
    assert cohort.outcome.tolist() == [is_positive] * 2
    assert smallest_class(cohort)[0] == 2


@pytest.mark.parametrize(
    ("table", "given"),
    [
        ("y,s\nPoor,1\n", {}),
        ("y,s\nPoor,1\n", {"positive_class": "Por"}),
        ("y,s\n1,1\n", {"positive_class": 2}),
        ("y,s\n1,1\n2,\n", {}),
    ],
)
def test_a_lone_class_must_be_plainly_on_one_side(table, given):
    assert "Name it in `positive_class`" in refusal(table, model=Lenient, **given)


def test_the_order_of_rows_changes_no_code(asah):
    given = {"actual": "outcome", "score": "s100b", "group": "gender", "cluster": "age"}
    shuffled = asah.sample(frac=1, random_state=1)
    first, second = (
        load(each.to_csv(), positive_class="Poor", **given)[0] for each in (asah, shuffled)
    )
    assert first.context == second.context
    assert first.group[shuffled.index].tolist() == second.group.tolist()
    assert second.cluster.tolist() == np.unique(shuffled["age"], return_inverse=True)[1].tolist()


def test_groups_sort_as_numbers_and_may_hold_one_class():
    cohort, _ = load("y,s,g\n1,1,10\n0,2,9\n1,3,9\n0,,8\n", group="g")
    assert (cohort.context.groups, cohort.group.tolist()) == (("9", "10"), [1, 0, 0])


def test_clusters_that_only_look_like_one_number_stay_apart():
    table = 'y,s,id\n1,1,1.1\n0,2,1.10\n1,3,01\n0,4,1\n0,5,"1,000"\n'
    assert load(table, cluster="id")[1].n_clusters == 5


def test_counts_may_run_to_billions_and_zeros_drop_out():
    cohort, summary = load("y,s,n\n1,1,5000000000\n0,2,7.0\nunsure,x,0\n1,,3\n", count="n")
    assert cohort.count.tolist() == [5 * 10**9, 7]
    assert (summary.n_positive, summary.rows_used, summary.rows_dropped) == (
        5 * 10**9,
        3,
        {"missing s": 1},
    )
    assert summary.cases_dropped.positive == 3


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        (1, 2.5, "2.5 in data row 2"),
        (1, -1, "-1 in data row 2"),
        (1, "<5", '"<5" in data row 2'),
        ("10%", "90%", "10% in data row 1"),
        (1, "inf", "2^53"),
        (2**52, 2**52 + 1, "2^53"),
        (0, 0, "Every count"),
        (1, 0, "only one class"),
    ],
)
def test_counts_that_are_no_frequencies_are_refused(first, second, cause):
    assert cause in refusal(f"y,s,n\n1,1,{first}\n0,2,{second}\n", count="n")


def test_one_column_cannot_play_two_parts():
    assert "uses `y` twice" in refusal("y,s\n1,1\n0,2\n", score="Y")
    assert "uses `s` twice" in refusal("y,s\n1,1\n0,2\n", scores=["s", "S"])


def test_an_exact_name_outranks_one_in_another_letter_case():
    assert load("y,S,s\n1,1,3\n0,2,4\n")[0].scores[0].tolist() == [3, 4]


def test_names_and_labels_are_made_fit_for_display():
    name = "\x1b[31m" + "s" * 200
    cohort, _ = load(f'y,{name}\n"a\nb",1\nc,2\n', score=name, positive_class="a b")
    assert cohort.context.positive == '"a b"'
    assert len(cohort.context.score.name) <= 60
    assert cohort.context.score.name.isprintable()


def test_rows_that_a_source_has_merged_and_filtered_are_accounted_as_its_own_rows():
    arguments = arguments_for("y,s\n1,2\n0,1\n0,NA\n")
    extract = LocalSource.find(arguments, Workspace()).extract(needs_of(arguments.column_mapping))
    ledger = Ledger(extract.length, repeats=np.array([10, 20, 5]), filtered=100)
    cohort, summary = build_cohort(arguments, extract, ledger)
    assert cohort.count.tolist() == [10, 20]
    assert (summary.rows_read, summary.rows_used, summary.rows_dropped) == (
        135,
        30,
        {"missing s": 5},
    )
