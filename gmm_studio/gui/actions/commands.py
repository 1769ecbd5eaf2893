"""Menu entries that know when they can act and whether they are on."""

import sys
from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from gmm_studio.gui.session.session import Session

Test = Callable[[], object]


class Commands(QObject):
    """The menus' actions, kept enabled and ticked as the session changes."""

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self.actions: list[tuple[QAction, Test | None, Test | None]] = []
        self.plain_keys: dict[int, QAction] = {}
        session.changed.connect(self.refresh)
        session.player.toggled.connect(self.refresh)

    def add(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        keys: str | QKeySequence.StandardKey = "",
        when: Test | None = None,
        on: Test | None = None,
    ) -> QAction:
        action = menu.addAction(text)
        action.setObjectName(text)
        sequence = QKeySequence(keys)
        action.setCheckable(on is not None)
        action.setData(sequence.toString(QKeySequence.SequenceFormat.NativeText))
        if isinstance(keys, str) and keys and "+" not in keys and not keys.startswith("F"):
            # A plain key acts only if the control with the focus has no use for it, so it cannot be a shortcut.
            self.plain_keys[sequence[0].key()] = action  # type: ignore[index]
            # macOS makes a true shortcut of whatever follows a tab.
            action.setText(f"{text} ({action.data()})" if sys.platform == "darwin" else f"{text}\t{action.data()}")
        elif isinstance(keys, str):
            action.setShortcut(sequence)
        else:
            action.setShortcuts(keys)
        action.triggered.connect(lambda: act())
        self.actions.append((action, when, on))
        return action

    def refresh(self) -> None:
        for action, when, on in self.actions:
            if when:
                action.setEnabled(bool(when()))
            if on:
                action.setChecked(bool(on()))

    def named(self, text: str) -> QAction:
        return next(action for action, _, _ in self.actions if action.objectName() == text)

    def shortcuts(self) -> list[list[str]]:
        return [[action.objectName().rstrip("…"), action.data()] for action, _, _ in self.actions if action.data()]
