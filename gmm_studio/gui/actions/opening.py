"""Opening tables and projects, and saving projects. Unsaved work is never lost without asking."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QMenu, QWidget

from gmm_studio.data.formats import EXTENSIONS
from gmm_studio.data.reading import AUTOMATIC, read_table
from gmm_studio.data.samples import SAMPLES, sample_table
from gmm_studio.data.stacking import stacked, stacked_if_evident
from gmm_studio.data.table import AmbiguousFile, ReadOptions, Table
from gmm_studio.files import stamp_of
from gmm_studio.gui.dialogs.dialog import ask, ask_to_open, ask_to_save
from gmm_studio.gui.dialogs.generating import GeneratingDialog
from gmm_studio.gui.dialogs.reading import PREVIEW_ROWS, ReadingDialog
from gmm_studio.gui.dialogs.values import WordsDialog
from gmm_studio.gui.preferences import Preferences
from gmm_studio.gui.session import edits
from gmm_studio.gui.session.document import Look, Piece
from gmm_studio.gui.session.lessons import end_lesson
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import menu_text
from gmm_studio.gui.worker import Job, work_of
from gmm_studio.messages import Message, Progress, UserError, listed, tr
from gmm_studio.mixture import Mixture
from gmm_studio.study.preparation.prepared import check_table
from gmm_studio.study.storage.project import EXTENSION, Project, open_project, save_project
from gmm_studio.study.study import Study
from gmm_studio.study.teaching.editing import blank_canvas, generated
from gmm_studio.study.view import View
from gmm_studio.work import Work

Then = Callable[[], object]


class Projects:
    """The File menu's work on projects. It is always on the user's own work, never on a lesson."""

    def __init__(self, window: QWidget, session: Session, preferences: Preferences) -> None:
        self.window = window
        self.session = session
        self.preferences = preferences

    def open(self, path: Path) -> None:
        stamp = stamp_of(path)

        def opened(project: Project) -> None:
            self.preferences.remember(path)
            self.begin(Piece(project.study, project.study, path.absolute(), stamp), project.view, project.playhead)

        self.session.loading.start(Job(open_project(path), opened))

    def begin(self, piece: Piece, view: View, position: float) -> None:
        """Unsaved work is set aside and asked about on quitting, unless it is too large to keep."""
        proceed = partial(self.session.open, piece, Look(view, position))
        if self.session.desk.own.is_overfull:
            self.once_safe(proceed)
        else:
            proceed()

    def save(self, piece: Piece | None = None, then: Then | None = None) -> None:
        piece = piece or self.session.desk.own.piece
        if not piece.path:
            self.save_as(piece, then)
        elif stamp_of(piece.path) in (piece.stamp, None):
            self._write(piece, piece.path, then)
        else:
            ask(
                self.window,
                tr("{name} has been changed by another window or program.", name=piece.name),
                tr("Replacing it would lose those changes."),
                {
                    tr("Save under another name…"): partial(self.save_as, piece, then),
                    tr("Replace it"): partial(self._write, piece, piece.path, then),
                },
            )

    def save_as(self, piece: Piece | None = None, then: Then | None = None) -> None:
        piece = piece or self.session.desk.own.piece
        name = piece.path.stem if piece.path else stem_of(piece.study.table)
        if path := ask_to_save(self.window, self.preferences, tr("Save the project"), name, (EXTENSION,)):
            self._write(piece, path, then)

    def _write(self, piece: Piece, path: Path, then: Then | None) -> None:
        session = self.session
        project = session.desk.project_of(piece, session.look)

        def saved(_: None) -> None:
            piece.path = path
            piece.stamp = stamp_of(path)
            piece.saved = project.study
            self.preferences.remember(path)
            session.said.emit(tr("Saved {name}", name=path))
            if then:
                then()

        session.write(save_project(project, path), saved)

    def once_safe(self, then: Then, let_go: tuple[Piece, ...] = ()) -> None:
        """Goes on once the user has saved or let go each piece of unsaved work. Cancel leaves all of it unsaved."""
        document = self.session.desk.own
        unsaved = [piece for piece in document.unsaved if piece not in let_go]
        if not unsaved:
            for piece in let_go:
                piece.saved = piece.study
            then()
            return
        piece = unsaved[0]
        answers: dict[str, Then] = {
            tr("Save"): partial(self.save, piece, partial(self.once_safe, then, let_go)),
            tr("Discard"): partial(self.once_safe, then, (*let_go, piece)),
        }
        if len(unsaved) > 1:
            answers[tr("Discard all {count}", count=len(unsaved))] = partial(self.once_safe, then, (*let_go, *unsaved))
        detail = tr("A project keeps the data, the settings and the runs.")
        if piece is not document.piece:
            detail = f"{tr('It was set aside when another table was opened.')} {detail}"
        if len(unsaved) > 1:
            detail += "\n\n" + tr("Not saved: {names}.", names=listed([own.name for own in unsaved]))
        ask(self.window, tr("Save the work on “{name}”?", name=piece.name), detail, answers)


def stem_of(table: Table) -> str:
    """The beginning of the name for a file about this table."""
    return table.path.stem if table.path else table.name


def _study_of(source: Path | str, options: ReadOptions) -> Work[Study]:
    study = Study.of(stacked_if_evident((yield from read_table(source, options))))
    check_table(study.table, study.choice)
    return study


def can_stack(study: Study) -> bool:
    return len(study.choice.columns) > 1 and study.table.is_users_own and not study.table.asked.stack


class Opening:
    """Files, pasted text, samples and generated data all arrive through `adopt`."""

    def __init__(self, window: QWidget, projects: Projects) -> None:
        self.window = window
        self.projects = projects
        self.session = projects.session
        self.preferences = projects.preferences
        ways = {"stack": self.stack, "preview": self.reread, "as written": self.take_as_written}
        self.session.reopening.connect(lambda how: ways[how]())
        self.session.explaining.connect(lambda name: WordsDialog(window, self.session, name).open())

    def ask(self) -> None:
        if path := ask_to_open(
            self.window, self.preferences, tr("Open"), tr("Tables and projects"), [*EXTENSIONS, EXTENSION]
        ):
            self.open(path)

    def ask_for_table(self) -> Path | None:
        return ask_to_open(self.window, self.preferences, tr("Open"), tr("Tables"), EXTENSIONS)

    def stack(self) -> None:
        """The ticked columns become the visits of subjects, or else the levels of a split, in a table of their own."""
        study = self.session.study

        def make() -> Study:
            table = stacked(study.table, study.choice.columns)
            split = Study.of(table)
            split = split if split.choice.time else split.choosing(by=table.columns[-2].name, separately=True)
            return replace(split, settings=study.settings.searching(), page=study.page)

        self.session.loading.start(Job(work_of(make, Progress(Message("Preparing the data"))), self.adopt))

    def take_as_written(self) -> None:
        """With every spelling apart, and with the columns side by side again if they were stacked unasked."""
        study = self.session.study
        table = study.table
        if not table.found.keys() & {"samples", "classes"}:
            self.adopt(replace(study, table=table.as_written(), history=(), current=None, tour=()))
        elif table.sample:
            self.adopt(Study.of(sample_table(table.sample).as_written()))
        elif source := table.source or table.path:
            self.open(source, replace(table.asked, stack=(), as_written=True))
        else:
            self.session.report_problem(UserError("Only the stacked table was kept. Open or paste it again."))

    def open(self, source: Path | str, options: ReadOptions = AUTOMATIC) -> None:
        """The file at a Path, or the text of a str. What is open stays open until the new table has been read."""
        if isinstance(source, Path) and source.suffix.lower() == EXTENSION:
            self.projects.open(source)
            return

        def failed(error: UserError) -> None:
            if isinstance(error, AmbiguousFile):
                self._preview(source, options, error)
            else:
                self.session.report_problem(error)

        self.session.loading.start(Job(_study_of(source, options), self.adopt, failed=failed))

    def paste(self) -> None:
        content = QApplication.clipboard().mimeData()
        if content and content.hasUrls() and content.urls()[0].isLocalFile():
            self.open(Path(content.urls()[0].toLocalFile()))
        elif content and content.text().strip():
            self.open(content.text())
        else:
            self.session.report_problem(UserError("There is nothing to paste. Copy some cells in a spreadsheet first."))

    def reread(self) -> None:
        table = self.session.study.table
        if table.source is not None:
            most_rows = None if "tables" in table.found else PREVIEW_ROWS  # any of them may lie far down
            ReadingDialog(
                self.window, table.source, table.asked, None, partial(self.open, table.source), most_rows
            ).open()
        elif table.path:  # it came in a project
            self._preview(table.path, table.asked, None)

    def _preview(self, source: Path | str, options: ReadOptions, ambiguity: UserError | None) -> None:
        ReadingDialog(self.window, source, options, ambiguity, partial(self.open, source)).open()

    def sample(self, name: str) -> None:
        self.session.loading.cancel()
        self.adopt(Study.of(stacked_if_evident(sample_table(name))))

    def canvas(self) -> None:
        self.adopt(blank_canvas())
        self.session.viewing.go_to("watch")
        self.session.viewing.interact(tool="paint")

    def generate(self) -> None:
        def make(mixture: Mixture, rows: int, seed: int) -> None:
            work = work_of(
                partial(generated, mixture, ("x", "y")[: mixture.d], rows, seed),
                Progress(Message("Preparing the data")),
            )
            self.session.loading.start(Job(work, self.adopt))

        shown = edits.shown_mixture(self.session)
        GeneratingDialog(self.window, shown.plain if shown else None, make).open()

    def adopt(self, study: Study) -> None:
        """Undo brings the earlier table back."""
        session = self.session
        end_lesson(session)
        old = session.view
        view = View(overlay=old.overlay, half_steps=old.half_steps, toggled=old.toggled & {"shapes"})
        self.projects.begin(Piece(study, saved=None), view, math.inf)
        if study.table.path:
            self.preferences.remember(study.table.path)
        session.viewing.go_to("table" if session.interaction.place == "table" else "watch")

    def list_samples(self, menu: QMenu, presets: bool) -> None:
        for name, sample in SAMPLES.items():
            if sample.preset == presets:
                _offer(menu, tr(sample.title), partial(self.sample, name))

    def list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self.preferences.recent:
            _offer(menu, f"{path.name}  ({path.parent.name})", partial(self.open, path))
        if menu.isEmpty():
            menu.addAction(tr("None yet")).setEnabled(False)


def _offer(menu: QMenu, text: str, act: Callable[[], object]) -> None:
    menu.addAction(menu_text(text)).triggered.connect(lambda: act())
