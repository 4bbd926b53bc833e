"""Connections: what they refuse, what they keep secret, and how they stop."""

import json
import os
import subprocess
import sys
import traceback
from dataclasses import replace
from pathlib import Path

import pytest

import rocwise
from rocwise.plugin import InputError
from rocwise.plugin.progress import listening

SECRET = "hunter2-s3cret"
USUAL = {"actual": "sick", "score": "risk"}


@pytest.fixture
def admin(postgres):
    import psycopg

    with psycopg.connect(postgres.url, autocommit=True) as connection:
        connection.execute("CREATE SCHEMA scratch")
        yield connection
        connection.execute("DROP SCHEMA scratch CASCADE")


@pytest.mark.parametrize(
    "table",
    [
        "",
        "cases; DROP TABLE cases",
        "(SELECT * FROM cases)",
        "other.many",
        "pg_catalog.pg_authid",
        "information_schema.tables",
        "parquet.`{folder}/cases.parquet`",
        "{folder}/cases.parquet",
    ],
)
def test_only_a_listed_table_can_be_named(lab, table):
    data = f"lab:{table.format(folder=lab.folder)}"
    assert "`lab` has no table" in lab.refusal("roc_curve", data, **USUAL)


def test_slips_are_explained(duckdb):
    assert "Did you mean `cases`" in duckdb.refusal("roc_curve", "lab:casse", **USUAL)
    assert "The connections are `lab`." in duckdb.refusal("roc_curve", "labs:cases", **USUAL)
    message = duckdb.refusal("roc_curve", "lab:cases", read_options={"sheet": "a"}, **USUAL)
    assert "does not apply to a database" in message


def refusal_of(lab, url):
    with pytest.raises(InputError) as refused:
        replace(lab, url=url).call("roc_curve", "lab:cases", **USUAL)
    assert SECRET not in "".join(traceback.format_exception(refused.value))
    return str(refused.value)


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        (f"nosuch://me:{SECRET}@/db", "could not be opened"),
        (f"duckdb://?password={SECRET}", "could not be opened"),
        (f"me:{SECRET}@db", "starts with its engine"),
        (f"sqlite://{SECRET}.db", "SQLite is not supported"),
    ],
)
def test_a_bad_url_is_not_repeated(duckdb, url, reason):
    assert reason in refusal_of(duckdb, url)


