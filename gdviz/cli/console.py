"""Writing to any console: one that lacks θ or Chinese, a pipe that has closed, or none at all."""

import codecs
import errno
import io
import os
import sys
import unicodedata
from contextlib import suppress

from gdviz.text.language import _

_WARNING_ICON = 0x30
_GREEK = ("theta", "alpha", "beta", "eps", "mu", "sigma", "rho", "lambda", "pi")
_SPELLINGS = {
    **dict(zip("θαβεμσρλπ", _GREEK, strict=True)),
    **dict(zip("∇∞≤≥…‖", ("grad ", "inf", "<=", ">=", "...", "||"), strict=True)),
    **dict(zip("−–—·×“”‘’", "---|x\"\"''", strict=True)),
}


def set_up() -> None:
    codecs.register_error("gdviz", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="gdviz")


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_in_ascii, error.object[error.start : error.end])), error.end


def _in_ascii(character: str) -> str:
    raised = "^" * unicodedata.decomposition(character).startswith("<super>")
    plain = _SPELLINGS.get(character) or unicodedata.normalize("NFKC", character)
    return raised + plain.encode("ascii", "backslashreplace").decode()


def takes_utf8() -> bool:
    """Whether text can go out as it is and be read back as UTF-8."""
    return codecs.lookup(getattr(sys.stdout, "encoding", None) or "ascii").name == "utf-8"


def finish(status: int, text: str | None = None) -> int:
    """Print the result, and return the exit status. A reader that has left is no failure; a full disk is."""
    if sys.stdout is None:
        return status
    try:
        sys.stdout.write("" if text is None else text + "\n")
        sys.stdout.flush()
    except OSError as error:
        with suppress(OSError):  # or Python fails again when it flushes at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            complain(_("The result cannot be written: {reason}.").format(reason=error.strerror))
            return 2
    return status


def complain(text: str) -> None:
    if sys.stderr is not None:
        with suppress(OSError):
            print(f"gdviz: {text}", file=sys.stderr, flush=True)
    elif sys.platform == "win32":  # gdviz-gui has no console, and Qt may be what failed
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, text, "gdviz", _WARNING_ICON)
