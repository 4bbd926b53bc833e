from pydantic import Field

from rocwise import plugin
from rocwise.plugin import wording


class Options(plugin.Options):
    share: float = Field(0.1, gt=0, le=1, description="The share of cases to flag.")


class Result(plugin.Result):
    share: float
    captured: float
    lift: float


def compute(cohort: plugin.Cohort, options: Options) -> Result:
    import numpy as np  # not at the top, where it would delay the server's start

    _, rank = np.unique(-cohort.oriented_scores()[0], return_inverse=True)
    count = np.ones(len(rank)) if cohort.count is None else cohort.count
    cases = np.r_[0, np.bincount(rank, count).cumsum()]
    hits = np.r_[0, np.bincount(rank, count * cohort.outcome).cumsum()]
    captured = np.interp(options.share, cases / cases[-1], hits / hits[-1])
    return Result(share=options.share, captured=captured, lift=captured / options.share)


def narrate(result: Result, context: plugin.Context) -> list[str]:
    return [
        f"The top {wording.level(result.share)} by {context.score.name} hold "
        f"{wording.percent(result.captured)} of the {context.positive} cases."
    ]


def cards(result: Result, context: plugin.Context) -> list[plugin.Card]:
    lift = plugin.Metric(label="Lift", value=wording.ratio(result.lift))
    reading = "Flagging cases at random has a lift of 1."
    return [
        plugin.MetricsCard(id="lift", title="Gain", interpretation=reading, metrics=[lift]),
        plugin.MethodCard(interpretation="Cases tied at the edge are flagged in proportion."),
    ]


analysis = plugin.Analysis(
    name="lift",
    title="Lift",
    description="How many of the positives are among the top-scoring share of cases.",
    roles=plugin.OneScore,
    options=Options,
    result=Result,
    compute=compute,
    narrate=narrate,
    cards=cards,
)
