"""The `gmm-studio fit` command that repeats a run."""

import json
from dataclasses import asdict

import numpy as np

from gmm_studio.data.delimited import NO_SEPARATOR
from gmm_studio.mixture.em import Ending, Stopping
from gmm_studio.study.run import Run

SEPARATOR_WORDS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|", "none": NO_SEPARATOR}
UNSAVED_TABLE = "labels.csv"


def command_for(run: Run, truth: str | None, certainty: float) -> list[str]:
    words = ["gmm-studio", "fit", *_data(run), *_model(run)]
    if truth:
        words += ["--truth", truth]
    if run.kmeans:
        words += ["--kmeans", *["--same-start"] * run.kmeans.same_start]
    if run.intervals:
        words += ["--bootstrap", str(run.intervals.resamples)]
    if run.test:
        words += ["--test-groups", str(run.test.simulations)]
    if certainty != 0.9:
        words += ["--certainty", str(certainty)]
    return words + (["--names", *run.names] if any(group.name for group in run.groups) else [])


def _data(run: Run) -> list[str]:
    table = run.prepared.table
    choice = run.prepared.choice
    # A table made in the program has no file, but its exported labels hold every cell, under a header in row 1.
    words = ["--sample", table.sample] if table.sample else [table.path.name if table.path else UNSAVED_TABLE]
    first_row = table.first_row if table.sample or table.path else 2
    spellings = {mark: word for word, mark in SEPARATOR_WORDS.items()}
    for option, value in asdict(table.asked).items():
        if value is not None and table.path:
            words += [
                f"--{option.replace('_', '-')}",
                spellings.get(value, value) if option == "separator" else str(value),
            ]
    words += ["--columns", *choice.columns]
    if choice.logs:
        words += ["--log", *sorted(choice.logs)]
    if choice.standardize:
        words.append("--standardize")
    if choice.counts:
        words += ["--counts", choice.counts]
    if choice.only:
        words += ["--only", *choice.only]
    if len(choice.left_out):
        rows = choice.left_out.rows + first_row
        spans = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
        words += ["--leave-out", *(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans)]
    return words


def _model(run: Run) -> list[str]:
    settings = run.settings
    comparison = run.comparison
    stopping = settings.stopping
    usual = Stopping()
    if run.ending is Ending.STOPPED:
        stopping = Stopping(tolerance=0, cap=run.steps.last.iteration)
    if settings.given or run.picked or run.ending is Ending.STOPPED:
        start = json.dumps(run.steps[0].mixture.as_lists(), separators=(",", ":"))
        words = ["--covariance", run.family.code, "--start", start]
    elif comparison:
        words = ["-k", "{}-{}".format(*comparison.ks), "--covariance", comparison.covariance]
    else:
        words = ["-k", str(run.fit.k), "--covariance", run.family.code]
        words += ["--init", settings.start] * (settings.start != "best")
        words += ["--starts", str(settings.starts)] * bool(settings.starts)
    holds = [f"{part[:-1]}:{k + 1}" for part, held in asdict(settings.holds).items() for k in sorted(held)]
    words += ["--hold", *holds] * bool(holds) + ["--seed", str(settings.seed)]
    for option, value, default in (
        ("--stop", stopping.rule, usual.rule),
        ("--tol", stopping.tolerance, usual.tolerance),
        ("--max-iter", stopping.cap, usual.cap),
    ):
        words += [option, str(value)] * (value != default)
    return words
