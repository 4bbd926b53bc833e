"""Finds numbers such as 999 and -9 that look like codes for a missing value."""

import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from rocwise.intake.missing import Missing, number_in
from rocwise.plugin import InputError, wording
from rocwise.sources.parsing.columns import Floats

# 97 to 99, 996 to 999, 77, 888, 999.9, with or without a minus; and -1 to -9.
_CODE = re.compile(r"-?(?:9+[6-9]|7{2,}|8{2,}|6{3,}|9{2,}\.9+|8{2,}\.8+)|[89]|-[1-9]")
_NO_ANSWER = re.compile(
    r"\b(?:missing|refus\w+|declined|unknown|inapplicable|skip(?:ped)?|n/?a|dk|invalid"
    r"|no (?:answer|response|data|result)|(?:don.?t|do not|doesn.?t) know"
    r"|not (?:applicable|answered|ascertained|asked|assessed|available|done|known|measured"
    r"|recorded|reported|stated|tested))\b",
    re.IGNORECASE,
)
_SAMPLED = 20_000
# So many cases at one value are a heap, for which a smaller gap is telling.
_HEAP = 3
_FINE_SCALE = 12
_SHORT_SCALE = 3


def refuse_codes(
    name: str, values: Floats, missing: Missing, cases: NDArray[np.int64] | None = None
) -> None:
    """Refuse likely codes that the call has not settled. `values` holds no NaN."""
    labelled = {
        code: label
        for text, label in missing.value_labels.items()
        if _NO_ANSWER.search(label) and (code := number_in(text)) is not None and code in values
    }
    kept = {number_in(key) for key in missing.kept}
    if codes := sorted({*labelled, *likely_codes(values, cases)} - kept):
        spelt = [*map(wording.exact, codes)]
        found = (
            f"{text} ({wording.quoted(labelled[code])})" if code in labelled else text
            for code, text in zip(codes, spelt, strict=True)
        )
        setting = f"{{{json.dumps(name, ensure_ascii=False)}: [{', '.join(spelt)}]}}"
        raise InputError(
            f"`{name}` holds {wording.listing(found)}, which may stand for a missing value and "
            f"would be ranked as measured. If so, set `missing_values` to `{setting}`. Put a value "
            "that is meant in `keep_values` instead."
        )


def looks_like_code(value: float) -> bool:
    return bool(_CODE.fullmatch(wording.exact(value)))


def likely_codes(values: Floats, cases: NDArray[np.int64] | None = None) -> list[float]:
    """The values at either end that are spelt like codes and stand apart from the others."""
    ends = values.min(), values.max()
    if np.isfinite(ends).all() and not any(map(looks_like_code, ends)):
        return []
    distinct = _outline(values)
    return [code for sign in (1, -1) for code in _codes_at_end(distinct, sign, values, cases)]


def _outline(values: Floats) -> Floats:
    """Distinct finite values, rising: all near either end, and a sample of the rest."""
    sample = np.unique(values[:: len(values) // _SAMPLED + 1])
    if len(values) >= _SAMPLED:
        inner = [each for each in sample[np.isfinite(sample)] if not looks_like_code(each)] or [0]
        sample = np.union1d(sample, values[(values < inner[0]) | (values > inner[-1])])
    return sample[np.isfinite(sample)]


def _codes_at_end(
    distinct: Floats, sign: int, values: Floats, cases: NDArray[np.int64] | None
) -> list[float]:
    """`sign` is 1 for the high end and -1 for the low one."""
    inward = distinct[::-sign]
    run = [*takewhile(lambda each: sign * each > 0 and looks_like_code(each), inward)]
    # A code at the other end must not stretch the range against which this one is judged.
    beyond = [*takewhile(lambda each: -sign * each > 9 and looks_like_code(each), inward[::-1])]
    for size in range(len(run), 0, -1):
        others = inward[size : len(inward) - len(beyond)]
        if len(others) < 2:
            continue
        is_heaped = partial(_is_heaped, run[:size], values, cases)
        if _stands_apart(run[:size], others, is_heaped):
            return [*map(float, run[:size])]
    return []


def _is_heaped(codes: Sequence[float], values: Floats, cases: NDArray[np.int64] | None) -> bool:
    rows = np.isin(values, codes)
    return bool((np.count_nonzero(rows) if cases is None else cases[rows].sum()) >= _HEAP)


def _stands_apart(codes: Sequence[float], others: Floats, is_heaped: Callable[[], bool]) -> bool:
    """Both run from the end inward, so the last code and the first other are neighbours."""
    size, gap, span = abs(codes[-1]), abs(codes[-1] - others[0]), abs(others[0] - others[-1])
    if codes[-1] < 0 <= others[0]:
        is_common = size > 8 or -1 in codes
        return not _is_scale(codes, others) and (is_common or is_heaped())
    if size < 10:
        is_in_step = gap <= abs(others[0] - others[1])  # as 9 is after 1 and 5
        return bool(gap >= max(3, 0.75 * span) and not is_in_step) and (-9 in codes or is_heaped())
    if gap < size / 20:
        return False
    is_off_scale = len(others) > _FINE_SCALE and gap > span / 8
    return bool(gap >= span or (is_off_scale and (size > 100 or is_heaped())))


def _is_scale(negatives: Sequence[float], others: Floats) -> bool:
    """Whole numbers that step through 0, such as -2 to 2. A lone -1 under 0 to 10 is in doubt."""
    steps = np.diff([*negatives, others[0]])
    if negatives[-1] != -1 or others[0] or steps.max() > 2 or np.any(others % 1):
        return False
    return len(negatives) > 1 or others[-1] <= _SHORT_SCALE
