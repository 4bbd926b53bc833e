"""What a call may read, where it may write, and how much it may ask for."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Self

from rocwise.plugin import InputError

REPORTS_FOLDER = "rocwise-reports"
CONNECTION_PREFIX = "ROCWISE_CONNECTION_"


@dataclass(frozen=True)
class Limits:
    file_bytes: int = 8 * 2**30
    files: int = 10_000
    rows: int = 200_000_000
    columns: int = 65_000
    inline_characters: int = 2_000_000
    resamples: int = 100_000
    cache_bytes: int = 2**29
    # What a worker may take to read a workbook, or a file of SPSS, Stata, SAS, R or Feather.
    reader_bytes: int = 4 * 2**30
    reader_seconds: int = 45
    # The rows of counts that a query may return, and how long a server waits for a database.
    database_rows: int = 1_000_000
    database_seconds: int = 45

    @staticmethod
    def variable(limit: str) -> str:
        """The environment variable that sets a limit."""
        return f"ROCWISE_MAX_{limit.upper()}"

    @classmethod
    def from_environment(cls) -> Self:
        given = {}
        for limit in fields(cls):
            variable = cls.variable(limit.name)
            if text := os.environ.get(variable):
                if not text.isdecimal():
                    raise InputError(f"{variable} must be a whole number, not {text!r}.")
                given[limit.name] = int(text)
        return cls(**given)

    def enforce(self, limit: str, amount: int, subject: str) -> None:
        """Refuse an amount past a limit; `subject` reads as in "The table's row count"."""
        if amount > getattr(self, limit):
            raise self.refusal(limit, subject)

    def refusal(self, limit: str, subject: str) -> InputError:
        return InputError(
            f"{subject} is past the limit of {getattr(self, limit):,}. Ask for less, or raise the "
            f"limit with the environment variable {self.variable(limit)} where rocwise runs."
        )


@dataclass(frozen=True)
class Workspace:
    data_dirs: tuple[Path, ...] = ()
    output_dir: Path | None = None
    # A server reads only under `data_dirs`. People at their own shell may name any file.
    confined: bool = True
    connections: Mapping[str, str] = field(default_factory=dict, repr=False)
    limits: Limits = field(default_factory=Limits.from_environment)

    @classmethod
    def local(cls) -> Self:
        """For Python and `rocwise run`: paths are relative to the working directory."""
        return cls((Path(),), Path(REPORTS_FOLDER), confined=False, connections=connections())


def connections(flags: Sequence[str] = ()) -> dict[str, str]:
    """Database URLs by lower-case name. A flag wins over the environment."""
    from_environment = [
        f"{variable.removeprefix(CONNECTION_PREFIX)}={url}"
        for variable in os.environ
        if variable.startswith(CONNECTION_PREFIX) and (url := os.environ[variable])
    ]
    found = {}
    for given in [*from_environment, *flags]:
        name, _, url = given.partition("=")
        # One letter would read as a Windows drive in `NAME:table`.
        if not (url and re.fullmatch(r"[A-Za-z]\w+", name)) or name.lower() == "example":
            raise InputError(
                f"Give a connection as --connection NAME=URL or {CONNECTION_PREFIX}<NAME>=URL. "
                "NAME is two or more letters, digits or underscores, and not `example`."
            )
        found[name.lower()] = url
    return found
