"""The rows that gdviz and its peers are all given."""

import numpy as np

SIZES = (100, 10_000, 1_000_000)
WINDOW = (1440, 860)
FRAME = 1 / 60


def houses(rows, features=1, seed=0):
    """x (rows, features) and y, with the digits that a real table has."""
    random = np.random.default_rng(seed)
    x = random.uniform(0.5, 3.5, (rows, features)).round(4)
    return x, (50 + x @ np.linspace(110, 10, features) + random.normal(0, 30, rows)).round(2)


def write_text(path, rows, features=1, separator=",", decimal=".", encoding="utf-8", cell="{}"):
    """A table with a header. `cell` is the pattern of y's cells."""
    x, y = houses(rows, features)
    names = [*(f"x{number}" for number in range(1, features + 1)), "价格" if encoding == "gbk" else "price"]
    pattern = separator.join(["{}"] * features + [cell]) + "\n"
    body = "".join(map(pattern.format, *x.T.tolist(), y.tolist())).replace(".", decimal)
    path.write_text(separator.join(names) + "\n" + body, encoding=encoding)
    return path
