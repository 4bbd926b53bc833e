"""vl-convert, set up to draw text in the font that it carries. Only a worker process calls this."""

import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

FONT_FOLDERS = "/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"


@cache
def converter() -> Any:
    """A font in a file is opened afresh for each glyph, which makes text seven times as slow.

    Of two fonts with one name the first loaded wins, and Linux often has its own Liberation Sans.
    So the system's fonts, which other scripts need, are loaded second.
    """
    import vl_convert

    if sys.platform == "linux":
        os.environ["FONTCONFIG_FILE"] = str(Path(__file__).with_name("no-fonts.conf"))
        shared = (
            f"{each}/fonts" for each in os.environ.get("XDG_DATA_DIRS", "").split(":") if each
        )
        for folder in dict.fromkeys(Path(each).expanduser() for each in (*FONT_FOLDERS, *shared)):
            vl_convert.register_font_directory(str(folder))
    return vl_convert
