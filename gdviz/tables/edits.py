"""Edits to a table. Each returns a new Table that shares the columns it did not touch."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdviz.arrays import Floats, Mask
from gdviz.tables import limits
from gdviz.tables.cells import Cells, Plan
from gdviz.tables.forms import Marks
from gdviz.tables.layout import distinct_names
from gdviz.tables.options import ReadOptions
from gdviz.tables.survey import Survey, shared_evidence
from gdviz.tables.table import WORDS, Column, Table, Words
from gdviz.tables.units import is_currency

# Typed cells are read as those of a comma-separated file are: 2.104 has decimals and 2,104 has none.
_TYPED = ReadOptions(separator=",")
_LONGEST_REREAD = 2000


def set_cells(table: Table, row: int, column: int, block: Sequence[Sequence[str]]) -> Table:
    """Type or paste text from that cell on, growing the table as needed.

    A cell that does not fit its column (a word, another unit, a date that reads two ways) stays as text.
    """
    texts = list(zip_longest(*block, fillvalue=""))
    if not texts:
        return table
    limits.check_shape(max(table.rows, row + len(block)), max(len(table.columns), column + len(texts)))
    while len(table.columns) < column + len(texts):
        table = add_column(table, "")
    table = insert_rows(table, table.rows, row + len(block) - table.rows)
    surveys = [Survey("", _TYPED) for _ in texts]
    parsed = [survey.take(cells) for survey, cells in zip(surveys, texts, strict=True)]
    evidence = shared_evidence(surveys)
    columns = list(table.columns)
    rows = slice(row, row + len(block))
    for index, (survey, cells) in enumerate(zip(surveys, parsed, strict=True), column):
        columns[index] = _typed_into(columns[index], rows, survey, cells, evidence)
    return Table(columns, table.excluded)


def _typed_into(
    column: Column, rows: slice, survey: Survey, cells: Cells, evidence: tuple[set[Marks], set[str]]
) -> Column:
    replaced = np.count_nonzero(~np.isnan(column.values[rows]))
    whole = len(cells.cells) == len(column.values)
    if column.kind == "text" and not whole:
        return _reread(_written(column, rows, *cells.read(Plan("text"))))
    if column.count == replaced and survey.kind != "text" and (survey.units or survey.orders):
        # No other number is left, so the new cells say what the column holds.
        plan = survey.decide(*evidence).plan
        if plan.kind != "text":
            column = replace(
                column, kind=plan.kind, unit=plan.unit or column.unit * (plan.kind == column.kind)
            )
            return _written(column, rows, *cells.read(plan))
    survey.options = replace(survey.options, mixed_units="ignore")
    plan = survey.decide(*evidence, kind=column.kind).plan
    currency = [unit for unit in survey.units if is_currency(unit) and not column.unit]
    powers = dict.fromkeys(["", column.unit, *currency[:1]], 0)
    return _written(column, rows, *cells.read(replace(plan, powers=powers)))


def _reread(column: Column) -> Column:
    """A short column of text turns into numbers once most of its cells are numbers."""
    if column.words is None or len(column.words) > _LONGEST_REREAD:
        return column
    # As in a semicolon-separated file, a number that reads two ways is not settled by default.
    survey = Survey(column.name, ReadOptions(separator=";"))
    cells = survey.take(column.words.tolist())
    plan = survey.decide(set(), set()).plan
    if plan.kind == "text" or Marks.OPEN_POINT in survey.marks or Marks.OPEN_COMMA in survey.marks:
        return column
    values, words = cells.read(plan)
    return Column(column.name, values, plan.kind, plan.unit, words)


def _written(column: Column, rows: Any, values: Floats | float, words: Words | None = None) -> Column:
    new_values, new_words = column.values.copy(), column.words
    new_values[rows] = values
    if words is not None or (new_words is not None and np.any(new_words[rows] != "")):
        new_words = np.zeros(len(new_values), WORDS) if new_words is None else new_words.copy()
        new_words[rows] = "" if words is None else words
    return replace(column, values=new_values, words=new_words)


def set_values(table: Table, row: int, values: Mapping[int, float]) -> Table:
    columns = list(table.columns)
    for index, value in values.items():
        columns[index] = _written(columns[index], slice(row, row + 1), value)
    return Table(columns, table.excluded)


def append_row(table: Table, values: Mapping[int, float]) -> Table:
    return set_values(insert_rows(table, table.rows, 1), table.rows, values)


def insert_rows(table: Table, at: int, count: int = 1) -> Table:
    """Empty rows before row `at`."""
    if count <= 0:
        return table
    limits.check_shape(table.rows + count, len(table.columns))

    def widened(array: NDArray[Any]) -> NDArray[Any]:
        gap = np.full(count, np.nan) if array.dtype == np.float64 else np.zeros(count, array.dtype)
        return np.concatenate([array[:at], gap, array[at:]])

    return _with_rows(table, widened)


def delete_rows(table: Table, rows: Iterable[int]) -> Table:
    kept = ~_mask(table, rows)
    return _with_rows(table, lambda array: array[kept])


def _with_rows(table: Table, change: Callable[[NDArray[Any]], NDArray[Any]]) -> Table:
    columns = [
        replace(
            column, values=change(column.values), words=None if column.words is None else change(column.words)
        )
        for column in table.columns
    ]
    return Table(columns, change(table.excluded))


def _mask(table: Table, rows: Iterable[int]) -> Mask:
    mask = np.zeros(table.rows, np.bool_)
    if isinstance(rows, range):
        rows = np.arange(rows.start, rows.stop, rows.step)
    mask[rows if isinstance(rows, np.ndarray) else np.fromiter(rows, np.intp)] = True
    return mask


def add_column(table: Table, name: str) -> Table:
    """An empty column at the right. It is numbered if its name is empty or taken."""
    limits.check_shape(table.rows, len(table.columns) + 1)
    name = distinct_names([*table.names, name.strip()])[-1]
    return Table([*table.columns, Column(name, np.full(table.rows, np.nan))], table.excluded)


def delete_column(table: Table, column: int) -> Table:
    columns = table.columns[:column] + table.columns[column + 1 :]
    return Table(columns, table.excluded if columns else None)


def rename_column(table: Table, column: int, name: str) -> Table:
    """A name that another column has is numbered, and an empty one changes nothing."""
    if not (name := " ".join(name.split())):
        return table
    columns = list(table.columns)
    others = table.names[:column] + table.names[column + 1 :]
    columns[column] = replace(columns[column], name=distinct_names([*others, name])[-1])
    return Table(columns, table.excluded)


def set_excluded(table: Table, rows: Iterable[int], excluded: bool) -> Table:
    return Table(table.columns, np.where(_mask(table, rows), excluded, table.excluded))


def clear_cells(table: Table, rows: Iterable[int], columns: Iterable[int]) -> Table:
    mask, cleared = _mask(table, rows), list(table.columns)
    for index in columns:
        cleared[index] = _written(cleared[index], mask, np.nan)
    return Table(cleared, table.excluded)
