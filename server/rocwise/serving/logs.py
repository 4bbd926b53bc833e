"""Logs on stderr that hold no cell values and no secrets."""

import logging
import traceback
from typing import Any


class _Discreet(logging.Formatter):
    def formatException(self, ei: Any) -> str:  # noqa: N802
        """The type and the frames. An exception's message can quote a cell or a password."""
        kind, _, frames = ei
        return "".join([*traceback.format_tb(frames), kind.__name__])


def configure() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("rocwise").setLevel(logging.INFO)
