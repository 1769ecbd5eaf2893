"""Exporting a figure, with a preview."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QWidget,
)

from gmm_studio.gui import widgets
from gmm_studio.gui.dialogs.dialog import Dialog
from gmm_studio.gui.session.worker import Job, work_of
from gmm_studio.gui.widgets import Chooser, button, column, described, plain_text, row, set_quietly, spin
from gmm_studio.messages import tr
from gmm_studio.render.pages import image_of
from gmm_studio.scene.figures import FIGURES, figures_for, make_figure
from gmm_studio.scene.page import MM_PER_INCH, Page
from gmm_studio.scene.plot.layers import LAYERS
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.scene.primitives import Figure

Deliver = Callable[[Callable[[], Figure], Page], bool]  # says whether the user went through with it


class FigureDialog(Dialog):
    """A figure's page settings, with a preview."""

    def __init__(
        self, parent: QWidget, request: PlotRequest, key: str, page: Page, save: Deliver, copy: Deliver
    ) -> None:
        super().__init__(parent, tr("Export a figure"), tr("Save…"))
        self.request = request
        self._save = save
        self._timer = QTimer(self, singleShot=True, interval=60)
        self._timer.timeout.connect(self._draw)
        self.chart = Chooser(
            tr("Figure"),
            tr("Which chart to export"),
            self._changed,
            [(one, tr(FIGURES[one].title)) for one in figures_for(request)],
        )
        self.chart.pick(key)
        self.unit = Chooser(
            tr("Unit"), tr("The unit of the size"), self._convert, [(1.0, tr("mm")), (MM_PER_INCH, tr("inches"))]
        ).snug()
        self.wide, self.high = (described(QDoubleSpinBox(), name, name) for name in (tr("Width"), tr("Height")))
        self._unit = 1.0
        self._show_size(page.width_mm, page.height_mm)
        self.dpi = spin(
            tr("Resolution"),
            tr("Dots per inch of a PNG. Journals ask for 300 or more."),
            50,
            1200,
            self._changed,
            page.dpi,
        )
        self.dpi.setSuffix(" dpi")
        self.font_size = spin(
            tr("Font size"), tr("In points, at the figure's printed size"), 5, 30, self._changed, round(page.font_size)
        )
        self.title, self.x_title, self.y_title, self.iterations = (
            described(QLineEdit(placeholderText=usual), name, hint)
            for name, usual, hint in (
                (tr("Title"), "", tr("A title above the figure")),
                (tr("Horizontal label"), tr("Automatic"), tr("The label of the horizontal axis")),
                (tr("Vertical label"), tr("Automatic"), tr("The label of the vertical axis")),
                (tr("Iterations"), tr("Automatic"), tr("Up to 16 iterations, such as 0 1 2 5 20")),
            )
        )
        self.grey = widgets.check(
            tr("Greyscale"), tr("Tell the groups apart by shape and dash, for print"), self._changed
        )
        self.caption = widgets.check(tr("Caption"), tr("The note under the figure"), self._changed)
        self.caption.setChecked(page.caption)
        self.grey.setChecked(page.grey)
        self.layers = described(QListWidget(), tr("Layers"), tr("Choose what is drawn"))
        self._list_layers()
        self.form = QFormLayout()
        self.form.addRow(tr("Figure"), self.chart)
        self.form.addRow(tr("Size"), row(self.wide, plain_text("×"), self.high, self.unit, spacing=3))
        for field in (self.dpi, self.font_size, self.title, self.x_title, self.y_title, self.iterations):
            self.form.addRow(field.accessibleName(), field)
        self.preview = plain_text()
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.copy = button(tr("Copy"), tr("Copy the figure to the clipboard"), lambda: self._deliver(copy))
        self.buttons.addButton(self.copy, QDialogButtonBox.ButtonRole.ActionRole)
        body = row(
            column(self.form, row(self.grey, self.caption), self.layers, grow=self.layers),
            self.preview,
            grow=self.preview,
            spacing=12,
        )
        self.setLayout(column(body, self.buttons, grow=body, margin=10))
        for text in (self.title, self.x_title, self.y_title, self.iterations):
            text.textChanged.connect(self._changed)
        for signal in (self.wide.valueChanged, self.high.valueChanged, self.layers.itemChanged):
            signal.connect(self._changed)
        self.lane.changed.connect(self._again)
        self._due = False
        self.resize(1040, 600)
        self._changed()

    def _list_layers(self) -> None:
        request = self.request
        is_line = request.view.projection == "column" or request.projections.prepared.data.d == 1
        for layer in LAYERS:
            if layer.applies(is_line, request.source is not None) and (request.view.overlay or not layer.of_kmeans):
                item = QListWidgetItem(tr(layer.title), self.layers)
                item.setData(Qt.ItemDataRole.UserRole, layer.key)
                item.setCheckState(Qt.CheckState.Checked if layer.is_on(request.view) else Qt.CheckState.Unchecked)

    def _show_size(self, width_mm: float, height_mm: float) -> None:
        for box, length in ((self.wide, width_mm), (self.high, height_mm)):
            box.setDecimals(1 if self._unit == 1 else 2)
            box.setRange(40 / self._unit, 1000 / self._unit)
            set_quietly(box, length / self._unit)

    def _convert(self, unit: float) -> None:
        page = self.page
        self._unit = unit
        self._show_size(page.width_mm, page.height_mm)

    @property
    def page(self) -> Page:
        size = self.wide.value() * self._unit, self.high.value() * self._unit
        texts = self.title.text(), self.x_title.text(), self.y_title.text()
        return Page(
            *size, self.dpi.value(), self.font_size.value(), *texts, self.caption.isChecked(), self.grey.isChecked()
        )

    def maker(self) -> Callable[[], Figure]:
        items = (self.layers.item(place) for place in range(self.layers.count()))
        wanted = {item.data(Qt.ItemDataRole.UserRole): item.checkState() == Qt.CheckState.Checked for item in items}
        toggled = frozenset(
            one.key for one in LAYERS if wanted.get(one.key, one.is_on(self.request.view)) != one.default
        )
        iterations = tuple(map(int, re.findall("[0-9]{1,8}", self.iterations.text())))[:16]
        request = replace(
            self.request,
            view=replace(self.request.view, toggled=toggled),
            grey=self.grey.isChecked(),
            iterations=iterations,
        )
        return partial(make_figure, self.chart.value, request, self.page.plot_size)

    def _changed(self, *_: object) -> None:
        self.form.setRowVisible(self.iterations, self.chart.value == "strip")
        self.layers.setEnabled(self.chart.value in ("plot", "strip", "compare"))
        self._due = True
        self._again()

    def _again(self) -> None:
        if self._due and not self.lane.busy:
            self._timer.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._changed()

    def _draw(self) -> None:
        page = self.page
        make = self.maker()
        room = self.preview.size() * self.devicePixelRatioF()
        self._due = False
        dpi = max(int(min(room.width() / page.width_mm, room.height() / page.height_mm) * MM_PER_INCH), 5)
        if self.isVisible():
            self.lane.start(Job(work_of(lambda: image_of(make(), replace(page, dpi=dpi))), self._show))

    def _show(self, image: QImage) -> None:
        image.setDevicePixelRatio(self.devicePixelRatioF())
        self.preview.setPixmap(QPixmap.fromImage(image))

    def _deliver(self, deliver: Deliver) -> None:
        for box in (self.wide, self.high, self.dpi, self.font_size):
            box.interpretText()
        if deliver(self.maker(), self.page):
            super().accept()

    def accept(self) -> None:
        self._deliver(self._save)
