"""The command line."""

from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> int:
    from gdviz.ui.app import run_window

    return run_window(None)
