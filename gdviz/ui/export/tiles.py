"""The parts of an exported sheet. Each holds a panel of its own that is never on screen."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from gdviz.text.language import _
from gdviz.ui.panels.canvas import Canvas
from gdviz.ui.panels.cost import CostPanel
from gdviz.ui.panels.cost_surface import CostSurface
from gdviz.ui.panels.fit import FitPanel
from gdviz.ui.panels.naming import surface_title
from gdviz.ui.panels.rate_chart import RateChart
from gdviz.ui.state.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Tile:
    widget: QWidget
    title: Callable[[Snapshot], str]
    show: Callable[[Snapshot], None]
    draw: Callable[[QPainter], None]


def fit_tile() -> Tile:
    return _canvas_tile(FitPanel(), _("Fit"))


def cost_tile() -> Tile:
    return _canvas_tile(CostPanel(), _("Cost"))


def rate_tile() -> Tile:
    return _canvas_tile(RateChart(), _("Learning-rate chart"))


def surface_tile(style: Literal["contour", "3d", "both"], model: CostSurface | None) -> Tile:
    """It takes its frame and camera from `model`."""
    plots = CostSurface()
    plots.setMinimumSize(0, 0)
    if model is not None:
        plots.look_like(model)

    def show(snapshot: Snapshot) -> None:
        plots.show_snapshot(replace(snapshot, view=replace(snapshot.view, surface=style)))

    def draw(painter: QPainter) -> None:
        for canvas in plots.canvases:
            painter.save()
            painter.translate(canvas.pos())
            _draw_clipped(canvas, painter)
            painter.restore()

    return Tile(plots, surface_title, show, draw)


def _canvas_tile(canvas: Canvas, title: str) -> Tile:
    return Tile(
        canvas, lambda _snapshot: title, canvas.show_snapshot, lambda painter: _draw_clipped(canvas, painter)
    )


def _draw_clipped(canvas: Canvas, painter: QPainter) -> None:
    painter.setClipRect(canvas.rect())
    canvas.draw(painter)
