"""Regenerate the pictures in docs/images: `python scripts/screenshots.py`.

It needs no display. The Chinese picture needs a Chinese font.
"""

import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs" / "images"


def race():
    from gdviz.ui.files.starters import first_experiment

    experiment = first_experiment()
    settings = experiment.run().settings
    experiment = experiment.with_new_run(replace(settings, rule="momentum", alpha=0.08, start=(330, 130)))
    experiment = experiment.with_new_run(
        replace(settings, batch_size=2, alpha=0.14, start=(130, -70), steps=250)
    )
    return replace(experiment, selected=0)


def photograph(name, experiment, theme):
    from PySide6.QtCore import Qt

    from gdviz.ui.window import MainWindow
    from tests.ui.driving import settle

    window = MainWindow(experiment)
    window.appearance.choose_theme(theme)
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1440, 860)
    window.show()
    window.state.playback.seek(6)
    settle(window.state)
    window.grab().save(str(IMAGES / name))
    window.shut_down()
    window.hide()
    return window


def main():
    from gdviz.ui.desktop import connect_to_desktop, speak
    from gdviz.ui.export.headless import render

    connect_to_desktop()
    IMAGES.mkdir(exist_ok=True)
    render(race(), IMAGES / "descent.gif", panel="contour", size=(620, 440))
    windows = [photograph("window.png", None, "light"), photograph("window-dark.png", race(), "dark")]
    speak("zh_CN")
    windows.append(photograph("window-zh.png", None, "light"))


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(QT_QPA_PLATFORM="offscreen", XDG_CONFIG_HOME=home, XDG_DATA_HOME=home)
        main()
