"""What a table's columns are called, and how one is found by name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rocwise.core.validation import suggest
from rocwise.plugin import InputError, wording
from rocwise.plugin.labels import label_key
from rocwise.sources.parsing.columns import Form

ENCODING_REMEDY = (
    "If names or labels look garbled, set `read_options.encoding`, such as gb18030, shift_jis or "
    "cp1251."
)


def encoding_note(assumed: str) -> str:
    return f"The file is not Unicode and was assumed to be {assumed}."


def encoding_advice(assumed: str) -> str:
    return f"{encoding_note(assumed)} {ENCODING_REMEDY}"


@contextmanager
def suspecting_encoding(assumed: str | None) -> Iterator[None]:
    """Adds to any InputError that the assumed encoding, if there is one, may be the cause."""
    try:
        yield
    except InputError as error:
        if assumed and not str(error).endswith(advice := encoding_advice(assumed)):
            error.args = (f"{error} {advice}",)
        raise


class Request(NamedTuple):
    position: int
    form: Form


@dataclass(frozen=True)
class Layout:
    """Where a table lies in its source, and what its columns are called."""

    names: tuple[str, ...]
    sheet: str | None = None
    # Counted from 1; 0 if there is none; None for a format that keeps names apart from rows.
    header_row: int | None = None
    # Rows of questions or units between the header and the data.
    extra_header_rows: int = 0
    # Set if the text is not Unicode and the caller named no encoding, so that it may be garbled.
    assumed_encoding: str | None = None
    # Of a table that `prepare` has made: the positions of its calculated columns, which hold no
    # codes, and the names that its columns had on the way.
    computed: frozenset[int] = frozenset()
    former_names: frozenset[str] = frozenset()

    def notes(self) -> list[str]:
        if self.header_row == 0:
            return ["No row was read as a header, so the columns are column1, column2 and so on."]
        if self.extra_header_rows:
            return [f"Skipped {wording.count(self.extra_header_rows, 'further header row')}."]
        return []

    def has(self, name: str) -> bool:
        return label_key(name) in self._by_key or name in self._by_shown

    def find(self, name: str) -> int:
        """The position of a column, in whatever letter case its name is given."""
        found = (
            self._by_name.get(name.strip())
            or self._by_key.get(label_key(name))
            or self._by_shown.get(name, [])  # a long name, as a description cut it
        )
        if len(found) > 1:
            places = wording.listing(str(at + 1) for at in found)
            raise InputError(
                f"More than one column is named `{wording.shown(name)}`: columns {places}"
                f"{f' of row {self.header_row}' if self.header_row else ''}. "
                "Give them different names in the table."
            )
        if not found:
            raise InputError(self._not_found(name))
        return found[0]

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        return self._positions(str.strip)

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        return self._positions(label_key)

    @cached_property
    def _by_shown(self) -> dict[str, list[int]]:
        return self._positions(wording.shown)

    def _positions(self, spelling: Callable[[str], str]) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for at, name in enumerate(self.names):
            positions.setdefault(spelling(name), []).append(at)
        return positions

    def _not_found(self, name: str) -> str:
        columns = wording.listing((f"`{wording.shown(each)}`" for each in self.names), most=30)
        place = f" in sheet {wording.quoted(self.sheet)}" if self.sheet else ""
        message = (
            f"There is no column `{wording.shown(name)}`{place}.{suggest(name, self.names)} "
            f"The columns are {columns}."
        )
        if self.assumed_encoding:
            message += f" {encoding_advice(self.assumed_encoding)}"
        elif self.header_row == 0:
            message += " No row was read as a header: if one is, set `read_options.header_row`."
        elif self.header_row:
            message += (
                f" If row {self.header_row} is not the header, set `read_options.header_row`; "
                "with 0, the columns are named column1, column2 and so on."
            )
        return message
