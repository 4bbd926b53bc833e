"""Bounds the work in hand, so that long calls neither exhaust memory nor hold up small ones.

Every call starts in the quick lane. It moves to the long lane when it reserves room for a large
table, or at its first checkpoint after a second. There it pauses while quick calls run.
"""

import math
import time
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, ExitStack
from contextvars import ContextVar
from typing import TypeVar

import anyio
from anyio import from_thread, to_thread
from anyio.abc import TaskStatus

from rocwise.core.memory import admitting
from rocwise.plugin.progress import listening

T = TypeVar("T")
# Takes the seconds that have passed, and the share done of the present step if that is known.
Reporter = Callable[[float, float | None], Awaitable[None]]

QUICK_CALLS = 8
LONG_CALLS = 4
QUICK_SECONDS = 1.0
# A call that has had less of the processor than this was only kept waiting, and gets longer.
# Not for ever: the work may be in threads of its own.
LITTLE_CPU_SECONDS = 0.1
EXTRA_SECONDS = 2.0
QUICK_BYTES = 4 * 2**20
# A table takes a place in the long lane for each of these, up to the whole lane.
BYTES_PER_PLACE = 256 * 2**20
WAITING_PER_PLACE = {"quick": 16, "long": 4}
# Leaves time for the work itself before a client gives up, at about a minute.
PATIENCE_SECONDS = 20.0
# Threads that take turns at the interpreter's lock lose half their time to that. So a call starts
# once the last has its answer, or has run for this long.
HEAD_START_SECONDS = 0.08
REPORT_SECONDS = 0.5
PAUSE_SECONDS = 0.01
# Of a long call's time, so that a stream of quick calls cannot starve it.
MOST_SHARE_PAUSED = 0.5

_makes_way: ContextVar[anyio.Event] = ContextVar("makes_way")


class BusyError(BaseException):
    """The server has all the work that it may take. Like a cancellation, it must not be caught."""


def finishing() -> AbstractContextManager[None]:
    """For the last step of a call that has its answer: it may be cancelled, but keeps its place."""
    from_thread.run_sync(_makes_way.get().set)
    return listening(lambda _: from_thread.check_cancelled())


class _Lane:
    """A number of places, given out in order of arrival."""

    def __init__(self, places: int, most_waiting: int) -> None:
        self.places = places
        self._free = anyio.Semaphore(places, fast_acquire=True)
        # Two calls that each want several places must not each hold some.
        self._turn = anyio.Lock(fast_acquire=True)
        self._most_waiting = most_waiting
        self._waiting = 0

    @property
    def is_in_use(self) -> bool:
        return self._free.value < self.places

    async def enter(self, held: ExitStack, places: int = 1) -> None:
        """Wait for places, which are given back when `held` closes."""
        if self._waiting >= self._most_waiting:
            raise BusyError
        self._waiting += 1
        try:
            with anyio.fail_after(PATIENCE_SECONDS):
                async with self._turn:
                    for _ in range(places):
                        await self._free.acquire()
                        held.callback(self._free.release)
        except TimeoutError:
            raise BusyError from None
        finally:
            self._waiting -= 1


class Admission:
    def __init__(self, long_calls: int = LONG_CALLS) -> None:
        self._quick = _Lane(QUICK_CALLS, QUICK_CALLS * WAITING_PER_PLACE["quick"])
        self._long = _Lane(long_calls, long_calls * WAITING_PER_PLACE["long"])
        # The lanes bound our threads. The default pool is left to the transport.
        self._threads = anyio.CapacityLimiter(math.inf)
        self._starting = anyio.Lock(fast_acquire=True)

    async def run(self, work: Callable[[], T], report: Reporter) -> T:
        """Run `work` in a thread. May raise BusyError."""
        with ExitStack() as held:
            call = _Call(self._quick, self._long, held)
            async with anyio.create_task_group() as group:
                group.start_soon(call.keep_reporting, report)
                try:
                    await self._quick.enter(held)
                    await group.start(self._give_head_start, call)
                    # If cancelled, this waits for the thread, which keeps its place until it ends.
                    return await to_thread.run_sync(call.run, work, limiter=self._threads)
                except (Exception, BusyError) as error:
                    failure = error  # the task group would wrap it
                finally:
                    group.cancel_scope.cancel()
        raise failure

    async def _give_head_start(self, call: "_Call", task_status: TaskStatus[None]) -> None:
        async with self._starting:
            task_status.started()
            with anyio.move_on_after(HEAD_START_SECONDS):
                await call.makes_way.wait()


class _Call:
    def __init__(self, quick_lane: _Lane, long_lane: _Lane, held: ExitStack) -> None:
        self._quick_lane = quick_lane
        self._long_lane = long_lane
        self._held = held
        self._quick_until = self._little_cpu = math.inf
        self._long_since = math.inf
        self._long_places = 0
        self._paused = 0.0
        self.makes_way = anyio.Event()
        self._share_done: float | None = None

    async def keep_reporting(self, report: Reporter) -> None:
        start = time.monotonic()
        while True:
            await anyio.sleep(REPORT_SECONDS)
            await report(time.monotonic() - start, self._share_done)

    def run(self, work: Callable[[], T]) -> T:
        self._quick_until = time.monotonic() + QUICK_SECONDS
        self._little_cpu = time.thread_time() + LITTLE_CPU_SECONDS
        _makes_way.set(self.makes_way)
        with listening(self._checkpoint), admitting(self._reserve):
            return work()

    def _reserve(self, nbytes: int) -> None:
        places = min(math.ceil(nbytes / BYTES_PER_PLACE), self._long_lane.places)
        if nbytes > QUICK_BYTES and places > self._long_places:
            from_thread.run(self._change_lane, places)

    def _checkpoint(self, share_done: float | None) -> None:
        from_thread.check_cancelled()
        self._share_done = share_done
        extra = EXTRA_SECONDS if time.thread_time() < self._little_cpu else 0
        if time.monotonic() > self._quick_until + extra:
            from_thread.run(self._change_lane, 1)
        while self._quick_lane.is_in_use and self._may_pause():
            time.sleep(PAUSE_SECONDS)
            self._paused += PAUSE_SECONDS
            from_thread.check_cancelled()

    def _may_pause(self) -> bool:
        return self._paused < MOST_SHARE_PAUSED * (time.monotonic() - self._long_since)

    async def _change_lane(self, places: int) -> None:
        self._quick_until, self._long_places = math.inf, places
        self._held.close()
        self.makes_way.set()
        await self._long_lane.enter(self._held, places)
        self._long_since = time.monotonic()
