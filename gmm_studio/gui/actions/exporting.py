"""Getting figures, labels, models and reports out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication, QWidget

from gmm_studio.export.animation import animation_formats
from gmm_studio.export.labels import FORMATS, Labelling, labels_as_text, write_labels
from gmm_studio.export.model import apply_model, read_model, write_model
from gmm_studio.export.workbook import check_no_sheets_are_lost
from gmm_studio.files import same_file
from gmm_studio.gui.actions.projects import stem_of
from gmm_studio.gui.dialogs import files
from gmm_studio.gui.dialogs.figure import FigureDialog
from gmm_studio.gui.preferences import Preferences
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.session.worker import Job, work_of
from gmm_studio.messages import Message, Progress, UserError, tr
from gmm_studio.render.pages import image_of, write_figure
from gmm_studio.render.publishing import publish_animation, publish_report
from gmm_studio.scene.figures import make_figure
from gmm_studio.scene.page import FIGURE_FORMATS, Page
from gmm_studio.scene.primitives import Figure
from gmm_studio.study.notice import Notice
from gmm_studio.work import Work

MOST_COPIED_CELLS = 5_000_000
DRAWING = Progress(Message("Drawing the figures"))


class Exporting:
    """The Export menu."""

    def __init__(self, window: QWidget, session: Session, preferences: Preferences) -> None:
        self.window = window
        self.session = session
        self.preferences = preferences
        self.page = Page()

    def _save(self, title: str, what: str, extensions: tuple[str, ...], write: Callable[[Path], Work[Any]]) -> bool:
        """Says whether the user gave a name."""
        session = self.session
        sources = [piece.study.table.path for piece in session.own_document.pieces]

        def work(path: Path) -> Work[Any]:
            if any(same_file(path, source) for source in sources):
                raise UserError(
                    "{name} is the source of the data, and is never overwritten. Give another name.", name=path.name
                )
            if path.suffix.lower() == ".xlsx":
                check_no_sheets_are_lost(path)
            return (yield from write(path))

        name = f"{stem_of(session.study.table)} {what}"
        if path := files.ask_to_save(self.window, self.preferences, title, name, extensions):
            session.write(work(path), partial(self._saved, path))
        return path is not None

    def _saved(self, path: Path, notices: list[Notice] | None) -> None:
        self.session.said.emit(tr("Saved {name}", name=path))
        self.session.tell(notices[0] if notices else None)

    def figure(self, key: str) -> None:
        if request := self.session.plot_request():
            FigureDialog(self.window, request, key, self.page, self._save_figure, self._copy_figure).open()

    def _save_figure(self, make: Callable[[], Figure], page: Page) -> bool:
        self.page = replace(page, title="", x_title="", y_title="")
        return self._save(tr("Export a figure"), tr("figure"), FIGURE_FORMATS, partial(write_figure, make, page))

    def _copy_figure(self, make: Callable[[], Figure], page: Page) -> bool:
        work = work_of(lambda: image_of(make(), page), DRAWING)
        self.session.write(work, partial(self._copied, QApplication.clipboard().setImage))
        return True

    def copy_plot(self) -> None:
        if request := self.session.plot_request():
            request = replace(request, grey=self.page.grey)
            self._copy_figure(partial(make_figure, "plot", request, self.page.plot_size), self.page)

    def _copied(self, put: Callable[[Any], object], content: object) -> None:
        put(content)
        self.session.said.emit(tr("Copied to the clipboard"))

    def _labelling(self) -> Labelling:
        assert self.session.shown.finished
        return Labelling.of(self.session.shown.finished, self.session.wants_kmeans)

    def labels(self) -> None:
        self._save(tr("Export the labels"), tr("labels"), FORMATS, partial(write_labels, self._labelling()))

    def copy_labels(self) -> None:
        session = self.session
        table = session.study.table
        if table.rows * len(table.columns) > MOST_COPIED_CELLS:
            session.report_problem(UserError("The table is too large for the clipboard. Export the labels to a file."))
        else:
            session.write(labels_as_text(self._labelling()), partial(self._copied, QApplication.clipboard().setText))

    def animation(self) -> None:
        if request := self.session.plot_request():
            self._save(
                tr("Export an animation"), tr("animation"), animation_formats(), partial(publish_animation, request)
            )

    def report(self) -> None:
        if request := self.session.plot_request():
            write = partial(publish_report, request, self.session.study.truth)
            self._save(tr("Export a report"), tr("report"), (".html",), write)

    def model(self) -> None:
        if run := self.session.shown.finished:
            self._save(tr("Save the model"), tr("model"), (".json",), partial(write_model, run))

    def apply_model(self) -> None:
        """Labels the open table with a saved model."""
        path = files.ask_to_open(self.window, self.preferences, tr("Choose the model"), tr("Saved model"), [".json"])
        table = self.session.study.table

        def applied(result: tuple[Labelling, list[Notice]]) -> None:
            labelling, notices = result

            def write(target: Path) -> Work[list[Notice]]:
                yield from write_labels(labelling, target)
                return notices

            self._save(tr("Export the labels"), tr("labels"), FORMATS, write)

        if path:
            self.session.loading.start(Job(work_of(lambda: apply_model(read_model(path), table)), applied))
