"""Tables to start from: two small enough to work by hand, generated ones, and published ones."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from gdviz.tables.table import Column, Table

SAMPLE_KEYS = ("house_prices", "four_houses", "three_points")


@dataclass(frozen=True)
class Sample:
    key: str
    table: Table
    features: tuple[int, ...]
    target: int


@cache
def load_sample(key: str) -> Sample:
    """The sample named by one of `SAMPLE_KEYS`."""
    match key:
        case "house_prices":
            random = np.random.default_rng(2)
            size = random.uniform(0.2, 1.8, 40).round(2)
            price = (75 + 170 * size + random.normal(0, 22, 40)).round()
            columns = Column("size", size, unit="100 m²"), Column("price", price, unit="$1000")
        case "four_houses":
            columns = (
                Column("size", [2104, 1416, 1534, 852], unit="ft²"),
                Column("price", [460, 232, 315, 178], unit="$1000"),
            )
        case "three_points":
            columns = Column("x", [1, 2, 3]), Column("y", [1, 2, 3])
        case _:
            raise KeyError(key)
    return Sample(key, Table(columns), (0,), 1)


def generate(
    rows: int = 50, noise: float = 1.0, offset: float = 0.0, outliers: int = 0, seed: int = 0
) -> Sample:
    """Points about y = 3 + 2 (x − offset), with x between `offset` and `offset` + 10.

    `noise` is the standard deviation of y about that line; `outliers` counts the rows thrown far off it.
    """
    random = np.random.default_rng(seed)
    spread = random.uniform(0, 10, rows).round(2)
    y = 3 + 2 * spread + noise * random.standard_normal(rows)
    thrown = random.choice(rows, min(outliers, rows), replace=False)
    y[thrown] += random.choice([-1, 1], len(thrown)) * random.uniform(1, 2, len(thrown)) * (10 + 4 * noise)
    return Sample(
        "generated", Table([Column("x", (spread + offset).round(2)), Column("y", y.round(3))]), (0,), 1
    )
