from functools import partial

import pytest

from rocwise.plugin import Estimate, wording


@pytest.mark.parametrize(
    ("style", "figures", "words"),
    [
        (wording.number, (0.7314, 0.6192, 0.8203), "0.731 (0.619 to 0.820)"),
        (wording.number, (0.02, 0.01995, 0.02005), "0.02000 (0.01995 to 0.02005)"),
        (
            partial(wording.number, decimals=4),
            (0.5, 0.49996, 0.50004),
            "0.50000 (0.49996 to 0.50004)",
        ),
        (wording.percent, (0.9985, 0.998, 0.999), "99.85% (99.80% to 99.90%)"),
        (wording.ratio, (3.3, 3.296, 3.304), "3.3 (3.296 to 3.304)"),
        (wording.ratio, (250, 249.6, 250.4), "250 (249.6 to 250.4)"),
        (wording.coefficient, (1 - 1e-13, 0.61, 1.39), "1.000 (0.610 to 1.390)"),
        (wording.coefficient, (-3e-13, -0.4, 0.4), "0.000 (-0.400 to 0.400)"),
        (lambda value: f"{value:.0f} mm", (3, 2.9, 3.1), "3 mm (3 mm to 3 mm)"),
    ],
)
def test_an_interval_has_the_digits_that_show_its_width(style, figures, words):
    assert wording.interval(Estimate.of(*figures), style) == words


def test_a_name_keeps_its_joiners_and_loses_what_would_steer_the_display():
    assert wording.shown("a\u200cb\u200dc\u202ed\x1b") == "a\u200cb\u200dc\ufffdd\ufffd"


@pytest.mark.parametrize(
    ("value", "text"), [(1.0004, "1.0004"), (0.99962, "0.9996"), (1, "1"), (3.2e12, "3.2e+12")]
)
def test_a_ratio_is_never_rounded_to_one_nor_spelt_out_at_length(value, text):
    assert wording.ratio(value) == text
