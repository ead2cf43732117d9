"""The rows that gdviz and its peers are all given."""

import numpy as np

SIZES = (100, 10_000, 1_000_000)
WINDOW = (1440, 860)
FRAME = 1 / 60
STALL = 0.05  # the longest that the window may leave an input waiting


def houses(rows, features=1, seed=0):
    """x (rows, features) and y, with the digits that a real table has."""
    random = np.random.default_rng(seed)
    x = random.uniform(0.5, 3.5, (rows, features)).round(4)
    return x, (50 + x @ np.linspace(110, 10, features) + random.normal(0, 30, rows)).round(2)
