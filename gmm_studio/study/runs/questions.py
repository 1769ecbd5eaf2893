"""What is asked of a fit: the rows on each side of a threshold, the groups on outcomes, and what predicts them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.kinds import is_named_like_an_id_or_date
from gmm_studio.data.table import Column, Kind, Table
from gmm_studio.messages import UserError
from gmm_studio.mixture import Comparison, Fit, Partition, Regression
from gmm_studio.stats import Z_95, effective_rows, wilson_interval
from gmm_studio.study.preparation.covariates import (
    Covariate,
    are_controls,
    covariates_of,
    entries_of,
    filled_rows,
    has_levels,
    levels_among,
    spans_of,
)
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.recipe.cells import CellRules
from gmm_studio.study.recipe.settings import NO_QUESTIONS, CutoffRule, Questions
from gmm_studio.study.runs.groups import partition_of
from gmm_studio.study.runs.run import Run
from gmm_studio.work import finish

MOST_CATEGORIES = 20
MAY_BE_MEASURED = "name", "survey", "clock", "rising"  # such as a month, or the time that a survey took
USUAL_SPREADS = 0.1, 1_000
ROWS_PER_COEFFICIENT = 3


@dataclass(frozen=True)
class Prevalence:
    """Of one level, or of all. Controls are not counted."""

    level: str | None
    rows: float  # those that are known to be on one side
    above: float
    unclear: float  # intervals that reach across the threshold
    effective: float  # the unweighted rows that would give the share as exactly

    @property
    def share(self) -> float:
        return self.above / self.rows if self.rows else np.nan

    @property
    def limits(self) -> Array:
        """(2): its 95% interval."""
        return wilson_interval(self.share, self.effective)


@dataclass(frozen=True, eq=False)
class Threshold:
    """Its value is in the column's own units."""

    run: Run
    rule: CutoffRule
    value: float

    @property
    def place(self) -> float | None:
        """On the fitted scale, if that reaches it."""
        transform = self.run.prepared.transforms[0]
        return None if transform.needs_positive and self.value <= 0 else float(transform.forward(self.value))

    @cached_property
    def sides(self) -> tuple[Array, Array, Array]:
        """The labelled rows (N), ascending; whether each is above (N); and whether that is known (N)."""
        prepared = self.run.prepared
        data = self.run.adjusted
        values = data.recorded[0]
        above = values > self.value
        known = np.ones(data.rows, bool)
        if data.bounds is not None:
            low, high = data.bounds[:, 0]
            above = np.where(data.is_interval[0], low >= self.value, above)
            known = ~((low < self.value) & (high > self.value))
        rows = np.concatenate([prepared.rows, *(group.rows for group in prepared.apart)])
        apart = [np.full(len(group.rows), group.value > self.value) for group in prepared.apart]
        order = np.argsort(rows, kind="stable")
        return (
            rows[order],
            np.concatenate([above, *apart])[order],
            np.append(known, np.ones(len(rows) - data.rows, bool))[order],
        )

    @cached_property
    def prevalences(self) -> list[Prevalence]:
        """Each level's, if the rows are split, and last that of all."""
        prepared = self.run.prepared
        counted = ~are_controls(prepared.table, prepared.choice, self.sides[0])
        rows, above, known = (side[counted] for side in self.sides)
        counts = prepared.counts_of(rows)

        def prevalence(level: str | None, own: Array) -> Prevalence:
            sure = own & known
            total = effective = float(counts[sure].sum())
            if prepared.choice.weights and total:
                sides = np.stack([above[sure], ~above[sure]]).astype(float)
                effective = float(effective_rows(sides, counts[sure], np.zeros(sure.sum(), int), 1)[0])
            return Prevalence(
                level, total, float(counts[sure & above].sum()), float(counts[own & ~known].sum()), effective
            )

        found = []
        if prepared.choice.by:
            levels, codes = levels_among(prepared.table, prepared.choice.by, rows)
            found = [prevalence(level, codes == place) for place, level in enumerate(levels)]
        return [*found, prevalence(None, np.ones(len(rows), bool))]


def threshold_of(run: Run, questions: Questions) -> Threshold | None:
    """None if none is asked for, or the fit has several columns. Raises UserError if its rule gives no value."""
    rule = questions.rule_for(run.prepared.columns[0]) if run.mixture.d == 1 else None
    return _threshold(run, rule) if rule else None


