"""Labelling a table with a saved model, as a run in which nothing is fitted."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.table import Table, folded
from gmm_studio.messages import Message, Progress, UserError
from gmm_studio.mixture import FULL, Events, Family, Fit, GroupedMixture, NewRows, Odds, Transform
from gmm_studio.study.decisions.decision import Standing
from gmm_studio.study.decisions.listing import Decisions
from gmm_studio.study.jobs.fitting import conclude
from gmm_studio.study.notice import Fix, FixableError
from gmm_studio.study.preparation.covariates import Covariate
from gmm_studio.study.preparation.prepared import Prepared, as_saved, scales_of
from gmm_studio.study.preparation.roles import NO_DESIGN, Design, Question, degree_of, usable_rows
from gmm_studio.study.recipe.cells import CellRules, cells_of, set_apart
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.combinations import check_combination, features_of
from gmm_studio.study.recipe.settings import Settings
from gmm_studio.study.runs.groups import Group
from gmm_studio.study.runs.run import Origin, Run
from gmm_studio.work import Work

FARTHEST_MEMBER = 5  # spreads from a component's centre


@dataclass(frozen=True)
class SavedModel:
    """A model file's content."""

    columns: tuple[str, ...]
    transforms: tuple[Transform, ...]
    grouped: GroupedMixture
    names: list[str]  # of the groups
    rules: CellRules
    family: Family = FULL
    by: str | None = None  # the column of a split
    level_weights: dict[str, Array] = field(default_factory=dict)  # (C) for each of its levels
    compensated: bool = False  # the fitted values were, by an FCS file's spillover matrix
    errors: frozenset[tuple[str, str]] = frozenset()  # these two as in a Choice
    errors_are: str = "sd"
    own_slopes: bool = False
    design: Design = NO_DESIGN
    misfit: tuple[float, ...] = ()  # as NewRows measures it
    cutoff_limits: tuple[tuple[float, float, float], ...] = ()  # as in an Origin
    subject: str | None = None  # these three as in a Choice
    time: str | None = None
    curve: str = "line"

    @property
    def choice(self) -> Choice:
        events = self.design.events
        choice = Choice(
            self.columns,
            rules=self.rules,
            by=self.by,
            errors=self.errors,
            errors_are=self.errors_are,
            adjust=tuple(adjuster.name for adjuster in self.design.adjusters),
            own_slopes=self.own_slopes,
            exposure=events.exposure if events else None,
            poisson=bool(events and Events(events.term.name).is_poisson),
            subject=self.subject,
            time=self.time,
            curve=self.curve,
            roles=tuple((columns.role, name) for columns in self.design.terms for name in columns.names),
        )
        return replace(choice, **choice.scale_fields(scales_of(self.columns, self.transforms)))

    def weights_in(self, level: str) -> Array:
        """(C). A level that is new gets the overall shares."""
        return self.level_weights.get(self._spelling_of(level), self.grouped.mixture.class_weights)

    def odds_in(self, levels: Sequence[str], odds: Odds) -> Array:
        """The coefficients (C, U) for these levels. One that is new gets the mean intercept."""
        coefficients = self.grouped.mixture[odds].T
        intercepts = dict(zip(self.level_weights, coefficients))
        usual = np.mean(list(intercepts.values()), 0)
        own = [intercepts.get(self._spelling_of(level), usual) for level in levels]
        return np.array([*own, *coefficients[-odds.adjusters :]]).T

    def _spelling_of(self, level: str) -> str:
        """Capitals do not matter, unless they tell two of the model's levels apart."""
        alike = [name for name in self.level_weights if folded(name).casefold() == folded(level).casefold()]
        return alike[0] if len(alike) == 1 else level

    @staticmethod
    def of(run: Run) -> "SavedModel":
        prepared = run.prepared.by_row
        levels = prepared.conditions.levels
        rules = prepared.choice.rules.spelt_out(prepared.table, prepared.columns)
        return SavedModel(
            columns=prepared.columns,
            transforms=prepared.transforms,
            grouped=replace(run.grouped, mixture=run.mixture.with_parameters(priors=None)),
            names=run.names,
            rules=replace(
                rules.for_columns(prepared.choice.read), apart=rules.apart
            ),  # its column may hold nothing else
            family=run.family,
            by=prepared.choice.by,
            level_weights=dict(zip(levels, run.mixture.priors)) if levels else {},
            compensated="compensated" in prepared.table.found,
            errors=frozenset(pair for pair in prepared.choice.errors if pair[0] in prepared.columns),
            errors_are=prepared.choice.errors_are,
            own_slopes=run.fit.model.own_slopes,
            design=prepared.design,
            cutoff_limits=tuple(
                (float(value), float(ends[0]), float(ends[1]))
                for value, ends, _ in run.summary.cutoff_values
                if ends is not None and np.isfinite(ends).all()
            ),
            misfit=run.origin.misfit if run.origin.applied else NewRows.misfit_of(run.mixture, run.fit.data),
            subject=prepared.choice.subject,
            time=prepared.choice.time,
            curve=prepared.choice.curve,
        )


