"""The branches for Windows and macOS, run on any system with the platform's name and libraries replaced."""

import ctypes
import locale
import sys
from unittest.mock import Mock

import pytest

from gdviz.cli import console
from gdviz.text.language import system_language
from gdviz.ui.folders import data_folder, preferences_file
from gdviz.ui.keys import shortcuts


@pytest.mark.parametrize(
    ("platform", "keys", "bound"),
    [
        ("win32", ("F11",), ["F11"]),
        ("darwin", ("F11",), ["Ctrl+Shift+F"]),
        ("darwin", ("F1",), ["Ctrl+/"]),
        ("darwin", ("Ctrl+Y", "Ctrl+Shift+Z"), ["Ctrl+Shift+Z"]),
    ],
)
def test_keys_suit_the_system(monkeypatch, platform, keys, bound):
    monkeypatch.setattr(sys, "platform", platform)
    assert [key.toString() for key in shortcuts(keys)] == bound


@pytest.mark.parametrize(
    ("name", "language"),
    [("Chinese (Simplified)_China.936", "zh_CN"), ("zh-Hans-CN", "zh_CN"), ("en-DE", "en"), ("C", "en")],
)
def test_the_terminal_follows_the_windows_locale(monkeypatch, name, language):
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(locale, "setlocale", lambda category: name)
    assert system_language() == language


def test_on_windows_a_complaint_with_no_console_goes_into_a_box(monkeypatch):
    monkeypatch.setattr(ctypes, "windll", Mock(), raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sys, "stderr", None)
    console.complain("Qt cannot be loaded")
    assert ctypes.windll.user32.MessageBoxW.call_args.args[:3] == (None, "Qt cannot be loaded", "gdviz")


def test_own_files_never_land_in_the_current_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", "")
    assert preferences_file() == tmp_path / "gdviz" / "gdviz.ini"
    assert data_folder().is_absolute()
