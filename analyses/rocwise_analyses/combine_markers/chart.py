"""The AUC to expect beside its rival's, above the effect of each term."""

import math

from rocwise.plugin import Context, Estimate, wording
from rocwise_analyses.combine_markers.result import CombineMarkers, Term
from rocwise_analyses.shared.charts import forest, parts
from rocwise_analyses.shared.charts.parts import Spec

# The log of the largest ratio that an axis shows.
WIDEST = 50


def draw(result: CombineMarkers, context: Context) -> Spec:
    auc, added = result.auc, result.added
    rows = [("Panel, on new cases", auc.held_out_interval)]
    if added.rival:
        rival = "Baseline" if result.has_baseline else "Best marker"
        rows.append((f"{rival}, on new cases", Estimate(estimate=added.rival_auc)))
    rows.append(("Panel, apparent", Estimate(estimate=auc.apparent)))
    effects = [(label(term), for_one_spread(term)) for term in result.terms]
    title = f"{ratio_name(result)}, per SD or label"
    return parts.stacked(
        forest.forest(rows, "AUC", result.confidence, null=0.5),
        forest.forest(effects, title, result.confidence, null=1, style=wording.ratio, is_log=True),
    ) | {"title": {"text": f"Predicting {parts.elided(context.outcome, 44)}", "frame": "bounds"}}


def ratio_name(result: CombineMarkers) -> str:
    return "Hazard ratio" if result.model == "cox" else "Odds ratio"


def label(term: Term) -> str:
    return f"{term.name} vs {term.reference}" if term.reference else term.name


def for_one_spread(term: Term) -> Estimate:
    """So that terms in different units can share an axis."""
    figure = term.coefficient
    estimate, low, high = (
        math.exp(each * (term.spread or 1))
        if each is not None and abs(each) * (term.spread or 1) < WIDEST
        else None
        for each in (figure.estimate, figure.low, figure.high)
    )
    return Estimate(estimate=estimate, low=low, high=high)
