"""What the parsers of both commands share."""

import argparse
import re
from collections.abc import Sequence
from typing import NoReturn

from rocwise.core.command import flag_name
from rocwise.core.validation import suggest
from rocwise.core.workspace import CONNECTION_PREFIX
from rocwise.plugin import InputError


class Parser(argparse.ArgumentParser):
    """Takes no abbreviations, and raises InputError instead of exiting."""

    def __init__(self, command: str, description: str, usage: str | None = None) -> None:
        super().__init__(
            prog=f"rocwise {command}", usage=usage, description=description, allow_abbrev=False
        )

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}\nSee `{self.prog} --help`.")

    def parse(self, words: Sequence[str]) -> argparse.Namespace:
        parsed, unknown = self.parse_known_args(_with_negatives_attached(words))
        if unknown:
            # Only a flag's name is repeated: a stray value may be a URL with a password in it.
            flag = unknown[0].partition("=")[0]
            if not flag.startswith("--"):
                self.error("A value has no flag before it. Repeat a flag for each value of a list.")
            known = ["--help", *(flag_name(name.removeprefix("--")) for name in vars(parsed))]
            self.error(f"There is no flag {flag}.{suggest(flag, known)}")
        return parsed

    def add_connection_flag(self) -> None:
        self.add_argument(
            "--connection",
            action="append",
            default=[],
            metavar="NAME=URL",
            help=f"A database. {CONNECTION_PREFIX}<NAME> keeps its URL out of the process list.",
        )


def _with_negatives_attached(words: Sequence[str]) -> list[str]:
    """Before Python 3.14, argparse takes -1e-3 for a flag unless it follows an equals sign."""
    joined: list[str] = []
    for word in words:
        if joined and re.match(r"-\.?\d", word) and re.fullmatch(r"--[\w-]+", joined[-1]):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined
