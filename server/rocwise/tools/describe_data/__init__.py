"""The tool `describe_data`. Importing it loads no numerics."""

from pydantic import Field

from rocwise.core.arguments import TableArguments
from rocwise.core.steps import EXAMPLES, Steps
from rocwise.core.tool import Tool
from rocwise.core.workspace import Workspace
from rocwise.plugin import InputError
from rocwise.tools.describe_data.answer import Description


class Arguments(TableArguments):
    name: str | None = Field(
        None, description="List only columns, or tables, with this in their name."
    )
    by: str | None = Field(None, description="A column of classes: gives a paper's Table 1.")
    prepare: Steps = Field(
        default_factory=list,
        description=(
            "Steps that shape the table, in order; every tool takes them. "
            f"{' '.join(EXAMPLES.values())} Expressions are SQL: arithmetic, comparisons, AND OR "
            "NOT IN BETWEEN IS NULL CASE, \"a column\", 'a label', ln log10 exp sqrt power abs "
            "round least greatest coalesce lower "
            "year month quarter days_between(from, to) bands(age, 60, 70). Summaries: min max mean "
            "sum count, first or last(x ORDER BY y)."
        ),
    )


def _run(arguments: Arguments, workspace: Workspace) -> Description:
    from rocwise.tools.describe_data.listing import list_tables
    from rocwise.tools.describe_data.table import describe_table

    if arguments.data is None and arguments.csv is None:
        if arguments.by or arguments.prepare:
            raise InputError("`by` and `prepare` need a table: give `data` or `csv`.")
        return list_tables(arguments.name, workspace).fitted()
    return describe_table(arguments, arguments.name, arguments.by, workspace).fitted()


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
