import json
from types import SimpleNamespace

import pytest

from gdviz.cli import main


@pytest.fixture
def gdviz(capsys, tmp_path, monkeypatch):
    """Runs a command in a folder that holds `a.csv`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("x,y\n1,3\n2,5\n3,6\n4,10\n")

    def run(line, *more):
        status = main([*line.split(), *map(str, more)])
        out, err = capsys.readouterr()
        parsed = json.loads(out, parse_constant=pytest.fail) if out.startswith("{") else None
        return SimpleNamespace(status=status, out=out, err=err, json=parsed)

    return run
