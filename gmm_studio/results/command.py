"""The `gmm-studio fit` command that repeats a run."""

import json
import os
import re
import shlex
from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.delimited import NO_SEPARATOR
from gmm_studio.data.table import Table
from gmm_studio.mixture import BEST_OF_MANY, PROPORTIONAL, Ending, Information, Part, Stopping
from gmm_studio.study.decisions.decision import Standing
from gmm_studio.study.decisions.listing import Decisions
from gmm_studio.study.jobs.series_fitting import as_first_fitted
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.options import Recipe, all_options
from gmm_studio.study.recipe.settings import NO_QUESTIONS, Questions, Settings, SweepPlan
from gmm_studio.study.runs.arrangement import Arrangement, arrangement_between, gives
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Series
from gmm_studio.study.view import View
from gmm_studio.study.written import mixture_as_lists, transforms_as_json

_BARE = re.compile(r"--?[a-z][a-z-]*|-?\d[\d.e+-]*|\w[\w./:+-]*")
# Within double quotes, cmd or PowerShell still acts on these. PowerShell also drops an empty word.
_ACTIVE = re.compile(r'["“”„$`!\x00-\x1f]|\\$|^$')
SEPARATOR_WORDS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|", "none": NO_SEPARATOR}
UNSAVED_TABLE = "labels.csv"
SAVED_MODEL = "model.json"
SAVED_PROJECT = "result.gmmstudio"
FROM_THE_PROJECT = ["gmm-studio", "export", SAVED_PROJECT, "--labels", "labelled.csv"]
LONGEST_START = 300  # characters
LONGEST_COMMAND = 1_000
USUAL_CERTAINTY = View().certainty
LIKE_AN_OPTION = re.compile(r"\\*-(-|h$|k($|[\d=]))")  # such a word is typed with one more backslash before it


def is_quotable(words: list[str], system: str = os.name) -> bool:
    """On Windows one line must serve both cmd and PowerShell. cmd expands whatever lies between two percent signs."""
    return system != "nt" or (not any(map(_ACTIVE.search, words)) and "".join(words).count("%") < 2)


def as_line(words: list[str], system: str = os.name) -> str:
    if system != "nt":
        return shlex.join(words)
    return " ".join(word if _BARE.fullmatch(word) else f'"{word}"' for word in words)


def series_command(series: Series, truth: str | None, certainty: float, questions: Questions) -> list[str]:
    """From the saved project, if its members have been edited in ways that no one set of flags gives them all."""
    settings = series.settings
    pairs = list(zip(as_first_fitted(series), series.runs))
    arrangement = arrangement_between(*pairs[0])
    if any(member.by_hand or (member.run and member.run.origin.picked) for member in series.members) or not all(
        gives(arrangement, *pair) for pair in pairs
    ):
        return FROM_THE_PROJECT
    words = [
        "gmm-studio",
        "fit",
        *_source(series.table),
        *_spelt_out(series.table, Recipe(series.choice, settings), questions),
    ]
    words += _left_out(series.table, series.choice)
    if series.plan:
        words += _sweeping(series.plan, settings)
    else:
        words += ["-k", str(settings.k), "--covariance", settings.covariance]
    return _if_typable([*words, *_asking(series.runs[0], truth, certainty, questions), *_arranging(arrangement)])


def command_for(run: Run, truth: str | None, certainty: float, questions: Questions = NO_QUESTIONS) -> list[str]:
    """It may name SAVED_MODEL, SAVED_PROJECT or UNSAVED_TABLE, which the user must then save first."""
    table = run.prepared.table
    if run.origin.applied:
        source = _source(replace(table, sample=None))
        return _if_typable(["gmm-studio", "apply", run.origin.applied, *source, "--labels", "labelled.csv"])
    words = [
        "gmm-studio",
        "fit",
        *_source(table),
        *_fitting(run, questions),
        *_asking(run, truth, certainty, questions),
    ]
    return _if_typable([*words, *_arranging(Arrangement(names=run.names if run.has_names else None))])


