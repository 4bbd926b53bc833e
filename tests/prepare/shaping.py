"""Runs steps on a table, and gives the result as a DataFrame."""

import pytest

from rocwise.core.arguments import TableArguments
from rocwise.core.workspace import Workspace
from rocwise.intake.prepare.pipeline import Pipeline
from rocwise.plugin import InputError
from rocwise.sources.opening import open_source


def shaped(table, *steps, workspace=None, **given):
    source = "csv" if isinstance(table, str) and "\n" in table else "data"
    arguments = TableArguments.model_validate({source: table, "prepare": steps, **given})
    workspace = workspace or Workspace.local()
    with open_source(arguments, workspace) as opened:
        return Pipeline(opened, arguments, workspace).whole()[0].content.to_pandas()


def derived(table, expression, **given):
    """With None for missing."""
    column = shaped(table, {"derive": "made", "as": expression}, **given)["made"]
    return column.astype(object).where(column.notna(), None).tolist()


def refusal(table, *steps, **given):
    with pytest.raises(InputError) as refused:
        shaped(table, *steps, **given)
    return str(refused.value)
