"""`gmm-studio fit`, `export` and `apply`."""

import argparse
import json
import math
import shutil
import sys
import time
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from gmm_studio.cli.inputs import plan_from, study_from, table_from
from gmm_studio.data.reading import read_table
from gmm_studio.export import labels, report, workbook
from gmm_studio.export.animation import check_animation
from gmm_studio.export.model import read_model, write_model
from gmm_studio.export.result import study_result
from gmm_studio.files import format_of, same_file
from gmm_studio.messages import Progress, UserError
from gmm_studio.results.blocks import NO_BREAK, Block, Listing, Paragraph
from gmm_studio.results.cards import CARDS, card_of, keys_for, toggled_for
from gmm_studio.results.parameters import whole_share_cells
from gmm_studio.results.roles import level_listing
from gmm_studio.results.subject import Subject
from gmm_studio.scene.page import FIGURE_FORMATS
from gmm_studio.study.jobs.analyses import (
    KMeansStart,
    fit_check_of,
    group_test_of,
    information_of,
    intervals_of,
    k_test_of,
    kmeans_beside,
    tabled,
    untested,
    with_k_test,
    with_standard_errors,
    with_table_of_models,
)
from gmm_studio.study.jobs.applying import applied_run
from gmm_studio.study.jobs.fitting import conclude
from gmm_studio.study.jobs.series_fitting import fit_series, repeated, with_analyses
from gmm_studio.study.notice import Notice
from gmm_studio.study.runs.arrangement import Arrangement, rearranged_groups
from gmm_studio.study.runs.questions import threshold_of
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Member, Series
from gmm_studio.study.storage.project import EXTENSION, Project, open_project, save_project
from gmm_studio.study.study import Study
from gmm_studio.study.view import View, projections_for
from gmm_studio.work import T, Work, finish

WAY_BACK = "To take the table as it is written, give --as-written."
NOT_PRINTED = "profile", "methods", "certainty", "rows"
OUTPUTS = {
    "labels": labels.FORMATS,
    "subject_labels": labels.FORMATS,
    "model": (".json",),
    "plot": FIGURE_FORMATS,
    "animation": (".gif", ".mp4"),
    "report": report.FORMATS,
    "worksheet": workbook.WORKSHEET_FORMATS,
    "save": (EXTENSION,),
}


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def _aligned(listing: Listing) -> str:
    rows = [row for row in (listing.headings, *listing.rows) if row]
    widths = [max(map(_width, column)) for column in zip(*rows)]

    def padded(column: int, cell: str) -> str:
        room = " " * (widths[column] - _width(cell))
        return cell + room if listing.is_words(column) else room + cell

    lines = ("  ".join(padded(column, cell) for column, cell in enumerate(row)).rstrip() for row in rows)
    return "\n".join(lines).replace(NO_BREAK, " ")


def _as_text(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Listing):
            yield _aligned(block)
        elif isinstance(block, Paragraph):
            yield f"Warning: {block.text}" if block.kind == "warning" else block.text


def summary(subject: Subject) -> str:
    """The cards of Results, without their figures, and without those that only repeat the others here."""
    analyses = subject.run.analyses
    keys = [
        key
        for key in keys_for(subject)
        if key not in NOT_PRINTED and (key != "models" or analyses.model_rows or analyses.test)
    ]
    parts = [text for key in keys for text in _as_text(card_of(key, subject).blocks)]
    return "\n\n".join([*parts, *[WAY_BACK] * any(notice.is_done for notice in subject.warnings)])


def warning_lines(notices: Sequence[Notice]) -> list[str]:
    done = [str(notice.message) for notice in notices if notice.is_done]
    way_back = [WAY_BACK] if done else []
    return [*done, *way_back, *(f"Warning: {notice.message}" for notice in notices if not notice.is_done)]


def shares_summary(run: Run) -> str:
    """Of rows that a saved model has labelled."""
    shares = zip(run.class_names, whole_share_cells(run))
    parts = [_aligned(Listing(["Group", "Share of these rows (95% interval)"], [*map(list, shares)]))]
    if run.prepared.conditions.levels:
        parts.append(_aligned(level_listing(run)))
    return "\n\n".join(parts)


def _do(work: Work[T]) -> T:
    """Runs work, showing its progress if someone is watching."""
    if not sys.stderr.isatty():
        return finish(work)
    due = time.monotonic() + 0.3

    def show(item: object) -> None:
        nonlocal due
        if isinstance(item, Progress | Run) and time.monotonic() > due:
            text = item.what if isinstance(item, Progress) else f"Iteration {item.steps.last.iteration}"
            _overwrite(str(text))
            due = time.monotonic() + 0.1

    try:
        return finish(work, show)
    finally:
        _overwrite("")


def _overwrite(text: str) -> None:
    """With spaces, since Windows' classic console does not know the code that clears a line."""
    width = min(shutil.get_terminal_size().columns, 80) - 1
    print(f"\r{text[:width]:{width}}\r", end="", file=sys.stderr, flush=True)


def _check_outputs(options: argparse.Namespace, *sources: Path | None) -> None:
    """Before any long work is done."""
    for card in getattr(options, "cards", None) or ():
        if card not in CARDS:
            raise UserError("There is no card called {name}. They are: {names}.", name=card, names=", ".join(CARDS))
    for option, formats in OUTPUTS.items():
        if not (path := getattr(options, option, None)):
            continue
        format_of(path, formats)
        if option == "animation":
            check_animation(path)
        if any(same_file(path, source) for source in sources):
            raise UserError(
                "--{option} would overwrite the source, {name}. Give another name.", option=option, name=path.name
            )
        if not path.parent.is_dir():
            raise UserError("There is no folder called {name}.", name=str(path.parent))


