"""The controls that some cards have under their titles."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QMenu, QWidget

from gmm_studio.data.table import Kind
from gmm_studio.gui import widgets
from gmm_studio.gui.actions.menus import Actions
from gmm_studio.gui.session import edits
from gmm_studio.gui.session.analyses import LONGEST_NAME, lacks_intervals
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.theme import icon
from gmm_studio.gui.widgets import Chooser, button, column, described, menu_text, plain_text, row, typed_number
from gmm_studio.messages import UserError, mark, tr
from gmm_studio.mixture import Family, Information, Obstacle
from gmm_studio.results.parameters import suggested_names
from gmm_studio.results.questions import threshold_text
from gmm_studio.results.verdicts import scored_name
from gmm_studio.scene.charts.profile import charted_group
from gmm_studio.scene.charts.quantiles import MOST_PANELS
from gmm_studio.scene.palette import Palette
from gmm_studio.study.jobs.analyses import scores_of, tabled, untested
from gmm_studio.study.recipe.settings import CutoffRule
from gmm_studio.study.runs.questions import could_be_outcome, usable_threshold
from gmm_studio.study.runs.run import Run
from gmm_studio.study.view import PROFILE_OPTIONS
from gmm_studio.study.wording import family_title

NAMES_ACROSS = 4
THRESHOLD_RULES = {  # the title, and the unit of its number
    None: (mark("No threshold"), ""),
    "value": (mark("A value"), ""),
    "sd": (mark("The lowest group's mean plus"), mark("SD")),
    "specificity": (mark("A specificity of"), "%"),
}
CERTAINTIES = (0.75, 0.8, 0.9, 0.95, 0.99)


class Controls(QWidget):
    """They follow the session while they are in view."""

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.session = actions.session
        self.analyst = actions.analyst
        self.session.changed.connect(self._changed)

    def _changed(self) -> None:
        if self.isVisible():
            self.refresh(self.session.shown.finished)

    def showEvent(self, event: QShowEvent) -> None:
        self._changed()

    def refresh(self, run: Run | None) -> None:
        raise NotImplementedError


class NameFields(Controls):
    def __init__(self, actions: Actions) -> None:
        super().__init__(actions)
        self.fields: list[QLineEdit] = []
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)

    def _typed(self, field: QLineEdit) -> None:
        if field.isModified():
            field.setModified(False)
            self.analyst.name_everywhere(self.fields.index(field), field.text().strip())

    def _add(self) -> None:
        field = described(QLineEdit(maxLength=LONGEST_NAME), tr("Name"), tr("Type a name for this group"))
        field.addAction(QIcon(), QLineEdit.ActionPosition.LeadingPosition)
        field.editingFinished.connect(partial(self._typed, field))
        self.grid.addWidget(field, *divmod(len(self.fields), NAMES_ACROSS))
        self.fields.append(field)

    def refresh(self, run: Run | None) -> None:
        if not run:
            return
        while len(self.fields) < len(run.groups):
            self._add()
        for place, field in enumerate(self.fields):
            field.setVisible(place < len(run.groups))
        for place, (field, group, colour) in enumerate(zip(self.fields, run.groups, Palette.of(run.groups).colours), 1):
            field.setPlaceholderText(tr("Name group {number}", number=place))
            field.actions()[0].setIcon(icon("swatch", colour))
            if not field.isModified():
                field.setText(group.name)


class ThresholdControls(Controls):
    def __init__(self, actions: Actions) -> None:
        super().__init__(actions)
        rules = [(kind, tr(title)) for kind, (title, _) in THRESHOLD_RULES.items()]
        self.rule = Chooser(tr("Threshold"), tr("How the threshold is set"), self._choose, rules).snug()
        hint = tr("A value is for this column alone. A rule is for every column.")
        self.number = described(QLineEdit(), tr("Threshold"), hint)
        self.number.setMaximumWidth(90)
        self.number.editingFinished.connect(self._typed)
        self.unit = plain_text(kind="faint")
        self.member = Chooser(
            tr("Column"), hint, lambda slot: self.session.edit(self.session.study.focusing(slot))
        ).snug()
        self.setLayout(row(self.rule, self.number, self.unit, self.member, None))

    def _choose(self, kind: str | None) -> None:
        if run := self.session.shown.finished:
            present = usable_threshold(run, self.session.study.questions)
            place = run.summary.cutoffs[0].value if run.summary.cutoffs else run.grouped.centres[:, 0].mean()
            value = float(threshold_text(present) if present else run.prepared.place_text(place))
            numbers = {"value": value, "sd": 3, "specificity": 0.99}
            edits.set_threshold(self.session, CutoffRule(kind, numbers[kind]) if kind else None)

    def _typed(self) -> None:
        if self.number.isModified():
            self.number.setModified(False)
            kind = self.rule.value
            with self.session.attempt():
                typed = typed_number(self.number.text())
                if kind == "specificity" and not 0 < typed < 100:
                    raise UserError("A specificity must be above 0% and below 100%.")
                edits.set_threshold(self.session, CutoffRule(kind, typed / 100 if kind == "specificity" else typed))

    def refresh(self, run: Run | None) -> None:
        study = self.session.study
        rule = study.questions.rule_for(run.prepared.columns[0]) if run else None
        self.rule.pick(rule.kind if rule else None)
        self.number.setVisible(rule is not None)
        self.unit.setText(tr(THRESHOLD_RULES[self.rule.value][1]) if rule and rule.kind != "value" else "")
        if rule and not self.number.isModified():
            self.number.setText(f"{rule.number * (100 if rule.kind == 'specificity' else 1):.12g}")
        firsts = {slot.column: slot for slot in reversed(study.slots)}
        self.member.offer((slot, slot.column or "") for slot in reversed(firsts.values()))
        self.member.pick(firsts[study.slot.column])
        self.member.setVisible(study.choice.each and rule is not None)


class OutcomeControls(Controls):
    def __init__(self, actions: Actions) -> None:
        super().__init__(actions)
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill)
        self.setLayout(row(button(tr("Compare on"), tr("Columns that were not fitted"), self.menu), None))

    def _fill(self) -> None:
        study = self.session.study
        self.menu.clear()
        for name in (each.name for each in study.table.columns):
            if could_be_outcome(study.column(name)) and study.role(name) in ("ignore", "outcome"):
                action = self.menu.addAction(menu_text(name), partial(self._toggle, name))
                action.setCheckable(True)
                action.setChecked(study.role(name) == "outcome")

    def _toggle(self, name: str) -> None:
        study = self.session.study
        with self.session.attempt():
            self.session.edit(study.with_role(name, "ignore" if study.role(name) == "outcome" else "outcome"))

    def refresh(self, run: Run | None) -> None:
        self.setEnabled(run is not None)


class IntervalControls(Controls):
    def __init__(self, actions: Actions) -> None:
        super().__init__(actions)
        hint = tr("Refit 500 resamples of the rows, to see how far each number could be off")
        self.intervals = button(tr("Bootstrap the intervals"), hint, self.analyst.intervals)
        hint = tr("They take a while for a model with this many parameters")
        self.errors = button(tr("Add standard errors"), hint, self.analyst.standard_errors)
        self.line = row(self.errors, self.intervals, None)
        self.setLayout(self.line)

    def refresh(self, run: Run | None) -> None:
        are_lacking = any(lacks_intervals(own) for _, own in self.session.study.fitted)
        self.intervals.setEnabled(self.analyst.can("intervals") and are_lacking)
        information = run.analyses.information if run and run.fit.free_parameters <= Information.ON_REQUEST else None
        self.errors.setVisible(information is not None and information.obstacle is Obstacle.LARGE)
        self.errors.setEnabled(self.analyst.can("information"))


class GroupControls(IntervalControls):
    """It has the names wherever there is no profile to name the groups from."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(actions)
        self.names = NameFields(actions)
        self.line.addWidget(self.names, 3)

    def refresh(self, run: Run | None) -> None:
        super().refresh(run)
        self.names.setVisible(
            run is not None and (len(run.prepared.by_row.columns) <= 1 or self.session.study.choice.is_series)
        )