@pytest.mark.parametrize(
    ("scheme", "module", "extra"),
    [
        ("postgresql", "psycopg", "postgres"),
        ("pyspark", "ibis", "spark"),
        ("trino", "ibis", "databases"),
    ],
)
def test_a_missing_extra_is_named(duckdb, monkeypatch, scheme, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    assert f"needs the extra `{extra}`" in refusal_of(duckdb, f"{scheme}://me:{SECRET}@/db")


def test_postgres_out_of_reach(postgres, tmp_path):
    for url in (
        f"postgres://me:{SECRET}@/db?host={tmp_path}",
        f"{postgres.url}&user={SECRET}",
        f"{postgres.url}&{SECRET}",
    ):
        assert "Check that its server is up" in refusal_of(postgres, url)


def test_a_report_holds_no_credential(postgres):
    lab = replace(postgres, url=f"{postgres.url}&sslpassword={SECRET}")
    report = lab.call("roc_curve", "lab:cases", **USUAL)
    assert SECRET not in json.dumps(report.structured()) + report.text() + repr(lab.workspace)
    assert "--data lab:cases" in report.cards[-1].command


def test_even_a_view_that_writes_cannot(postgres, admin):
    admin.execute("CREATE SEQUENCE scratch.tally")
    admin.execute("CREATE VIEW scratch.v AS SELECT sick, nextval('scratch.tally') risk FROM cases")
    assert "ReadOnlySqlTransaction" in postgres.refusal("roc_curve", "lab:scratch.v", **USUAL)


def test_types_of_postgres_and_no_cache(postgres, admin):
    admin.execute(
        """
        CREATE TYPE scratch.state AS ENUM ('case', 'control');
        CREATE TABLE scratch."Odd.name" (sick scratch.state, risk numeric, site char(5), id uuid);
        INSERT INTO scratch."Odd.name" SELECT *, gen_random_uuid() FROM (VALUES
            ('case'::scratch.state, 0.1234567890123, 'a'), ('control', 0.1234567890122, 'a'),
            ('case', 'NaN', 'a'), ('control', 9, 'b'), ('control', 9, 'c')) AS given
        """
    )
    given = USUAL | {"cluster": "id", "filter": [{"column": "site", "op": "=", "value": "A"}]}
    report = postgres.call("roc_curve", "lab:scratch.Odd.name", **given)
    assert (report.values.auc.estimate, report.data.rows_dropped) == (1, {"missing risk": 1})

    admin.execute("""UPDATE scratch."Odd.name" SET risk = -risk""")
    assert postgres.call("roc_curve", "lab:scratch.Odd.name", **given).values.auc.estimate == 0


def test_any_type_of_postgres_can_be_described(postgres, admin):
    admin.execute(
        """
        CREATE MATERIALIZED VIEW scratch.zoo AS SELECT '{"a": 1}'::json j, '[1]'::jsonb jb,
            ARRAY[at, 2] list, '\\xff'::bytea bytes, at * interval '1 day' span, time '10:00' t,
            at::text::money price, point(at, 1) spot, '10.0.0.1'::inet net, at::smallint small,
            int4range(1, 3) between_, gen_random_uuid() token, '<a/>'::xml doc, B'10' bits
        FROM generate_series(1, 300) at
        """
    )
    columns = postgres.call("describe_data", "lab:scratch.zoo").columns
    assert [each.distinct for each in columns] == [
        1,
        1,
        300,
        1,
        300,
        1,
        300,
        300,
        1,
        300,
        1,
        300,
        1,
        1,
    ]


ODD = """
    SELECT *, {columns} FROM (VALUES (1, 3, '2024-03-01'), (0, 2, '2024-03-01'), (0, 4, '{far}'),
        (1, 1, '2020-01-01'), (0, 0, '-{far}')) AS given(sick, risk, written)
"""
ENDLESS = "CAST(written AS date) seen, CAST(written AS timestamptz) moment"


def assert_odd_columns_do_no_harm(lab, data):
    columns = {each.name: each for each in lab.call("describe_data", data).columns}
    assert (columns["odd"].missing, columns["odd"].distinct) == (0, 1)
    for column in {"seen", "moment"} & columns.keys():
        since = [{"column": column, "op": ">", "value": "2024-01-01"}]
        assert lab.call("roc_curve", data, filter=since, **USUAL).values.auc.estimate == 0.5
        on = [{"column": column, "op": "=", "value": "2024-03-01"}]
        assert lab.call("roc_curve", data, filter=on, **USUAL).values.auc.estimate == 1


def test_odd_columns_in_postgres(postgres, admin):
    admin.execute("CREATE TYPE mood AS ENUM ('calm')")
    columns = f"{ENDLESS}, 'calm'::mood odd, '1 day'::interval(3) span, '1'::interval year age"
    admin.execute(f"CREATE TABLE scratch.odd AS {ODD.format(columns=columns, far='infinity')}")
    assert_odd_columns_do_no_harm(postgres, "lab:scratch.odd")


def test_odd_columns_in_duckdb(duckdb, tmp_path):
    from duckdb import connect

    columns = f"{ENDLESS}, 'calm'::ENUM('calm') odd, union_value(a := 1) u, '1'::BIT b"
    with connect(tmp_path / "odd.duckdb") as connection:
        connection.execute(f"CREATE TABLE odd AS {ODD.format(columns=columns, far='infinity')}")
    assert_odd_columns_do_no_harm(replace(duckdb, url=f"duckdb://{tmp_path}/odd.duckdb"), "lab:odd")


def test_odd_columns_in_spark(spark):
    from pyspark.sql import SparkSession

    columns = "parse_json('[1]') odd, INTERVAL '1 2' DAY TO HOUR span"
    SparkSession.active().sql(f"CREATE VIEW other.odd AS {ODD.format(columns=columns, far='')}")
    try:
        assert_odd_columns_do_no_harm(spark, "lab:other.odd")
        assert spark.call("roc_curve", "lab:other.odd", **USUAL).data.rows_used == 5
    finally:
        SparkSession.active().sql("DROP VIEW other.odd")


@pytest.mark.parametrize("slashes", ["//", "///"])
def test_a_windows_drive_in_a_duckdb_url(duckdb, tmp_path, monkeypatch, slashes):
    """Elsewhere than on Windows, C: is a folder."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "C:").symlink_to(Path(duckdb.url.removeprefix("duckdb://")).parent)
    lab = replace(duckdb, url=f"duckdb:{slashes}C:/lab.duckdb")
    assert lab.call("roc_curve", "lab:cases", **USUAL).data.rows_read == 600


def test_a_slow_query_is_stopped_in_the_database(postgres, admin):
    admin.execute("CREATE VIEW scratch.slow AS SELECT sick, risk FROM cases, pg_sleep(600)")
    message = postgres.limited(database_seconds=0).refusal("roc_curve", "lab:scratch.slow", **USUAL)
    assert "ROCWISE_MAX_DATABASE_SECONDS" in message

    def cancel_once_asleep(_):
        if admin.execute("SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'").rowcount:
            raise KeyboardInterrupt

    # A query that ran on would hold its lock on the view.
    admin.execute("SET lock_timeout = '20s'; ALTER VIEW scratch.slow RENAME risk TO score")
    with listening(cancel_once_asleep), pytest.raises(KeyboardInterrupt):
        postgres.call("roc_curve", "lab:scratch.slow", actual="sick", score="score")
    admin.execute("DROP VIEW scratch.slow")


def test_a_second_spark_is_refused(spark):
    spark.call("describe_data", None)
    assert "only one Spark of its own" in refusal_of(spark, "pyspark://?spark.app.name=other")


def test_spark_started_by_rocwise_serves_no_page_and_logs_no_cell_or_secret(spark, tmp_path):
    view = "CREATE VIEW v AS SELECT id y, cast(concat('jo', 'an', id) AS double) s FROM range(2)"
    code = (
        "import rocwise; rocwise.run('describe_data'); from pyspark.sql import SparkSession;"
        "assert SparkSession.active().sparkContext.uiWebUrl is None;"
        f"SparkSession.active().sql({view!r}); rocwise.run('describe_data', data='lab:v')"
    )
    url = "pyspark://?spark.master=local&spark.driver.host=127.0.0.1"
    ended = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | {"ROCWISE_CONNECTION_LAB": f"{url}&spark.key={SECRET}"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert "did not answer a query" in ended.stderr
    assert not ended.stdout
    assert "joan" not in ended.stderr
    assert SECRET not in ended.stderr


def test_python_takes_connections_from_the_environment(duckdb, monkeypatch):
    monkeypatch.setenv("ROCWISE_CONNECTION_WARD", duckdb.url)
    assert rocwise.run("roc_curve", data="ward:cases", column_mapping=USUAL).data.rows_read == 600


def test_files_and_the_list_of_tools_need_no_ibis():
    code = (
        "import sys, rocwise; sys.modules['ibis'] = None; rocwise.run('describe_data');"
        "rocwise.run('describe_data', data='example:breast_cancer')"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stderr == b""
