"""The arrangement of the cards, and which of them are on show."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from gdviz.experiment.model import Regression
from gdviz.ui.cards.cost_card import CostCard
from gdviz.ui.cards.fit_card import FitCard
from gdviz.ui.cards.step_card import StepCard
from gdviz.ui.cards.surface_card import SurfaceCard
from gdviz.ui.controls.data_card import DataCard
from gdviz.ui.controls.descent_card import DescentCard
from gdviz.ui.controls.rate_control import RateControl
from gdviz.ui.controls.runs_card import RunsCard
from gdviz.ui.controls.scaling_row import ScalingRow
from gdviz.ui.controls.transport import Transport
from gdviz.ui.files.actions import FileActions
from gdviz.ui.state.app_state import AppState

GAP = 8
_SIDEBAR_WIDTH = 300


def _splitter(orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    """Each part is a widget and its share."""
    splitter = QSplitter(orientation, handleWidth=GAP, childrenCollapsible=False)
    for index, (widget, share) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, share)
    splitter.setSizes([share * 100 for _, share in parts])
    return splitter


class Workspace(QWidget):
    def __init__(self, state: AppState, files: FileActions) -> None:
        super().__init__()
        self._state = state
        self._arrangement: object = None
        self.data, self.descent, self.runs = DataCard(state, files), DescentCard(state), RunsCard(state)
        self.scaling = ScalingRow(state)
        self.data.body.addWidget(self.scaling)
        self.surface, self.fit, self.cost = SurfaceCard(state), FitCard(state), CostCard(state)
        self.step = StepCard(state)
        self.transport = Transport(state)
        self.presenting_rate = RateControl(state, inline=True)
        self.transport.controls.insertWidget(self.transport.controls.count() - 3, self.presenting_rate)

        self.sidebar = QWidget()
        self._column = QVBoxLayout(self.sidebar)
        self._column.setSpacing(GAP)
        self._column.setContentsMargins(0, 0, 0, 0)
        for card in (self.data, self.descent, self.runs):
            self._column.addWidget(card)
        self._column.addStretch(0)
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        self._lower = _splitter(across, (self.fit, 33), (self.cost, 32), (self.step, 35))
        self._panels = _splitter(down, (self.surface, 59), (self._lower, 41))
        self.columns = _splitter(across, (self.sidebar, 0), (self._panels, 1))
        self.columns.setSizes([_SIDEBAR_WIDTH, 1100])
        self.splitters = {"columns": self.columns, "panels": self._panels, "lower": self._lower}
        layout = QVBoxLayout(self)
        layout.setSpacing(GAP)
        layout.setContentsMargins(GAP, GAP // 2, GAP, GAP)
        layout.addWidget(self.columns, 1)
        layout.addWidget(self.transport)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

        state.view.changed.connect(self._arrange)
        state.document.changed.connect(self._arrange)
        self._arrange()

    def _arrange(self) -> None:
        view = self._state.view.value
        has_data = isinstance(self._state.document.experiment.problem, Regression)
        enlarged = None if view.enlarged == "fit" and not has_data else view.enlarged
        if (arrangement := (has_data, enlarged, view.presenting)) == self._arrangement:
            return
        self._arrangement = arrangement
        focused = self.focusWidget()
        usual = {"surface": True, "fit": has_data, "cost": True, "step": not view.presenting}
        for card in (self.surface, self.fit, self.cost, self.step):
            card.setVisible(card.name == enlarged if enlarged else usual[card.name])
        self._lower.setVisible(enlarged != "surface")
        self.sidebar.setVisible(not view.presenting)
        self.presenting_rate.setVisible(view.presenting)
        if focused is not None and not focused.isVisible():
            self.setFocus()  # Qt would pass the focus to a button, and Space would press it
        self._column.setStretchFactor(self.data, int(has_data))
        self._column.setStretch(self._column.count() - 1, int(not has_data))
