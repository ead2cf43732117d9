"""The cost surface seen through a camera: where points fall, which are hidden, and the shaded picture.

The view is orthographic and never rolls, so each column of pixels sees one vertical slice of the surface.
Walking that slice from front to back, a point is in sight where it tops everything before it.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from PySide6.QtCore import QRectF

from gdviz.arrays import Floats, Mask
from gdviz.descent.relief import Relief
from gdviz.ui.panels.geometry import inside
from gdviz.ui.panels.ink import Pixels, colour_ramp, pack
from gdviz.ui.theme import Theme

_TALLNESS = 0.56  # of the surface, whose longer side is 1
FLOOR = -0.22  # as a share of that tallness
_OUTLINE = np.stack(np.meshgrid(*[np.linspace(0, 1, 9)] * 2), axis=-1).reshape(-1, 2)
_DEPTHS = 72
_LIGHT_STEPS = 64
_SLACK = 1.5  # pixels; a line that lies on the surface is not hidden by it


@dataclass(frozen=True)
class Camera:
    azimuth: float  # radians, turning the floor
    elevation: float
    zoom: float = 1.0

    @classmethod
    def first(cls, relief: Relief, start: Floats) -> Self:
        """Along the valley from about 30° up, or from higher where a wall would hide the way down."""
        if relief.plane.bowl is None:
            return cls(math.radians(-24), math.radians(52))
        steepness, directions = relief.plane.valley(relief.frame.span)
        x, y = directions[1] * footprint(relief) * math.copysign(1, directions[1, 1])
        along = math.degrees(math.atan2(x, y))
        if steepness[0] < 1.6 * steepness[1]:
            azimuths = [24.0, -24.0, 58.0, -58.0]
        else:  # a little off the axis, so that both walls show
            azimuths = [along + 24 if abs(along) < 28 else along - math.copysign(14, along)]
        cameras = [cls(math.radians(turn), math.radians(tilt)) for tilt in (32, 40, 48) for turn in azimuths]
        way = np.linspace(start, relief.frame.to_unit(relief.plane.minima[0]), 8)[2:].clip(0, 1)
        return min(cameras, key=lambda camera: camera.count_hidden(relief, way))

    def count_hidden(self, relief: Relief, places: Floats) -> int:
        distances = np.linspace(0.02, 1, 25)
        toward = -np.array([math.sin(self.azimuth), math.cos(self.azimuth)]) / footprint(relief)
        rays = (places[:, None] + distances[:, None] * toward).reshape(-1, 2)
        ground = np.where(inside(rays), relief.share(relief.height(*rays.T)), -1).reshape(len(places), -1)
        climb = distances * math.tan(self.elevation) / _TALLNESS
        return int((ground > relief.share(relief.height(*places.T))[:, None] + climb).any(axis=1).sum())

    def turned(self, sideways: float, upward: float) -> Self:
        elevation = min(max(self.elevation + upward, math.radians(5)), math.radians(88))
        return replace(self, azimuth=self.azimuth + sideways, elevation=elevation)

    def zoomed(self, factor: float) -> Self:
        return replace(self, zoom=min(max(self.zoom * factor, 0.5), 4.0))


def footprint(relief: Relief) -> Floats:
    """The floor's two sides."""
    span = relief.frame.span
    return np.maximum(span / span.max(), 0.6) if relief.frame.equal else np.ones(2)


@lru_cache(maxsize=4)
def _lit_colours(theme: Theme) -> Pixels:
    """By shade and then by light; the last entry is a hole."""
    light = (
        np.linspace(0.78, 1.0, _LIGHT_STEPS)
        if theme.name == "light"
        else np.linspace(0.85, 1.5, _LIGHT_STEPS)
    )
    lit = np.minimum(colour_ramp(theme)[:, None] * light[:, None], 255)
    return np.append(pack(lit, 0.96).ravel(), np.uint32(0))


