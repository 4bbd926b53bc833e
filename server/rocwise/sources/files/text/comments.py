"""Tells a comment or a commented-out row from a row whose first cell starts with #."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Self

from rocwise.plugin import InputError
from rocwise.sources.files.header_votes import Row, is_gap

_SPREADSHEET_ERROR = re.compile(r"#(?:N/?[AV]|[A-Z/0]+[!?]|#{3,})\s*")
_DECIMAL = re.compile(r"[-+]?\d*[.,]\d+")
_WORDS_OF_FREE_TEXT = 4


@dataclass(frozen=True)
class Comments:
    """What the first rows say of # in the first column."""

    # Every row starts with it, as identifiers such as #12 do.
    marks_identifiers: bool
    # The column is free text, in which it may start a hashtag.
    starts_text: bool
    unmarked_cells: frozenset[str]

    @classmethod
    def judged_by(cls, rows: Sequence[Row]) -> Self:
        cells = [row[0].strip() for row in rows if _says_something(row[0])]
        unmarked = [cell for cell in cells if not cell.startswith("#")]
        words = median(len(cell.split()) for cell in unmarked) if unmarked else 0
        return cls(bool(cells) and not unmarked, words >= _WORDS_OF_FREE_TEXT, frozenset(unmarked))

    def is_comment(self, row: Row, line: int, is_full: bool) -> bool:
        """For a line that starts with #."""
        if _SPREADSHEET_ERROR.fullmatch(row[0]) and len(row) > 1:
            return False
        rest = row[0][1:]
        if self.marks_identifiers or self.starts_text:
            return len(row) == 1 and not is_full and not rest[:1].isdecimal()
        is_cell = rest.strip() in self.unmarked_cells or _DECIMAL.fullmatch(rest)
        if not is_full or is_cell or rest[:1] in " \t#":
            return True
        raise InputError(
            f"Line {line} starts with #, unlike other rows, so it may be commented out. Remove "
            "the line or, if it is data, put its first cell in quotes."
        )

    def check_unmarked(self, row: Row, line: int) -> None:
        if _says_something(row[0]) and not row[0].startswith("#"):
            raise InputError(
                f"The rows above line {line} start with # and that line does not, so they may be "
                "commented out. Remove them or, if they are data, start every row in one way."
            )


def _says_something(cell: str) -> bool:
    return not is_gap(cell.strip()) and not _SPREADSHEET_ERROR.fullmatch(cell)
