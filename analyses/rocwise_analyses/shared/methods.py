"""Writes a methods paragraph from the methods that a result has on record."""

from collections.abc import Iterator, Sequence
from typing import Any

from rocwise.plugin import Context, MethodCard, Model, Result, wording
from rocwise_analyses.shared import papers
from rocwise_analyses.shared.method_texts import TEXTS
from rocwise_analyses.stats.methods import Method

APPARENT = "A cutoff chosen on the data looks better there than it will on new cases."
TRAINED_HERE = "If the score comes from a model trained on these rows, every figure is too good."


def cases_phrase(context: Context) -> str:
    cases = f"{context.n_positive:,} positive and {context.n_negative:,} negative cases"
    if context.follow_up:
        cases = wording.count(context.n_cases, "case")
    if context.n_clusters is None:
        return cases
    return f"{cases} from {wording.count(context.n_clusters, 'cluster')}"


def resamples_phrase(resamples: int, context: Context) -> str:
    unit = f"of whole clusters ({context.cluster})" if context.cluster else "stratified by class"
    if (context.is_weighted or context.stratum) and not context.cluster:
        unit = "of cases"
    if context.stratum:
        unit += f" within strata ({context.stratum}), by Rao and Wu's method"
    if context.follow_up and context.follow_up.censored:
        unit += ", each with its own estimate of censoring"
    return f"{resamples:,} bootstrap resamples {unit}"


def assumptions(context: Context) -> list[str]:
    independence = "Cases are independent: no subject has several rows."
    if "fold" in context.variables:
        independence = "Cases are independent, and each is held out once in a run."
    if context.cluster:
        independence = f"Clusters ({context.cluster}) are independent of each other."
    found = [independence, "The outcome is right, and was established without the score."]
    if context.follow_up and context.follow_up.censored:
        found.append("Censoring is independent of the score, and of the outcome.")
    return found


def _survey_sentences(context: Context) -> list[str]:
    sentences = [f"Cases had the sampling weights in {context.weight}."] * bool(context.weight)
    if context.stratum:
        sentences.append(
            f"Variances are those of sampling with replacement within strata ({context.stratum})."
        )
    return sentences


def _horizon_sentences(context: Context) -> list[str]:
    if not (at := context.follow_up):
        return []
    competing = " or had a competing event first" * bool(at.competing)
    sentences = [
        f"Positives had the event by {at.moment()}, and negatives were event-free then{competing}."
    ]
    if at.censored:
        within = f", and estimated afresh within each {context.group}" * bool(context.group)
        sentences.append(
            "Each was weighted by the inverse of its Kaplan-Meier chance of not being censored. "
            f"Censoring was taken as independent of the score{within}."
        )
    return sentences


def card(
    result: Result,
    context: Context,
    opening: str,
    *,
    citations: Sequence[str] = (),
    closing: Sequence[str] = (),
    resamples: int = 0,
    **fields: Any,
) -> MethodCard:
    """`opening` says what was estimated, and `citations` are those of that and of `closing`."""
    used = set(recorded(result))
    texts = [TEXTS[method] for method in Method if method in used]
    blanks = {"resamples": resamples_phrase(resamples, context), "cluster": context.cluster}
    sentences = [
        opening,
        *_survey_sentences(context),
        *_horizon_sentences(context),
        *(text.sentence.format(**blanks) for text in texts),
        *closing,
    ]
    if pages := dict.fromkeys(f"docs/methods/{text.page}.md" for text in texts if text.page):
        sentences.append(
            f"The formulas of our own methods are in {wording.listing(pages)} of rocwise."
        )
    cited = [*citations, *(paper for text in texts for paper in text.citations)]
    cited += [papers.BLANCHE] if context.follow_up else []
    return MethodCard(
        interpretation=" ".join(sentences), citations=[*dict.fromkeys(cited)], **fields
    )


def recorded(node: Any) -> Iterator[str]:
    """The `methods` of a result, and of all that lies among its values."""
    if isinstance(node, Model):
        yield from getattr(node, "methods", ())
        shown = (name for name, field in type(node).model_fields.items() if not field.exclude)
        node = [getattr(node, name) for name in shown]
    if isinstance(node, list | dict):
        for each in node.values() if isinstance(node, dict) else node:
            yield from recorded(each)


def level_sentence(confidence: float) -> str:
    return f"Intervals are at {wording.level(confidence)}."
