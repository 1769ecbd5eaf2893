"""The document. It is a frozen value, so undo keeps earlier ones and "out of date" is a comparison."""

from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.samples import SAMPLES
from gmm_studio.data.table import Column, Kind, Table
from gmm_studio.messages import UserError
from gmm_studio.mixture import Mixture
from gmm_studio.stats import Agreement, cross_table
from gmm_studio.study.decisions.listing import Decisions, first_choice
from gmm_studio.study.decisions.roles import errors_look_like
from gmm_studio.study.notice import Fix
from gmm_studio.study.preparation.covariates import coded
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.preparation.terms import ROLES
from gmm_studio.study.recipe.choice import MOST_ANSWERS, Choice
from gmm_studio.study.recipe.settings import KINDS, Questions, Settings, SweepPlan
from gmm_studio.study.runs.questions import check_outcome
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Changes, Member, Series, Slot, slots_of
from gmm_studio.study.teaching.tour import Stop
from gmm_studio.study.view import Page

MOST_KEPT = 10  # series


@dataclass(frozen=True)
class Study:
    """A table, what is to be done with it, and the runs so far."""

    table: Table
    choice: Choice
    settings: Settings = Settings()
    truth: str | None = None  # the column of known groups
    row_names: str | None = None
    history: tuple[Series, ...] = ()  # a single run is a series of one
    current: Series | None = None  # the one last made or chosen; read `shown` instead
    source: Mixture | None = None  # what generated the table, if that is known
    plan: SweepPlan = SweepPlan()
    page: Page = Page()
    cards: frozenset[str] = frozenset()  # those whose tick for the report differs from their default
    questions: Questions = Questions()
    focus: Slot = Slot()  # the member of a series that is on show
    changes: Changes | None = None  # since the table before, until the next fit
    tour: tuple[Stop, ...] = ()

    @staticmethod
    def of(table: Table) -> "Study":
        sample = SAMPLES.get(table.sample or "")
        if sample:
            choice = first_choice(table, taken=[*sample.unticked, sample.truth or ""])
            return Study(table, choice, Settings(k=sample.k), sample.truth)
        return Study(table, first_choice(table), row_names="well" if "plates" in table.found else None)

    @cached_property
    def decisions(self) -> Decisions:
        return Decisions(self.table, self.choice, self.questions.columns)

    @property
    def shown(self) -> Series | None:
        """The current series, if it is of the data as they are chosen now."""
        series = self.current
        return series if series and series.table is self.table and series.choice == self.choice else None

    @property
    def several(self) -> Series | None:
        """`shown`, unless it is a single run."""
        return self.shown if self.choice.is_series else None

    @property
    def run(self) -> Run | None:
        """That of the focused member."""
        return dict(self.fitted).get(self.slot)

    @property
    def runs(self) -> tuple[Run, ...]:
        """The single ones, oldest first."""
        return tuple(series.runs[0] for series in self.history if series.is_single)

    @property
    def slots(self) -> list[Slot]:
        """Those that can be put on show: the fitted ones of a series, or before that all of them."""
        try:
            return [slot for slot, _ in self.fitted] or list(slots_of(self.table, self.choice))
        except UserError:  # preparing the whole choice says why
            return [Slot()]

    @cached_property
    def slot(self) -> Slot:
        slots = self.slots
        return self.focus if self.focus in slots else slots[0]

    @cached_property
    def shown_choice(self) -> Choice:
        """The data of the one fit that is on show."""
        return self.slot.choice_within(self.choice)

    @property
    def fitted(self) -> list[tuple[Slot, Run]]:
        """Every run that the results are of."""
        return self.shown.fitted if self.shown else []

    def is_set_for(self, run: Run) -> bool:
        """Whether the settings are still those that the run was made with."""
        return self.settings == (self.several or run).settings

    def focusing(self, slot: Slot) -> "Study":
        """A start set by hand belongs to the member that it was set on."""
        series = self.several
        settings = series.settings if series and self.settings.given else self.settings
        return replace(self, focus=slot, settings=settings.searching() if settings.given else settings)

    def with_series(self, series: Series, replacing: Series | None = None) -> "Study":
        if not replacing:
            return replace(self, history=(*self.history, series)[-MOST_KEPT:], current=series, changes=None)
        history = tuple(series if kept is replacing else kept for kept in self.history)
        return replace(self, history=history, current=series if self.current is replacing else self.current)

    def alone(self) -> "Study":
        """With the focused member as an ordinary run."""
        assert self.run
        run = replace(self.run, origin=replace(self.run.origin, member=""))
        return self.with_series(Series.of(run)).showing(run)

    def choosing(self, **changes: Any) -> "Study":
        """A change of columns or scales drops what was placed on them: the true mixture and a start set by hand."""
        if "columns" in changes:  # a column that becomes a measurement has no other term
            changes.setdefault("roles", tuple(pair for pair in self.choice.roles if pair[1] not in changes["columns"]))
        choice = replace(self.choice, **changes).tidied(self.questions.kinds)
        choice = replace(self.decisions, choice=choice).settled(self.settings, before=self.decisions)
        ground = attrgetter(
            "space",
            "cofactor",
            "rules.wraps",
            "each",
            "adjust",
            "kinds",
            "roles",
            "subject",
            "time",
            "curve",
            "poisson",
        )
        if ground(choice) == ground(self.choice):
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
        changes = vars(fix.whole) if fix.whole else self.slot.changes_within(self.choice, fix.choice)
        return self.choosing(**changes).setting(**fix.settings)

    def with_run(self, run: Run, replacing: Run | None = None) -> "Study":
        """`replacing` may since have been renamed or analysed; it is known by its fit."""
        if old := replacing and self.version_of(replacing):
            series = self._series_of(old)
            return self.with_series(series.with_edit(old, run), series)
        if not self.choice.is_series:
            return self.with_series(Series.of(run))
        # The focused member has been fitted again by hand.
        series = self.shown or Series.waiting(self.table, self.choice, self.settings, None)
        run = replace(run, origin=replace(run.origin, member=self.slot.kind))
        old = self.run or run
        series = series.with_member(Member(self.slot, old, by_hand=True)).with_edit(old, run)
        return replace(self.with_series(series, self.shown), focus=self.slot, settings=series.settings, changes=None)

    def _series_of(self, run: Run) -> Series:
        return next(series for series in reversed(self.history) if run in series.runs)

    def version_of(self, run: Run) -> Run | None:
        """The run as it is now, if it is still here."""
        kept = (own for series in self.history for own in series.runs)
        return next((own for own in kept if own.fit is run.fit and own.origin.member == run.origin.member), None)

    def showing(self, run: Run) -> "Study":
        """Its series, with the choice and the settings that that was made with."""
        series = self._series_of(run)
        source = self.source if series.choice.space == self.choice.space else None
        return replace(self, current=series, choice=series.choice, settings=series.settings, source=source)

    @property
    def last_run(self) -> Run | None:
        """The current single run, even if the choice of data has been changed since."""
        return self.current.runs[0] if self.current and self.current.is_single else None

    def before_find(self) -> tuple[Choice, Settings]:
        """Without the parts that the last Find added, so that the next is free to take them away again."""
        run = self.last_run
        if self.choice.is_series or not run or not run.sweep or not run.sweep.plan.is_find:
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
        """A column has one role, and of the roles in `holder`, each has one column."""

        def holder(current: str | None, wanted: str) -> str | None:
            if role == wanted:
                return name
            return None if current == name else current

        def holders(current: tuple[str, ...], wanted: str) -> tuple[str, ...]:
            return (*(kept for kept in current if kept != name), *[name] * (role == wanted))

        if role in ("groups", "split", "controls", "category"):
            coded(self.table, name)
        if role == "outcome":
            check_outcome(self.table, name, self.questions, self.choice.rules)
        outcomes = holders(self.questions.outcomes, "outcome")
        predictors = holders(self.questions.predictors, "predictor")
        fitted = set(self.choice.columns) | {name} if role == "fit" else set(self.choice.columns) - {name}
        columns = self.choice.columns
        if fitted != set(columns):
            columns = tuple(column.name for column in self.table.columns if column.name in fitted)
        study = replace(self, truth=holder(self.truth, "groups"), row_names=holder(self.row_names, "name"))
        study = replace(study, questions=replace(self.questions, outcomes=outcomes, predictors=predictors))
        counts = None if role == "weights" else holder(self.choice.counts, "counts")
        weights = None if role == "counts" else holder(self.choice.weights, "weights")
        by = holder(self.choice.by, "split")
        anchor = holder(self.choice.anchor, "controls")
        others = {field: holder(getattr(self.choice, field), field) for field in ("subject", "time", "exposure")}
        separately = self.choice.separately and by is not None
        return study.choosing(
            columns=columns,
            counts=counts,
            weights=weights,
            by=by,
            separately=separately,
            anchor=anchor,
            **others,
            errors=frozenset(pair for pair in self.choice.errors if pair[1] != name),
            adjust=holders(self.choice.adjust, "adjust"),
            roles=tuple(
                (key, own) for key, kind in ROLES.items() for own in holders(self.choice.columns_with(key), kind.word)
            ),
        )

    def with_errors(self, name: str, source: str) -> "Study":
        """`source` holds the errors of the fitted column `name`."""
        study = self if self.role(source) == "error" else self.with_role(source, "ignore")
        others = {pair for pair in study.choice.errors if pair[0] != name}
        kind = study.choice.errors_are if others else errors_look_like(source)
        return study.choosing(errors=frozenset({*others, (name, source)}), errors_are=kind)

    def answered_alike(self, name: str) -> list[str]:
        """The columns with no other role whose answers are all among this one's, as a questionnaire's items are."""

        def answers(name: str) -> set[str] | None:
            has_few = 1 < self.table.count_different(name, 10_000) <= MOST_ANSWERS
            return {level.casefold() for level in self.table.levels(name)[0]} if has_few else None

        if not (own := answers(name)):
            return []
        free = [column.name for column in self.table.columns if self.role(column.name) in ("fit", "ignore", "category")]
        return [other for other in free if (theirs := answers(other)) and theirs <= own]

    def with_categories(self, names: list[str]) -> "Study":
        return self.choosing(**self.choice.role_fields("categories", names))

    def column(self, name: str) -> Column:
        """With the kind that the user has given it."""
        return self.questions.column(self.table, name)

    def with_kind(self, name: str, kind: str) -> "Study":
        """`kind` is a key of KINDS. The column's tick follows, unless it has another role."""
        kinds = {entry for entry in self.questions.kinds if entry[0] != name}
        if KINDS[kind] is not self.table.column(name).kind:
            kinds.add((name, kind))
        study = replace(self, questions=replace(self.questions, kinds=frozenset(kinds)))
        if self.role(name) not in ("fit", "ignore"):
            return study.choosing()
        return study.with_role(name, "fit" if KINDS[kind] is Kind.NUMBER else "ignore")

    def role(self, name: str) -> str:
        roles: dict[str | None, str] = {
            self.choice.by: "split",
            self.choice.anchor: "controls",
            self.choice.subject: "subject",
            self.choice.time: "time",
            self.choice.exposure: "exposure",
            self.row_names: "name",
            self.truth: "groups",
            self.choice.counts: "counts",
            self.choice.weights: "weights",
            **dict.fromkeys(dict(self.choice.errors).values(), "error"),
            **dict.fromkeys(self.choice.adjust, "adjust"),
            **{column: ROLES[key].word for key, column in self.choice.roles},
            **dict.fromkeys(self.questions.predictors, "predictor"),
        }
        if name in self.choice.columns:
            return "fit"
        return roles.get(name, "outcome" if name in self.questions.outcomes else "ignore")


def against(prepared: Prepared, name: str, labels: Array, k: int, stride: int = 1) -> Agreement:
    """Labels from 0 to k − 1 of every `stride`-th observation, and any groups set apart, against a column's values."""
    levels, codes = coded(prepared.table, name)
    data = prepared.data
    counts = data.row_counts[::stride]
    tables = [
        cross_table(codes[prepared.rows[::stride]], labels, (len(levels), k), counts * (data.total / counts.sum()))
    ]
    for group in prepared.apart:
        own = np.zeros(len(group.rows), int)
        tables.append(cross_table(codes[group.rows], own, (len(levels), 1), prepared.counts_of(group.rows)))
    return Agreement.of(np.hstack(tables))
