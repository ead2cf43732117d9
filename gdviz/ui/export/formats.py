"""A sheet as pixels, as SVG and as PDF."""

import re

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPaintDevice, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from gdviz.ui.export.sheet import Sheet
from gdviz.ui.style import font

_DPI = 96  # a CSS pixel, which makes the whole sheet the size of a 16:9 slide
_FONT_FAMILY = re.compile(r'(<\w+ [^<>]*?font-family=")[^"]*')
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def to_image(sheet: Sheet) -> QImage:
    image = QImage(sheet.pixels, QImage.Format.Format_RGB32)
    _draw(sheet, image)
    return image


def png_of(image: QImage) -> bytes:
    """This may run on any thread."""
    buffer = _open_buffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def to_svg(sheet: Sheet) -> bytes:
    buffer, svg = _open_buffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # Tiny 1.2 cannot clip
    svg.setOutputDevice(buffer)
    svg.setResolution(_DPI)
    svg.setSize(sheet.pixels)
    svg.setViewBox(QRect(0, 0, sheet.pixels.width(), sheet.pixels.height()))
    svg.setTitle(sheet.title)
    svg.setDescription("gdviz")
    _draw(sheet, svg)
    # Qt names only the first family, and a viewer that lacks it would fall back on a serif.
    families = "".join(f"'{family}', " for family in font().families()) + "sans-serif"
    text = _FONT_FAMILY.sub(rf"\g<1>{families}", bytes(buffer.data().data()).decode(errors="replace"))
    return _NOT_IN_XML.sub(" ", text).encode()


def to_pdf(sheet: Sheet) -> bytes:
    buffer = _open_buffer()
    pdf = QPdfWriter(buffer)
    pdf.setResolution(_DPI)
    points = QSizeF(sheet.pixels) * (72 / _DPI)
    pdf.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    pdf.setPageMargins(QMarginsF())
    pdf.setTitle(sheet.title)
    pdf.setCreator("gdviz")
    _draw(sheet, pdf)
    return bytes(buffer.data().data())


def _draw(sheet: Sheet, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        sheet.draw(painter)


def _open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer
