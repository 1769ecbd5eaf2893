"""The fields on cards: the groups' names, a threshold, and outcomes."""

from functools import partial

from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QMenu, QWidget

from gmm_studio.gui.actions.menus import Actions
from gmm_studio.gui.session import edits
from gmm_studio.gui.session.analyses import LONGEST_NAME
from gmm_studio.gui.theme import icon
from gmm_studio.gui.widgets import Chooser, button, described, menu_text, plain_text, row, typed_number
from gmm_studio.messages import UserError, mark, tr
from gmm_studio.results.questions import threshold_text
from gmm_studio.scene.palette import Palette
from gmm_studio.study.recipe.questions import CutoffRule
from gmm_studio.study.runs.questions import could_be_outcome
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.thresholds import usable_threshold

NAMES_ACROSS = 4
THRESHOLD_RULES = {  # the title, and the unit of its number
    None: (mark("No threshold"), ""),
    "value": (mark("A value"), ""),
    "sd": (mark("The lowest group's mean plus"), mark("SD")),
    "specificity": (mark("A specificity of"), "%"),
}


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
        for column in study.table.columns:
            if could_be_outcome(study.column(column.name)) and study.role(column.name) in ("ignore", "outcome"):
                action = self.menu.addAction(menu_text(column.name), partial(self._toggle, column.name))
                action.setCheckable(True)
                action.setChecked(study.role(column.name) == "outcome")

    def _toggle(self, name: str) -> None:
        study = self.session.study
        with self.session.attempt():
            self.session.edit(study.with_role(name, "ignore" if study.role(name) == "outcome" else "outcome"))

    def refresh(self, run: Run | None) -> None:
        self.setEnabled(run is not None)
