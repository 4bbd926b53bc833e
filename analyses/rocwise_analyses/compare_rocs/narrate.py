"""The narrative of compare_rocs."""

from rocwise.plugin import Advice, Context, wording
from rocwise_analyses.compare_rocs.result import ComparedCurve, CompareRocs, Comparison
from rocwise_analyses.shared import methods, notices, regions, subgroups

MOST_NAMED = 3
WHICH_IS_NEW = Advice(
    "Which group is the standard followed only from their order. Name it in `reference`."
)


def narrate(result: CompareRocs, context: Context) -> list[str]:
    is_pair = result.n_curves == 2
    sentences = [
        *(_two(result, context) if is_pair else _many(result, context)),
        *notices.told(result.warnings, "identical_ranking", "perfect_separation"),
        *notices.told(result.warnings, "interpolated_rate", "sparse_region"),
        *notices.told(result.warnings, "large_sample_form", "undefined_subgroup"),
    ]
    if replicates := result.replicates:
        scope = (
            "new readers and new cases"
            if replicates.role == "reader"
            else "training on other cases"
        )
        sentences.append(
            f"These are means over {replicates.phrase}, and the test allows for {scope}."
        )
    if is_pair and result.measure == "auc":
        sentences += notices.told(result.warnings, "curves_cross")
    if result.subgroups:
        sentences.append(subgroup_verdict(result, context))
    if result.measure == "partial_auc":
        sentences.append(regions.BEFOREHAND)
    if result.margin and result.by_group and result.options.reference is None:
        sentences.append(WHICH_IS_NEW)
    return sentences


def subgroup_verdict(result: CompareRocs, context: Context) -> str:
    pair, figures = result.comparisons[0], {row.name: row.difference for row in result.subgroups}
    gap = f"the gap, {pair.first} minus {pair.second},"
    return subgroups.verdict(
        gap, result.heterogeneity, result.confidence, context, figures, result.options.style
    )


def test_name(result: CompareRocs, context: Context) -> str:
    delong = "DeLong-Obuchowski" if context.cluster else "DeLong"
    if context.weight or context.stratum:
        delong = "design-based"
    elif context.is_weighted:
        delong = "Blanche"
    name = {"delong": delong, "permutation": "Venkatraman", "jackknife": "jackknife"}.get(
        result.method, "bootstrap"
    )
    if result.margin and not result.options.conventional:
        name = "score"
    sides = "" if result.alternative == "two_sided" else "one-sided "
    if result.replicates:
        return sides + (
            "Obuchowski-Rockette test" if result.method == "readers" else "corrected t-test"
        )
    return f"{sides}{'paired' if result.paired else 'unpaired'} {name} test"


def _called(name: str, result: CompareRocs, context: Context) -> str:
    return f'{context.group} "{name}"' if result.by_group else name


def _two(result: CompareRocs, context: Context) -> list[str]:
    pair, options = result.comparisons[0], result.options
    style = wording.fine_enough(options.style, pair.difference)
    values = {curve.name: style(curve.value.estimate) for curve in result.curves}
    difference = wording.interval(pair.difference, options.style, result.confidence)
    figures = f"{values[pair.first]} against {values[pair.second]}, a difference of {difference}"
    test = f"{wording.p_value(pair.p_value)}, {test_name(result, context)}"
    verdict = f"For {context.outcome}, {_verdict(pair, result, context)}"
    if result.measure == "whole_curve":
        sentences = [f"{verdict} ({test}).", f"Their AUCs are {figures}."]
    elif pair.p_value is None:
        sentences = [f"{verdict}: {figures}."]
    else:
        sentences = [f"{verdict} ({test}): {figures}."]
    is_alike = notices.told(result.warnings, "identical_ranking")
    if pair.p_value is not None and not (result.n_significant or result.margin or is_alike):
        sentences.append("A large p-value is not evidence that they are equivalent.")
    if result.whole_auc and result.measure != "whole_curve":
        whole = result.whole_auc[0]
        sentences.append(
            f"Over the whole curve, the difference in AUC is {wording.interval(whole.difference)}, "
            f"{wording.p_value(whole.p_value)}."
        )
    if result.paired and not result.replicates:
        sentences.append(_pairing(result, context))
    return sentences


