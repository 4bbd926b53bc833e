"""The functions of an expression, written so that every engine gives the same and none raises."""

import math
from collections.abc import Callable
from functools import partial

import narwhals as nw

from rocwise.intake.prepare.relation import number, only_if
from rocwise.plugin import InputError

# Gives where it is defined, and its value, which is null elsewhere.
Partial = Callable[..., tuple[nw.Expr, nw.Expr]]

# PostgreSQL raises where exp would overflow or underflow, near 709.
LARGEST_EXPONENT = 700
MOST_DECIMALS = 15


def quotient(above: nw.Expr, below: nw.Expr) -> tuple[nw.Expr, nw.Expr]:
    return below != 0, above / only_if(below != 0, below)


def _power(base: nw.Expr, exponent: nw.Expr) -> tuple[nw.Expr, nw.Expr]:
    is_whole = exponent == exponent.round(0)
    is_defined = (base > 0) | ((base == 0) & (exponent >= 0)) | ((base < 0) & is_whole)
    return is_defined, only_if(is_defined, base) ** exponent


def _exp(x: nw.Expr) -> tuple[nw.Expr, nw.Expr]:
    """Held at its extremes, so that 1 / (1 + exp(-x)) is a risk for every x."""
    held = x.clip(-LARGEST_EXPONENT, LARGEST_EXPONENT)
    return held <= LARGEST_EXPONENT, only_if(~x.is_null(), held.exp())


def _ln(x: nw.Expr) -> tuple[nw.Expr, nw.Expr]:
    return x > 0, only_if(x > 0, x).log()


def _log(base: int, x: nw.Expr) -> tuple[nw.Expr, nw.Expr]:
    """Rounded, since ln(1000) / ln(10) falls a hair short of 3."""
    is_defined, ln = _ln(x)
    return is_defined, rounded(ln / number(math.log(base)), 14)


PARTIAL: dict[str, Partial] = {
    "power": _power,
    "exp": _exp,
    "ln": _ln,
    "log2": partial(_log, 2),
    "log10": partial(_log, 10),
    "sqrt": lambda x: (x >= 0, only_if(x >= 0, x).sqrt()),
}


def rounded(x: nw.Expr, decimals: float) -> nw.Expr:
    """Halves go away from zero, as in SQL and spreadsheets. Engines' own rounding differs."""
    if decimals % 1 or abs(decimals) > MOST_DECIMALS:
        raise InputError(f"round takes a whole number of decimals, up to {MOST_DECIMALS}.")
    scale = number(10 ** abs(decimals))
    size = _floor((x.abs() * scale if decimals >= 0 else x.abs() / scale) + number(0.5))
    size = size / scale if decimals >= 0 else size * scale
    return size * nw.when(x < 0).then(number(-1)).otherwise(number(1))


def _floor(x: nw.Expr) -> nw.Expr:
    return x.floor().cast(nw.Float64)


def _year(date: nw.Expr) -> nw.Expr:
    return _floor(date / number(10_000))


def _month(date: nw.Expr) -> nw.Expr:
    return _floor(date / number(100)) - 100 * _year(date)


def _day_number(date: nw.Expr) -> nw.Expr:
    """Days in the Gregorian calendar, by years that begin in March so that a leap day ends one."""
    is_early = _floor((14 - _month(date)) / number(12))
    year, month = _year(date) - is_early, _month(date) + 12 * is_early - 3
    leap_days = _floor(year / number(4)) - _floor(year / number(100)) + _floor(year / number(400))
    day = _floor(date) - 100 * _floor(date / number(100))
    return 365 * year + leap_days + _floor((153 * month + 2) / number(5)) + day


OF_DATES: dict[str, Callable[..., nw.Expr]] = {
    "year": _year,
    "month": _month,
    "quarter": lambda date: _floor((_month(date) + 2) / number(3)),
    "days_between": lambda start, end: _day_number(end) - _day_number(start),
}


def iso_day(date: nw.Expr) -> nw.Expr:
    digits = (date.floor().cast(nw.Int64) + 100_000_000).cast(nw.String).str
    return nw.concat_str(digits.slice(1, 4), digits.slice(5, 2), digits.slice(7, 2), separator="-")
