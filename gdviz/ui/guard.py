"""Keeps the process alive and in order: unexpected errors, garbage collection and Ctrl+C."""

import gc
import logging
import signal
import sys
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QAbstractEventDispatcher, QObject, QStandardPaths, Qt, Signal

from gdviz.text.language import _
from gdviz.ui.state.notices import Notice, Notices

_YOUNG_OBJECTS = 5000


class Guard(QObject):
    """In force from `install` to `remove`."""

    _failed = Signal(str)

    def __init__(self, notices: Notices, parent: QObject) -> None:
        super().__init__(parent)
        self._notices = notices
        folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
        self.log_path = Path(folder) / "gdviz" / "errors.log"
        self._earlier_hook, self._collected = sys.excepthook, gc.isenabled()
        self._failed.connect(self._on_failed, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = self._report
        # A collection on the worker would destroy Qt objects there, and a timer would wake an idle window.
        gc.disable()
        dispatcher = QAbstractEventDispatcher.instance()
        assert dispatcher is not None
        dispatcher.aboutToBlock.connect(self._on_loop_resting)
        # The window's thread gets the interpreter back within this many seconds.
        sys.setswitchinterval(0.0005)

    def remove(self) -> None:
        sys.excepthook = self._earlier_hook
        if self._collected:
            gc.enable()

    def _on_loop_resting(self) -> None:
        young, middle, old = gc.get_count()
        if young > _YOUNG_OBJECTS:
            gc.collect(2 if old > 10 else 1 if middle > 10 else 0)

    def _report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """Called on any thread."""
        if issubclass(kind, KeyboardInterrupt):
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            signal.raise_signal(signal.SIGINT)
        record = logging.makeLogRecord({"msg": "Unexpected error", "exc_info": (kind, error, trace)})
        try:
            self.log_path.parent.mkdir(parents=True, exist_ok=True)
            log = RotatingFileHandler(self.log_path, maxBytes=2**20, backupCount=1, encoding="utf-8")
        except OSError:
            self._earlier_hook(kind, error, trace)
        else:
            log.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            log.emit(record)
            log.close()
        self._failed.emit(f"{kind.__name__}: {error}"[:200])

    def _on_failed(self, summary: str) -> None:
        text = _("Something went wrong in gdviz ({error}). You can still save your work. Details: {path}")
        notice = Notice(text.format(error=summary, path=self.log_path), "danger")
        if notice != self._notices.current:
            self._notices.post(notice)