def _if_typable(words: list[str]) -> list[str]:
    return words if len(" ".join(words)) <= LONGEST_COMMAND and is_quotable(words) else FROM_THE_PROJECT


def _arranging(arrangement: Arrangement) -> list[str]:
    uses = {
        "--join": ["+".join(str(number + 1) for number in sorted(components)) for components in arrangement.joins],
        "--order": [*map(str, arrangement.order or ())],
        "--names": [*map(_typed, arrangement.names or ())],
    }
    return [word for flag, values in uses.items() if values for word in (flag, *values)]


def _asking(run: Run, truth: str | None, certainty: float, questions: Questions) -> list[str]:
    if run.mixture.d != 1:
        questions = replace(questions, cutoff=None, cutoffs=frozenset())
    questions = replace(questions, kinds=questions.kinds | run.prepared.choice.kinds)
    words = flags_of(Recipe(questions=questions), "questions")
    if truth:
        words += ["--truth", _typed(truth)]
    if run.kmeans:
        words += ["--kmeans", "--same-start"] if run.kmeans.same_start else ["--kmeans"]
    if run.bootstrap:
        words += ["--bootstrap", str(run.bootstrap.resamples)]
    if run.summary.standard_errors and run.fit.free_parameters > Information.AT_ONCE:
        words += ["--standard-errors"]
    if run.analyses.test:
        words += ["--test-groups", str(run.analyses.test.simulations)]
    if run.analyses.k_tests:
        words += ["--test-each", str(run.analyses.k_tests[0].test.simulations)]
    elif run.analyses.model_rows:
        words += ["--model-table"]
    if run.analyses.check:
        words += ["--check-fit"]
    if certainty != USUAL_CERTAINTY:
        words += ["--certainty", str(certainty)]
    return words


def _typed(text: str) -> str:
    return f"\\{text}" if LIKE_AN_OPTION.match(text) else text


def _source(table: Table) -> list[str]:
    stacking = ["--stack", *map(_typed, table.asked.stack)] if table.asked.stack else []
    stacking += ["--as-written"] * table.asked.as_written
    if table.sample:
        return ["--sample", table.sample, *stacking]
    if not table.path:  # a table made in the program has no file, but its exported labels hold every cell
        return [UNSAVED_TABLE]
    words = [f"./{table.path.name}" if table.path.name.startswith("-") else table.path.name]
    asked = table.asked
    spellings = {separator: word for word, separator in SEPARATOR_WORDS.items()}
    options = {
        "--sheet": asked.sheet,
        "--block": asked.block,
        "--encoding": asked.encoding,
        "--separator": asked.separator and spellings.get(asked.separator, asked.separator),
        "--decimal": asked.decimal,
        "--header-row": asked.header_row,
    }
    for flag, value in options.items():
        if value is not None:
            words += [flag, _typed(str(value))]
    return [*words, *["--uncompensated"] * asked.uncompensated, *stacking]


