"""Saying what the words among a column's numbers mean."""

from dataclasses import replace

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from gmm_studio.gui.dialogs.dialog import Dialog
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import Chooser, column, described, plain_text, typed_number
from gmm_studio.messages import UserError, mark, tr
from gmm_studio.study.recipe.cells import CellRules, check_words

MEANINGS = {
    "missing": mark("Nothing was measured"),
    "below": mark("Below the lower limit"),
    "above": mark("Above the upper limit"),
}
LIMITS = {"lower_limits": mark("Lower limit"), "upper_limits": mark("Upper limit")}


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
