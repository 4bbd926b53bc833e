"""A Cohort from a database. The engine filters and counts, and only counts come back."""
