"""`gmm-studio fit` and `gmm-studio apply`."""

import argparse
import json
import sys
import time
from dataclasses import replace
from pathlib import Path

from gmm_studio.cli.inputs import is_sweep, study_from, table_from
from gmm_studio.cli.summary import summary
from gmm_studio.export import labels, report
from gmm_studio.export.animation import check_animation
from gmm_studio.export.model import apply_model, read_model, write_model
from gmm_studio.export.result import result
from gmm_studio.files import format_of, same_file
from gmm_studio.messages import Progress, T, UserError, Work, finish
from gmm_studio.scene.page import FIGURE_FORMATS
from gmm_studio.study import fitting
from gmm_studio.study.preparation import prepare
from gmm_studio.study.project import EXTENSION, Project, save_project
from gmm_studio.study.run import Group, Run
from gmm_studio.study.study import Study
from gmm_studio.study.view import View

OUTPUTS = {
    "labels": labels.FORMATS,
    "model": (".json",),
    "plot": FIGURE_FORMATS,
    "animation": (".gif", ".mp4"),
    "report": report.FORMATS,
    "save": (EXTENSION,),
}


def _do(work: Work[T]) -> T:
    """Runs work, showing its progress if someone is watching."""
    if not sys.stderr.isatty():
        return finish(work)
    due = time.monotonic() + 0.3

    def show(item: object) -> None:
        nonlocal due
        if isinstance(item, Progress | Run) and time.monotonic() > due:
            text = item.what if isinstance(item, Progress) else f"Iteration {item.steps.last.iteration}"
            print(f"\r{text}\x1b[K", end="", file=sys.stderr, flush=True)
            due = time.monotonic() + 0.1

    try:
        return finish(work, show)
    finally:
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def _check_outputs(options: argparse.Namespace, outputs: dict[str, Path]) -> None:
    """Before any long work is done."""
    for option, path in outputs.items():
        format_of(path, OUTPUTS[option])
        if option == "animation":
            check_animation(path)
        if same_file(path, options.file):
            raise UserError(
                "--{option} would overwrite the source, {name}. Give another name.", option=option, name=path.name
            )
        if not path.parent.is_dir():
            raise UserError("There is no folder called {name}.", name=str(path.parent))


def _fitted(study: Study, options: argparse.Namespace) -> Work[Run]:
    prepared = yield from prepare(study.table, study.choice)
    kmeans = fitting.KMeansStart.SAME if options.same_start else fitting.KMeansStart.OWN if options.kmeans else None
    if is_sweep(options):
        comparison = yield from fitting.compare(
            prepared, study.settings, options.k or (2, 2), options.covariance.lower() == "auto"
        )
        run = yield from fitting.play_candidate(comparison, comparison.candidates[0], study.settings, kmeans)
    else:
        run = yield from fitting.fit(prepared, study.settings, kmeans)
    if options.names:
        if len(options.names) != run.fit.k:
            raise UserError("--names gives {count} names for {k} groups.", count=len(options.names), k=run.fit.k)
        run = yield from fitting.conclude(replace(run, groups=tuple(map(Group, options.names))))
    if options.bootstrap:
        run = yield from fitting.with_intervals(run, options.bootstrap)
    return (yield from fitting.with_test(run, options.test_groups)) if options.test_groups else run


def fit(options: argparse.Namespace) -> None:
    outputs = {option: path for option in OUTPUTS if (path := getattr(options, option))}
    _check_outputs(options, outputs)
    study = study_from(_do(table_from(options)), options)
    run = _do(_fitted(study, options))
    study = study.with_run(run).showing(run)
    view = View(
        "pair" if run.fit.d <= 2 else "separating",
        overlay=bool(run.kmeans),
        same_start=options.same_start,
        certainty=options.certainty,
    )
    if options.labels:
        _do(labels.write_labels(labels.Labelling.of(run), options.labels))
    if options.model:
        write_model(run, options.model)
    if options.save:
        _do(save_project(Project(study, view, sys.maxsize), options.save))
    if options.plot or options.animation or options.report:
        from gmm_studio.render.headless import write_pictures

        _do(write_pictures(study, view, options.plot, options.animation, options.report))
    print(
        json.dumps(result(run, study.truth, view.certainty), indent=1)
        if options.json
        else summary(run, study.truth, view.certainty)
    )


def apply(options: argparse.Namespace) -> None:
    _check_outputs(options, {"labels": options.labels})
    model = read_model(options.model)
    labelling, notices = apply_model(model, _do(table_from(options)))
    _do(labels.write_labels(labelling, options.labels))
    print(f"Labelled {len(labelling.rows):,} of {labelling.table.data_rows:,} rows in {options.labels}.")
    for notice in notices:
        print(f"Warning: {notice.message}", file=sys.stderr)
