"""The step on show, worked out, and the run's verdict."""

from gdviz.text.language import _
from gdviz.ui.cards.panel_card import PanelCard
from gdviz.ui.state.app_state import AppState
from gdviz.ui.state.snapshot import Snapshot


class StepCard(PanelCard):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "step", _("Step"))
        self.fill_header(None)
        self.body.addStretch()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        if snapshot.selected is not None:
            step = snapshot.selected.step
            self.title.setText(_("Step {now} → {next}").format(now=step, next=step + 1))
