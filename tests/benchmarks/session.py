"""gdviz's window, started as a user starts it, with a stopwatch on it."""

import os
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

from gdviz.cli import main
from gdviz.descent.settings import Settings
from gdviz.experiment.model import Experiment, Regression, Run
from gdviz.tables.table import Table

from .inputs import WINDOW, houses
from .stopwatch import Stopwatch, rest

_HEARTBEAT_MS = 4


def regression(x, y, **settings):
    names = ["size", *(f"x{number}" for number in range(2, x.shape[1] + 1))]
    table = Table.from_arrays({**dict(zip(names, x.T, strict=True)), "price": y})
    return Experiment(
        Regression(table, tuple(range(len(names))), len(names)), (Run(0, Settings(**settings)),)
    )


def zigzag(rows, steps=10_000, share=0.95):
    """An unscaled run whose α is `share` of the one that diverges."""
    x, y = houses(rows)
    design = np.column_stack([np.ones(rows), x])
    limit = 2 / np.linalg.eigvalsh(design.T @ design / rows)[-1]
    return regression(x, y, scaling="none", start=(-150.0, 60.0), alpha=float(share * limit), steps=steps)


class Session:
    def __init__(self, window):
        self.window, self.state, self.playback = window, window.state, window.state.playback
        self.document, self.watch = window.state.document, Stopwatch(window)
        self.home = Path(os.environ["BENCHMARK_HOME"])
        self.watch.wait(lambda: window.windowHandle().isExposed() and self.settled())
        self.first_frame = time.time()
        self._usual_view = self.state.view.value
        window.showNormal()
        window.resize(*WINDOW)
        window.activateWindow()

    @property
    def space(self):
        return self.window.workspace

    def answered(self):
        """The first steps of the newest experiment are on show."""
        return self.playback.snapshot.results.experiment is self.document.experiment

    def settled(self):
        return self.playback.settled

    def idle(self):
        return self.playback.settled and not self.state.jobs.busy()

    def show(self, experiment, **view):
        """Set the scene, with the playhead half-way, untimed."""
        self.state.notices.dismiss()
        self.state.view.set(**vars(replace(self._usual_view, **view)))
        self.document.open(experiment)
        self.watch.wait(self.settled)
        self.space.surface.plots.reframe()
        self.space.setFocus()
        self.playback.seek(self.playback.snapshot.length / 2)
        self.watch.wait(self.idle)
        assert self.playback.snapshot.selected is not None, self.playback.snapshot.results.refusal
        assert (self.window.width(), self.window.height()) == WINDOW, "the screen is too small"

    def stalls(self, act, done):
        """The gaps between the beats of a fast timer, from `act()` until `done()`."""
        beats = [time.perf_counter()]
        heart = QTimer(interval=_HEARTBEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        heart.timeout.connect(lambda: beats.append(time.perf_counter()))
        heart.start()
        act()
        self.watch.wait(done)
        heart.stop()
        return np.diff([*beats, time.perf_counter()]).tolist()


def in_window(script):
    """Start gdviz from its entry point, and call `script(session)` under its event loop."""
    application, errors = QApplication([]), []
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, os.environ["BENCHMARK_HOME"])

    def begin():
        sys.excepthook = lambda kind, error, trace: errors.append(
            error
        )  # or the window would log it and go on
        try:
            window = next(w for w in application.topLevelWidgets() if isinstance(w, QMainWindow))
            script(Session(window))
            rest(0)
        except Exception as error:
            errors.append(error)
        application.exit()

    QTimer.singleShot(0, begin)
    main([])
    sys.excepthook = sys.__excepthook__
    if errors:
        raise errors[0]


def launch(probe, began):
    in_window(lambda session: probe.found.update(launch=[session.first_frame - began]))
