"""The lesson's page, at the top of the left column."""

from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from gdviz.experiment.lessons.model import Page
from gdviz.experiment.lessons.reading import bundled_lessons
from gdviz.text.language import _
from gdviz.text.lessons import say, spell
from gdviz.ui.lessons.answers import NumberAnswer, Option
from gdviz.ui.lessons.session import LessonSession
from gdviz.ui.state.notices import Tone
from gdviz.ui.widgets.basic import ENTER_KEYS, Button, Card, LiveLabel, label, restyle, row
from gdviz.ui.widgets.popover import KEEP_IN_SIGHT
from gdviz.ui.widgets.remark import Remark


class LessonPane(Card):
    def __init__(self, session: LessonSession) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName(_("Lesson"))
        self.setObjectName(KEEP_IN_SIGHT)
        self.heading, self.count = LiveLabel(Qt.AlignmentFlag.AlignLeft), label(role="muted")
        tip = _("Set this page up again, as it began")
        self.again_button = Button(_("Start this page over"), tip, session.start_over, "quiet", "reset")
        tip = _("Leave the lesson, and go back to your own work")
        self.leave_button = Button(_("Leave the lesson"), tip, session.leave, "quiet", "close")
        self.text, self.ask = label(wrap=True), label(role="ask", wrap=True)
        self.title.setWordWrap(True)
        self.title.setProperty("role", "headline")
        self.options: list[Option] = []
        self.answer, self.reply = NumberAnswer(), Remark()
        self.back_button = Button(_("Previous"), _("The page before (Page Up)"), self._back)
        self.hint_button = Button(_("Hint"), _("A nudge in the right direction"), self._hint, "link")
        self.show_button = Button(_("Show me"), _("See the lesson's own answer"), session.show_me, "link")
        self.next_button = Button(_("Next"), _("Go on (Page Down)"), self._next)
        self._option_column = QVBoxLayout()
        self.scroller = QScrollArea(widgetResizable=True)
        self._lay_out()

        # These are the keys that a presenter's clicker sends.
        QShortcut(QKeySequence("PgUp"), self).activated.connect(self._back)
        QShortcut(QKeySequence("PgDown"), self).activated.connect(self._next)
        self.answer.guessed.connect(session.guess)
        self.answer.mistyped.connect(self._on_answer_mistyped)
        session.turned.connect(self._on_session_turned)
        session.changed.connect(self._refresh)
        self._set_up_page()
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A number can be typed straight away, and Enter goes on from an answered page."""
        if event.key() in ENTER_KEYS and not self._session.is_open_question and not event.isAutoRepeat():
            self._next()
        elif self.answer.isVisible() and (event.text().isdigit() or event.text() in ("-", ".")):
            self.answer.field.setFocus()
            self.answer.field.insert(event.text())
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        self.header.removeWidget(self.title)
        sheet = QWidget()
        sheet.setObjectName("lesson")
        column = QVBoxLayout(sheet)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(8)
        self._option_column.setSpacing(4)
        for part in (self.title, self.text, self.ask):
            column.addWidget(part)
        column.addLayout(self._option_column)
        column.addWidget(self.answer)
        column.addWidget(self.reply)
        column.addStretch()
        self.scroller.setWidget(sheet)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.body.setSpacing(4)
        self.body.addLayout(row(self.heading, self.count, self.again_button, self.leave_button, spacing=3))
        self.body.addWidget(self.scroller, 1)
        self.body.addLayout(
            row(self.back_button, None, self.hint_button, self.show_button, None, self.next_button)
        )

    def _set_up_page(self) -> None:
        page, lesson = self._session.page, self._session.lesson
        if page is None or lesson is None:
            return
        values = page.scene.values
        self.heading.set_text(say(lesson.title))
        self.count.setText(f"{self._session.number + 1}/{len(lesson.pages)}")
        for part, text in ((self.title, page.title), (self.text, page.text), (self.ask, page.ask)):
            part.setText(say(text, values))
        self.ask.setVisible(page.asks)
        self.setAccessibleDescription(f"{self.title.text()}. {self.text.text()} {self.ask.text()}")
        for option in self.options:
            option.hide()
            option.deleteLater()
        self.options = [
            Option(say(choice.text, values), partial(self._session.choose, index))
            for index, choice in enumerate(page.choices)
        ]
        for option in self.options:
            self._option_column.addWidget(option)
        self.answer.field.clear()
        self.scroller.verticalScrollBar().setValue(0)
        stops = [
            self,
            *self.options,
            self.answer.field,
            self.answer.button,
            self.hint_button,
            self.show_button,
        ]
        stops += [self.next_button, self.back_button, self.again_button, self.leave_button]
        for before, after in pairwise(stops):
            QWidget.setTabOrder(before, after)

    def _on_session_turned(self) -> None:
        self.setFocus()  # so that Space plays, and Tab reaches the answers first
        self._set_up_page()

    def _refresh(self) -> None:
        session, page = self._session, self._session.page
        if page is None:
            return
        is_open, chosen = session.is_open_question, session.progress.chosen
        passing = (*self.options, self.answer.field, self.answer.button, self.hint_button, self.show_button)
        if not is_open and any(widget.hasFocus() for widget in passing):
            self.setFocus()
        for index, (option, choice) in enumerate(zip(self.options, page.choices, strict=False)):
            option.setVisible(is_open or choice.right)
            option.setEnabled(is_open)
            restyle(option, "verdict", "right" if not is_open else "wrong" if index in chosen else "")
        self.answer.setVisible(page.answer is not None and is_open)
        self.hint_button.setVisible(is_open and bool(page.hint))
        self.show_button.setVisible(is_open)
        self.back_button.setEnabled(session.number > 0)
        onward = _("Next") if not self._is_last else _("Next lesson") if self._following else _("Finish")
        self.next_button.setText(_("Skip") if is_open else onward)
        self.next_button.setAccessibleName(self.next_button.text())
        restyle(self.next_button, "role", "" if is_open else "primary")
        self._tell(*self._reply(page))

    def _reply(self, page: Page) -> tuple[Tone, str, str]:
        progress, values = self._session.progress, page.scene.values
        if progress.explained is not None:
            explanation = say(page.explain, progress.explained)
            if progress.earned:
                return "good", _("You did it.") if page.goal else _("Right."), explanation
            told = (
                _("The answer is {number}.").format(number=spell(values[page.answer])) if page.answer else ""
            )
            return "info", told, explanation
        if page.goal and self._session.strayed:
            again = _("Undo that, or start the page over with the button above.")
            return "warning", _("You changed something that this task keeps fixed."), again
        if progress.chosen:
            return "warning", _("Not quite."), say(page.choices[progress.chosen[-1]].reply, values)
        if progress.guess is not None and page.answer:
            slip = next((slip for slip in page.slips if page.is_near(progress.guess, slip.answer)), None)
            if slip is not None:
                return "warning", _("Not quite."), say(slip.reply, values)
            side = _("Too high.") if progress.guess > values[page.answer] else _("Too low.")
            return "warning", side, say(page.hint, values)
        return "info", "", ""

    def _tell(self, tone: Tone, opening: str, text: str) -> None:
        self.reply.tell(tone, opening, text)
        self.reply.setVisible(bool(opening or text))
        if opening or text:
            QTimer.singleShot(0, self, self._scroll_to_reply)  # once the layout has made room for it

    def _scroll_to_reply(self) -> None:
        self.scroller.verticalScrollBar().setValue(self.reply.y())

    @property
    def _is_last(self) -> bool:
        lesson = self._session.lesson
        return lesson is not None and self._session.number + 1 == len(lesson.pages)

    @property
    def _following(self) -> Path | None:
        paths = list(bundled_lessons())
        return dict(pairwise(paths)).get(self._session.path) if self._session.path else None

    def _hint(self) -> None:
        if (page := self._session.page) is not None:
            self._tell("info", "", say(page.hint, page.scene.values))

    def _back(self) -> None:
        self._session.turn(-1)

    def _next(self) -> None:
        if not self._is_last:
            self._session.turn(1)
        elif (following := self._following) is not None:
            self._session.open(following)
        else:
            self._session.leave()

    def _on_answer_mistyped(self, reason: str) -> None:
        self._tell("warning", "", reason)
