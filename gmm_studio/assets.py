"""The one place that finds the files in `resources/`."""

from importlib.resources import files
from pathlib import Path


def asset(*parts: str) -> Path:
    return Path(str(files("gmm_studio_resources").joinpath(*parts)))
