"""Times rocwise beside its peers, in one run, and prints the ratios.

Needs R with pROC, riskRegression, rms, caTools and data.table, and the `bench` extra.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any
from unittest import mock

import pandas as pd
import polars as pl
import polars_ds
from sklearn.metrics import roc_auc_score

import rocwise
from benchmarks import tables
from benchmarks.timing import ROCWISE, Server, median_seconds, print_table, seconds, shown

RESAMPLES = 2000
# pROC is timed on fewer resamples where all would take minutes, and its time is scaled up.
PROC_RESAMPLES = {113: 2000, 10_000: 500, 100_000: 50, 1_000_000: 10}
ONE, TWO = {"actual": "y", "score": "s0"}, {"actual": "y", "scores": ["s0", "s1"]}
BARE_SERVER = (
    "from mcp.server import MCPServer; s = MCPServer('s'); s.tool('t')(lambda: 1); s.run()"
)

# The tool, its arguments, pROC's job, and the ratio wanted at each number of rows.
AGAINST_PROC = [
    ("optimal_cutoff", {}, "cutoff", {113: 20, 10_000: 50, 1_000_000: 2000}),
    ("optimism_correct", {}, "cutoff", {113: 15, 10_000: 40, 1_000_000: 1000}),
    ("partial_auc", {}, "partial", {10_000: 100, 1_000_000: 200}),
    ("compare_rocs", {"measure": "partial_auc"}, "paired_partial", {10_000: 100, 100_000: 100}),
    ("compare_rocs", {}, "delong", {1_000_000: 5}),
]
PROC_CALLS = {
    "cutoff": "ci.coords",
    "partial": "ci.auc",
    "paired_partial": "roc.test",
    "delong": "roc.test",
}

Row = list[str]


def row(work: str, rows: str, ours: float, peer: str, theirs: float, target: float) -> Row:
    ratio = theirs / ours
    verdict = f"{target:,g}x{'' if ratio >= target else ', missed'}"
    return [work, rows, shown(ours), peer, shown(theirs), f"{float(f'{ratio:.3g}'):,g}x", verdict]


def fresh_frames(rows: int, scores: int) -> Iterator[pd.DataFrame]:
    return (tables.plain(rows, seed, scores) for seed in range(9 if rows < 10**6 else 5))


def in_python(tool: str, rows: int, **options: Any) -> float:
    mapping = TWO if tool == "compare_rocs" else ONE
    run = partial(rocwise.run, tool, column_mapping=mapping, chart=False, **options)
    run(data=tables.plain(200, scores=2))  # imports
    frames = fresh_frames(rows, 2 if mapping is TWO else 1)
    return median_seconds(partial(run, data=frame) for frame in frames)


@cache
def in_proc(job: str, rows: int, folder: Path) -> float:
    path = folder / f"{rows}.csv"
    pl.from_pandas(tables.plain(rows, scores=2)).write_csv(path)
    command = ["Rscript", Path(__file__).with_name("proc.R"), job, path, str(PROC_RESAMPLES[rows])]
    once, each = map(float, subprocess.check_output(command).split())
    return once + RESAMPLES * each


def against_proc(folder: Path) -> Iterator[Row]:
    for tool, options, job, targets in AGAINST_PROC:
        for rows, target in targets.items():
            peer = f"pROC `{PROC_CALLS[job]}`"
            if job != "delong" and PROC_RESAMPLES[rows] < RESAMPLES:
                peer += f", scaled from {PROC_RESAMPLES[rows]}"
            work = f"`{tool}`" + {"paired_partial": ", partial area", "delong": ", DeLong"}.get(
                job, ""
            )
            ours = in_python(tool, rows, **options)
            yield row(work, f"{rows:,}", ours, peer, in_proc(job, rows, folder), target)


def in_r(script: str, table: pd.DataFrame, folder: Path, *arguments: str) -> float:
    pl.from_pandas(table).write_csv(path := folder / "table.csv")
    command = ["Rscript", Path(__file__).with_name(script), path, *arguments]
    return float(subprocess.check_output(command))


def with_weights(_: Path) -> Iterator[Row]:
    run = partial(rocwise.run, "roc_curve", column_mapping=ONE | {"weight": "w"}, chart=False)
    run(data=tables.weighted(200, 1))  # imports
    frames = [tables.weighted(1_000_000, 1, seed) for seed in range(5)]
    ours = median_seconds(partial(run, data=frame) for frame in frames)
    theirs = median_seconds(
        partial(roc_auc_score, each.y, each.s0, sample_weight=each.w) for each in frames
    )
    yield row(
        "`roc_curve` with weights", "1,000,000", ours, "scikit-learn, the AUC alone", theirs, 2
    )


def at_a_horizon(folder: Path) -> Iterator[Row]:
    def timed(tool: str, rows: int, times: int) -> float:
        run = partial(rocwise.run, tool, column_mapping=ONE | {"time": "t"}, horizon=1, chart=False)
        run(data=tables.followed(200, 1))  # imports
        frames = (tables.followed(rows, 1, seed) for seed in range(times))
        return median_seconds(partial(run, data=frame) for frame in frames)

    for rows, target in ((100_000, 3), (1_000_000, 5)):
        ours, theirs = (
            timed("roc_curve", rows, 5),
            in_r("follow_up.R", tables.followed(rows, 1), folder),
        )
        yield row(
            "`roc_curve` at a horizon",
            f"{rows:,}",
            ours,
            "`Score` and `concordance`",
            theirs,
            target,
        )
    for rows, times, limit in ((10_000, 5, 1), (1_000_000, 1, 60)):
        ours = timed("optimal_cutoff", rows, times)
        yield row("`optimal_cutoff` at a horizon", f"{rows:,}", ours, "its limit", limit, 1)


def many_markers(folder: Path) -> Iterator[Row]:
    def combined(table: pd.DataFrame) -> None:
        roles = {"actual": "y", "scores": [*table.columns[1:]]}
        rocwise.run("combine_markers", data=table, column_mapping=roles, chart=False)

    combined(tables.plain(200, scores=2))  # imports
    for rows, terms, resamples in ((300, 5, 2000), (10_000, 10, 200)):
        ours = median_seconds(partial(combined, each) for each in fresh_frames(rows, terms))
        theirs = in_r("markers.R", tables.plain(rows, scores=terms), folder, str(resamples))
        peer = "`rms::validate`" + f", scaled from {resamples}" * (resamples < RESAMPLES)
        yield row(f"`combine_markers`, {terms} terms", f"{rows:,}", ours, peer, theirs, 40)
    ours = seconds(partial(combined, tables.plain(10**6, scores=10)))
    yield row("`combine_markers`, 10 terms", "1,000,000", ours, "its limit", 60, 1)

    screen = partial(rocwise.run, "screen_markers", column_mapping={"actual": "y"}, chart=False)
    screen(data=tables.plain(200, scores=2))
    frames = [tables.wide(200, 20_000, seed) for seed in range(5)]
    ours = median_seconds(partial(screen, data=frame) for frame in frames)
    theirs = in_r("markers.R", frames[0], folder)
    yield row("`screen_markers`, 20,000 markers", "200", ours, "`caTools::colAUC`", theirs, 2)
    with mock.patch.dict(os.environ, ROCWISE_MAX_CACHE_BYTES="0"):
        ours = median_seconds([partial(screen, data=folder / "table.csv")] * 3)
    yield row("The same from a CSV", "200", ours, "its limit", 3, 1)


def against_polars(_: Path) -> Iterator[Row]:
    for rows, target in ((1_000_000, 1.5), (10_000_000, 2)):
        frames = map(pl.from_pandas, fresh_frames(rows, 1))
        query = polars_ds.query_roc_auc("y", "s0")
        theirs = median_seconds(partial(frame.select, query) for frame in frames)
        ours = in_python("roc_curve", rows)
        yield row("`roc_curve`", f"{rows:,}", ours, "polars-ds, the AUC alone", theirs, target)


def from_a_file(folder: Path) -> Iterator[Row]:
    rows = 10_000_000
    table, query = pl.from_pandas(tables.plain(rows)), polars_ds.query_roc_auc("y", "s0")
    for kind, scan, target in (("csv", pl.scan_csv, 2), ("parquet", pl.scan_parquet, 2.5)):
        getattr(table, f"write_{kind}")(path := folder / f"large.{kind}")
        call, ours, theirs = {"data": path.name, "column_mapping": ONE, "chart": False}, [], []
        for _ in range(5):
            with Server.warm(folder) as server:
                ours.append(seconds(partial(server.call, "roc_curve", call)))
                memory = server.peak_gigabytes()
            theirs.append(seconds(scan(path).select(query).collect))
        work = f"`roc_curve` over MCP, first call on a .{kind} (peak {memory:.2f} GB)"
        peer = f"polars' `{scan.__name__}` and polars-ds, the AUC alone"
        yield row(
            work, f"{rows:,}", statistics.median(ours), peer, statistics.median(theirs), target
        )


def long_resampling(_: Path) -> Iterator[Row]:
    ours = in_python("roc_curve", 10**6, ci_method="bootstrap")
    yield row("`roc_curve` by bootstrap", "1,000,000", ours, "its limit", 3, 1)
    cut = partial(rocwise.optimal_cutoff, "y", "s0", cluster="subject")
    cut(data=tables.clustered(200, 1))  # imports
    for rows, times, limit in ((100_000, 5, 0.5), (1_000_000, 1, 60)):
        ours = median_seconds([partial(cut, data=tables.clustered(rows, 1))] * times)
        yield row("`optimal_cutoff`, clusters of five", f"{rows:,}", ours, "its limit", limit, 1)


def preparing(folder: Path) -> Iterator[Row]:
    """With the cache off, so that every call reads its files."""
    rows, paths = 10_000_000, [folder / name for name in ("first.parquet", "second.parquet")]
    table = pl.from_pandas(tables.plain(rows, scores=2))
    table = table.with_columns(id=pl.int_range(rows), sparse_id=1009 * pl.int_range(rows))
    table.with_columns(ratio=pl.col("s0") / pl.col("s1")).write_parquet(paths[0])
    second = table.select("id", "sparse_id", ill="y").sample(fraction=1, shuffle=True, seed=0)
    second.write_parquet(paths[1])

    def timed(actual: str, score: str, *steps: dict[str, Any]) -> float:
        call = {"column_mapping": {"actual": actual, "score": score}, "prepare": steps}
        with mock.patch.dict(os.environ, ROCWISE_MAX_CACHE_BYTES="0"):
            work = partial(rocwise.run, "roc_curve", data=paths[0], chart=False, **call)
            return median_seconds([work] * 5)

    def with_polars(key: str) -> None:
        first, second = map(pl.scan_parquet, paths)
        first.join(second, key, "left").select("s0", "ill").collect()

    stored, ratio = timed("y", "ratio"), timed("y", "r", {"derive": "r", "as": "s0 / s1"})
    yield row(
        "`roc_curve` of a derived ratio", f"{rows:,}", ratio, "the ratio, stored", stored, 0.833
    )
    plain = timed("y", "s0")
    for key, kind in (("id", "serial numbers"), ("sparse_id", "other whole numbers")):
        ours = timed("ill", "s0", {"join": str(paths[1]), "on": [key]}) - plain
        theirs = median_seconds([partial(with_polars, key)] * 5)
        yield row(f"What a join by {kind} adds", f"{rows:,}", ours, "polars' join", theirs, 0.5)


def starting(folder: Path) -> Iterator[Row]:
    def until_listed(command: list[Any]) -> float:
        started: list[Server] = []
        duration = seconds(lambda: started.append(Server(command)))
        with started[0]:
            return duration

    commands = [*ROCWISE, "serve", "--data-dir", folder], [sys.executable, "-c", BARE_SERVER]
    times = [[until_listed(command) for command in commands] for _ in range(9)]
    ours, theirs = map(statistics.median, zip(*times, strict=True))
    yield row("Start to `tools/list`", "", ours, "a bare SDK server", theirs, 1 / 1.25)


def main() -> None:
    every_part = (
        against_proc,
        with_weights,
        at_a_horizon,
        many_markers,
        against_polars,
        from_a_file,
        long_resampling,
        preparing,
        starting,
    )
    parts = {part.__name__: part for part in every_part}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    chosen = parser.parse_args().only
    with tempfile.TemporaryDirectory() as folder:
        rows = (each for name in chosen for each in parts[name](Path(folder)))
        print_table(["Work", "Rows", "rocwise", "Peer", "Its time", "Ratio", "Target"], rows)


if __name__ == "__main__":
    main()
