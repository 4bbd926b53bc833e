"""Tells groups that follow one another, such as months, from those that merely have names."""

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from rocwise.intake import names
from rocwise.intake.dates import iso_moment
from rocwise.intake.missing import number_in

FEWEST_IN_ORDER = 3
# As `bands` writes them: <60, 60 to <70, >=70.
_BAND = re.compile(r"(?:<|(?:>=)?(-?[\d.]+(?:e[-+]\d+)?)(?: to <|$))\S*")
_PERIOD = re.compile(r"(\d{4})(?:[-/m](\d\d?)|[- ]?q([1-4]))")
_MONTHS = "january february march april may june july august september october november december"
_ORDINAL = names.Hint(
    "year quarter month week day period wave visit vintage stage grade band decile quartile "
    "tertile quintile age"
)


def sort_keys(keys: Sequence[str]) -> list[float] | None:
    """For labels whose order is not that of the alphabet: bands, periods and names of months."""
    for place_of in (_band, _period, _month):
        if None not in (places := [*map(place_of, keys)]):
            return [each for each in places if each is not None]
    return None


def places_of(title: str, keys: Sequence[str]) -> tuple[float, ...]:
    """Of sorted labels, in their usual step from the first; none unless they plainly have an order.

    Numbers have one only by the column's name, since centres and readers are numbered too.
    """
    if len(keys) < FEWEST_IN_ORDER:
        return ()
    if None not in (numbers := [*map(number_in, keys)]):
        places = [*map(_month_in_number, numbers)] if _ORDINAL.fits(title) else []
    elif all(moments := [*map(iso_moment, keys)]):
        places = [(each - datetime.min).total_seconds() for each in moments if each]
    elif None not in map(_band, keys):
        places = [*range(len(keys))]
    else:
        places = sort_keys(keys) or []
    steps = sorted(later - earlier for earlier, later in pairwise(places))
    if not steps or not 0 < steps[0] <= steps[-1] < float("inf"):
        return ()
    return tuple((each - places[0]) / steps[len(steps) // 2] for each in places)


def _band(key: str) -> float | None:
    return (band := _BAND.fullmatch(key)) and number_in(band[1] or "-inf")


def _period(key: str) -> float | None:
    if not (found := _PERIOD.fullmatch(key)):
        return None
    return 12 * int(found[1]) + (int(found[2]) if found[2] else 3 * int(found[3]))


def _month(key: str) -> float | None:
    return next((at for at, name in enumerate(_MONTHS.split()) if key in (name, name[:3])), None)


def _month_in_number(number: float | None) -> float:
    """202401 follows 202312."""
    assert number is not None
    year, month = divmod(number, 100)
    return 12 * year + month if 1900 <= year < 2200 and 1 <= month <= 12 else number
