"""Analyses that take no data, for testing the skins apart from the statistics."""

import threading
import time
import warnings
from dataclasses import dataclass, field
from typing import Literal

from rocwise.core.workspace import Workspace
from rocwise.plugin import Analysis, Model, Options, Result, TableCard, checkpoint
from rocwise.serving.admission import Admission
from rocwise.serving.server import build_server
from rocwise.tools.analyse import tool_of
from rocwise.tools.registry import Registry

SECRET = "patient-4711"
# Only a failing test waits this long.
PATIENCE = 20


class Region(Model):
    low: float
    name: str = ""


class EchoOptions(Options):
    text: str = ""
    texts: list[str] | None = None
    number: float = 0
    numbers: list[float] | None = None
    grid: list[list[int]] | None = None
    kind: Literal["one", "two"] = "one"
    switch: bool = True
    region: Region | None = None
    regions: list[Region] | None = None
    # The command line has a flag of this name.
    report: str = ""


class Echoed(Result):
    given: dict


def toy(name, compute):
    def cards(result, _context):
        text = result.given.get("text", "")
        return [TableCard(id="t", title=text, interpretation=text, columns=[text], rows=[[text]])]

    return Analysis(
        name=name,
        title=name.title(),
        description="Takes 100% of its options.",
        roles=None,
        options=EchoOptions,
        result=Echoed,
        compute=compute,
        narrate=lambda result, _context: [f"Heard {result.given.get('text')}."],
        cards=cards,
    )


def _echo(_cohort, options):
    return Echoed(given=options.model_dump(exclude_unset=True))


def _crash(_cohort, _options):
    raise KeyError(SECRET)


def _chatter(cohort, options):
    print("noise")
    warnings.warn(SECRET, stacklevel=1)
    return _echo(cohort, options)


echo, crash, chatter = toy("echo", _echo), toy("crash", _crash), toy("chatter", _chatter)


@dataclass
class Gate:
    """Long work that goes on until the test lets it finish. Calls are told apart by `text`."""

    opened: threading.Event = field(default_factory=threading.Event)
    started: list = field(default_factory=list)
    ended: list = field(default_factory=list)

    def compute(self, cohort, options):
        self.started.append(options.text)
        deadline = time.monotonic() + 2 * PATIENCE
        try:
            while not self.opened.wait(0.005) and time.monotonic() < deadline:
                checkpoint(0.25)
        finally:
            self.ended.append(options.text)
        return _echo(cohort, options)


def toy_registry(*analyses):
    return Registry({each.name: tool_of(each) for each in (echo, crash, chatter, *analyses)})


def toy_server(gate, long_calls=4, workspace=None):
    registry = toy_registry(toy("slow", gate.compute))
    return build_server(registry, workspace or Workspace(), Admission(long_calls))


def install(folder, package, **entry_points):
    """Make `folder` look as if a package with these plugins had been installed into it."""
    info = folder / f"{package}-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1\n")
    lines = [f"{name} = {value}" for name, value in entry_points.items()]
    (info / "entry_points.txt").write_text("\n".join(["[rocwise.analyses]", *lines]))
