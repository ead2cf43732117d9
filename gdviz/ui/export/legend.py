"""The caption as it is laid out under the panels."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF

from gdviz.text.captions import Caption, LegendEntry
from gdviz.ui.panels.ink import Ink, text_width
from gdviz.ui.style import FONT_SIZE, font

LINE = 20
_SWATCH = 28
_GAP = 10
_COLUMN_GAP = 28


def write(
    ink: Ink,
    line: QRectF,
    text: str,
    colour: str,
    bold: bool = False,
    size: int = FONT_SIZE,
    right: bool = False,
) -> QRectF:
    """Write at one end of `line`, shortened if need be, and return the room that is left."""
    if not text:
        return line
    shown = QFontMetricsF(font(size, bold)).elidedText(
        text, Qt.TextElideMode.ElideRight, max(line.width(), 0)
    )
    width = text_width(shown, size, bold)
    ink.painter.setFont(font(size, bold))
    ink.painter.setPen(QColor(colour))
    ink.painter.drawText(
        QPointF(line.right() - width if right else line.left(), line.center().y() + 5), shown
    )
    return line.adjusted(0, 0, -width - 2 * _GAP, 0) if right else line.adjusted(width + _GAP, 0, 0, 0)


def _entry_width(entry: LegendEntry) -> float:
    return _SWATCH + text_width(entry.name, FONT_SIZE, True) + _GAP + text_width(entry.detail, FONT_SIZE) + 2


class Legend:
    """The problem and the step on one line, then the runs in as many columns as fit, then what they share."""

    def __init__(self, caption: Caption, width: float) -> None:
        self._caption, self._width = caption, width
        count = len(caption.entries)
        self._pitch = min(max(map(_entry_width, caption.entries), default=0), width) + _COLUMN_GAP
        self._rows = math.ceil(count / int((width + _COLUMN_GAP) // self._pitch))
        used = math.ceil(count / max(self._rows, 1)) * self._pitch
        self._shared_beside = used + text_width(caption.shared, FONT_SIZE) < width and self._rows == 1
        self.height = LINE * (1 + self._rows + (bool(caption.shared) and not self._shared_beside))

    def paint(self, ink: Ink, corner: QPointF, progress: str) -> None:
        caption, theme = self._caption, ink.theme
        first = QRectF(corner.x(), corner.y(), self._width, LINE)
        room = write(ink, first, progress, theme.text, right=True)
        write(ink, write(ink, room, caption.title, theme.text, bold=True), caption.problem, theme.muted)
        for index, entry in enumerate(caption.entries):
            column, row = divmod(index, self._rows)
            line = first.translated(0, LINE * (row + 1)).adjusted(column * self._pitch, 0, 0, 0)
            colour, middle = theme.runs[entry.slot], line.center().y()
            ink.line([(line.left(), middle), (line.left() + _SWATCH - 8, middle)], colour, 2.4)
            ink.disc(np.array([line.left() + _SWATCH / 2 - 4, middle]), 4.5, colour)
            room = write(ink, line.adjusted(_SWATCH, 0, 0, 0), entry.name, theme.text, bold=True)
            write(ink, room, entry.detail, theme.muted)
        write(
            ink,
            first.translated(0, self.height - LINE),
            caption.shared,
            theme.muted,
            right=self._shared_beside,
        )
