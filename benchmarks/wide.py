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

SMALL, LARGE, HUGE = 113, 1_000_000, 100_000_000
CRITERIA: list[dict[str, Any]] = [
    {"criterion": "cost", "cost_ratio": 5},
    *({"criterion": name} for name in ("closest_topleft", "accuracy", "f1", "equal_rates")),
    *({"criterion": f"min_{rate}", "target": 0.9} for rate in ("sensitivity", "specificity")),
    {"criterion": "min_ppv", "target": 0.3},
    {"criterion": "min_npv", "target": 0.7},
    {"criterion": "max_flagged_share", "target": 0.1},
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
    (", whole curve", "compare_rocs", 2, {"measure": "whole_curve"}),
    *((f", {options['criterion']}", "optimal_cutoff", 1, options) for options in CRITERIA),
]
ROLES = {"count": "n", "cluster": "subject"}
KINDS: dict[str, Callable[..., pd.DataFrame]] = {
    "Plain": tables.plain,
    "1% positives": partial(tables.plain, prevalence=0.01),
    "Five levels": tables.five_levels,
    "Noise": partial(tables.plain, shift=0),
    "Separated": tables.separated,
    "Billions": tables.billions,
    "Clusters": tables.clustered,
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
            yield median_seconds([partial(rocwise.run, tool, **in_python)] * max(repeats, 3))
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


def inputs(_: Path) -> None:
    rocwise.run(
        "roc_curve", data=tables.plain(SMALL), column_mapping={"actual": "y", "score": "s0"}
    )  # imports

    def timed(tool: str, table: pd.DataFrame, options: dict[str, Any]) -> str:
        table, mapping = prepared(tool, table)
        try:
            return shown(
                seconds(partial(rocwise.run, tool, data=table, column_mapping=mapping, **options))
            )
        except rocwise.InputError:
            return "refused"

    rows = (
        [
            f"`{tool}`{label}",
            *(timed(tool, kind(LARGE, scores=scores), options) for kind in KINDS.values()),
        ]
        for label, tool, scores, options in CALLS + VARIANTS
        if scores
    )
    print_table([f"{LARGE:,} rows, in Python", *KINDS], rows)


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
    parts = {part.__name__: part for part in (interfaces, inputs, parquet)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    with tempfile.TemporaryDirectory() as folder:
        for name in parser.parse_args().only:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
