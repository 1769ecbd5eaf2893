"""How long an exercise is, and for how many students."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from gmm_studio.gui.dialogs.dialog import Dialog
from gmm_studio.gui.widgets import column, plain_text, row, spin
from gmm_studio.messages import tr
from gmm_studio.results.worksheet import MOST_ITERATIONS, MOST_VARIANTS


class WorksheetDialog(Dialog):
    def __init__(self, parent: QWidget, save: Callable[[int, int], object]) -> None:
        super().__init__(parent, tr("Export an exercise"), tr("Save…"))
        self._save = save
        self.iterations = spin(tr("Iterations"), tr("How many to work through"), 1, MOST_ITERATIONS, int, 2)
        self.variants = spin(tr("Variants"), tr("Each has slightly different values"), 1, MOST_VARIANTS, int)
        about = plain_text(
            tr("The file holds the exercise, and then its key. A workbook's key has live formulas."), wrap=True
        )
        fields = [row(plain_text(own.accessibleName()), None, own) for own in (self.iterations, self.variants)]
        self.setLayout(column(about, *fields, self.buttons, margin=12))

    def accept(self) -> None:
        if self._save(self.iterations.value(), self.variants.value()):
            super().accept()
