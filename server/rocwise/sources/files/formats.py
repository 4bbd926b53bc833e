"""Chooses the reader for a source. Each is imported only when a file needs it."""

import gzip
import os
import shutil
import tempfile
import traceback
import weakref
import zipfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from rocwise.core.isolation import WorkerError
from rocwise.core.memory import reserve
from rocwise.core.read_options import ReadOptions
from rocwise.core.workspace import Limits
from rocwise.plugin import InputError, wording
from rocwise.plugin.labels import label_key
from rocwise.sources.files import archive, unsupported
from rocwise.sources.files.locate import JSON_SUFFIXES, R_SUFFIXES, STATISTICAL_SUFFIXES, suffix_of
from rocwise.sources.files.parts import Part, PartsTable
from rocwise.sources.files.text.decoding import Text
from rocwise.sources.files.text.delimited import DelimitedTable
from rocwise.sources.files.text.records import RecordsTable
from rocwise.sources.frames import FrameTable
from rocwise.sources.table import Table

_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_OLD_WORKBOOK_START = b"\xd0\xcf\x11\xe0"
_GZIP_START = b"\x1f\x8b"
# The libraries whose errors mean that a file is damaged, or is not what its name says.
_PARSERS = frozenset({"_csv", "pandas", "pyarrow", "zipfile", "zlib"})
# JSON is held as text, and again as Python's objects.
_BYTES_HELD_PER_JSON_BYTE = 4


def open_tables(
    source: Any, wanted: Collection[str], options: ReadOptions, limits: Limits
) -> Sequence[Table]:
    """Of a path, parts, a text or a frame. A workbook has several while no names are wanted."""
    tables: Sequence[Table]
    if isinstance(source, Path):
        limits.enforce("file_bytes", source.stat().st_size, "The file's size in bytes")
        tables = _open_file(source, wanted, options, limits)
    elif isinstance(source, tuple):
        in_folders = {label_key(key) for key in source[0].partition}
        stored = [name for name in wanted if label_key(name) not in in_folders]
        return [PartsTable.open(source, partial(_open_part, stored, options, limits))]
    elif isinstance(source, str):
        limits.enforce("inline_characters", len(source), "The length of `csv`")
        refuse_ignored(options, "`csv`", "sheet", "encoding")
        tables = [DelimitedTable.open(Text.inline(source), wanted, options)]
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
        frames = traceback.walk_tb(error.__traceback__)
        origins = [
            type(error).__module__,
            *(each.f_globals.get("__name__", "") for each, _ in frames),
        ]
        is_parsers = any(origin.partition(".")[0] in _PARSERS for origin in origins)
        if not (is_parsers or isinstance(error, OSError | EOFError | RecursionError | WorkerError)):
            raise
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError(
            f"{wording.quoted(name)} cannot be read ({' '.join(cause.split())[:200]}). If it is "
            "damaged or locked, save it again or as CSV, and give that as `data`."
        ) from None


def _open_part(wanted: Collection[str], options: ReadOptions, limits: Limits, part: Part) -> Table:
    try:
        with explaining_faults(str(part.relative)):
            return open_tables(part.path, wanted, options, limits)[0]
    except InputError as error:
        raise InputError(f"In {wording.quoted(str(part.relative))}: {error}") from None


def _open_file(
    path: Path, wanted: Collection[str], options: ReadOptions, limits: Limits
) -> Sequence[Table]:
    # Content outranks the suffix: many systems export tab-separated text as .xls.
    with path.open("rb") as file:
        start = file.read(unsupported.START_BYTES)
    suffix = suffix_of(path)
    if start.startswith(_ZIP_STARTS):
        return _open_zip(path, wanted, options, limits)
    if start.startswith(_OLD_WORKBOOK_START):
        return _open_workbook(path, path.stat().st_size, wanted, options, limits)
    if suffix in R_SUFFIXES:
        from rocwise.sources.files.binary.r_frames import RTable

        refuse_ignored(options, "a file of R", "header_row")
        return RTable.open_all(path, wanted, options, limits)
    size = path.stat().st_size
    if start.startswith(_GZIP_START):
        start, size = _within_gzip(path)
    unsupported.refuse_by_content(start)
    refuse_ignored(options, "a file that is no workbook", "sheet")
    if start.startswith(b"PAR1"):
        from rocwise.sources.files.binary.parquet import ParquetTable

        refuse_ignored(options, "Parquet", "encoding", "header_row")
        return [ParquetTable.open(path, limits)]
    if start.startswith(b"ARROW1\0"):
        from rocwise.sources.files.binary.feather import FeatherTable

        refuse_ignored(options, "Feather", "encoding", "header_row")
        return [FeatherTable.open(path, limits)]
    if suffix in STATISTICAL_SUFFIXES:
        from rocwise.sources.files.binary.statistical import StatisticalTable

        refuse_ignored(options, f"a {suffix} file", "header_row")
        return [StatisticalTable.open(path, suffix, options.encoding, limits)]
    reserve(size * (_BYTES_HELD_PER_JSON_BYTE if suffix in JSON_SUFFIXES else 1))
    text = Text.of_file(path, options.encoding, limits)
    if suffix in JSON_SUFFIXES:
        refuse_ignored(options, "JSON", "header_row")
        return [RecordsTable.open(text, limits)]
    return [DelimitedTable.open(text, wanted, options)]


def _open_zip(
    path: Path, wanted: Collection[str], options: ReadOptions, limits: Limits
) -> Sequence[Table]:
    with zipfile.ZipFile(path) as packed, ExitStack() as undo:
        if archive.is_workbook(packed):
            size = archive.enforce_size(packed.infolist(), limits)
            return _open_workbook(path, size, wanted, options, limits)
        if path.stem == archive.UNPACKED:  # an archive can be made to hold itself
            raise InputError("The zip archive holds another. Unpack it, and give the table.")
        member = archive.only_table(packed)
        reserve(archive.enforce_size([member], limits))
        folder = tempfile.mkdtemp(prefix="rocwise-")
        undo.callback(shutil.rmtree, folder, ignore_errors=True)
        tables = _open_file(archive.unpack(packed, member, Path(folder)), wanted, options, limits)
        # Where there are several, they have been read already.
        weakref.finalize(tables[0], undo.pop_all().close)
    for table in tables:
        table.notes.insert(0, f"The archive's file {wording.quoted(member.filename)} was read.")
    return tables


def _open_workbook(
    path: Path, size: int, wanted: Collection[str], options: ReadOptions, limits: Limits
) -> Sequence[Table]:
    from rocwise.sources.files.binary.workbook import WorkbookTable

    refuse_ignored(options, "a workbook", "encoding")
    return WorkbookTable.open_all(path, size, wanted, options, limits)


def _within_gzip(path: Path) -> tuple[bytes, int]:
    """The start of the content, and its size. The file states that last, modulo 4 GiB."""
    with path.open("rb") as file:
        start = gzip.open(file).read(unsupported.START_BYTES)  # noqa: SIM115
        size = file.seek(-4, os.SEEK_END)
        return start, max(size, int.from_bytes(file.read(), "little"))


def refuse_ignored(options: ReadOptions, kind: str, *names: str) -> None:
    for name in names:
        if getattr(options, name) is not None:
            raise InputError(f"`read_options.{name}` does not apply to {kind}. Remove it.")
