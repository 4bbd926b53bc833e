"""Reads a score: numbers, results past a detection limit, or ordered labels."""

import math
from collections.abc import Sequence

import numpy as np

from rocwise.intake.classes import PRIVATE, Classes
from rocwise.intake.disclosure import may_show_measurement, may_show_words
from rocwise.intake.ledger import Ledger
from rocwise.intake.missing import number_in
from rocwise.plugin import Direction, InputError, Scale, checkpoint, wording
from rocwise.plugin.labels import label_key
from rocwise.sources.files.header_votes import looks_numeric
from rocwise.sources.parsing.columns import Floats, NumberColumn


def read_score(
    name: str,
    column: NumberColumn,
    direction: Direction,
    levels: Sequence[str] | None,
    ledger: Ledger,
    may_be_constant: bool = False,
) -> tuple[Floats, Scale]:
    """The score of each row that is in. Rows with a missing score must be out already."""
    checkpoint()
    words = present_words(column, ledger)
    ranks = _ranks(name, column, words, levels, ledger) if levels else None
    if levels and ranks is not None:
        values = ranks
        spoken = {float(rank): wording.shown(level) for rank, level in enumerate(levels)}
    else:
        refuse_words(
            name,
            column,
            [code for code in words if code not in column.bounds],
            ledger,
            "If it stands for a missing value, add it to `missing_values`. If the score is made "
            "of ordered labels, list them, lowest first, in `score_levels`.",
        )
        values, spoken = _with_bounds(name, column, words, ledger)
        if column.decimal == ",":
            ledger.note("Numbers were read with a decimal comma.")
        if column.unit:
            ledger.note(f"Scores with a {column.unit} sign were read as written, without it.")
    lowest, highest = values.min().item(), values.max().item()
    if lowest == highest and not may_be_constant:
        raise InputError(
            f"`{name}` is constant: every row used has {spoken.get(lowest, wording.exact(lowest))}"
            ", so it ranks nothing. Choose another `score`."
        )
    return values, Scale(name, direction, ordinal=ranks is not None, words=spoken)


def present_words(column: NumberColumn, ledger: Ledger) -> list[int]:
    """The codes of the words in rows that are in."""
    kept = None if ledger.kept is None else ledger.kept[column.word_rows]
    return np.flatnonzero(column.words.tally(kept)).tolist()


def refuse_words(
    name: str, column: NumberColumn, codes: Sequence[int], ledger: Ledger, remedy: str
) -> None:
    """Refuse these words, if any, and numbers that could be read in two ways."""
    if codes:
        rows = ledger.among(column.rows_with(codes))
        first = rows.min()
        word = column.words.texts[column.words.codes[column.word_rows == first][0]]
        others = [column.words.texts[code] for code in codes if column.words.texts[code] != word]
        are_shown = _may_show(name, column, ledger)
        is_shown = are_shown or may_show_measurement(name, word)
        message = (
            f"`{name}` holds {wording.quoted(word) if is_shown else 'text'}{ledger.place(first)}"
        )
        if looks_numeric(word):
            message += ", which is not a number written like the column's others"
            remedy = f"Write all with one decimal mark (`read_options.decimal`) and unit. {remedy}"
        else:
            message += ", which is not a number"
        if are_shown and 0 < len(others) < 12:
            message += f" (nor {wording.listing(map(wording.quoted, sorted(others)), 'or')})"
        raise InputError(f"{message}; {wording.count(ledger.count(rows), 'row')} in all. {remedy}")
    if column.ambiguous:
        raise InputError(
            f"`{name}` holds numbers such as {wording.quoted(column.ambiguous)}, in which the mark "
            'could set off either decimals or thousands. Set `read_options.decimal` to "." or ",".'
        )


def _may_show(name: str, column: NumberColumn, ledger: Ledger) -> bool:
    """Whether a message may quote the words of the rows that are in."""
    is_word = ~column.words.rows_with([*column.bounds])
    if ledger.kept is not None:
        is_word &= ledger.kept[column.word_rows]
    repeats = None if ledger.repeats is None else ledger.repeats[column.word_rows]
    words = Classes.of(name, column.words, is_word, repeats)
    return may_show_words(name, words, 2 * int(words.sizes.sum()) <= ledger.rows_left)


def _with_bounds(
    name: str, column: NumberColumn, codes: Sequence[int], ledger: Ledger
) -> tuple[Floats, dict[float, str]]:
    """Places `<0.01` just under 0.01, and so under every measured value."""
    if not codes:
        return ledger.take(column.values), {}
    values = column.values.copy()
    spoken: dict[float, str] = {}
    # The lower side is placed first, so the upper one is checked against it too.
    for sign in (1, -1):
        side = [code for code in codes if column.bounds[code].below == (sign > 0)]
        if not side:
            continue
        # Of <0.01 and <0.05, neither is known to be the lower: both are <0.05.
        texts = column.words.texts
        widest = max(
            side,
            key=lambda c: (sign * column.bounds[c].limit, not column.bounds[c].strict, texts[c]),
        )
        limit, word = column.bounds[widest].limit, wording.shown(texts[widest])
        past = ledger.among(np.flatnonzero(sign * values < sign * limit))
        held = math.nextafter(limit, -sign * math.inf)
        if len(past):
            value = values[past[0]]
            raise InputError(
                f'`{name}` holds "{word}" and also {spoken.get(value, wording.exact(value))}'
                f"{ledger.place(past[0])}, which lies past that limit, so the two cannot be "
                "ranked. Write every result past the limit alike, or choose one assay's rows "
                "with `filter`."
            )
        rows = ledger.among(column.rows_with(side))
        values[rows], spoken[held] = held, word
        ledger.note(
            f'In {name}, {wording.count(ledger.count(rows), "row")} read as "{word}" and rank '
            f"{'below' if sign > 0 else 'above'} every measured value."
        )
    return ledger.take(values), spoken


def _ranks(
    name: str, column: NumberColumn, words: Sequence[int], levels: Sequence[str], ledger: Ledger
) -> Floats | None:
    """Each row's position among the levels, or None for a score that is not made of them."""
    positions = {label_key(level): rank for rank, level in enumerate(levels)}
    ranks = np.full(len(column.values), np.nan)
    by_code = np.array([positions.get(key, np.nan) for key in column.words.keys], dtype=float)
    ranks[column.word_rows] = by_code[column.words.codes]
    for key, rank in positions.items():
        number = {"false": 0, "true": 1}.get(key, number_in(key, column.decimal))
        if number is not None:
            ranks[column.values == number] = rank
    unranked = ledger.among(np.flatnonzero(np.isnan(ranks)))
    if not len(unranked):
        return ledger.take(ranks)
    if np.isnan(by_code[words]).all():
        return None
    strangers = {column.words.texts[code] for code in words if np.isnan(by_code[code])}
    numbers, place = np.unique(column.values[unranked]), ledger.place(unranked[0])
    strangers |= {wording.exact(number) for number in numbers[~np.isnan(numbers)][:12]}
    listed = wording.listing(map(wording.quoted, sorted(strangers)))
    if not _may_show(name, column, ledger):
        listed = f"other values (not shown: {PRIVATE})"
    raise InputError(
        f"`{name}` also holds {listed}"
        f"{place and f', first{place}'}. Add each to `score_levels`, or to `missing_values`."
    )