def prepared_for(model: SavedModel, table: Table, choice: Choice) -> Work[Prepared]:
    """Columns are matched by name. `choice` is the model's own, with any more that these cells need."""
    _check_table(model, table)
    rows = _usable_rows(model, table, choice)
    return as_saved(table, choice, model.columns, rows, model.transforms, design=model.design)


def _choice_for(model: SavedModel, table: Table) -> Choice:
    """A code or a limit that the fitted table lacked is still one. A value that the model has a group for is not."""
    _check_table(model, table)
    choice = model.choice
    mixture = model.grouped.mixture.marginal(np.arange(len(model.columns)) * (degree_of(choice) + 1))
    for decision in () if table.asked.as_written else Decisions(table, choice).of_cells:
        reading = decision.readings[0]
        is_known = any(
            np.any(np.abs(transform.forward(np.array(code)) - means) < FARTHEST_MEMBER * spreads)
            for name, transform, means, spreads in zip(
                model.columns, model.transforms, mixture.means.T, mixture.spreads.T
            )
            for column, code in reading.says.rules.missing_in
            if column == name and (code > 0 or not transform.needs_positive)
        )
        if decision.standing is Standing.SETTLED and decision.is_open_in(choice) and not is_known:
            choice = decision.take(choice, reading)
    return choice


def applied_run(model: SavedModel, file_name: str, table: Table) -> Work[Run]:
    yield Progress(Message("Labelling the rows"))
    covariates: list[Covariate | Question] = [*model.design.adjusters, *model.design.questions]
    spellings = [tuple(model.level_weights), *(covariate.levels for covariate in covariates)]
    if any(len({*map(folded, own)}) < len(own) for own in spellings):  # the model tells them apart
        table = table.as_written()
    prepared = yield from prepared_for(model, table, _choice_for(model, table))
    mixture = model.grouped.mixture
    odds = Odds.within(mixture)
    prepared = prepared.with_data(prepared.data.with_moving_shares(bool(odds)))
    settings = Settings(
        k=mixture.k,
        covariance=model.family.code,
        start="given",
        given=mixture,
        heavy_tails=mixture.tails is not None,
        background=mixture.background is not None,
        given_scales=prepared.transforms,
    )
    check_combination(features_of(prepared.choice, settings, prepared.data))
    if levels := prepared.conditions.levels:
        mixture = mixture.with_parameters(priors=np.array([model.weights_in(level) for level in levels]))
        if odds:
            mixture = odds.with_own(mixture, model.odds_in(levels, odds))
    fit = Fit.unmoved(prepared.data, prepared.model(settings), mixture)
    names = ["" if name == str(place + 1) else name for place, name in enumerate(model.names)]
    groups = tuple(Group(tuple(sorted(components)), name) for components, name in zip(model.grouped.partition, names))
    origin = Origin(settings, applied=file_name, misfit=model.misfit, cutoff_limits=model.cutoff_limits)
    return (yield from conclude(Run(prepared, fit, origin, groups)))


def _check_table(model: SavedModel, table: Table) -> None:
    if ("uncompensated" if model.compensated else "compensated") in table.found:
        raise FixableError(
            "The model and this file differ in whether a spillover matrix was applied. Read the file in the other way.",
            Fix(Message("Change…"), reopen="preview"),
        )
    if missing := [name for name in (*model.choice.named, *model.rules.sources) if name not in table]:
        raise UserError(
            "{table} lacks columns that the model needs: {names}.", table=table.name, names=", ".join(missing)
        )


def _usable_rows(model: SavedModel, table: Table, choice: Choice) -> Array:
    used = set_apart(table, choice.rules, table.is_data)[1]
    rows = usable_rows(table, choice, model.columns, used, model.design)
    if not len(rows):
        raise UserError("{name} has no rows of data.", name=table.name)
    recorded = cells_of(table, model.columns, choice.rules, rows)[0]
    for name, transform, values in zip(model.columns, model.transforms, recorded):
        if transform.needs_positive and (low := np.flatnonzero(values <= 0)).size:
            raise UserError(
                "The model's scale for {name} needs values above 0, but row {row} holds {value:g}.",
                name=name,
                row=table.first_row + int(rows[low[0]]),
                value=values[low[0]],
            )
    return rows
