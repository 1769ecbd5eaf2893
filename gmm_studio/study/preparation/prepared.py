"""From a table and a choice to observations, with the way back to the table's rows and units."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.table import Table
from gmm_studio.messages import Message, Progress, UserError, number, tr
from gmm_studio.mixture import KMeans, Model, Observations, Scale, Transform, logged_columns, observe
from gmm_studio.study.diagnoses.columns import empty_columns, layout_notices, redundant_columns, text_cell_notices
from gmm_studio.study.notice import Fix, FixableError, Notice
from gmm_studio.study.preparation.covariates import NO_CONDITIONS, Conditions, conditions_of
from gmm_studio.study.preparation.roles import (
    NO_DESIGN,
    Design,
    Visits,
    check_repeats,
    design_of,
    roles_of,
    usable_rows,
    varies_within,
)
from gmm_studio.study.preparation.terms import ROLES
from gmm_studio.study.recipe.cells import ApartGroup, cells_of, check_words, set_apart
from gmm_studio.study.recipe.choice import MOST_FITTED_COLUMNS, Choice
from gmm_studio.study.recipe.combinations import Feature, check_combination, features_of
from gmm_studio.study.recipe.settings import Settings
from gmm_studio.work import Work


@dataclass(frozen=True, eq=False)
class Prepared:
    """The observations of a choice. Fitted powers and cofactors are at their first guesses, except in a run's own."""

    table: Table
    choice: Choice
    columns: tuple[str, ...]  # the chosen ones, less any that hold no information
    rows: Array  # the table's row for each observation, ascending
    data: Observations
    notices: tuple[Notice, ...]
    apart: tuple[ApartGroup, ...] = ()
    conditions: Conditions = Conditions()
    design: Design = Design()
    # Where the observations are subjects: their columns are coefficients, and `rows` has each one's first.
    visits: Visits | None = None
    of_rows: "Prepared | None" = None

    @property
    def by_row(self) -> "Prepared":
        """With the table's own rows and columns."""
        return self.of_rows or self

    @property
    def units(self) -> str:
        """What the observations are, as a heading."""
        return tr("Subjects") if self.visits else tr("Rows")

    def by_subject(self) -> "Prepared":
        if not self.choice.subject:
            return self
        visits = Visits.of(self.table, self.choice, self.rows, self.design.time_centre)
        columns = visits.names(self.columns, self.choice.time)
        data = visits.observations(self.data)
        whole = replace(self, columns=columns, rows=self.rows[visits.firsts], data=data, visits=visits, of_rows=self)
        for name in filter(None, [self.choice.by, self.choice.anchor]):
            whole.check_one_value_each(name)
        return whole

    def varies_within_subjects(self, name: str) -> bool:
        return bool(
            self.visits and varies_within(self.table.levels(name)[1][self.by_row.rows], self.visits.owners).any()
        )

    def check_one_value_each(self, name: str) -> None:
        if self.varies_within_subjects(name):
            raise UserError("{name} must have one value for each subject, but it varies within some.", name=name)

    def rows_of(self, places: Array) -> Array:
        """All the table's rows of these observations."""
        return self.by_row.rows[np.isin(self.visits.owners, places)] if self.visits else self.rows[places]

    @cached_property
    def features(self) -> set[Feature]:
        return features_of(self.choice, data=self.data)

    @cached_property
    def for_kmeans(self) -> Observations:
        return KMeans.rows_of(self.data)

    def model(self, settings: Settings) -> Model:
        return Model(
            k=settings.k,
            family=settings.family(self.data.d),
            heavy_tails=settings.heavy_tails,
            background=settings.background,
            scales=() if settings.holds.scales else self.fitted_scales,
            holds=settings.holds,
            levels=max(len(self.conditions.levels), 1),
            logs=logged_columns(self.transforms),
        ).over(self.data)

    def counts_of(self, rows: Array) -> Array:
        """Of any of the table's rows, on the scale of the observations' own."""
        counts = _counts(self.table, self.choice, self.rows, rows)
        return np.ones(len(rows)) if counts is None else counts

    @cached_property
    def apart_sizes(self) -> Array:
        return np.array([self.counts_of(group.rows).sum() for group in self.apart])

    @property
    def whole(self) -> float:
        """The count of the rows that get a label."""
        return self.data.total + float(self.apart_sizes.sum())

    @property
    def transforms(self) -> tuple[Transform, ...]:
        return self.data.transforms

    @property
    def fitted_scales(self) -> tuple[int, ...]:
        """The columns whose scale has a parameter to be fitted."""
        choice = self.choice
        names = choice.powers | choice.asinhs if choice.cofactor is None else choice.powers
        return tuple(column for column, name in enumerate(self.columns) if name in names)

    def range_of(self, column: int = 0) -> tuple[float, float]:
        low, high = self.data.limits[:, column].tolist()
        return low, high

    def original(self, values: Any, column: int = 0) -> Any:
        """Fitted values in the column's own units."""
        return self.transforms[column].inverse(values)

    def place_text(self, value: float, column: int = 0, spread: float | None = None) -> str:
        """A fitted value in the column's own units, with the digits that a fitted spread makes worth showing."""
        transform = self.transforms[column]
        if spread is None:
            return number(float(transform.inverse(value)), None if transform else self.data.stats.spread[column])
        return number(float(transform.inverse(value)), float(spread / transform.slope_at(value)))

    def places(self, rows: Array) -> Array:
        """The observation for each of these table rows; −1 where the row is not fitted."""
        if self.visits:
            return np.append(self.visits.owners, -1)[self.by_row.places(rows)]
        places = np.minimum(np.searchsorted(self.rows, rows), len(self.rows) - 1)
        return np.where(self.rows[places] == rows, places, -1)

    def matches(self, table: Table, choice: Choice) -> bool:
        return self.table is table and self.choice == choice

    def with_data(self, data: Observations) -> "Prepared":
        """The same rows on other scales. The choice follows, if a column has gained a scale."""
        if data is self.data:
            return self
        choice = replace(self.choice, **self.choice.scale_fields(scales_of(self.columns, data.transforms)))
        return replace(self, choice=choice, data=data)

    def rescaled(self, transforms: tuple[Transform, ...]) -> "Prepared":
        return self.with_data(self.data.rescaled(transforms))

    def unfitted(self) -> "Prepared":
        """Back at the first guesses, so that a fit does not depend on the one before it."""
        return self.rescaled(_first_transforms(self.choice, self.columns, self.data.recorded, self.data.counts))


