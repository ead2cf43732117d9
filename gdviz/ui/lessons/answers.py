"""The widgets that take a learner's answer, and the box that replies."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from gdviz.text.language import _
from gdviz.text.typed import NotANumber, read_number
from gdviz.ui.widgets.basic import ENTER_KEYS, Button, describe, label, row


class Option(Button):
    """One choice of several: a button whose text wraps."""

    def __init__(self, text: str, pressed: Callable[[], None]) -> None:
        super().__init__("", "", pressed)
        self.setObjectName("option")
        self.setAccessibleName(text)
        self.words = label(text, wrap=True)
        self.words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._row = row(self.words)
        self._row.setContentsMargins(9, 4, 9, 5)
        self.setLayout(self._row)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)


class NumberAnswer(QWidget):
    guessed = Signal(float)
    mistyped = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.field = QLineEdit(placeholderText=_("Your answer"))
        describe(self.field, _("Your answer"), _("Type a number and press Enter"))
        self.field.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, False)
        self.button = Button(_("Check"), _("See whether the number is right"), self._submit)
        self.setLayout(row(self.field, self.button))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter stops here, or the key that gives the answer would also turn the page."""
        self._submit() if event.key() in ENTER_KEYS else super().keyPressEvent(event)

    def _submit(self) -> None:
        try:
            number = read_number(self.field.text())
        except NotANumber as error:
            self.mistyped.emit(str(error))
        else:
            self.field.selectAll()
            self.guessed.emit(number)
