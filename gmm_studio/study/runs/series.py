"""Fits with the same settings: one for each column, for each level, for each of both, or only one."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from gmm_studio.data.table import Table, matching_rows
from gmm_studio.messages import Message
from gmm_studio.study.preparation.covariates import NO_LEVEL, levels_among
from gmm_studio.study.preparation.prepared import wanted_rows
from gmm_studio.study.recipe.cells import CellRules
from gmm_studio.study.recipe.choice import EMPTY_CELL, Choice, Filters
from gmm_studio.study.recipe.settings import Settings, SweepPlan
from gmm_studio.study.runs.groups import Groups, partition_of
from gmm_studio.study.runs.run import Run

# Warnings that cast no doubt on a fit's groups.
HARMLESS = {"second_crossing", "scales", "few_resamples", "subset", "repeats"}


@dataclass(frozen=True)
class Slot:
    """Which fit of a series. None stands for all the columns, or all the levels."""

    column: str | None = None
    level: str | None = None

    @property
    def title(self) -> str:
        return ", ".join(filter(None, [self.column, self.level]))

    @property
    def kind(self) -> str:
        """As an Origin has it."""
        return "level" if self.level is not None else "column" if self.column else ""

    def changes_within(self, choice: Choice, own: dict[str, Any]) -> dict[str, Any]:
        """Changes to this slot's own choice, as changes to the whole that leave the other columns alone."""
        if not self.column:
            return own
        others = tuple(name for name in choice.columns if name != self.column)
        changes = dict(own)
        for field in own.keys() & {"logs", "powers", "asinhs"}:
            changes[field] = getattr(choice, field) - {self.column} | own[field]
        if "rules" in own:
            kept = choice.rules.for_columns(others)
            changes["rules"] = CellRules(
                **{field: getattr(kept, field) | entries for field, entries in vars(own["rules"]).items()}
            )
        if "errors" in own:
            changes["errors"] = choice.errors | own["errors"]
        if "columns" in own:
            changes["columns"] = others
        return changes

    def choice_within(self, choice: Choice) -> Choice:
        if self.column:
            choice = replace(choice, columns=(self.column,), each=False).tidied(choice.kinds)
        if self.level is not None and choice.by:
            only = Filters(keep=frozenset({(choice.by, EMPTY_CELL if self.level == NO_LEVEL else self.level)}))
            choice = replace(choice, **choice.filter_fields(choice.by, only), by=None, separately=False)
        return choice


@lru_cache(maxsize=1)
def slots_of(table: Table, choice: Choice) -> tuple[Slot, ...]:
    levels: list[str | None] = [None]
    if choice.by and choice.separately:
        levels = [*levels_among(table, choice.by, np.flatnonzero(wanted_rows(table, choice)))[0]]
    columns: list[str | None] = [*choice.columns] if choice.each and choice.columns else [None]
    return tuple(Slot(column, level) for column in columns for level in levels)


@dataclass(frozen=True, eq=False)
class Member:
    """A slot's run, or why it has none."""

    slot: Slot
    run: Run | None = None
    problem: Message | None = None
    fewer_will_do: bool = False  # BIC prefers one component fewer
    by_hand: bool = False  # it was fitted again, apart from the others

    @property
    def doubts(self) -> list[Message]:
        if not self.run:
            return []
        found = [notice.message for notice in self.run.notices if notice.code not in HARMLESS]
        if self.fewer_will_do:
            found.insert(0, Message("One group fewer has a better BIC, so not all of these may be real."))
        return found