class ShareChooser(Chooser):
    """Which group's share a chart shows."""

    def __init__(self, session: Session) -> None:
        super().__init__(
            tr("Chart"), tr("The group whose share is charted"), lambda number: session.viewing.look(share_of=number)
        )
        self.session = session
        self.snug()

    def follow(self, run: Run | None) -> None:
        if run:
            groups = [(number, tr("Chart of group {name}", name=name)) for number, name in enumerate(run.names, 1)]
            self.offer([(0, tr("Chart of all groups")), *groups])
            group = charted_group(run, self.session.view.share_of)
            self.pick(0 if group is None else group + 1)


class LevelControls(IntervalControls):
    def __init__(self, actions: Actions) -> None:
        super().__init__(actions)
        self.share_of = ShareChooser(self.session)
        self.line.insertWidget(2, self.share_of)

    def refresh(self, run: Run | None) -> None:
        super().refresh(run)
        self.share_of.follow(run)


class PredictorControls(Controls):
    def __init__(self, actions: Actions) -> None:
        super().__init__(actions)
        self.share_of = ShareChooser(self.session)
        self.reference = Chooser(tr("Reference group"), tr("The group that the odds are against"), self._refer).snug()
        self.setLayout(row(self.share_of, plain_text(tr("Reference group")), self.reference, None))

    def _refer(self, number: int) -> None:
        study = self.session.study
        self.session.edit(replace(study, questions=replace(study.questions, reference=number)))

    def refresh(self, run: Run | None) -> None:
        self.share_of.follow(run)
        self.share_of.setVisible(not self.session.study.choice.is_series)
        self.reference.offer(enumerate(run.names if run else (), 1))
        self.reference.pick(self.session.study.questions.reference)