def scales_of(columns: Sequence[str], transforms: Sequence[Transform]) -> dict[str, str]:
    """Each column's key of SCALE_TITLES."""
    return {
        name: "power" if transform.is_power else transform.kind.value for name, transform in zip(columns, transforms)
    }


def as_saved(
    table: Table,
    choice: Choice,
    columns: tuple[str, ...],
    rows: Array,
    transforms: tuple[Transform, ...],
    saved: Conditions = NO_CONDITIONS,
    design: Design = NO_DESIGN,
) -> Work[Prepared]:
    """Exactly these rows and columns, whatever today's checks would make of them. The checks only lend their words."""
    recorded, bounds = cells_of(table, columns, choice.rules, rows)
    data = observe(
        recorded,
        _counts(table, choice, rows, rows),
        choice.standardize,
        transforms,
        bounds,
        weighted=bool(choice.weights),
    )
    conditions, strata = conditions_of(table, choice, rows, saved)
    check_combination(features_of(choice, data=data))
    data = replace(data, strata=strata, roles=roles_of(table, choice, design, columns, rows))
    reasons: dict[str, Notice] = {}
    dropped = [name for name in choice.columns if name not in columns]
    if dropped:
        with suppress(UserError):
            today = yield from prepare(table, choice)
            reasons = {
                str(notice.message.arguments["name"]): notice
                for notice in today.notices
                if notice.code in ("empty_column", "constant_column", "copied_column")
            }
    text_notices = text_cell_notices(table, _read_columns(choice), choice.rules, wanted_rows(table, choice))
    left_aside = [reasons[name] for name in dropped if name in reasons]
    notices = *layout_notices(table, columns), *text_notices, *left_aside
    apart = _rows_in_use(table, choice)[0]
    return Prepared(table, choice, columns, rows, data, notices, apart, conditions, design).by_subject()


