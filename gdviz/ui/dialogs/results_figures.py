"""The figures of the Results window: descent beside the closed form."""

from collections.abc import Callable
from dataclasses import dataclass

from gdviz.descent.least_squares import LeastSquares
from gdviz.experiment.prepared import Prepared
from gdviz.text.language import _
from gdviz.text.model import term_names
from gdviz.text.numbers import subscript
from gdviz.ui.state.snapshot import RunState
from gdviz.ui.state.view import View

_Line = list[float | None]


@dataclass(frozen=True)
class Figures:
    names: list[str]  # of the rows
    columns: dict[str, _Line]

    def spelled(self, spell: Callable[[float], str]) -> list[list[str]]:
        rows = zip(*self.columns.values(), strict=True)
        return [["" if value is None else spell(float(value)) for value in row] for row in rows]


def figures_of(prepared: Prepared, run: RunState, view: View) -> Figures:
    """One row for each θ, then J, MSE and R², and y where it is scaled."""
    objective = run.objective
    assert isinstance(objective, LeastSquares)
    data, first = objective.data, int(objective.data.intercept)
    names = [
        f"{_symbol(index, data.size - first, view)}  {name}"
        for index, name in enumerate(term_names(prepared), 1 - first)
    ]
    names += ["J", _("MSE"), "R²"]

    def measures(cost: float) -> _Line:
        return [cost, 2 * cost, data.r_squared(cost)]

    columns = {_("Descent"): [*objective.to_user(run.theta), *measures(run.cost)]}
    if not view.hide_answers:
        columns[_("Closed form")] = [*data.best_theta, *measures(data.least_cost)]
    if objective.scaling != "none":
        columns[_("Descent, scaled")] = [*run.theta, run.cost / objective.cost_unit, None, None]
        if not view.hide_answers:
            columns[_("Closed form, scaled")] = [*objective.minimum, objective.least_cost, None, None]
        offset, scale = (
            (_("min"), _("range")) if objective.scaling == "minmax" else (_("mean μ"), _("s.d. σ"))
        )
        ahead, behind = [None] * first, [None] * 3
        if data.intercept:  # otherwise nothing is subtracted
            columns[offset] = [*ahead, *objective.offsets, *behind]
        columns[scale] = [*ahead, *objective.scales, *behind]
        if objective.scale_target:
            names.append(f"y  {prepared.target_name}")
            of_target = {offset: objective.target_offset, scale: objective.target_scale}
            columns = {heading: [*line, of_target.get(heading)] for heading, line in columns.items()}
    return Figures(names, columns)


def _symbol(index: int, terms: int, view: View) -> str:
    if view.notation == "theta":
        return "θ" + subscript(index)
    return "w" + subscript(index) * (terms > 1) if index else "b"
