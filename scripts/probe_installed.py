"""Uses an installed gdviz as a class would. Run it with that installation's Python, from a scratch folder."""

import json
import shutil
import subprocess
import sys
import sysconfig
from importlib import import_module, metadata
from pathlib import Path
from pkgutil import walk_packages

from PIL import Image
from PySide6.QtCore import QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

import gdviz
from gdviz.bundled import resource

CHECKOUT = Path(__file__).resolve().parent.parent


def command(*words: str) -> str:
    launcher = shutil.which("gdviz", path=sysconfig.get_path("scripts"))
    return subprocess.run([launcher, *words], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def files_under(folder: Path) -> set[Path]:
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def check_contents() -> None:
    assert CHECKOUT not in resource().resolve().parents, "this is the checkout, not an installation"
    assert not (lost := files_under(CHECKOUT / "resources") - files_under(resource())), lost
    assert (Path(gdviz.__file__).parent / "py.typed").is_file()
    assert command("--version").split() == ["gdviz", metadata.version("gdviz")]
    for module in walk_packages(gdviz.__path__, "gdviz."):  # the lazy ones too have their dependencies
        if module.name != "gdviz.__main__":
            import_module(module.name)


def check_commands() -> None:
    Path("数据.csv").write_text("面积,价格\n1,3\n2,5\n3,6\n4,10\n", encoding="gbk")
    theta = json.loads(command("fit", "数据.csv", "--json", "--save", "工作.gdviz"))["theta"]
    assert [round(value, 3) for value in theta] == [0.5, 2.2], theta
    assert "收敛" in command("fit", "--sample", "penguins", "--language", "zh_CN")
    for suffix in ("png", "svg", "pdf", "gif"):
        command("render", "工作.gdviz", "--step", "3", "-o", f"图.{suffix}")
    assert len(Image.open("图.png").getcolors(2**24)) > 100
    assert Image.open("图.gif").n_frames > 1
    assert "面积" in Path("图.svg").read_text(encoding="utf-8")
    assert Path("图.pdf").read_bytes().startswith(b"%PDF")


def check_samples_and_lessons() -> None:
    from gdviz.experiment.lessons.reading import bundled_lessons, load_lesson
    from gdviz.tables.samples import SAMPLE_KEYS, load_sample

    assert all(load_sample(key).table.rows for key in SAMPLE_KEYS)
    assert bundled_lessons() and all(load_lesson(path).pages for path in bundled_lessons())


def check_window() -> None:
    """Through the launcher that has no console, as on Windows."""
    from gdviz.ui.window import MainWindow

    seen, warnings, show = {}, [], MainWindow.show

    def look_and_close(window: MainWindow) -> None:
        if not window.state.playback.settled:
            return QTimer.singleShot(20, lambda: look_and_close(window))
        try:
            seen["icon"] = not QApplication.windowIcon().pixmap(32).isNull()
            seen["our Chinese"] = "文件" in window.menuBar().actions()[0].text()
            seen["Qt's Chinese"] = QApplication.translate("QPlatformTheme", "Cancel") == "取消"
            seen["a path"] = window.state.playback.snapshot.length > 0
            seen["a picture"] = not window.grab().isNull()
            seen["no notice"] = window.state.notices.current is None
        finally:
            window.close()

    def show_and_look(window: MainWindow) -> None:
        show(window)
        QTimer.singleShot(0, lambda: look_and_close(window))

    MainWindow.show = show_and_look
    qInstallMessageHandler(lambda _kind, _context, message: warnings.append(message))
    (launcher,) = metadata.entry_points(group="gui_scripts", name="gdviz-gui")
    sys.argv, sys.stdout, sys.stderr = ["gdviz-gui", "--language", "zh_CN"], None, None
    try:
        status = launcher.load()()
    finally:
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    assert status == 0 and len(seen) == 6 and all(seen.values()), (status, seen)
    assert all("This plugin does not support" in warning for warning in warnings), warnings


if __name__ == "__main__":
    for check in (check_contents, check_commands, check_samples_and_lessons, check_window):
        check()
    print("The installed gdviz works.")
