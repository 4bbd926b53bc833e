"""The options of calibration."""

from __future__ import annotations

from rocwise_analyses.shared import probabilities
from rocwise_analyses.shared.conventional import ConventionalOptions


class Options(ConventionalOptions):
    percent: probabilities.Percent = False