def _fitting(run: Run, questions: Questions) -> list[str]:
    """Repeats the search or the sweep where that leads to this run, and otherwise gives its start."""
    settings = run.settings
    sweep = run.sweep
    was_stopped = run.fit.ending is Ending.STOPPED
    is_found = run.grouping if sweep and sweep.plan.is_find else not run.origin.picked
    numbers = np.argsort(run.mixture.component_order)  # as a search would number the components
    if settings.given or was_stopped or not is_found:
        if was_stopped:
            settings = replace(settings, stopping=Stopping(tolerance=0, cap=run.steps.last.iteration))
        numbers = np.arange(run.mixture.k)
        recipe = Recipe(run.prepared.choice, replace(settings, start=BEST_OF_MANY, starts=None))
        start = _start_of(run)
        is_awkward = len(start) > LONGEST_START or not is_quotable([start])
        if is_awkward and run.fit.converged:  # EM then has nowhere to go from the saved model
            start = SAVED_MODEL
            numbers = np.argsort(run.published_components)
        words = ["--covariance", run.family.code, "--start", start, *_holding(run, numbers, hold_scales=was_stopped)]
    elif sweep:
        recipe = Recipe(sweep.prepared.choice, sweep.settings)
        words = _sweeping(sweep.plan, sweep.settings) + ["--groups", str(len(run.groups))] * run.origin.picked
    else:
        recipe = Recipe(run.prepared.choice, settings)
        words = ["-k", str(run.mixture.k), "--covariance", run.family.code]
    components = [sorted(numbers[list(group.components)].tolist()) for group in run.groups]
    joins = [] if "--find" in words else sorted(component for component in components if len(component) > 1)
    order = [sorted(components).index(component) + 1 for component in components]
    arrangement = Arrangement(joins, None if order == sorted(order) else order)
    table = run.prepared.table
    return [*_spelt_out(table, recipe, questions), *_left_out(table, recipe.choice), *words, *_arranging(arrangement)]


def _spelt_out(table: Table, recipe: Recipe, questions: Questions) -> list[str]:
    """Every decision that was taken is given as its option, and none that was not may be taken again."""
    choice = recipe.choice
    declined = {
        decision.column
        for decision in Decisions(table, choice, questions.columns).open
        if decision.standing is not Standing.NOTED
    }
    rules = choice.rules.for_columns([*choice.read, *questions.columns])
    choice = replace(choice, rules=rules, as_written=frozenset(() if table.asked.as_written else declined))
    return ["--columns"] * (not choice.columns) + flags_of(replace(recipe, choice=choice))


def flags_of(recipe: Recipe, topic: str | None = None) -> list[str]:
    words = []
    for option in all_options():
        value = option.value_in(recipe)
        if topic in (None, option.topic) and (value != option.default or option.name == "seed"):
            for use in option.uses(value):
                words += [option.flag, *map(_typed, option.typed(use))]
    return words


def _left_out(table: Table, choice: Choice) -> list[str]:
    if not len(choice.left_out):
        return []
    first_row = table.first_row if table.sample or table.path else 2  # exported labels have their header in row 1
    if table.sample and not table.asked.stack:  # an older project may number it from 2
        first_row = 1
    rows = choice.left_out.rows + first_row
    spans = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    return ["--leave-out", *(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans)]


def _sweeping(plan: SweepPlan, settings: Settings) -> list[str]:
    is_auto = plan.every_family and settings.covariance != PROPORTIONAL.code
    words = ["--covariance", "auto" if is_auto else settings.covariance]
    if plan.highest or not plan.is_find:
        words = ["-k", f"{plan.lowest}-{plan.most}", *words]
    if not plan.is_find:
        return words
    tries_tails = Part.TAILS in plan.explore or settings.heavy_tails
    return ["--find", *words] if tries_tails else ["--find", "--tails", "normal", *words]


def _start_of(run: Run) -> str:
    start = mixture_as_lists(run.steps[0].mixture)
    if run.prepared.fitted_scales:
        start["transforms"] = transforms_as_json(run.fit.scales_at(0))
    return json.dumps(start, separators=(",", ":"))


def _holding(run: Run, numbers: Array, hold_scales: bool) -> list[str]:
    """`numbers` (K) are the components' places in the start."""
    holds = run.fit.model.holds
    by_component = {"weight": holds.weights, "mean": holds.means, "spread": holds.spreads}
    held = [
        f"{part}:{numbers[component] + 1}"
        for part, components in by_component.items()
        for component in sorted(components)
    ]
    scales = holds.scales or (hold_scales and run.prepared.fitted_scales)
    held += [part for part, on in (("tails", holds.tails), ("background", holds.background), ("scales", scales)) if on]
    return ["--hold", *held] if held else []
