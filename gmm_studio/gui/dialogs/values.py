"""Choosing rows by one column's values, and saying what the words among its numbers mean."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from gmm_studio.data.table import Table
from gmm_studio.gui import widgets
from gmm_studio.gui.dialogs.dialog import Dialog
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import Chooser, button, column, described, plain_text, row, typed_number
from gmm_studio.messages import UserError, mark, tr
from gmm_studio.study.recipe.cells import CellRules, check_words
from gmm_studio.study.recipe.choice import EMPTY_CELL, OPEN_END, Filters

MOST_LISTED_VALUES = 500
MOST_LISTED_NUMBERS = 40  # a column of numbers with more is a measurement, for which a range serves better
MEANINGS = {
    "missing": mark("Nothing was measured"),
    "below": mark("Below the lower limit"),
    "above": mark("Above the upper limit"),
}
LIMITS = {"lower_limits": mark("Lower limit"), "upper_limits": mark("Upper limit")}


def _listed(table: Table, name: str) -> dict[str, int]:
    """The values that can be ticked, with their counts. An empty cell always can."""
    most = MOST_LISTED_VALUES if table.column(name).values is None else MOST_LISTED_NUMBERS
    rows = np.flatnonzero(table.is_data)
    if table.count_different(name, 50_000) > most or len(table.levels(name)[0]) > most:
        return {EMPTY_CELL: len(rows) - len(table.filled_among(name, rows))}
    levels, codes = table.levels(name)
    empty, *counts = np.bincount(codes[rows] + 1, minlength=len(levels) + 1).tolist()
    return dict(zip(levels, counts)) | {EMPTY_CELL: empty}


class FilterDialog(Dialog):
    """Values to keep or to drop, and for numbers a range."""

    def __init__(self, parent: QWidget, session: Session, name: str) -> None:
        super().__init__(parent, tr("Filter by {name}", name=name), tr("Filter"))
        self.session = session
        self.name = name
        table = session.study.table
        own = session.study.choice.all_filters.of_column(name)
        modes = [(False, tr("Only the ticked values")), (True, tr("All but the ticked values"))]
        self.mode = Chooser(tr("Use"), tr("Whether a tick keeps a value or drops it"), lambda _: None, modes)
        self.mode.pick(bool(own.drop))
        self.values = described(QListWidget(), tr("Values"), tr("Tick any number of values"))
        ticked = {value for _, value in own.drop or own.keep}
        for value, count in (dict.fromkeys(sorted(ticked), None) | _listed(table, name)).items():
            text = value or tr("(empty)")
            item = QListWidgetItem(text if count is None else f"{text}  ({count:,})", self.values)
            item.setData(Qt.ItemDataRole.UserRole, value)
            item.setCheckState(Qt.CheckState.Checked if value in ticked else Qt.CheckState.Unchecked)
        self.low, self.high = (
            described(QLineEdit(placeholderText=tr("No limit")), title, tr("The ends count as inside the range"))
            for title in (tr("From"), tr("To"))
        )
        for field, end in zip((self.low, self.high), min(own.ranges, default=())[1:]):
            field.setText(f"{end:.12g}" if abs(end) < OPEN_END else "")
        ends = widgets.boxed(row(plain_text(tr("From")), self.low, plain_text(tr("To")), self.high))
        self.message = plain_text(kind="faint", wrap=True)
        self.clear = button(tr("No filter"), tr("Use every value of this column"), lambda: self._keep(Filters()))
        self.buttons.addButton(self.clear, QDialogButtonBox.ButtonRole.ResetRole)
        self.setLayout(column(ends, self.mode, self.values, self.message, self.buttons, grow=self.values, margin=10))
        ends.setVisible(table.column(name).values is not None)
        self.resize(380, 200 + 20 * min(self.values.count(), 12))

    def _filters(self) -> Filters:
        items = map(self.values.item, range(self.values.count()))
        values = frozenset(
            (self.name, item.data(Qt.ItemDataRole.UserRole))
            for item in items
            if item.checkState() == Qt.CheckState.Checked
        )
        low = typed_number(self.low.text()) if self.low.text().strip() else -OPEN_END
        high = typed_number(self.high.text()) if self.high.text().strip() else OPEN_END
        if low > high:
            raise UserError("The range of {name} must run from the lower value to the higher.", name=self.name)
        ranges = frozenset([(self.name, low, high)] if (low, high) != (-OPEN_END, OPEN_END) else [])
        return Filters(drop=values, ranges=ranges) if self.mode.value else Filters(keep=values, ranges=ranges)

    def _keep(self, own: Filters) -> None:
        study = self.session.study
        if self.name in study.table:
            self.session.edit(study.choosing(**study.choice.filter_fields(self.name, own)))
        super().accept()

    def accept(self) -> None:
        try:
            self._keep(self._filters())
        except UserError as error:
            self.message.setText(str(error))


class WordsDialog(Dialog):
    """Each word with its count and its meaning, and the limits that those need."""

    def __init__(self, parent: QWidget, session: Session, name: str) -> None:
        super().__init__(parent, tr("Words in {name}", name=name), tr("Use"))
        self.session = session
        self.name = name
        table = session.study.table
        rules = session.study.choice.rules
        known = dict(table.column(name).words) | rules.meanings(table, name)
        form = QFormLayout()
        self.meanings = {}
        for word, count in table.words_in(name).items():
            options = [(meaning, tr(title)) for meaning, title in MEANINGS.items()]
            self.meanings[word] = Chooser(word, tr("What this word means"), lambda _: None, options)
            self.meanings[word].pick(known[word] if known.get(word) in MEANINGS else "missing")
            form.addRow(plain_text(f"{word[:40]}  ({count:,})"), self.meanings[word])
        self.limits = {}
        for field, title in LIMITS.items():
            hint = tr("The end of the range that the instrument can measure")
            self.limits[field] = described(QLineEdit(placeholderText=tr("No limit")), tr(title), hint)
            if (limit := dict(getattr(rules, field)).get(name)) is not None:
                self.limits[field].setText(f"{limit:.12g}")
            form.addRow(tr(title), self.limits[field])
        self.message = plain_text(tr("A value past a limit still counts in the groups' shares."), "faint", wrap=True)
        self.setLayout(column(form, self.message, self.buttons, margin=10))
        self.setMinimumWidth(380)

    def _rules(self) -> CellRules:
        name = self.name
        rules = self.session.study.choice.rules
        for field, typed in self.limits.items():
            others = {entry for entry in getattr(rules, field) if entry[0] != name}
            own = [(name, typed_number(typed.text()))] if typed.text().strip() else []
            rules = replace(rules, **{field: frozenset({*others, *own})})
        words = {entry for entry in rules.words if entry[0] != name}
        words |= {(name, word, meaning.value) for word, meaning in self.meanings.items()}
        rules = replace(rules, words=frozenset(words))
        check_words(rules)
        return rules

    def accept(self) -> None:
        try:
            self.session.edit(self.session.study.choosing(rules=self._rules()))
        except UserError as error:
            self.message.setText(str(error))
        else:
            super().accept()
