"""What `describe_data` takes."""

from pydantic import Field

from rocwise.core.arguments import TableArguments
from rocwise.core.steps import EXAMPLES, Steps


class Arguments(TableArguments):
    name: str | None = Field(
        None, description="List only columns, or tables, with this in their name."
    )
    by: str | None = Field(None, description="A column of classes: gives a paper's Table 1.")
    columns: list[str] = Field(default_factory=list, description="Those of Table 1, in order.")
    prepare: Steps = Field(
        default_factory=list,
        description=(
            "Steps that shape the table, in order; every tool takes them. "
            f"{' '.join(EXAMPLES.values())} Expressions are SQL: arithmetic, comparisons, AND OR "
            "NOT IN BETWEEN IS NULL CASE, \"a column\", 'a label', ln log2 log10 exp sqrt power "
            "abs round least greatest coalesce lower year month quarter days_between(from, to) "
            "bands(age, 60, 70). Summaries: min max mean sum count, first or last(x ORDER BY y)."
        ),
    )
