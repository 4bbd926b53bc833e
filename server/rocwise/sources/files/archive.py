"""Zip archives: a workbook, or the wrapping of one table."""

import re
import zipfile
from pathlib import Path

from rocwise.core.workspace import Limits
from rocwise.plugin import InputError, checkpoint, wording
from rocwise.sources.files.locate import SUFFIXES, suffix_of

# The name under which a table is unpacked.
UNPACKED = "rocwise-unpacked"

_BLOCK_BYTES = 2**22
_WORKBOOK_PARTS = re.compile(r"(?i)xl[/\\]workbook\.(xml|bin)|content\.xml")
_OTHER_DOCUMENTS = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "Index/Document.iwa": "a document of Apple's Numbers or Pages",
}
# What travels with a table: macOS's forks, hidden files, Excel's locks, and words about the data.
_COMPANION = re.compile(r"(?i)(.*/)?(__MACOSX/|\.[^./]|~\$|read.?me\b|licen[cs]e\b)")
_IS_ENCRYPTED = 0x1


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return any(map(_WORKBOOK_PARTS.fullmatch, archive.namelist()))


def enforce_size(members: list[zipfile.ZipInfo], limits: Limits) -> int:
    """The size that they unpack to."""
    size = sum(member.file_size for member in members)
    limits.enforce("file_bytes", size, "The file's decompressed size in bytes")
    return size


def only_table(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    for part, document in _OTHER_DOCUMENTS.items():
        if part in archive.namelist():
            raise InputError(f"The file is {document}. Save its table as CSV or .xlsx.")
    tables = [
        member
        for member in archive.infolist()
        if suffix_of(Path(member.filename)) in SUFFIXES - {".zip"}
        and not _COMPANION.match(member.filename)
    ]
    if len(tables) != 1:
        names = wording.listing(wording.quoted(member.filename) for member in tables)
        raise InputError(
            f"The zip archive holds {f'the tables {names}' if tables else 'no table'}, and must "
            "hold just one. Unpack it, and give a table as `data`."
        )
    if tables[0].flag_bits & _IS_ENCRYPTED:
        raise InputError("The zip archive has a password. Unpack it, and give the table as `data`.")
    return tables[0]


def unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, folder: Path) -> Path:
    """Of the member's name only the suffix is used, so that it cannot lead out of the folder."""
    path = folder / f"{UNPACKED}{suffix_of(Path(member.filename))}"
    with archive.open(member) as packed, path.open("wb") as file:
        while block := packed.read(_BLOCK_BYTES):
            checkpoint()
            file.write(block)
    return path
