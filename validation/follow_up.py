"""The same worlds and studies with follow-up: a positive has the event by a horizon of 1."""

import itertools
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy import optimize, stats

from rocwise.intake.follow_up import at_horizon
from rocwise.plugin import Cohort, FollowUp
from validation import power, studies
from validation.findings import Covered, Findings, Study, run
from validation.shapes import SHAPES
from validation.worlds import AUCS, World

# The events that a sample sees on average, and the true risk by the horizon.
SIZES = [(20, 0.1), (20, 0.35), (50, 0.2), (50, 0.5), (200, 0.3)]
CENSORED = [0.2, 0.4, 0.6]
# Of those without the event, in the worlds that have competing events.
COMPETING = 0.3
# The midpoints on which the mean chance of being censored is found.
MOMENTS = (np.arange(1000) + 0.5) / 1000


@dataclass(frozen=True)
class Followed(World):
    """`censored` is the share of all cases that is lost before the horizon."""

    censored: float = 0
    competing: float = 0

    def __str__(self) -> str:
        events = round(self.positives * _seen(self.prevalence, self.censored, self.competing))
        competing = ", competing" if self.competing else ""
        sizes = f"{events} events in {self.positives + self.negatives}"
        return f"{sizes}, {self.censored:.0%} censored{competing}, AUC {self.auc}, {self.shape}"

    def draw(
        self,
        rng: np.random.Generator,
        scores: tuple[World, ...] = (),
        groups: int = 0,
        fixed_sizes: bool = True,
    ) -> Cohort:
        """Higher scores have their event sooner. The rows of a cluster are censored together."""
        cohort = super().draw(rng, scores, groups, fixed_sizes)
        ill, rows = cohort.outcome, len(cohort.outcome)
        has_ended = ill | (rng.random(rows) < self.competing)
        # Uniform from 0 to 1, whatever the shape of the score.
        lateness = rng.normal(size=rows)
        ranks = stats.rankdata(cohort.scores[0][ill] + rng.normal(0, 1e-9, ill.sum()))
        lateness[ill] = 0.87 * lateness[ill] - 0.5 * stats.norm.ppf(ranks / (ill.sum() + 1))
        end = np.where(has_ended, stats.norm.cdf(lateness), 2)
        while True:  # a study that had nobody left at the horizon would not choose it
            lost = rng.exponential(1 / _rate(self.prevalence, self.censored, self.competing), rows)
            lost = lost if cohort.cluster is None else lost[cohort.cluster]
            time = np.minimum(end, lost).clip(max=1.5)
            follow_up = FollowUp(time, ill & (end <= lost), time < end)
            if (time > 1).any() and follow_up.had_event.any():
                break
        outcome, at = at_horizon(follow_up, "time", 1, None)
        sizes = {"n_positive": at.events, "n_negative": at.event_free + at.competing}
        context = replace(cohort.context, follow_up=at, **sizes)
        return replace(cohort, context=context, outcome=outcome, follow_up=follow_up)


@cache
def _rate(risk: float, censored: float, competing: float) -> float:
    """Of the exponential times of censoring."""
    ending = risk + (1 - risk) * competing

    def excess(rate: float) -> float:
        seen = ending * np.exp(-rate * MOMENTS).mean() + (1 - ending) * np.exp(-rate)
        return 1 - seen - censored

    return optimize.brentq(excess, 0, 20)


def _seen(risk: float, censored: float, competing: float) -> float:
    """The share of events that come before censoring."""
    return float(np.exp(-_rate(risk, censored, competing) * MOMENTS).mean())


def worlds(one_in: int) -> list[World]:
    """Each size, AUC and shape has one of the six ways of ending follow-up, in turn."""
    endings = [*itertools.product(CENSORED, (0, COMPETING))]
    numbered = itertools.product(*map(enumerate, (SIZES, AUCS, SHAPES)))
    chosen = [each for each in numbered if sum(at for at, _ in each) % one_in == 0]
    found: list[World] = []
    for ((_, (events, risk)), (_, auc), (_, shape)), ending in zip(
        chosen, itertools.cycle([endings[at] for at in (0, 3, 4, 1, 2, 5, 4)])
    ):
        positives = round(events / _seen(risk, *ending))
        found.append(Followed(positives, round(positives * (1 - risk) / risk), auc, shape, *ending))
    return found


@cache
def _true_concordance(world: World) -> tuple[float, float]:
    """Of a million cases."""
    scale = 10**6 // (world.positives + world.negatives)
    large = replace(world, positives=scale * world.positives, negatives=scale * world.negatives)
    found = run("roc_curve", large.draw(np.random.default_rng(0))).concordance
    return found.harrell.estimate, found.uno.estimate


def concordance(world: World, rng: np.random.Generator) -> Findings:
    cohort, truths = world.draw(rng, fixed_sizes=False), _true_concordance(world)
    for conventional, remark in ((False, ""), (True, ", `conventional`")):
        found = run("roc_curve", cohort, conventional=conventional).concordance
        for (name, figure), truth in zip(found, truths, strict=True):
            yield Covered(f"{name.capitalize()}'s concordance{remark}", figure, truth)


STUDIES = [
    Study(once, one_in, samples, worlds, "follow_up")
    for once, one_in, samples in [
        (studies.auc, 3, 250),
        (concordance, 7, 250),
        (studies.paired, 7, 250),
        (studies.non_inferiority, 9, 250),
        (studies.unpaired, 10, 250),
        (studies.risks_by_group, 12, 250),
        (studies.partial, 12, 250),
        (studies.regions, 12, 250),
        (studies.band, 12, 250),
        (studies.cutoff, 9, 250),
        (studies.cutoffs_of_groups, 12, 250),
        (studies.under_a_target, 11, 250),
        (studies.optimism, 9, 50),
        (studies.corrected_rates, 14, 250),
        (studies.fixed_cutoff, 7, 250),
        (studies.precision, 7, 250),
        (studies.risks, 7, 250),
        (power.power, 9, 50),
    ]
]
