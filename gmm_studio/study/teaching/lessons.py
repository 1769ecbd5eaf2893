"""Lessons, which are data files: each step is some text, a state of the window, and a task.

A state has any of these keys, and inherits the rest from the step before and its solution:
sample, columns, adjust, own_slopes, truth, k, covariance, start, seed, given, fitted ("fit", "sweep" or false),
position, overlay, compare, half_steps, layers, insight, basins, round_shapes, equal_shares, hardness, row, drawer and
notices. A task's `solution` is a state too. The task is done when the window matches it; `any` lists the keys for which
the learner's own choice will do. A step's `guess` has the fields of a Guess.
"""

import json
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import msgspec

from gmm_studio.assets import asset
from gmm_studio.data.samples import sample_table
from gmm_studio.data.table import Table
from gmm_studio.messages import mark
from gmm_studio.mixture import Concessions
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.settings import Settings
from gmm_studio.study.study import Study
from gmm_studio.study.teaching.tour import Guess, Stop
from gmm_studio.study.view import View
from gmm_studio.study.written import checked_mixture

State = dict[str, Any]


@dataclass(frozen=True)
class LessonStep:
    """Some text, the state that the window is put in, and a task with its solution."""

    text: str
    task: str
    state: State
    solution: State
    any: tuple[str, ...]
    guess: Guess | None = None
    stop: Stop | None = None  # a teacher's own step has this in place of a state, and no task


@dataclass(frozen=True)
class Lesson:
    """One file of `resources/lessons`."""

    title: str
    steps: tuple[LessonStep, ...]


@cache
def lessons() -> list[Lesson]:
    found = []
    for path in sorted(asset("lessons").glob("*.json"), key=lambda path: int(path.name.partition("-")[0])):
        written = json.loads(path.read_bytes())
        steps = []
        state: State = {}
        for step in written["steps"]:
            state = state | step.get("state", {})
            guess = msgspec.convert(step.get("guess"), Guess | None)
            steps.append(
                LessonStep(step["text"], step["task"], state, step["solution"], tuple(step.get("any", ())), guess)
            )
            state = state | step["solution"]
        found.append(Lesson(written["title"], tuple(steps)))
    return found


def lesson_of(study: Study) -> Lesson:
    return Lesson(
        mark("This project's steps"),
        tuple(
            LessonStep(stop.caption, "", {}, {}, (), Guess(stop.guess) if stop.guess else None, stop)
            for stop in study.tour
        ),
    )


def study_at(stop: Stop, own: Study) -> Study:
    """`own` is the project's."""
    study = Study(stop.table, stop.choice, stop.settings, stop.truth) if stop.table else own
    study = replace(study, choice=stop.choice, current=None)
    if run := stop.run:
        study = study.showing(run) if run is study.version_of(run) else study.with_run(run)
    return replace(study, choice=stop.choice, settings=stop.settings)


def study_in(state: State, present: Study) -> Study:
    """The study that a state asks for, keeping the table and the runs if the sample is the same."""
    table: Table = present.table if present.table.sample == state["sample"] else sample_table(state["sample"])
    first = Study.of(table).choice
    choice = Choice(
        tuple(state.get("columns", first.columns)),
        adjust=tuple(state.get("adjust", ())),
        own_slopes=state.get("own_slopes", False),
        roles=first.roles,
    )
    settings = Settings(
        state.get("k", 2), state.get("covariance", "VVV"), state.get("start", "best"), seed=state.get("seed", 0)
    )
    study = (
        replace(present, choice=choice, settings=settings) if table is present.table else Study(table, choice, settings)
    )
    study = replace(study, truth=state.get("truth"))
    return study.setting(given=checked_mixture(state["given"])) if state.get("given") else study


def view_in(state: State) -> View:
    return View(
        toggled=frozenset(state.get("layers", ())),
        overlay=state.get("overlay", False),
        compare=state.get("compare", False),
        half_steps=state.get("half_steps", False),
        insight=state.get("insight"),
        basins=state.get("basins", False),
        concessions=Concessions(**{name: state[name] for name in vars(Concessions()) if name in state}),
    )
