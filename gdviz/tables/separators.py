"""Which character separates the cells: the one that makes the most sense of the numbers."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from gdviz.findings import Refusal
from gdviz.tables.forms import is_value
from gdviz.tables.options import SEPARATORS, SPACES
from gdviz.tables.splitting import split_rows

_DECLARED = re.compile(r'"?sep=([^"\r\n\0])"?[^\w\r\n]*(?=[\r\n])', re.IGNORECASE)
_DELIMITER = re.compile(r"[\t;；,，|]")
_NO_LETTERS = re.compile(r"[\W\d]+")
_SAMPLE_CHARACTERS = 60_000
_SAMPLE_ROWS = 120
_SAMPLE_CELLS = 40  # of each row


def declared_separator(text: str) -> str | None:
    """The separator that Excel's `sep=;` line names."""
    declared = _DECLARED.match(text)
    return declared[1] if declared else None


def find_separator(text: str, pause: Callable[[], None] = lambda: None) -> str:
    if declared := declared_separator(text):
        return declared
    head = text[:_SAMPLE_CHARACTERS]
    scores = {}
    for separator in SEPARATORS:
        if separator in head or (separator == SPACES and re.search(r"[^\S\r\n]", head)):
            scores[separator] = _score(list(islice(_sample(head, separator), _SAMPLE_ROWS)), separator)
            pause()
    best = max(scores, key=scores.__getitem__, default=",")
    # One column: take a separator that cuts no cell in two.
    return best if any(scores.get(best, ())) else next((mark for mark in ",\t;" if mark not in head), ",")


def _sample(head: str, separator: str) -> Iterator[list[str]]:
    with suppress(Refusal):  # a quote may well stay open under the wrong separator
        for row in split_rows(head, separator):
            if "".join(row.cells).strip() and not row.cells[0].startswith("# "):
                yield row.cells


def _score(rows: list[list[str]], separator: str) -> tuple[float, ...]:
    """Larger is better: the share of rows that split cleanly, then whether a header fits them."""
    counts = [sum(map(is_value, row[:_SAMPLE_CELLS])) for row in rows]
    numeric = [row for row, count in zip(rows, counts, strict=True) if count and len(row) > 1]
    if not numeric:
        split = sum(len(row) > 1 for row in rows)
        return 0, 0, 0, separator != SPACES and 2 * split > len(rows)
    width = Counter(map(len, numeric)).most_common(1)[0][0]
    clean = [row for row in numeric if not any(map(_is_debris, row[:_SAMPLE_CELLS]))]
    regular = sum(len(row) == width for row in clean)
    # Titles and footnotes hold digits too; they must not count against a separator that fits the rest.
    unsplit = [row for row in rows if len(row) == 1 and any(map(str.isdigit, row[0]))]
    prose = sum(not _NO_LETTERS.fullmatch(row[0]) for row in unsplit)
    share = regular / (len(numeric) + len(unsplit) - (prose if 2 * prose <= regular else 0))
    if share < 0.2:
        return 0, 0, sum(counts), True
    above = rows[: rows.index(next(row for row in numeric if len(row) == width))]
    header_fits = any(len(row) == width for row in above[-2:]) and separator != SPACES
    unsplit_header = bool(above) and len(above[-1]) == 1 and bool(_DELIMITER.search(above[-1][0]))
    spaced_header = separator == "," and bool(above) and len(above[-1]) == 1 and _cuts_spaced_numbers(numeric)
    return (
        min(share + 0.3 * header_fits, 0.95) - 0.1 * (unsplit_header or spaced_header),
        header_fits,
        0,
        True,
    )


def _cuts_spaced_numbers(rows: list[list[str]]) -> bool:
    """Whether these are rows such as `21,04 460,5`, which fall into numbers at their spaces too."""
    parts = [",".join(row).split() for row in rows]
    return all(len(cells) > 1 and all(map(is_value, cells)) for cells in parts)


def _is_debris(cell: str) -> bool:
    """Whether a cell looks like several numbers that another separator would part."""
    if is_value(cell):
        return False
    parts = _DELIMITER.split(cell.strip())
    if _NO_LETTERS.fullmatch(cell):
        return len(parts) > 1 or (len(cell.split()) > 1 and all(map(is_value, cell.split())))
    return sum(map(is_value, parts[:_SAMPLE_CELLS])) > 1
