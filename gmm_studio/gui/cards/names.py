"""Fields in which the groups are named."""

from functools import partial

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QLineEdit

from gmm_studio.gui.actions.menus import Actions
from gmm_studio.gui.cards.following import Controls
from gmm_studio.gui.session.analyses import LONGEST_NAME
from gmm_studio.gui.theme import icon
from gmm_studio.gui.widgets import described
from gmm_studio.messages import tr
from gmm_studio.scene.palette import Palette
from gmm_studio.study.runs.run import Run

NAMES_ACROSS = 4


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
