"""Orange's gradient descent widget, alone, without the canvas that normally starts first."""

import time

from Orange.data import ContinuousVariable, Domain, Table
from orangecontrib.educational.widgets.owgradientdescent import OWGradientDescent
from PyQt5.QtWidgets import QApplication

from .inputs import WINDOW, houses
from .probe import peak_memory
from .stopwatch import Stopwatch

_alive = []


def _give(widget, x, y):
    widget.set_data(Table.from_numpy(Domain([ContinuousVariable("size")], ContinuousVariable("price")), x, y))


def _open():
    _alive.append(QApplication([]))
    widget = OWGradientDescent()
    _alive.append(widget)
    watch = Stopwatch(widget)
    _give(widget, *houses(100))
    widget.resize(*WINDOW)
    widget.show()
    watch.wait(widget.windowHandle().isExposed)
    assert (widget.width(), widget.height()) == WINDOW
    return widget, watch


def launch(probe, began):
    _open()
    probe.found["launch"] = [time.time() - began]


def core(probe, rows):
    widget, watch = _open()

    def new_data():
        x, y = houses(rows, seed=len(watch.paints))
        return watch.once(lambda: _give(widget, x, y), lambda: True, widget.graph)

    def play():
        widget.alpha_spin.setValue(0.05)  # so that the marker moves in every frame
        widget.change_theta(-8.0, 8.0)
        return watch.gesture([widget.step] * probe.frames, lambda: True, widget.graph)

    first = new_data()
    probe.record("play", play)
    probe.record("memory", lambda: [peak_memory()])
    probe.record("new data", lambda: [first] if first > 2 else [first, *probe.repeat(new_data, 4)])
