import io
import sys
import threading

from rocwise.cli import progress
from rocwise.plugin import checkpoint


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.shows_share = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if "40%" in text:
            self.shows_share.set()
        return super().write(text)


def test_long_work_shows_a_bar_on_a_terminal(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    with progress.progress_bar("Work"):
        checkpoint(0.4)
        assert terminal.shows_share.wait(20)


def test_quick_work_shows_none(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(progress, "QUIET_SECONDS", 600)
    with progress.progress_bar("Work"):
        checkpoint(0.4)
    assert terminal.getvalue() == ""
