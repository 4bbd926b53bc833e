"""What differs between engines: how to connect for reading only, to fetch, and to interrupt."""

import re
from collections.abc import Callable
from threading import Lock
from typing import Any, ClassVar
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

import pyarrow as pa

from rocwise.plugin import InputError

CONNECT_SECONDS = 10
_BATCH_ROWS = 50_000
_WINDOWS_PATH = re.compile(r"/?([A-Za-z]:[/\\].*)")


class Engine:
    """Any backend of Ibis. It is sent nothing but SELECT and look-ups in its catalogue."""

    needs = "the extra `databases` of rocwise, and the extra of ibis-framework for its engine"
    remedy = "Check that its server is up, and the host, database, user and password in its URL."

    def __init__(self, url: str) -> None:
        import ibis

        self.backend = ibis.connect(url)

    def default_schema(self) -> str | None:
        return getattr(self.backend, "current_database", None)

    def schemas(self) -> list[str]:
        """Without the engine's own, which can hold credentials."""
        names: list[str] = getattr(self.backend, "list_databases", list)()
        own = {"information_schema", "mysql", "performance_schema", "sys", "system"}
        return sorted({n for n in names if n.lower() not in own and not n.startswith("pg_")})

    def tables(self, schema: str | None) -> list[str]:
        return sorted(self.backend.list_tables(database=schema))

    def table(self, name: str, schema: str | None) -> Any:
        """A column of a type that Ibis cannot read gets none, and is later cast to text."""
        from ibis.expr.datatypes import unknown

        compiler = type(self.backend).compiler

        def from_string(text: str, nullable: bool | None = None) -> Any:
            if text.lower().startswith("enum"):  # which Ibis takes for text, and would not cast
                return unknown
            return _type_or_unknown(compiler.type_mapper.from_string, text)

        mapper = type("Lenient", (compiler.type_mapper,), {"from_string": from_string})
        self.backend.compiler = type("Compiler", (type(compiler),), {"type_mapper": mapper})()
        return self.backend.table(name, database=schema and (schema,))

    def fetch(self, query: Any) -> pa.Table:
        return self.backend.to_pyarrow(query)

    def interrupt(self) -> None:
        """Stop the running query, from another thread. Ibis has no general way."""

    def close(self) -> None:
        self.backend.disconnect()


class Postgres(Engine):
    """One read-only transaction, so that all of a call's queries see the same rows."""

    needs = "the extra `postgres` of rocwise"

    def __init__(self, url: str) -> None:
        import ibis
        import psycopg

        settings: dict[str, Any] = {"connect_timeout": CONNECT_SECONDS}
        settings |= psycopg.conninfo.conninfo_to_dict(url) | {"client_encoding": "utf8"}
        self._connection = psycopg.connect(**settings)
        self._connection.read_only = True
        self._connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        self.backend = ibis.postgres.from_connection(self._connection)
        # Whatever the role's settings: floats with every digit, and backslashes as plain text.
        self._connection.execute(
            "SET LOCAL extra_float_digits = 3; SET LOCAL standard_conforming_strings = on"
        )
        # To compile the many branches of a binning query takes far longer than to run them.
        self._connection.execute(
            "SELECT set_config(name, 'off', true) FROM pg_settings WHERE name = 'jit'"
        )

    def tables(self, schema: str | None) -> list[str]:
        """Ibis leaves out materialized views."""
        found = self._connection.execute(
            "SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace "
            "WHERE nspname = %s AND relkind IN ('r', 'p', 'v', 'm', 'f') "
            "AND has_any_column_privilege(c.oid, 'SELECT')",
            [schema],
        )
        return sorted(name for (name,) in found)

    def fetch(self, query: Any) -> pa.Table:
        """Ibis would declare a cursor, for which PostgreSQL never scans in parallel."""
        cursor = self._connection.execute(self.backend.compile(query))
        row = pa.struct([(name, kind.to_pyarrow()) for name, kind in query.schema().items()])
        batches = iter(lambda: cursor.fetchmany(_BATCH_ROWS), [])
        parts = [pa.array([], row), *(pa.array(batch, row) for batch in batches)]
        return pa.Table.from_struct_array(pa.chunked_array(parts))

    def interrupt(self) -> None:
        self._connection.cancel_safe(timeout=1)

    def close(self) -> None:
        self._connection.close()


class Spark(Engine):
    """The URL's query holds Spark's settings. Each call has a session of its own."""

    needs = "the extra `spark` of rocwise"
    remedy = "Check that Java 17 or later is installed, and the settings in its URL."
    _started: ClassVar[set[str]] = set()
    _starting = Lock()

    def __init__(self, url: str) -> None:
        import ibis
        from pyspark.logger import PySparkLogger
        from pyspark.sql import SparkSession

        # Spark's logs go to our stderr, and quote the cell on which a query failed.
        PySparkLogger.getLogger("SQLQueryContextLogger").disabled = True
        quiet = {"spark.log.level": "OFF", "spark.ui.showConsoleProgress": "false"}
        # Its web UI would show the settings and each query's labels to anyone who asks.
        quiet["spark.ui.enabled"] = "false"
        given: dict[str, Any] = dict(parse_qsl(urlsplit(url).query))
        self._is_remote = "spark.remote" in given
        if self._is_remote:  # by Spark Connect, whose logs stay on the cluster
            self._session = SparkSession.builder.config(map=given).create()
        else:
            with self._starting:
                # Spark would ignore the second URL, and answer from the first one's tables.
                if self._started - {url}:
                    raise InputError(
                        "A process can hold only one Spark of its own, and another has started. "
                        "Run a server for each."
                    )
                shared = SparkSession.builder.config(map=quiet | given).getOrCreate()
                self._started.add(url)
            self._session, self._tag = shared.newSession(), str(uuid4())
            self._session.sparkContext.addJobTag(self._tag)
        # Else ${...} in a name or a label would be replaced before the query is parsed.
        own = {"spark.sql.variable.substitute": "false"}
        self.backend = ibis.pyspark.connect(self._session, **own)

    def table(self, name: str, schema: str | None) -> Any:
        import ibis
        from ibis.backends.pyspark.datatypes import PySparkType

        path = ".".join(f"`{part.replace('`', '``')}`" for part in (schema, name) if part)
        fields = self._session.table(path).schema
        types = {each.name: _type_or_unknown(PySparkType.to_ibis, each.dataType) for each in fields}
        return ibis.table(types, name=name, database=schema)

    def fetch(self, query: Any) -> pa.Table:
        """Ibis would go through pandas, which rounds long integers beside a null."""
        return self._session.sql(self.backend.compile(query)).toArrow()

    def interrupt(self) -> None:
        if self._is_remote:
            self._session.interruptAll()
        else:
            self._session.sparkContext.cancelJobsWithTag(self._tag)

    def close(self) -> None:
        """A Spark of our own takes seconds to start, so it stays up for the next call."""
        if self._is_remote:
            self._session.stop()


class DuckDB(Engine):
    needs = "the extra `duckdb` of rocwise"
    remedy = "Check the path in its URL, and that no program has the file open for writing."

    def __init__(self, url: str) -> None:
        import ibis

        parts = urlsplit(url)
        # Ibis would take /C:/data for a folder named C: on the current drive.
        if drive := _WINDOWS_PATH.fullmatch(parts.netloc + parts.path):
            settings = dict(parse_qsl(parts.query)) | {"read_only": True}
            self.backend = ibis.duckdb.connect(drive[1], **settings)
        else:
            self.backend = ibis.connect(url, read_only=True)

    def interrupt(self) -> None:
        self.backend.con.interrupt()


def _type_or_unknown(translate: Callable[[Any], Any], engine_type: Any) -> Any:
    from ibis.expr.datatypes import unknown

    try:
        return translate(engine_type)
    except Exception:  # Ibis raises errors of many kinds
        return unknown


_ENGINES = {"postgres": Postgres, "postgresql": Postgres, "pyspark": Spark, "duckdb": DuckDB}


def engine_for(url: str) -> type[Engine]:
    scheme, separator, _ = url.partition("://")
    if not separator or scheme == "file":
        raise InputError("A connection's URL starts with its engine, as in postgres://.")
    if scheme == "sqlite":
        raise InputError(
            "SQLite is not supported: its columns of numbers can hold words, which it would "
            "count as 0. Export the table to a file."
        )
    return _ENGINES.get(scheme, Engine)
