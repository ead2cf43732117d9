import os
from pathlib import Path

import pytest
from hypothesis import settings

from gdviz.text.language import set_language

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["LANGUAGE"] = "en"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def english():
    set_language("en")


@pytest.fixture
def reference_data():
    folder = os.environ.get("GDVIZ_REFERENCE_DATA")
    if not folder:
        pytest.skip("GDVIZ_REFERENCE_DATA does not name the folder of published data files")
    return Path(folder)
