"""Times every tool through each interface, and on the kinds of input that might be slow."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

import rocwise
from benchmarks import tables
from benchmarks.timing import ROCWISE, Server, median_seconds, print_table, seconds, shown

SMALL, MEDIUM, LARGE, HUGE = 113, 100_000, 1_000_000, 100_000_000
CRITERIA: list[dict[str, Any]] = [
    {"criterion": "min_sensitivity", "target": 0.9},
    {"criterion": "min_ppv", "target": 0.3},
]
# A label, the tool, how many scores it gets, and its options.
CALLS: list[tuple[str, str, int, dict[str, Any]]] = [
    ("", "roc_curve", 1, {}),
    ("", "optimal_cutoff", 1, {}),
    ("", "optimism_correct", 1, {}),
    ("", "partial_auc", 1, {}),
    ("", "compare_rocs", 2, {}),
    ("", "evaluate_cutoff", 1, {"cutoff": 0.5}),
    ("", "precision_recall", 1, {}),
    ("", "calibration", 1, {}),
    ("", "decision_curve", 2, {}),
    ("", "multiclass_auc", 1, {"class_order": [0, 1, 2]}),
    ("", "combine_markers", 3, {}),
    ("", "screen_markers", 10, {}),
    ("", "sample_size", 0, {"auc": 0.8, "other_auc": 0.75, "correlation": 0.5}),
]
VARIANTS: list[tuple[str, str, int, dict[str, Any]]] = [
    (", bootstrap", "roc_curve", 1, {"ci_method": "bootstrap"}),
    (", 20 scores", "compare_rocs", 20, {}),
    (", partial area", "compare_rocs", 2, {"measure": "partial_auc"}),
    (", one rate", "compare_rocs", 2, {"measure": "sensitivity_at_specificity", "at": 0.9}),
    *((f", {options['criterion']}", "optimal_cutoff", 1, options) for options in CRITERIA),
]
ROLES = {"count": "n", "cluster": "subject", "weight": "w", "time": "t"}
ROLES |= {role: role for role in ("stratum", "group", "fold", "reader", "amount", "baseline")}
KINDS: dict[str, Callable[..., pd.DataFrame]] = {
    "Plain": tables.plain,
    "1% positives": partial(tables.plain, prevalence=0.01),
    "Five levels": tables.five_levels,
    "Noise": partial(tables.plain, shift=0),
    "Separated": tables.separated,
    "Billions": tables.billions,
}


def _with(kind: Callable[..., pd.DataFrame], **columns: Any) -> Callable[..., pd.DataFrame]:
    return lambda rows, scores: kind(rows, scores=scores).assign(**columns)


DESIGNS: dict[str, Callable[..., pd.DataFrame]] = {
    "`cluster`": tables.clustered,
    "`weight`": tables.weighted,
    "`stratum`": _with(tables.weighted, stratum=lambda t: t.index % 20),
    "`time`": tables.followed,
    "`group` of 20": _with(tables.plain, group=lambda t: t.index % 20),
    "`fold`": _with(tables.plain, fold=lambda t: t.index % 10),
    "`reader`": _with(
        tables.clustered, reader=lambda t: t.index % 5, y=lambda t: t.y[5 * t.subject].array
    ),
    "`amount`": _with(tables.plain, amount=lambda t: 1 + t.index % 97),
    "`baseline`": _with(tables.plain, baseline=lambda t: t.index % 97),
}
# Each gives `y` and `s0` from the table of `steps`.
STEPS: dict[str, list[dict[str, Any]]] = {
    "`derive`": [{"derive": "s0", "as": "CASE WHEN a > 0.5 THEN ln(a / b) ELSE b END"}],
    "`join`": [{"join": "second.csv", "on": ["row"]}],
    "`stack`": [{"stack": ["a", "b"], "names_to": "marker", "values_to": "s0"}],
    "`spread`": [{"spread": "a", "by": "kind", "id": ["pair"]}],
    "`summarise`": [{"summarise": {"s0": "max(a)"}, "by": ["pair", "y"]}],
}


def prepared(tool: str, table: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table as the tool needs it, and its column mapping."""
    scores = [name for name in table if name[1:].isdigit()]
    mapping = {"actual": "y"} | ({"scores": scores} if scores[1:] else {"score": "s0"})
    mapping |= {role: name for role, name in ROLES.items() if name in table}
    if tool == "multiclass_auc":
        table = table.assign(y=table.y * (1 + table.y.cumsum() % 2))
    return table, mapping


