"""Proportions and tables from plain counts."""

import numpy as np

from rocwise_analyses.stats.design.proportions import Proportion, Table, Tally


def share_of_clusters(hits, misses):
    return Proportion(*(Tally.of_clusters(np.array(each, float)) for each in (hits, misses)))


def table_of(cells):
    return Table(*map(Tally, map(float, cells)))
