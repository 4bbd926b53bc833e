"""The options of calibration."""

from __future__ import annotations

from rocwise_analyses.shared import probabilities
from rocwise_analyses.shared.conventional import ConventionalOptions
from rocwise_analyses.shared.points import Prevalence


class Options(ConventionalOptions):
    percent: probabilities.Percent = False
    prevalence: Prevalence = None
