"""When two spellings are one label."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator, WithJsonSchema

from rocwise.plugin import wording
from rocwise.plugin.errors import InputError

# 2.0, +2 and 2,0, but not 2,000. NumPy writes it as 2.000e+00.
_WHOLE_NUMBER = re.compile(r"(?:\+|(-))?(\d+)(?:\.0*|,(?!000$)0+)?(?:e\+00)?")
_LOOKALIKES = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{ZERO WIDTH SPACE}": None, "\N{ZERO WIDTH NO-BREAK SPACE}": None}
)
# The keys of labels that say only that a thing is so.
YES = frozenset({"1", "true", "yes"})
_SYNONYMS = {"1": "true", "0": "false", "true": "1", "false": "0"}


class Renamed(str):
    """The name that `labels` gives a column or a class. Arguments and formulas keep the table's."""

    original: str


def original(name: str) -> str:
    """A name from a Context, as the table has it."""
    return name.original if isinstance(name, Renamed) else name


def label_text(value: Any) -> Any:
    """Spell a number or a truth value as a label: 2 and 2.0 are both "2"."""
    if hasattr(value, "item"):  # a NumPy scalar
        value = value.item()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return repr(value).removesuffix(".0")
    return value


def label_key(label: str, case_matters: bool = False) -> str:
    """What stays of a label once letter case, padding and a zero fraction are set aside."""
    if label.isdecimal():
        return label
    if not label.isascii():
        label = unicodedata.normalize("NFC", label.translate(_LOOKALIKES))
    plain = " ".join((label if case_matters else label.casefold()).split())
    whole = _WHOLE_NUMBER.fullmatch(plain)
    return "".join(whole.groups("")) if whole else plain


def synonyms(key: str) -> list[str]:
    """The keys that an argument may mean, likeliest first: 1 also names true, and true 1."""
    return [key, _SYNONYMS[key]] if key in _SYNONYMS else [key]


def find_label(label: str, choices: Sequence[str], argument: str) -> int:
    """The position, among names that a Context holds, of the one that an argument means."""
    wanted, spelt = wording.shown(label), [*map(original, choices)]
    for key in (str, label_key):
        for names in (spelt, choices):
            if key(wanted) in (keys := [*map(key, names)]):
                return keys.index(key(wanted))
    raise InputError(
        f'`{argument}` names "{wanted}", which is not among '
        f"{wording.listing(map(wording.quoted, spelt))}."
    )


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


LABEL_SCHEMA: dict[str, Any] = {"anyOf": [{"type": "string"}, {"type": "number"}]}

Label = Annotated[str, BeforeValidator(label_text), WithJsonSchema(LABEL_SCHEMA)]
Labels = Annotated[list[Label], BeforeValidator(_as_list)]
