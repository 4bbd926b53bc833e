"""A plugin's own roles are read, checked and accounted for with no change to the host."""

from dataclasses import replace
from typing import Annotated

import numpy as np
import pytest

from rocwise.core.arguments import BinaryArguments, arguments_of
from rocwise.core.workspace import Workspace
from rocwise.intake.loading import cohort_of
from rocwise.plugin import Grouped, InputError, OneScore, Options, Role, Variable
from rocwise.sources.layout import Layout, Request
from rocwise.sources.parsing.columns import LabelColumn, NumberColumn
from rocwise.sources.source import Extract
from tests.loading import load
from tests.serving import toys

TABLE = """y,s,months,reader,visit,age,sex,dose
1,0.9,12,Second,a7,61,F,1
0,0.2,30,first,b2,55,M,
1,0.7,,first,a7,70,F,2
0,0.4,8,second,c1,48,F,3
1,0.6,5,,b2,66,M,3
0,0.1,21,first,a7,59,M,2
1,0.8,9,second,c1,52,M,1
"""


class Study(OneScore):
    time: Annotated[str | None, Role("number")] = None
    amount: Annotated[str | None, Role("number", if_missing="keep")] = None
    reader: Annotated[str | None, Role("label")] = None
    visit: Annotated[str | None, Role("identifier")] = None
    baseline: list[str] | None = None


class Arguments(BinaryArguments):
    column_mapping: Study


def study(table=TABLE, workspace=None, options=None, **roles):
    mapping = {"actual": "y", "score": "s", **roles}
    return load(table, workspace, model=Arguments, column_mapping=mapping, **options or {})


@pytest.fixture(params=["text", "database"])
def source(request, tmp_path):
    if request.param == "text":
        return TABLE, None
    (tmp_path / "t.csv").write_text(TABLE)
    with pytest.importorskip("duckdb").connect(tmp_path / "t.duckdb") as database:
        database.read_csv(str(tmp_path / "t.csv")).create("t")
    return "db:t", Workspace(connections={"db": f"duckdb://{tmp_path}/t.duckdb"})


def test_each_kind_is_read_and_its_gaps_are_accounted_for(source):
    roles = {"time": "months", "amount": "dose", "reader": "reader", "visit": "visit"}
    cohort, summary = study(*source, **roles, baseline=["age", "sex"])
    order = cohort.scores[0].argsort()
    found = {role: [each[order] for each in values] for role, values in cohort.columns.items()}
    expected = {
        "reader": [[0, 0, 1, 1, 1]],
        "visit": [[0, 1, 2, 2, 0]],
        "time": [[21, 30, 8, 9, 12]],
        "amount": [[2, np.nan, 3, 1, 1]],
        "baseline": [[59, 55, 48, 52, 61], [1, 1, 0, 1, 0]],
    }
    np.testing.assert_equal(found, expected)
    assert cohort.context.variables == {
        "reader": (Variable("reader", ("first", "second")),),
        "visit": (Variable("visit", ()),),
        "time": (Variable("months"),),
        "amount": (Variable("dose", has_missing=True),),
        "baseline": (Variable("age"), Variable("sex", ("F", "M"))),
    }
    assert summary.rows_dropped == {"missing reader": 1, "missing months": 1}
    assert summary.cases_dropped.positive == 2


@pytest.mark.parametrize("roles", [{"time": "month"}, {"baseline": ["age", "month"]}])
def test_a_column_that_does_not_exist_is_refused(source, roles):
    with pytest.raises(InputError, match=r"There is no column `month`\. Did you mean `months`"):
        study(*source, **roles)


@pytest.mark.parametrize("roles", [{"time": "months"}, {"baseline": ["months"]}])
@pytest.mark.parametrize(("cell", "cause"), [("lost", "not a number"), ("999", "missing value")])
def test_a_word_or_a_code_among_numbers_is_refused_until_it_is_declared(roles, cell, cause):
    table = TABLE.replace(",30,", f",{cell},")
    with pytest.raises(InputError, match=cause):
        study(table, **roles)
    _, summary = study(table, options={"missing_values": [cell]}, **roles)
    assert summary.rows_dropped == {"missing months": 2}


def test_a_restated_role_keeps_its_declaration():
    class Stricter(Grouped, OneScore):
        group: str

    assert Stricter(actual="y", score="s", group="g").declaration("group") == Role("label", "keep")


@pytest.mark.parametrize("name", ["filter", "direction", "directions", "chart", "score_directions"])
def test_an_option_that_shadows_an_argument_of_the_host_is_refused(name):
    options = type("Shadowing", (Options,), {"__annotations__": {name: int}, name: 1})
    with pytest.raises(ValueError, match=f"the option {name} has the name of an argument"):
        arguments_of(replace(toys.echo, roles=OneScore, options=options))


def test_a_role_that_names_no_column_is_refused():
    class Odd(OneScore):
        horizon: float = 1

    with pytest.raises(TypeError, match="the role horizon must be a column's name"):
        arguments_of(replace(toys.echo, roles=Odd))


def test_any_source_that_gives_columns_by_name_makes_a_cohort():
    class Counted:
        def extract(self, needs):
            assert needs == [("y", "labels"), ("s", "numbers")]
            columns = {
                Request(0, "labels"): LabelColumn(np.uint8([0, 1]), ["yes", "no"]),
                Request(1, "numbers"): NumberColumn(np.array([2.0, 1.0])),
            }
            return Extract("counted", Layout(("y", "s")), columns, repeats=np.array([3, 4]))

    arguments = Arguments(data="counted", column_mapping={"actual": "y", "score": "s"})
    _, summary = cohort_of(Counted().extract([("y", "labels"), ("s", "numbers")]), arguments)
    assert (summary.n_positive, summary.n_negative, summary.rows_read) == (3, 4, 7)
