"""Random actions on the real window, with the checks that must hold after each."""

import math

import numpy as np
from builders import some_mixture
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from user import LEFT, PLAIN

from gmm_studio.data.samples import SAMPLES
from gmm_studio.export.labels import Labelling, write_labels
from gmm_studio.gui.session import edits
from gmm_studio.gui.session.viewing import DRAWERS
from gmm_studio.mixture.em.climb import Stopping
from gmm_studio.mixture.families import FAMILIES
from gmm_studio.scene.plot.handles import handles
from gmm_studio.scene.plot.layers import LAYERS
from gmm_studio.study.teaching.editing import generated
from gmm_studio.study.teaching.lessons import lessons
from gmm_studio.study.view import INSIGHTS, PROJECTIONS


class Monkey:
    def __init__(self, window, folder, seed):
        self.window = window
        self.session = window.session
        self.folder = folder
        self.rng = np.random.default_rng(seed)
        self.large = generated(some_mixture(3, 3, self.rng), ("a", "b", "c"), 30_000, seed)
        (folder / "gaps.csv").write_text(
            "a,b\n" + "".join(f"{a:.2f},{'' if a > 1.5 else b}\n" for a, b in self.rng.normal(size=(80, 2)))
        )

    def any(self, options):
        options = list(options)
        return options[self.rng.integers(len(options))]

    def set(self, **changes):
        self.session.edit(self.session.study.setting(**changes))

    def command(self, *names):
        self.any(map(self.window.menus.commands.named, names)).trigger()  # a stale name fails whichever is drawn

    def drag(self):
        plot = self.window.watch.plot.plot
        if plot.isVisible():
            start, end = (QPoint(*self.rng.integers((plot.width(), plot.height())).tolist()) for _ in range(2))
            if plot.context and self.rng.random() < 0.6 and (found := handles(plot.context)):
                start = plot.frame.point(*self.any(found).place).toPoint()
            if self.rng.random() < 0.15:
                QTest.mouseDClick(plot.viewport(), LEFT, PLAIN, end)
            QTest.mousePress(plot.viewport(), LEFT, PLAIN, start)
            QTest.mouseMove(plot.viewport(), end)
            QTest.mouseRelease(plot.viewport(), LEFT, PLAIN, end)

    def export(self):
        if self.session.shown.finished:
            self.session.write(write_labels(Labelling.of_study(self.session.study, 0.9), self.folder / "labels.csv"))

    def toggle_column(self):
        study = self.session.study
        if names := [one.name for one in study.table.columns if one.values is not None]:
            name = self.any(names)
            self.session.edit(study.with_role(name, "ignore" if name in study.choice.columns else "fit"))

    def rescale(self):
        study = self.session.study
        if study.choice.columns:
            scale = self.any(["none", "log", "power", "asinh"])
            self.session.edit(study.with_scale(self.any(study.choice.columns), scale))

    def give_a_value_a_meaning(self):
        study = self.session.study
        if study.choice.columns and study.table.rows:
            name = self.any(study.choice.columns)
            value = float(np.nan_to_num(self.rng.choice(study.table.numbers(name))))
            field = self.any(["lower_limits", "upper_limits", "missing_in", "apart"])
            self.session.edit(study.choosing(rules=study.choice.rules.plus(field, (name, value))))

    def give_a_role(self):
        study = self.session.study
        name = self.any(one.name for one in study.table.columns)
        with self.session.attempt():
            self.session.edit(
                study.with_role(
                    name, self.any(["split", "split", "controls", "outcome", "adjust", "category", "predictor"])
                )
            )

    def use_roles(self):
        sample = self.any(["ages", "marker", "lines", "symptoms"])
        self.window.opening.sample(sample)
        study = self.session.study
        if study.table.sample == sample == "ages":
            self.session.edit(study.with_errors("age", "age 2σ"))
        elif study.table.sample == sample:
            study = study.with_role(
                "x" if sample == "lines" else "age", "predictor" if sample == "symptoms" else "adjust"
            )
            self.session.edit(study.choosing(own_slopes=sample == "lines"))

    def make_a_series(self):
        field = self.any(["each", "separately"])
        study = self.session.study
        self.session.edit(study.choosing(**{field: not getattr(study.choice, field)}))

    def join(self):
        if run := self.session.shown.finished:
            self.window.analyst.regroup(run.partition.joined({0, self.any(range(run.mixture.k))}))

    def sort(self):
        if place := self.window.places.get("table"):
            place.rows.sort_by(self.any(range(place.rows.rows.columnCount())))

    def act(self):
        window = self.window
        session = self.session
        centre = self.window.watch
        actions = [
            (2, lambda: window.opening.sample(self.any(SAMPLES))),
            (1, lambda: window.opening.open(self.folder / self.any(["gaps.csv", "absent.csv"]))),
            (1, lambda: window.opening.adopt(self.large)),
            (9, lambda: self.command("Fit")),
            (2, lambda: self.command("Stop")),
            (1, lambda: self.command("Find the groups")),
            (0.5, lambda: self.any([window.analyst.intervals, window.analyst.test_each])()),
            (2, lambda: self.set(k=self.any(range(1, 7)), covariance=self.any(FAMILIES))),
            (1, lambda: self.set(stopping=self.any([Stopping(), Stopping(cap=0), Stopping(tolerance=0)]))),
            (3, lambda: session.player.seek(self.any([0, 1, 2.5, 40, math.inf]))),
            (3, lambda: self.command("Play or pause", "Step forward", "Step back", "Overlay K-Means", "Half-steps")),
            (5, self.drag),
            (2, lambda: session.viewing.use(self.any(["move", "move", "move", "select", "paint", "erase"]))),
            (2, lambda: session.viewing.look(projection=self.any(PROJECTIONS), x=self.any(range(4)))),
            (5, lambda: session.viewing.go_to(self.any(["watch"] * 9 + ["table", "results", "models", *DRAWERS]))),
            (1, lambda: self.command("EM beside K-Means", "Explain")),
            (2, lambda: session.viewing.toggle_layer(self.any(LAYERS).key)),
            (4, lambda: self.command("Undo", "Undo", "Redo")),
            (
                2,
                lambda: self.command(
                    "Add a component",
                    "Remove the component",
                    "Leave out the selected rows",
                    "Bring rows back",
                    "Zoom in",
                    "Zoom out",
                ),
            ),
            (1, lambda: edits.toggle_hold(session, self.any(["weights", "means", "spreads"]), 0)),
            (1, lambda: centre.notices.buttons[0].isVisible() and centre.notices.buttons[0].click()),
            (1, self.sort),
            (1, self.toggle_column),
            (1, self.rescale),
            (1, lambda: self.set(heavy_tails=self.any([False, True]), background=self.any([False, True]))),
            (1, self.join),
            (2, lambda: session.viewing.look(insight=self.any([None, None, None, *INSIGHTS]))),
            (1.5, self.give_a_role),
            (1.5, self.use_roles),
            (1.5, self.make_a_series),
            (1, self.give_a_value_a_meaning),
            (1, self.export),
            (0.3, lambda: window.lessons.begin(self.any(lessons()))),
            (0.7, lambda: window.lessons.lesson and self.any([centre.lesson.solve, centre.lesson.next]).click()),
            (0.2, lambda: self.command("Paint on a blank canvas", "Dark", "Light")),
        ]
        odds = np.array([weight for weight, _ in actions])
        actions[self.rng.choice(len(actions), p=odds / odds.sum())][1]()

    def check(self):
        """Nothing on show may belong to other data."""
        session = self.session
        plot = self.window.watch.plot.plot
        for held in filter(None, (session.shown.run, session.sweep)):
            assert held.prepared.table is session.study.table
            assert held.prepared.choice.has_same_rows(session.study.shown_choice)
        if run := session.shown.finished:
            assert run.prepared.matches(session.study.table, session.study.shown_choice)
        if plot.isVisible() and plot.context and plot.redraw.settled:
            assert plot.context.projection.prepared.rows is session.shown.prepared.rows
        if place := self.window.places.get("table"):
            assert place.rows.rows.table is session.study.table
        assert not any(cell in ("nan", "–") for row in self.window.watch.result.components.cells for cell in row)