class CutoffControls(Controls):
    def __init__(self, actions: Actions) -> None:
        super().__init__(actions)
        zones = [
            (certainty, tr("Grey zone: under {certainty:.0%} sure", certainty=certainty)) for certainty in CERTAINTIES
        ]
        hint = tr("Values are in the grey zone where no group is this sure")
        self.certainty = Chooser(tr("Grey zone"), hint, self._zone, zones).snug()
        self.setLayout(row(self.certainty, None))

    def _zone(self, certainty: float) -> None:
        self.session.viewing.look(certainty=certainty, toggled=self.session.view.toggled | {"grey zone"})

    def refresh(self, run: Run | None) -> None:
        self.certainty.setVisible(bool(run and run.summary.cutoffs))
        self.certainty.pick(self.session.view.certainty)


class ModelControls(Controls):
    def __init__(self, actions: Actions) -> None:
        super().__init__(actions)
        session = self.session
        self.fits = actions.fits
        self.find_k = button(tr("Find"), tr("Fit many models and compare them"), self.fits.find_groups)
        self.test_each = button(
            tr("Add p-values"),
            tr("The bootstrap test of each model in the table against one component fewer. It can take minutes."),
            self.analyst.test_each,
        )
        hint = tr("BIC charges for each parameter. ICL also charges for overlap. AIC charges least.")
        criteria = [(name, name.upper()) for name in ("bic", "icl", "aic")]
        self.criterion = Chooser(
            tr("Criterion"), hint, lambda name: session.viewing.look(criterion=name), criteria
        ).snug()
        self.shape = Chooser(
            tr("Shape"),
            tr("Which models the chart and the table show"),
            lambda code: session.viewing.look(table_shape=code),
        )
        self.models = Chooser(
            tr("Models"), tr("Every model, best first. Choose one to see it, or click its point."), self.fits.pick
        )
        self.of_sweep = widgets.boxed(row(self.criterion, self.models, self.shape.snug(), grow=self.models))
        self.setLayout(column(row(self.find_k, self.test_each, None), self.of_sweep))

    def refresh(self, run: Run | None) -> None:
        session = self.session
        view = session.view
        sweep = None if session.fitting.busy else session.sweep
        waiting = run and untested(run, tabled(run, view.table_shape, view.criterion))
        self.find_k.setVisible(session.sweep is None)
        self.test_each.setEnabled(bool(waiting) and self.analyst.can("k_tests"))
        self.of_sweep.setVisible(session.sweep is not None and not session.sweep.plan.is_find)
        self.of_sweep.setEnabled(sweep is not None)
        self.criterion.pick(view.criterion)
        if sweep:
            order = scores_of(sweep, view.criterion, run)
            self.models.offer(
                (optimum, scored_name(optimum, score, sweep, view.criterion)) for optimum, score in order.items()
            )
            self.models.pick(next((optimum for optimum in order if run and optimum.model == run.fit.model), None))
            tried = {optimum.model.family for optimum in sweep.optima}
            d = sweep.prepared.data.d
            shapes = [
                (family.code, f"{family.code}: {family_title(family, d)}")
                for family in Family.all_for(d)
                if family in tried
            ]
            self.shape.offer([(None, tr("The best tried at each K")), *shapes])
            self.shape.pick(view.table_shape)
            self.shape.setVisible(len(shapes) > 1)


