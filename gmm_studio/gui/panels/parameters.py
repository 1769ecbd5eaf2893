"""The parameter panel, and the Fit button."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QFormLayout, QWidget

from gmm_studio.gui import widgets
from gmm_studio.gui.panels.strip import PlanParts
from gmm_studio.gui.session import edits
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.theme import icon
from gmm_studio.gui.widgets import Chooser, button, column, plain_text, row, set_quietly, show_text, spin
from gmm_studio.messages import tr
from gmm_studio.mixture import BEST_OF_MANY, FULL, PROPORTIONAL, Ending, Family, Model
from gmm_studio.render.layout import paint_figure
from gmm_studio.render.text import LIGHT
from gmm_studio.scene.primitives import Figure, family_picture
from gmm_studio.study.recipe.combinations import Feature, features_of, obstacle
from gmm_studio.study.recipe.settings import MOST_COMPONENTS
from gmm_studio.study.wording import START_TITLES, family_title, parts_title

ICON = QSize(36, 18)
TOLERANCES = [float(f"1e-{power}") for power in range(1, 11)] + [0.0]


def _family_icon(family: Family, d: int) -> QIcon:
    pixmap = QPixmap(ICON * 2)
    pixmap.setDevicePixelRatio(2)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        paint_figure(painter, Figure((family_picture(family, d),)), QRectF(0, 0, ICON.width(), ICON.height()), LIGHT)
    return QIcon(pixmap)


def _shapes_for(d: int) -> list[Family]:
    return [*Family.all_for(d), PROPORTIONAL] if d == 1 else Family.all_for(d) if d else [FULL]


def _shape_hint(family: Family, d: int) -> str:
    if family is PROPORTIONAL:
        return tr("Each SD is the same fraction of its mean, as in cohorts")
    return tr("mclust calls this {code}", code=family.volume.value if d == 1 else family.code)


class ParameterPanel(QWidget):
    """Shows the study's settings, and edits them."""

    def __init__(self, fits: Fits) -> None:
        super().__init__()
        self.fits = fits
        self.session = fits.session
        self.setProperty("manual", "fitting")
        self.k = spin(
            tr("Groups"),
            tr("How many groups (components, K) to look for"),
            1,
            MOST_COMPONENTS,
            lambda k: self._set(k=k),
        )
        hint = tr("Find a grouping for each number of groups, and say which is likeliest")
        self.plan = PlanParts(self, self.session)
        self.find_k = button(tr("Find"), hint, self._find)
        self.shape = Chooser(
            tr("Shape"),
            tr("What shapes the groups may take (the covariance family)"),
            lambda code: self._set(covariance=code),
        )
        self.shape.setIconSize(ICON)
        self.shape.opening.connect(lambda: self._draw_shapes(range(self.shape.count())))
        self.start = Chooser(
            tr("Start"), tr("Where EM begins. You can also drag a mean, or double-click the plot."), self._choose_start
        )
        self.start.offer((key, tr(title)) for key, title in START_TITLES.items())
        self.overlay = widgets.check(
            tr("Overlay K-Means"),
            tr("Run K-Means on the same data and draw it on top"),
            lambda on: self.session.viewing.look(overlay=on),
        )
        self.seed = spin(
            tr("Seed"), tr("The same seed gives the same run"), 0, 2**31 - 1, lambda seed: self._set(seed=seed)
        )
        self.starts = spin(
            tr("Starts"), tr("How many starts to try"), 0, 100_000, lambda count: self._set(starts=count or None)
        )
        self.starts.setSpecialValueText(tr("Automatic"))
        rules = [(Ending.LIKELIHOOD, tr("Likelihood settles")), (Ending.PARAMETERS, tr("Parameters settle"))]
        self.rule = Chooser(tr("Stop when"), tr("What must stop changing"), lambda rule: self._stop(rule=rule), rules)
        self.tolerance = Chooser(
            tr("Tolerance"),
            tr("How small a change counts as none. With 0, EM runs every iteration."),
            lambda value: self._stop(tolerance=value),
        )
        self.cap = spin(
            tr("Most iterations"), tr("The most iterations to run"), 0, 10**7, lambda cap: self._stop(cap=cap)
        )
        self.heavy_tails = widgets.check(
            tr("Heavy tails"),
            tr("Student t distributions, which are not pulled out of shape by far rows"),
            lambda on: self._set(heavy_tails=on),
        )
        self.background = widgets.check(
            tr("Background"),
            tr("An even background that takes stray rows. They are drawn in grey, and labelled 0."),
            lambda on: self._set(background=on),
        )
        self.standardize = widgets.check(
            tr("Standardise the columns"),
            tr(
                "Measure each column in its own standard deviations. This matters to K-Means and to the simpler shapes."
            ),
            lambda on: self.session.edit(self.session.study.choosing(standardize=on)),
        )
        self.each = widgets.check(
            tr("Fit each on its own"),
            tr("A separate fit of each ticked column, with the same settings"),
            lambda on: self.session.edit(self.session.study.choosing(each=on)),
        )
        self.parts = plain_text(kind="faint", wrap=True)
        stopping = _form(self.seed, self.starts, self.rule, self.tolerance, self.cap, self.plan.highest)
        parts = row(self.heavy_tails, self.background, None)
        self.advanced = widgets.boxed(
            column(self.standardize, self.each, parts, stopping, row(self.plan.every, self.plan.by_bic, None))
        )
        self.advanced.hide()
        self.more = widgets.tool(
            "next",
            tr("More"),
            tr("The start, standardising, heavy tails, a background, the seed, the stopping rule and what Find tries"),
            self._unfold,
        )
        self.more.setText(tr("More"))
        self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.fit = button(tr("Fit"), tr("Run EM and watch it converge"), self._press, "primary")
        shape_title = plain_text(tr("Shape"))
        shape_title.setMinimumWidth(self.fontMetrics().horizontalAdvance(tr("Groups")))
        self.shape_row = widgets.boxed(row(shape_title, self.shape, grow=self.shape))
        self.start_row = widgets.boxed(_form(self.start))
        self.k_title = plain_text()
        self.setLayout(
            column(
                row(self.k_title, self.k, grow=self.k),  # no form, where "Components" would cut the shape
                self.shape_row,
                row(self.overlay, None, self.more),
                self.start_row,
                self.advanced,
                row(self.find_k, self.fit),
                self.parts,
            )
        )
        self.session.changed.connect(self.refresh)
        self.refresh()

    def _set(self, **changes: Any) -> None:
        self.session.edit(self.session.study.setting(**changes))

    def _stop(self, **changes: Any) -> None:
        self._set(stopping=replace(self.session.study.settings.stopping, **changes))

    def _choose_start(self, start: str) -> None:
        if start != "given":
            self._set(start=start)
        else:
            edits.begin_by_hand(self.session)
        self.refresh()

    def _unfold(self) -> None:
        self.advanced.setVisible(self.advanced.isHidden())
        self.more.setIcon(icon("next" if self.advanced.isHidden() else "down"))
        self.refresh()

    def _find(self) -> None:
        self.plan.highest.interpretText()
        self.fits.find_groups()

    def _press(self) -> None:
        if self.session.fitting.busy:
            self.fits.stop()
        else:
            for box in (self.k, self.seed, self.starts, self.cap):
                box.interpretText()  # a number that is typed but not yet entered
            self.fits.fit()

    @property
    def _columns(self) -> int:
        prepared = self.session.shown.prepared
        return prepared.data.d if prepared else len(self.session.study.shown_choice.columns)

    def _draw_shapes(self, places: Iterable[int]) -> None:
        """Only when they come into view: all 14 at once would hold up the opening of a table."""
        families = _shapes_for(self._columns)
        for place in places:
            if self._columns and self.shape.itemIcon(place).isNull():
                self.shape.setItemIcon(place, _family_icon(families[place], self._columns))

    def _folded_away(self) -> str:
        """What the next fit would otherwise have unseen."""
        settings = self.session.study.settings
        parts = parts_title(Model(1, FULL, settings.heavy_tails, settings.background))
        is_usual = settings.start == BEST_OF_MANY or self.session.desk.in_lesson
        start = "" if is_usual else tr("Start: {kind}", kind=tr(START_TITLES[settings.start]))
        ticked = [box.text() for box in (self.standardize, self.each) if box.isChecked()]
        return " · ".join(filter(None, [*ticked, parts and tr("With {parts}", parts=parts), start]))

    def refresh(self) -> None:
        session = self.session
        settings = session.study.settings
        d = self._columns
        families = _shapes_for(d)
        if self.shape.offer((family.code, family_title(family, d)) for family in families):
            for place, family in enumerate(families):
                self.shape.setItemData(
                    place,
                    _shape_hint(family, d),
                    Qt.ItemDataRole.ToolTipRole,
                )
        self.shape.pick(settings.family(d).code)
        self._draw_shapes([self.shape.currentIndex()])
        has_joins = session.shown.run and session.shown.run.grouped.has_joins
        self.k_title.setText(tr("Components") if has_joins else tr("Groups"))
        self.start.pick(settings.start)
        self.rule.pick(settings.stopping.rule)
        tolerances = sorted({*TOLERANCES, settings.stopping.tolerance}, reverse=True)
        self.tolerance.offer((value, f"{value:g}") for value in tolerances)
        self.tolerance.pick(settings.stopping.tolerance)
        for field, value in (
            (self.k, settings.k),
            (self.seed, settings.seed),
            (self.starts, settings.starts or 0),
            (self.cap, settings.stopping.cap),
        ):
            set_quietly(field, value)
        self.overlay.setChecked(session.view.overlay)
        choice = session.study.choice
        self.standardize.setChecked(choice.standardize)
        self.standardize.setVisible(choice.standardize or (len(choice.columns) > 1 and not choice.each))
        self.each.setChecked(choice.each)
        self.each.setVisible(choice.each or (len(choice.columns) > 1 and not choice.roles))
        features = session.features
        for control in (self.shape_row, self.plan.every):
            control.setVisible(Feature.NO_MEASUREMENT not in features)
        for place, family in enumerate(families):
            with_it = features_of(session.study.shown_choice, replace(settings, covariance=family.code))
            is_possible = not obstacle(features, with_it & {Feature.PROPORTIONAL, Feature.PARTLY_SHARED_SHAPE})
            self.shape.allow(place, is_possible)
        self.heavy_tails.setChecked(settings.heavy_tails)
        self.background.setChecked(settings.background)
        boxes = {Feature.KMEANS: self.overlay, Feature.TAILS: self.heavy_tails, Feature.BACKGROUND: self.background}
        for feature, box in boxes.items():
            widgets.block(box, None if box.isChecked() else obstacle(features, [feature]))
        self.start_row.setVisible(not self.advanced.isHidden() or session.desk.in_lesson)
        show_text(self.parts, self._folded_away() if self.advanced.isHidden() else "")
        self.starts.setEnabled(not settings.given)
        self.find_k.setEnabled(session.can_fit)
        finds = session.study.table.is_users_own and not (session.shown.draft or session.fitting.busy)
        widgets.set_kind(self.find_k, "primary" if finds else "")
        widgets.set_kind(self.fit, "" if finds else "primary")
        self.fit.setText(
            tr("Stop") if session.fitting.busy else tr("Fit from here") if session.shown.draft else tr("Fit")
        )
        self.fit.setEnabled(session.can_fit or session.preparing.busy)


def _form(*fields: QWidget) -> QFormLayout:
    form = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    form.setContentsMargins(0, 0, 0, 0)
    for field in fields:
        form.addRow(field.accessibleName(), field)
    return form
