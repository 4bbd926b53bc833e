"""How a call tells a server what it is about to hold, so that the server can make it wait."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_admit: ContextVar[Callable[[int], None] | None] = ContextVar("admit", default=None)


def reserve(nbytes: int) -> None:
    """Wait until there is room for a table of this size. A call keeps the most that it asked."""
    if admit := _admit.get():
        admit(nbytes)


@contextmanager
def admitting(admit: Callable[[int], None]) -> Iterator[None]:
    token = _admit.set(admit)
    try:
        yield
    finally:
        _admit.reset(token)