def _read_columns(choice: Choice) -> list[str]:
    return [
        *choice.columns,
        *choice.adjust,
        *choice.columns_with("events"),
        *filter(None, [choice.amounts, choice.time, choice.exposure]),
    ]


def _first_transforms(
    choice: Choice, columns: tuple[str, ...], recorded: Array, counts: Array | None
) -> tuple[Transform, ...]:
    def first(scale: str, values: Array) -> Transform:
        if scale in ("none", "log"):
            return Transform(Scale(scale))
        filled = ~np.isnan(values)
        own = np.ones(filled.sum()) if counts is None else counts[filled]
        return (
            Transform.first_power(values[filled], own)
            if scale == "power"
            else Transform.first_asinh(values[filled], own, choice.cofactor)
        )

    return tuple(first(choice.scale_of(name), values) for name, values in zip(columns, recorded))


def _check_logs(table: Table, choice: Choice, columns: tuple[str, ...], rows: Array, recorded: Array) -> None:
    for name, values in zip(columns, recorded):
        if name in choice.logs and (low := np.flatnonzero(values <= 0)).size:
            zeros = Fix(Message("Set the zeros apart"), choice={"rules": choice.rules.plus("apart", (name, 0.0))})
            raise FixableError(
                "{name} has no logarithm: row {row} holds {value:g}, and values must be above 0. "
                "The asinh scale is like a logarithm, and takes any value.",
                Fix(Message("Use asinh"), choice=choice.scale_fields({name: "asinh"})),
                Fix(Message("Leave those rows out"), choice={"left_out": choice.left_out.plus(rows[low])}),
                *([] if values[low].any() else [zeros]),
                name=name,
                row=table.first_row + int(rows[low[0]]),
                value=values[low[0]],
            )


def prepare(table: Table, choice: Choice) -> Work[Prepared]:
    progress = Progress(Message("Preparing the data"))
    yield progress
    _check_choice(table, choice)
    _check_limits(choice)
    check_words(choice.rules)
    _check_amounts(table, choice, wanted_rows(table, choice))
    apart, used = _rows_in_use(table, choice)
    for group in apart:
        if not len(group.rows):
            raise UserError("No row has {value} in the column {name}.", value=f"{group.value:g}", name=group.column)
    text_notices = tuple(text_cell_notices(table, _read_columns(choice), choice.rules, used))
    dropped = empty_columns(table, choice, used)
    while True:
        columns = tuple(name for name in choice.columns if name not in dropped)
        if dropped and not columns and not choice.roles:
            reason = next(iter(dropped.values())).message
            raise UserError(reason.template, **reason.arguments)
        rows = usable_rows(table, choice, columns, used)
        own_counts = _counts(table, choice, rows, rows)
        if choice.weights and len(rows) > 1 and own_counts is not None and own_counts.sum() < 2:
            raise UserError("One row has nearly all of the weight, so there is nothing to fit.")
        if (len(rows) if own_counts is None else own_counts.sum()) < 2:
            raise UserError("At least two rows with numbers are needed; there are {count}.", count=len(rows))
        recorded, bounds = cells_of(table, columns, choice.rules, rows)
        _check_logs(table, choice, columns, rows, recorded)
        yield progress
        transforms = _first_transforms(choice, columns, recorded, own_counts)
        data = observe(recorded, own_counts, choice.standardize, transforms, bounds, weighted=bool(choice.weights))
        yield progress
        redundant = redundant_columns(data, columns, choice)
        if not redundant:
            notices = *layout_notices(table, columns), *text_notices, *dropped.values()
            conditions, strata = conditions_of(table, choice, rows)
            check_combination(features_of(replace(choice, columns=columns).tidied(choice.kinds), data=data))
            design = design_of(table, choice, rows, data.row_counts)
            data = replace(data, strata=strata, roles=roles_of(table, choice, design, columns, rows))
            prepared = Prepared(table, choice, columns, rows, data, notices, apart, conditions, design).by_subject()
            if choice.subject:
                check_repeats(prepared.data, columns, choice)
            return prepared
        dropped |= redundant


