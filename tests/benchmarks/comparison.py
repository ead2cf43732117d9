"""gdviz beside its peers, and the targets."""

import time
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from . import files
from .inputs import FRAME, SIZES, STALL
from .report import Sheet, median_and_tail, number, outcome, quantity

SMALL, MEDIUM, LARGE = SIZES


@dataclass(frozen=True)
class Work:
    title: str
    key: str
    unit: str = "ms"
    peer: str = ""
    peer_key: str = ""  # where it differs from `key`
    ratios: dict = field(default_factory=dict)  # by rows: how many times better than the peer, at least
    limit: float | None = None  # on the 95th percentile


_DRAGS = {
    "start": "Drag the start",
    "line": "Drag the line",
    "alpha": "Drag α",
    "point": "Drag a data point",
    "scrub": "Scrub the timeline",
    "pan": "Pan the contour",
    "zoom": "Zoom the contour",
    "orbit": "Orbit the 3D view",
}
WORKS = (
    Work("Launch to first frame", "launch", peer="Orange", ratios={SMALL: 2}),
    Work("New data to first frame", "new data", peer="Orange", ratios={LARGE: 50}),
    Work("Peak memory", "memory", "MB", "Orange", ratios={SMALL: 2, LARGE: 25}),
    Work("A frame of play", "play", peer="Orange", ratios={SMALL: 1, MEDIUM: 1, LARGE: 2}, limit=FRAME),
    *(Work(title, key, limit=FRAME) for key, title in _DRAGS.items()),
    Work("Batch steps", "batch", "/s", "textbook", "textbook batch", {SMALL: 50, LARGE: 10_000}),
    Work("Stochastic steps", "stochastic", "/s", "textbook", "textbook stochastic", dict.fromkeys(SIZES, 10)),
    Work("Stochastic steps", "stochastic", "/s", "scikit-learn"),
    Work("Longest stall, Adam, a million steps", "stall", limit=STALL),
    Work("Idle CPU", "idle", "%", limit=0.005),
    Work("CSV file to screen", "csv", "ms", "loadtxt", "csv loadtxt", {LARGE: 1 / 4}),
    Work("CSV file to screen, peak memory", "csv memory", "MB", limit=500e6),
)


def measure(launcher):
    header = ("Work", "Rows", "Median", "95th", "Peer's median", "Times better", "Target", "Result")
    sheet, samples = Sheet("Beside the peers", header), defaultdict(list)
    for peer, entry, rows, arguments in _processes(launcher):
        if not peer or launcher.peers:
            for key, found in sheet.checked(launcher.run(entry, peers=bool(peer), **arguments)).items():
                samples[peer, key, rows] += found
    for work in WORKS:
        for rows in SIZES:
            peer = ("", work.peer_key) if work.peer_key else (work.peer, work.key)
            if own := samples["", work.key, rows]:
                sheet.rows.append(table_row(work, rows, own, samples[*peer, rows] if work.peer else []))
    return sheet


def _processes(launcher):
    """gdviz and its peers take turns, so that a slow spell of the machine falls on both."""
    repeats = 1 if launcher.quick else 5
    if launcher.wants("launch"):
        for _ in range(repeats):
            yield "", "session:launch", SMALL, {"began": time.time()}
            yield "Orange", "orange:launch", SMALL, {"began": time.time()}
    for rows in launcher.sizes:
        yield "", "core_window:core", rows, {"rows": rows}
        if launcher.wants("new data", "memory", "play") and (rows < LARGE or launcher.orange_million):
            yield "Orange", "orange:core", rows, {"rows": rows}
        if launcher.wants("batch", "stochastic"):
            yield "", "loops:own", rows, {"rows": rows}
            yield "scikit-learn", "loops:compiled", rows, {"rows": rows}
    if LARGE in launcher.sizes and launcher.wants("csv"):
        path = files.made(launcher.folder, "plain.csv")
        for _ in range(min(repeats, 3)):
            yield "", "core_window:csv", LARGE, {"path": str(path)}


def table_row(work, rows, own, theirs):
    peer, ratio, targets, checks = f"{work.peer} not run" if work.peer else "", None, [], []
    if theirs:
        peer = f"{work.peer} {quantity(np.median(theirs), work.unit)}"
        ratio = (np.median(theirs) / np.median(own)) ** (-1 if work.unit == "/s" else 1)
    if wanted := work.ratios.get(rows):
        targets.append(f"{wanted:,g}×")
        checks.append(None if ratio is None else bool(ratio >= wanted))
    if work.limit is not None:
        targets.append(f"≤ {quantity(work.limit, work.unit)}")
        checks.append(bool(np.percentile(own, 95) <= work.limit))
    result = outcome(False) if False in checks else outcome(True) if checks and all(checks) else ""
    times = "" if ratio is None else f"{ratio:.2f}×" if ratio < 3 else f"{number(ratio)}×"
    return work.title, f"{rows:,}", *median_and_tail(own, work.unit), peer, times, ", ".join(targets), result
