"""Getting figures, labels, models and reports out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication, QWidget

from gmm_studio.export import workbook
from gmm_studio.export.animation import animation_formats
from gmm_studio.export.labels import FORMATS, Labelling, labels_as_text, write_labels
from gmm_studio.export.model import write_model
from gmm_studio.export.workbook import CARD_FORMATS, check_no_sheets_are_lost, write_card
from gmm_studio.files import same_file
from gmm_studio.gui.actions.opening import stem_of
from gmm_studio.gui.dialogs.dialog import ask_to_open, ask_to_save
from gmm_studio.gui.dialogs.exporting import AnimationDialog, FigureDialog, WorksheetDialog
from gmm_studio.gui.preferences import Preferences
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.worker import work_of
from gmm_studio.messages import Message, Progress, UserError, tr
from gmm_studio.render.pages import (
    Make,
    figure_on,
    image_of,
    publish_animation,
    publish_report,
    write_figure,
    write_worksheet,
)
from gmm_studio.results.blocks import Card, Listing, as_delimited, as_html
from gmm_studio.results.worksheet import Iteration
from gmm_studio.scene.figures import figures_for, for_results, make_figure
from gmm_studio.scene.page import FIGURE_FORMATS
from gmm_studio.study.notice import Notice
from gmm_studio.study.view import Page
from gmm_studio.work import Work

MOST_COPIED_CELLS = 5_000_000
DRAWING = Progress(Message("Drawing the figures"))


class Exporting:
    """The Export menu."""

    def __init__(self, window: QWidget, session: Session, preferences: Preferences) -> None:
        self.window = window
        self.session = session
        self.preferences = preferences

    def _save(self, title: str, what: str, extensions: tuple[str, ...], write: Callable[[Path], Work[Any]]) -> bool:
        """Says whether the user gave a name."""
        session = self.session
        sources = [piece.study.table.path for piece in session.desk.own.pieces]

        def work(path: Path) -> Work[Any]:
            if any(same_file(path, source) for source in sources):
                raise UserError(
                    "{name} is the source of the data, and is never overwritten. Give another name.", name=path.name
                )
            if path.suffix.lower() == ".xlsx":
                check_no_sheets_are_lost(path)
            return (yield from write(path))

        name = f"{stem_of(session.study.table)} {what}"
        if path := ask_to_save(self.window, self.preferences, title, name, extensions):
            session.write(work(path), partial(self._saved, path))
        return path is not None

    def _saved(self, path: Path, notices: list[Notice] | None) -> None:
        self.session.said.emit(tr("Saved {name}", name=path))
        self.session.tell(notices[0] if notices else None)

    def figure(self, key: str | None = None) -> None:
        """From Results it is the card's chart, and from elsewhere the plot as it stands."""
        session = self.session
        if not (request := session.plot_request()):
            return
        if session.interaction.place == "results":
            request = for_results(request)
        dialog = FigureDialog(
            self.window,
            request,
            key or figures_for(request)[0],
            session.study.page,
            self._save_figure,
            self._copy_figure,
        )
        dialog.finished.connect(lambda: session.edit(replace(session.study, page=replace(dialog.page, title=""))))
        dialog.open()

    def _save_figure(self, make: Make, page: Page) -> bool:
        return self._save(tr("Export a figure"), tr("figure"), FIGURE_FORMATS[:-1], partial(write_figure, make, page))

    def _copy_figure(self, make: Make, page: Page) -> bool:
        work = work_of(lambda: image_of(figure_on(make, page), page), DRAWING)
        self.session.write(work, partial(self._copied, QApplication.clipboard().setImage))
        return True

    def copy_plot(self) -> None:
        if request := self.session.plot_request():
            page = self.session.study.page
            self._copy_figure(partial(make_figure, figures_for(request)[0], request, page), page)

    def copy_card(self, card: Card) -> None:
        """A word processor takes the HTML, and a spreadsheet either that or the text."""
        blocks = [replace(block, links=None) if isinstance(block, Listing) else block for block in card.blocks]
        content = QMimeData()
        content.setHtml(f'<html><head><meta charset="utf-8"></head><body>{as_html(blocks)}</body></html>')
        content.setText(as_delimited(blocks, "\t"))
        self._copied(QApplication.clipboard().setMimeData, content)

    def card(self, card: Card) -> None:
        self._save(tr("Export the tables"), card.title, CARD_FORMATS, partial(write_card, card))

    def _copied(self, put: Callable[[Any], object], content: object) -> None:
        put(content)
        self.session.said.emit(tr("Copied to the clipboard"))

    def _labelling(self) -> Labelling:
        assert self.session.shown.finished
        return Labelling.of_study(self.session.study, self.session.view.certainty, self.session.view.shows_kmeans)

    def labels(self) -> None:
        """A workbook's are saved as a workbook."""
        source = self.session.study.table.path
        formats = tuple(sorted(FORMATS, key=".xlsx".__ne__)) if source and self.session.study.table.sheets else FORMATS
        self._save(tr("Export the labels"), tr("labels"), formats, partial(write_labels, self._labelling()))

    def subject_labels(self) -> None:
        if run := self.session.shown.finished:
            self._save(
                tr("Export the labels"), tr("subjects"), FORMATS, partial(write_labels, Labelling.of_subjects(run))
            )

    def copy_labels(self) -> None:
        session = self.session
        table = session.study.table
        if table.rows * len(table.columns) > MOST_COPIED_CELLS:
            session.report_problem(UserError("The table is too large for the clipboard. Export the labels to a file."))
        else:
            session.write(labels_as_text(self._labelling()), partial(self._copied, QApplication.clipboard().setText))

    def animation(self) -> None:
        if not (request := self.session.plot_request()):
            return

        def save(page: Page, span: tuple[float, float]) -> bool:
            write = partial(publish_animation, request, page=page, span=span)
            return self._save(tr("Export an animation"), tr("animation"), animation_formats(), write)

        AnimationDialog(self.window, request, save).open()

    def report(self) -> None:
        if request := self.session.plot_request():
            write = partial(publish_report, request, self.session.study)
            self._save(tr("Export a report"), tr("report"), (".docx", ".html"), write)

    def worksheet(self) -> None:
        if not (run := self.session.shown.finished):
            return

        def save(iterations: int, variants: int) -> bool:
            write = partial(write_worksheet, run, iterations, variants)
            return self._save(tr("Export an exercise"), tr("exercise"), workbook.WORKSHEET_FORMATS, write)

        with self.session.attempt():
            Iteration.of(run)  # a refusal comes before the questions
            WorksheetDialog(self.window, save).open()

    def model(self) -> None:
        if run := self.session.shown.finished:
            self._save(tr("Save the model"), tr("model"), (".json",), partial(write_model, run))

    def ask_for_model(self) -> Path | None:
        return ask_to_open(self.window, self.preferences, tr("Choose the model"), tr("Saved model"), [".json"])
