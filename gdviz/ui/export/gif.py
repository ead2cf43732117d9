"""Frames as an animated GIF. They share one palette and are not dithered, so nothing flickers."""

from collections.abc import Iterable, Sequence
from typing import IO

from PIL import Image, ImageColor
from PySide6.QtGui import QImage

from gdviz.ui.theme import Theme

_UNCHANGED = 255  # the transparent index: a frame stores only what differs from the one before
_RARE_COLOURS = 74  # for the edges of lines and text; the others go to the shading


def write_gif(
    file: IO[bytes], frames: Iterable[QImage], durations: list[int], samples: Sequence[QImage], theme: Theme
) -> None:
    """`samples` are a few of the frames, which between them hold the colours of all."""
    exact = [ImageColor.getrgb(colour)[:3] for colour in (*theme.runs, theme.muted, theme.text, theme.card)]
    swatches = _palette(samples, exact)
    colours = bytearray(swatches.getpalette() or [])
    for colour in exact:  # Pillow matches colours coarsely: make the entry that it picks the true one
        index = Image.new("RGB", (1, 1), colour).quantize(palette=swatches).tobytes()[0]
        colours[3 * index : 3 * index + 3] = colour

    def indexed(frame: QImage) -> Image.Image:
        image = _to_pillow(frame).quantize(palette=swatches, dither=Image.Dither.NONE)
        image.putpalette(colours.ljust(3 * 256, b"\0"))
        return image

    images = map(indexed, frames)
    first = next(images)
    first.save(
        file,
        "GIF",
        save_all=True,
        append_images=images,
        duration=durations,
        loop=0,
        disposal=1,
        optimize=True,
        transparency=_UNCHANGED,
        palette=bytes(first.getpalette() or []),
    )


def _palette(samples: Sequence[QImage], exact: Sequence[tuple[int, ...]]) -> Image.Image:
    width, height = samples[0].width() // 3, samples[0].height() // 3
    strip = Image.new("RGB", (width, height * len(samples)))
    for index, sample in enumerate(samples):
        strip.paste(_to_pillow(sample).resize((width, height), Image.Resampling.NEAREST), (0, height * index))
    broad = strip.quantize(_UNCHANGED - _RARE_COLOURS - len(exact), Image.Quantize.MEDIANCUT)
    rare = strip.quantize(_RARE_COLOURS, Image.Quantize.MAXCOVERAGE)
    found = (broad.getpalette() or []) + (rare.getpalette() or [])
    swatches = Image.new("P", (1, 1))
    swatches.putpalette([*found, *(level for colour in exact for level in colour)])
    return swatches


def _to_pillow(image: QImage) -> Image.Image:
    return Image.frombytes("RGB", (image.width(), image.height()), image.constBits(), "raw", "BGRX")
