"""One call's use of a database: it can be cancelled, and its faults repeat no credential."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar, cast

import pyarrow as pa

from rocwise.core.validation import suggest
from rocwise.core.workspace import Workspace
from rocwise.plugin import InputError, checkpoint, wording
from rocwise.sources.databases.engines import Engine, engine_for

T = TypeVar("T")

_POLL_SECONDS = 0.1
_NOT_ANSWERED = "Check that the table can be read by this user; the database's log says more."


class Database:
    """The driver works in a thread of its own, while the call's thread keeps watch."""

    _engine: Engine | None = None

    def __init__(self, name: str, workspace: Workspace) -> None:
        self.name = name
        self._workspace = workspace
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._start = time.monotonic()

    def table_names(self) -> list[str]:
        """As `data` gives them after the colon."""
        default = self._ask(lambda engine: engine.default_schema())
        names = self._tables(default)
        for schema in self._ask(lambda engine: engine.schemas()):
            if schema != default:
                names += [f"{schema}.{name}" for name in self._tables(schema)]
        return names

    def table(self, given: str) -> Any:
        """Only names from the engine's own lists go back to it, never the caller's text."""
        default = self._ask(lambda engine: engine.default_schema())
        places = {name: (default, name) for name in self._tables(default)}
        for schema in self._ask(lambda engine: engine.schemas()) if "." in given else ():
            if given.casefold().startswith(f"{schema}.".casefold()):
                places |= {f"{schema}.{name}": (schema, name) for name in self._tables(schema)}
        home, name = places[self._match(given, [*places])]
        return self._ask(lambda engine: engine.table(name, home))

    def fetch(self, query: Any) -> pa.Table:
        return self._ask(lambda engine: engine.fetch(query))

    def close(self) -> None:
        # In the driver's thread, after whatever it is still doing.
        self._thread.submit(lambda: self._engine.close() if self._engine else None)
        self._thread.shutdown(wait=False)

    def _tables(self, schema: str | None) -> list[str]:
        return self._ask(lambda engine: engine.tables(schema))

    def _match(self, given: str, names: Sequence[str]) -> str:
        alike = [name for name in names if name.casefold() == given.casefold()]
        if given in alike or len(alike) == 1:
            return given if given in alike else alike[0]
        raise InputError(
            f"The connection `{self.name}` has no table {wording.quoted(given)} that can be read."
            f"{suggest(given, names)} describe_data without `data` lists the tables."
        )

    def _ask(self, question: Callable[[Engine], T]) -> T:
        if self._engine is None:
            url = self._workspace.connections[self.name]
            kind = engine_for(url)
            self._wait(lambda: self._connect(kind, url), "could not be opened", kind.remedy)
        engine = cast(Engine, self._engine)
        return self._wait(lambda: question(engine), "did not answer a query", _NOT_ANSWERED)

    def _connect(self, kind: type[Engine], url: str) -> None:
        try:
            self._engine = kind(url)
        except ImportError:
            raise InputError(
                f"The connection `{self.name}` needs {kind.needs}. Install that where rocwise runs."
            ) from None

    def _wait(self, work: Callable[[], T], failure: str, remedy: str) -> T:
        future = self._thread.submit(work)
        try:
            while not wait([future], _POLL_SECONDS).done:
                checkpoint()
                self._mind_the_time()
        finally:
            if self._engine and not future.done():
                with suppress(Exception):  # the reason for stopping matters more
                    self._engine.interrupt()
        error = future.exception()
        if error is None or isinstance(error, InputError | MemoryError):
            return future.result()
        # Only the type: a driver's message can quote the URL, a password or a cell.
        raise InputError(
            f"The connection `{self.name}` {failure} ({type(error).__name__}). {remedy}"
        )

    def _mind_the_time(self) -> None:
        # A server's client gives up after a minute. People at their own shell may wait.
        if self._workspace.confined:
            seconds = int(time.monotonic() - self._start)
            subject = f"The time that `{self.name}` takes, in seconds,"
            self._workspace.limits.enforce("database_seconds", seconds, subject)
