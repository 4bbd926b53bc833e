"""Generated tables. The outcome is `y`, and the scores are `s0`, `s1` and so on."""

import numpy as np
import pandas as pd
from scipy import special


def plain(
    rows: int, seed: int = 0, scores: int = 1, prevalence: float = 0.3, shift: float = 1
) -> pd.DataFrame:
    """Unrounded, correlated scores between 0 and 1."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(rows) < max(2, prevalence * rows)
    common = rng.normal(size=rows) + 1.4 * shift * y
    columns = {
        f"s{i}": special.expit((common + rng.normal(0, 1 + i / 10, rows)) / 1.4 - 1)
        for i in range(scores)
    }
    return pd.DataFrame({"y": y.astype(np.int64), **columns})


def five_levels(rows: int, scores: int) -> pd.DataFrame:
    table = plain(rows, scores=scores)
    return table.assign(**(np.floor(table.drop(columns="y") * 5) / 5 + 0.1))


def separated(rows: int, scores: int) -> pd.DataFrame:
    table = plain(rows, scores=scores, shift=0)
    return table.assign(**table.drop(columns="y").add(table.y, axis=0) / 2)


def billions(rows: int, scores: int) -> pd.DataFrame:
    """A frequency table of about five billion cases, with at most 10,000 rows."""
    table = plain(min(rows, 10_000), scores=scores)
    return table.assign(n=np.random.default_rng(1).integers(1, 10**10 // len(table), len(table)))


def clustered(rows: int, scores: int) -> pd.DataFrame:
    return plain(rows, scores=scores).assign(subject=np.arange(rows) // 5)


def weighted(rows: int, scores: int, seed: int = 0) -> pd.DataFrame:
    return plain(rows, seed, scores).assign(w=np.random.default_rng([seed, 2]).lognormal(size=rows))


def followed(rows: int, scores: int, seed: int = 0) -> pd.DataFrame:
    """Unrounded times `t`. By a horizon of 1, about a third have the event and as many are lost."""
    table, rng = plain(rows, seed, scores), np.random.default_rng([seed, 1])
    event, lost = rng.exponential(0.6 / table.s0), rng.exponential(2.2, rows)
    return table.assign(y=(event <= lost).astype(np.int64), t=np.minimum(event, lost))


def wide(rows: int, scores: int, seed: int = 0) -> pd.DataFrame:
    """One score in a hundred is a marker, and the others are noise."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(rows) < 0.4 * rows
    values = rng.normal(size=(rows, scores)) + np.outer(y, np.arange(scores) % 100 == 0)
    table = pd.DataFrame(values, columns=[f"s{i}" for i in range(scores)])
    return pd.concat([pd.Series(y.astype(np.int64), name="y"), table], axis=1)
