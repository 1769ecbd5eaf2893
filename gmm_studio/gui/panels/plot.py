"""The live plot, with the choice of view, the tools and the layers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEasingCurve, QPointF, Qt, QVariantAnimation
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from gmm_studio.arrays import Array
from gmm_studio.gui import theme, widgets
from gmm_studio.gui.panels.insights import InsightPanel
from gmm_studio.gui.plots.canvas import Chart
from gmm_studio.gui.plots.live import LivePlot
from gmm_studio.gui.redraw import Redraw
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import Chooser, button, column, plain_text, row, show_text, tool
from gmm_studio.messages import mark, tr
from gmm_studio.render.layout import legend_for, paint_symbols
from gmm_studio.render.text import metrics_for
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.plot.panels import MOST_PANELS_IN_VIEW, arranged, cells_of_request, main_figure
from gmm_studio.scene.plot.projections import as_turn, between, frame_of, separating_frame
from gmm_studio.scene.plot.request import PlotRequest, em_alone, kmeans_alone, matrix_columns
from gmm_studio.scene.primitives import Figure, Key
from gmm_studio.study.recipe.combinations import Feature, obstacle
from gmm_studio.study.view import INSIGHTS, PROJECTIONS, projections_for

GLIDE_MS = 1_500
FOR_WIDE_FITS = "matrix", "principal", "separating"
TOOLS = {
    "select": (mark("Select rows"), mark("Drag to select rows. Shift and drag does this with any tool.")),
    "paint": (mark("Paint points"), mark("Drag to add points")),
    "erase": (mark("Erase points"), mark("Drag to remove points")),
}


def fill_layer_menu(menu: QMenu, session: Session) -> None:
    menu.clear()
    request = session.plot_request()
    for layer in request.layers if request else ():
        action = menu.addAction(tr(layer.title))
        action.setCheckable(True)
        action.setChecked(layer.is_on(session.view))
        action.setEnabled(session.view.shows_kmeans or not layer.of_kmeans)
        action.triggered.connect(lambda _, key=layer.key: session.viewing.toggle_layer(key))


def _of_the_coefficients(request: PlotRequest, size: tuple[int, int]) -> PlotContext:
    return replace(request, view=replace(request.view, projection="pair"), box=None).context(size)


class LegendStrip(QWidget):
    """The keys above the plot."""

    def __init__(self) -> None:
        super().__init__()
        self.keys: tuple[Key, ...] = ()
        self._arrange()

    def show_keys(self, keys: tuple[Key, ...]) -> None:
        if keys != self.keys:
            self.keys = keys
            self._arrange()

    def _arrange(self) -> None:
        colours = theme.current()
        self._legend = legend_for(self.keys, max(self.width() - 8, 300), colours)
        self.setFixedHeight(round(max(self._legend.height, metrics_for(colours).height())) + 3)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        symbols, texts = self._legend.placed(QPointF((self.width() - self._legend.width) / 2, 0))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_symbols(painter, symbols, theme.current())
            for text in texts:
                text.paint(painter, theme.current())


class PlotPanel(QWidget):
    """The plot or the matrix of pairs, with the tools above it."""

    def __init__(self, fits: Fits) -> None:
        super().__init__()
        self.fits = fits
        self.session = session = fits.session
        self.setProperty("manual", "fitting")
        self.projection = Chooser(tr("View"), tr("How to look at the data"), self._choose_view).snug()
        self.across = Chooser(tr("Across"), tr("The column on the horizontal axis"), partial(self._choose, "x"))
        self.up = Chooser(tr("Up"), tr("The column on the vertical axis"), partial(self._choose, "y"))
        self.adjuster = Chooser(
            tr("Adjuster"),
            tr("The adjuster on the horizontal axis"),
            lambda place: session.viewing.look(adjuster=place),
        ).snug()
        self.first = Chooser(
            tr("Panels"), tr("Which panels to show"), lambda first: session.viewing.look(first_panel=first)
        ).snug()
        self.glide = button(tr("Best separation"), tr("Glide to the plane that best separates the groups"), self._glide)
        self.gliding = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=GLIDE_MS)
        self.gliding.setEasingCurve(QEasingCurve.Type.InOutSine)
        self.gliding.valueChanged.connect(lambda done: session.viewing.turn_to(as_turn(self._way(done))))
        self._way: Callable[[float], Array]
        self.tools = {
            name: tool(name, tr(title), tr(hint), partial(session.viewing.use, name))
            for name, (title, hint) in TOOLS.items()
        }
        self.home = tool("home", tr("Reset the view"), tr("Reset the view"), lambda: session.viewing.zoom(None))
        self.layer_menu = QMenu(self)
        self.layer_menu.aboutToShow.connect(lambda: fill_layer_menu(self.layer_menu, session))
        self.layers = button(tr("Layers"), tr("Choose what is drawn"), self.layer_menu)
        self.plot = LivePlot(session, tr("Plot"))
        self.legend = LegendStrip()
        self.caption = plain_text(kind="caption", wrap=True)
        self.caption.setContentsMargins(8, 0, 8, 2)
        self.compare: ComparePanel | None = None  # made when it is first wanted
        self.insight: InsightPanel | None = None
        self.matrix = Chart(tr("Panels"))  # all pairs, or one for each level or column
        self.pages = QStackedWidget()
        self.beside = LivePlot(session, tr("Level against slope"), _of_the_coefficients, is_aside=True)
        plots = row(self.plot, self.beside, spacing=0)
        plots.setStretch(0, 3)
        plots.setStretch(1, 2)
        both = widgets.boxed(plots)
        self.single = widgets.boxed(column(self.legend, both, self.caption, grow=both, spacing=0))
        self.pages.addWidget(self.single)
        self.pages.addWidget(self.matrix)
        bar = row(
            self.projection,
            self.across,
            self.up,
            self.adjuster,
            self.first,
            self.glide,
            None,
            row(self.home, *self.tools.values(), spacing=0),
            self.layers,
            margin=3,
        )
        for chooser in (self.across, self.up):
            bar.setStretchFactor(chooser, 20)
            chooser.setMaximumWidth(170)
        self.setLayout(column(widgets.framed("card", column(bar, self.pages, grow=self.pages, spacing=0, margin=1))))
        self.redraw = Redraw(self.matrix, session, self._plan_matrix, self.matrix.show_figure)
        self.matrix.clicked.connect(self._open_cell)
        self.plot.drawn.connect(self._drawn)
        session.changed.connect(self.refresh)
        session.moved.connect(self._offer_home)
        self.refresh()

    def _choose_view(self, kind: str) -> None:
        """EM beside K-Means and the views of why EM works keep the projection that was on show."""
        if kind == "compare":
            self.session.viewing.look(compare=True, insight=None)
        elif kind in INSIGHTS:
            self.session.viewing.look(
                compare=False, insight=kind, half_steps=self.session.view.half_steps or kind == "climb"
            )
        elif kind == "panels":
            self.session.viewing.look(panels=True, compare=False, insight=None)
        else:
            is_chosen_over_panels = "panels" in dict(self.projection.options)
            self.session.viewing.look(
                projection=kind,
                overlay=self.session.view.overlay and (kind == "trend" or not self.session.study.choice.adjust),
                compare=False,
                insight=None,
                panels=self.session.view.panels and not is_chosen_over_panels,
            )

    def _glide(self) -> None:
        request = self.session.plot_request()
        if request and request.goal:
            data = request.projections.prepared.data
            frame = frame_of(request.view.turn, data)
            self._way = partial(between, frame, separating_frame(frame, request.goal, data))
            self.gliding.start()

    def _choose(self, axis: str, column: int) -> None:
        """Choosing the other axis' column swaps the two."""
        x = self.across.value
        y = self.up.value
        if axis == "x":
            self.session.viewing.look(x=column, y=x if column == y else y)
        else:
            self.session.viewing.look(x=y if column == x else x, y=column)

    def _plan_matrix(self) -> Callable[[], Figure] | None:
        request = self.session.plot_request()
        size = (self.matrix.width(), self.matrix.height())
        return partial(main_figure, request, size) if request and (request.is_matrix or request.has_panels) else None

    def _open_cell(self, place: int, _: QPointF) -> None:
        request = self.session.plot_request()
        if request and request.has_panels:
            cells = arranged(request)[0]
            if place < len(cells) and (cell := cells[place]) and not self.session.fitting.busy:
                self.session.edit(self.session.study.focusing(cell.slot) if request.series else self.session.study)
                self.session.viewing.look(panels=False)
        elif request:
            columns = matrix_columns(request)
            up, across = divmod(place, len(columns))
            self.session.viewing.look(projection="column" if up == across else "pair", x=columns[across], y=columns[up])

    def _drawn(self) -> None:
        scene = self.plot.shown
        self.legend.show_keys(scene.legend if scene else ())
        show_text(self.caption, scene.caption if scene else "")

    def refresh(self) -> None:
        request = self.session.plot_request()
        self._offer_views(request)
        self._offer_axes(request)
        self._show_page(request)

    def _offer_views(self, request: PlotRequest | None) -> None:
        view = self.session.view
        if not request:
            self.projection.offer([("pair", tr(PROJECTIONS["pair"]))])
            return
        prepared = request.at_rest.prepared
        own = view.projection_for(prepared)
        is_wide = prepared.data.d > 2
        kinds = [kind for kind in projections_for(prepared) if is_wide or kind == own or kind not in FOR_WIDE_FITS]
        titles = {kind: PROJECTIONS[kind] for kind in kinds}
        if request.can_have_panels and own != "answers":
            titles["panels"] = mark("A panel for each")
        if not obstacle(prepared.features, [Feature.KMEANS]):
            titles["compare"] = mark("EM beside K-Means")
        if not prepared.data.roles:
            titles |= INSIGHTS
        self.projection.offer((kind, tr(title)) for kind, title in titles.items())
        self.projection.pick(
            "compare" if view.compare else request.insight or ("panels" if request.has_panels else own)
        )

    def _offer_axes(self, request: PlotRequest | None) -> None:
        session = self.session
        view = session.view
        prepared = session.shown.prepared
        names = prepared.columns if prepared else ()
        kind = view.projection_for(prepared) if prepared else None
        names = prepared.choice.columns_with("events") if prepared and kind == "events" else names
        self.beside.setVisible(kind == "courses")
        wide = ("courses",) * (len(names) > 2)
        kinds_with = ("pair", "column", "trend", "events", *wide), ("pair", *wide)
        for chooser, place, kinds in zip((self.across, self.up), view.columns(len(names)), kinds_with):
            chooser.offer(enumerate(names))
            chooser.pick(place)
            chooser.setVisible(len(names) > 1 and kind in kinds)
        self.adjuster.offer(enumerate(prepared.choice.adjust if prepared else ()))
        self.adjuster.pick(view.adjuster % max(self.adjuster.count(), 1))
        self.adjuster.setVisible(kind == "trend" and self.adjuster.count() > 1)
        count = len(cells_of_request(request)) if request and request.has_panels else 0
        firsts = range(0, count, MOST_PANELS_IN_VIEW)
        self.first.offer((first, f"{first + 1}–{min(first + MOST_PANELS_IN_VIEW, count)}") for first in firsts)
        self.first.pick(view.first_panel)
        self.first.setVisible(len(firsts) > 1)
        self.glide.setVisible(kind == "turned" and not view.insight)
        self.glide.setEnabled(session.shown.run is not None and session.shown.k > 1)

    def _show_page(self, request: PlotRequest | None) -> None:
        session = self.session
        data = request.at_rest.prepared.data if request else None
        page: QWidget = self.matrix if request and (request.has_panels or request.is_matrix) else self.single
        if session.view.compare and not obstacle(session.features, [Feature.KMEANS]) and data:
            page = self.compare = self.compare or ComparePanel(session)
        elif request and request.insight:
            page = self.insight = self.insight or InsightPanel(self.fits)
        if self.pages.indexOf(page) < 0:
            self.pages.addWidget(page)
        self.pages.setCurrentWidget(page)
        takes_the_mouse = page in (self.single, self.compare)
        can_paint = not data or (data.d <= 2 and not data.roles)
        for name, control in self.tools.items():
            control.setCheckable(True)
            control.setChecked(name == session.interaction.tool)
            control.setVisible(name == "select" or session.can_paint)
            control.setEnabled(takes_the_mouse and (name == "select" or can_paint))
        self._offer_home()

    def _offer_home(self) -> None:
        self.home.setVisible(self.session.interaction.box is not None)


class ComparePanel(QWidget):
    """One of the plot's views."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setProperty("manual", "learning")
        self.em = LivePlot(session, tr("EM"), em_alone)
        self.kmeans = LivePlot(session, tr("K-Means"), kmeans_alone)
        self.same = widgets.check(
            tr("Start K-Means from EM's first means"),
            tr("Otherwise K-Means takes the best of its own starts"),
            lambda on: session.viewing.look(same_start=on),
        )
        self.caption = plain_text(kind="caption", wrap=True)
        sides = row(spacing=0)
        for plot in (self.em, self.kmeans):
            title = plain_text(plot.accessibleName(), "heading")
            title.setAlignment(Qt.AlignmentFlag.AlignCenter)
            sides.addLayout(column(title, plot, grow=plot, spacing=2), 1)
        self.setLayout(column(sides, row(self.caption, self.same, grow=self.caption, margin=4), grow=sides, spacing=0))
        self.em.drawn.connect(lambda: self.caption.setText(self.em.shown.caption if self.em.shown else ""))
        session.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        self.same.setChecked(self.session.view.same_start)
