"""Finds the files that `data` names, and keeps a server within its data folders."""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, takewhile
from pathlib import Path, PureWindowsPath

from rocwise import examples
from rocwise.core.validation import suggest
from rocwise.core.workspace import Workspace
from rocwise.plugin import InputError, checkpoint, wording
from rocwise.sources.files import unsupported
from rocwise.sources.files.parts import Part, Parts

TEXT_SUFFIXES = frozenset({".csv", ".tsv", ".txt", ".tab", ".psv", ".dat", ".data"})
JSON_SUFFIXES = frozenset({".json", ".jsonl", ".ndjson"})
WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})
STATISTICAL_SUFFIXES = frozenset({".sav", ".zsav", ".dta", ".sas7bdat", ".xpt"})
R_SUFFIXES = frozenset({".rds", ".rdata", ".rda"})
SUFFIXES = TEXT_SUFFIXES.union(
    JSON_SUFFIXES,
    WORKBOOK_SUFFIXES,
    STATISTICAL_SUFFIXES,
    R_SUFFIXES,
    {".parquet", ".pq", ".feather", ".arrow", ".zip"},
)

# Where chat applications keep attachments, on machines of their own.
_ATTACHMENTS = ("/mnt/user-data", "/mnt/data", "/home/claude", "sandbox:")
_NOT_DATA_FOLDERS = frozenset({"node_modules", "__pycache__", "site-packages"})
_SEARCHED_FOR_A_NEAR_NAME = 5_000
_WILDCARD = re.compile(r"[*?[]")
# For each file that may be read, so many others may be passed over.
_PASSED_OVER = 20
# Windows and macOS also hide a file by a mark on it.
_HAS_MARKS = any(hasattr(os.stat_result, marks) for marks in ("st_file_attributes", "st_flags"))


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def locate(data: str, workspace: Workspace) -> Path | Parts:
    """The real path of a file that may be read, or the files of a folder or a glob."""
    if data.startswith(examples.PREFIX):
        return examples.path_of(data)
    if "://" in data:
        raise InputError("`data` cannot be a URL. Download the file, and give its path.")
    allowed, found = _candidates(data, workspace)
    name = wording.quoted(data)
    if allowed and not found and (globbed := _globbed(Path(data), workspace)):
        return globbed
    if not allowed:
        raise InputError(
            f"{name} is hidden, or outside the data folders.{_whereabouts(data, workspace)}"
        )
    if not found:
        raise InputError(
            f"There is no file {name}.{_near(Path(data), workspace)}{_whereabouts(data, workspace)}"
        )
    if len(found) > 1:
        raise InputError(f"More than one data folder has {name}. Give `data` the full path.")
    if found[0].is_dir() and (in_folder := _parts(found[0], _partitioned(found[0]), workspace)):
        return in_folder
    if not found[0].is_file():
        raise InputError(
            f"{name} is no file, and holds no table. describe_data without `data` lists the tables."
        )
    if workspace.confined and suffix_of(found[0]) not in SUFFIXES:
        unsupported.refuse_by_suffix(suffix_of(found[0]))
        raise InputError(
            f"{name} is not named as a table. Its name must end in one of "
            f"{', '.join(sorted(SUFFIXES))}, with .gz after it if it is compressed text."
        )
    return found[0]


def _candidates(data: str, workspace: Workspace) -> tuple[list[Path], list[Path]]:
    """The real paths that it could mean and that may be read, and those of them that exist."""
    try:
        given = Path(data).expanduser()
        folders = [Path()] if given.is_absolute() else workspace.data_dirs or [Path()]
        # Judged before the file is looked for, so that no answer tells what exists elsewhere.
        near = [
            folder / given for folder in folders if _may_resolve(data, folder / given, workspace)
        ]
        allowed = [real for real in set(map(_real, near)) if may_read(real, workspace)]
        return allowed, [real for real in allowed if real.exists()]
    except (OSError, RuntimeError, ValueError):
        raise InputError(f"`data` is no valid path: {wording.quoted(data)}.") from None


def _globbed(given: Path, workspace: Workspace) -> Parts:
    """The files that fit, under the folder that the path names before its first wildcard."""
    fixed = [*takewhile(lambda part: not _WILDCARD.search(part), given.parts)]
    pattern = Path(*given.parts[len(fixed) :])
    if not pattern.parts or pattern.anchor or ".." in pattern.parts:
        return ()
    _, folders = _candidates(str(Path(*fixed)), workspace)
    found = [
        parts for each in folders if (parts := _parts(each, _matches(each, pattern), workspace))
    ]
    if found[1:]:
        raise InputError("More than one data folder has such files. Give `data` the full path.")
    return found[0] if found else ()


def _matches(folder: Path, pattern: Path) -> Iterator[Path]:
    """A folder that fits stands for its files."""
    try:
        for path in folder.glob(str(pattern)):
            yield from _partitioned(path) if path.is_dir() else [path]
    except ValueError:
        raise InputError("In a glob, `**` stands alone between slashes: `logs/**/*.csv`.") from None


