"""Workbooks, columnar files, and those of statistical programs."""
