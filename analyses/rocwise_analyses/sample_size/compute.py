"""Finds the smallest study that meets the aim, and what a study of some size delivers."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction

from rocwise.plugin import Cohort, Estimate, InputError, Notice
from rocwise.plugin.options import SMALL_CLASS
from rocwise_analyses import stats
from rocwise_analyses.sample_size.options import MOST_CASES, RATES, Options
from rocwise_analyses.sample_size.result import Assumed, Obuchowski, SampleSize, Study, Weaker
from rocwise_analyses.stats.choices import AucMethod

# The positives and the negatives, with 0 for a class on which nothing depends.
Sizes = tuple[int, int]

# Other sizes, as multiples of the answer.
TABLED = [Fraction(quarters, 4) for quarters in (2, 3, 4, 5, 6, 8)]
DRAWN = [Fraction(twentieths, 20) for twentieths in range(5, 41)]


def compute(_: Cohort, options: Options) -> SampleSize:
    sizes = _given(options) if options.is_fixed else _needed(options)
    if detectable := _detectable(sizes, options) if options.seeks_auc else None:
        options = options.model_copy(update={"auc": detectable})
    is_pair, has_test = options.other_auc is not None, options.has_test
    tests_auc = has_test and not options.has_rates
    return SampleSize(
        **dict(_study(sizes, options)),
        aim=options.aim,
        assumed=Assumed(
            auc=options.auc,
            other_auc=options.other_auc,
            correlation=options.correlation if is_pair else None,
            margin=options.margin,
            prevalence=options.prevalence,
            confidence=options.confidence,
            alpha=round((1 - options.confidence) / (2 if options.margin else 1), 12)
            if has_test
            else None,
            one_sided=bool(options.margin or options.alternative == "one_sided")
            if has_test
            else None,
            wanted_power=options.power
            if detectable or (has_test and not options.is_fixed)
            else None,
            wanted_width=options.width,
            conventional=options.conventional,
            null_auc=options.null_auc if options.aim == "beat_null" else None,
            goals=options.goals,
        ),
        detectable_auc=detectable,
        if_weaker=_weaker(sizes, options) if tests_auc else None,
        power_if_subtype=_power_of_test(sizes, options, subtype=True) if tests_auc else None,
        obuchowski=_obuchowski(sizes, options),
        other_sizes=_multiples(sizes, TABLED, options),
        drawn=_multiples(sizes, DRAWN, options),
        warnings=_small(sizes, options),
    )


def _ratio(options: Options) -> Fraction | None:
    """Negatives for each positive. Without one, each rate's class is sized by itself."""
    if options.n_positive and options.n_negative:
        return Fraction(options.n_negative, options.n_positive)
    if options.prevalence:
        return 1 / stats.arrays.as_fraction(options.prevalence) - 1
    if options.controls_per_case:
        return stats.arrays.as_fraction(options.controls_per_case)
    return None if options.has_rates else Fraction(1)


def _given(options: Options) -> Sizes:
    positives, negatives = options.n_positive or 0, options.n_negative or 0
    if ratio := _ratio(options):
        positives = positives or math.ceil(negatives / ratio)
        negatives = negatives or math.ceil(positives * ratio)
    if positives < 2 and (options.sensitivity or not options.has_rates):
        raise InputError("This needs at least 2 positive cases. Give `n_positive`.")
    if negatives < 2 and (options.specificity or not options.has_rates):
        raise InputError("This needs at least 2 negative cases. Give `n_negative`.")
    return positives, negatives


def _needed(options: Options) -> Sizes:
    ratio = _ratio(options)
    if options.auc is None:
        positives, negatives = (_for_rate(name, options) for name in RATES)
        if ratio is None:
            return positives, negatives
        cases = max(Fraction(positives), negatives / ratio)
        return math.ceil(cases), math.ceil(cases * ratio)
    assert ratio is not None

    def is_enough(positives: int) -> bool:
        sizes = positives, math.ceil(positives * ratio)
        if min(sizes) < SMALL_CLASS:
            return False
        if options.width:
            return _fits(_intervals(sizes, options)["auc"], options)
        return _power(sizes, options) >= options.power

    positives = _smallest(is_enough, options)
    return positives, math.ceil(positives * ratio)


def _for_rate(name: str, options: Options) -> int:
    """With two goals, each has the root of the power, so that both are shown together."""
    study_size, rate, goals = stats.hypothesis.study_size, getattr(options, name), options.goals
    if not rate:
        return 0
    if goals and name not in goals:
        raise InputError(f"Give `{name}_goal` too, or leave out `{name}`.")

    def is_enough(size: int) -> bool:
        if goals:
            power = study_size.power_against_goal(
                rate, goals[name], size, options.tail, at_worst=True
            )
            return power ** len(goals) >= options.power
        return _fits(study_size.share_interval(rate, size, options.confidence), options)

    return _smallest(is_enough, options)


def _detectable(sizes: Sizes, options: Options) -> float:
    """The least AUC, in thousandths, that has the wanted power."""

    def is_enough(thousandths: int) -> bool:
        return (
            _power(sizes, options.model_copy(update={"auc": thousandths / 1000})) >= options.power
        )

    lowest = math.floor(1000 * max(0.5, options.null - (options.margin or 0)) + 1e-9) + 1
    if found := stats.hypothesis.study_size.smallest(is_enough, lowest, 999):
        return found / 1000
    raise InputError("No AUC has that `power` at this size. Raise `n_positive`, or lower `power`.")


