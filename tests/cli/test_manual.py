"""The examples in the manual's pages on the command line, Python and file formats."""

import re
import shlex
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "command-line-and-python.md").read_text(encoding="utf-8")


def block(language, text=MANUAL):
    return re.search(rf"```{language}\n(.*?)```", text, re.DOTALL)[1]


def test_commands_run(gdviz):
    assert [gdviz("", *shlex.split(line)[1:]).status for line in block("console").splitlines()] == [0] * 5


def test_python_example_holds():
    names = {}
    exec(block("python"), names)
    assert names["report"].first_difference == 1


def test_every_option_and_json_key_is_described(gdviz):
    flags = set(re.findall(r"--[a-z][a-z0-9-]+", gdviz("render --help").out + gdviz("fit --help").out))
    assert {flag for flag in flags if flag not in MANUAL} == {"--help", "--version", "--output"}
    assert all(f"`{key}`" in MANUAL for key in gdviz("fit a.csv --json").json)


def test_example_experiment_opens(gdviz):
    example = block("json", (DOCS / "file-formats.md").read_text(encoding="utf-8"))
    Path("example.gdviz").write_text(example, encoding="utf-8")
    assert gdviz("fit example.gdviz --json").json["theta"] == pytest.approx([0, 1], abs=1e-4)
