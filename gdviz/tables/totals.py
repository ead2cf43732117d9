"""Rows that sum up the others, and so are no observations."""

import re
from collections.abc import Sequence

import numpy as np

from gdviz.tables.table import Column

_LABEL = re.compile(
    r"\n *(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|mean|average|avg|median"
    r"|[合总總小共] *[计計]|总和|平均[值数]?|均值) *[:：]? *(?=\n)",
    re.IGNORECASE,
)
_FEWEST_UNLABELLED = 6


def labelled_totals(cells: Sequence[str]) -> list[int]:
    """The positions of the cells that say "Total" or the like."""
    text = "\n" + "\n".join(cells) + "\n"
    if not _LABEL.search(text):
        return []
    return [row for row, cell in enumerate(cells) if _LABEL.match(f"\n{cell}\n")]


def ends_in_sums(columns: Sequence[Column]) -> bool:
    """Whether the last row holds the sum of each column, beyond what chance would explain."""
    summed = [
        column.values for column in columns if column.kind == "number" and not np.isnan(column.values[-1])
    ]
    gap = any(column.count and np.isnan(column.values[-1]) for column in columns) or any(
        column.kind == "text" and not column.text(len(column.values) - 1) for column in columns
    )
    if len(summed) < 2 or len(summed[0]) < (4 if gap else _FEWEST_UNLABELLED):
        return False
    with np.errstate(all="ignore"):
        return all(
            values[-1] != 0 and abs(np.nansum(values[:-1]) - values[-1]) <= 1e-9 * abs(values[-1])
            for values in summed
        )
