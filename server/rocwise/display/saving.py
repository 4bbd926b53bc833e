"""Writes reports, and never over a file or through a link."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from rocwise.calls.report import Report
from rocwise.display.pages import saved_page
from rocwise.plugin import InputError, checkpoint

# Made one at a time, as they are written, since a full table can be large.
Content = Callable[[], bytes]


def write_report(reports: Sequence[Report[Any]], path: Path) -> None:
    """Save the reports as one page at exactly this path."""
    with _explained(path):
        try:
            _write_all({path: lambda: saved_page(reports).encode()})
        except FileExistsError:
            raise InputError(
                f"{path} exists, and a report never overwrites a file. Choose another name."
            ) from None


def write_set(folder: Path, stem: str, contents: Mapping[str, Content]) -> list[Path]:
    """Write each content to `stem` plus its ending, or `stem-2` and so on if a name is taken."""
    with _explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        attempts = count(1)
        while True:
            free_stem = stem if (attempt := next(attempts)) == 1 else f"{stem}-{attempt}"
            files = {folder / f"{free_stem}{end}": content for end, content in contents.items()}
            try:
                _write_all(files)
            except FileExistsError:
                continue
            return list(files)


def _write_all(files: Mapping[Path, Content]) -> None:
    """Write every file or leave none."""
    with ExitStack() as undo:
        # Every name is claimed before any content is made. To create exclusively fails on a link
        # too, even on one that leads nowhere.
        with ExitStack() as opened:
            handles = []
            for path in files:
                handles.append(opened.enter_context(path.open("xb")))
                undo.callback(path.unlink, missing_ok=True)
            for handle, content in zip(handles, files.values(), strict=True):
                checkpoint()
                handle.write(content())
        undo.pop_all()


@contextmanager
def _explained(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"The report could not be written to {place}: {error.strerror}. Choose another place."
        ) from None