def interfaces(folder: Path) -> None:
    def times(server: Server, tool: str, scores: int, options: dict[str, Any]) -> Iterator[float]:
        for rows in (SMALL, LARGE) if scores else (SMALL,):
            call = in_python = options
            if scores:
                table, mapping = prepared(tool, tables.plain(rows, scores=scores))
                path = folder / f"{tool}_{rows}.csv"
                table.to_csv(path, index=False)
                call = {"data": str(path), "column_mapping": mapping, **options}
                in_python = call | {"data": table}
            repeats = 15 if rows == SMALL else 1
            yield median_seconds([partial(rocwise.run, tool, **in_python)] * repeats)
            for chart in (False, True) if rows == SMALL else (True,):
                yield median_seconds(
                    [partial(server.call, tool, call | {"chart": chart})] * repeats
                )
            command = [*ROCWISE, "run", tool, "--json", "--arguments", json.dumps(call)]
            yield median_seconds([partial(subprocess.check_output, command)] * min(repeats, 3))

    small = [f"{SMALL} rows: Python", "MCP", "MCP, chart", "Command"]
    large = [f"{LARGE:,} rows: Python", "MCP, chart, first read", "Command"]
    with Server.warm(folder) as server:
        rows = ([f"`{tool}`", *map(shown, times(server, tool, *rest))] for _, tool, *rest in CALLS)
        print_table(["Tool", *small, *large], rows)


def timed(tool: str, table: pd.DataFrame, options: dict[str, Any]) -> str:
    table, mapping = prepared(tool, table)
    options = options | ({"horizon": 1} if "time" in mapping else {})
    if "amount" in mapping and tool == "optimal_cutoff":
        options |= {"criterion": "cost", "alarm_cost": 20}
    try:
        call = partial(rocwise.run, tool, data=table, column_mapping=mapping, **options)
        return shown(seconds(call))
    except rocwise.InputError as error:
        return "" if "does not take" in str(error) else "refused"


def by_kind(rows: int, kinds: dict[str, Callable[..., pd.DataFrame]], calls: list[Any]) -> None:
    timed("roc_curve", tables.clustered(SMALL, 1), {})  # imports
    found = (
        [
            f"`{tool}`{label}",
            *(timed(tool, kind(rows, scores=scores), options) for kind in kinds.values()),
        ]
        for label, tool, scores, options in calls
        if scores
    )
    print_table([f"{rows:,} rows, in Python", *kinds], found)


def inputs(_: Path) -> None:
    by_kind(LARGE, KINDS, CALLS + VARIANTS)


def roles(_: Path) -> None:
    by_kind(MEDIUM, DESIGNS, CALLS)


def steps(folder: Path) -> None:
    def times(server: Server, step: list[dict[str, Any]]) -> Iterator[float]:
        for rows in (SMALL + 1, LARGE):
            own = Path(tempfile.mkdtemp(dir=folder))
            table = tables.plain(rows, scores=2).rename(columns={"s0": "a", "s1": "b"})
            table = table.assign(row=table.index * 1009, pair=table.index // 2)
            table["kind"], table["y"] = ["s0", "s1"] * (rows // 2), table.y[2 * table.pair].array
            table.to_csv(own / "first.csv", index=False)
            second = table[["row"]].assign(s0=table.b).sample(frac=1, random_state=0)
            second.to_csv(own / "second.csv", index=False)
            placed = [
                each | ({"join": str(own / each["join"])} if "join" in each else {})
                for each in step
            ]
            call = {"data": str(own / "first.csv"), "prepare": placed, "chart": False}
            call["column_mapping"] = {"actual": "y", "score": "s0"}
            repeats = 7 if rows < LARGE else 1
            yield median_seconds([partial(rocwise.run, "roc_curve", **call)] * repeats)
            yield median_seconds([partial(server.call, "roc_curve", call)] * repeats)
            command = [*ROCWISE, "run", "roc_curve", "--json", "--arguments", json.dumps(call)]
            yield seconds(partial(subprocess.check_output, command))

    with Server.warm(folder) as server:
        found = ([name, *map(shown, times(server, step))] for name, step in STEPS.items())
        sizes = (f"{rows:,} rows: Python" for rows in (SMALL + 1, LARGE))
        columns = [each for size in sizes for each in (size, "MCP", "Command")]
        print_table(["`roc_curve` of a CSV, after", *columns], found)


def parquet(folder: Path) -> None:
    path, part = folder / "huge.parquet", 10_000_000
    with pq.ParquetWriter(path, pa.schema({"y": pa.int64(), "s0": pa.float64()})) as writer:
        for seed in range(HUGE // part):
            writer.write_table(pa.table(tables.plain(part, seed).to_dict("series")))
    call = {"data": path.name, "column_mapping": {"actual": "y", "score": "s0"}}
    with Server.warm(folder) as server:
        duration = shown(seconds(partial(server.call, "roc_curve", call)))
        found = [f"{HUGE:,}", duration, f"{server.peak_gigabytes():.1f} GB"]
    print_table(["Rows of Parquet", "`roc_curve` over MCP", "Peak memory"], [found])


def main() -> None:
    parts = {part.__name__: part for part in (interfaces, inputs, roles, steps, parquet)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    with tempfile.TemporaryDirectory() as folder:
        for name in parser.parse_args().only:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
