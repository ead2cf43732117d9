"""Starts the application and opens the window."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QEventLoop, QLocale, Qt, QTimer
from PySide6.QtGui import QIcon

from gdviz.bundled import resource
from gdviz.experiment.model import Experiment
from gdviz.text.language import LANGUAGES, closest_language
from gdviz.ui.desktop import connect_to_desktop, speak
from gdviz.ui.guard import Guard
from gdviz.ui.state.app_state import open_preferences
from gdviz.ui.window import MainWindow

_open_windows: set[MainWindow] = set()  # those that IPython's loop keeps running


def run_window(source: Path | Experiment | None, language: str | None = None) -> int:
    """Open the window and run until it is closed."""
    application = connect_to_desktop()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler cannot run while Qt waits
    window = _open(source, language)
    QTimer.singleShot(0, window, window.files.offer_recovery)
    gc.freeze()  # what start-up made stays, so collections need not walk it
    application.exec()
    window.shut_down()
    return 0


def show_experiment(experiment: Experiment) -> None:
    """From a script, wait until the window is closed. Under IPython's `%gui qt`, return at once."""
    application = connect_to_desktop()
    window = _open(experiment, None)
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if str(getattr(shell, "active_eventloop", "")).startswith("qt"):
        _open_windows.add(window)
        window.closed.connect(lambda: _open_windows.discard(window))
        return
    loop = QEventLoop(application)
    window.destroyed.connect(loop.quit)
    loop.exec()


def _open(source: Path | Experiment | None, language: str | None) -> MainWindow:
    remembered = str(open_preferences().value("language"))
    system = closest_language(QLocale.system().uiLanguages()[0])
    speak(language or (remembered if remembered in LANGUAGES else system))
    window = MainWindow(source if isinstance(source, Experiment) else None)
    window.setWindowIcon(QIcon(str(resource("icons", "gdviz.svg"))))
    guard = Guard(window.state.notices, window)
    guard.install()
    window.closed.connect(guard.remove)
    if isinstance(source, Path):
        window.files.open_path(source)
    window.show()
    return window