@lru_cache(maxsize=1)
def _threshold(run: Run, rule: CutoffRule) -> Threshold:
    if run.prepared.visits:
        raise UserError("A threshold is for single values, and these are subjects with several.")
    if run.fit.model.own_slopes:
        raise UserError("A threshold cannot be set while each group has a line of its own.")
    if rule.kind == "value":
        return Threshold(run, rule, rule.number)
    lowest = run.grouped.centres[:, 0].argmin()
    if rule.kind != "sd":
        place = run.grouped.quantiles(0, np.array([rule.number]))[lowest, 0]
    elif np.isfinite(deviation := run.grouped.deviations[lowest, 0]):
        place = run.grouped.centres[lowest, 0] + rule.number * deviation
    else:
        raise UserError("These tails are so heavy that the group has no SD. Set the threshold by its specificity.")
    if not run.prepared.transforms[0].reaches(place):
        raise UserError("That rule puts the threshold past every value that the fitted scale can have.")
    return Threshold(run, rule, float(run.prepared.original(place)))


def usable_threshold(run: Run | None, questions: Questions) -> Threshold | None:
    """For plots and labels. The threshold's own card says why there is none."""
    try:
        return threshold_of(run, questions) if run and run.finished else None
    except UserError:
        return None


@dataclass(frozen=True, eq=False)
class Outcome:
    """One column's comparison. With no categories it is of numbers."""

    name: str
    comparison: Comparison
    categories: list[str]
    of_numbers: Comparison | None  # the means, which answers that are written as numbers have too


def could_be_outcome(column: Column) -> bool:
    if column.reason == "user":
        return column.kind not in (Kind.ID, Kind.DATE)
    is_plainly_none = column.kind in (Kind.ID, Kind.DATE) and column.reason not in MAY_BE_MEASURED
    return not is_plainly_none and not is_named_like_an_id_or_date(column.name)


def has_means(column: Column) -> bool:
    return column.values is not None and column.kind not in (Kind.ANSWER, Kind.CLASSES)


def check_outcome(table: Table, name: str, questions: Questions, rules: CellRules) -> None:
    column = questions.column(table, name)
    if not could_be_outcome(column):
        raise UserError("{name} holds ids or dates, which the groups cannot be compared on.", name=name)
    if has_means(column) and rules.has_limits(table, name):
        raise UserError("{name} has cells that are limits, which have no mean.", name=name)
    is_varied = table.count_different(name, 10_000) > 2 * MOST_CATEGORIES
    if not has_means(column) and (is_varied or len(table.levels(name)[0]) > MOST_CATEGORIES):
        raise UserError(
            "{name} has over {most} different values, too many to compare on.", name=name, most=MOST_CATEGORIES
        )


def outcome_of(run: Run, name: str, questions: Questions = NO_QUESTIONS) -> Outcome:
    """Raises UserError, with the reason, if the groups cannot be compared on it."""
    prepared = run.prepared
    table = prepared.table
    groups = len(run.groups)
    rules = prepared.choice.rules
    check_outcome(table, name, questions, rules)
    prepared.check_one_value_each(name)
    if groups < 2:
        raise UserError("There is only one group, so there is nothing to compare on {name}.", name=name)
    weights = run.labels.sums.bch_weights
    if weights is None:
        raise UserError("The labels are too uncertain for the groups to be compared on {name}.", name=name)
    labels = run.labels.winners
    counts = prepared.data.row_counts
    weighted = prepared.data.stats.weighted
    categories: list[str] = []
    of_numbers = None
    if table.column(name).values is not None:
        values = rules.numbers(table, name)[prepared.rows]
        filled = ~np.isnan(values)
        of_numbers = Comparison.of_numbers(weights, groups, labels[filled], values[filled], counts[filled], weighted)
    if has_means(questions.column(table, name)):
        comparison = of_numbers
    else:
        filled = filled_rows(table, rules, name, as_levels=True)[prepared.rows]
        categories, codes = levels_among(table, name, prepared.rows[filled])
        comparison = Comparison.of_categories(weights, groups, labels[filled], codes, counts[filled], weighted)
    if comparison is None:
        raise UserError("Some group has too few values of {name}, or they are all the same.", name=name)
    return Outcome(name, comparison, categories, of_numbers)


