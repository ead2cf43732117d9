"""One exported picture: panels with their titles, above a caption."""

import math
from dataclasses import replace
from typing import Literal

from PySide6.QtCore import QPointF, QRect, QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from gdviz.findings import Refusal
from gdviz.text.captions import caption_for, progress_text
from gdviz.text.exports import CannotExport
from gdviz.text.model import equation
from gdviz.text.numbers import format_number
from gdviz.ui.export import tiles
from gdviz.ui.export.legend import Legend, write
from gdviz.ui.panels.cost_surface import CostSurface
from gdviz.ui.panels.ink import Ink
from gdviz.ui.state.snapshot import Snapshot

Panel = Literal["all", "fit", "contour", "surface", "cost", "rates"]
_SLIDE, _SINGLE = QSize(1280, 720), QSize(800, 560)
_MARGIN = 18
_HEADING = 28
_GAP = 20
_UPPER_SHARE = 0.57


def usual_size(panel: Panel) -> QSize:
    """In the panels' own pixels, in which text is as large as it is on screen."""
    return _SLIDE if panel == "all" else _SINGLE


def objection(panel: Panel, snapshot: Snapshot) -> Refusal | None:
    """Why there is no such picture, if there is none."""
    prepared, selected = snapshot.prepared, snapshot.selected
    if prepared is None or selected is None:
        return snapshot.results.refusal
    if panel == "fit" and prepared.data is None:
        return Refusal(CannotExport.NO_FIT)
    if panel == "surface" and selected.objective.size == 1:
        return Refusal(CannotExport.NO_SURFACE)
    return None


class Sheet(QWidget):
    """Never shown: it is the parent of the panels that draw the picture."""

    def __init__(
        self, panel: Panel, snapshot: Snapshot, pixels: QSize, model: CostSurface | None = None
    ) -> None:
        """`snapshot` is complete and meets no `objection`. The surface is framed and turned as `model` is."""
        super().__init__()
        self.pixels = pixels
        view = replace(snapshot.view, probe=None, selected_row=None, hint=False, presenting=False)
        self.snapshot = Snapshot(snapshot.results, view, snapshot.playhead)
        usual = usual_size(panel)
        fit = min(pixels.width() / usual.width(), pixels.height() / usual.height())
        self._scale = max(fit, math.sqrt(fit))  # a small picture keeps its text readable
        self._extent = QRectF(0, 0, pixels.width() / self._scale, pixels.height() / self._scale)
        results = snapshot.results
        assert results.prepared is not None
        caption = caption_for(
            results.experiment, results.prepared, results.trajectories, not view.hide_answers
        )
        self.title = caption.title
        area = self._extent.toRect().adjusted(_MARGIN, _MARGIN - 8, -_MARGIN, 6 - _MARGIN)
        self._legend = Legend(caption, area.width())
        self._legend_top = area.bottom() - self._legend.height
        area.setBottom(self._legend_top - _GAP)
        self._cells = self._lay_out(panel, area, model)
        for tile, cell in self._cells:
            tile.widget.setParent(self)
            tile.widget.setGeometry(cell.adjusted(0, _HEADING, 0, 0))

    def seek(self, playhead: float) -> None:
        self.snapshot = replace(self.snapshot, playhead=playhead)
        for tile, _cell in self._cells:
            tile.show(self.snapshot)

    def draw(self, painter: QPainter) -> None:
        """Fill `pixels` with the step last sought."""
        snapshot, theme = self.snapshot, self.snapshot.view.theme
        painter.scale(self._scale, self._scale)
        painter.fillRect(self._extent.adjusted(-1, -1, 1, 1), theme.card)
        for tile, _cell in self._cells:
            painter.save()
            painter.translate(tile.widget.pos())
            tile.draw(painter)
            painter.restore()
        ink = Ink(painter, theme)
        for index, (tile, cell) in enumerate(self._cells):
            line = QRectF(cell.left(), cell.top(), cell.width(), _HEADING - 4)
            room = write(ink, line, tile.title(snapshot), theme.text, bold=True, size=15)
            if index == 0:
                self._write_reading(ink, room)
        rule = self._legend_top - 7.5
        ink.line([(_MARGIN, rule), (self._extent.right() - _MARGIN, rule)], theme.border)
        length = None if snapshot.view.hide_answers else snapshot.length
        progress = progress_text(snapshot.position, length, snapshot.by_epoch)
        self._legend.paint(ink, QPointF(_MARGIN, self._legend_top), progress)

    def _write_reading(self, ink: Ink, room: QRectF) -> None:
        """The selected run's equation and cost, in its colour where there are others."""
        state, prepared = self.snapshot.selected, self.snapshot.prepared
        if state is not None and prepared is not None and state.run.visible:
            colour = state.colour if len(self.snapshot.drawn) > 1 else ink.theme.text
            room = write(ink, room, f"J = {format_number(state.cost)}", colour, right=True)
            write(ink, room, equation(prepared, state.objective.to_user(state.theta), 5), colour, right=True)

    def _lay_out(
        self, panel: Panel, area: QRect, model: CostSurface | None
    ) -> list[tuple[tiles.Tile, QRect]]:
        view, prepared = self.snapshot.view, self.snapshot.prepared
        if panel in ("contour", "surface"):
            return [(tiles.surface_tile("3d" if panel == "surface" else "contour", model), area)]
        if panel != "all":
            return [
                ({"fit": tiles.fit_tile, "cost": tiles.cost_tile, "rates": tiles.rate_tile}[panel](), area)
            ]
        lower = [tiles.fit_tile()] if prepared is not None and prepared.data is not None else []
        lower.append(tiles.rate_tile() if view.rate_chart else tiles.cost_tile())
        upper = QRect(area.topLeft(), QSize(area.width(), round(area.height() * _UPPER_SHARE)))
        pitch, top = (area.width() + _GAP) // len(lower), upper.bottom() + _GAP // 2
        cells = [
            QRect(area.left() + pitch * index, top, pitch - _GAP, area.bottom() - top)
            for index in range(len(lower))
        ]
        return [(tiles.surface_tile(view.surface, model), upper), *zip(lower, cells, strict=True)]
