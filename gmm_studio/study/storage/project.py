"""Saving and opening a project. The names of the fields that it holds are the keys of its file."""

import json
import sys
import zipfile
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from msgspec import Struct

from gmm_studio import __version__
from gmm_studio.data.grid import check_bytes
from gmm_studio.data.table import Table
from gmm_studio.files import replacing
from gmm_studio.messages import Message, Progress, UserError, mark
from gmm_studio.mixture import Family, Mixture
from gmm_studio.study.recipe.settings import SweepPlan
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Changes, Member, Series, Slot
from gmm_studio.study.storage.archive import Archive, converted, require
from gmm_studio.study.storage.migrations import from_format_1, from_format_3
from gmm_studio.study.storage.runs import RunReader, SavedRecipe, SavedRun, saved_run
from gmm_studio.study.storage.tables import SavedTable
from gmm_studio.study.study import Study
from gmm_studio.study.teaching.tour import Stop
from gmm_studio.study.view import Page, Place, View
from gmm_studio.work import Work, reported

EXTENSION = ".gmmstudio"
FORMAT = 4
MIGRATIONS = {1: from_format_1, 2: from_format_3, 3: from_format_3}
MOST_UNPACKED_BYTES = 4_000_000_000
AS_THEY_ARE = "truth", "row_names", "source", "plan", "page", "cards", "focus", "changes"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, AttributeError, RuntimeError)


@dataclass(frozen=True)
class Project:
    """A study, and how it was being looked at."""

    study: Study
    view: View = View()
    playhead: float = 0  # a position in the current run


class SavedMember(Struct):
    slot: Slot
    run: Place | None  # among the project's
    problem: str | None = None
    fewer_will_do: bool = False
    by_hand: bool = False


class SavedSeries(Struct):
    recipe: SavedRecipe
    plan: SweepPlan | None
    members: list[SavedMember]


class SavedStop(Struct):
    caption: str
    recipe: SavedRecipe
    run: Place | None
    view: View
    playhead: float
    drawer: str | None
    selected: tuple[Place, ...] = ()
    guess: Literal["means", "responsibility", "border"] | None = None
    truth: str | None = None
    table: Place | None = None  # among the `tour_tables`


class Document(Struct):
    """project.json. The fields AS_THEY_ARE are a Study's own."""

    format: int
    program: str
    table: SavedTable
    recipe: SavedRecipe
    runs: list[SavedRun]  # of the history, and of the tour
    history: list[SavedSeries]
    current: Place | None
    view: View
    playhead: float
    tour: list[SavedStop]
    truth: str | None
    row_names: str | None
    source: Mixture | None
    plan: SweepPlan
    page: Page
    cards: frozenset[str] = frozenset()
    focus: Slot = Slot()
    changes: Changes | None = None
    tour_tables: list[SavedTable] = []  # those of its stops that are not on the project's own


def save_project(project: Project, path: Path) -> Work[None]:
    progress = Progress(Message("Saving {name}", name=path.name))
    with replacing(path) as scratch:
        with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as opened:
            archive = Archive(opened)
            tables = {}
            for table in dict.fromkeys(
                [project.study.table, *(stop.table for stop in project.study.tour if stop.table)]
            ):
                tables[table] = yield from reported(SavedTable.of(table, archive, path.absolute().parent), progress)
            opened.writestr("project.json", json.dumps(archive.plain(_document(project, tables))))
        yield progress


def _document(project: Project, tables: dict[Table, SavedTable]) -> Document:
    study = replace(project.study, page=replace(project.study.page, title=""))
    kept = [run for series in study.history for run in series.runs]
    runs = list(dict.fromkeys([*kept, *(stop.run for stop in study.tour if stop.run)]))
    others = [table for table in tables if table is not study.table]
    tour = []
    for stop in study.tour:
        place = runs.index(stop.run) if stop.run else None
        recipe = SavedRecipe.of(stop.choice, stop.settings)
        shown = stop.view, stop.playhead, stop.drawer, stop.selected, stop.guess, stop.truth
        tour.append(
            SavedStop(stop.caption, recipe, place, *shown, others.index(stop.table) if stop.table in others else None)
        )
    return Document(
        **{name: getattr(study, name) for name in AS_THEY_ARE},
        format=FORMAT,
        program=__version__,
        table=tables[study.table],
        tour_tables=[tables[table] for table in others],
        recipe=SavedRecipe.of(study.choice, study.settings, study.questions),
        runs=[*map(saved_run, runs)],
        history=[_saved_series(series, runs) for series in study.history],
        current=study.history.index(study.current) if study.current in study.history else None,
        view=project.view,
        playhead=min(project.playhead, sys.maxsize),
        tour=tour,
    )


