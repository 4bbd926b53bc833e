"""How long work tells its caller how far it is, and learns that it has been cancelled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def checkpoint(share_done: float | None = None) -> None:
    """Report the share done of the present step, if known. Raises if the call was cancelled.

    Call it from the thread that runs `compute`, a few times a second.
    """
    if listener := _listener.get():
        listener(share_done)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