def with_every_column(table: Table, choice: Choice, may_be_constant: bool = False) -> Work[Prepared]:
    """For a caller that needs each column in the result. A copy of others stays, and one with no spread is refused."""
    prepared = yield from prepare(table, choice)
    if prepared.by_row.columns == choice.columns:
        return prepared
    for name in choice.columns:
        values = table.numbers(name)[prepared.rows]
        least, most = np.fmin.reduce(values), np.fmax.reduce(values)
        if not (most >= least if may_be_constant else most > least):
            raise UserError("{name} has no two different values, so it cannot be fitted.", name=name)
    plain = (Transform(),) * len(choice.columns)
    return (yield from as_saved(table, choice, choice.columns, prepared.rows, plain, design=prepared.design))


def check_table(table: Table, choice: Choice) -> None:
    if all(column.values is None for column in table.columns) and not choice.roles:
        raise UserError("{name} has no column of numbers.", name=table.name)


def _check_choice(table: Table, choice: Choice) -> None:
    check_table(table, choice)
    if not table.rows:
        raise UserError("The canvas is empty. Drag over it to paint points.")
    if not choice.columns and not any(ROLES[role].has_view for role, _ in choice.roles):
        raise UserError("No column is chosen. Choose one or more columns of numbers to fit.")
    if choice.time and not choice.subject:
        raise UserError(
            "{name} is the time of a subject's rows, so another column must be the subject.", name=choice.time
        )
    if len(choice.columns) > MOST_FITTED_COLUMNS:
        raise UserError(
            "{count:,} columns are chosen, and one fit takes at most {most}.",
            count=len(choice.columns),
            most=MOST_FITTED_COLUMNS,
        )


def wanted_rows(table: Table, choice: Choice) -> Array:
    used = table.is_data & choice.all_filters.mask(table)
    used[choice.left_out.rows] = False
    if not used.any():
        raise UserError("Every row is left out.")
    return used


def _check_amounts(table: Table, choice: Choice, used: Array) -> None:
    if not (name := choice.amounts):
        return
    if choice.counts and choice.weights:
        raise UserError("Rows can have counts or weights, but not both.")
    amounts = np.nan_to_num(table.numbers(name))
    is_wrong = (amounts < 0) | (amounts > 1e12)
    if (bounds := table.column(name).bounds) is not None:
        is_wrong |= ~np.isnan(bounds[0])
    if (wrong := np.flatnonzero(used & is_wrong)).size:
        raise UserError(
            "Counts and weights must be numbers from 0 to a million million, but row {row} of {name} holds {value}.",
            name=name,
            row=table.first_row + int(wrong[0]),
            value=table.cell(name, int(wrong[0])),
        )
    if choice.counts and (wrong := np.flatnonzero(used & (amounts % 1 != 0))).size:
        raise FixableError(
            "Counts must be whole numbers, but row {row} of {name} holds {value:g}. Weights need not be.",
            Fix(Message("Use them as weights"), choice={"counts": None, "weights": name}),
            name=name,
            row=table.first_row + int(wrong[0]),
            value=amounts[wrong[0]],
        )


def _counts(table: Table, choice: Choice, fitted: Array, rows: Array) -> Array | None:
    """Of these rows. Weights are scaled so that those of the `fitted` rows add up to Kish's effective number."""
    if not choice.amounts:
        return None
    amounts = table.numbers(choice.amounts)
    if choice.counts:
        return amounts[rows]
    largest = amounts[fitted].max(initial=0) or 1
    own = amounts[fitted] / largest
    return amounts[rows] / largest * own.sum() / (own @ own or 1)


def _rows_in_use(table: Table, choice: Choice) -> tuple[tuple[ApartGroup, ...], Array]:
    """The groups that are set apart, and a mask of the other rows that count."""
    used = wanted_rows(table, choice)
    if choice.amounts:
        used &= table.numbers(choice.amounts) > 0
    return set_apart(table, choice.rules, used)


def _check_limits(choice: Choice) -> None:
    uppers = dict(choice.rules.upper_limits)
    for name, lower in choice.rules.lower_limits:
        if lower >= uppers.get(name, np.inf):
            raise UserError("The lower limit of {name} must be below its upper limit.", name=name)
