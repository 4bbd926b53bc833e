"""Chooses the reader for a source. Each is imported only when a file needs it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rocwise.calls.arguments import ReadOptions
from rocwise.plugin import InputError, wording
from rocwise.tables.delimited import DelimitedTable
from rocwise.tables.frames import FrameTable
from rocwise.tables.locate import JSON_SUFFIXES, STATISTICAL_SUFFIXES, suffix_of
from rocwise.tables.records import RecordsTable
from rocwise.tables.table import Table
from rocwise.tables.text import Text
from rocwise.workspace import Limits

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# The libraries whose errors mean that a file is damaged, or is not what its name says.
_PARSERS = frozenset({"_csv", "pyarrow", "pyreadstat", "python_calamine", "zipfile", "zlib"})


def open_tables(
    source: Any, wanted: Collection[str], options: ReadOptions, limits: Limits
) -> Sequence[Table]:
    """The table of a path, a text or a frame. A workbook has several while no names are wanted."""
    tables: Sequence[Table]
    if isinstance(source, Path):
        limits.enforce("file_bytes", source.stat().st_size, "The file's size in bytes")
        tables = _open_file(source, wanted, options, limits)
    elif isinstance(source, str):
        limits.enforce("inline_characters", len(source), "The length of `csv`")
        refuse_ignored(options, "`csv`", "sheet", "encoding")
        tables = [DelimitedTable.open(Text.inline(source), wanted, options.header_row)]
    else:
        refuse_ignored(options, "a DataFrame", "sheet", "encoding", "header_row")
        tables = [FrameTable.open(source)]
    for table in tables:
        if not table.layout.names:
            raise InputError("The table is empty.")
        limits.enforce("columns", len(table.layout.names), "The table's column count")
        if (table.layout.header_row or 0) > 1:
            table.notes.append(f"The header is row {table.layout.header_row}.")
    return tables


@contextmanager
def explaining_faults(name: str) -> Iterator[None]:
    """Turns what a damaged or forbidden file raises into words."""
    try:
        yield
    except Exception as error:
        library = type(error).__module__.partition(".")[0]
        if library not in _PARSERS and not isinstance(error, OSError | EOFError | RecursionError):
            raise
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError(
            f"{wording.quoted(name)} cannot be read ({' '.join(cause.split())[:200]}). If it is "
            "damaged, locked or has a password, save a plain copy and give that as `data`."
        ) from None


def _open_file(
    path: Path, wanted: Collection[str], options: ReadOptions, limits: Limits
) -> Sequence[Table]:
    # Content outranks the suffix: many systems export tab-separated text as .xls.
    with path.open("rb") as file:
        start = file.read(4)
    suffix = suffix_of(path)
    if start in _WORKBOOK_STARTS:
        from rocwise.tables.workbook import WorkbookTable

        refuse_ignored(options, "a workbook", "encoding")
        return WorkbookTable.open_all(path, wanted, options, limits)
    refuse_ignored(options, "a file that is no workbook", "sheet")
    if start == b"PAR1":
        from rocwise.tables.parquet import ParquetTable

        refuse_ignored(options, "Parquet", "encoding", "header_row")
        return [ParquetTable.open(path, limits)]
    if suffix in STATISTICAL_SUFFIXES:
        from rocwise.tables.statistical import StatisticalTable

        refuse_ignored(options, f"a {suffix} file", "header_row")
        return [StatisticalTable.open(path, suffix, options.encoding, limits)]
    text = Text.of_file(path, options.encoding, limits)
    if suffix in JSON_SUFFIXES:
        refuse_ignored(options, "JSON", "header_row")
        return [RecordsTable.open(text, limits)]
    return [DelimitedTable.open(text, wanted, options.header_row)]


def refuse_ignored(options: ReadOptions, kind: str, *names: str) -> None:
    for name in names:
        if getattr(options, name) is not None:
            raise InputError(f"`read_options.{name}` does not apply to {kind}. Remove it.")
