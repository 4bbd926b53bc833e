"""Numbers and names as words. Nothing is rounded anywhere else."""

import hashlib
import inspect
import math
import unicodedata
from collections.abc import Callable, Iterable
from decimal import ROUND_UP, Context
from functools import lru_cache, partial
from typing import cast

from rocwise.plugin.results import Estimate

Formatter = Callable[[float | None], str]

UNDEFINED = "undefined"
LONGEST_NAME = 60
SMALLEST_P = 0.001
# An interval is printed with enough digits to span this many steps of the last one.
STEPS_IN_AN_INTERVAL = 5
MOST_DECIMALS = 12
MOST_RATIO_DECIMALS = 5
LARGEST_SPELT_OUT = 1e9


def shown(text: str) -> str:
    """A user's name or label fit for display: one line, no control characters, not too long."""
    line = " ".join(text.split())
    line = "".join("\ufffd" if _is_control(c) else c for c in line)
    if len(line) <= LONGEST_NAME:
        return line
    # The digest keeps apart long names that differ only in the part that is cut.
    digest = hashlib.sha256(line.casefold().encode()).hexdigest()[:4]
    return f"{line[: LONGEST_NAME - 20]}…{line[-14:]}#{digest}"


def _is_control(character: str) -> bool:
    """The two joiners are spelling, in Persian and in emoji."""
    is_joiner = character in "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
    return unicodedata.category(character) in {"Cc", "Cf", "Cs"} and not is_joiner


def quoted(label: str) -> str:
    return f'"{shown(label)}"'


def listing(items: Iterable[str], conjunction: str = "and", most: int = 12) -> str:
    """As in "a, b and c", or "a, b and 40 more"."""
    words = list(items)
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def count(number: int, noun: str = "", plural: str = "") -> str:
    """As in "1,204", or with a noun "1 row" and "1,204 rows"."""
    if noun and number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,} {noun}".rstrip()


def exact(value: float) -> str:
    """A score or a setting with every digit that it needs, since rounding would change a rule."""
    return repr(float(value) + 0.0).removesuffix(".0")


def number(value: float | None, decimals: int = 3) -> str:
    """An area or a difference. What is not 0 or 1 never reads as if it were."""
    return UNDEFINED if value is None else _rounded(value, decimals, whole=1)


def coefficient(value: float | None, decimals: int = 3) -> str:
    """A slope, an intercept or a ratio, for which 0 and 1 are no bounds and may be rounded to."""
    return UNDEFINED if value is None else f"{round(value, decimals) + 0.0:,.{decimals}f}"


def at_most(bound: float) -> str:
    """An upper bound to two significant digits, rounded up so that it stays one."""
    return f"{Context(prec=2, rounding=ROUND_UP).create_decimal(repr(bound)).normalize():f}"


def ratio(value: float | None, decimals: int = 2) -> str:
    """A likelihood ratio or a cost ratio, with so many decimals after its first digit."""
    if value is None:
        return UNDEFINED
    if 10**decimals <= abs(value) < LARGEST_SPELT_OUT:
        return f"{value:,.0f}"
    # Whether an interval reaches 1 is what a reader looks for.
    while f"{value:.{decimals + 1}g}" == "1" and round(value, MOST_RATIO_DECIMALS) != 1:
        decimals += 1
    return f"{value:.{decimals + 1}g}"


def percent(value: float | None, decimals: int = 1) -> str:
    """A proportion. What is not 0% or 100% never reads as if it were."""
    return UNDEFINED if value is None else _rounded(100 * value, decimals, whole=100) + "%"


def level(share: float) -> str:
    """A share that the caller set, such as a confidence level or a target, as in "95%"."""
    return f"{100 * share:.10g}%"


def p_value(value: float | None) -> str:
    """As in "p = 0.164" or "p < 0.001"."""
    if value is None:
        return f"p {UNDEFINED}"
    if value > 1 - SMALLEST_P:
        return f"p > {1 - SMALLEST_P}"
    return f"p < {SMALLEST_P}" if value < SMALLEST_P else f"p = {value:.3f}"


def bounds(figure: Estimate, style: Formatter = number) -> str:
    """As in "0.619 to 0.820"."""
    if figure.low is None and figure.high is None:
        return "no interval"
    if figure.high is None:
        return f"{style(figure.low)} or more"
    if figure.low is None:
        return f"{style(figure.high)} or less"
    style = fine_enough(style, figure)
    return f"{style(figure.low)} to {style(figure.high)}"


def interval(figure: Estimate, style: Formatter = number, confidence: float | None = None) -> str:
    """As in "0.731 (0.619 to 0.820)", or given the confidence "0.731 (95% CI 0.619 to 0.820)"."""
    if figure.low is None and figure.high is None:
        return style(figure.estimate)
    label = "" if confidence is None else f"{level(confidence)} CI "
    return f"{fine_enough(style, figure)(figure.estimate)} ({label}{bounds(figure, style)})"


def fine_enough(
    style: Formatter, *figures: Estimate, steps: int = STEPS_IN_AN_INTERVAL
) -> Formatter:
    """The style, with more `decimals` if it takes them and an interval would print as a point."""
    usual = _usual_decimals(getattr(style, "func", style))
    spans = [(f.low, f.high) for f in figures if f.low is not None and f.high is not None]
    if usual is None or not (spans := [(low, high) for low, high in spans if low < high]):
        return style
    low, high = min(spans, key=lambda span: span[1] - span[0])
    marks = [low + (high - low) * step / steps for step in range(steps + 1)]
    for decimals in range(getattr(style, "keywords", {}).get("decimals", usual), MOST_DECIMALS):
        finer = partial(cast(Callable[..., str], style), decimals=decimals)
        if len(set(map(finer, marks))) == len(marks):
            break
    return finer


@lru_cache
def _usual_decimals(style: Formatter) -> int | None:
    parameter = inspect.signature(style).parameters.get("decimals")
    return parameter.default if parameter else None


def _rounded(value: float, decimals: int, whole: int) -> str:
    if 0 < abs(value) < 10 ** (1 - decimals):
        if abs(value) < 1e-7:
            return f"{value:.1e}"
        decimals = 1 - math.floor(math.log10(abs(value)))  # two significant digits
    while abs(value) < whole and abs(round(value, decimals)) == whole and decimals < MOST_DECIMALS:
        decimals += 1
    return f"{value + 0.0:,.{decimals}f}"
