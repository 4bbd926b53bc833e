"""Sentences and citations that several methods paragraphs need."""

from rocwise.plugin import Context, wording
from rocwise_analyses.common import papers

RATE_INTERVALS = "Proportions have Wilson intervals, and likelihood ratios log intervals."
APPARENT = "A cutoff chosen on the data looks better there than it will on new cases."
TRAINED_HERE = "If the score comes from a model trained on these rows, every figure is too good."


def cases_phrase(context: Context) -> str:
    cases = f"{context.n_positive:,} positive and {context.n_negative:,} negative cases"
    if context.n_clusters is None:
        return cases
    return f"{cases} from {wording.count(context.n_clusters, 'cluster')}"


def resamples_phrase(resamples: int, context: Context) -> str:
    unit = f"of whole clusters ({context.cluster})" if context.cluster else "stratified by class"
    return f"{resamples:,} bootstrap resamples {unit}"


def assumptions(context: Context) -> list[str]:
    independence = "Cases are independent. If a subject has several rows, map `cluster`."
    if context.cluster:
        independence = f"Clusters ({context.cluster}) are independent of each other."
    return [independence, "The outcome is right, and was established without the score."]


def design_citations(context: Context) -> list[str]:
    return [
        *([papers.OBUCHOWSKI] if context.cluster else []),
        *([papers.WELCH] if context.group else []),
    ]
