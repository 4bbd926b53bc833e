"""Every test that takes `lab` runs on DuckDB, and on each engine that the environment asks for."""

import gc
import os
import warnings
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from rocwise.core.workspace import Limits, Workspace
from rocwise.plugin import InputError
from rocwise.sources.databases.database import Database
from rocwise.tools.discovery import discover_tools
from tests.databases.tables import TABLES

TOOLS = discover_tools().tools
POSTGRES_TYPES = {
    pa.string(): "text",
    pa.bool_(): "boolean",
    pa.int64(): "bigint",
    pa.float64(): "double precision",
    pa.float32(): "real",
    pa.decimal128(8, 2): "numeric",
    pa.date32(): "date",
    pa.timestamp("us"): "timestamp",
    pa.timestamp("us", "UTC"): "timestamptz",
}


@dataclass(frozen=True)
class Lab:
    """The connection `lab`, beside a folder with the same tables as files."""

    url: str
    folder: Path
    limits: Limits = Limits()  # noqa: RUF009

    @property
    def workspace(self):
        return Workspace((self.folder,), connections={"lab": self.url}, limits=self.limits)

    def limited(self, **limits):
        return replace(self, limits=Limits(**limits))

    def call(self, tool, data, **given):
        roles = ("actual", "score", "scores", "group", "cluster", "count")
        roles += ("time", "weight", "stratum", "fold", "amount")
        mapping = {role: given.pop(role) for role in roles if role in given} or None
        return TOOLS[tool].call({"data": data, "column_mapping": mapping, **given}, self.workspace)

    def refusal(self, tool, data, **given):
        with pytest.raises(InputError) as refused:
            self.call(tool, data, **given)
        return str(refused.value)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """So that only one of the processes starts a Spark."""
    for item in items:
        if "spark" in item.name:
            item.add_marker(pytest.mark.xdist_group("spark"))


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    for name, table in TABLES.items():
        pq.write_table(table, folder / f"{name}.parquet")
    return folder


@pytest.fixture(scope="session")
def duckdb(folder, tmp_path_factory):
    import duckdb

    path = tmp_path_factory.mktemp("duckdb") / "lab.duckdb"
    with duckdb.connect(path) as connection:
        connection.execute("CREATE SCHEMA other")
        for name in TABLES:
            connection.execute(f"CREATE TABLE {name} AS FROM '{folder / name}.parquet'")
    return Lab(f"duckdb://{path}", folder)


@pytest.fixture(scope="session")
def postgres(folder):
    if not (url := os.environ.get("ROCWISE_TEST_POSTGRES")):
        pytest.skip("Set ROCWISE_TEST_POSTGRES to the URL of a PostgreSQL server made for tests.")
    import psycopg
    from psycopg import sql

    database = f"rocwise_test_{os.getpid()}"
    own_url = f"{url}{'&' if '?' in url else '?'}dbname={database}"
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {database}")
        with psycopg.connect(own_url) as connection:
            connection.execute("CREATE SCHEMA other")
            for name, table in TABLES.items():
                columns = (
                    f"{sql.Identifier(each.name).as_string()} {POSTGRES_TYPES[each.type]}"
                    for each in table.schema
                )
                connection.execute(f"CREATE TABLE {name} ({', '.join(columns)})")
                with connection.cursor().copy(f"COPY {name} FROM STDIN") as copy:
                    for row in table.to_pylist():
                        copy.write_row([*row.values()])
        yield Lab(own_url, folder)
        admin.execute(f"DROP DATABASE {database} WITH (FORCE)")


@pytest.fixture(scope="session")
def spark(folder, tmp_path_factory):
    if not os.environ.get("ROCWISE_TEST_SPARK"):
        pytest.skip("Set ROCWISE_TEST_SPARK=1, with the extra `spark` and a Java runtime.")
    from pyspark.sql import SparkSession

    settings = {
        "spark.master": "local[2]",
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("spark")),
    }
    session = SparkSession.builder.config(map=settings).getOrCreate()
    session.sql("CREATE SCHEMA other")
    for name in TABLES:
        session.read.parquet(f"{folder / name}.parquet").write.saveAsTable(name)
    yield Lab("pyspark://?spark.sql.shuffle.partitions=2", folder)
    session.stop()


@pytest.fixture(autouse=True)
def _sockets_of_spark(request):
    """PySpark leaves the socket of each result to the garbage collector."""
    if "spark" not in request.node.name:
        yield
        return
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "unclosed <socket", ResourceWarning)
        yield
        gc.collect()


@pytest.fixture(scope="session", params=["duckdb", "postgres", "spark"])
def lab(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def sizes(monkeypatch):
    """The rows that each query has brought back."""
    sizes, fetch = [], Database.fetch

    def measured(database, query):
        sizes.append(len(found := fetch(database, query)))
        return found

    monkeypatch.setattr(Database, "fetch", measured)
    return sizes
