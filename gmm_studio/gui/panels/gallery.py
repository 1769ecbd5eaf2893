"""Thumbnails of the other fits that were found. A click plays one."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from gmm_studio.gui import theme
from gmm_studio.gui.redraw import Redraw
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.widgets import column, plain_text
from gmm_studio.messages import tr
from gmm_studio.mixture import GroupedMixture, Optimum, replay
from gmm_studio.render.colours import Theme
from gmm_studio.render.layout import paint_figure
from gmm_studio.scene.plot.projections import Projections
from gmm_studio.scene.plot.request import PlotRequest, thumbnail
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.runs.run import Run
from gmm_studio.work import finish

MOST_REPLAYED_VALUES = 5_000
SIZE = QSize(140, 100)


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """A fit to offer, and its picture."""

    of: Optimum
    text: str
    image: QImage


def _draw(request: PlotRequest, prepared: Prepared, grouped: GroupedMixture, colours: Theme) -> QImage:
    request = replace(request, position=math.inf)
    projections = request.at_rest if prepared is request.at_rest.prepared else Projections(prepared)
    projection = projections.of_view(
        request.view, request.goal if projections is request.projections else grouped.mixture
    )
    image = QImage(SIZE * 2, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(2)
    image.fill(colours.colour("paper"))
    with QPainter(image) as painter:
        figure = thumbnail(projection, grouped, (SIZE.width(), SIZE.height()))
        paint_figure(painter, figure, QRectF(0, 0, SIZE.width(), SIZE.height()), colours)
    return image


def _thumbnail(request: PlotRequest, run: Run, optimum: Optimum, colours: Theme) -> Thumbnail:
    """The search gives up on a loser before its end, so on a small table it is carried on as a click would."""
    if run.fit.data.values.size <= MOST_REPLAYED_VALUES and run.fit.search and optimum is not run.fit.search.optima[0]:
        end = finish(replay(run.fit.data, run.fit.model, run.settings.strategy, optimum, run.fit.search))
        score, final = end.log_likelihood_original, end.mixture.on_scales(end.data.transforms, run.prepared.transforms)
    else:
        score, final = optimum.log_likelihood + run.prepared.data.log_jacobian, optimum.final
    text = tr("{score:.2f}, {count}×", score=score, count=optimum.reached)
    return Thumbnail(optimum, text, _draw(request, run.prepared, GroupedMixture.of(final), colours))


class Gallery(QWidget):
    """The optima of the run's search."""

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
        self.made: list[Thumbnail] = []
        self._key: object = None
        self.redraw = Redraw(self, self.session, self._plan, self._show, wait=100, slow=True)

    def _plan(self) -> Callable[[], tuple[object, list[Thumbnail]]] | None:
        request = self.session.plot_request()
        if not request or not (run := request.run):
            return None
        offered = run.fit.search.optima if run.fit.search and not run.origin.grouping else ()
        key = offered, request.view.projection, request.view.x, request.view.y
        made = self.made
        colours = theme.current()
        if key == self._key:
            return lambda: (key, made)
        return lambda: (key, [_thumbnail(request, run, fit, colours) for fit in offered])

    def _show(self, result: tuple[object, list[Thumbnail]] | None) -> None:
        self._key, made = result or (None, [])
        if made is not self.made:
            self.made = made
            self.list.clear()
            for entry in made:
                picture = QIcon(QPixmap.fromImage(entry.image))
                picture.addPixmap(QPixmap.fromImage(entry.image), QIcon.Mode.Selected)
                self.list.addItem(QListWidgetItem(picture, entry.text))
        self.list.setCurrentRow(self._place_on_show())
        self.note.setText(self._note())

    def _place_on_show(self) -> int:
        run = self.session.shown.run
        offered = [entry.of for entry in self.made]
        if not run or not run.fit.ending or not offered:
            return -1
        gaps = [abs(entry.log_likelihood - run.fit.log_likelihood) for entry in offered]
        return gaps.index(min(gaps))

    def _note(self) -> str:
        if not self.made:
            return tr("A fit from the start “Best of many” lists its rivals here.")
        if len(self.made) == 1:
            return tr("Every start that was carried to the end, and did not collapse, reached this fit.")
        return tr("Each fit has its log-likelihood, and how many starts ended there. Click one to play it.")

    def _play(self, item: QListWidgetItem) -> None:
        chosen = self.made[self.list.row(item)].of
        if (run := self.session.shown.run) and run.fit.search:
            self.fits.play(chosen)
