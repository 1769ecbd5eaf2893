"""A teacher's steps: adding what is on show, and wording, ordering and removing them."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QWidget

from gmm_studio.gui.dialogs.dialog import Dialog
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import Chooser, button, column, described, plain_text, row
from gmm_studio.messages import mark, tr
from gmm_studio.study.teaching.tour import Stop

MOST_SELECTED = 1_000
GUESSES = {
    None: mark("Ask for no guess"),
    "means": mark("Ask where the means will go"),
    "responsibility": mark("Ask for the marked row's responsibility"),
    "border": mark("Ask where K-Means will cut"),
}


def stop_on_show(session: Session) -> Stop:
    study = session.study
    run = study.run
    choice = run.prepared.choice if run else study.shown_choice
    selected = tuple(session.interaction.selected[:MOST_SELECTED].tolist())
    return Stop(
        "", choice, study.settings, run, session.view, session.player.position, session.interaction.drawer, selected
    )


class TourDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, adding: bool) -> None:
        super().__init__(parent, tr("This project's steps"), tr("Keep"))
        self.session = session
        self.stops = [*session.study.tour, *[stop_on_show(session)] * adding]
        self.list = described(QListWidget(), tr("Steps"), tr("A student sees them in this order"))
        self.caption = described(
            QPlainTextEdit(tabChangesFocus=True), tr("Caption"), tr("What the student is to notice")
        )
        self.caption.setPlaceholderText(tr("What the student is to notice"))
        self.earlier = button(tr("Move up"), tr("Show this step sooner"), self._move_up)
        self.remove = button(tr("Remove"), tr("Remove this step"), self._remove)
        hint = plain_text(
            tr("Each step keeps the run, the view and the playhead. Save the project to hand them on."), "faint", True
        )
        options = [(kind, tr(title)) for kind, title in GUESSES.items()]
        self.guess = Chooser(tr("Guess"), tr("The student guesses, and then steps on to see"), self._ask, options)
        self._others = [piece.study for piece in reversed(session.desk.own.pieces[1:]) if piece.study.tour]
        self.bring = button(
            tr("Add other tables' steps"),
            tr(
                "Begin with the steps of the tables that were open before. The project will then hold those tables too."
            ),
            self._bring,
        )
        left = column(self.list, row(self.earlier, self.remove), self.bring, grow=self.list)
        body = row(left, column(self.caption, self.guess, grow=self.caption), spacing=10)
        body.setStretch(1, 1)
        self.setLayout(column(hint, body, self.buttons, grow=body, margin=10))
        self.bring.setVisible(bool(self._others))
        self.list.currentRowChanged.connect(self._chosen)
        self.caption.textChanged.connect(self._typed)
        self.accepted.connect(lambda: session.edit(replace(session.study, tour=tuple(self.stops))))
        self.resize(620, 300)
        self._fill(len(self.stops) - 1)
        self.caption.setFocus()

    def _title(self, place: int) -> str:
        return f"{place + 1}  {' '.join(self.stops[place].caption.split())[:30]}"

    def _fill(self, chosen: int) -> None:
        self.list.setCurrentRow(-1)
        self.list.clear()
        self.list.addItems([*map(self._title, range(len(self.stops)))])
        self.list.setCurrentRow(chosen)

    def _chosen(self, place: int) -> None:
        self.earlier.setEnabled(place > 0)
        self.remove.setEnabled(place >= 0)
        self.caption.setEnabled(place >= 0)
        self.guess.pick(self.stops[place].guess if place >= 0 else None)
        self.caption.setPlainText(self.stops[place].caption if place >= 0 else "")

    def _ask(self, kind: Any) -> None:
        if (place := self.list.currentRow()) >= 0:
            self.stops[place] = replace(self.stops[place], guess=kind)

    def _typed(self) -> None:
        if (place := self.list.currentRow()) >= 0:
            self.stops[place] = replace(self.stops[place], caption=self.caption.toPlainText())
            self.list.item(place).setText(self._title(place))

    def _bring(self) -> None:
        brought = [
            stop if stop.table else replace(stop, table=study.table, truth=study.truth)
            for study in self._others
            for stop in study.tour
        ]
        self.list.setCurrentRow(-1)
        self.stops[:0] = [stop for stop in dict.fromkeys(brought) if stop not in self.stops]
        self._fill(len(self.stops) - 1)
        self.bring.hide()

    def _move_up(self) -> None:
        place = self.list.currentRow()
        self.stops.insert(place - 1, self.stops.pop(place))
        self._fill(place - 1)

    def _remove(self) -> None:
        place = self.list.currentRow()
        self.list.setCurrentRow(-1)
        del self.stops[place]
        self._fill(min(place, len(self.stops) - 1))
