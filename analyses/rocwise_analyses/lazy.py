"""Lets a package import each of its modules at first use, so that listing tools stays quick."""

from importlib import import_module
from types import ModuleType


def submodule(package: str, name: str) -> ModuleType:
    """A package's `__getattr__`."""
    if name.startswith("_"):
        raise AttributeError(name)
    return import_module(f"{package}.{name}")