@dataclass(frozen=True, eq=False)
class Effect:
    """One predictor's, with the others held equal. A level's odds are against those of the first level."""

    covariate: Covariate
    span: slice  # of its entries in the design
    odds_ratios: Array  # (entries, G)
    limits: Array  # (entries, G, 2)
    statistic: float
    freedom: int
    p_value: float
    step: float  # of a number: the rise that the odds ratios are for, which is 1 unless its units are extreme
    is_unbounded: bool  # it parts some groups perfectly, so none of the figures means anything


@dataclass(frozen=True, eq=False)
class Prediction:
    """Of the rows that have every predictor. Controls are left out."""

    regression: Regression
    covariates: list[Covariate]
    entries: Array  # (P, N), centred
    counts: Array  # (N)
    left_out: tuple[str, ...] = ()  # each parts the groups by itself, and would leave nothing for the rest to explain

    def effects(self, reference: int) -> list[Effect]:
        regression = self.regression
        logs, errors = (array.T for array in regression.against(reference))
        found = []
        for covariate, span in zip(self.covariates, spans_of(self.covariates, first=1)):
            step = 1.0 if covariate.levels else _step_for(self.entries[span.start - 1].std())
            reach = Z_95 * errors[span, :, None] * [-1, 1]
            with np.errstate(over="ignore"):  # only those of an unbounded one, which are not shown
                ratios, limits = np.exp(step * logs[span]), np.exp(step * (logs[span, :, None] + reach))
            is_unbounded = bool(regression.is_unbounded[span].any())
            found.append(Effect(covariate, span, ratios, limits, *regression.wald(span), step, is_unbounded))
        return found


def _step_for(spread: float) -> float:
    """A power of ten. An odds ratio for a unit far from the predictor's SD would be astronomical, or 1.000."""
    return 1.0 if USUAL_SPREADS[0] <= spread <= USUAL_SPREADS[1] else 10.0 ** math.floor(math.log10(spread))


def reference_in(run: Run, questions: Questions) -> int:
    """The place of the group that the odds are against."""
    return questions.reference - 1 if questions.reference <= len(run.groups) else 0


def prediction_of(run: Run, questions: Questions) -> Prediction:
    """Raises UserError, with the reason, if there is none."""
    if len(run.groups) < 2:
        raise UserError("There is only one group, so there is nothing to predict.")
    if run.origin.applied:
        raise UserError("Predictors need groups that were fitted to these rows, and not a saved model's.")
    asked = Questions(predictors=questions.predictors, kinds=questions.kinds)
    return _prediction(run.prepared, run.fit, partition_of(run.groups), asked)


@lru_cache(maxsize=2)
def _prediction(prepared: Prepared, fit: Fit, partition: Partition, questions: Questions) -> Prediction:
    table = prepared.table
    rules = prepared.choice.rules
    columns = [questions.column(table, name) for name in questions.predictors]
    is_usable = ~fit.data.strata.is_anchored if fit.data.strata else np.ones(fit.data.rows, bool)
    for column in columns:
        prepared.check_one_value_each(column.name)
        is_usable &= filled_rows(table, rules, column.name, has_levels(column))[prepared.rows]
    places = np.flatnonzero(is_usable)
    rows = prepared.rows[places]
    counts = fit.data.row_counts[places]
    too_few = UserError("Too few rows have all of {names} to predict from.", names=", ".join(questions.predictors))
    if not len(rows):
        raise too_few
    covariates = covariates_of(table, rules, columns, rows, counts)
    entries = entries_of(covariates, table, rules, rows)
    if counts.sum() < ROWS_PER_COEFFICIENT * (len(entries) + 1) * (len(partition) - 1):
        raise too_few
    prediction = Prediction(finish(Regression.of(fit, partition, places, entries)), covariates, entries, counts)

    def of_only(names: Iterable[str]) -> Prediction:
        return _prediction(prepared, fit, partition, replace(questions, predictors=tuple(names)))

    blamed = [effect.covariate.name for effect in prediction.effects(0) if effect.is_unbounded]
    guilty = tuple(name for name in blamed if len(blamed) > 1 and of_only([name]).effects(0)[0].is_unbounded)
    if 0 < len(guilty) < len(blamed):
        return replace(of_only(name for name in questions.predictors if name not in guilty), left_out=guilty)
    return prediction