def _verdict(pair: Comparison, result: CompareRocs, context: Context) -> str:
    first, second = (_called(name, result, context) for name in (pair.first, pair.second))
    subject = result.options.subject
    if result.by_group:
        subject = f"{context.score.name} {subject}"
    if pair.p_value is None:
        return f"the {subject} cannot be tested between {first} and {second}"
    shows = "show" if result.n_significant else "do not show"
    if result.measure == "whole_curve":
        return f"the data {shows} that the ROC curves of {first} and {second} differ"
    if result.margin:
        if result.alternative == "less":
            first, second = second, first
        return (
            f"the data {shows} that {first} is non-inferior to {second} in {subject}, at a margin "
            f"of {wording.exact(result.margin)}"
        )
    if result.alternative == "two_sided" and not result.n_significant:
        return f"the data do not show that the {subject} differs between {first} and {second}"
    is_ahead = result.alternative == "greater"
    if result.alternative == "two_sided":
        is_ahead = (pair.difference.estimate or 0) > 0
    side = "higher" if is_ahead else "lower"
    return f"the data {shows} that the {subject} is {side} for {first} than for {second}"


def _pairing(result: CompareRocs, context: Context) -> str:
    if result.by_group:
        return f"Some values of {context.cluster} are in both groups, and the test allows for that."
    cases = methods.cases_phrase(context)
    if not context.scores[1:]:  # the table has a row for each case in each group
        cases = wording.count(context.n_clusters or 0, "case")
    return f"Both were measured on the same {cases}."


def _many(result: CompareRocs, context: Context) -> list[str]:
    options = result.options

    def described(curve: ComparedCurve) -> str:
        figure = wording.interval(curve.value, options.style, result.confidence)
        return f"{_called(curve.name, result, context)}, at {figure}"

    ranked = sorted(result.curves, key=lambda curve: curve.rank)
    things = "groups" if result.by_group else "scores"
    sentences = [
        f"Of {result.n_curves} {things} for {context.outcome}, the highest in {options.subject} is "
        f"{described(ranked[0])}, and the lowest is {described(ranked[-1])}."
    ]
    if result.omnibus and result.omnibus.p_value is not None:
        shows = "shows" if result.omnibus.p_value < 1 - result.confidence else "does not show"
        p = wording.p_value(result.omnibus.p_value)
        sentences.append(f"A joint test {shows} that they differ ({p}).")
    return [
        *sentences,
        _pairs(result, context),
        *_rivals(ranked[0].name, result),
        "The highest is flattered by having been picked.",
    ]


def _rivals(best: str, result: CompareRocs) -> list[str]:
    if result.alternative != "two_sided" or not result.n_significant:
        return []
    rivals = [
        pair.first if pair.second == best else pair.second
        for pair in result.comparisons
        if best in {pair.first, pair.second} and (pair.p_adjusted or 0) >= result.options.alpha
    ]
    named = wording.listing(rivals, "or", most=MOST_NAMED + 1)
    return [f"That does not tell {best} from {named}."] if rivals else []


def _pairs(result: CompareRocs, context: Context) -> str:
    finding = "non-inferiority" if result.margin else "a difference"
    opening = f"After Holm's adjustment, the {test_name(result, context)} shows {finding} in"
    total = wording.count(result.n_comparisons, "pair")
    if not result.n_significant:
        doubt = "" if result.margin else ", which does not make them equivalent"
        return f"{opening} none of the {total}{doubt}."
    tested = [pair for pair in result.comparisons if pair.p_adjusted is not None]
    clearest = sorted(tested, key=lambda pair: pair.p_value or 0)[: result.n_significant]
    named = [
        f"{pair.first} minus {pair.second}, {result.options.style(pair.difference.estimate)} "
        f"({wording.p_value(pair.p_adjusted)})"
        for pair in clearest[:MOST_NAMED]
    ]
    lead = ", most clearly" if result.n_significant > MOST_NAMED else ""
    return f"{opening} {result.n_significant:,} of the {total}{lead}: {'; '.join(named)}."
