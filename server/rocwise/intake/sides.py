"""Settles which labels of the outcome are positive and which negative."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from rocwise.intake import names
from rocwise.intake.classes import MOST_LISTED, Classes
from rocwise.intake.missing import number_in
from rocwise.intake.vocabulary import positive_of, usual_partner
from rocwise.plugin import InputError, wording
from rocwise.plugin.labels import label_key, synonyms

Reason = Literal["given", "inferred", "not_negative"]

MOST_NAMED = 100


@dataclass(frozen=True)
class Sides:
    """Positions among the outcome's classes. A class on neither side is dropped."""

    positive: list[int]
    negative: list[int]
    reason: Reason
    # The labels of a side that has no rows.
    absent: Sequence[str] = ()
    # With follow-up, the negatives are the censored, and these are the competing events.
    competing: Sequence[int] = ()


def choose_sides(
    name: str, classes: Classes, positives: Sequence[str] | None, negatives: Sequence[str] | None
) -> Sides:
    positive = _named(name, classes, positives, "positive_class") if positives else []
    negative = _named(name, classes, negatives, "negative_classes") if negatives else []
    if both := [at for at in positive if at in negative]:
        raise InputError(
            f'"{classes.name(both[0])}" is in both `positive_class` and `negative_classes`. '
            "Keep it in one."
        )
    rest = [at for at in range(len(classes)) if at not in positive and at not in negative]
    if positive and negative:
        return Sides(positive, negative, "given")
    if (positive or negative) and not rest:
        raise InputError(
            f"Every label of `{name}` is on one side: {classes.listing()}. Leave at least one "
            f"out of `{'positive_class' if positive else 'negative_classes'}`."
        )
    if positive and len(rest) == 1:
        return Sides(positive, rest, "given")
    if negative and len(rest) == 1:
        return Sides(rest, negative, "not_negative")
    if positive:
        raise InputError(
            f"Beside the positive class, `{name}` has {classes.listing(rest)}. List those that "
            "are negative in `negative_classes`; rows with any other label are then dropped. A "
            "spelling of missing can go in `missing_values`."
        )
    if not negative and (key := positive_of(classes.keys)):
        at = classes.keys.index(key)
        return Sides([at], [1 - at], "inferred")
    raise InputError(_undecided(name, classes))


def ends_of_follow_up(
    name: str,
    classes: Classes,
    events: Sequence[str],
    censored: Sequence[str],
    competing: Sequence[str],
) -> Sides:
    """Every label must have a place: to drop rows for how they ended would bias every risk."""
    given = {"positive_class": events, "negative_classes": censored, "competing_classes": competing}
    positive, negative, rivals = (
        _named(name, classes, labels, argument) if labels else []
        for argument, labels in given.items()
    )
    placed = [*positive, *negative, *rivals]
    if twice := [at for at in placed if placed.count(at) > 1]:
        raise InputError(
            f'"{classes.name(twice[0])}" is in more than one of `positive_class`, '
            "`negative_classes` and `competing_classes`. Keep it in one."
        )
    rest = [at for at in range(len(classes)) if at not in placed]
    if positive and len(rest) <= (not negative):
        return Sides(positive, negative or rest, "given", ["censored"], rivals)
    if negative and not positive and len(rest) == 1:
        return Sides(rest, negative, "not_negative", competing=rivals)
    if not (positive or negative):
        if names.CENSORING.fits(name):
            raise InputError(
                f"By its name, `{name}` may mark the censored and not the events. Set "
                f"`positive_class` to the label of the event: it has {classes.listing()}."
            )
        keys = [classes.keys[at] for at in rest]
        key = positive_of([*keys, usual_partner(keys[0]) or ""] if len(keys) == 1 else keys)
        if key in keys:
            event = rest.pop(keys.index(key))
            return Sides([event], rest, "inferred", ["censored"], rivals)
    raise InputError(
        f"`{name}` has {classes.listing()}. With `time`, say how each follow-up ended: the event "
        "in `positive_class`, the censored in `negative_classes`, and any other event that "
        "precludes it, such as death from another cause, in `competing_classes`."
    )


def sole_side(
    classes: Classes, positives: Sequence[str], negatives: Sequence[str], others: Collection[str]
) -> Sides | None:
    """If every row is plainly on one side. `others` are the labels of rows that are out."""
    everyone, keys = [*range(len(classes))], set(classes.keys)
    positive, negative = keys & keys_of(positives), keys & keys_of(negatives)
    if len(keys) > 1 and not (positives and negatives):
        return None
    partner = usual_partner(classes.keys[0])
    opposites = sorted(others) or ([partner] if partner else [])
    unnamed = opposites if len(opposites) == 1 else [f"not {classes.name(0)}"]
    if positive == keys and not negative:
        return Sides(everyone, [], "given", negatives or unnamed)
    if negative == keys and not positive:
        return Sides([], everyone, "given", positives or unnamed)
    if len(keys) > 1 or (positives and negatives):
        return None
    # A label that no row has may be a slip for the one that they all have.
    if named := keys_of(positives or negatives):
        if not any([key] == opposites or positive_of([*keys, key]) for key in named):
            return None
        if positives:
            return Sides([], everyone, "given", positives)
        return Sides(everyone, [], "not_negative", negatives)
    verdicts = {positive_of([*keys, other]) for other in opposites}
    if verdicts == keys:
        return Sides(everyone, [], "inferred", unnamed)
    if len(opposites) == 1 and verdicts == {*opposites}:
        return Sides([], everyone, "inferred", opposites)
    return None


def keys_of(labels: Sequence[str]) -> set[str]:
    return {key for label in labels for key in synonyms(label_key(label))}


def side_labels(classes: Classes, side: Sequence[int], absent: Sequence[str]) -> list[str]:
    return [*map(classes.name, side[:MOST_NAMED])] or [*map(wording.shown, absent)]


def side_names(classes: Classes, side: Sequence[int], absent: Sequence[str]) -> tuple[str, ...]:
    return tuple(map(classes.name, side) if side else map(wording.shown, absent))


def side_keys(classes: Classes, side: Sequence[int], named: Sequence[str]) -> set[str]:
    """With the named labels that only dropped rows hold."""
    return {classes.keys[at] for at in side} | (keys_of(named) - {*classes.keys})


def _named(name: str, classes: Classes, labels: Sequence[str], argument: str) -> list[int]:
    positions = {key: at for at, key in enumerate(classes.keys)}
    if len(classes) <= MOST_LISTED:  # a long label, as a message cut it
        positions |= {label_key(shown): at for at, shown in enumerate(classes.names())}
    found, unknown = set(), []
    for label in labels:
        keys = synonyms(label_key(label))
        if matches := [positions[key] for key in keys if key in positions]:
            found.add(matches[0])
        # "Grades 1 to 3" is sound though no row has grade 2, but an unknown word is a slip.
        elif number_in(label) is None and keys[0] not in classes.column.keys:
            unknown.append(label)
    if unknown or not found:
        raise InputError(
            f"`{argument}` names {wording.listing(map(wording.quoted, unknown or labels))}, which "
            f"no usable row of `{name}` has. It has {classes.listing()}."
        )
    return sorted(found)


def _undecided(name: str, classes: Classes) -> str:
    message = (
        f"`{name}` has {classes.listing()}. "
        "Set `positive_class` to the one that the score should detect"
    )
    if len(classes) == 2:
        return f"{message}."
    return (
        f"{message} (or a list), and `negative_classes` to those that it should not. If this is "
        "not the true outcome, change `column_mapping.actual`."
    )
