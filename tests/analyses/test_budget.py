"""A call at default settings draws as many resamples as fit."""

from functools import partial

import pytest

import rocwise
from rocwise_analyses import stats
from tests.contract import examples

TABLE = examples.table()
cut = partial(rocwise.optimism_correct, TABLE.ill, TABLE.a, cluster=TABLE.subject)


def test_fewer_are_drawn_and_the_answer_says_how_many(monkeypatch):
    monkeypatch.setattr(stats, "Plan", partial(stats.Plan, budget=2e6))
    report = cut()
    (notice,) = (each for each in report.warnings if each.code == "fewer_resamples")
    drawn = report.values.options.resamples
    assert 200 <= drawn < 2000
    assert f"{drawn:,} resamples" in notice.message
    assert f"{drawn:,} bootstrap resamples" in report.cards[-1].interpretation
    assert report.values == cut(resamples=drawn).values
    with pytest.raises(rocwise.InputError, match="Set `resamples` to"):
        cut(resamples=2000)


def test_under_the_floor_it_is_refused(monkeypatch):
    monkeypatch.setattr(stats, "Plan", partial(stats.Plan, budget=1e5))
    with pytest.raises(rocwise.InputError, match="too long"):
        cut()
