"""Finds the header among the first rows of a sheet or a text file.

Names are shown to the caller and rows never are, so a row of data must not pass for the header.
"""

from collections.abc import Collection, Sequence
from itertools import takewhile, zip_longest
from statistics import median_high

from rocwise.plugin import InputError
from rocwise.plugin.labels import label_key
from rocwise.sources.files.header_votes import Row, looks_numeric, weigh
from rocwise.sources.layout import Layout

# How far down a header is looked for.
HEAD_ROWS = 200
MOST_EXTRA_ROWS = 2

# What SurveyMonkey writes under a question, and Qualtrics under its own columns.
_SURVEY_SUBHEADINGS = {"Response", "Open-Ended Response", "Response ID", "Start Date"}
_QUALTRICS_IMPORT_ID = '{"ImportId":'


def head_length(header_row: int | None) -> int:
    return HEAD_ROWS + (header_row or 0)


def is_blank(row: Row) -> bool:
    return not "".join(row).strip()


def best_match(head: Sequence[Row], wanted: Collection[str]) -> tuple[int, int]:
    """How many of the wanted names one row lacks at least, and the first row that does best."""
    keys = {label_key(name) for name in wanted}
    fewest, best = len(keys), 0
    for index, row in enumerate(head if keys else ()):
        lacking = len(keys.difference(map(label_key, row)))
        # Of a header that fills several rows, the last is the one above the data.
        if lacking < fewest or lacking == 0:
            fewest, best = lacking, index
        elif fewest == 0:
            break
    return fewest, best


def find_header(head: Sequence[Row], wanted: Collection[str], given: int | None) -> int:
    """The header's row, counted from 1, or 0 if there is none."""
    if given is None:
        return _row_with(head, wanted) or _row_above_data(head)
    if given and (given > len(head) or is_blank(head[given - 1])):
        raise InputError(f"`read_options.header_row` is {given}, but that row is empty.")
    # A caller who has every name right is shown none.
    is_known = wanted and not best_match(head[given - 1 : given], wanted)[0]
    if given and not is_known and _is_data(head, given - 1):
        raise InputError(
            f"`read_options.header_row` is {given}, but that row looks like data, not like the "
            "names of columns. Remove `header_row` to have the header found, or set it to 0 if "
            "there is none."
        )
    return given


def layout_of(head: Sequence[Row], header_row: int, width: int, sheet: str | None = None) -> Layout:
    extra_rows = _extra_rows(head, header_row) if header_row else 0
    header = [cell.strip() for cell in head[header_row - 1]] if header_row else []
    if extra_rows:
        header = _with_subheadings(header, head[header_row])
    header += [""] * (width - len(header))
    names = tuple(name or f"column{at}" for at, name in enumerate(header[:width], start=1))
    return Layout(names, sheet, header_row, extra_rows)


def _row_with(head: Sequence[Row], wanted: Collection[str]) -> int:
    lacking, index = best_match(head, wanted)
    if lacking or all(map(looks_numeric, wanted)):
        return 0
    # The names asked for may be labels, such as "male" and "yes", of one row of data.
    keys = set(map(label_key, wanted))
    named = [cell if label_key(cell) in keys else "" for cell in head[index]]
    below = [row for row in head[index + 1 :] if row != head[index]]
    return 0 if weigh(named, below).data == len(keys) else index + 1


def _row_above_data(head: Sequence[Row]) -> int:
    """The last row of names before the first full row of data, or the top of its header."""
    sizes = {at: size for at, row in enumerate(head) if (size := len(_filled(row)))}
    usual = median_high(list(sizes.values())[len(sizes) // 2 :])
    # A note such as "Year, 2024" has two cells.
    full = [at for at, size in sizes.items() if size > 0.6 * usual and size >= min(usual, 3)]
    found = None
    for at in sizes:
        if usual > 1 and _filled(head[at]) == {0}:  # a title
            continue
        if found is None and _is_numbered_by_pandas(head[at]):
            return at + 1
        if found is not None and _is_aside(head[at], head[found], len(head[full[-1]])):
            continue
        votes = weigh(head[at], [head[below] for below in full if below > at])
        is_even = votes.names == votes.data and not any(map(looks_numeric, head[at]))
        could_be = votes.for_names or (is_even and at in full)
        # It takes more to displace a full row of names than to be the first.
        if votes.names > 2 * votes.data if found in full else could_be:
            found = at
        elif at in full and not 0 < votes.names == votes.data:
            break
    while found and _continues(head, found):
        found -= 1
    return 0 if found is None else found + 1


def _is_aside(row: Row, header: Row, width: int) -> bool:
    """Whether a row under a header is a comment, or the heading of a section."""
    if len(header) != width or header[0].startswith("#") or len(_filled(header)) < min(width, 3):
        return False
    return len(row) < width or (row[0].startswith("#") and not any(map(looks_numeric, row)))


def _continues(head: Sequence[Row], at: int) -> bool:
    """Whether a row of units or questions has the names above it, and not a note or a banner."""
    upper, lower = head[at - 1], head[at]
    named = _filled(upper)
    if len(upper) != len(lower) or len(named) < 2 or upper[0].startswith("#"):
        return False
    if named < _filled(lower) or any(map(looks_numeric, upper)):
        return False
    return max(named) > 1 or (len(upper) == 2 and named > _filled(lower))


def _is_data(head: Sequence[Row], at: int) -> bool:
    if not at and _is_numbered_by_pandas(head[at]):
        return False
    votes = weigh(head[at], head[at + 1 :])
    above = [row for row in head[:at] if not is_blank(row)][-1:]
    # Within the rows, and most of all near their end, a doubt counts against it.
    if above and len(_filled(above[0])) >= len(_filled(head[at])) and not is_blank(head[at - 1]):
        return not votes.for_names or weigh(head[at], head[:at][::-1]).data > 1
    return votes.data > votes.names and not votes.for_names


def _extra_rows(head: Sequence[Row], header_row: int) -> int:
    """How many rows under the names hold questions, units or import codes."""
    rows = head[header_row : header_row + MOST_EXTRA_ROWS]
    for at, row in enumerate(rows, start=1):
        if any(cell.startswith(_QUALTRICS_IMPORT_ID) for cell in row):
            return at

    def is_extra(at: int) -> bool:
        row = rows[at]
        if any(map(looks_numeric, row)) or row == head[header_row - 1]:
            return False
        names, data = weigh(row, head[header_row + at + 1 :])
        return not data and (names > 1 or not _SURVEY_SUBHEADINGS.isdisjoint(row))

    return len(list(takewhile(is_extra, range(len(rows)))))


def _with_subheadings(header: Row, below: Row) -> list[str]:
    """A question that spans columns heads only the first, and the row below tells them apart."""
    pairs = list(zip_longest(header, map(str.strip, below), fillvalue=""))
    is_part = [bool(part and not name) for name, part in pairs]
    names, question = [], ""
    for (name, part), is_later, has_next in zip(pairs, is_part, [*is_part[1:], False], strict=True):
        question = name or question
        names.append(" - ".join(filter(None, (question, part))) if is_later or has_next else name)
    return names


def _is_numbered_by_pandas(row: Row) -> bool:
    names = [cell for cell in row if cell]
    return len(names) > 1 and names == [*map(str, range(len(names)))]


def _filled(row: Row) -> set[int]:
    return {at for at, cell in enumerate(row) if cell.strip()}
