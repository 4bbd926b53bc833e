"""Writes reports, and never over a file or through a link."""

import io
import os
import secrets
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, Literal, get_args

from rocwise.core.report import Report
from rocwise.display import images
from rocwise.display.flow import with_flows
from rocwise.display.pages import DEFAULT_TITLE, saved_page
from rocwise.plugin import ChartCard, InputError, checkpoint

ReportFormat = Literal["html", "docx"]
# Made one at a time, as they are written, since a full table can be large.
Content = Callable[[], bytes]


def content_of(reports: Sequence[Report[Any]], kind: ReportFormat, title: str) -> bytes:
    if kind == "html":
        return saved_page(reports, title).encode()
    from rocwise.display import word  # slow to import

    return word.document(reports, title)


def write_report(report: Report[Any], path: Path) -> None:
    """Save it at exactly this path: as a page, a Word file or its first chart, by the suffix."""
    kind: Any = path.suffix.lower().removeprefix(".")
    chart = next((card for card in report.cards if isinstance(card, ChartCard)), None)
    if kind in {"html", "htm", "", "docx"}:
        kind = "docx" if kind == "docx" else "html"
        content = content_of(with_flows([report]), kind, DEFAULT_TITLE)
    elif kind not in get_args(images.ImageFormat):
        raise InputError(
            f"A report cannot be saved as {path.suffix}. End the name with .html or .docx, or "
            "for its chart alone with .svg, .pdf or .png."
        )
    elif chart is None or chart.spec is None:
        raise InputError("This report has no chart. End the name with .html or .docx.")
    else:
        content = images.for_print(chart.vega_lite, kind)
    with _explained(path):
        try:
            _write_all({path: io.BytesIO(content)})
        except FileExistsError:
            raise InputError(
                f"{path} exists, and a report never overwrites a file. Choose another name."
            ) from None


def write_set(folder: Path, stem: str, contents: Mapping[str, Content]) -> list[Path]:
    """Write each content to `stem` plus its ending, or `stem-2` and so on if a name is taken."""
    with _explained(folder), ExitStack() as opened:
        folder.mkdir(parents=True, exist_ok=True)
        # Making them is what takes time, and these files vanish however the process ends.
        drafts = {end: opened.enter_context(TemporaryFile(dir=folder)) for end in contents}
        for end, content in contents.items():
            checkpoint()
            drafts[end].write(content())
        attempts = count(1)
        while True:
            free_stem = stem if (attempt := next(attempts)) == 1 else f"{stem}-{attempt}"
            files = {folder / f"{free_stem}{end}": draft for end, draft in drafts.items()}
            try:
                _write_all(files)
            except FileExistsError:
                continue
            return list(files)


def _write_all(files: Mapping[Path, IO[bytes]]) -> None:
    """Write every file or leave none. No name is given to a file until all are whole."""
    if any(map(os.path.lexists, files)):
        raise FileExistsError
    with ExitStack() as undo:
        parts = {path: path.with_name(f".{secrets.token_hex(8)}.part") for path in files}
        for path, draft in files.items():
            undo.callback(parts[path].unlink, missing_ok=True)
            draft.seek(0)
            with parts[path].open("xb") as part:
                shutil.copyfileobj(draft, part)
        for path, whole in parts.items():
            # To create exclusively fails on a link too, even on one that leads nowhere.
            path.touch(exist_ok=False)
            undo.callback(path.unlink, missing_ok=True)
            whole.replace(path)
        undo.pop_all()


@contextmanager
def _explained(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"The report could not be written to {place}: {error.strerror}. Choose another place."
        ) from None
