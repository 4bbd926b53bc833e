"""Bytes as text: compression, encoding and line ends."""

import gzip
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Self, TextIO

from rocwise.core.workspace import Limits
from rocwise.plugin import InputError, checkpoint, wording
from rocwise.sources.layout import encoding_note, suspecting_encoding

BLOCK_BYTES = 2**20
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


@dataclass(frozen=True)
class Text:
    """Text that can be read from its start again and again, with "\\n" for every line end."""

    stream: Callable[[], TextIO]
    encoding: str = "utf-8"
    notes: list[str] = field(default_factory=list)
    assumed_encoding: str | None = None

    @classmethod
    def inline(cls, text: str) -> Self:
        return cls(lambda: io.StringIO(text.removeprefix("\ufeff"), newline=None))

    @classmethod
    def of_file(cls, path: Path, encoding: str | None, limits: Limits) -> Self:
        sample = _survey(path, limits)
        name = _checked(encoding) if encoding else _detected(sample)
        is_utf8 = name.lower().replace("_", "-") in {"utf-8", "utf8", "utf-8-sig"}
        codec = "utf-8-sig" if is_utf8 else name
        notes = [] if is_utf8 else [f"The file was read as {name}."]
        assumed = None if encoding or name.lower().startswith("utf") else name
        if assumed:
            notes = [encoding_note(assumed)]
        return cls(lambda: io.TextIOWrapper(_bytes(path), codec), name, notes, assumed)

    @contextmanager
    def opened(self) -> Iterator[TextIO]:
        try:
            with suspecting_encoding(self.assumed_encoding), self.stream() as stream:
                yield stream
        except UnicodeError:
            raise InputError(
                f"The file is not all {self.encoding} text, or is cut off inside a character. Name "
                "its encoding in `read_options.encoding`, such as cp1252, gb18030, shift_jis or "
                "cp1251, or save it again as UTF-8."
            ) from None


def _bytes(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        is_gzip = file.read(2) == b"\x1f\x8b"
    return gzip.open(path) if is_gzip else path.open("rb")  # type: ignore[return-value]


def _survey(path: Path, limits: Limits) -> bytes:
    """Hold the decompressed size to its limit, and return the first lines that are not ASCII."""
    sample, size = b"", 0
    with _bytes(path) as file:
        while block := file.read(BLOCK_BYTES) + file.readline(BLOCK_BYTES):
            checkpoint()
            size += len(block)
            limits.enforce("file_bytes", size, "The file's decompressed size in bytes")
            if not sample and (b"\0" in block[:100] or not block.isascii()):
                sample = block
    return sample


def _detected(sample: bytes) -> str:
    if not sample:
        return "utf-8"
    import chardet

    found = chardet.detect(sample, max_bytes=len(sample), include_encodings=_ENCODINGS)
    if not found["encoding"]:
        raise InputError(
            "The file is not text, nor a workbook or another table format that rocwise knows. "
            "Save it as CSV, or name its encoding in `read_options.encoding`."
        )
    return found["encoding"]


def _checked(encoding: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"`read_options.encoding` names {wording.quoted(encoding)}, which is no text "
            "encoding. Common ones are utf-8, utf-16, cp1252, cp1251, shift_jis and gb18030."
        ) from None
    return encoding
