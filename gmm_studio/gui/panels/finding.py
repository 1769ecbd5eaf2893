"""What Find tries."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from gmm_studio.gui import widgets
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import set_quietly, spin
from gmm_studio.messages import tr
from gmm_studio.study.recipe.settings import MOST_COMPONENTS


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
