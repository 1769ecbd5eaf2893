"""What the program has done to the table, each with its Undo."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from gmm_studio.gui import widgets
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.widgets import button, column, plain_text, row
from gmm_studio.messages import tr
from gmm_studio.study.notice import Notice

MOST_LINES = 9  # of text; more scroll, so that the columns stay in view


class DecisionLines(QWidget):
    """It is there only while something has been done."""

    def __init__(self, fits: Fits) -> None:
        super().__init__()
        self.fits = fits
        self.notices: list[Notice] = []
        self.texts: list[str] = []
        self.area = widgets.scrolling(QWidget())
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self.area))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()

    def refresh(self) -> None:
        self.notices = [notice for notice in self.fits.session.study.decisions.notices if notice.is_done]
        texts = [str(notice.message) for notice in self.notices]
        if texts != self.texts:
            self.texts = texts
            if old := self.area.takeWidget():
                old.deleteLater()  # not at once: its button may be the one that was pressed
            lines = widgets.boxed(column(*map(self._line, range(len(texts))), spacing=3))
            self.area.setWidget(lines)
            self._fit_height()
        self.setVisible(bool(texts))

    def _line(self, place: int) -> QWidget:
        text = plain_text(self.texts[place], wrap=True)
        undo = button(tr("Undo"), tr("Take these cells as they are written"), partial(self._undo, place))
        undo.setFixedWidth(self.fontMetrics().horizontalAdvance(undo.text()) + 16)
        return widgets.framed("hint", row(text, undo, grow=text, margin=4, spacing=4))

    def _undo(self, place: int) -> None:
        self.fits.apply(self.notices[place].fixes[0])

    def _fit_height(self) -> None:
        if lines := self.area.widget():
            self.setFixedHeight(
                max(min(lines.heightForWidth(self.width()), MOST_LINES * self.fontMetrics().height()), 0)
            )

    def resizeEvent(self, event: object) -> None:
        self._fit_height()
