"""The menu bar."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from gmm_studio.gui.actions.exporting import Exporting
from gmm_studio.gui.actions.opening import Opening, Projects, can_stack
from gmm_studio.gui.dialogs.manual import Helping
from gmm_studio.gui.dialogs.tour import TourDialog
from gmm_studio.gui.panels.plot import TOOLS, fill_layer_menu
from gmm_studio.gui.preferences import LANGUAGES, Preferences
from gmm_studio.gui.session import edits
from gmm_studio.gui.session.analyses import Analyst
from gmm_studio.gui.session.fits import Fits, SourceWatch, foremost_lane, stop_work
from gmm_studio.gui.session.lessons import LessonPlayer, end_lesson
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.session.viewing import DRAWERS, NO_ROWS, PLACES
from gmm_studio.messages import tr
from gmm_studio.study.teaching.lessons import lessons

Test = Callable[[], object]
Standard = QKeySequence.StandardKey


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


class Shell(Protocol):
    """What the menus ask of the window that they are in."""

    preferences: Preferences

    def close(self) -> bool: ...

    def prefer(self, **values: object) -> None: ...

    def reset_preferences(self) -> None: ...

    def zoom_by(self, factor: float) -> None: ...


@dataclass(frozen=True)
class Actions:
    """Everything that a menu or a panel can set going. It outlives the widgets."""

    session: Session
    fits: Fits
    analyst: Analyst
    lessons: LessonPlayer
    projects: Projects
    opening: Opening
    exporting: Exporting
    helping: Helping
    source: SourceWatch


class Menus(QMenuBar):
    """Each entry is a command, which knows when it can act."""

    def __init__(self, actions: Actions, shell: Shell) -> None:
        super().__init__()
        self._actions = actions
        self._shell = shell
        self.session = actions.session
        self.commands = Commands(self, actions.session)
        self.export = QMenu(tr("Export"), self)
        self.lessons = QMenu(self)
        self._file(self.addMenu(tr("&File")))
        self._edit(self.addMenu(tr("&Edit")))
        self._fit(self.addMenu(tr("F&it")))
        self._view(self.addMenu(tr("&View")))
        self._learn(self.addMenu(tr("&Learn")))
        self._help(self.addMenu(tr("&Help")))
        self.commands.refresh()

    def _has_data(self) -> bool:
        return self.session.shown.prepared is not None

    def _has_result(self) -> bool:
        return self.session.shown.finished is not None

    def _file(self, menu: QMenu) -> None:
        add = self.commands.add
        opening = self._actions.opening
        add(menu, tr("Open…"), opening.ask, Standard.Open)
        recent = menu.addMenu(tr("Open recent"))
        recent.aboutToShow.connect(lambda: opening.list_recent(recent))
        opening.list_samples(menu.addMenu(tr("Samples")), presets=False)
        making = menu.addMenu(tr("Make data"))
        add(making, tr("Paint on a blank canvas"), opening.canvas, Standard.New)
        add(making, tr("Generate from a mixture…"), opening.generate)
        making.addSeparator()
        opening.list_samples(making, presets=True)
        menu.addSeparator()
        source = self._actions.source
        add(menu, tr("Reload, and repeat the analysis"), source.reload, when=lambda: self.session.study.table.path)
        add(menu, tr("Repeat on another table…"), self._repeat_elsewhere, when=self._has_result)
        menu.addSeparator()
        add(menu, tr("Save project"), self._actions.projects.save, Standard.Save)
        add(menu, tr("Save project as…"), self._actions.projects.save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        menu.addMenu(self.export)
        self._export(self.export)
        add(menu, tr("Label this table with a saved model…"), self._apply_model)
        menu.addSeparator()
        add(menu, tr("Quit"), self._shell.close, "Ctrl+Q")

    def _repeat_elsewhere(self) -> None:
        if path := self._actions.opening.ask_for_table():
            self._actions.source.reload(path)

    def _apply_model(self) -> None:
        if path := self._actions.exporting.ask_for_model():
            self._actions.fits.apply_model(path)

    def _export(self, menu: QMenu) -> None:
        add = self.commands.add
        exporting = self._actions.exporting
        add(menu, tr("Labels…"), exporting.labels, "Ctrl+L", self._has_result)
        add(
            menu,
            tr("Labels, one line for each subject…"),
            exporting.subject_labels,
            when=lambda: self._has_result() and self.session.study.choice.subject,
        )
        add(menu, tr("Figure…"), exporting.figure, "Ctrl+E", self._has_data)
        add(menu, tr("Report…"), exporting.report, when=self._has_result)
        add(menu, tr("Exercise…"), exporting.worksheet, when=self._has_result)
        add(menu, tr("Animation…"), exporting.animation, when=self._has_result)
        add(
            menu,
            tr("Model…"),
            exporting.model,
            when=lambda: self._has_result() and not self.session.study.choice.is_series,
        )
        menu.addSeparator()
        add(menu, tr("Copy the plot"), exporting.copy_plot, "Ctrl+Shift+C", self._has_data)
        add(menu, tr("Copy the labels"), exporting.copy_labels, "Ctrl+Shift+L", self._has_result)

    def _edit(self, menu: QMenu) -> None:
        add = self.commands.add
        session = self.session

        def has_selection() -> bool:
            return len(session.interaction.selected) > 0

        def has_left_out() -> bool:
            return len(session.study.choice.left_out) > 0

        def has_component() -> bool:
            return session.interaction.selected_component is not None

        def is_in_use(tool: str) -> bool:
            return session.interaction.tool == tool

        add(menu, tr("Undo"), session.undo, Standard.Undo, lambda: session.document.can_undo)
        add(menu, tr("Redo"), session.redo, Standard.Redo, lambda: session.document.can_redo)
        menu.addSeparator()
        add(menu, tr("Paste a table"), self._actions.opening.paste, Standard.Paste)
        add(menu, tr("Stack the ticked columns"), self._actions.opening.stack, when=lambda: can_stack(session.study))
        menu.addSeparator()
        add(menu, tr("Leave out the selected rows"), partial(edits.leave_out, session), "Ctrl+D", has_selection)
        add(menu, tr("Bring rows back"), partial(edits.bring_back, session), "Ctrl+Shift+D", has_left_out)
        add(menu, tr("Select no rows"), partial(session.viewing.select, NO_ROWS), "Ctrl+Shift+A", has_selection)
        menu.addSeparator()
        add(menu, tr("Add a component"), partial(edits.add_central_component, session), "Ins", self._has_data)
        add(menu, tr("Remove the component"), partial(edits.remove_component, session), "Del", has_component)
        menu.addSeparator()
        for place, (tool, (title, _)) in enumerate(TOOLS.items(), 2):
            add(menu, tr(title), partial(session.viewing.use, tool), f"Ctrl+{place}", on=partial(is_in_use, tool))

    def _fit(self, menu: QMenu) -> None:
        add = self.commands.add
        session = self.session
        fits = self._actions.fits
        player = session.player

        add(menu, tr("Fit"), fits.fit, "Ctrl+R", lambda: session.can_fit)
        add(menu, tr("Stop"), partial(stop_work, fits), "Esc", lambda: foremost_lane(session))
        add(menu, tr("Find the groups"), fits.find_groups, "Ctrl+G", lambda: session.can_fit)
        menu.addSeparator()
        add(menu, tr("Play or pause"), fits.toggle, "Space", lambda: session.shown.k)
        add(menu, tr("Step forward"), fits.step, "Right", lambda: session.shown.k)
        for text, act, key in (
            (tr("Step back"), partial(player.step, -1), "Left"),
            (tr("First step"), partial(player.seek, 0), "Home"),
            (tr("Last step"), partial(player.seek, math.inf), "End"),
        ):
            add(menu, text, act, key, lambda: session.shown.run and not session.shown.draft)

    def _view(self, menu: QMenu) -> None:
        add = self.commands.add
        session = self.session
        shell = self._shell

        def is_at(place: str) -> bool:
            return session.interaction.place == place

        def is_open(drawer: str) -> bool:
            return session.interaction.drawer == drawer

        def toggle(drawer: str) -> None:
            session.viewing.interact(place="watch", drawer=None if is_open(drawer) and is_at("watch") else drawer)

        for number, (place, title) in enumerate(PLACES.items(), 6):
            add(menu, tr(title), partial(session.viewing.go_to, place), f"F{number}", on=partial(is_at, place))
        menu.addSeparator()
        for number, (drawer, title) in enumerate(DRAWERS.items(), 5):
            add(menu, tr(title), partial(toggle, drawer), f"Ctrl+{number}", on=partial(is_open, drawer))
        menu.addSeparator()
        self._switch(menu, tr("Overlay K-Means"), "overlay", "Ctrl+K")
        self._switch(menu, tr("EM beside K-Means"), "compare", "Ctrl+Shift+K")
        self._switch(menu, tr("Half-steps"), "half_steps", "Ctrl+J")
        layers = menu.addMenu(tr("Layers"))
        layers.aboutToShow.connect(lambda: fill_layer_menu(layers, session))
        add(menu, tr("Zoom in"), partial(shell.zoom_by, 0.7), "Ctrl+=")
        add(menu, tr("Zoom out"), partial(shell.zoom_by, 1 / 0.7), "Ctrl+-")
        add(menu, tr("Reset the view"), partial(session.viewing.zoom, None), "Ctrl+0")
        menu.addSeparator()
        system = {"system": tr("Follow the system")}
        self._preference(menu.addMenu(tr("Theme")), "theme", system | {"light": tr("Light"), "dark": tr("Dark")})
        self._preference(menu.addMenu(tr("Language")), "language", system | LANGUAGES)
        presenting = shell.preferences["presentation"]
        add(
            menu,
            tr("Presentation mode"),
            partial(shell.prefer, presentation=not presenting),
            "F5",
            on=lambda: presenting,
        )
        add(menu, tr("Reset the layout and preferences"), shell.reset_preferences)

    def _switch(self, menu: QMenu, text: str, name: str, keys: str) -> None:
        """For a field of the View that is on or off."""

        def is_on() -> Any:
            return getattr(self.session.view, name)

        self.commands.add(menu, text, lambda: self.session.viewing.look(None, **{name: not is_on()}), keys, on=is_on)

    def _preference(self, menu: QMenu, key: str, options: dict[str, str]) -> None:
        def is_chosen(value: str) -> bool:
            return self._shell.preferences[key] == value

        for value, text in options.items():
            self.commands.add(menu, text, partial(self._shell.prefer, **{key: value}), on=partial(is_chosen, value))

    def _learn(self, menu: QMenu) -> None:
        add = self.commands.add
        for place, lesson in enumerate(lessons(), 1):
            add(self.lessons, f"{place}  {tr(lesson.title)}", partial(self._actions.lessons.begin, lesson))
        menu.addActions(self.lessons.actions())
        menu.addSeparator()
        self._tour(menu)
        menu.addSeparator()
        add(menu, tr("Where the M-step comes from"), partial(self._actions.helping.manual, "m-step"))
        add(menu, tr("Leave the lesson"), partial(end_lesson, self.session), when=lambda: self.session.desk.in_lesson)

    def _tour(self, menu: QMenu) -> None:
        add = self.commands.add
        session = self.session

        def edit(adding: bool) -> None:
            TourDialog(self.window(), session, adding).open()

        def can_edit() -> bool:
            return self._has_data() and not (session.desk.in_lesson or session.fitting.busy)

        add(
            menu,
            tr("Play this project's steps"),
            self._actions.lessons.tour,
            when=lambda: bool(session.desk.own.study.tour),
        )
        add(menu, tr("Add this as a step…"), partial(edit, True), when=can_edit)
        add(menu, tr("Edit the steps…"), partial(edit, False), when=lambda: can_edit() and bool(session.study.tour))

    def _help(self, menu: QMenu) -> None:
        add = self.commands.add
        helping = self._actions.helping
        add(menu, tr("Manual"), partial(helping.manual, "quick-start"))
        add(menu, tr("Help on this panel"), helping.on_panel, "F1")
        add(menu, tr("Keyboard shortcuts"), lambda: helping.shortcuts(self.commands.shortcuts()), "Ctrl+/")
        add(menu, tr("About GMM Studio"), helping.about)
