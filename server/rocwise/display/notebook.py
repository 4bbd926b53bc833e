"""A Report that shows itself in a notebook."""

from rocwise.core.report import Report, ResultT
from rocwise.display.pages import notebook_output


class NotebookReport(Report[ResultT]):
    def _repr_html_(self) -> str:
        return notebook_output(self)
