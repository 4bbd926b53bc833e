"""From the cutoffs that a caller names to rules on the scores."""

from __future__ import annotations

import math
from dataclasses import dataclass

from rocwise.plugin import Context, InputError, Scale, find_label, wording
from rocwise_analyses import stats
from rocwise_analyses.evaluate_cutoff.options import Options
from rocwise_analyses.shared.trace import Cut, Trace

MOST_TESTS = 6
# By whether higher scores are meant, and whether the cutoff itself is left out.
SIGNS = {(True, False): ">=", (True, True): ">", (False, False): "<=", (False, True): "<"}


@dataclass(frozen=True, eq=False)
class Rule:
    trace: Trace
    # Which of the sample's scores it applies to.
    score: int
    # The caller's cutoff, on the scale of the curve.
    edge: float
    strict: bool

    @property
    def threshold(self) -> float:
        """The least score that is flagged."""
        return math.nextafter(self.edge, math.inf) if self.strict else self.edge

    @property
    def point(self) -> int:
        return int(self.trace.curve.points_of(self.threshold))

    @property
    def cut(self) -> Cut:
        return Cut(self.trace.number(self.edge), None, None, self.words(flagged=True))

    def words(self, flagged: bool) -> str:
        """The condition for being flagged, or for not being so."""
        scale = self.trace.scale
        is_higher, is_open = (scale.sign > 0) == flagged, self.strict == flagged
        if not scale.ordinal:
            return (
                f"{scale.name} {SIGNS[is_higher, is_open]} {wording.exact(scale.sign * self.edge)}"
            )
        side, level = "higher" if is_higher else "lower", self.trace.word(self.edge)
        if is_open:
            return f"{scale.name} is {side} than {level}"
        is_last = scale.sign * self.edge == (max if is_higher else min)(scale.words)
        return f"{scale.name} is {level}" + ("" if is_last else f" or {side}")


def rules_of(sample: stats.Sample, options: Options, context: Context) -> list[Rule]:
    """One rule; or that of each score; or several of one, such as to rule out and to rule in."""
    named = _named(options, len(context.scores))
    if named[1:] and context.group:
        raise InputError(
            "`group` goes with one score and one `cutoff`. For more within a subgroup, "
            "choose its rows with `filter`."
        )
    if not all(sample.cases) and (options.rule_in is not None or options.prevalence):
        raise InputError(
            f"`{context.actual}` has only one class here, which gives one rate of a `cutoff`. "
            "Zones and `prevalence` need both classes: leave them out, or check `filter`."
        )
    rules = []
    for score, argument, label in named:
        scale = context.scores[score]
        edge = scale.sign * _value(label, scale, argument)
        rules.append(Rule(Trace.of(sample, scale, score), score, edge, options.strict))
        _refuse_censored(rules[-1], argument)
    if options.rule_in is not None and rules[0].edge >= rules[1].edge:
        direction = context.score.direction
        raise InputError(
            f"With {direction} scores meaning positive, `rule_in` must be {direction} than "
            "`rule_out`. Swap them, or check `direction`."
        )
    if len({(rule.score, rule.edge) for rule in rules}) < len(rules):
        raise InputError("`cutoffs` names one twice. List each once.")
    return rules


def _named(options: Options, scores: int) -> list[tuple[int, str, str]]:
    """Each cutoff's score, argument and label."""
    if scores > MOST_TESTS:
        raise InputError(
            f"This tool takes at most {MOST_TESTS} `scores`, and got {scores}. Rank them with "
            "compare_rocs."
        )
    if options.cutoffs is not None and scores in {1, len(options.cutoffs)}:
        return [(at % scores, "cutoffs", label) for at, label in enumerate(options.cutoffs)]
    if scores > 1:
        raise InputError(f"Give `cutoffs`, with one entry for each score: {scores} in all.")
    given = {"cutoff": options.cutoff, "rule_out": options.rule_out, "rule_in": options.rule_in}
    return [(0, argument, label) for argument, label in given.items() if label is not None]


def _value(label: str, scale: Scale, argument: str) -> float:
    if scale.ordinal:
        return [*scale.words][find_label(label, [*scale.words.values()], argument)]
    try:
        if math.isfinite(number := float(label)):
            return number
    except ValueError:
        pass
    raise InputError(
        f"`{argument}` must be a plain, finite number in the units of `{scale.name}`, but got "
        f"{wording.quoted(label)}. `direction` and `strict` say which side of it is flagged."
    )


def _refuse_censored(rule: Rule, argument: str) -> None:
    """A result such as "<0.01" could lie on either side of a cutoff under 0.01."""
    trace, scale = rule.trace, rule.trace.scale
    for held, word in ({} if scale.ordinal else scale.words).items():
        is_floor = scale.sign * held == trace.curve.values[-1]
        # The least extreme value that the result may stand for: the limit only if it says so.
        nearest = scale.sign * held
        limit = math.nextafter(nearest, math.inf if is_floor else -math.inf)
        if set(word) & set("=≤≥"):
            nearest = limit
        if (nearest >= rule.threshold) == is_floor:
            raise InputError(
                f'`{scale.name}` holds results given only as "{word}", which may lie on either '
                f"side of the `{argument}` of {wording.exact(scale.sign * rule.edge)}. Choose one "
                f"on the measured side of {wording.exact(scale.sign * limit)}, or check its units."
            )
