"""The window. The only package that imports Qt."""

from gdviz.findings import Refusal
from gdviz.text.desktop import NoWindow

try:
    from gdviz.ui.shield import shield_overrides
except ImportError as error:  # here, because every route to a window or a picture passes through
    raise Refusal(NoWindow.NO_QT, reason=str(error)) from error

shield_overrides()
