"""Where the icons, samples, lessons and translations are."""

from pathlib import Path


def resource(*parts: str) -> Path:
    """A path under `resources/`, which a wheel holds inside the package and a checkout beside it."""
    package = Path(__file__).parent
    installed = package / "resources"
    return (installed if installed.is_dir() else package.parent / "resources").joinpath(*parts)
