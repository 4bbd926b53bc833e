"""Pays the costs of a first call while the server would otherwise be idle."""

import importlib
import logging
import pkgutil
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from types import ModuleType

import anyio
from anyio import to_thread

from rocwise.core.tool import Tool
from rocwise.display import images

# A client lists the tools first, and imports would compete with that for the interpreter.
DELAY_SECONDS = 0.5

logger = logging.getLogger(__name__)


class Warmth:
    def __init__(self, tools: Iterable[Tool]) -> None:
        self._packages = {tool.numerics for tool in tools if tool.numerics}
        self._wanted = anyio.Event()
        self._imported = anyio.Event()

    async def imported(self) -> None:
        """Calls wait for this: two threads that import one package can see it half made."""
        self._wanted.set()
        await self._imported.wait()

    async def warm(self) -> None:
        with anyio.move_on_after(DELAY_SECONDS):
            await self._wanted.wait()
        async with anyio.create_task_group() as group:
            group.start_soon(to_thread.run_sync, _start_renderer)
            await to_thread.run_sync(_import_all, self._packages)
            self._imported.set()


@asynccontextmanager
async def warming(tools: Iterable[Tool]) -> AsyncIterator[Warmth]:
    warmth = Warmth(tools)
    async with anyio.create_task_group() as group:
        group.start_soon(warmth.warm)
        yield warmth
        group.cancel_scope.cancel()


def _import_all(packages: Iterable[ModuleType]) -> None:
    names = ["rocwise.intake.loading"]
    for package in packages:
        found = pkgutil.walk_packages(getattr(package, "__path__", []), f"{package.__name__}.")
        names += [module.name for module in found]
    for name in names:
        try:
            importlib.import_module(name)
        except Exception:  # only the calls that need this module should fail
            logger.exception("Could not import %s", name)


def _start_renderer() -> None:
    try:
        images.warm_up()
    except Exception:  # the figures need no charts
        logger.exception("Could not start the chart renderer")
