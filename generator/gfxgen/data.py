"""Finds the data folders, which a wheel holds inside the package and a checkout beside generator/."""

from pathlib import Path


def data_dir(name: str) -> Path:
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent.parent / name
