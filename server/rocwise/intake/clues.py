"""Finds a design that the table plainly has and the call leaves out."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from rocwise.core.arguments import CohortArguments
from rocwise.intake import names
from rocwise.intake.missing import Missing
from rocwise.plugin import FollowedUp, InputError, Notice, wording
from rocwise.sources.layout import Layout
from rocwise.sources.source import Extract, Need

# The first rows of some columns, or None for columns that exist only once `prepare` has run.
Glimpse = Callable[[Sequence[Need]], Extract | None]

MOST_CANDIDATES = 3
LONGEST_MAPPING = 400


def left_out(arguments: CohortArguments, layout: Layout, glimpse: Glimpse) -> list[Notice]:
    """Names are judged first, so that an ordinary table is not read again."""
    roles = arguments.column_mapping
    if not isinstance(roles, FollowedUp) or roles.time:
        return []
    outcome = layout.names[layout.find(roles.actual)]
    titles = [layout.names[at] for at in names.at_the_ends(len(layout.names))]
    times = [each for each in titles if each != outcome and names.is_follow_up(each, outcome)]
    for time in times[:MOST_CANDIDATES]:
        with suppress(InputError):  # a fault of a column that the call does not use
            head = glimpse([(outcome, "labels"), (time, "numbers")])
            if head is None or _varies_in_each_class(head, time, outcome):
                return [_follow_up(roles, wording.shown(time))]
    return []


def _varies_in_each_class(head: Extract, time: str, outcome: str) -> bool:
    """If all of one class were followed for the longest time, nobody was lost."""
    column, labels = head.numbers(time), head.labels(outcome)
    is_number = ~np.isnan(column.values)
    times, codes = column.values[is_number], labels.codes[is_number]
    present = np.count_nonzero(~Missing().among_numbers(column))
    if len(times) < max(2, 0.9 * present) or np.mean(times < 0) > 0.1:
        return False
    return set(codes.tolist()) == set(codes[times < times.max()].tolist())


def _follow_up(roles: FollowedUp, time: str) -> Notice:
    mapping = roles.model_dump(exclude_none=True) | {"time": time}
    if len(json.dumps(mapping)) > LONGEST_MAPPING:
        mapping["scores"] = ["..."]
    message = (
        f"This table seems to have follow-up, in {time}. If cases were followed for different "
        "times, these figures are biased: they ignore when each event came, and who left early. "
        f"Send `column_mapping: {json.dumps(mapping, ensure_ascii=False)}` with a `horizon`."
    )
    return Notice(code="possible_follow_up", message=message, opens=True)
