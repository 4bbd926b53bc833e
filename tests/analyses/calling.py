"""Short ways to call an analysis."""

import pandas as pd

import rocwise


def on_asah(asah, tool, mapping=None, **options):
    columns = {"actual": "outcome"} | (mapping or {"score": "s100b"})
    return rocwise.run(tool, data=asah, column_mapping=columns, positive_class="Poor", **options)


def on_scores(tool, positives, negatives, **options):
    table = pd.DataFrame(
        {"y": [1] * len(positives) + [0] * len(negatives), "a": [*positives, *negatives]}
    )
    return rocwise.run(tool, data=table, column_mapping={"actual": "y", "score": "a"}, **options)


def tripled(asah):
    """Each patient three times over, which adds no information."""
    return pd.concat([asah.assign(id=range(len(asah)))] * 3)


def codes(report):
    return {notice.code for notice in report.warnings}
