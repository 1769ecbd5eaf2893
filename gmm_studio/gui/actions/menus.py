"""The menu bar."""

import math
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from gmm_studio.gui.actions.commands import Commands
from gmm_studio.gui.language import LANGUAGES
from gmm_studio.gui.panels.plot import TOOLS, fill_layer_menu
from gmm_studio.gui.session import edits
from gmm_studio.gui.session.session import NO_ROWS
from gmm_studio.messages import tr
from gmm_studio.study.lessons import lessons

if TYPE_CHECKING:
    from gmm_studio.gui.window import MainWindow

Standard = QKeySequence.StandardKey


class Menus(QMenuBar):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self.main = window
        self.session = window.session
        self.commands = Commands(self, window.session)
        self.export = QMenu(tr("Export"), self)
        for title, fill in (
            (tr("&File"), self._file),
            (tr("&Edit"), self._edit),
            (tr("F&it"), self._fit),
            (tr("&View"), self._view),
            (tr("&Learn"), self._learn),
            (tr("&Help"), self._help),
        ):
            fill(self.addMenu(title))
        self.commands.refresh()

    def _file(self, menu: QMenu) -> None:
        add = self.commands.add
        session = self.session
        opening = self.main.opening
        exporting = self.main.exporting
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
        add(menu, tr("Save project"), self.main.projects.save, Standard.Save)
        add(menu, tr("Save project as…"), partial(self.main.projects.save, ask=True), "Ctrl+Shift+S")
        menu.addSeparator()
        menu.addMenu(self.export)
        add(self.export, tr("Labels…"), exporting.labels, "Ctrl+L", lambda: session.result)
        add(
            self.export,
            tr("Figure…"),
            lambda: exporting.figure(self.main.centre.above.key),
            "Ctrl+E",
            lambda: session.prepared,
        )
        add(self.export, tr("Report…"), exporting.report, when=lambda: session.result)
        add(self.export, tr("Animation…"), exporting.animation, when=lambda: session.result)
        add(self.export, tr("Model…"), exporting.model, when=lambda: session.result)
        self.export.addSeparator()
        add(self.export, tr("Copy the plot"), exporting.copy_plot, "Ctrl+Shift+C", lambda: session.prepared)
        add(self.export, tr("Copy the labels"), exporting.copy_labels, "Ctrl+Shift+L", lambda: session.result)
        add(menu, tr("Label this table with a saved model…"), exporting.apply_model)
        menu.addSeparator()
        add(menu, tr("Quit"), self.main.close, "Ctrl+Q")

    def _edit(self, menu: QMenu) -> None:
        add = self.commands.add
        session = self.session
        add(menu, tr("Undo"), partial(session.travel, -1), Standard.Undo, lambda: session.document.before)
        add(menu, tr("Redo"), partial(session.travel, 1), Standard.Redo, lambda: session.document.after)
        menu.addSeparator()
        add(menu, tr("Paste a table"), self.main.opening.paste, Standard.Paste)
        menu.addSeparator()
        add(
            menu,
            tr("Leave out the selected rows"),
            partial(edits.leave_out, session),
            "Ctrl+D",
            lambda: len(session.selected),
        )
        add(
            menu,
            tr("Bring rows back"),
            partial(edits.bring_back, session),
            "Ctrl+Shift+D",
            lambda: len(session.study.choice.left_out),
        )
        add(menu, tr("Select no rows"), lambda: session.select(NO_ROWS), "Ctrl+Shift+A", lambda: len(session.selected))
        menu.addSeparator()
        add(menu, tr("Add a component"), partial(edits.add_central_component, session), "Ins", lambda: session.prepared)
        add(
            menu,
            tr("Remove the component"),
            partial(edits.remove_component, session),
            "Del",
            lambda: session.selected_bell is not None,
        )
        menu.addSeparator()
        for number, (name, (title, _)) in enumerate(TOOLS.items(), 1):
            add(
                menu,
                tr(title),
                partial(session.use, name),
                f"Ctrl+{number}",
                on=partial(lambda name: session.tool == name, name),
            )

    def _fit(self, menu: QMenu) -> None:
        add = self.commands.add
        session = self.session
        fits = self.main.fits
        player = self.session.player

        def answer(job: str) -> None:
            getattr(fits, job)()
            session.wanted.emit("answers")

        add(menu, tr("Fit"), fits.fit, "Ctrl+R", lambda: session.prepared)
        add(menu, tr("Stop"), lambda: self.main.status.stop(), "Esc", lambda: any(lane.busy for lane in session.lanes))
        add(menu, tr("Find the number of groups"), fits.sweep, "Ctrl+G", lambda: session.prepared)
        add(menu, tr("Add 95% intervals"), partial(answer, "intervals"), when=lambda: session.result)
        add(menu, tr("Is there another group?"), partial(answer, "test"), when=lambda: session.result)
        menu.addSeparator()
        for text, act, key in (
            (tr("Play or pause"), player.toggle, "Space"),
            (tr("Step forward"), partial(player.step, 1), "Right"),
            (tr("Step back"), partial(player.step, -1), "Left"),
            (tr("First step"), partial(player.seek, 0), "Home"),
            (tr("Last step"), partial(player.seek, math.inf), "End"),
        ):
            add(menu, text, act, key, lambda: session.run and not session.draft)

    def _view(self, menu: QMenu) -> None:
        add = self.commands.add
        session = self.session
        window = self.main
        add(
            menu,
            tr("Overlay K-Means"),
            lambda: session.look(overlay=not session.view.overlay),
            "Ctrl+K",
            on=lambda: session.view.overlay,
        )
        add(
            menu,
            tr("Half-steps"),
            lambda: session.look(half_steps=not session.view.half_steps),
            "Ctrl+J",
            on=lambda: session.view.half_steps,
        )
        layers = menu.addMenu(tr("Layers"))
        layers.aboutToShow.connect(lambda: fill_layer_menu(layers, session))
        add(menu, tr("Zoom in"), lambda: window.centre.plot.plot.zoom_by(0.7), "Ctrl+=")
        add(menu, tr("Zoom out"), lambda: window.centre.plot.plot.zoom_by(1 / 0.7), "Ctrl+-")
        add(menu, tr("Reset the view"), partial(session.zoom, None), "Ctrl+0")
        menu.addSeparator()
        themes = {"system": tr("Follow the system"), "light": tr("Light"), "dark": tr("Dark")}
        for key, title, options in (
            ("theme", tr("Theme"), themes),
            ("language", tr("Language"), {"system": themes["system"], **LANGUAGES}),
        ):
            choices = menu.addMenu(title)
            for value, text in options.items():
                add(
                    choices,
                    text,
                    partial(window.prefer, **{key: value}),
                    on=partial(lambda *pair: window.preferences[pair[0]] == pair[1], key, value),
                )
        presenting = window.preferences["presentation"]
        add(
            menu,
            tr("Presentation mode"),
            partial(window.prefer, presentation=not presenting),
            "F5",
            on=lambda: presenting,
        )
        add(menu, tr("Reset the layout and preferences"), window.reset_preferences)

    def _learn(self, menu: QMenu) -> None:
        add = self.commands.add
        lesson_player = self.main.lesson_player
        for number, lesson in enumerate(lessons(), 1):
            add(menu, f"{number}  {tr(lesson.title)}", partial(lesson_player.begin, lesson))
        menu.addSeparator()
        add(menu, tr("Where the M-step comes from"), partial(self.main.help.manual, "m-step"))
        add(menu, tr("Leave the lesson"), lesson_player.leave, when=lambda: lesson_player.lesson)

    def _help(self, menu: QMenu) -> None:
        add = self.commands.add
        helping = self.main.help
        add(menu, tr("Manual"), partial(helping.manual, "quick-start"))
        add(menu, tr("Help on this panel"), helping.on_panel, "F1")
        add(menu, tr("Keyboard shortcuts"), lambda: helping.shortcuts(self.commands.shortcuts()), "Ctrl+/")
        add(menu, tr("About GMM Studio"), helping.about)
