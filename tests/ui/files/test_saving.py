import errno
import os

import pytest
from PySide6.QtWidgets import QFileDialog

from gdviz.ui.files.recovery import recovery_folder
from tests.ui.driving import choose, experiment_of, key, settle
from tests.ui.sheets import (
    answering,
    click_cell,
    come_back,
    contents,
    first_cell,
    notice_of,
    open_file,
    type_in_cell,
    type_keys,
)

SOURCE = "size,price\n1,3\n2,5\n3,8\n"


@pytest.fixture
def save_to(monkeypatch):
    """Answer the system's file dialog with a path, or with what it suggests."""

    def answer(path=None):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *asked: (str(path or asked[2]), ""))

    return answer


def test_saving_takes_half_typed_text_and_spares_the_source(window, tmp_path, save_to):
    open_file(window, tmp_path / "h.csv", SOURCE)
    window.state.document.change_settings(alpha=0.5)
    assert not window.files.modified
    click_cell(window, 0, 0)
    type_keys(window, "9")
    save_to()
    key(window, "Ctrl+S")
    settle(window.state)
    assert first_cell(tmp_path / "h.gdviz") == "9" and not window.files.modified
    window.state.document.change_settings(alpha=0.25)
    assert window.files.modified
    save_to(tmp_path / "h.csv")
    key(window, "Ctrl+Shift+S")
    settle(window.state)
    assert (tmp_path / "h.csv").read_text() == SOURCE
    open_file(window, tmp_path / "h.csv.gdviz")
    assert window.state.document.experiment.run().settings.alpha == 0.25


def test_the_exported_table_reads_back_the_same(window, tmp_path, save_to):
    open_file(window, tmp_path / "h.csv", "面积,price\n76.8平米,$3\n2.5平米,$5\n3平米,$8\n")
    before = contents(window)
    save_to()
    choose(window, "File", "Export the table as CSV…")
    settle(window.state)
    assert (tmp_path / "h-export.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    open_file(window, tmp_path / "h-export.csv")
    assert contents(window) == before


def test_closing_asks_and_waits_for_the_save(window, tmp_path, save_to):
    type_in_cell(window, 0, 0, "9")
    with answering(window, "Cancel") as asked:
        key(window, "Ctrl+Q")
    assert len(asked) == 1 and window.isVisible()
    save_to(tmp_path / "work")
    with answering(window, "Save"):
        key(window, "Ctrl+Q")
    assert not window.isVisible() and first_cell(tmp_path / "work.gdviz") == "9"
    assert not list(recovery_folder().glob("*"))


def test_a_full_disk_is_reported_and_loses_nothing(window, tmp_path, save_to, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    type_in_cell(window, 0, 0, "9")
    save_to(tmp_path / "work.gdviz")
    key(window, "Ctrl+S")
    settle(window.state)
    type_in_cell(window, 0, 0, "8")
    monkeypatch.setattr(os, "fsync", full)
    with answering(window, "Save"):
        key(window, "Ctrl+Q")
    assert window.isVisible() and window.files.modified and "no room" in notice_of(window)
    assert first_cell(tmp_path / "work.gdviz") == "9"


def test_work_set_aside_for_a_lesson_is_what_closing_saves(window, tmp_path, save_to):
    type_in_cell(window, 0, 0, "9")
    window.state.document.stage(experiment_of([1, 2], [3, 4]))
    save_to(tmp_path / "own.gdviz")
    with answering(window, "Save"):
        key(window, "Ctrl+Q")
    assert first_cell(tmp_path / "own.gdviz") == "9"


def test_reopening_the_file_just_saved_shows_what_was_saved(window, tmp_path, save_to):
    save_to(tmp_path / "work.gdviz")
    key(window, "Ctrl+S")
    type_in_cell(window, 0, 0, "9")
    with answering(window, "Save"):
        open_file(window, tmp_path / "work.gdviz")
    assert contents(window)[0][0] == first_cell(tmp_path / "work.gdviz") == "9"


def test_one_window_does_not_save_over_another_unasked(open_window, tmp_path, save_to):
    path, first = tmp_path / "work.gdviz", open_window()
    save_to(path)
    key(first, "Ctrl+S")
    settle(first.state)
    second = open_window()
    open_file(second, path)
    type_in_cell(second, 0, 0, "222")
    key(second, "Ctrl+S")
    settle(second.state)
    come_back(first)
    type_in_cell(first, 0, 0, "111")
    save_to(tmp_path / "mine.gdviz")
    with answering(first, "Save elsewhere…"):
        key(first, "Ctrl+S")
    settle(first.state)
    assert (first_cell(path), first_cell(tmp_path / "mine.gdviz")) == ("222", "111")
