"""Results as plain figures under names: the rows of a table, or the metrics of a run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from rocwise.plugin.results import Model

Columns = Mapping[str, Sequence[Any]]
# The steps from a model to one of its figures.
Path = tuple[str, ...]


def tabulated(rows: Sequence[Any], **before: Sequence[Any]) -> Callable[[], Columns]:
    """A card's `export`, from a Model or a dict for each row, after any columns given by name.

    An Estimate `auc` makes the columns `auc`, `auc_low` and `auc_high`.
    """
    return partial(_columns, rows, before)


def leaves(node: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Each plain value, as JSON would nest it."""
    if isinstance(node, Model):
        node = node.model_dump()
    if not isinstance(node, dict | list):
        yield path, node
        return
    for step, each in node.items() if isinstance(node, dict) else enumerate(node):
        yield from leaves(each, (*path, str(step)))


def _columns(rows: Sequence[Any], before: Columns) -> Columns:
    flat = [
        {"_".join(path).removesuffix("_estimate"): value for path, value in leaves(row)}
        for row in rows
    ]
    names = dict.fromkeys(name for row in flat for name in row)
    return {**before, **{name: [row.get(name) for row in flat] for name in names}}
