"""The narrative of sample_size."""

import math

from rocwise.plugin import Advice, Context, wording
from rocwise_analyses.sample_size.result import Assumed, SampleSize, Study
from rocwise_analyses.shared import notices

# Obuchowski's formula is mentioned if it is off by this share of the size, or this much power.
GAP_WORTH_TELLING = 0.03
# A quarter more cases narrows an interval by a tenth.
STEPS_THAT_PART_SIZES = 20

SUBJECTS = {
    "auc": "an AUC",
    "difference": "a difference",
    "sensitivity": "a sensitivity",
    "specificity": "a specificity",
}


def narrate(result: SampleSize, _: Context) -> list[str]:
    sentences = [
        _answer(result),
        *notices.told(result.warnings, "small_sample", "smallest_size"),
        *_pairing(result.assumed),
    ]
    if result.assumed.wanted_width:
        sentences.append(f"If it finds what is expected, it will report {_findings(result)}.")
        sentences.append("The width varies with the result: about half of studies get a wider one.")
    if weaker := result.if_weaker:
        sentences.append(
            f"If the AUC is in truth {wording.number(weaker.auc)}, the power is "
            f"{power_phrase(weaker.power)}."
        )
    if result.power_if_subtype is not None:
        sentences.append(
            "If a score is raised in only some of the positives, the power is "
            f"{power_phrase(result.power_if_subtype)}."
        )
    sentences += map(Advice, _against_formula(result))  # the method card has its figures too
    if result.assumed.prevalence:
        sentences.append(
            f"At a prevalence of {wording.level(result.assumed.prevalence)} the number in each "
            "class is a matter of chance, so enrol until both are reached."
        )
    return [*sentences, "Add to this for cases that will be lost."]


def size_phrase(study: Study) -> str:
    if study.n_positive and study.n_negative:
        return (
            f"{study.n_positive:,} positive and {study.n_negative:,} negative cases "
            f"({study.n_total:,} in all)"
        )
    return f"{study.n_total:,} {'positive' if study.n_positive else 'negative'} cases"


def heading(name: str) -> str:
    return "AUC" if name == "auc" else name.capitalize()


def level_phrase(assumed: Assumed) -> str:
    sides = "one-sided" if assumed.one_sided else "two-sided"
    return f"a {sides} test at the {wording.level(assumed.alpha or 0)} level"


def figure_style(name: str, result: SampleSize) -> wording.Formatter:
    """With the digits that tell the tabled sizes apart."""
    style = wording.number if name in {"auc", "difference"} else wording.percent
    figures = [study.intervals[name] for study in result.other_sizes]
    return wording.fine_enough(style, *figures, steps=STEPS_THAT_PART_SIZES)


def _answer(result: SampleSize) -> str:
    assumed, size = result.assumed, size_phrase(result)
    if result.detectable_auc:
        return (
            f"The least AUC that a study of {size} can detect is "
            f"{wording.exact(result.detectable_auc)}: "
            f"it has {power_phrase(result.power or 0)} power to show {_claim(assumed)}, in "
            f"{level_phrase(assumed)}."
        )
    if assumed.wanted_power:
        return (
            f"The study needs {size} to show {_claim(assumed)}, with "
            f"{wording.level(assumed.wanted_power)} power in {level_phrase(assumed)}."
        )
    if result.power is not None:
        return (
            f"A study of {size} has {power_phrase(result.power)} power to show "
            f"{_claim(assumed)}, in {level_phrase(assumed)}."
        )
    if assumed.wanted_width is None:
        return f"A study of {size} can expect to report {_findings(result)}."
    width = wording.exact(assumed.wanted_width)
    if result.aim == "rate_width":
        width = wording.level(assumed.wanted_width).replace("%", " percentage points")
    subjects = wording.listing(SUBJECTS[name] for name in result.intervals)
    return (
        f"The study needs {size} to estimate {subjects} with a "
        f"{wording.level(assumed.confidence)} interval about {width} wide."
    )


def _claim(assumed: Assumed) -> str:
    auc = wording.exact(assumed.auc or 0)
    if goals := [f"{name} is over {wording.level(goal)}" for name, goal in assumed.goals.items()]:
        return f"that {' and '.join(goals)}"
    if assumed.null_auc:
        return f"that an AUC of {auc} is over {wording.exact(assumed.null_auc)}"
    if assumed.other_auc is None:
        return f"that a score with an AUC of {auc} beats chance"
    other = wording.exact(assumed.other_auc)
    if assumed.margin:
        return (
            f"that a score with an AUC of {auc} trails one with {other} by less than "
            f"{wording.exact(assumed.margin)}"
        )
    return f"that scores with AUCs of {auc} and {other} differ"


def _findings(result: SampleSize) -> str:
    return wording.listing(
        f"{SUBJECTS[name]} of "
        f"{wording.interval(figure, figure_style(name, result), result.assumed.confidence)}"
        for name, figure in result.intervals.items()
    )


def _pairing(assumed: Assumed) -> list[str]:
    if assumed.correlation is None:
        return []
    if assumed.correlation:
        return [
            "Both scores are to be measured on every case, and to correlate at "
            f"{wording.exact(assumed.correlation)} within each class."
        ]
    return [
        "The scores are taken as uncorrelated; if measured on separate groups, each needs this "
        "size.",
        Advice(
            "If both are measured on the same cases, give `correlation`, which lowers the size."
        ),
    ]


def _against_formula(result: SampleSize) -> list[str]:
    formula, positives = result.obuchowski, result.n_positive
    if formula is None or positives is None or result.power is None or result.assumed.conventional:
        return []
    source = "Obuchowski's large-sample formula, which pROC uses, gives"
    if result.assumed.wanted_power is None or result.detectable_auc:
        if abs(formula.power - result.power) < GAP_WORTH_TELLING:
            return []
        return [f"{source} {power_phrase(formula.power)} power."]
    gap = math.ceil(formula.n_positive) / positives - 1
    if abs(gap) < GAP_WORTH_TELLING:
        return []
    verdict = "more than this model needs" if gap > 0 else "too few to rely on"
    return [f"{source} {wording.number(formula.n_positive, 1)} positive cases: {verdict}."]


def power_phrase(power: float) -> str:
    """No approximation can vouch for more nines than these."""
    return "over 99.9%" if power > 0.999 else wording.percent(power)
