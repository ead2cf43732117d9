"""The command line, whole processes from start to exit, and the Python API."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import gdviz
from gdviz.descent.settings import RULE_NAMES

from . import files
from .inputs import houses
from .probe import seconds_of
from .scenes import FORMULA

RULE_STEPS, RULE_ROWS = 20_000, 10_000
_CHECKING = "--scaling none --alpha 0.01"

# A word that starts with @ is an input file.
_COMMAND_LINES = (
    "--help",
    "fit @small.csv",
    "fit @plain.csv",
    "fit @wide.csv",
    "fit @long.xlsx",
    "fit @saved.gdviz",
    "fit @plain.csv --batch-size 1",
    "fit @plain.csv --save out.gdviz",
    "fit @small.csv --steps 1000000 --history out.csv",
    "fit --landscape rosenbrock",
    "fit --formula sin(3x)*cos(2y)+x^2/9+y^2/9",
    f"check @small.csv @short-trace.csv {_CHECKING}",
    f"check @small.csv @long-trace.csv {_CHECKING}",
    f"check @plain.csv @short-trace.csv {_CHECKING}",
    *(f"render @small.csv -o out.{suffix}" for suffix in ("png", "svg", "pdf", "gif")),
    "render @plain.csv -o out.png",
)
# A title, the rows and features, and the options.
_FITS = (
    ("100 rows", (100, 1), {}),
    ("a million rows", (1_000_000, 1), {}),
    ("five million rows", (5_000_000, 1), {}),
    ("50 features, 100,000 rows", (100_000, 50), {}),
    ("199 features, 20,000 rows", (20_000, 199), {}),
    ("degree 8, 100,000 rows", (100_000, 1), {"degree": 8}),
    ("stochastic, 50 features", (10_000, 50), {"batch_size": 1}),
    ("mini-batch adam, 50 features", (10_000, 50), {"batch_size": 32, "rule": "adam"}),
    ("a formula, adam", None, {"formula": FORMULA, "rule": "adam"}),
)


def _command_line(probe, line):
    folder, home = os.environ["BENCHMARK_FILES"], os.environ["BENCHMARK_HOME"]
    words = [files.made(folder, word[1:]) if word.startswith("@") else word for word in line.split()]
    command = [sys.executable, Path(gdviz.__file__).parents[1] / "main.py", *words]

    def run():
        finished = subprocess.run(command, cwd=home, capture_output=True, encoding="utf-8")
        assert finished.returncode == (words[0] == "check"), finished.stderr  # each trace holds a mistake

    return probe.repeat(partial(seconds_of, run), 3, 1)


def _fit(probe, shape, options):
    fit = partial(gdviz.fit, *(houses(*shape) if shape else ()), **options)
    return probe.repeat(partial(seconds_of, fit), 5, 1)


def measure(probe):
    for line in _COMMAND_LINES:
        probe.record(f"`gdviz {line.replace('@', '')}`", _command_line, probe, line)
    for title, shape, options in _FITS:
        probe.record(f"`gdviz.fit`, {title}", _fit, probe, shape, options)


def rules(probe, columns):
    def rates(rule, features, batch_size):
        x, y = houses(RULE_ROWS, features)

        def fit():
            assert gdviz.fit(x, y, rule=rule, batch_size=batch_size, steps=RULE_STEPS).steps == RULE_STEPS

        return probe.repeat(lambda: RULE_STEPS / seconds_of(fit), 3, 0.3)

    for rule in RULE_NAMES:
        for title, (features, batch_size) in columns.items():
            probe.record(f"{rule}: {title}", rates, rule, features, batch_size)
