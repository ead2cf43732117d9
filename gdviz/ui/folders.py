"""Where gdviz keeps its own files. The XDG variables move them on every system, not only on Linux."""

import os
from pathlib import Path

from PySide6.QtCore import QStandardPaths


def preferences_file() -> Path:
    return _folder("XDG_CONFIG_HOME", QStandardPaths.StandardLocation.GenericConfigLocation) / "gdviz.ini"


def data_folder() -> Path:
    return _folder("XDG_DATA_HOME", QStandardPaths.StandardLocation.GenericDataLocation)


def _folder(variable: str, usual: QStandardPaths.StandardLocation) -> Path:
    chosen = Path(os.environ.get(variable, ""))
    return (chosen if chosen.is_absolute() else Path(QStandardPaths.writableLocation(usual))) / "gdviz"
