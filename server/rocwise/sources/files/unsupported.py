"""Names the formats that rocwise knows and does not read, so that none is taken for text."""

import re
from typing import NamedTuple

from rocwise.plugin import InputError

START_BYTES = 2**16


class _Format(NamedTuple):
    name: str
    suffixes: str
    # Matched at the start of the file.
    signature: bytes
    advice: str = "Export its table as CSV."


_UNPACK = "Unpack it, and give the table as `data`."
_MARKUP_START = rb"(?i)\s*+(<\?xml[^>]*>\s*+)?(<!--.*?-->\s*+)*+"
_IN_EXCEL = "Open it in a spreadsheet program, and save it as .xlsx or CSV."
_FORMATS = (
    _Format(
        "a web page (HTML)",
        ".html .htm .mht .mhtml",
        _MARKUP_START + rb"(<(!doctype html|html|head|meta|body|style|div|table)[\s>]|MIME-Ver)",
        _IN_EXCEL,
    ),
    _Format("XML", ".xml .fods", rb"\s*<(\?xml|Workbook\s)", _IN_EXCEL),
    _Format("in Weka's format ARFF", ".arff", rb"(?i)(\s|%[^\r\n]*+)*+@relation\s"),
    _Format(
        "an SPSS portable file", ".por", rb".{0,200}ASCII SPSS PORT FILE", "Save it as .sav or CSV."
    ),
    _Format("an SPSS file with a password", "", rb".{8}ENCRYPTEDSAV", "Save a copy without one."),
    _Format("a SAS CPORT file", ".cpt .stc", rb"\*\*COMPRESSED\*\*", "Save it as .sas7bdat."),
    _Format("a SAS catalogue", ".sas7bcat", rb".{156}CATALOG ", "Give the .sas7bdat file."),
    _Format("in Feather's old version 1", "", rb"FEA1.{0,8}\x00", "Save it as Feather again."),
    _Format("an Arrow stream", ".arrows", rb"\xff{4}", "Save it as Feather or Parquet."),
    _Format("an SQLite database", ".sqlite .sqlite3", rb"SQLite format 3\x00"),
    _Format("a DuckDB database", ".duckdb", rb".{8}DUCK.\x00", "Name it with `--connection`."),
    _Format("an Access database", ".mdb .accdb", rb".{4}Standard (Jet|ACE) DB"),
    _Format("a dBase table", ".dbf", rb"[\x03\x30\x83].[\x01-\x0c][\x01-\x1f].{3}\x00"),
    _Format("a MATLAB file", ".mat", rb"MATLAB \d\.\d MAT-file"),
    _Format("an HDF5 file", ".h5 .hdf5 .h5ad", rb"\x89HDF"),
    _Format("a NumPy array", ".npy .npz", rb"\x93NUMPY"),
    _Format("a Python pickle", ".pkl .pickle", rb"\x80([\x04\x05]\x95|[\x02\x03][c\]}])"),
    _Format("an Avro file", ".avro", rb"Obj\x01"),
    _Format("an ORC file", ".orc", rb"ORC.{0,20}\x00"),
    _Format("a PDF document", ".pdf", rb"%PDF-"),
    _Format("a document in rich text (RTF)", ".rtf", rb"\{\\rtf"),
    _Format("a 7-Zip archive", ".7z", rb"7z\xbc\xaf", _UNPACK),
    _Format("a RAR archive", ".rar", rb"Rar!\x1a", _UNPACK),
    _Format("a tar archive", ".tar .tgz", rb".{257}ustar[ \x00]", _UNPACK),
    _Format("compressed with bzip2", ".bz2", rb"BZh\d1AY&SY", _UNPACK),
    _Format("compressed with xz", ".xz", rb"\xfd7zXZ", _UNPACK),
    _Format("compressed with Zstandard", ".zst", rb"\x28\xb5\x2f\xfd", _UNPACK),
    _Format(
        "a Git LFS pointer", "", rb"version https://git-lfs", "Fetch the table: `git lfs pull`."
    ),
)


def refuse_by_content(start: bytes) -> None:
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        start = start.decode("utf-16", errors="replace").encode()
    for each in _FORMATS:
        if re.match(each.signature, start.removeprefix(b"\xef\xbb\xbf"), re.DOTALL):
            raise _refusal(each)


def refuse_by_suffix(suffix: str) -> None:
    for each in _FORMATS:
        if suffix in each.suffixes.split():
            raise _refusal(each)


def _refusal(known: _Format) -> InputError:
    return InputError(f"The file is {known.name}, which rocwise does not read. {known.advice}")
