"""Compares every figure that is not resampled with pROC's, on generated tables.

Needs R with pROC and jsonlite. With --save, it writes a few of the tables, aSAH, and pROC's
answers to tests/reference, where the tests find them without R.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import rocwise

TOLERANCE = 1e-9
TESTS = Path(__file__).parent.parent / "tests"
REGIONS = [("specificity", 0.9, 1), ("specificity", 0.55, 0.85), ("sensitivity", 0.7, 0.95)]


class Check(NamedTuple):
    figure: str
    ours: float | None
    theirs: float | None
    # Why the two may differ on this table, if they may.
    excuse: str = ""

    @property
    def gap(self) -> float:
        if self.ours is None or self.theirs is None:
            return 0 if self.ours is self.theirs else math.inf
        return abs(self.ours - self.theirs)


def generated(number: int, largest: int) -> pd.DataFrame:
    """Classes of 2 to `largest`, any strength, and scores that are unrounded or heavily tied."""
    rng = np.random.default_rng(number)
    sizes = np.exp(rng.uniform(np.log(2), np.log(largest), 2)).astype(int)
    y = np.repeat([1, 0], sizes)
    noise = rng.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], len(y))
    scores = noise * rng.uniform(0.5, 2) ** y[:, None] + y[:, None] * rng.uniform(-0.5, 2.5, 2)
    scores = scores.round(rng.choice([0, 1, 6]))
    scores[0] += np.ptp(scores, axis=0) == 0  # a constant score is refused
    direction = rng.choice(["higher", "lower"])
    a, b = scores.T if direction == "higher" else -scores.T
    site = 1 + np.arange(len(y)) % 2
    return pd.DataFrame({"y": y, "a": a, "b": b, "site": site, "direction": direction})


def checks(table: pd.DataFrame, proc: dict[str, Any]) -> Iterator[Check]:
    def run(tool: str, mapping: dict[str, Any] | None = None, **options: Any) -> Any:
        columns = {"actual": "y"} | (mapping or {"score": "a"})
        direction = table["direction"].iloc[0]
        return rocwise.run(
            tool,
            data=table,
            column_mapping=columns,
            direction=direction,
            keep_values=[*range(-9, 0), 8, 9],  # whole scores that may look like codes
            **options,
        ).values

    def pairs(figure: str, *ours: float | None, excuse: str = "") -> Iterator[Check]:
        theirs = proc.get(figure) or [None] * len(ours)
        return (Check(figure, *both, excuse) for both in zip(ours, theirs, strict=True))

    whole = run("roc_curve", ci_method="delong")
    yield from pairs("auc", whole.auc.estimate)
    yield from pairs("auc_se", whole.auc_se)
    certain = "" if whole.auc_se else "no interval of zero width"
    yield from pairs("auc_interval", whole.auc.low, whole.auc.high, excuse=certain)
    yield from pairs("mann_whitney", whole.mann_whitney_p)
    try:
        yield from pairs("binormal_auc", run("roc_curve", smooth="binormal").binormal.auc)
    except rocwise.InputError:
        yield from pairs("binormal_auc", None, excuse="no smoothing of one straight stretch")

    criteria = {"youden": {}, "closest_topleft": {}, "cost": {"cost_ratio": 3, "prevalence": 0.2}}
    for criterion, options in criteria.items():
        found = run("optimal_cutoff", criterion=criterion, resamples=100, **options)
        yield from _optima(criterion, found.optima, proc[criterion])

    regions = [
        run("partial_auc", focus=focus, range_low=low, range_high=high, resamples=100)
        for focus, low, high in REGIONS
    ]
    yield from pairs("partial_area", *(region.area.estimate for region in regions))
    for region, theirs in zip(regions, proc["mcclish"], strict=True):
        ours = region.standardized.estimate
        kept = "values under the diagonal are kept" if ours < 0.5 + TOLERANCE else ""
        yield Check("mcclish", ours, theirs, kept)

    both = {"scores": ["a", "b"]}
    for measure in ("sensitivity_at_specificity", "specificity_at_sensitivity"):
        found = run("compare_rocs", both, measure=measure, at=0.8, resamples=100)
        yield from pairs(measure, found.curves[0].value.estimate)
    paired = run("compare_rocs", both).comparisons[0]
    low, high = proc["paired_interval"]
    certain = "no interval of zero width" if low == high else ""
    yield from pairs("covariance", paired.covariance)
    yield from pairs("paired_statistic", paired.statistic, excuse=certain)
    yield from pairs("paired_p", paired.p_value, excuse=certain)
    capped = certain or ("a difference cannot pass 1" if max(-low, high) > 1 else "")
    yield from pairs(
        "paired_interval", paired.difference.low, paired.difference.high, excuse=capped
    )
    one_sided = run("compare_rocs", both, alternative="greater").comparisons[0]
    yield from pairs("one_sided_p", one_sided.p_value, excuse=certain)

    if "unpaired_p" in proc:
        sites = {"score": "a", "group": "site"}
        unpaired = run("compare_rocs", sites)
        is_flat = any(
            each.auc.estimate in {0, 1} or each.trace.curve.last == 1 for each in unpaired.curves
        )
        certain = "a separated group still varies" if is_flat else ""
        yield from pairs("unpaired_p", unpaired.comparisons[0].p_value, excuse=certain)


def _optima(criterion: str, points: list[Any], theirs: list[dict[str, Any]]) -> Iterator[Check]:
    ours = {(point.tp, point.fp): point for point in points}
    lost = "exact ties are all kept" if len(ours) > len(theirs) else ""
    yield Check(f"{criterion}_count", len(ours), len(theirs), lost)
    for row in theirs:
        point = ours.get((round(row["tp"]), round(row["fp"])))
        if point is None:
            yield Check(f"{criterion}_cutoff", None, row["tp"])
            continue
        yield Check(f"{criterion}_cutoff", point.midpoint, row["threshold"])
        if criterion != "cost":  # whose predictive values are at the given prevalence
            yield Check("predictive_values", point.ppv.estimate, row["ppv"])
            yield Check("predictive_values", point.npv.estimate, row["npv"])


def ask_proc(tables: dict[str, pd.DataFrame], folder: Path) -> dict[str, Any]:
    paths = folder / "proc_tables.csv", folder / "proc.json"
    pd.concat(tables, names=["table", None]).reset_index("table").to_csv(paths[0], index=False)
    subprocess.run(["Rscript", Path(__file__).with_name("proc.R"), *paths], check=True)
    return dict(json.loads(paths[1].read_text()))


def save_reference() -> None:
    asah = pd.read_csv(TESTS / "data" / "asah.csv")
    tables = {f"generated_{number}": generated(number, 40) for number in range(25)}
    for a, b in (("s100b", "ndka"), ("wfns", "age")):
        columns = {"y": (asah.outcome == "Poor") * 1, "a": asah[a], "b": asah[b]}
        site = 1 + (asah.gender == "Male")
        tables[f"asah_{a}"] = pd.DataFrame({**columns, "site": site, "direction": "higher"})
    ask_proc(tables, TESTS / "reference")


def report(count: int) -> bool:
    tables = {str(number): generated(number, 1000) for number in range(count)}
    with tempfile.TemporaryDirectory() as folder:
        proc = ask_proc(tables, Path(folder))
    gaps, excused, faults = defaultdict(list), defaultdict(set), Counter[str]()
    for name, table in tables.items():
        for check in checks(table, proc[name]):
            if check.gap > TOLERANCE and check.excuse:
                excused[check.excuse].add(name)
                continue
            gaps[check.figure].append(check.gap)
            if check.gap > TOLERANCE:
                faults[check.figure] += 1
                print(f"Table {name}: {check}", file=sys.stderr)
    print("| Figure | Compared | Largest difference |\n| --- | --- | --- |")
    for figure, found in gaps.items():
        print(f"| {figure} | {len(found):,} | {max(found):.0e} |")
    print("\n| Deliberate difference | Tables |\n| --- | --- |")
    for excuse, names in excused.items():
        print(f"| {excuse} | {len(names):,} |")
    return not faults


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=1000)
    parser.add_argument("--save", action="store_true")
    arguments = parser.parse_args()
    if arguments.save:
        save_reference()
    else:
        sys.exit(not report(arguments.tables))
