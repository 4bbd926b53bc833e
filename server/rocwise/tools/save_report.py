"""`save_report`: runs analyses and saves them as a page or a Word file."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, cast

from pydantic import Field, field_validator

from rocwise.core import markdown
from rocwise.core.arguments import DisplayNames
from rocwise.core.report import Report
from rocwise.core.tool import Answer, Tool
from rocwise.core.workspace import Workspace
from rocwise.display import images
from rocwise.display.flow import with_flows
from rocwise.display.pages import DEFAULT_TITLE
from rocwise.display.paper import as_one_paper
from rocwise.display.saving import Content, ReportFormat, content_of, write_set
from rocwise.display.spreadsheet import csv_of
from rocwise.plugin import ChartCard, InputError, Model, wording
from rocwise.plugin.cards import BaseTable
from rocwise.tools import describe_data
from rocwise.tools.nested import AnalysisCall
from rocwise.tools.registry import Registry

MOST_CALLS = 10
LONGEST_NAME_BYTES = 80

_PLAIN_NAME = re.compile(r"\w[\w .,()+-]*")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)

DESCRIPTION = (
    "Save analyses as one report, in HTML or Word: summary, STARD flow diagram (by test result, "
    "for a cutoff), charts, tables, methods and references. Give each analysis as you called it; "
    "it is run again, with the same result. For Table 1, add a call of describe_data with `by`. "
    "Can also save each chart and whole table. No file in the server's output folder is replaced."
)


class Section(AnalysisCall):
    heading: str | None = Field(None, max_length=200)
    note: str = Field("", max_length=2_000, description="Such as its cohort.")


class SaveArguments(Model):
    calls: list[Section] = Field(
        min_length=1, max_length=MOST_CALLS, description="The analyses, in the report's order."
    )
    name: str = Field("report", description="File name.")
    title: str = Field(DEFAULT_TITLE, min_length=1, max_length=200, description="The heading.")
    formats: list[ReportFormat] = Field(["html"], min_length=1)
    labels: DisplayNames = Field(default_factory=dict)
    chart_formats: list[images.ImageFormat] = Field(
        default_factory=list, description="Also save each chart in these formats."
    )
    tables: bool = Field(False, description="Also save each table, in full, as CSV.")

    @field_validator("name")
    @classmethod
    def _plain_stem(cls, name: str) -> str:
        stem = re.sub(r"(?i)\.(html?|docx)\Z", "", name)
        is_plain = _PLAIN_NAME.fullmatch(stem) and not _WINDOWS_DEVICE.fullmatch(stem)
        if not is_plain or len(stem.encode()) > LONGEST_NAME_BYTES:
            raise InputError(
                "`name` must be a short, plain file name such as pilot-study, of letters, digits, "
                "spaces and . , ( ) + - _. It cannot name a folder: reports go to the output "
                "folder, which is set with --output-dir."
            )
        return stem


class SavedReport(Answer):
    path: Annotated[str, Field(description="The report, in the first of `formats`.")]
    files: Annotated[list[str], Field(description="Names of the other files beside it.")]
    sizes: Annotated[dict[str, int], Field(description="In bytes, by name, of every file.")]

    def text(self) -> str:
        names = "\n".join(f"- `{name}`: {size:,} bytes" for name, size in self.sizes.items())
        return f"{self.narrative}\n\n{names}"


def save_report_tool(registry: Registry) -> Tool:
    return Tool(
        name="save_report",
        title="Save a report",
        description=DESCRIPTION,
        arguments=SaveArguments,
        answer=SavedReport,
        run=partial(_save, registry),
        writes_files=True,
    )


def _save(registry: Registry, arguments: SaveArguments, workspace: Workspace) -> SavedReport:
    folder = _output_folder(workspace)
    reports = []
    for position, call in enumerate(arguments.calls):
        try:
            report = _report(call, arguments.labels, registry, workspace)
        except InputError as error:
            raise InputError(f"Nothing was saved. In `calls[{position}]`: {error}") from None
        scope = f"{call.note} {report.scope}".strip()
        reports.append(
            report.model_copy(update={"title": call.heading or report.title, "scope": scope})
        )

    reports = with_flows(reports)
    contents: dict[str, Content] = {
        f".{kind}": partial(content_of, as_one_paper(reports), kind, arguments.title)
        for kind in arguments.formats
    }
    page, *others = write_set(folder, arguments.name, contents | dict(_extras(reports, arguments)))
    sentences = [f"Saved {wording.count(len(reports), 'analysis', 'analyses')} to {page}."]
    if page.stem != arguments.name:
        sentences.append("The name that was asked for is taken, so it has a number.")
    if page.suffix == ".html":
        sentences.append("Open it in a browser to read it, or to print it to PDF.")
    if others:
        sentences.append(f"The same folder has {wording.count(len(others), 'more file')} for it.")
    return SavedReport(
        narrative=markdown.protect(" ".join(sentences), [str(page)]),
        path=str(page),
        files=[path.name for path in others],
        sizes={path.name: path.stat().st_size for path in (page, *others)},
    )


def _report(
    call: AnalysisCall, labels: dict[str, str], registry: Registry, workspace: Workspace
) -> Report[Any]:
    tool, own = registry.find(call.tool), call.arguments.get("labels") or {}
    if labels and "labels" in tool.arguments.model_fields and isinstance(own, dict):
        call = call.model_copy(update={"arguments": call.arguments | {"labels": labels | own}})
    if tool is not describe_data.TOOL:
        return call.run(registry, workspace)
    description = cast(describe_data.Description, tool.call(call.arguments, workspace))
    if description.table_one is None:
        raise InputError("For Table 1, give describe_data a table and `by`, such as the outcome.")
    return description.table_one


def _output_folder(workspace: Workspace) -> Path:
    folder = workspace.output_dir
    if folder is None:
        raise InputError(
            "This server has no output folder, so it cannot save a report. "
            "Whoever runs it can name one with --output-dir."
        )
    # Whoever can write to the data folder could otherwise choose where reports go.
    parent = folder.absolute().parent.resolve()
    is_among_data = any(parent.is_relative_to(each.resolve()) for each in workspace.data_dirs)
    if is_among_data and folder.is_symlink():
        raise InputError(
            f"The output folder {folder} is a link in a data folder, which is never followed. "
            "Name the real folder with --output-dir."
        )
    return folder.absolute()


def _extras(
    reports: Sequence[Report[Any]], arguments: SaveArguments
) -> Iterator[tuple[str, Content]]:
    """The ending of each further file's name, and its content."""
    for number, report in enumerate(reports, 1):
        prefix = f"-{number}-" if len(reports) > 1 else "-"
        labels: set[str] = set()
        for position, card in enumerate(report.cards):
            # A plugin's ids may hold anything, and may repeat.
            label = _plain(card.id)
            if label in labels:
                label += f"-{position}"
            labels.add(label)
            if isinstance(card, ChartCard):
                for kind in arguments.chart_formats:
                    specs = {label: card.spec} | {
                        f"{label}-{_plain(name)}": spec for name, spec in card.panels.items()
                    }
                    for name, spec in specs.items():
                        yield f"{prefix}{name}.{kind}", partial(_picture, spec, kind)
            elif isinstance(card, BaseTable) and arguments.tables:
                yield f"{prefix}{label}.csv", partial(csv_of, card)


def _plain(name: str) -> str:
    return re.sub(r"[^a-z0-9_]+", "_", name.lower())[:40]


def _picture(spec: Callable[[], dict[str, Any]], kind: images.ImageFormat) -> bytes:
    return images.for_print(spec(), kind)
