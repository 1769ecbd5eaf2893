"""A teacher's captioned steps through a project."""

from dataclasses import dataclass
from typing import Literal

from gmm_studio.data.table import Table
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.settings import Settings
from gmm_studio.study.runs.run import Run
from gmm_studio.study.view import View


@dataclass(frozen=True)
class Stop:
    """What was on show, with some words. It keeps its run even when the study has let that go."""

    caption: str
    choice: Choice
    settings: Settings
    run: Run | None
    view: View
    playhead: float
    drawer: str | None = None
    selected: tuple[int, ...] = ()  # rows of the table
    guess: Literal["means", "responsibility", "border"] | None = None  # what the student is asked for first
    truth: str | None = None  # the column of known groups
    table: Table | None = None  # if it is not the project's own
