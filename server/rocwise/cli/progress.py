"""A progress bar for work that takes long enough to need one."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rocwise.plugin.progress import listening

QUIET_SECONDS = 1.0


@contextmanager
def progress_bar(title: str) -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task(title, total=None)

    def advance(share_done: float | None) -> None:
        if share_done is not None:
            bar.update(task, total=1, completed=share_done)

    delay = threading.Timer(QUIET_SECONDS, bar.start)
    delay.start()
    try:
        with listening(advance):
            yield
    finally:
        delay.cancel()
        delay.join()
        if bar.live.is_started:
            bar.stop()