def _saved_series(series: Series, runs: list[Run]) -> SavedSeries:
    members = []
    for member in series.members:
        problem = str(member.problem) if member.problem else None
        run = runs.index(member.run) if member.run else None
        members.append(SavedMember(member.slot, run, problem, member.fewer_will_do, member.by_hand))
    return SavedSeries(SavedRecipe.of(series.choice, series.settings), series.plan, members)


def open_project(path: Path) -> Work[Project]:
    try:
        with zipfile.ZipFile(path) as opened:
            check_bytes(sum(member.file_size for member in opened.infolist()), MOST_UNPACKED_BYTES)
            archive = Archive(opened)
            saved = archive.json("project.json")
            if saved["format"] > FORMAT:
                raise UserError("{name} was saved by a newer GMM Studio. Update to open it.", name=path.name)
            if saved["format"] < FORMAT:
                saved = MIGRATIONS[saved["format"]](saved, archive)
            work = _project(converted(saved, Document), archive, path.absolute().parent)
            return (yield from reported(work, Progress(Message("Opening the file"))))
    except OSError as error:
        raise UserError("{name} cannot be opened: {cause}.", name=str(path), cause=error.strerror or error) from None
    except _DAMAGE:
        raise UserError("{name} is damaged, or is not a GMM Studio project.", name=path.name) from None


def _project(document: Document, archive: Archive, folder: Path) -> Work[Project]:
    table = yield from document.table.table(archive, folder)
    require(all(name is None or name in table for name in (document.truth, document.row_names)))
    require(all(Family.of(model.covariance) for model in document.changes.models_before) if document.changes else True)
    reader = RunReader(table)
    others = []
    for other in document.tour_tables:
        others.append((yield from other.table(archive, folder)))
    readers = {stop.run: RunReader(others[stop.table]) for stop in document.tour if stop.table is not None}
    runs = []
    for place, saved in enumerate(document.runs):
        runs.append((yield from readers.get(place, reader).run(saved)))
    tour = []
    for stop in document.tour:
        elsewhere = None if stop.table is None else others[stop.table]
        own = stop.recipe.recipe(elsewhere or table)
        require(stop.truth is None or stop.truth in (elsewhere or table))
        run = None if stop.run is None else runs[stop.run]
        shown = stop.view, max(stop.playhead, 0), stop.drawer, stop.selected, stop.guess, stop.truth, elsewhere
        tour.append(Stop(stop.caption, own.choice, own.settings, run, *shown))
    history = tuple(_series(saved, runs, table) for saved in document.history)
    study = Study(
        **{name: getattr(document, name) for name in AS_THEY_ARE},
        **vars(document.recipe.recipe(table)),
        table=table,
        history=history,
        current=None if document.current is None else history[document.current],
        tour=tuple(tour),
    )
    return Project(study, document.view, max(document.playhead, 0))


def _series(saved: SavedSeries, runs: list[Run], table: Table) -> Series:
    members = []
    for member in saved.members:
        run = None if member.run is None else runs[member.run]
        problem = Message(mark("{text}"), text=member.problem) if member.problem else None
        members.append(Member(member.slot, run, problem, member.fewer_will_do, member.by_hand))
    require(any(member.run for member in members))
    recipe = saved.recipe.recipe(table)
    series = Series(table, recipe.choice, recipe.settings, saved.plan, tuple(members))
    return Series.of(series.runs[0]) if series.is_single else series
