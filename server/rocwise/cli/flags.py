"""A tool's input schema as flags, and what was typed as the tool's arguments."""

import argparse
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rocwise.core.command import MAPPING, OWN_FLAGS, flag_name
from rocwise.core.schema import Schema
from rocwise.plugin import InputError


@dataclass(frozen=True)
class Flag:
    name: str
    schema: Schema
    is_role: bool = False

    @property
    def spelling(self) -> str:
        return flag_name(self.name)

    @property
    def items(self) -> Schema | None:
        """The schema of one item, if the flag can be repeated to make a list."""
        choices = self.schema.get("anyOf", [self.schema])
        return next(
            (each.get("items", {}) for each in choices if each.get("type") == "array"), None
        )

    @property
    def one(self) -> Schema:
        """The schema of what follows the flag."""
        return self.items or self.schema

    @property
    def is_text(self) -> bool:
        """Labels count as text, so that "007" and "1e3" arrive as they were typed."""
        return any(each.get("type") == "string" for each in self.one.get("anyOf", [self.one]))

    def declare(self, add_argument: Callable[..., object]) -> None:
        words = [self.schema.get("description", "")]
        if choices := self.one.get("enum"):
            words.append(f"One of: {', '.join(map(str, choices))}.")
        if keys := self.one.get("properties"):
            words.append(f"Keys: {', '.join(keys)}.")
        if self.items is not None:
            words.append("Repeat for several.")
        is_switch = self.schema.get("type") == "boolean"
        add_argument(
            self.spelling,
            dest=self.spelling,
            action="append",
            nargs="?" if is_switch else None,
            const="true" if is_switch else None,
            metavar=self._metavar(),
            help=" ".join(words).replace("%", "%%"),
        )

    def value(self, typed: list[str]) -> Any:
        values = [text if self.is_text else self._decoded(text) for text in typed]
        if self.items is None:
            if len(values) > 1:
                raise InputError(f"{self.spelling} takes one value here. Give it once.")
            return values[0]
        is_whole_list = isinstance(values[0], list) and self.items.get("type") != "array"
        return values[0] if is_whole_list and len(values) == 1 else values

    def _decoded(self, text: str) -> Any:
        if self.one.get("type") == "object":
            return from_json(text, self.spelling)
        try:
            return from_json(text, self.spelling)
        except InputError:
            return text  # validation reads ".5", and words the fault in anything else

    def _metavar(self) -> str:
        if self.is_role:
            return "COLUMN"
        if self.is_text:
            return "TEXT"
        names = {"boolean": "true|false", "integer": "N", "number": "X"}
        return names.get(self.one.get("type", ""), "JSON")


def declare(parser: argparse.ArgumentParser, schema: Schema) -> list[Flag]:
    """Add a flag for each column role and each other argument.

    What would clash with another flag gets none, and is given through --arguments.
    """
    options = dict(schema["properties"])
    roles = options.pop(MAPPING, {}).get("properties", {})
    flags = [Flag(name, each, is_role=True) for name, each in roles.items() if name not in options]
    flags += [Flag(name, each) for name, each in options.items() if name not in roles]
    flags = [flag for flag in flags if flag.name not in OWN_FLAGS]
    columns, others = parser.add_argument_group("columns"), parser.add_argument_group("arguments")
    for flag in flags:
        flag.declare((columns if flag.is_role else others).add_argument)
    return flags


def arguments(flags: list[Flag], parsed: argparse.Namespace, given: Any) -> dict[str, Any]:
    """Join the flags that were typed to the arguments that were `given` as JSON."""
    if not isinstance(given, dict) or not isinstance(given.get(MAPPING, {}), dict):
        raise InputError(f"--arguments takes a JSON object, in which `{MAPPING}` is an object too.")
    typed = {flag.name: texts for flag in flags if (texts := getattr(parsed, flag.spelling))}
    if len(typed.get("score", [])) > 1 and any(flag.name == "scores" for flag in flags):
        if "scores" in typed:
            raise InputError("Name the scores with either --score or --scores, not both.")
        typed["scores"] = typed.pop("score")
    for flag in flags:
        place = given.setdefault(MAPPING, {}) if flag.is_role else given
        if flag.name not in typed:
            continue
        if flag.name in place:
            raise InputError(f"{flag.spelling} is also in --arguments. Give it once.")
        place[flag.name] = flag.value(typed[flag.name])
    return given


def from_json(text: str, flag: str) -> Any:
    """Single quotes may stand for all double ones, which Windows' shells each pass differently."""
    try:
        return json.loads(text if '"' in text else text.replace("'", '"'))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{flag} takes JSON, with keys and text in double quotes: {error}."
        ) from None
