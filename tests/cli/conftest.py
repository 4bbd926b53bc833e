from dataclasses import dataclass

import pytest

from rocwise.cli import main
from tests.serving.toys import toy_registry


@dataclass
class Ran:
    code: int
    out: str
    err: str


@pytest.fixture
def rocwise(capsys):
    """Runs the command in this process."""

    def rocwise(*words):
        try:
            code = main([str(word) for word in words])
        except SystemExit as stop:  # as argparse ends --help
            code = stop.code
        return Ran(code, *capsys.readouterr())

    return rocwise


@pytest.fixture
def toys(monkeypatch):
    for command in ("run", "serve"):
        monkeypatch.setattr(f"rocwise.cli.{command}.discover_tools", toy_registry)
