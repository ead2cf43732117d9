"""Background threads give way to the window: Python runs one thread at a time, and a frame must not queue."""

import threading

from PySide6.QtCore import QAbstractEventDispatcher, QObject

_LONGEST_WAIT = 0.012  # seconds; a window that never rests must not stop the work either


class Cancelled(Exception):
    """Raised from a `pause` callback to abandon work that nobody wants any more."""


class Courtesy(QObject):
    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._window_idle = threading.Event()
        self._window_idle.set()
        dispatcher = QAbstractEventDispatcher.instance()
        assert dispatcher is not None
        dispatcher.aboutToBlock.connect(self._on_loop_resting)

    def claim(self) -> None:
        """The window has a frame to draw. The claim ends when its event loop next rests."""
        self._window_idle.clear()

    def give_way(self) -> None:
        """Called by background threads between slices."""
        if not self._window_idle.wait(_LONGEST_WAIT):
            self._window_idle.set()

    def _on_loop_resting(self) -> None:
        self._window_idle.set()