def _deliver(study: Study, view: View, options: argparse.Namespace) -> None:
    for _, run in study.fitted:
        study = study.with_run(_do(with_standard_errors(run)), replacing=run)
    assert study.run
    run = study.run
    if options.preset:
        study = replace(study, page=study.page.with_preset(options.preset))
    if options.view:
        view = replace(view, insight=options.view, compare=False, half_steps=options.view == "climb")
        view = replace(view, insight=None, projection="turned") if options.view == "turned" else view
    if options.cards:
        study = replace(study, cards=toggled_for(options.cards))
    if options.model and study.several:
        raise UserError("--{flag} is for one fit, so it cannot go with --each or --separately.", flag="model")
    if options.worksheet:
        from gmm_studio.render.pages import load_fonts, write_worksheet

        load_fonts()
        _do(write_worksheet(run, run.steps.last.iteration, options.variants, options.worksheet))
    if options.labels:
        _do(labels.write_labels(labels.Labelling.of_study(study, view.certainty), options.labels))
    if options.subject_labels:
        _do(labels.write_labels(labels.Labelling.of_subjects(run), options.subject_labels))
    if options.model:
        _do(write_model(run, options.model))
    if options.save:
        _do(save_project(Project(study, view, math.inf), options.save))
    if options.plot or options.animation or options.report:
        from gmm_studio.render.pages import write_pictures

        _do(write_pictures(study, view, options.plot, options.animation, options.report))
    if options.json:
        print(json.dumps(study_result(study, view.certainty), indent=1))
    else:
        print(summary(Subject.of(study, run, view)).replace("\xa0", " "))  # which some consoles cannot show


def export(options: argparse.Namespace) -> None:
    _check_outputs(options, options.project, options.refit)
    project = _do(open_project(options.project))
    study = project.study
    _check_outputs(options, study.table.path)
    if not study.current:
        raise UserError("{name} holds no fit to export.", name=options.project.name)
    study = study.showing(study.current.runs[0])  # the choice of data may have been changed since
    if options.refit:
        fresh = _do(repeated(study, _do(read_table(options.refit, study.table.asked))))
        study = _do(with_analyses(study, fresh))
    for _, run in study.fitted:
        if run.analyses.k_tests and not run.analyses.model_rows:  # as in format 2, or after --refit
            study = study.with_run(_do(with_table_of_models(run, tabled(run, None))), replacing=run)
    _deliver(study, project.view, options)


def _fitted(study: Study, options: argparse.Namespace) -> Work[Study]:
    waiting = Series.waiting(study.table, study.choice, study.settings, plan_from(options))
    series = yield from fit_series(waiting, groups=options.groups)
    for member in series.members:
        try:
            run = member.run and (yield from _analysed(member.run, study, options))
            series = series.with_member(replace(member, run=run))
        except UserError as error:
            if len(series.runs) == 1:
                raise
            series = series.with_member(Member(member.slot, problem=error))
    return study.with_series(series).showing(series.runs[0])


def _analysed(run: Run, study: Study, options: argparse.Namespace) -> Work[Run]:
    if options.groups and run.sweep:
        run.sweep.grouping_into(options.groups)  # refuses a number that Find lacks
    labelled = run.partition
    run = replace(run, groups=rearranged_groups(run, Arrangement(options.join, options.order, options.names)))
    if run.partition != labelled:
        run = yield from conclude(run)
    threshold_of(run, study.questions)  # refuses a rule that gives no value
    if study.questions.reference > len(run.groups):
        raise UserError("--reference names a group that the fit does not have.")
    if options.kmeans or options.same_start:
        start = KMeansStart.SAME if options.same_start else KMeansStart.OWN
        run = run.analysed(kmeans=(yield from kmeans_beside(run, start)))
    if study.truth:
        run.prepared.check_one_value_each(study.truth)
    if options.standard_errors:
        run = run.analysed(information=(yield from information_of(run, on_request=True)))
    if options.bootstrap:
        run = run.analysed(intervals=(yield from intervals_of(run, options.bootstrap)))
    if options.test_groups:
        run = run.analysed(test=(yield from group_test_of(run, options.test_groups)))
    if options.model_table or options.test_each:
        run = yield from with_table_of_models(run, tabled(run, None))
    if options.test_each:
        for model in untested(run, tabled(run, None)):
            run = with_k_test(run, (yield from k_test_of(run, model, options.test_each)))
    if options.check_fit:
        run = run.analysed(check=(yield from fit_check_of(run)))
    return run


def fit(options: argparse.Namespace) -> None:
    _check_outputs(options, options.file)
    table = _do(table_from(options))
    _check_outputs(options, table.path)  # a project's own source
    study = study_from(table, options)
    study = _do(_fitted(study, options))
    run = study.run
    assert run
    projection = "separating" if run.mixture.d > 2 else projections_for(run.prepared)[0]
    view = View(projection, overlay=bool(run.kmeans), same_start=options.same_start, certainty=options.certainty)
    study = replace(study, cards=frozenset({"kmeans"} if run.kmeans else ()))
    _deliver(study, view, options)


def apply(options: argparse.Namespace) -> None:
    outputs = argparse.Namespace(labels=options.labels)
    _check_outputs(outputs, options.file)
    model = read_model(options.model)
    options.uncompensated |= not model.compensated  # as the fitted table was read
    table = _do(table_from(options))
    _check_outputs(outputs, table.path)
    run = _do(applied_run(model, options.model.name, table))
    labelling = labels.Labelling.of(run)
    _do(labels.write_labels(labelling, options.labels))
    print(f"Labelled {len(labelling.extended.parts[0].rows):,} of {table.data_rows:,} rows in {options.labels}.")
    print(shares_summary(run).replace("\xa0", " "))
    for line in warning_lines(run.warnings()):
        print(line, file=sys.stderr)
