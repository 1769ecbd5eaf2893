"""The document. It is a frozen value, so undo keeps earlier ones and "out of date" is a comparison."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gmm_studio.data.samples import SAMPLES
from gmm_studio.data.table import Array, Table
from gmm_studio.messages import UserError
from gmm_studio.mixture.analysis.agreement import Agreement, agreement, cross_table
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.study.choice import Choice, with_default_columns
from gmm_studio.study.notice import Fix
from gmm_studio.study.page import Page
from gmm_studio.study.preparation import Prepared
from gmm_studio.study.run import Run
from gmm_studio.study.settings import Settings, SweepPlan

MOST_RUNS = 10
MOST_KNOWN_GROUPS = 200


@dataclass(frozen=True)
class Study:
    """A table, what is to be done with it, and the runs so far."""

    table: Table
    choice: Choice
    settings: Settings = Settings()
    truth: str | None = None  # the column of known groups
    row_names: str | None = None
    runs: tuple[Run, ...] = ()
    current: Run | None = None  # the run last made or chosen; read `run` instead
    source: Mixture | None = None  # what generated the table, if that is known
    plan: SweepPlan = SweepPlan()
    page: Page = Page()
    cards: frozenset[str] = frozenset()  # those whose tick for the report differs from their default

    @staticmethod
    def of(table: Table) -> "Study":
        sample = SAMPLES.get(table.sample or "")
        choice = with_default_columns(Choice(), table)
        return Study(table, choice, Settings(k=sample.k), sample.truth) if sample else Study(table, choice)

    @property
    def run(self) -> Run | None:
        """The current run, if it is of the data as they are chosen now."""
        return self.current if self.current and self.current.prepared.matches(self.table, self.choice) else None

    def choosing(self, **changes: Any) -> "Study":
        """A change of columns or scales drops what was placed on them: the true mixture and a start set by hand."""
        choice = replace(self.choice, **changes)
        choice = replace(choice, rules=choice.rules.for_columns(choice.columns), **choice.scale_fields({}))
        old = self.choice
        if (choice.space, choice.cofactor, choice.rules.wraps) == (old.space, old.cofactor, old.rules.wraps):
            return replace(self, choice=choice)
        settings = self.settings.searching() if self.settings.given else self.settings
        return replace(self, choice=choice, settings=settings, source=None)

    def with_scale(self, name: str, scale: str) -> "Study":
        return self.choosing(**self.choice.scale_fields({name: scale}))

    def setting(self, **changes: Any) -> "Study":
        """A start set by hand fixes K, so a change to either one drops or follows the other."""
        settings = replace(self.settings, **changes)
        if changes.get("given"):
            settings = replace(settings, start="given", k=changes["given"].k)
        elif settings.given and settings.start != "given":
            settings = replace(settings.searching(), start=settings.start)
        elif settings.given and settings.k != settings.given.k:
            settings = settings.searching()
        holds = settings.holds
        holds = replace(
            holds, tails=holds.tails and settings.heavy_tails, background=holds.background and settings.background
        )
        return replace(self, settings=replace(settings, holds=holds))

    def fixed(self, fix: Fix) -> "Study":
        return self.choosing(**fix.choice).setting(**fix.settings)

    def with_run(self, run: Run, replacing: Run | None = None) -> "Study":
        """`replacing` may since have been renamed or analysed; it is known by its fit."""
        old = replacing and self.version_of(replacing)
        if not old:
            return replace(self, runs=(*self.runs, run)[-MOST_RUNS:], current=run)
        runs = tuple(run if one is old else one for one in self.runs)
        return replace(self, runs=runs, current=run if self.current is old else self.current)

    def version_of(self, run: Run) -> Run | None:
        """The run as it is now, if it is still here."""
        return next((one for one in self.runs if one.fit is run.fit), None)

    def showing(self, run: Run) -> "Study":
        choice = run.prepared.choice
        source = self.source if choice.space == self.choice.space else None
        return replace(self, current=run, choice=choice, settings=run.settings, source=source)

    def before_find(self) -> tuple[Choice, Settings]:
        """Without the parts that the last Find added, so that the next is free to take them away again."""
        run = self.current
        if not run or not run.sweep or not run.sweep.plan.is_find:
            return self.choice, self.settings
        asked = run.sweep.prepared.choice
        found = run.prepared.choice
        unchanged = [name for name in self.choice.columns if self.choice.scale_of(name) == found.scale_of(name)]
        scales = self.choice.scale_fields({name: asked.scale_of(name) for name in unchanged})
        parts = {
            part: getattr(run.sweep.settings, part)
            for part in ("heavy_tails", "background")
            if getattr(self.settings, part) == getattr(run.settings, part)
        }
        return replace(self.choice, **scales), replace(self.settings, **parts)

    def with_role(self, name: str, role: str) -> "Study":
        """A column has one role, and every role but "fit" has one column."""

        def holder(current: str | None, wanted: str) -> str | None:
            if role == wanted:
                return name
            return None if current == name else current

        if role == "groups":
            known_groups(self.table, name)
        fitted = set(self.choice.columns) | {name} if role == "fit" else set(self.choice.columns) - {name}
        columns = self.choice.columns
        if fitted != set(columns):
            columns = tuple(column.name for column in self.table.columns if column.name in fitted)
        study = replace(self, truth=holder(self.truth, "groups"), row_names=holder(self.row_names, "name"))
        counts = None if role == "weights" else holder(self.choice.counts, "counts")
        weights = None if role == "counts" else holder(self.choice.weights, "weights")
        return study.choosing(columns=columns, counts=counts, weights=weights)

    def role(self, name: str) -> str:
        roles = {
            self.row_names: "name",
            self.truth: "groups",
            self.choice.counts: "counts",
            self.choice.weights: "weights",
        }
        return "fit" if name in self.choice.columns else roles.get(name, "ignore")


def known_groups(table: Table, name: str) -> tuple[list[str], Array]:
    if table.count_different(name, 100_000) <= 2 * MOST_KNOWN_GROUPS:
        levels, codes = table.levels(name)
        if 0 < len(levels) <= MOST_KNOWN_GROUPS:
            return levels, codes
    raise UserError(
        "{name} cannot hold groups: it needs from 1 to {most} different values.", name=name, most=MOST_KNOWN_GROUPS
    )


def against(prepared: Prepared, name: str, labels: Array, k: int, stride: int = 1) -> Agreement:
    """Labels from 0 to k − 1 of every `stride`-th observation, and any groups set apart, against a column's values."""
    levels, codes = known_groups(prepared.table, name)
    data = prepared.data
    counts = data.row_counts[::stride]
    tables = [
        cross_table(codes[prepared.rows[::stride]], labels, (len(levels), k), counts * (data.total / counts.sum()))
    ]
    for group in prepared.apart:
        own = np.zeros(len(group.rows), int)
        tables.append(cross_table(codes[group.rows], own, (len(levels), 1), prepared.counts_of(group.rows)))
    return agreement(np.hstack(tables))
