"""What is asked before an export: a figure with its preview, an animation, or an exercise."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QFontDatabase, QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QWidget,
)

from gmm_studio.gui import widgets
from gmm_studio.gui.dialogs.dialog import Dialog
from gmm_studio.gui.plots.canvas import Chart
from gmm_studio.gui.widgets import Chooser, button, column, described, plain_text, row, set_quietly, spin, typed_number
from gmm_studio.gui.worker import Job, work_of
from gmm_studio.messages import UserError, mark, tr
from gmm_studio.render.pages import FILM, Make, figure_on, image_of
from gmm_studio.results.worksheet import MOST_ITERATIONS, MOST_VARIANTS
from gmm_studio.scene.figures import FIGURES, animation_frame, figures_for, make_figure
from gmm_studio.scene.plot.layers import LAYERS
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.scene.primitives import Axis, Figure
from gmm_studio.study.view import LEGEND_PLACES, MM_PER_INCH, PRESET_TITLES, PROFILE_OPTIONS, Page

SWITCHES = {
    "grey": (mark("Greyscale"), mark("Tell the groups apart by shape and dash, for print")),
    "caption": (mark("Caption"), mark("The note under the figure")),
    "counts": (mark("Counts, not density"), mark("What the histogram's axis reads in")),
    **PROFILE_OPTIONS,
}
Deliver = Callable[[Make, Page], bool]  # says whether the user went through with it
MOST_IN_A_STRIP = 16
PAGES = replace(FILM, dpi=76), FILM, replace(FILM, dpi=200)
PREVIEW = 600, 400


def _typed(field: QLineEdit) -> float | None:
    return typed_number(field.text()) if field.text().strip() else None


class AxisFields:
    """The title and the limits of whichever axis is across, or up."""

    def __init__(self, form: QFormLayout, name: str, changed: Callable[[], None]) -> None:
        self.axis = Axis("", 0, 1)
        self.title = described(QLineEdit(), name, tr("The axis' label"))
        hint = tr("The axis' limit, in the units of its ticks. It applies to every figure that has this axis.")
        self.low, self.high = (described(QLineEdit(placeholderText=end), end, hint) for end in (tr("From"), tr("To")))
        for field in (self.low, self.high):
            field.setMaximumWidth(60)
        self.row = widgets.boxed(row(self.title, self.low, self.high, grow=self.title, spacing=3))
        form.addRow(name, self.row)
        for field in (self.title, self.low, self.high):
            field.textEdited.connect(changed)

    def follow(self, axis: Axis, page: Page) -> None:
        """What is being typed is left alone, unless it is now another axis."""
        if axis.key != self.axis.key:
            style = page.axis(axis.key)
            self.title.setText(style.title)
            for field, end in ((self.low, style.low), (self.high, style.high)):
                field.setText("" if end is None else f"{end:.12g}")
        self.axis = axis
        self.title.setPlaceholderText(axis.title)
        self.title.setEnabled(bool(axis.title))
        self.row.setEnabled(bool(axis.key))
        for field in (self.low, self.high):
            field.setEnabled(not axis.names)

    def put_on(self, page: Page) -> Page:
        low, high = _typed(self.low), _typed(self.high)
        if low is not None and high is not None and low >= high:
            raise UserError("An axis must run from a lower value to a higher one.")
        if any(end is not None and self.axis.place_of(end) is None for end in (low, high)):
            raise UserError("On this scale the limits must be above 0.")
        style = replace(page.axis(self.axis.key), title=self.title.text(), low=low, high=high)
        return page.with_axis(style) if self.axis.key else page


class PageForm(QWidget):
    """Holds a page, and calls `changed` after each edit. While a field cannot be used, `problem` says why."""

    def __init__(self, page: Page, changed: Callable[[], None]) -> None:
        super().__init__()
        self.page = page
        self.problem: UserError | None = None
        self._changed = changed
        self.form = form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        presets = [*((name, tr(title)) for name, title in PRESET_TITLES.items()), (None, tr("Your own"))]
        self.preset = Chooser(tr("Made for"), tr("Sets the size, the type and the lines"), self._use_preset, presets)
        units = [(1.0, tr("mm")), (MM_PER_INCH, tr("inches"))]
        self.unit = Chooser(tr("Unit"), tr("The unit of the size"), lambda _: self._show(), units).snug()
        self.wide = self._decimal(tr("Width"), tr("Width"), "width_mm")
        self.high = self._decimal(tr("Height"), tr("Height"), "height_mm")
        hint = tr("Dots per inch of a PNG or a TIFF. Journals ask for 300 or more.")
        self.dpi = spin(tr("Resolution"), hint, 50, 1200, partial(self._set, "dpi"), page.dpi)
        self.dpi.setSuffix(" dpi")
        families = dict.fromkeys(filter(None, [page.font, *QFontDatabase.families()]))
        fonts = [("", tr("The system's")), *zip(families, families)]
        self.font_family = Chooser(tr("Font"), tr("The typeface"), partial(self._set, "font"), fonts)
        self.font_size = self._decimal(
            tr("Font size"), tr("In points, at the figure's printed size"), "font_size", (5, 30)
        )
        hint = tr("Of the main curves, in points. Other lines and the dots follow.")
        self.line_width = self._decimal(tr("Line width"), hint, "line_width", (0.2, 6))
        self.line_width.setSingleStep(0.1)
        places = [(place, tr(title)) for place, title in LEGEND_PLACES.items()]
        self.legend = Chooser(tr("Legend"), tr("Where the legend goes"), partial(self._set, "legend"), places)
        self.title = described(QLineEdit(), tr("Title"), tr("A title above the figure"))
        self.title.textEdited.connect(partial(self._set, "title"))
        hint = tr("In the column's units; on a log, power or asinh scale, in that scale's")
        self.bin_width = described(QLineEdit(placeholderText=tr("Automatic")), tr("Bin width"), hint)
        self.bin_width.textEdited.connect(self._read_axes)
        form.addRow(tr("Made for"), self.preset)
        form.addRow(tr("Size"), row(self.wide, plain_text("×"), self.high, self.unit, spacing=3))
        form.addRow(tr("Font"), row(self.font_family, self.font_size, grow=self.font_family, spacing=3))
        form.addRow(tr("Line width"), row(self.line_width, plain_text(tr("Resolution")), self.dpi))
        form.addRow(tr("Legend"), self.legend)
        form.addRow(tr("Title"), self.title)
        self.across = AxisFields(form, tr("Across"), self._read_axes)
        self.up = AxisFields(form, tr("Up"), self._read_axes)
        form.addRow(tr("Bin width"), self.bin_width)
        self.switches = {
            field: widgets.check(tr(title), tr(hint), partial(self._set, field))
            for field, (title, hint) in SWITCHES.items()
        }
        grid = QGridLayout()
        for field, cell in zip(self.switches, ((0, 0), (0, 1), (1, 1), (2, 0), (2, 1), (3, 0), (1, 0))):
            grid.addWidget(self.switches[field], *cell)
        form.addRow(grid)
        self._show()

    def _decimal(self, name: str, hint: str, field: str, points: tuple[float, float] | None = None) -> QDoubleSpinBox:
        """A length in the chosen unit, unless it is given a range in points."""
        box = described(QDoubleSpinBox(decimals=1), name, hint)
        box.setKeyboardTracking(False)
        if points:
            box.setRange(*points)
            box.setSuffix(" pt")
        box.valueChanged.connect(lambda value: self._set(field, value * (1 if points else self.unit.value)))
        return box

    def _set(self, field: str, value: Any) -> None:
        changes: dict[str, Any] = {field: min(max(value, 40), 1000) if field.endswith("_mm") else value}
        self.page = replace(self.page, **changes)
        self.preset.pick(self.page.preset)
        self._changed()

    def _use_preset(self, name: str | None) -> None:
        if name:
            self.page = self.page.with_preset(name)
            self._show()
            self._changed()

    def _read_axes(self) -> None:
        self.problem = None
        try:
            page = self.up.put_on(self.across.put_on(self.page))
            if self._is_histogram:
                width = _typed(self.bin_width)
                if width is not None and width <= 0:
                    raise UserError("A bin width must be above 0.")
                page = page.with_axis(replace(page.axis(self.across.axis.key), bin_width=width))
            self.page = page
        except UserError as error:
            self.problem = error
        self._changed()

    @property
    def _is_histogram(self) -> bool:
        return self.up.axis.key.startswith(("density:", "count:"))

    def _show(self) -> None:
        page = self.page
        unit = self.unit.value
        for box, length in ((self.wide, page.width_mm), (self.high, page.height_mm)):
            with QSignalBlocker(box):
                box.setDecimals(1 if unit == 1 else 2)
                box.setRange(40 / unit, 1000 / unit)
                box.setValue(length / unit)
        for box, value in ((self.font_size, page.font_size), (self.line_width, page.line_width)):
            set_quietly(box, value)
        set_quietly(self.dpi, page.dpi)
        self.preset.pick(page.preset)
        self.font_family.pick(page.font)
        self.legend.pick(page.legend)
        for field, switch in self.switches.items():
            switch.setChecked(getattr(page, field))

    def follow(self, figure: Figure) -> None:
        """Offers the fields that this figure has a use for."""
        scene = figure.scenes[(len(figure.scenes) - 1) // figure.columns * figure.columns]  # the bottom left
        assert scene
        if scene.x.key != self.across.axis.key:
            width = self.page.axis(scene.x.key).bin_width
            self.bin_width.setText(f"{width:.12g}" if width else "")
        self.across.follow(scene.x, self.page)
        self.up.follow(scene.y, self.page)
        self.form.setRowVisible(self.bin_width, self._is_histogram)
        self.switches["counts"].setVisible(self._is_histogram)
        for field in ("profile_units", "profile_in_order", "profile_bands"):
            self.switches[field].setVisible(scene.x.key == "profile")

    def interpret(self) -> None:
        """Takes up numbers that are typed but not yet entered."""
        for box in (self.wide, self.high, self.dpi, self.font_size, self.line_width):
            box.interpretText()


class FigureDialog(Dialog):
    """Which chart, its page and its layers. The page is kept however the dialog is closed."""

    def __init__(
        self, parent: QWidget, request: PlotRequest, key: str, page: Page, save: Deliver, copy: Deliver
    ) -> None:
        super().__init__(parent, tr("Export a figure"), tr("Save…"), tr("Close"))
        self.request = request
        self._save = save
        self._due = False
        self._timer = QTimer(self, singleShot=True, interval=60)
        self._timer.timeout.connect(self._draw)
        charts = [(figure, tr(FIGURES[figure].title)) for figure in figures_for(request)]
        self.chart = Chooser(tr("Figure"), tr("Which chart to export"), self._changed, charts)
        self.chart.pick(key)
        self.iterations = described(
            QLineEdit(placeholderText=tr("Automatic")), tr("Iterations"), tr("Up to 16 iterations, such as 0 1 2 5 20")
        )
        self.iterations.textChanged.connect(self._changed)
        self.fields = PageForm(page, self._changed)
        self.fields.form.insertRow(0, tr("Figure"), self.chart)
        self.fields.form.insertRow(1, tr("Iterations"), self.iterations)
        self.layers = described(QListWidget(), tr("Layers"), tr("Choose what is drawn"))
        self._list_layers()
        self.layers.itemChanged.connect(self._changed)
        self.preview = plain_text()
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.message = plain_text(kind="heading", wrap=True)
        self.copy = button(tr("Copy"), tr("Copy the figure to the clipboard"), lambda: self._deliver(copy))
        self.buttons.addButton(self.copy, QDialogButtonBox.ButtonRole.ActionRole)
        side = widgets.boxed(column(self.fields, self.layers, None))
        side.setFixedWidth(27 * self.fontMetrics().height())
        body = row(side, self.preview, grow=self.preview, spacing=12)
        self.setLayout(column(body, row(self.message, self.buttons, grow=self.message), grow=body, margin=10))
        self.lane.changed.connect(self._again)
        self.resize(1140, 640)
        self._changed()

    def _list_layers(self) -> None:
        request = self.request
        for layer in request.layers:
            if request.view.shows_kmeans or not layer.of_kmeans:
                item = QListWidgetItem(tr(layer.title), self.layers)
                item.setData(Qt.ItemDataRole.UserRole, layer.key)
                item.setCheckState(Qt.CheckState.Checked if layer.is_on(request.view) else Qt.CheckState.Unchecked)

    @property
    def page(self) -> Page:
        return self.fields.page

    def maker(self, page: Page) -> Make:
        items = (self.layers.item(place) for place in range(self.layers.count()))
        wanted = {item.data(Qt.ItemDataRole.UserRole): item.checkState() == Qt.CheckState.Checked for item in items}
        view = self.request.view
        toggled = frozenset(layer.key for layer in LAYERS if wanted.get(layer.key, layer.is_on(view)) != layer.default)
        iterations = tuple(map(int, re.findall("[0-9]{1,8}", self.iterations.text())))[:MOST_IN_A_STRIP]
        request = replace(self.request, view=replace(view, toggled=toggled), iterations=iterations)
        return partial(make_figure, self.chart.value, request, page)

    def _changed(self, *_: object) -> None:
        self.fields.form.setRowVisible(self.iterations, self.chart.value == "strip")
        self.layers.setVisible(self.chart.value in ("plot", "strip", "compare"))
        self._refuse(self.fields.problem)
        self._due = True
        self._again()

    def _refuse(self, problem: UserError | None) -> None:
        self.message.setText(str(problem or ""))
        for control in (self.ok, self.copy):
            control.setEnabled(problem is None)

    def _again(self) -> None:
        if self._due and not self.lane.busy:
            self._timer.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._changed()

    def _draw(self) -> None:
        room = self.preview.size() * self.devicePixelRatioF()
        dpi = max(int(min(room.width() / self.page.width_mm, room.height() / self.page.height_mm) * MM_PER_INCH), 5)
        page = replace(self.page, dpi=dpi)
        make = self.maker(page)
        self._due = False

        def draw() -> tuple[Figure, QImage]:
            figure = figure_on(make, page)
            return figure, image_of(figure, page)

        if self.isVisible():
            self.lane.start(Job(work_of(draw), self._show, failed=self._refuse))

    def _show(self, drawn: tuple[Figure, QImage]) -> None:
        figure, image = drawn
        image.setDevicePixelRatio(self.devicePixelRatioF())
        self.preview.setPixmap(QPixmap.fromImage(image))
        self.fields.follow(figure)

    def _deliver(self, deliver: Deliver) -> None:
        self.fields.interpret()
        if deliver(self.maker(self.page), self.page):
            super().accept()

    def accept(self) -> None:
        self._deliver(self._save)


class AnimationDialog(Dialog):
    def __init__(
        self, parent: QWidget, request: PlotRequest, save: Callable[[Page, tuple[float, float]], bool]
    ) -> None:
        super().__init__(parent, tr("Export an animation"), tr("Save…"))
        assert request.run
        self._request = request
        self._save = save
        self._iterations = [step.iteration for step in request.run.steps]
        most = self._iterations[-1]
        self.first = spin(tr("From iteration"), tr("The first frame"), 0, most, self._preview)
        self.last = spin(tr("To iteration"), tr("The last frame"), 0, most, self._preview, most)
        sizes = [(page, "{} × {}".format(*page.pixels)) for page in PAGES]
        self.page = Chooser(tr("Size"), tr("In pixels"), lambda _: None, sizes)
        self.page.pick(FILM)
        self.chart = Chart(tr("Preview"))
        self.chart.setMinimumSize(*PREVIEW)
        fields = [
            part for own in (self.first, self.last, self.page) for part in (plain_text(own.accessibleName()), own)
        ]
        self.setLayout(column(self.chart, row(*fields, None), self.buttons, grow=self.chart, margin=10))
        self._preview(0)

    def _place(self, iteration: int) -> int:
        return int(np.searchsorted(self._iterations, iteration))

    def _preview(self, iteration: int) -> None:
        frame = partial(animation_frame, self._request, self._place(iteration), PREVIEW)
        self.lane.start(Job(work_of(frame), self.chart.show_figure))

    def accept(self) -> None:
        first, last = sorted(self._place(own.value()) for own in (self.first, self.last))
        if self._save(self.page.value, (first, math.inf if last == len(self._iterations) - 1 else last)):
            super().accept()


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
