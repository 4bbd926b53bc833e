"""Simulates every default interval and test, and prints how often they are right."""

import argparse
import math
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np
import pandas as pd

from validation.studies import STUDIES, Covered, Study, Tested
from validation.worlds import WORLDS, World

GOALS = {"coverage": 0.93, "size": 0.065}
SMALLEST_CLASS = 20
# A world is said to miss its goal when it does so by this many standard errors of the simulation.
MARGIN = 2
LARGE_SAMPLE = 1000


def simulate(study: Study, world: World, share: float) -> list[dict[str, Any]]:
    """A row for each figure of the study."""
    samples = STUDIES[study] * share / (5 if world.negatives > LARGE_SAMPLE else 1)
    rng = np.random.default_rng([WORLDS.index(world), list(STUDIES).index(study)])
    findings: dict[str, list[Any]] = {}
    for _ in range(round(samples)):
        for finding in study(world, rng):
            findings.setdefault(finding.figure, []).append(finding)
    return [
        {"figure": figure, "world": world, "samples": len(found), **_summary(found)}
        for figure, found in findings.items()
    ]


def _summary(found: list[Any]) -> dict[str, Any]:
    if isinstance(found[0], Tested):
        return {
            "size": np.mean([each.p_value is not None and each.p_value < 0.05 for each in found])
        }
    if not isinstance(found[0], Covered):
        return {"bias": np.mean([each.error for each in found])}
    rows = [[*dict(each.found).values(), each.truth] for each in found]
    estimate, low, high, truth = np.array(rows, dtype=float).T
    # A missing end is an open one, and a missing interval claims nothing.
    coverage = np.mean(~((truth < low - 1e-9) | (truth > high + 1e-9)))
    errors, widths = pd.Series(estimate - truth), pd.Series(high - low)
    needed = errors.quantile(0.975) - errors.quantile(0.025)
    is_comparable = needed and not np.ptp(truth)
    return {"coverage": coverage, "width": widths.median() / needed if is_comparable else math.nan}


def table(results: pd.DataFrame, kind: str) -> str:
    goal, sign = GOALS[kind], 1 if kind == "coverage" else -1
    width = ["Width"] if kind == "coverage" else []
    lines = [
        ["Figure", "Mean", "Worst", "In the world", "Worlds that miss", *width, "Mean at 10+10"]
    ]
    lines.append(["---"] * len(lines[0]))
    for figure, rows in results.dropna(subset=kind).groupby("figure", sort=False):
        is_held = rows.world.map(lambda w: min(w.positives, w.negatives) >= SMALLEST_CLASS)
        held = rows[is_held]
        shortfall = sign * (goal - held[kind]) / np.sqrt(goal * (1 - goal) / held.samples)
        worst, misses = held.loc[shortfall.idxmax()], shortfall > MARGIN
        cells = [
            figure,
            f"{held[kind].mean():.3f}",
            f"{worst[kind]:.3f} of {worst.samples:,}",
            str(worst.world),
        ]
        cells += [f"{misses.sum()} of {len(held)}", *(_width(held) for _ in width)]
        lines.append([*cells, f"{rows[~is_held][kind].mean():.3f}"])
    return _markdown(lines)


def _width(rows: pd.DataFrame) -> str:
    known = rows.width.dropna()
    return f"{known.median():.2f}" if len(known) else ""


def bias_table(results: pd.DataFrame) -> str:
    rows = results.dropna(subset="bias")
    sizes = rows.world.map(lambda w: f"{w.positives}+{w.negatives}")
    means = rows.pivot_table("bias", sizes, "figure", sort=False)
    body = [[size, *(f"{bias:+.3f}" for bias in row)] for size, row in means.iterrows()]
    return _markdown([["Sizes", *means.columns], ["---"] * 4, *body])


def _markdown(lines: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def main() -> None:
    names = {study.__name__: study for study in STUDIES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=names, default=list(names))
    parser.add_argument("--share", type=float, default=1, help="of the usual number of samples")
    parser.add_argument("--csv", help="also write the figures of every world here")
    arguments = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        runs = [
            pool.submit(simulate, names[name], world, arguments.share)
            for name in arguments.only
            for world in WORLDS
        ]
        results = pd.DataFrame([row for run in runs for row in run.result()])
    if arguments.csv:
        results.to_csv(arguments.csv, index=False)
    for kind in results.columns.intersection(list(GOALS)):
        print(table(results, kind))
    if "bias" in results:
        print(bias_table(results))


if __name__ == "__main__":
    main()
