"""A second scan: the engine looks up values for each row by its bins, and sums their products."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from rocwise.plugin import Probe
from rocwise.plugin.cohort import Products
from rocwise.sources.databases.source import DatabaseSource, Expression, by_stretch, number
from rocwise.sources.parsing.arrow import Mask
from rocwise.sources.parsing.columns import Floats

# Values that change no more often than this need no list.
_FEW_STRETCHES = 8


@dataclass(frozen=True)
class Scan:
    source: DatabaseSource
    # The table's rows, those of them that are used, and which of these are positive.
    rows: Expression
    is_used: Expression
    is_positive: Expression
    # Each score's bin, and the cluster if there is one.
    keys: Sequence[Expression]
    cluster: Expression | None

    def products(
        self, probes: Sequence[Probe], keys: Sequence[np.ndarray], positive: Mask
    ) -> tuple[Products, int]:
        """With the number of units. The cohort's rows have these `keys` and this class."""
        columns = {f"key_{at}": key for at, key in enumerate(self.keys)}
        columns |= {} if self.cluster is None else {"unit": self.cluster}
        rows = self.rows.select(used=self.is_used, positive=self.is_positive, **columns)
        rows = rows.filter(rows.used)
        looked_up = {
            f"probe_{at}": rows.positive.ifelse(
                *(
                    _looked_up(rows[f"key_{score}"], keys[score][side], values[side])
                    for side in (positive, ~positive)
                )
            )
            for at, (score, values) in enumerate(probes)
        }
        rows = rows.select(*sorted({"positive", "unit"} & {*rows.columns}), **looked_up)
        terms = [
            (side, rows[name]) for side in (rows.positive, ~rows.positive) for name in looked_up
        ]
        pairs = [*combinations_with_replacement(range(len(terms)), 2)]
        if self.cluster is None:  # a case has one class
            pairs = [(a, b) for a, b in pairs if a // len(probes) == b // len(probes)]
            sums = {
                f"sum_{a}_{b}": (terms[a][1] * terms[b][1]).sum(where=terms[a][0]) for a, b in pairs
            }
        else:
            totals = {
                f"total_{at}": is_side.ifelse(value, 0).sum()
                for at, (is_side, value) in enumerate(terms)
            }
            rows = rows.group_by("unit").aggregate(
                **totals,
                positives=rows.positive.cast("int32").max(),
                all_positive=rows.positive.cast("int32").min(),
            )
            sums = {
                f"sum_{a}_{b}": (rows[f"total_{a}"] * rows[f"total_{b}"]).sum() for a, b in pairs
            }
            sums |= {name: rows[name].sum() for name in ("positives", "all_positive")}
        (found,) = self.source.database.fetch(
            rows.aggregate(**sums, units=rows.count())
        ).to_pylist()

        matrix = np.zeros((len(terms), len(terms)))
        for a, b in pairs:
            matrix[a, b] = matrix[b, a] = found[f"sum_{a}_{b}"]
        clusters = None
        if self.cluster is not None:
            clusters = found["positives"], found["units"] - found["all_positive"]
        return Products(matrix.reshape(2, len(probes), 2, -1), clusters), found["units"]


def _looked_up(key: Expression, keys: np.ndarray, values: Floats) -> Expression:
    """The value that goes with a key, as an expression, since rocwise may create no table."""
    import ibis

    keys, firsts = np.unique(keys, return_index=True)
    values = values[firsts]
    if len(ends := np.flatnonzero(values[1:] != values[:-1])) < _FEW_STRETCHES:
        results = [*map(number, values[[*ends, -1]].tolist())]
        return by_stretch(key, keys[ends].tolist(), results)
    listed = ["0"] * (keys[-1] + 1)
    for at, value in zip(keys.tolist(), values.tolist(), strict=True):
        listed[at] = f"{value:.10g}"
    # As one text, which the engine splits once. So many literals would take minutes to compile.
    return ibis.literal(",".join(listed)).split(",").cast("array<float64>")[key]
