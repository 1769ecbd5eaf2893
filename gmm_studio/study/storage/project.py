"""Saving and opening a project."""

import sys
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from gmm_studio import __version__
from gmm_studio.data.limits import check_bytes
from gmm_studio.files import replacing
from gmm_studio.messages import Message, Progress, UserError
from gmm_studio.study.page import Page
from gmm_studio.study.recipe.questions import CutoffRule
from gmm_studio.study.runs.series import Slot
from gmm_studio.study.storage.archive import Archive, require
from gmm_studio.study.storage.format_1 import from_format_1
from gmm_studio.study.storage.looks import page_from_record, page_record, view_from_record, view_record
from gmm_studio.study.storage.reading import RunReader, plan_from_record, table_from_record
from gmm_studio.study.storage.records import DocumentRecord
from gmm_studio.study.storage.series import changes_from_record, changes_record, series_from_record, series_record
from gmm_studio.study.storage.tour import stop_from_record, stop_record
from gmm_studio.study.storage.writing import plan_record, recipe_record, run_record, table_record
from gmm_studio.study.study import Study
from gmm_studio.study.view import View
from gmm_studio.study.written import checked_mixture, mixture_as_lists
from gmm_studio.work import Work, reported

EXTENSION = ".gmmstudio"
FORMAT = 4
MOST_UNPACKED_BYTES = 4_000_000_000


def from_format_3(saved: Any, _: Archive) -> DocumentRecord:
    """A dilution series was then a fact about its column, and is now among the options of each recipe."""
    steps = {column["name"]: column["step"] for column in saved["table"]["columns"] if column.get("step")}

    def spell_out(node: Any) -> None:
        if isinstance(node, dict) and isinstance(options := node.get("options"), dict):
            fitted = {name: ratio for name, ratio in steps.items() if name in options.get("columns", ())}
            options["steps"] = list((fitted | dict(options.get("steps", ()))).items())
        for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
            spell_out(child)

    spell_out(saved)
    return msgspec.convert(saved, DocumentRecord)


# Each gives the records of the present format.
LOADERS: dict[int, Callable[[Any, Archive], DocumentRecord]] = {
    1: from_format_1,
    2: from_format_3,
    3: from_format_3,
    4: lambda saved, _: msgspec.convert(saved, DocumentRecord),
}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, AttributeError, RuntimeError)


@dataclass(frozen=True)
class Project:
    """A study, and how it was being looked at."""

    study: Study
    view: View = View()
    playhead: float = 0  # a position in the current run


def save_project(project: Project, path: Path) -> Work[None]:
    progress = Progress(Message("Saving {name}", name=path.name))
    with replacing(path) as scratch:
        with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as opened:
            document = yield from reported(_document(project, Archive(opened), path.absolute().parent), progress)
            opened.writestr(
                "project.json", msgspec.json.encode(document, enc_hook=_plain_number, order="deterministic")
            )
        yield progress


def _plain_number(value: np.generic) -> object:
    return value.item()


def _document(project: Project, archive: Archive, folder: Path) -> Work[DocumentRecord]:
    study = project.study
    table = yield from table_record(study.table, archive, folder)
    runs = []
    kept = list(dict.fromkeys([*study.runs, *(stop.run for stop in study.tour if stop.run)]))
    for run in kept:
        runs.append(run_record(run, archive))
        yield None
    series = (yield from series_record(study.series, study.focus, archive)) if study.series else None
    return DocumentRecord(
        format=FORMAT,
        program=__version__,
        table=table,
        recipe=recipe_record(study.choice, study.settings, archive, study.questions),
        series=series,
        changes=changes_record(study.changes) if study.changes else None,
        plan=plan_record(study.plan),
        truth=study.truth,
        row_names=study.row_names,
        source=mixture_as_lists(study.source) if study.source else None,
        runs=runs[: len(study.runs)],
        tour_runs=runs[len(study.runs) :],
        tour=[stop_record(stop, kept, archive) for stop in study.tour],
        current=study.runs.index(study.current) if study.current in study.runs else None,
        view=view_record(project.view),
        playhead=min(project.playhead, sys.maxsize),
        page=page_record(study.page),
        cards=sorted(study.cards),
    )


def open_project(path: Path) -> Work[Project]:
    try:
        with zipfile.ZipFile(path) as opened:
            check_bytes(sum(member.file_size for member in opened.infolist()), MOST_UNPACKED_BYTES)
            archive = Archive(opened)
            saved = archive.json("project.json")
            if saved["format"] > FORMAT:
                raise UserError("{name} was saved by a newer GMM Studio. Update to open it.", name=path.name)
            document = LOADERS[saved["format"]](saved, archive)
            work = _project(document, archive, path.absolute().parent)
            return (yield from reported(work, Progress(Message("Opening the file"))))
    except OSError as error:
        raise UserError("{name} cannot be opened: {cause}.", name=str(path), cause=error.strerror or error) from None
    except _DAMAGE:
        raise UserError("{name} is damaged, or is not a GMM Studio project.", name=path.name) from None


def _project(document: DocumentRecord, archive: Archive, folder: Path) -> Work[Project]:
    table = yield from table_from_record(document.table, archive, folder)
    reader = RunReader(table, archive)
    runs = []
    for record in (*document.runs, *document.tour_runs):
        runs.append((yield from reader.run(record)))
    recipe = reader.recipe(document.recipe)
    require(all(name is None or name in table for name in (document.truth, document.row_names)))
    study = Study(
        table=table,
        choice=recipe.choice,
        settings=recipe.settings,
        truth=document.truth,
        row_names=document.row_names,
        runs=tuple(runs[: len(document.runs)]),
        tour=tuple(stop_from_record(one, runs, reader) for one in document.tour),
        current=None if document.current is None else runs[document.current],
        source=checked_mixture(document.source) if document.source else None,
        plan=plan_from_record(document.plan),
        page=page_from_record(document.page) if document.page else Page(),
        cards=frozenset(document.cards),
        questions=recipe.questions,
        series=(yield from series_from_record(document.series, reader)) if document.series else None,
        focus=Slot(*document.series.focus) if document.series else Slot(),
        changes=changes_from_record(document.changes) if document.changes else None,
    )
    if document.view.threshold is not None and study.run and study.run.mixture.d == 1:  # as earlier versions kept it
        prepared = study.run.prepared
        rule = CutoffRule("value", float(prepared.original(document.view.threshold)))
        study = replace(study, questions=study.questions.with_rule(prepared.columns[0], rule))
    return Project(study, view_from_record(document.view), max(0.0, document.playhead))
