import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocwise_analyses.stats.cutoff import thresholds


@pytest.mark.parametrize(
    ("unflagged", "flagged", "expected"),
    [
        (0.19, 0.22, 0.2),
        (0.6001, 0.60016, 0.60013),
        (0, 1, 1),
        (3, 4, 4),
        (-3, 40, 0),
        (12, 88, 50),
        (1, math.nextafter(1, 2), math.nextafter(1, 2)),
        (-math.inf, 2.5, 2.5),
    ],
)
def test_the_shortest_decimal_nearest_the_midpoint_is_recommended(unflagged, flagged, expected):
    assert thresholds.shortest(unflagged, flagged) == expected


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=2, unique=True)
)
def test_both_thresholds_part_any_two_floats(values):
    unflagged, flagged = sorted(values)
    assert unflagged < thresholds.shortest(unflagged, flagged) <= flagged
    assert unflagged < thresholds.midpoint(unflagged, flagged) <= flagged
