"""Turns a table's columns into a Cohort, and accounts for every row."""

from rocwise.intake.cohort import build_cohort, load_cohort

__all__ = ["build_cohort", "load_cohort"]
