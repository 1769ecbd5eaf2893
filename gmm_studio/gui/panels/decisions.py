"""What the program has done to the table, each with its Undo."""

import html

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from gmm_studio.gui import widgets
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.widgets import column, plain_text
from gmm_studio.messages import tr
from gmm_studio.study.notice import Notice

LINKS = Qt.TextInteractionFlag.LinksAccessibleByMouse | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
MOST_LINES = 13  # of text; more scroll, so that the columns stay in view


class DecisionLines(QScrollArea):
    """It is there only while something has been done."""

    def __init__(self, fits: Fits) -> None:
        super().__init__(widgetResizable=True)
        self.fits = fits
        self.notices: list[Notice] = []
        self.texts: list[str] = []
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hide()

    def refresh(self) -> None:
        self.notices = [notice for notice in self.fits.session.study.decisions.notices if notice.is_done]
        texts = [str(notice.message) for notice in self.notices]
        if texts != self.texts:
            self.texts = texts
            if old := self.takeWidget():
                old.deleteLater()  # not at once: its button may be the one that was pressed
            lines = widgets.boxed(column(*map(self._line, range(len(texts))), spacing=3))
            self.setWidget(lines)
            self._fit_height()
        self.setVisible(bool(texts))

    def _line(self, place: int) -> QWidget:
        text = plain_text(wrap=True)
        text.setTextFormat(Qt.TextFormat.RichText)
        text.setText(f'{html.escape(self.texts[place])} <a href="undo"><b>{tr("Undo")}</b></a>')
        text.setToolTip(widgets.tip(tr("Take these cells as they are written")))
        text.setTextInteractionFlags(LINKS)
        text.linkActivated.connect(lambda _: self._undo(place))
        return widgets.framed("hint", column(text, margin=5))

    def _undo(self, place: int) -> None:
        self.fits.apply(self.notices[place].fixes[0])

    def _fit_height(self) -> None:
        if lines := self.widget():
            needed = max(lines.heightForWidth(self.viewport().width()), 0)
            self.setFixedHeight(min(needed, MOST_LINES * self.fontMetrics().height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        QTimer.singleShot(0, self, self._fit_height)  # a change of height during a resize would be lost
