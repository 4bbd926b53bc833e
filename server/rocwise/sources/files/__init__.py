"""Finds a file, and the table within it."""