def _partitioned(folder: Path) -> Iterator[Path]:
    """A folder's files, and those of its folders named key=value."""
    for path in folder.iterdir():
        is_partition = "=" in path.name and path.is_dir() and not path.is_symlink()
        yield from _partitioned(path) if is_partition else [path]


def _parts(folder: Path, paths: Iterable[Path], workspace: Workspace) -> Parts:
    limits, found = workspace.limits, {}
    for seen, path in enumerate(paths):
        checkpoint()
        relative, real = path.relative_to(folder), _real(path)
        # Spark and Delta start the names of their own files and folders with an underscore.
        is_aside = any(part.startswith((".", "_")) and "=" not in part for part in relative.parts)
        if (
            not is_aside
            and may_read(real, workspace)
            and is_table(real, workspace)
            and real.stat().st_size
        ):
            found[real] = Part(real, relative)
        limits.enforce("files", max(len(found), seen // _PASSED_OVER), "The number of files")
    if (folder / "_delta_log").is_dir():
        raise InputError(
            "This is a Delta table, whose files also hold rows that were deleted. Read it through "
            "a Spark connection, or export it to Parquet."
        )
    limits.enforce(
        "file_bytes", sum(real.stat().st_size for real in found), "The files' size in bytes"
    )
    return tuple(sorted(found.values(), key=lambda part: part.relative))


def may_read(real: Path, workspace: Workspace) -> bool:
    if not workspace.confined:
        return True
    return any(
        real.is_relative_to(folder)
        and not any(map(_is_hidden, takewhile(folder.__ne__, [real, *real.parents])))
        for folder in map(_real, workspace.data_dirs)
    )


def entries(workspace: Workspace) -> Iterator[tuple[Path, Path]]:
    """Everything in the data folders that is not hidden, shallowest first, with its folder."""
    queue = [(folder, folder) for folder in map(_real, workspace.data_dirs)]
    for root, folder in queue:
        checkpoint()
        try:
            listed = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError:
            continue
        for entry in listed:
            if entry.name not in _NOT_DATA_FOLDERS and not _is_hidden(path := Path(entry)):
                # A junction on Windows leads elsewhere, and yet is no link.
                if entry.is_dir(follow_symlinks=False) and _real(path) == path:
                    queue.append((root, path))
                yield root, path


def is_table(path: Path, workspace: Workspace) -> bool:
    # Excel keeps a lock file named ~$book.xlsx beside an open workbook.
    if suffix_of(path) not in SUFFIXES or path.name.startswith("~$"):
        return False
    return os.path.isfile(path) and (not path.is_symlink() or may_read(_real(path), workspace))  # noqa: PTH113


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _may_resolve(data: str, path: Path, workspace: Workspace) -> bool:
    """By its text alone: to resolve \\\\host\\share\\x.csv, Windows would log in to that host."""
    if not workspace.confined:
        return True
    shares = {PureWindowsPath(folder).drive.lower() for folder in workspace.data_dirs}
    # On Windows, the absolute path of CON.csv is that of a device.
    spellings = PureWindowsPath(data), PureWindowsPath(os.path.abspath(path))  # noqa: PTH100
    return not any(
        str(each).startswith(("\\\\", "\\??\\")) and each.drive.lower() not in shares - {""}
        for each in spellings
    )


def _is_hidden(path: Path) -> bool:
    if path.name.startswith("."):
        return True
    if _HAS_MARKS:
        with suppress(OSError):
            status = os.lstat(path)
            on_windows = getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
            return bool(on_windows or getattr(status, "st_flags", 0) & stat.UF_HIDDEN)
    return False


def _near(given: Path, workspace: Workspace) -> str:
    nearby = islice(entries(workspace), _SEARCHED_FOR_A_NEAR_NAME)
    names = [str(path.relative_to(root)) for root, path in nearby if is_table(path, workspace)]
    namesakes = [name for name in names if Path(name).name == PureWindowsPath(given).name]
    return suggest(namesakes[0], namesakes) if namesakes else suggest(given.name, names)


def _whereabouts(data: str, workspace: Workspace) -> str:
    if re.match(r"[A-Za-z]\w+:", data) and not data.startswith(_ATTACHMENTS):
        names = wording.listing(f"`{name}`" for name in workspace.connections)
        known = f"The connections are {names}" if names else "`--connection` sets one up"
        return f" Nor is there a database named `{wording.shown(data.partition(':')[0])}`. {known}."
    if not workspace.confined:
        return ""
    folders = wording.listing(f'"{_real(folder)}"' for folder in workspace.data_dirs)
    advice = f" The data folders are {folders}." if folders else " This server has no data folder."
    if data.startswith(_ATTACHMENTS):
        advice = f" Chat attachments do not reach this server.{advice}"
    return (
        f"{advice} Save the file in a data folder, add its folder with `--data-dir` where the "
        "server is set up, or send a small table as text in `csv`."
    )
