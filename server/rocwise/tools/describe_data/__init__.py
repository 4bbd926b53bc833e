"""The tool `describe_data`. Importing it loads no numerics."""

from rocwise.core.tool import Tool
from rocwise.core.workspace import Workspace
from rocwise.plugin import InputError
from rocwise.tools.describe_data.answer import Description
from rocwise.tools.describe_data.arguments import Arguments

__all__ = ["TOOL", "Description"]


def _run(arguments: Arguments, workspace: Workspace) -> Description:
    from rocwise.tools.describe_data.listing import list_tables
    from rocwise.tools.describe_data.table import describe_table

    if arguments.by is None and (
        given := {"columns", "filter", "labels"} & arguments.model_fields_set
    ):
        raise InputError(f"`{min(given)}` applies only to Table 1. Give `by`, or remove it.")
    if arguments.data is None and arguments.csv is None:
        if arguments.by or arguments.prepare:
            raise InputError("`by` and `prepare` need a table: give `data` or `csv`.")
        return list_tables(arguments.name, workspace).fitted()
    return describe_table(arguments, workspace).fitted()


TOOL = Tool(
    name="describe_data",
    title="Describe data",
    description=(
        "Look at a table before analysing it. Without `data`, lists the files, database tables "
        "and examples at hand. With it, gives the sheets, the row count and each column's kind, "
        "missing count, and range or labels with counts, then the likely outcome and scores as "
        "arguments ready to send to roc_curve. Reads CSV, Excel, Parquet, Feather, JSON, SPSS, "
        "Stata, SAS and R files, and a zip of one. Shows no rows, and no values of identifiers "
        "or free text."
    ),
    arguments=Arguments,
    answer=Description,
    run=_run,
)
