import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a desktop")


def launch(code="", **variables):
    unset = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"
    environment = {name: value for name, value in os.environ.items() if name not in unset} | variables
    command = [sys.executable, "-c", code + "from gdviz.cli import main; raise SystemExit(main([]))"]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=60)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({}, "no display"),
        ({"QT_QPA_PLATFORM": "absent"}, "libxcb-cursor0"),
        ({"code": "import sys; sys.modules['PySide6.QtWidgets'] = None; "}, "Qt cannot be loaded"),
    ],
)
def test_a_window_that_cannot_open_gets_one_helpful_line(arguments, words):
    done = launch(**arguments)
    assert done.returncode == 2
    assert words in done.stderr and len(done.stderr.splitlines()) == 1
