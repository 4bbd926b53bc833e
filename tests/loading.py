"""Loads a cohort as an analysis with every role would, without running one."""

import pytest

from rocwise.core.arguments import BinaryArguments, CohortArguments, SeveralDirections
from rocwise.core.schema import input_schema
from rocwise.core.validation import validate
from rocwise.core.workspace import Workspace
from rocwise.intake.loading import load_cohort
from rocwise.plugin import Clustered, Grouped, InputError, SeveralScores


class EveryRole(SeveralScores, Grouped, Clustered):
    pass


class Binary(SeveralDirections, BinaryArguments):
    column_mapping: EveryRole


class ManyClasses(CohortArguments):
    column_mapping: EveryRole


SCHEMAS = {model: input_schema(model) for model in (Binary, ManyClasses)}


def arguments_for(table, model=Binary, **given):
    """Roles go beside the options; they are `y` and `s` unless given. Text is an inline table."""
    roles = {"actual": "y"} | ({} if "scores" in given else {"score": "s"})
    roles |= {role: given.pop(role) for role in EveryRole.model_fields if role in given}
    source = "csv" if isinstance(table, str) and "\n" in table else "data"
    return validate(
        model,
        SCHEMAS.get(model) or input_schema(model),
        {source: table, "column_mapping": roles, **given},
    )


def load(table, workspace=None, **given):
    return load_cohort(arguments_for(table, **given), workspace or Workspace.local())


def rows(table, **given):
    """Each used row's outcome and score."""
    cohort, _ = load(table, **given)
    return list(zip(cohort.outcome.tolist(), cohort.scores[0].tolist(), strict=True))


def refusal(table, **given):
    with pytest.raises(InputError) as refused:
        load(table, **given)
    return str(refused.value)


def with_scores(*cells, delimiter=","):
    """A table with these cells as its score, and outcomes that alternate."""
    lines = (f'{at % 2}{delimiter}"{cell}"' for at, cell in enumerate(cells))
    return "\n".join([f"y{delimiter}s", *lines])
