"""Which columns are likely to be the outcome and the scores.

Only names and kinds are weighed. To put first the score with the best AUC would be to choose a
winner on the same rows that then test it.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from rocwise.intake import designs, names
from rocwise.intake.vocabulary import positive_of
from rocwise.plugin import wording
from rocwise.plugin.labels import label_key
from rocwise.tools.describe_data.answer import Profile

MOST_CLASSES = 6
# With no more values than this, whole numbers may be the codes of sites or the like.
MOST_CODES = 20
TIME_ENDINGS = "time", "date", "start", "stop"
NO_SCORES = names.BOOKKEEPING, names.BACKGROUND, names.COUNT, names.OUTCOME


def likely_outcomes(profiles: Sequence[Profile]) -> list[Profile]:
    def merit(column: Profile) -> tuple[int, bool, bool]:
        named = names.OUTCOME.fits(column.name) - names.BACKGROUND.fits(column.name)
        return (
            named + column.is_derived - names.SCORE.fits(column.name),
            column.distinct == 2,
            bool(_positive(column)),
        )

    candidates = [
        column
        for column in profiles
        if column.labels
        and 2 <= column.distinct <= (MOST_CLASSES if names.OUTCOME.fits(column.name) else 2)
    ]
    return sorted(candidates, key=merit, reverse=True)


def likely_times(profiles: Sequence[Profile], outcome: Profile | None) -> list[Profile]:
    """Of follow-up for this outcome."""
    return [
        column
        for column in profiles
        if outcome and column is not outcome and names.is_follow_up(column.name, outcome.name)
        if column.kind == "number" and column.distinct > 2
    ]


def likely_roles(profiles: Sequence[Profile], outcome: Profile | None, rows: int) -> dict[str, str]:
    """Those of the design, each with its column."""
    times = likely_times(profiles, outcome)
    found = {"time": times[0].name} if times else {}
    near_ends = [profiles[at] for at in names.at_the_ends(len(profiles))]
    titles = [each.name for each in near_ends]
    for column in (each for each in near_ends if each is not outcome):
        if (role := names.role_of(column.name, titles)) is None:
            continue
        ends = np.array([each for each in (column.low, column.high) if isinstance(each, float)])
        holds = designs.repeats(role, column.distinct, rows - column.missing)
        if role in {"weight", "count"}:
            holds = (
                designs.are_weights(ends)
                if role == "weight"
                else designs.are_counts(ends, len(profiles))
            )
        if holds:
            found.setdefault(role, column.name)
    return designs.settled(found)


def likely_scores(
    profiles: Sequence[Profile], outcome: Profile | None, design: Collection[str]
) -> list[Profile]:
    """Only those that plainly are: by name, or as measurements that no name explains otherwise."""

    taken = {*design, *(each.name for each in (outcome, *likely_times(profiles, outcome)) if each)}
    numbers = [c for c in profiles if c.kind == "number" and c.distinct > 1 and c.name not in taken]
    named = [each for each in numbers if _is_meant_as_score(each)]
    others = [each for each in numbers if not (_is_meant_as_score(each) or _is_other(each.name))]
    if len(numbers) == 1:
        return named + [each for each in others if not each.is_patterned or not each.labels]
    measured = [
        each
        for each in others
        if each.distinct > (MOST_CODES if each.is_whole else MOST_CLASSES) and not each.is_patterned
    ]
    # Whole numbers may as well be codes or times, under a name that gives nothing away.
    if not named and all(each.is_whole for each in measured):
        return []
    # What was derived last is what the steps before it were for.
    derived = [each for each in named[::-1] if each.is_derived]
    named = derived + sorted(
        (each for each in named if not each.is_derived), key=lambda c: c.distinct <= MOST_CLASSES
    )
    return named + sorted(measured, key=lambda each: each.is_whole)


def _is_meant_as_score(column: Profile) -> bool:
    is_made = column.is_derived and column.distinct > 2 and not _is_other(column.name)
    return is_made or names.SCORE.fits(column.name)


def _is_other(name: str) -> bool:
    is_hinted = any(each.fits(name) for each in NO_SCORES)
    return is_hinted or name.casefold().endswith(TIME_ENDINGS) or bool(names.role_of(name))


def advice(
    outcome: Profile | None,
    scores: Sequence[Profile],
    profiles: Sequence[Profile],
    design: Mapping[str, str],
) -> Iterator[str]:
    if outcome is None or not outcome.labels:
        yield (
            "No column looks like an outcome of two classes. If it is in another table, or follows "
            "from a measurement, `join` or `derive` it in `prepare`."
        )
    else:
        labels = wording.listing(f'"{label}"' for label in outcome.labels)
        yield f"The likeliest outcome is {outcome.name}, with the labels {labels}."
        times = likely_times(profiles, outcome)
        if times and (outcome.distinct > 2 or names.CENSORING.fits(outcome.name)):
            yield (
                "Name the event in `positive_class`, the censored in `negative_classes`, and any "
                "other event in `competing_classes`."
            )
        elif positive := _positive(outcome):
            yield f'"{positive}" will be taken as the positive class.'
        elif outcome.distinct == 2:
            yield "Add `positive_class`: the label that the score should detect."
        else:
            yield "Add `positive_class` and `negative_classes` to say which are which."
        if times:
            yield (
                f"{times[0].name} looks like the time of follow-up: map it as `time`, and add the "
                "`horizon` by which the event is to be predicted."
            )
    if scores:
        yield f"As a score, try {wording.listing((each.name for each in scores), 'or', most=5)}."
        if words := [word for word in scores[0].words or () if word[0].isalpha()]:
            yield (
                f"{scores[0].name} also holds {wording.listing(map(wording.quoted, words))}: if "
                "that means no result, list it in `missing_values`."
            )
    else:
        yield "No column is plainly a score: ask which is. For ordered labels, give `score_levels`."
    if others := [f"{name} as `{role}`" for role, name in design.items() if role != "time"]:
        yield f"By their names and values, map {wording.listing(others)}."
    if design.keys() & {"reader", "fold"} and "group" not in design:
        yield "If a column names the modality or the model, map it as `group`."


def _positive(column: Profile) -> str | None:
    labels = {label_key(label): label for label in column.labels or ()}
    key = positive_of(labels)
    return labels[key] if key else None
