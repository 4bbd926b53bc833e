"""Runs each tool in a database, past the row limit, beside the same table as Parquet.

    python -m benchmarks.warehouse ENGINE ROWS

ENGINE is `spark`, the URL of a Spark Connect server on this machine (sc://...), or that of a
PostgreSQL database in which a table `benchmark` may be made and dropped.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from benchmarks import tables
from benchmarks.timing import print_table, shown

PART = 1_000_000
TWO = {"scores": ["s0", "s1"]}
# A label, the tool, its roles, and the figure to compare.
CALLS = [
    ("", "roc_curve", {"score": "s0"}, "auc"),
    (", paired", "compare_rocs", TWO, "comparisons.0.difference"),
    (", paired, `cluster`", "compare_rocs", TWO | {"cluster": "unit"}, "comparisons.0.difference"),
    ("", "optimism_correct", {"score": "s0"}, "youden_j.corrected_interval"),
    ("", "precision_recall", {"score": "s0"}, "average_precision"),
    ("", "calibration", {"score": "s0"}, "slope"),
    ("", "decision_curve", TWO, "differences.0.difference.5"),
]
# In a process of its own, so that the peak is that of rocwise, without the engine or the set-up.
PROGRAM = """
import json, pathlib, sys, time, rocwise
from rocwise_analyses.shared import samples
samples.MOST_CLUSTERED_ROWS = 10**9
for tool, roles in json.loads(sys.argv[2]):
    start = time.perf_counter()
    report = rocwise.run(tool, data=sys.argv[1], column_mapping={"actual": "y"} | roles)
    peak = pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    print(json.dumps([time.perf_counter() - start, int(peak) * 1024 / 1e9, report.metrics()]))
"""


def parts(rows: int) -> Iterator[pa.Table]:
    for seed in range(rows // PART):
        table = tables.plain(PART, seed, scores=2)
        yield pa.table(table.assign(unit=seed * PART + table.index // 50).to_dict("series"))


@contextmanager
def loaded(engine: str, folder: Path) -> Iterator[tuple[str, str]]:
    """A URL at which the folder is the table `benchmark`, and any code that must run first."""
    if engine.startswith("postgres"):
        import psycopg

        with psycopg.connect(engine, autocommit=True) as connection:
            connection.execute("CREATE TABLE benchmark (y int, s0 float8, s1 float8, unit int8)")
            try:
                with connection.cursor().copy("COPY benchmark FROM STDIN CSV") as copy:
                    for path in sorted(folder.glob("*.parquet")):
                        text, plain = (
                            pa.BufferOutputStream(),
                            pyarrow.csv.WriteOptions(include_header=False),
                        )
                        pyarrow.csv.write_csv(pq.read_table(path), text, plain)
                        copy.write(memoryview(text.getvalue()))
                connection.execute("VACUUM ANALYZE benchmark")
                yield engine, ""
            finally:
                connection.execute("DROP TABLE benchmark")
        return
    from pyspark.sql import SparkSession

    create = f"CREATE TABLE benchmark USING parquet LOCATION '{folder}'"
    if engine != "spark":
        session = SparkSession.builder.remote(engine).create()
        session.sql(create)
        yield f"pyspark://?spark.remote={engine}", ""
        session.sql("DROP TABLE benchmark")
        return
    settings = {"spark.driver.memory": "4g", "spark.driver.host": "127.0.0.1"}
    settings |= {"spark.sql.shuffle.partitions": "8", "spark.sql.warehouse.dir": f"{folder}/_"}
    settings |= {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false"}
    start = f"SparkSession.builder.config(map={settings}).getOrCreate().sql({create!r})"
    yield "pyspark://", f"from pyspark.sql import SparkSession; {start}"


def answers(data: str, calls: list[Any], url: str = "", prologue: str = "") -> list[Any]:
    asked = json.dumps([(tool, roles) for _, tool, roles, _ in calls])
    printed = subprocess.check_output(
        [sys.executable, "-c", prologue + PROGRAM, data, asked],
        env=os.environ | {"ROCWISE_CONNECTION_LAB": url, "ROCWISE_MAX_CACHE_BYTES": "0"},
    )
    return [*map(json.loads, printed.splitlines())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("rows", type=int)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for at, part in enumerate(parts(given.rows)):
            pq.write_table(part, folder / f"{at:03}.parquet")
        with loaded(given.engine, folder) as (url, prologue):
            in_engine = answers("lab:benchmark", CALLS, url, prologue)
        in_files = answers(name, CALLS)

    def line(call: Any, ours: Any, exact: Any) -> list[str]:
        label, tool, _, figure = call
        (estimate, low, high), (true, true_low, true_high) = (
            [each[2][f"{figure}.{end}"] for end in ("estimate", "low", "high")]
            for each in (ours, exact)
        )
        errors = f"{abs(estimate - true):.1e}", f"{(high - low) / (true_high - true_low):.4f}"
        return [f"`{tool}`{label}", shown(ours[0]), shown(exact[0]), *errors]

    columns = [f"{given.rows:,} rows", "In the engine", "As Parquet", "Error", "Width of interval"]
    print_table(columns, map(line, CALLS, in_engine, in_files))
    print(f"\nPeak memory: {in_engine[-1][1]:.2f} GB; as Parquet, {in_files[-1][1]:.2f} GB")


if __name__ == "__main__":
    main()