def _fits(interval: stats.Interval, options: Options) -> bool:
    assert options.width is not None
    return interval.high - interval.low <= options.width


def _smallest(is_enough: Callable[[int], bool], options: Options) -> int:
    if size := stats.hypothesis.study_size.smallest(is_enough, SMALL_CLASS, MOST_CASES):
        return size
    remedy = (
        "Allow a greater `width`" if options.width else "Check the figures: the effect is minute"
    )
    raise InputError(f"That would take over {MOST_CASES:,} cases in a class. {remedy}.")


def _power(sizes: Sizes, options: Options) -> float:
    if goals := options.goals:
        return math.prod(
            stats.hypothesis.study_size.power_against_goal(
                getattr(options, name), goals[name], size, options.tail
            )
            for name, size in zip(RATES, sizes, strict=True)
            if name in goals
        )
    if options.conventional and (formula := _formula(sizes, options)):
        return formula.power(options.tail, sizes[0])
    return _power_of_test(sizes, options)


def _power_of_test(sizes: Sizes, options: Options, subtype: bool = False) -> float:
    assert options.auc is not None
    if pair := _pair(options):
        return pair._replace(subtype=subtype).power(sizes, options.tail)
    if options.aim == "beat_null":
        return stats.hypothesis.study_size.power_against_null(
            options.auc, options.null, sizes, options.tail, _auc_method(options), subtype
        )
    return stats.hypothesis.study_size.power_against_chance(
        options.auc, sizes, options.tail, subtype
    )


def _auc_method(options: Options) -> AucMethod:
    return "delong" if options.conventional else "delong_score"


def _pair(options: Options) -> stats.hypothesis.study_size.Pair | None:
    if not (options.auc and options.other_auc):
        return None
    aucs = options.auc, options.other_auc
    return stats.hypothesis.study_size.Pair(
        aucs, options.correlation, options.margin or 0, options.conventional
    )


def _intervals(sizes: Sizes, options: Options) -> dict[str, stats.Interval]:
    study_size, confidence = stats.hypothesis.study_size, options.confidence
    if pair := _pair(options):
        return {"difference": pair.interval(sizes, confidence)}
    if options.auc:
        return {
            "auc": study_size.auc_interval(options.auc, sizes, confidence, _auc_method(options))
        }
    rates = {"sensitivity": options.sensitivity, "specificity": options.specificity}
    return {
        name: study_size.share_interval(rate, size, confidence)
        for (name, rate), size in zip(rates.items(), sizes, strict=True)
        if rate
    }


def _study(sizes: Sizes, options: Options) -> Study:
    return Study(
        n_positive=sizes[0] or None,
        n_negative=sizes[1] or None,
        n_total=sum(sizes),
        power=_power(sizes, options) if options.has_test else None,
        # No interval was computed from data, so none has a method to record.
        intervals={
            name: Estimate.of(*each.figures) for name, each in _intervals(sizes, options).items()
        },
    )


def _multiples(sizes: Sizes, factors: list[Fraction], options: Options) -> list[Study]:
    def scaled(size: int, factor: Fraction) -> int:
        return max(min(size, 2), math.ceil(size * factor))

    found = {(scaled(sizes[0], factor), scaled(sizes[1], factor)) for factor in factors}
    return [_study(each, options) for each in sorted(found)]


def _weaker(sizes: Sizes, options: Options) -> Weaker:
    assert options.auc is not None
    is_behind = not options.margin and options.auc < (options.other_auc or 0)
    auc = options.auc + options.lead / (4 if is_behind else -4)
    return Weaker(auc=auc, power=_power(sizes, options.model_copy(update={"auc": auc})))


def _formula(sizes: Sizes, options: Options) -> stats.hypothesis.study_size.Formula | None:
    if options.auc is None or options.aim not in {"beat_chance", "compare"}:
        return None
    ratio = _formula_ratio(sizes, options)
    if options.other_auc is None:
        return stats.hypothesis.study_size.obuchowski_against_chance(options.auc, ratio)
    aucs = options.auc, options.other_auc
    return stats.hypothesis.study_size.obuchowski_difference(aucs, options.correlation, ratio)


def _formula_ratio(sizes: Sizes, options: Options) -> float:
    return sizes[1] / sizes[0] if options.is_fixed else float(_ratio(options) or 1)


def _obuchowski(sizes: Sizes, options: Options) -> Obuchowski | None:
    if (formula := _formula(sizes, options)) is None:
        return None
    if options.is_fixed:
        power = formula.power(options.tail, sizes[0])
        return Obuchowski(n_positive=sizes[0], n_negative=sizes[1], power=power)
    positives = formula.positives(options.tail, options.power)
    return Obuchowski(
        n_positive=positives,
        n_negative=positives * _formula_ratio(sizes, options),
        power=options.power,
    )


def _small(sizes: Sizes, options: Options) -> list[Notice]:
    used = options.auc or options.sensitivity, options.auc or options.specificity
    smallest = min(size for size, is_used in zip(sizes, used, strict=True) if is_used)
    if smallest < SMALL_CLASS:
        message = f"With only {smallest} cases in a class, these figures are rough."
        return [Notice(code="small_sample", message=message)]
    if smallest == SMALL_CLASS and not options.is_fixed:
        message = (
            f"No class is planned with under {SMALL_CLASS} cases, since tests and intervals are "
            "unreliable there."
        )
        return [Notice(code="smallest_size", message=message)]
    return []
