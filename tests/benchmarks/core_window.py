"""gdviz's side of the comparison with the peers, in the window."""

import time
from functools import partial
from pathlib import Path

import numpy as np

from gdviz.ui.state.scatter import SINGLY_DRAWN

from . import gestures
from .inputs import houses
from .probe import peak_memory, seconds_of
from .scenes import regression, zigzag
from .session import in_window
from .stopwatch import rest

_GESTURES = ("start", "line", "alpha", "point", "scrub", "pan", "zoom", "orbit")


def core(probe, rows):
    in_window(partial(_core, probe, rows))


def _core(probe, rows, session):
    scene = zigzag(rows)

    def gesture(name):
        session.show(scene)
        return getattr(gestures, name)(session, probe.frames)

    def new_data():
        x, y = houses(rows, seed=len(session.watch.paints))
        session.watch.wait(session.idle)
        return session.watch.once(
            lambda: session.document.open(regression(x, y)), session.settled, session.space.fit
        )

    def adam():
        session.show(scene)
        session.playback.to_end()
        steps = 30_000 if probe.quick else 1_000_000
        change = partial(session.document.change_settings, rule="adam", alpha=None, steps=steps)
        _seconds, stall = session.command(change, session.idle)
        assert session.playback.snapshot.length == steps
        return [stall]

    def idle():
        session.show(scene)
        rest(0.5)
        seconds, began = 1 if probe.quick else 3, time.process_time()
        rest(seconds)
        return [(time.process_time() - began) / seconds]

    probe.record("play", gesture, "play")
    probe.record("memory", lambda: [peak_memory()])  # after the same work as Orange
    probe.record("idle", idle)
    for name in _GESTURES:
        if name != "point" or rows <= SINGLY_DRAWN:
            probe.record(name, gesture, name)
    probe.record("new data", probe.repeat, new_data, 5)
    probe.record("stall", adam)


def csv(probe, path):
    def script(session):
        before = session.document.experiment

        def shown():
            return session.document.experiment is not before and session.settled()

        open_it = partial(session.window.files.open_path, Path(path))
        probe.record("csv", lambda: [session.watch.once(open_it, shown, session.space.fit)])
        session.watch.wait(session.idle)
        probe.record("csv memory", lambda: [peak_memory()])
        probe.record(
            "csv loadtxt", lambda: [seconds_of(partial(np.loadtxt, path, delimiter=",", skiprows=1))]
        )

    in_window(script)
