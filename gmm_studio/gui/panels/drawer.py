"""What opens under the timeline on request: Explain, One row, Traces, Other fits and the two methods."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy, QStackedWidget, QWidget

from gmm_studio.gui import theme
from gmm_studio.gui.actions.menus import Actions
from gmm_studio.gui.panels.explain import ExplainPanel, RowPage
from gmm_studio.gui.plots.canvas import Chart
from gmm_studio.gui.redraw import Redraw
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.session.viewing import DRAWERS
from gmm_studio.gui.widgets import HtmlView, column, described, plain_text, row
from gmm_studio.messages import language, tr
from gmm_studio.mixture import GroupedMixture, Optimum, replay
from gmm_studio.render.layout import paint_figure
from gmm_studio.render.text import Theme
from gmm_studio.results.blocks import table_html, tag
from gmm_studio.results.tables import method_comparison
from gmm_studio.scene.charts.timeline import traces
from gmm_studio.scene.plot.projections import Projections
from gmm_studio.scene.plot.request import PlotRequest, thumbnail
from gmm_studio.scene.primitives import Figure
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.runs.run import Run
from gmm_studio.work import finish

MOST_REPLAYED_VALUES = 5_000
THUMBNAIL = QSize(140, 100)
LINES = 12.5  # its height, in lines of text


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
    image = QImage(THUMBNAIL * 2, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(2)
    image.fill(colours.colour("paper"))
    with QPainter(image) as painter:
        figure = thumbnail(projection, grouped, (THUMBNAIL.width(), THUMBNAIL.height()))
        paint_figure(painter, figure, QRectF(0, 0, THUMBNAIL.width(), THUMBNAIL.height()), colours)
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
        self.list.setIconSize(THUMBNAIL)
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


class Traces(Chart):
    """Charts by iteration, on which a click moves the playhead."""

    def __init__(self, session: Session) -> None:
        super().__init__(tr("Traces"), tr("Fit first, and this chart appears."))
        self.session = session
        self.setToolTip(tr("Click to go to that iteration"))
        self.redraw = Redraw(self, session, self._plan, self.show_figure, 40)
        self.clicked.connect(self._seek)
        self.dragged.connect(self._seek)

    def _plan(self) -> Callable[[], Figure] | None:
        request = self.session.plot_request()
        return partial(_traces, replace(request, draft=None)) if request and request.run else None

    def _seek(self, place: int, at: QPointF) -> None:
        run = self.session.shown.run
        frame = self.frames[place]
        if run and frame:
            wanted = frame.to_data(at)[0]
            self.session.player.seek(min(range(len(run.steps)), key=lambda i: abs(run.steps[i].iteration - wanted)))


def _traces(request: PlotRequest) -> Figure:
    run = request.run
    assert run and request.snapshot
    now = request.snapshot.step
    scenes = traces(run, request.palette, request.view.columns(run.mixture.d)[0], now).scenes
    untitled = tuple(scene and replace(scene, x=replace(scene.x, title="")) for scene in scenes)
    return Figure(untitled, len(scenes), legend_place="none")


@lru_cache(maxsize=1)
def _comparison(run: Run, truth: str | None, language: str) -> str:
    return table_html(method_comparison(run, truth))


class MethodsPage(HtmlView):
    """EM set against K-Means, in words."""

    def __init__(self, session: Session) -> None:
        super().__init__(tr("EM and K-Means"))
        self.session = session
        self.redraw = Redraw(self, session, self._plan, self.show_html, 30)

    def _plan(self) -> Callable[[], str]:
        run = self.session.shown.finished
        if run and run.kmeans:
            return partial(_comparison, run, self.session.study.truth, language())
        if run and not run.mixture.d:
            return partial(tag, "i", tr("K-Means needs measurements, and these are only categories."))
        return partial(tag, "i", tr("Fit with K-Means overlaid, and the two are compared here."))


class Drawer(QWidget):
    """Each page is made when it is first opened."""

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.session = session = actions.session
        self.setProperty("manual", "learning")
        self._makers: dict[str, Callable[[], QWidget]] = {
            "explain": lambda: ExplainPanel(session, partial(actions.helping.manual, "m-step")),
            "row": lambda: RowPage(session),
            "traces": lambda: Traces(session),
            "gallery": lambda: Gallery(actions.fits),
            "methods": lambda: MethodsPage(session),
        }
        self.pages: dict[str, QWidget] = {}
        self.list = described(QListWidget(), tr("Explain"), tr("What to show under the timeline"))
        self.list.setProperty("kind", "contents")
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.addItems([tr(title) for title in DRAWERS.values()])
        self.list.setFixedWidth(max(self.fontMetrics().horizontalAdvance(tr(title)) for title in DRAWERS.values()) + 24)
        self.list.currentRowChanged.connect(self._chosen)
        self.stack = QStackedWidget()
        self.setLayout(row(self.list, self.stack, grow=self.stack, spacing=2))
        self.setFixedHeight(round(LINES * min(self.fontMetrics().height(), 17)))
        self.hide()
        session.changed.connect(self.refresh)

    def _chosen(self, place: int) -> None:
        if self.session.interaction.drawer not in (None, key := list(DRAWERS)[place]):
            self.session.viewing.interact(drawer=key)

    def refresh(self) -> None:
        key = self.session.interaction.drawer
        self.setVisible(key is not None)
        if not key:
            return
        if key not in self.pages:
            self.pages[key] = page = self._makers[key]()
            page.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self.stack.addWidget(page)
        self.stack.setCurrentWidget(self.pages[key])
        self.list.setCurrentRow(list(DRAWERS).index(key))