@dataclass(frozen=True, eq=False)
class Series:
    """What was asked for, and a member for each slot."""

    table: Table
    choice: Choice
    settings: Settings
    plan: SweepPlan | None  # None if K and the shape were given
    members: tuple[Member, ...]

    @staticmethod
    def waiting(table: Table, choice: Choice, settings: Settings, plan: SweepPlan | None) -> "Series":
        members = tuple(Member(slot, problem=Message("It has not been fitted.")) for slot in slots_of(table, choice))
        return Series(
            table, choice, settings.searching() if settings.given and choice.is_series else settings, plan, members
        )

    @staticmethod
    def of(run: Run) -> "Series":
        """A series of one. It has the run's own choice and settings, to which Find may have added."""
        plan = run.sweep.plan if run.sweep else None
        return Series(run.prepared.table, run.prepared.choice, run.settings, plan, (Member(Slot(), run),))

    @property
    def is_single(self) -> bool:
        return not self.choice.is_series

    @property
    def fitted(self) -> list[tuple[Slot, Run]]:
        return [(member.slot, member.run) for member in self.members if member.run]

    @property
    def runs(self) -> list[Run]:
        return [run for _, run in self.fitted]

    def with_member(self, member: Member) -> "Series":
        if self.is_single and member.run:
            return Series.of(member.run)
        return replace(self, members=tuple(member if other.slot == member.slot else other for other in self.members))

    def with_edit(self, old: Run, new: Run) -> "Series":
        """Across levels a name and a colour belong to a place, so reordering one level's groups matches them anew."""
        edited = next(member for member in self.members if member.run is old)
        series = self.with_member(replace(edited, run=new))
        if edited.slot.level is None:
            return series
        is_restyled = new.fit is old.fit and partition_of(new.groups) == partition_of(old.groups)
        return series.styled_like(edited.slot.column, new.groups if is_restyled else old.groups)

    def naming(self, place: int, name: str, count: int) -> "Series":
        """One group, in every fit that has `count` groups."""

        def named(member: Member) -> Member:
            if not member.run or len(member.run.groups) != count:
                return member
            groups = list(member.run.groups)
            groups[place] = replace(groups[place], name=name)
            return replace(member, run=replace(member.run, groups=tuple(groups)))

        return replace(self, members=tuple(map(named, self.members)))

    def styled_like(self, column: str | None, looks: Groups) -> "Series":
        """Every level of that column that has as many groups gets their names and colours."""

        def styled(member: Member) -> Member:
            run = member.run
            if not run or member.slot.column != column or len(run.groups) != len(looks):
                return member
            groups = tuple(replace(look, components=own.components) for look, own in zip(looks, run.groups))
            return member if groups == run.groups else replace(member, run=replace(run, groups=groups))

        return replace(self, members=tuple(map(styled, self.members)))


@dataclass(frozen=True)
class GroupFigures:
    """One group of one fit, or its share in one level."""

    where: str  # the column and the level, where there are several
    group: str
    share: float
    centre: float | None  # its median in the first column, in that column's units


class Outline(NamedTuple):
    """What one fit's model was."""

    where: str
    k: int
    covariance: str
    heavy_tails: bool
    background: bool
    scaled: tuple[str, ...]  # the columns that were not fitted as recorded


@dataclass(frozen=True)
class Changes:
    """A row whose cells were edited counts as removed and as added."""

    rows_before: int
    added: int
    removed: int
    before: tuple[GroupFigures, ...]
    models_before: tuple[Outline, ...] = ()


def estimates_of(fitted: list[tuple[Slot, Run]]) -> tuple[GroupFigures, ...]:
    found = []
    for slot, run in fitted:
        centres = run.prepared.original(run.grouped.quantiles(0, np.array([0.5]))[:, 0]).tolist()
        found += [
            GroupFigures(slot.title, *figures) for figures in zip(run.names, run.grouped.shares.tolist(), centres)
        ]
        for place, level in enumerate(run.prepared.conditions.levels):
            where = Slot(slot.column, level).title
            found += [
                GroupFigures(where, *figures, None)
                for figures in zip(run.names, run.summary.level_shares.values[place].tolist())
            ]
    return tuple(found)


def outlines_of(fitted: list[tuple[Slot, Run]]) -> tuple[Outline, ...]:
    found = []
    for slot, run in fitted:
        model = run.fit.model
        scaled = tuple(name for name, transform in zip(run.prepared.columns, run.prepared.transforms) if transform)
        found.append(Outline(slot.title, model.k, model.family.code, model.heavy_tails, model.background, scaled))
    return tuple(found)


def changes_between(old: Table, new: Table, fitted: list[tuple[Slot, Run]]) -> Changes:
    kept = int((matching_rows(old, np.flatnonzero(old.is_data), new) >= 0).sum())
    return Changes(
        old.data_rows, max(new.data_rows - kept, 0), old.data_rows - kept, estimates_of(fitted), outlines_of(fitted)
    )
