"""Reads a column of dates, deciding once for all its cells how they are written."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import cast

from dateutil import parser  # type: ignore[import-untyped]

from rocwise.core.read_options import DateOrder
from rocwise.intake.missing import number_in
from rocwise.plugin import InputError, checkpoint

_THREE_NUMBERS = re.compile(r"\s*(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)\b")
_DATE_SHAPE = re.compile(
    rf"{_THREE_NUMBERS.pattern}|\s*(?:\d{{4}}[-/.] ?\d\d?[-/.] ?\d"
    r"|(?:\w+, )?(?:\d+(?:st|nd|rd|th)?[-/. ]*)?(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec))",
    re.IGNORECASE,
)
_DAY_AND_TIME = re.compile(r"(.+?\d)\.?(?:[\s,T:]+(?:at )?(\d\d?:\d\d.*?)(?: ?Z| [A-Z]{3,4})?)?")
# As databases and Arrow write an infinite date, or one in a year that Python cannot hold.
_ENDLESS = re.compile(
    r"(?:<value out of range: )?([-+]?)(?:infinity|\d+>|\d{5,}-\d\d-\d\d\b.*)", re.IGNORECASE
)
_EXCEL_EPOCH = datetime(1899, 12, 30)
# 1990 to 2099. The day numbers of R, Stata and SAS stay below it until 2050.
_EXCEL_LATEST = (32_874, 73_050)
_DAY_AND_MONTH: dict[DateOrder, tuple[int, int]] = {
    "day_first": (0, 1),
    "month_first": (1, 0),
    "year_first": (2, 1),
}
_CELLS_BETWEEN_CHECKS = 10_000


@dataclass(frozen=True)
class Dates:
    # For each text, as written whatever the time zone. None for what is no date.
    moments: list[datetime | None]
    # How they were read, where that was not plain.
    notes: list[str]


def read_dates(name: str, texts: Sequence[str], order: DateOrder | None) -> Dates:
    """`texts` are a column's distinct cells, and `order` serves where none of them settles it."""
    if serials := _excel_dates(texts):
        return Dates(serials, [f"The numbers in {name} were read as Excel's dates, from 1900."])
    found = {(*map(int, each.groups()),) for each in map(_THREE_NUMBERS.match, texts) if each}
    # 99/99/9999 is no date in any order, and says nothing of the others.
    triples = [each for each in found if any(_fits(each, way) for way in _DAY_AND_MONTH)]
    order, notes = _order_of(name, triples, order), []
    if triples:
        notes.append(f"Dates in {name} were read {order.replace('_', ' ')}.")
    years = _PastYears()
    read = _reader(order, years)
    moments = []
    for at, text in enumerate(texts):
        if not at % _CELLS_BETWEEN_CHECKS:
            checkpoint()
        moments.append(iso_moment(text) or read(text.strip()))
    if years.was_needed:
        notes.append(f"Two-digit years in {name} were read as {years.last - 99} to {years.last}.")
    return Dates(moments, notes)


def looks_like_date(text: str) -> bool:
    """A quick test that every written date passes, and few other texts."""
    return bool(_DATE_SHAPE.match(text) or _ENDLESS.fullmatch(text))


def iso_moment(text: str) -> datetime | None:
    """The date and time as written, whatever the time zone."""
    with suppress(ValueError):
        return datetime.fromisoformat(text.strip()).replace(tzinfo=None)
    return None


def _excel_dates(texts: Sequence[str]) -> list[datetime | None]:
    if not any(text[:5].isdigit() and text[5:6] in ".," for text in texts):
        return []
    # Excel leaves as text the dates that its locale cannot read, and misreads the others.
    if any(map(_THREE_NUMBERS.match, texts)):
        return []
    days = [number_in(text, ",") for text in texts]
    known = [each for each in days if each is not None]
    if not known or min(known) < 0 or not _EXCEL_LATEST[0] <= max(known) <= _EXCEL_LATEST[1]:
        return []
    return [
        iso_moment(text) if day is None else _EXCEL_EPOCH + timedelta(seconds=round(day * 86_400))
        for text, day in zip(texts, days, strict=True)
    ]


def _fits(triple: Sequence[int], order: DateOrder) -> bool:
    day, month = (triple[at] for at in _DAY_AND_MONTH[order])
    return 1 <= day <= 31 and 1 <= month <= 12


def _order_of(name: str, triples: Sequence[Sequence[int]], given: DateOrder | None) -> DateOrder:
    possible = [way for way in _DAY_AND_MONTH if all(_fits(each, way) for each in triples)]
    if given in possible:
        return given
    # 14/01/24 could be in 2014. That is likely only if the dates then lie in fewer years.
    firsts, lasts = (len({each[at] for each in triples}) for at in (0, 2))
    if len(possible) > 1 and firsts >= lasts:
        possible = [way for way in possible if way != "year_first"]
    read_alike = "year_first" not in possible and all(each[0] == each[1] for each in triples)
    if len(possible) == 1 or (possible and read_alike):
        return possible[0]
    if not possible:
        raise InputError(
            f"The dates in `{name}` fit no one order of day, month and year. Write them all alike."
        )
    choices = " or ".join(f'"{order}"' for order in possible)
    raise InputError(
        f"No date in `{name}` shows which of its numbers is the day. Set "
        f"`read_options.date_order` to {choices}."
    )


class _PastYears(parser.parserinfo):  # type: ignore[misc]
    """dateutil would put a birth in 55 in the year 2055."""

    was_needed = False

    @property
    def last(self) -> int:
        return date.today().year + 1

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        if century_specified or year > 99:
            return year
        self.was_needed = True
        return self.last - (self.last - year) % 100


def _reader(order: DateOrder, years: _PastYears) -> Callable[[str], datetime | None]:
    """Days and times are parsed apart: there are few of each, and dateutil is slow."""

    @cache
    def day_in(text: str) -> date:
        # Else `dayfirst` would also turn 2024/01/05 into the first of May.
        known = order if _THREE_NUMBERS.match(text) else None
        flags = {"dayfirst": known == "day_first", "yearfirst": known == "year_first"}
        # dateutil fills what a text lacks from its default.
        (day,) = {
            parser.parse(text, years, default=default, ignoretz=True, **flags).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        }
        return cast(date, day)

    @cache
    def time_in(text: str) -> time:
        return cast(time, parser.parse(text, ignoretz=True).time())

    def moment_in(text: str) -> datetime | None:
        if endless := _ENDLESS.fullmatch(text):
            return datetime.min if endless[1] == "-" else datetime.max
        if looks_like_date(text) and (parts := _DAY_AND_TIME.fullmatch(text[:100])):
            with suppress(ValueError, OverflowError):
                return datetime.combine(day_in(parts[1]), time_in(parts[2] or "0:00"))
        return None

    return moment_in
