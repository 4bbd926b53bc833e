"""How statistical programs count dates and times, and which of their display formats say so."""

import re
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rocwise.sources.parsing import arrow

_SECOND = 10**6
_DAY = 86_400 * _SECOND


class Clock(NamedTuple):
    # None for a time of day or a duration.
    epoch: str | None
    microseconds: int

    def read(self, counts: NDArray[Any], zone: str | None = None) -> pa.Array:
        reach = 2**62 // self.microseconds
        bounded = np.nan_to_num(counts.astype(np.float64)).clip(-reach, reach)
        ticks = (np.floor(bounded) if self.microseconds == _DAY else bounded) * self.microseconds
        whole = ticks.round().astype(np.int64)
        if self.epoch:
            whole += np.datetime64(self.epoch, "us").astype(np.int64)
        kind = pa.timestamp("us", zone) if self.epoch else pa.duration("us")
        times = arrow.from_numpy(whole).view(kind)
        return pc.if_else(arrow.from_numpy(np.isnan(counts)), pa.nulls(len(times), kind), times)


R_DATE, R_TIME = Clock("1970-01-01", _DAY), Clock("1970-01-01", _SECOND)

_WIDTH = r"\d*\.?\d*"
_FORMATS = {
    "SPSS": {
        rf"([AEJS]?DATE|DATETIME|YMDHMS|MOYR|QYR|WKYR){_WIDTH}": Clock("1582-10-14", _SECOND),
        rf"[DM]?TIME{_WIDTH}": Clock(None, _SECOND),
    },
    "Stata": {
        r"%-?t?d.*": Clock("1960-01-01", _DAY),
        r"%-?t[cC][Hh].*": Clock(None, 1000),
        r"%-?t[cC].*": Clock("1960-01-01", 1000),
    },
    "SAS": {
        rf"(DATETIME|DATEAMPM|MDYAMPM|DTDATE|NLDATM|(IS|[BE])8601D[NTZ]){_WIDTH}": Clock(
            "1960-01-01", _SECOND
        ),
        rf"((NL)?DATE|(DDMMYY|MMDDYY|YYMMDD)[BCDNPS]?|(WEEK|WORD)DAT[EX]|MONYY|(IS|[BE])8601DA)"
        rf"{_WIDTH}": Clock("1960-01-01", _DAY),
        rf"(TIME|HHMM|TOD|TIMEAMPM|(IS|[BE])8601TM){_WIDTH}": Clock(None, _SECOND),
    },
}


def clock_of(program: str, display_format: str) -> Clock | None:
    formats = _FORMATS[program].items()
    return next((clock for form, clock in formats if re.fullmatch(form, display_format)), None)
