"""Logs on stderr that hold no cell values and no secrets."""

import logging
import traceback
import warnings
from typing import Any

logger = logging.getLogger(__name__)


class _Discreet(logging.Formatter):
    def formatException(self, ei: Any) -> str:  # noqa: N802
        """The type and the frames. An exception's message can quote a cell or a password."""
        kind, _, frames = ei
        return "".join([*traceback.format_tb(frames), kind.__name__])


def _log_warning(
    message: Any, category: type[Warning], filename: str, lineno: int, *_: Any
) -> None:
    """The type and the place, since a library's warning can quote a cell too."""
    logger.warning("%s at %s:%d", category.__name__, filename, lineno)


def configure() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("rocwise").setLevel(logging.INFO)
    warnings.showwarning = _log_warning  # type: ignore[assignment]
