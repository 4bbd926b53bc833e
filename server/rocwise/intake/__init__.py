"""Turns a source's columns into a Cohort, and accounts for every row."""
