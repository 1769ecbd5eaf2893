"""Find's answer, and the strip of its groupings."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from gmm_studio.gui import theme, widgets
from gmm_studio.gui.redraw import Redraw
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import set_quietly, spin, tip
from gmm_studio.messages import tr
from gmm_studio.mixture import Grouping, Part
from gmm_studio.render.layout import paint_figure
from gmm_studio.render.text import Theme
from gmm_studio.results.models import grouping_hint
from gmm_studio.scene.charts.model_choice import grouping_thumbnail
from gmm_studio.scene.primitives import Figure
from gmm_studio.study.recipe.settings import MOST_COMPONENTS

CELL = QSize(46, 46)
BAR_HEIGHT = 5
Cell = tuple[int, Grouping | None, QImage]


class PlanParts(QObject):
    """Controls that follow the study's plan. Whoever makes them lays them out."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.session = session
        self.highest = spin(tr("Find up to"), tr("The most components to try"), 0, MOST_COMPONENTS, self._set_highest)
        self.highest.setSpecialValueText(tr("Automatic"))
        self.every = widgets.check(
            tr("All shapes"), tr("Try every shape, not just the chosen one"), lambda on: self._set(every_family=on)
        )
        self.by_bic = widgets.check(
            tr("By BIC alone"),
            tr("Find then compares plain normal mixtures by BIC, as latent profile papers do"),
            lambda on: self._set(explore=frozenset(() if on else Part)),
        )
        session.changed.connect(self.refresh)
        self.refresh()

    def _set(self, **changes: Any) -> None:
        study = self.session.study
        self.session.edit(replace(study, plan=replace(study.plan, **changes)), merge=self)

    def _set_highest(self, highest: int) -> None:
        self._set(highest=highest or None, lowest=min(self.session.study.plan.lowest, highest or 1))

    def refresh(self) -> None:
        plan = self.session.study.plan
        set_quietly(self.highest, plan.highest or 0)
        self.every.setChecked(plan.every_family)
        self.by_bic.setChecked(not plan.is_find)


def _picture(figure: Figure | None, grouping: Grouping | None, colours: Theme) -> QImage:
    image = QImage(CELL * 2, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(2)
    image.fill(colours.colour("paper"))
    if not figure or not grouping:
        return image
    bar = QRectF(3, CELL.height() - BAR_HEIGHT - 2, CELL.width() - 6, BAR_HEIGHT)
    with QPainter(image) as painter:
        paint_figure(painter, figure, QRectF(0, 0, CELL.width(), bar.top() - 2), colours)
        if grouping.stability and grouping.count > 1:
            painter.fillRect(bar, colours.colour("grid"))
            bar.setWidth(bar.width() * grouping.stability.overall)
            painter.fillRect(bar, colours.colour("faint"))
    return image


class GroupingStrip(QListWidget):
    """It fills while Find runs, and its bars come at the end. The first answer's number is bold."""

    def __init__(self, fits: Fits) -> None:
        super().__init__()
        self.fits = fits
        self.session = fits.session
        self.setAccessibleName(tr("Groupings"))
        self.setProperty("manual", "groups")
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setIconSize(CELL)
        self.setGridSize(CELL + QSize(7, self.fontMetrics().height() + 7))
        self.setWrapping(False)
        self.setMovement(QListWidget.Movement.Static)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.horizontalScrollBar().rangeChanged.connect(self._fit_height)
        self.itemClicked.connect(self._play)
        self.itemActivated.connect(self._play)
        self.groupings: list[Grouping | None] = []
        self.redraw = Redraw(self, self.session, self._plan, self._show, wait=60, slow=True, key=self._depends_on)
        self.session.changed.connect(self.refresh)
        self.session.moved.connect(self.refresh)
        self._fit_height()
        self.refresh()

    def refresh(self) -> None:
        sweep = None if self.session.shown.draft else self.session.sweep
        self.setVisible(bool(sweep and sweep.groupings and not self.session.study.choice.is_series))
        run = self.session.shown.run
        shown = run.grouping if run and run.sweep is sweep else None
        place = self.groupings.index(shown) if shown and shown in self.groupings else -1
        if not self.hasFocus() or place >= 0 and self.session.fitting.busy:
            self.setCurrentRow(place)

    def _fit_height(self) -> None:
        bar = self.horizontalScrollBar()
        extra = bar.sizeHint().height() if bar.maximum() else 0
        self.setFixedHeight(self.gridSize().height() + 2 * self.frameWidth() + extra)

    def _depends_on(self) -> object:
        session = self.session
        run = session.shown.finished
        return (
            session.sweep,
            run and run.groups,
            session.projections,
            session.view.projection,
            session.view.x,
            session.view.y,
            session.view.adjuster,
        )

    def _plan(self) -> Callable[[], list[Cell]] | None:
        request = self.session.plot_request()
        sweep = self.session.sweep
        if not request or not sweep:
            return None
        run = self.session.shown.finished
        colours = theme.current()

        def cells() -> list[Cell]:
            projection = replace(request, position=math.inf).projection
            return [
                (count, own, _picture(grouping_thumbnail(sweep, own, projection, run) if own else None, own, colours))
                for count, own in sweep.every_count.items()
            ]

        return cells

    def _show(self, cells: list[Cell] | None) -> None:
        sweep = self.session.sweep
        first = sweep.groupings[0] if sweep and sweep.complete and sweep.groupings else None
        place = self.horizontalScrollBar().value()
        self.clear()
        self.groupings = [grouping for _, grouping, _ in cells or ()]
        for count, grouping, image in cells or ():
            picture = QIcon(QPixmap.fromImage(image))
            picture.addPixmap(QPixmap.fromImage(image), QIcon.Mode.Selected)
            item = QListWidgetItem(picture, str(count))
            item.setToolTip(tip(grouping_hint(count, grouping)))
            if not grouping:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
            font = self.font()
            font.setBold(bool(first) and grouping is first)
            item.setFont(font)
            self.addItem(item)
        self.doItemsLayout()
        self.horizontalScrollBar().setValue(place)
        self.clearFocus()
        self.refresh()

    def _play(self, item: QListWidgetItem) -> None:
        if grouping := self.groupings[self.row(item)]:
            self.fits.pick_grouping(grouping)
