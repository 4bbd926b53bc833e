"""Reads the many markers of a screen. Each keeps its gaps, and drops no row."""

from collections import Counter

import numpy as np

from rocwise.intake import names
from rocwise.intake.codes import looks_like_code
from rocwise.intake.ledger import Ledger
from rocwise.intake.rows import Rows
from rocwise.intake.scores import read_score
from rocwise.plugin import InputError, ManyMarkers, Markers, Roles, Scale, wording
from rocwise.plugin.roles import MOST_MARKERS
from rocwise.sources.layout import Layout
from rocwise.sources.matrix import limit_cells
from rocwise.sources.parsing.arrow import Mask
from rocwise.sources.parsing.columns import Floats
from rocwise.sources.source import Matrix, Need

MOST_NAMED = 5


def positions_of(roles: Roles, layout: Layout) -> list[int]:
    """Of the markers that the call names, or else of every column that it does not map."""
    if not isinstance(roles, ManyMarkers):
        return []
    taken = {layout.find(each.column) for each in roles.mapped}
    if roles.scores is None:
        chosen = [at for at in range(len(layout.names)) if at not in taken]
        if len({*layout.names}) < len(layout.names):
            layout.find(Counter(layout.names).most_common(1)[0][0])  # which refuses it
        return chosen
    chosen = [*map(layout.find, roles.scores)]
    if twice := [at for at, uses in Counter([*taken, *chosen]).items() if uses > 1]:
        name = wording.shown(layout.names[twice[0]])
        raise InputError(f"`column_mapping` uses `{name}` twice. List each marker once.")
    return chosen


def needs_of_markers(roles: Roles, layout: Layout) -> list[Need]:
    """For a source that reads no matrix."""
    return [(layout.names[at], "numbers") for at in positions_of(roles, layout)]


def read_markers(rows: Rows) -> Markers | None:
    if not isinstance(roles := rows.roles, ManyMarkers):
        return None
    layout, ledger, arguments = rows.extract.layout, rows.ledger, rows.arguments
    if "direction" in arguments.model_fields_set:
        raise InputError("Each marker's direction is found from the data. Leave out `direction`.")
    positions, values, is_plain = _matrix(rows)
    titles = [layout.names[at] for at in positions]
    is_marker, worded = np.ones(len(titles), dtype=bool), {}
    for at in np.flatnonzero(~is_plain).tolist():
        if roles.scores is None and not _holds_numbers(rows, titles[at]):
            is_marker[at] = False
        elif (scale := _read_alone(rows, titles[at], values[at])).words:
            worded[at] = scale
    if arguments.missing_values:
        for at in np.flatnonzero(is_plain).tolist():
            if codes := rows.missing_at(positions[at]).numbers():
                values[at, np.isin(values[at], codes)] = np.nan
    if roles.scores is None:
        is_marker &= ~_are_something_else(
            titles, values, is_marker, rows.extract.name(roles.actual)
        )
        if left_out := [wording.shown(titles[at]) for at in np.flatnonzero(~is_marker).tolist()]:
            listed = wording.listing(left_out, most=MOST_NAMED)
            ledger.note(f"Not taken for markers, as text, identifiers or follow-up: {listed}.")

    kept = np.flatnonzero(is_marker)
    if not 2 <= len(kept) <= MOST_MARKERS:
        raise InputError(
            f"The table has {wording.count(len(kept), 'column')} of numbers to screen, and this "
            f"tool takes 2 to {MOST_MARKERS:,}. List them in `column_mapping.scores`. If markers "
            'are in rows, add `{"transpose": "NAME"}` to `prepare`, with their column of names.'
        )
    values = values if is_marker.all() else values[kept]
    values = values if ledger.kept is None else values.compress(ledger.kept, axis=1)
    titles = [titles[at] for at in kept.tolist()]
    _refuse_codes(rows, titles, values)
    return Markers(titles, values, {int(kept.searchsorted(at)): worded[at] for at in worded})


def _matrix(rows: Rows) -> Matrix:
    matrix, length = rows.extract.matrix, rows.extract.length
    if matrix and matrix.is_plain.any():
        return matrix
    positions = positions_of(rows.roles, rows.extract.layout)
    limit_cells(len(positions) * length)
    return Matrix(positions, np.empty((len(positions), length)), np.zeros(len(positions), bool))


def _present(rows: Rows, title: str) -> Ledger:
    return rows.ledger.without(rows.missing(title).among_numbers(rows.extract.numbers(title)))


def _holds_numbers(rows: Rows, title: str) -> bool:
    """Mostly: a stray word is then refused, and does not make the marker vanish."""
    column, present = rows.extract.numbers(title), _present(rows, title)
    words = present.among(column.rows_with([*{*range(len(column.words.texts))} - {*column.bounds}]))
    return 2 * present.count(words) <= present.rows_left


def _read_alone(rows: Rows, title: str, into: Floats) -> Scale:
    name = rows.extract.name(title)
    present = _present(rows, title)
    levels = rows.arguments.score_levels
    into[:] = np.nan
    if not present.rows_left:
        return Scale(name)
    values, scale = read_score(name, rows.extract.numbers(title), "higher", levels, present, True)
    into[slice(None) if present.kept is None else present.kept] = values
    return scale


def _are_something_else(titles: list[str], values: Floats, among: Mask, outcome: str) -> Mask:
    """Identifiers, by their name or as row numbers, and times of follow-up, which leak the outcome.

    Names are slow to judge, so in a wide table only those near its two ends are.
    """
    found = np.zeros(len(titles), dtype=bool)
    for at in names.at_the_ends(len(titles)):
        if among[at]:
            found[at] = names.is_identifier(titles[at]) or names.is_follow_up(titles[at], outcome)
    with np.errstate(invalid="ignore", over="ignore"):
        serial = np.flatnonzero(among & (values[:, -1] - values[:, 0] == values.shape[1] - 1))
        found[serial] |= (np.diff(values[serial]) == 1).all(axis=1) & (values.shape[1] >= 20)
    return found


def _refuse_codes(rows: Rows, titles: list[str], values: Floats) -> None:
    """Only a marker with an end that is spelt like a code gets a closer look."""
    ends = np.array([np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)])
    with np.errstate(over="ignore"):
        short = np.unique(ends[(ends == ends.round(2)) & np.isfinite(ends)])
    codes = [each for each in short.tolist() if looks_like_code(each)]
    labelled = {
        rows.extract.layout.names[at]
        for at, each in rows.extract.labels_by_position.items()
        if each
    }
    doubtful = np.logical_or(*np.isin(ends, [*codes, np.inf, -np.inf]))
    for at, title in enumerate(titles):
        if (doubtful[at] or title in labelled) and len(known := values[at][~np.isnan(values[at])]):
            rows.refuse_codes(title, known, None)
