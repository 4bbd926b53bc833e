"""The cards of screen_markers."""

from functools import partial

from rocwise.plugin import Card, ChartCard, Context, MethodCard, TableCard, wording
from rocwise_analyses.screen_markers import chart
from rocwise_analyses.screen_markers.result import ScreenMarkers
from rocwise_analyses.shared import methods, papers


def cards(result: ScreenMarkers, context: Context) -> list[Card]:
    rows = result.markers
    return [
        TableCard.of_columns(
            {
                "Marker": [row.name for row in rows],
                "Cases": [wording.count(row.n) for row in rows],
                "AUC": [wording.interval(row.auc) for row in rows],
                "False discovery rate": [
                    wording.p_value(row.q_value).replace("p", "q") for row in rows
                ],
                "Youden rule": [row.rule for row in rows],
                "Sensitivity": [wording.percent(row.sensitivity) for row in rows],
                "Specificity": [wording.percent(row.specificity) for row in rows],
            },
            id="markers",
            title=(
                f"The best {len(rows)} of {result.n_markers:,}"
                if result.n_markers > len(rows)
                else "Markers by AUC"
            ),
            interpretation="Every figure is apparent, and flatters those at the top.",
            key=True,
            export=result.ranked.export,
        ),
        ChartCard(
            id="screen_chart",
            title="The markers against chance",
            interpretation="Each AUC is in the direction that was found, so none is under 0.5.",
            spec=partial(chart.draw, result, context),
        ),
        _method(result, context),
    ]


def _method(result: ScreenMarkers, context: Context) -> MethodCard:
    test = "the Mann-Whitney test, corrected for ties and continuity"
    if context.cluster or context.is_weighted:
        test = "a two-sided rank test that takes the weights and clusters as the AUC does"
    return methods.card(
        result,
        context,
        f"Each of {result.n_markers:,} markers was judged on the cases that have it, in the "
        f"direction that they show, and tested against chance by {test}. False discovery rates "
        f"are Benjamini and Hochberg's. {methods.level_sentence(result.confidence)}",
        closing=[
            "Markers were compared with the best by one-sided paired tests, with Bonferroni's "
            "allowance for all that could have led. The choice of the best marker and of its "
            f"direction was repeated in {wording.count(result.repeats, 'run')} of "
            f"{result.folds}-fold cross-validation."
        ],
        citations=[papers.MANN, papers.BENJAMINI, papers.YOUDEN],
        assumptions=[*methods.assumptions(context), "A marker's gaps tell nothing of its value."],
        limits=[
            "An interval is for one marker named beforehand, and does not allow for its rank.",
            "A panel of markers picked here must be judged on other cases.",
        ],
    )
