"""Exporting a figure, with a preview."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QListWidget, QListWidgetItem, QSizePolicy, QWidget

from gmm_studio.gui import widgets
from gmm_studio.gui.dialogs.dialog import Dialog
from gmm_studio.gui.dialogs.page_form import PageForm
from gmm_studio.gui.widgets import Chooser, button, column, described, plain_text, row
from gmm_studio.gui.worker import Job, work_of
from gmm_studio.messages import UserError, tr
from gmm_studio.render.pages import Make, figure_on, image_of
from gmm_studio.scene.figures import FIGURES, figures_for, make_figure
from gmm_studio.scene.plot.layers import LAYERS
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.scene.primitives import Figure
from gmm_studio.study.page import MM_PER_INCH, Page

Deliver = Callable[[Make, Page], bool]  # says whether the user went through with it
MOST_IN_A_STRIP = 16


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
        charts = [(one, tr(FIGURES[one].title)) for one in figures_for(request)]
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
        toggled = frozenset(one.key for one in LAYERS if wanted.get(one.key, one.is_on(view)) != one.default)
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
