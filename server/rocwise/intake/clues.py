"""Finds a design that the table plainly has and the call leaves out."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from rocwise.core.arguments import CohortArguments
from rocwise.intake import designs, names
from rocwise.intake.filters import apply_filter, form_of
from rocwise.intake.ledger import Ledger
from rocwise.intake.missing import Missing
from rocwise.plugin import FollowedUp, InputError, Notice, Roles, wording
from rocwise.sources.layout import Layout
from rocwise.sources.source import Extract, Need

# The first rows of some columns, or None where those would not show what `prepare` makes.
Glimpse = Callable[[Sequence[Need]], Extract | None]

MOST_CANDIDATES = 3
LONGEST_MAPPING = 400
DOUBTS = {
    "possible_follow_up": "This table seems to have follow-up, in {}. If cases were followed for "
    "different times, these figures are biased: they ignore when each event came, and who left "
    "early.",
    "possible_counts": "Each row seems to stand for several cases, by {}, and was taken as one.",
    "possible_weights": "This looks like a weighted sample, by {}. If so, these figures or their "
    "intervals do not hold for its population.",
    "possible_pooling": "Each case seems to have a row for each {}. If so, these figures pool "
    "them as if they were one, and count each case several times.",
    "possible_repeats": "These rows seem not to be independent, since values of {} repeat. If so, "
    "the intervals and p-values here are too small.",
}


def left_out(arguments: CohortArguments, layout: Layout, glimpse: Glimpse) -> list[Notice]:
    """Names are judged first, so that an ordinary table is not read again."""
    roles = arguments.column_mapping
    titles = [layout.names[at] for at in names.at_the_ends(len(layout.names))]
    mapped = {layout.names[layout.find(each.column)] for each in roles.mapped}
    unmapped = [each for each in titles if each not in mapped]
    found = _roles_left_out(
        arguments, {each: names.role_of(each, titles) for each in unmapped}, layout, glimpse
    )
    if isinstance(roles, FollowedUp) and not roles.time:
        outcome = layout.names[layout.find(roles.actual)]
        for time in [
            each for each in titles if each != outcome and names.is_follow_up(each, outcome)
        ][:MOST_CANDIDATES]:
            with suppress(InputError):  # a fault of a column that the call does not use
                head = glimpse([(outcome, "labels"), (time, "numbers")])
                if head is None or _varies_in_each_class(head, time, outcome):
                    found.setdefault("time", time)
    if roles.count and not getattr(roles, "weight", None) and names.may_be_weight(roles.count):
        found["weight"] = roles.count
    return _notices(roles, {role: wording.shown(name) for role, name in found.items()})


def _roles_left_out(
    arguments: CohortArguments, named: dict[str, str | None], layout: Layout, glimpse: Glimpse
) -> dict[str, str]:
    roles, found = arguments.column_mapping, {}
    candidates = [
        (role, name) for name, role in named.items() if role and not getattr(roles, role, None)
    ]
    if not {*named.values(), *(each.role for each in roles.mapped)} & {"reader", "fold"}:
        candidates = [each for each in candidates if each[0] != "group"]
    for role, name in candidates[: MOST_CANDIDATES * 2]:
        with suppress(InputError):
            if role not in found and _holds(role, name, arguments, layout, glimpse):
                found[role] = name
    # One run of folds has each case once, and only a tool that takes them loses by pooling.
    if "repeat" not in found and not hasattr(roles, "fold"):
        found.pop("fold", None)
    return designs.settled(found, [each.role for each in roles.mapped])


def _holds(
    role: str, name: str, arguments: CohortArguments, layout: Layout, glimpse: Glimpse
) -> bool:
    """In those of the first rows that pass the filter."""
    is_number = role in {"weight", "count"}
    conditions: list[Need] = [(each.column, form_of(each)) for each in arguments.filter]
    if (head := glimpse([(name, "numbers" if is_number else "labels"), *conditions])) is None:
        return False
    ledger = Ledger(head.length, head.repeats)
    apply_filter(
        arguments.model_copy(update={"missing_values": [], "keep_values": []}), head, ledger
    )
    if is_number:
        values = ledger.take(head.numbers(name).values)
        values = values[~np.isnan(values)]
        return (
            designs.are_weights(values)
            if role == "weight"
            else designs.are_counts(values, len(layout.names))
        )
    labels = head.labels(name)
    tally = labels.tally(ledger.without(Missing().among_labels(labels)).kept, ledger.repeats)
    return designs.repeats(role, int(np.count_nonzero(tally)), int(tally.sum()))


def _varies_in_each_class(head: Extract, time: str, outcome: str) -> bool:
    """If all of one class were followed for the longest time, nobody was lost."""
    column, labels = head.numbers(time), head.labels(outcome)
    is_number = ~np.isnan(column.values)
    times, codes = column.values[is_number], labels.codes[is_number]
    present = np.count_nonzero(~Missing().among_numbers(column))
    if len(times) < max(2, 0.9 * present) or np.mean(times < 0) > 0.1:
        return False
    return set(codes.tolist()) == set(codes[times < times.max()].tolist())


def _notices(roles: Roles, found: dict[str, str]) -> list[Notice]:
    """One for each kind of design. The last has the mapping that mends them all."""
    if "stratum" in found or "weight" in found:
        codes = dict.fromkeys(("weight", "stratum", "cluster"), "possible_weights")
    else:
        codes = {"cluster": "possible_repeats"}
    codes |= dict.fromkeys(("reader", "fold", "repeat"), "possible_repeats")
    codes |= {"time": "possible_follow_up", "count": "possible_counts", "group": "possible_pooling"}
    takes = {role: name for role, name in found.items() if role in type(roles).model_fields}
    mapping = roles.model_dump(exclude_none=True) | takes
    if roles.count and mapping.get("weight") == wording.shown(roles.count):
        del mapping["count"]
    if len(json.dumps(mapping)) > LONGEST_MAPPING:
        mapping["scores"] = ["..."]
    remedy = f" Send `column_mapping: {json.dumps(mapping, ensure_ascii=False)}`" * bool(takes)
    remedy += " with a `horizon`." if "time" in takes else "." * bool(takes)
    if others := [
        found[role] for role in ("reader", "repeat") if role in found.keys() - takes.keys()
    ]:
        remedy += f" This tool takes one {wording.listing(others)} at a time, by `filter`."
    notices = []
    for code, doubt in DOUBTS.items():
        if columns := wording.listing(name for role, name in found.items() if codes[role] == code):
            notices.append(Notice(code=code, message=doubt.format(columns), opens=True))
    if notices:
        notices[-1] = notices[-1].model_copy(update={"advice": remedy.strip()})
    return notices
