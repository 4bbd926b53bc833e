"""Reads numbers as people write them: 12%, 1,234.5, 0,13 and <0.01."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rocwise.sources.parsing import arrow
from rocwise.sources.parsing.arrow import Mask

_EXPONENT = r"(?:[eE][-+]?\d+)?"
_INFINITY = r"(?i:inf|infinity)"
_UNIT = r"[%$€£¥₹]"
_SPACE = "[ \u00a0\u202f\u2009]"
# What a program writes, and Arrow reads as it stands.
PLAIN = rf"[-+]?(?:(?:\d+\.?\d*|\.\d+){_EXPONENT}|{_INFINITY})"
_MINUS = r"[-\x{2212}]"
_PARTS = (
    rf"^(?P<bound>[<>]=?|[≤≥])?{_SPACE}*"
    rf"(?P<before>(?:{_MINUS}|\+)?(?:{_UNIT}{_SPACE}*)?|{_UNIT}{_SPACE}*{_MINUS})"
    rf"(?P<digits>[\d.,](?:[\d.,'\x{{2019}}]|{_SPACE}\d)*{_EXPONENT}|{_INFINITY})"
    rf"{_SPACE}*(?P<after>{_UNIT})?$"
)
_GROUPING = rf"['\x{{2019}}]|{_SPACE}"
COMMON_GAPS = ("", "NA", "N/A", "NULL", "null")
_FULL_WIDTH = 0xFEE0
_OTHER_MARK = {".": ",", ",": "."}


@dataclass(frozen=True)
class Numerals:
    """Texts taken apart: a bound, the digits and what stands around them. Null for a word."""

    parts: pa.StructArray

    @classmethod
    def of(cls, texts: pa.Array) -> "Numerals":
        # Not by Unicode normalisation, which would turn 10² into 102.
        if arrow.matches(texts, r".*[\x{ff10}-\x{ff19}].*").any():
            for plain in "0123456789.,+-%<>=":
                texts = pc.replace_substring(texts, chr(ord(plain) + _FULL_WIDTH), plain)
        return cls(pc.extract_regex(pc.utf8_trim_whitespace(texts), _PARTS))

    def part(self, name: str) -> pa.Array:
        return pc.struct_field(self.parts, name)

    def fit(self, decimal: str) -> Mask:
        """Which are well-formed numbers, given the decimal mark."""
        mark, group = f"[{decimal}]", f"(?:[{_OTHER_MARK[decimal]}]|{_GROUPING})"
        whole = rf"\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+"
        if decimal == ".":  # the Indian way: 12,34,567
            whole += r"|[1-9]\d?(?:,\d\d)+,\d{3}"
        number = rf"(?:(?:{whole})(?:{mark}\d*)?|{mark}\d+){_EXPONENT}|{_INFINITY}"
        return arrow.matches(self.part("digits"), number)

    def values(self, decimal: str) -> NDArray[np.float64]:
        fit = self.fit(decimal)
        digits = arrow.where(self.part("digits"), fit)
        digits = pc.replace_substring_regex(digits, f"[{_OTHER_MARK[decimal]}]|{_GROUPING}", "")
        values = np.full(len(fit), np.nan)
        values[fit] = arrow.to_numpy(pc.replace_substring(digits, ",", ".").cast(pa.float64()))
        return np.where(arrow.matches(self.part("before"), f".*{_MINUS}.*"), -values, values)

    def units(self) -> NDArray[np.str_]:
        units = np.zeros(len(self.parts), dtype="U1")
        for side in ("before", "after"):
            bare = pc.utf8_trim(self.part(side), "+-\N{MINUS SIGN}")
            encoded = bare.dictionary_encode(null_encoding="encode")
            signs = np.array([sign or "" for sign in encoded.dictionary.to_pylist()], dtype="U1")
            units = np.where(units == "", signs[arrow.to_numpy(encoded.indices)], units)
        return units


def plain_values(texts: pa.Array) -> NDArray[np.float64]:
    """The values of the cells that a program wrote, and NaN for the rest."""
    # A cast is quicker than a pattern, but slow for each bad cell. So a few cells go first.
    if arrow.matches(texts[:100], "|".join([PLAIN, *COMMON_GAPS])).all():
        gaps = arrow.to_numpy(pc.binary_length(texts)) <= max(map(len, COMMON_GAPS))
        short = arrow.where(texts, gaps)
        gaps[gaps] = arrow.to_numpy(pc.is_in(short, value_set=arrow.from_texts(COMMON_GAPS)))
        with suppress(pa.ArrowInvalid):
            return _cast(texts, ~gaps)
    return _cast(texts, arrow.matches(texts, PLAIN))


def _cast(texts: pa.Array, plain: Mask) -> NDArray[np.float64]:
    values = np.full(len(texts), np.nan)
    values[plain] = arrow.to_numpy(arrow.where(texts, plain).cast(pa.float64()), np.nan)
    return values
