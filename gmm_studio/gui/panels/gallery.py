"""Thumbnails of the other end points that the search found. A click plays one."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from gmm_studio.gui import theme
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.session.redraw import Redraw
from gmm_studio.gui.widgets import column, plain_text
from gmm_studio.messages import tr
from gmm_studio.mixture.search import Optimum
from gmm_studio.render.layout import paint_figure
from gmm_studio.scene.plot.request import thumbnail

SIZE = QSize(140, 84)
Made = list[tuple[Optimum, QImage]]


class Gallery(QWidget):
    def __init__(self, fits: Fits) -> None:
        super().__init__()
        self.fits = fits
        self.session = fits.session
        self.setProperty("manual", "fitting")
        self.note = plain_text(kind="faint", wrap=True)
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Other fits"))
        self.list.setViewMode(QListWidget.ViewMode.IconMode)
        self.list.setIconSize(SIZE)
        self.list.setSpacing(3)
        self.list.setWrapping(False)
        self.list.setMovement(QListWidget.Movement.Static)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.itemClicked.connect(self._play)
        self.list.itemActivated.connect(self._play)
        self.setLayout(column(self.note, self.list, grow=self.list, margin=4, spacing=2))
        self.made: Made = []
        self._key: object = None
        self.redraw = Redraw(self, self.session, self._plan, self._show, wait=100, slow=True)

    def _plan(self) -> Callable[[], tuple[object, Made]] | None:
        request = self.session.request()
        colours = theme.current()
        made = self.made
        if not request or not request.run:
            return None
        optima = request.run.optima
        key = (request.run.optima, request.view.projection, request.view.x, request.view.y)
        if key == self._key:
            return lambda: (key, made)

        def draw(optimum: Optimum) -> QImage:
            image = QImage(SIZE * 2, QImage.Format.Format_RGB32)
            image.setDevicePixelRatio(2)
            image.fill(colours.colour("paper"))
            with QPainter(image) as painter:
                paint_figure(
                    painter,
                    thumbnail(request, optimum.final, (SIZE.width(), SIZE.height())),
                    QRectF(0, 0, SIZE.width(), SIZE.height()),
                    colours,
                )
            return image

        return lambda: (key, [(optimum, draw(optimum)) for optimum in optima])

    def _show(self, result: tuple[object, Made] | None) -> None:
        self._key, made = result or (None, [])
        if made is not self.made:
            self.made = made
            self.list.clear()
            for optimum, image in made:
                text = tr("{score:.2f}, {count}×", score=optimum.log_likelihood, count=optimum.reached)
                picture = QIcon(QPixmap.fromImage(image))
                picture.addPixmap(QPixmap.fromImage(image), QIcon.Mode.Selected)
                self.list.addItem(QListWidgetItem(picture, text))
        if run := self.session.run:
            gaps = [abs(optimum.log_likelihood - run.steps.last.log_likelihood) for optimum, _ in made]
            self.list.setCurrentRow(gaps.index(min(gaps)) if gaps and run.ending else -1)
        notes = (
            tr("A fit from the start “Best of many” lists its rivals here."),
            tr("Every start that was carried to the end reached this fit."),
        )
        self.note.setText(
            notes[len(made)]
            if len(made) < 2
            else tr("Each fit has its log-likelihood, and how many starts ended there. Click one to play it.")
        )

    def _play(self, item: QListWidgetItem) -> None:
        self.fits.play(self.made[self.list.row(item)][0])
