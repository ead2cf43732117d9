"""Keys are declared as on Windows and Linux. This gives their counterparts on a Mac."""

import sys

from PySide6.QtGui import QKeySequence

# macOS keeps F11 and F1 for itself, and redoes with ⇧⌘Z. Qt turns Ctrl into ⌘.
_ON_A_MAC = {"F11": "Ctrl+Shift+F", "F1": "Ctrl+/", "Ctrl+Y": "Ctrl+Shift+Z"}


def shortcuts(keys: tuple[str, ...]) -> list[QKeySequence]:
    """The first is the one to show."""
    if sys.platform == "darwin":
        keys = tuple(dict.fromkeys(_ON_A_MAC.get(key, key) for key in keys))
    return [QKeySequence(key) for key in keys]


def key_name(key: str) -> str:
    return shortcuts((key,))[0].toString(QKeySequence.SequenceFormat.NativeText)