class Projection:
    """Points are rows of a place in the unit square and a share of the J axis."""

    def __init__(self, relief: Relief, headroom: float, camera: Camera, area: QRectF, bounds: QRectF) -> None:
        """The J axis is `headroom` times the relief's range. Nothing outside `bounds` is computed."""
        self._relief, self._headroom, self._bounds = relief, headroom, bounds
        self._sides = footprint(relief)
        cos, sin = math.cos(camera.azimuth), math.sin(camera.azimuth)
        self._turn = np.array([[cos, sin], [-sin, cos]]) * self._sides[:, None]  # place → sideways, depth
        recession, rise = math.sin(camera.elevation), math.cos(camera.elevation) * _TALLNESS
        sideways, depth = ((_OUTLINE - 0.5) @ self._turn).T
        shares = np.nan_to_num(self.share(relief.height(*_OUTLINE.T))).clip(0, 1)
        shares[sideways.argmin()] = 1.1  # the J axis and its title
        shares[len(shares) // 2] = float(headroom > 1)  # paths that stand above the surface
        top, bottom = (depth * recession + shares * rise).max(), depth.min() * recession + FLOOR * rise
        wide, upright = area.width() / np.ptp(sideways), area.height() / (top - bottom)
        wide, upright = min(wide, 1.35 * upright) * camera.zoom, min(upright, 1.25 * wide) * camera.zoom
        self._wide, self._recession, self._rise = wide, recession * upright, rise * upright
        self._x, self._y = area.center().x(), area.center().y() + upright * (top + bottom) / 2

    def share(self, heights: Floats) -> Floats:
        return self._relief.share(heights) / self._headroom

    def pixels(self, points: Floats) -> Floats:
        sideways, depth = ((points[:, :2] - 0.5) @ self._turn).T
        lift = depth * self._recession + points[:, 2] * self._rise
        return np.column_stack([self._x + sideways * self._wide, self._y - lift])

    def depth(self, places: Floats) -> Floats:
        return (places[:, :2] - 0.5) @ self._turn[:, 1]

    def hidden(self, points: Floats) -> Mask:
        columns, near, far, _ = self._slices
        x, y = self.pixels(points).T
        column = np.clip(np.rint(x - columns[0]).astype(np.intp), 0, len(columns) - 1)
        travelled = (self.depth(points) - near[column]) / (far - near)[column] * (_DEPTHS - 1)
        before = np.clip(travelled - 1, 0, _DEPTHS - 1).astype(np.intp)
        return (travelled > 2) & (self._y - y < self._horizon[column, before] - _SLACK)

    def picture(self, theme: Theme, fineness: float = 1.0) -> tuple[QRectF, Pixels]:
        """The shaded surface, with `fineness` rows to a pixel, and where it belongs."""
        columns, _, _, shares = self._slices
        lifts, horizon = self._lifts, self._horizon
        underside = np.fmin.accumulate(np.where(np.isnan(lifts), -_FAR, lifts), axis=1)
        # Bottom to top, a column shows the underside and then the top side, each from the nearest point on.
        profile = np.hstack([np.minimum(underside[:, :0:-1], horizon[:, :1]), horizon])
        tones = (
            self._relief.shade(self._relief.low + shares * (self._headroom * self._relief.range)) * 255
            + 1j * self._light()
        )
        tones = np.hstack([tones.real[:, :0:-1] + 0.45j * tones.imag[:, :0:-1], tones])
        lowest = max(math.floor(self._y - self._bounds.bottom()), math.floor(np.nanmin(lifts, initial=0)))
        highest = min(math.ceil(self._y - self._bounds.top()), math.ceil(np.nanmax(lifts, initial=0)))
        rows = max(round((highest - lowest) * fineness), 1)
        profile = (profile - lowest) * fineness - 0.5
        first = np.clip(np.ceil(profile[:, 0]), 0, rows).astype(np.intp)
        counts = np.clip(np.floor(profile[:, -1]) + 1, 0, rows).astype(np.intp) - first
        # One interpolation serves all the columns, laid end to end.
        column = np.repeat(np.arange(len(columns)), counts)
        row = np.arange(len(column)) - np.repeat(np.cumsum(counts) - counts - first, counts)
        pitch = 4 * _FAR * fineness
        known = (profile + pitch * np.arange(len(columns))[:, None]).ravel()
        tone = np.interp(row + pitch * column, known, tones.ravel())
        index = np.nan_to_num(np.floor(tone.real) * _LIGHT_STEPS + tone.imag, nan=-1).astype(np.intp)
        pixels = np.zeros((rows, len(columns)), dtype=np.uint32)
        pixels[rows - 1 - row, column] = _lit_colours(theme)[index]
        return QRectF(columns[0] - 0.5, self._y - highest, len(columns), highest - lowest), pixels

    def silhouette(self) -> Floats:
        """Segments along the top and the bottom of the picture; they smooth its edges."""
        edges = self._horizon[::2, -1], np.fmin.reduce(self._lifts[::2], axis=1)
        outlines = (np.column_stack([self._slices[0][::2], self._y - edge]) for edge in edges)
        rows = np.vstack([np.hstack([points[:-1], points[1:]]) for points in outlines])
        return rows[np.abs(rows[:, 1] - rows[:, 3]) + np.maximum(rows[:, 1] - self._bounds.bottom(), 0) < 14]

    @cached_property
    def _slices(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Each column's x, the depths at which it enters and leaves the floor, and its heights between."""
        half = np.abs(self._turn[:, 0]).sum() / 2 * self._wide
        left = math.ceil(max(self._x - half, self._bounds.left()))
        columns = np.arange(left, max(math.floor(min(self._x + half, self._bounds.right())), left + 2)) + 0.5
        across, onward = np.linalg.inv(self._turn)
        onward = np.where(np.abs(onward) < 1e-9, 1e-9, onward)
        anchors = 0.5 + ((columns - self._x) / self._wide)[:, None] * across
        at_zero, at_one = -anchors / onward, (1 - anchors) / onward
        near = np.minimum(at_zero, at_one).max(axis=1).clip(-1, 1)
        far = np.maximum(np.maximum(at_zero, at_one).min(axis=1).clip(-1, 1), near + 1e-6)
        depths = _spread(near, far)
        heights = self._relief.height(*(anchors[:, axis, None] + depths * onward[axis] for axis in (0, 1)))
        return columns, near, far, np.clip(self.share(heights), FLOOR, 1.02)

    @cached_property
    def _lifts(self) -> Floats:
        _, near, far, shares = self._slices
        return _spread(near, far) * self._recession + shares * self._rise

    @cached_property
    def _horizon(self) -> Floats:
        return np.maximum.accumulate(np.where(np.isnan(self._lifts), -_FAR, self._lifts), axis=1)

    def _light(self) -> Floats:
        """From the upper left, behind the viewer."""
        _, near, far, shares = self._slices
        depths, heights = _spread(near, far), shares * _TALLNESS
        onward = np.gradient(heights, axis=1) * ((_DEPTHS - 1) / (far - near))[:, None]
        sideways = (np.gradient(heights, axis=0) - onward * np.gradient(depths, axis=0)) * self._wide
        facing = (0.42 * sideways + 0.3 * onward + 0.86) / np.sqrt(1 + sideways**2 + onward**2)
        return np.clip(np.nan_to_num(facing * 1.12, nan=1.0), 0, 1) * (_LIGHT_STEPS - 1)


_FAR = 50_000.0  # pixels; below any picture


def _spread(near: Floats, far: Floats) -> Floats:
    return near[:, None] + (far - near)[:, None] * np.linspace(0, 1, _DEPTHS)
