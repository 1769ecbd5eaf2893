"""The live plot, with the choice of view, the tools and the layers."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEasingCurve, QPointF, QVariantAnimation
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from gmm_studio.arrays import Array
from gmm_studio.gui import theme, widgets
from gmm_studio.gui.panels.compare import ComparePanel
from gmm_studio.gui.panels.insights import InsightPanel
from gmm_studio.gui.plots.chart import Chart
from gmm_studio.gui.plots.live import LivePlot
from gmm_studio.gui.redraw import Redraw
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import Chooser, button, column, plain_text, row, show_text, tool
from gmm_studio.messages import mark, tr
from gmm_studio.render.legend import legend_for, paint_symbols
from gmm_studio.render.text import metrics_for
from gmm_studio.scene.plot.layers import LAYERS
from gmm_studio.scene.plot.panels import MOST_PANELS_IN_VIEW, arranged, cells_of_request, main_figure
from gmm_studio.scene.plot.request import matrix_columns
from gmm_studio.scene.plot.turning import as_turn, between, frame_of, separating_frame
from gmm_studio.scene.primitives import Figure, Key
from gmm_studio.study.view import INSIGHTS, PROJECTIONS

GLIDE_MS = 1_500
TOOLS = {
    "move": (mark("Move"), mark("Drag a mean to move it, or the background to pan. The wheel zooms.")),
    "select": (mark("Select rows"), mark("Drag to select rows. Shift and drag does this with any tool.")),
    "paint": (mark("Paint points"), mark("Drag to add points")),
    "erase": (mark("Erase points"), mark("Drag to remove points")),
}


def fill_layer_menu(menu: QMenu, session: Session) -> None:
    menu.clear()
    is_line = session.view.projection == "column" or bool(session.shown.prepared and session.shown.prepared.data.d == 1)
    for layer in LAYERS:
        if layer.applies(is_line, session.study.source is not None):
            action = menu.addAction(tr(layer.title))
            action.setCheckable(True)
            action.setChecked(layer.is_on(session.view))
            action.setEnabled(session.view.shows_kmeans or not layer.of_kmeans)
            action.triggered.connect(lambda _, key=layer.key: session.viewing.toggle_layer(key))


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
        self.pages.addWidget(widgets.boxed(column(self.legend, self.plot, self.caption, grow=self.plot, spacing=0)))
        self.pages.addWidget(self.matrix)
        bar = row(
            self.projection,
            self.across,
            self.up,
            self.first,
            self.glide,
            None,
            row(*self.tools.values(), self.home, spacing=0),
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
        self.session.viewing.look(
            **(
                {"x": column, "y": x if column == y else y}
                if axis == "x"
                else {"x": y if column == x else x, "y": column}
            )
        )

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
        session = self.session
        view = self.session.view
        names = session.shown.prepared.columns if session.shown.prepared else ()
        kinds = [kind for kind in PROJECTIONS if len(names) > 2 or kind in ("pair", "column", view.projection)]
        titles = {kind: PROJECTIONS[kind] for kind in (kinds if len(names) > 1 else ["column"])}
        request = session.plot_request()
        has_panels = bool(request and request.has_panels)
        if request and request.can_have_panels:
            titles["panels"] = mark("A panel for each")
        titles["compare"] = mark("EM beside K-Means")
        titles |= INSIGHTS
        count = len(cells_of_request(request)) if request and has_panels else 0
        firsts = range(0, count, MOST_PANELS_IN_VIEW)
        self.first.offer((first, f"{first + 1}–{min(first + MOST_PANELS_IN_VIEW, count)}") for first in firsts)
        self.first.pick(view.first_panel)
        self.first.setVisible(len(firsts) > 1)
        self.projection.offer((kind, tr(title)) for kind, title in titles.items())
        self.projection.pick(
            "compare" if view.compare else view.insight or ("panels" if has_panels else view.projection)
        )
        self.glide.setVisible(view.projection == "turned" and len(names) > 2 and not view.insight)
        self.glide.setEnabled(session.shown.run is not None and session.shown.k > 1)
        for chooser, place, projections in zip(
            (self.across, self.up), view.columns(max(len(names), 1)), (("pair", "column"), ("pair",))
        ):
            chooser.offer(enumerate(names))
            chooser.pick(place)
            chooser.setVisible(len(names) > 1 and view.projection in projections)
        is_matrix = has_panels or bool(request and request.is_matrix)
        if view.compare and not self.compare:
            self.compare = ComparePanel(session)
            self.pages.addWidget(self.compare)
        if view.insight and not self.insight:
            self.insight = InsightPanel(self.fits)
            self.pages.addWidget(self.insight)
        special = self.compare if view.compare else self.insight if view.insight else None
        self.pages.setCurrentIndex(self.pages.indexOf(special) if special else int(is_matrix))
        is_matrix |= special is not None and special is self.insight
        for name, one in self.tools.items():
            one.setCheckable(True)
            one.setChecked(name == session.interaction.tool)
            one.setEnabled(not is_matrix and (name in ("move", "select") or len(names) <= 2))
        self.home.setEnabled(not is_matrix)
