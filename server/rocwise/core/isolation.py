"""Runs a function in a worker process, so that a crash, a hang or a glut of memory ends one call.

Workers are plain subprocesses. Those of `multiprocessing`, and of the pools built on it, would
fork or import the user's `__main__` again, and would share the server's protocol stream.
"""

import atexit
import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from threading import Event, Semaphore, Thread
from typing import IO, Any, TypeVar, cast

from rocwise.plugin import InputError, checkpoint

T = TypeVar("T")

POLL_SECONDS = 0.02
# Short jobs take turns on a few warm workers. A job that runs for as long as a new worker takes
# to start gives up its turn, so that it holds up no other.
TURNS = 2
TURN_SECONDS = 1.0
MOST_IDLE = 4
# A worker that a job has left larger than this is not kept.
MOST_IDLE_BYTES = 2**29

_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as module; module._serve()"

_turns = Semaphore(TURNS)
_idle: list["_Worker"] = []


class WorkerError(Exception):
    """The function raised an error other than an InputError, or its process died."""


class OverrunError(WorkerError):
    """The function took more time or memory than it was given."""

    def __init__(self, resource: str) -> None:
        super().__init__(f"out of {resource}")
        self.resource = resource


def run(job: Callable[[], T], *, seconds: float, memory_bytes: int) -> T:
    """The result of `job`, which must pickle: a module's function, or a `partial` of one."""
    request, unwanted = pickle.dumps((job, seconds)), Event()
    # A checkpoint may pause this thread for long, so another looks after the worker.
    reply = _in_thread(lambda: _supervise(request, seconds, memory_bytes, unwanted))
    try:
        while not wait([reply], POLL_SECONDS).done:
            checkpoint()
    finally:
        unwanted.set()
        wait([reply])
    if isinstance(result := reply.result(), InputError):
        raise result
    return cast(T, result)


def _supervise(request: bytes, seconds: float, memory_bytes: int, unwanted: Event) -> Any:
    while not _turns.acquire(timeout=POLL_SECONDS):
        if unwanted.is_set():
            return None
    with ExitStack() as turn, ExitStack() as ending:
        turn.callback(_turns.release)
        turn_ends = time.monotonic() + TURN_SECONDS
        worker = _idle_worker() or _Worker()
        # It is not kept even after a mere error, since native code may have spoilt its memory.
        ending.callback(worker.end)
        reply = _in_thread(lambda: worker.answer(request, seconds))
        while not wait([reply], POLL_SECONDS).done:
            if unwanted.is_set():
                return None
            if worker.resident_bytes() > memory_bytes:
                raise OverrunError("memory")
            if time.monotonic() > turn_ends:
                turn.close()
        result = reply.result()
        if len(_idle) < MOST_IDLE and worker.resident_bytes() < MOST_IDLE_BYTES:
            ending.pop_all()
            _idle.append(worker)
        return result


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            # The working directory may be a data folder, from which nothing must be imported.
            [sys.executable, "-P", "-c", _PROGRAM, *filter(None, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a library's complaint can quote a cell
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._requests = cast(IO[bytes], self.process.stdin)
        self._replies = cast(IO[bytes], self.process.stdout)
        # The worker tells its id: in a virtual environment on Windows, `process` only launches it.
        self._pid: int | None = None

    def resident_bytes(self) -> int:
        import psutil

        with suppress(psutil.Error):
            return psutil.Process(self._pid or self.process.pid).memory_info().rss
        return 0

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self._requests.close()
        self._replies.close()

    def answer(self, request: bytes, seconds: float) -> Any:
        deadline = time.monotonic() + seconds
        try:
            self._pid = self._pid or pickle.load(self._replies)
            _send(request, self._requests)
            result = pickle.load(self._replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            is_late = time.monotonic() >= deadline
            raise (OverrunError("time") if is_late else WorkerError("it crashed")) from None
        if isinstance(result, WorkerError):
            raise result
        return result


def _idle_worker() -> _Worker | None:
    with suppress(IndexError):
        while (worker := _idle.pop()).process.poll() is not None:
            worker.end()
        return worker
    return None


def _in_thread(function: Callable[[], T]) -> Future[T]:
    """Unlike an executor's threads, this one does not keep the program from ending."""
    future: Future[T] = Future()

    def settle() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=settle, daemon=True).start()
    return future


def _send(message: Any, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _serve() -> None:
    """The life of a worker, which ends when its parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    waiting: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        while True:
            waiting.put(pickle.load(requests))

    _in_thread(listen).add_done_callback(lambda _: os._exit(0))
    _send(os.getpid(), replies)
    while True:
        _send(_outcome(waiting.get()), replies)


def _outcome(request: bytes) -> Any:
    try:
        job, seconds = pickle.loads(request)
        # This timer needs neither the interpreter's lock nor a living parent.
        faulthandler.dump_traceback_later(seconds, exit=True)
        return job()
    except InputError as error:
        return error
    except BaseException as error:  # a panic in Rust is no Exception
        return WorkerError(str(error) or type(error).__name__)
    finally:
        faulthandler.cancel_dump_traceback_later()


@atexit.register
def _end_idle() -> None:
    while worker := _idle_worker():
        worker.end()


if hasattr(os, "register_at_fork"):  # a user's forked child must not talk to its parent's workers
    os.register_at_fork(after_in_child=_idle.clear)
