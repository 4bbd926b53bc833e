"""Whether a column that is named for a role holds what that role would, judged from a sample."""

from collections.abc import Collection

import numpy as np

from rocwise.sources.parsing.columns import Floats

# Under this share of its rows, the distinct values of an id show that subjects have several.
REPEATING = 0.9
MOST_REPLICATES = 200
# A column named n or count is a frequency in a table this narrow. In a wider one it is a feature.
MOST_COLUMNS_WITH_COUNTS = 6


def repeats(role: str, distinct: int, rows: int) -> bool:
    """For a `cluster`, `stratum`, `fold`, `repeat`, `reader` or `group`."""
    most = REPEATING * rows if role in {"cluster", "stratum"} else min(MOST_REPLICATES, rows / 4)
    return 2 <= distinct <= most


def are_weights(values: Floats) -> bool:
    return bool(len(values)) and 0 <= values.min() < values.max() < np.inf


def are_counts(values: Floats, columns: int) -> bool:
    is_whole = are_weights(values) and not np.any(values % 1)
    return is_whole and values.max() > 1 and columns <= MOST_COLUMNS_WITH_COUNTS


def settled(found: dict[str, str], mapped: Collection[str] = ()) -> dict[str, str]:
    """Without the roles that mean nothing, or nothing more, beside the others."""
    every, needless = {*found, *mapped}, set()
    if "fold" not in every:
        needless.add("repeat")
    elif "repeat" in every or "fold" in mapped:  # each subject is in every repeat and model
        needless.add("cluster")
    if "weight" not in every:
        needless.add("stratum")
    if "cluster" not in every:
        needless.add("reader")
    if not (every - needless) & {"reader", "fold"}:
        needless.add("group")
    return {role: name for role, name in found.items() if role not in needless}
