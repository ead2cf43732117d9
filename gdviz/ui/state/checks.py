"""Keeps the checker's finding up to date while the selected run is someone's own θ history."""

from functools import partial

from PySide6.QtCore import QObject

from gdviz.ui.state.jobs import Jobs
from gdviz.ui.state.playback import Playback
from gdviz.ui.state.snapshot import Snapshot
from gdviz.ui.state.view import Checked, ViewStore

_LANE = "finding"


class Checks(QObject):
    def __init__(self, playback: Playback, view: ViewStore, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._view, self._jobs = view, jobs
        self._asked: object = None
        playback.shown.connect(self._on_playback_shown)

    def _on_playback_shown(self, snapshot: Snapshot) -> None:
        state, prepared = snapshot.selected, snapshot.prepared
        if state is None or state.run.trace is None or prepared is None or snapshot.finding is not None:
            self._asked = None
        elif not snapshot.in_gesture and state.trajectory is not self._asked:
            from gdviz.experiment.checking import check

            self._asked, run = state.trajectory, state.run
            self._jobs.submit(
                _LANE,
                partial(check, prepared, run.settings, state.run.trace),
                lambda result: self._view.set(
                    checked=Checked(prepared.problem, run.settings, run.trace, result)
                ),
            )