class ProfileControls(Controls):
    """The groups' names, beside the means from which they can be named, and what the chart shows."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(actions)
        self.names = NameFields(actions)
        self.suggest = button(
            tr("Suggest names"), tr("Name each group by the columns in which it stands out"), self._suggest
        )
        self.options = {
            field: widgets.check(tr(title), tr(hint), partial(self._set, field))
            for field, (title, hint) in PROFILE_OPTIONS.items()
        }
        self.setLayout(column(row(*self.options.values(), None, self.suggest), self.names))

    def _set(self, field: str, on: bool) -> None:
        study = self.session.study
        changes: dict[str, Any] = {field: on}
        self.session.edit(replace(study, page=replace(study.page, **changes)))

    def _suggest(self) -> None:
        if run := self.session.shown.finished:
            self.analyst.rename(suggested_names(run))

    def refresh(self, run: Run | None) -> None:
        for name, box in self.options.items():
            box.setChecked(getattr(self.session.study.page, name))


class FitControls(Controls):
    def __init__(self, actions: Actions) -> None:
        super().__init__(actions)
        self.pages = Chooser(
            tr("Columns"), tr("Which columns to show"), lambda first: self.session.viewing.look(first_quantile=first)
        )
        self.setLayout(row(self.pages.snug(), None))

    def refresh(self, run: Run | None) -> None:
        names = run.prepared.columns if run else ()
        pages = {first: names[first : first + MOST_PANELS] for first in range(0, len(names), MOST_PANELS)}
        self.pages.offer((first, f"{own[0]} … {own[-1]}") for first, own in pages.items())
        self.pages.pick(self.session.view.first_quantile)
        self.pages.setVisible(len(pages) > 1)


class CrossControls(Controls):
    def __init__(self, actions: Actions) -> None:
        super().__init__(actions)
        hint = tr("Count the groups against the values of another column")
        self.across = Chooser(tr("Cross with"), hint, lambda name: self.session.viewing.look(across=name)).snug()
        self.setLayout(row(self.across, None))

    def refresh(self, run: Run | None) -> None:
        study = self.session.study
        others = [
            column.name
            for column in study.table.columns
            if column.kind is not Kind.NUMBER and column.name != study.truth
        ]
        self.across.offer([(None, study.truth or tr("Choose a column")), *zip(others, others)])
        self.across.pick(self.session.view.across)


CONTROLS: dict[str, Callable[[Actions], Controls]] = {
    "groups": GroupControls,
    "levels": LevelControls,
    "slopes": IntervalControls,
    "answers": IntervalControls,
    "predictors": PredictorControls,
    "threshold": ThresholdControls,
    "outcomes": OutcomeControls,
    "cutoffs": CutoffControls,
    "models": ModelControls,
    "profile": ProfileControls,
    "fit": FitControls,
    "crossed": CrossControls,
}
