"""`gdviz.show` owns the application and its signals, so each case is a script of its own."""

import os
import subprocess
import sys
from pathlib import Path

PREAMBLE = """
import gc, signal, sys
import gdviz
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

def windows():
    return [w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow) and w.isVisible()]

def show():
    gdviz.show([1, 2, 3], [3, 5, 7], alpha=0.5)
"""


def run_script(body, tmp_path):
    home = {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", PREAMBLE + body],
        cwd=Path(__file__).parents[3],
        env=os.environ | home,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    assert not list(tmp_path.rglob("errors.log"))
    return done.stdout.splitlines()


def test_a_script_waits_for_each_window_and_gets_its_interpreter_back(tmp_path):
    body = """
from gdviz.ui.window import MainWindow

def look_and_close(window):
    if not window.state.playback.settled:
        return QTimer.singleShot(5, lambda: look_and_close(window))
    run = window.state.playback.snapshot.selected
    print(run.objective.to_user(run.trajectory.theta[-1]).round(3).tolist())
    window.close()

def state():
    return sys.excepthook, gc.isenabled(), round(sys.getswitchinterval(), 5), signal.getsignal(signal.SIGINT)

before = state()
MainWindow.showEvent = lambda window, event: QTimer.singleShot(0, lambda: look_and_close(window))
for _ in range(2):
    show()
    print("back", len(windows()), state() == before)
MainWindow.showEvent = lambda window, event: QTimer.singleShot(0, lambda: signal.raise_signal(signal.SIGINT))
try:
    show()
except KeyboardInterrupt:
    print("interrupted", len(windows()), state() == before)
"""
    assert run_script(body, tmp_path) == ["[1.0, 2.0]", "back 0 True"] * 2 + ["interrupted 0 True"]


def test_in_a_running_application_it_returns_at_once_and_an_open_window_does_not_spoil_the_exit(tmp_path):
    body = """
application = QApplication([])
application.setApplicationName("host")

def open_two_and_close_the_first():
    show()
    [first] = windows()
    show()
    print(len(windows()))
    first.close()
    print(len(windows()), gc.isenabled())
    application.exit()

QTimer.singleShot(0, open_two_and_close_the_first)
application.exec()
print(application.applicationName())
"""
    assert run_script(body, tmp_path) == ["2", "1 False", "host"]
