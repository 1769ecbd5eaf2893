"""Getting figures, labels, models and reports out."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication, QWidget

from gmm_studio.export.animation import animation_formats
from gmm_studio.export.labels import FORMATS, Labelling, labels_as_text, write_labels
from gmm_studio.export.model import apply_model, read_model, write_model
from gmm_studio.gui.dialogs import files
from gmm_studio.gui.dialogs.figure import FigureDialog
from gmm_studio.gui.preferences import Preferences
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.session.worker import work_of
from gmm_studio.messages import Message, Progress, UserError, Work, tr
from gmm_studio.render import pages, publishing
from gmm_studio.scene.figures import make_figure
from gmm_studio.scene.page import FIGURE_FORMATS, Page
from gmm_studio.scene.primitives import Figure
from gmm_studio.study.notice import Notice

MOST_COPIED_CELLS = 5_000_000
DRAWING = Progress(Message("Drawing the figures"))


class Exporting:
    def __init__(self, window: QWidget, session: Session, preferences: Preferences) -> None:
        self.window = window
        self.session = session
        self.preferences = preferences
        self.page = Page()

    def _save(self, title: str, what: str, extensions: tuple[str, ...], write: Callable[[Path], Work[Any]]) -> bool:
        name = f"{Path(self.session.study.table.name).stem} {what}"
        if path := files.ask_to_save(self.window, self.preferences, title, name, extensions):
            self.session.write(write(path), lambda notices: self._saved(path, notices))
        return path is not None

    def _saved(self, path: Path, notices: list[Notice] | None) -> None:
        self.session.said.emit(tr("Saved {name}", name=path))
        self.session.problem = notices[0] if notices else None

    def figure(self, key: str) -> None:
        if request := self.session.request():
            FigureDialog(self.window, request, key, self.page, self._save_figure, self._copy_figure).open()

    def _save_figure(self, make: Callable[[], Figure], page: Page) -> bool:
        self.page = replace(page, title="", x_label="", y_label="")
        return self._save(
            tr("Export a figure"),
            tr("figure"),
            FIGURE_FORMATS,
            lambda path: work_of(lambda: pages.write_figure(make(), page, path), DRAWING),
        )

    def _copy_figure(self, make: Callable[[], Figure], page: Page) -> bool:
        self.session.write(
            work_of(lambda: pages.image_of(make(), page), DRAWING), self._copied(QApplication.clipboard().setImage)
        )
        return True

    def copy_plot(self) -> None:
        if request := self.session.request():
            self._copy_figure(
                lambda: make_figure("plot", replace(request, grey=self.page.grey), self.page.plot_size), self.page
            )

    def _copied(self, put: Callable[[Any], object]) -> Callable[[Any], None]:
        def done(content: object) -> None:
            put(content)
            self.session.said.emit(tr("Copied to the clipboard"))

        return done

    def _labelling(self) -> Labelling:
        assert self.session.result
        return Labelling.of(self.session.result, self.session.wants_kmeans)

    def labels(self) -> None:
        labelling = self._labelling()
        self._save(tr("Export the labels"), tr("labels"), FORMATS, lambda path: write_labels(labelling, path))

    def copy_labels(self) -> None:
        table = self.session.study.table
        if table.rows * len(table.columns) > MOST_COPIED_CELLS:
            self.session.report_problem(
                UserError("The table is too large for the clipboard. Export the labels to a file.")
            )
        else:
            self.session.write(labels_as_text(self._labelling()), self._copied(QApplication.clipboard().setText))

    def animation(self) -> None:
        if request := self.session.request():
            self._save(
                tr("Export an animation"),
                tr("animation"),
                animation_formats(),
                lambda path: publishing.publish_animation(request, path),
            )

    def report(self) -> None:
        truth = self.session.study.truth
        if request := self.session.request():
            self._save(
                tr("Export a report"),
                tr("report"),
                (".html",),
                lambda path: publishing.publish_report(request, truth, path),
            )

    def model(self) -> None:
        if run := self.session.result:
            self._save(
                tr("Save the model"), tr("model"), (".json",), lambda path: work_of(lambda: write_model(run, path))
            )

    def apply_model(self) -> None:
        """Labels the open table with a saved model."""
        path = files.ask_to_open(self.window, self.preferences, tr("Choose the model"), tr("Saved model"), [".json"])
        table = self.session.study.table

        def applied(result: tuple[Labelling, list[Notice]]) -> None:
            def write(target: Path) -> Work[list[Notice]]:
                yield from write_labels(result[0], target)
                return result[1]

            self._save(tr("Export the labels"), tr("labels"), FORMATS, write)

        if path:
            self.session.loading.start(work_of(lambda: apply_model(read_model(path), table)), applied)
