"""A threshold on one column, and the rows on each side of it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import UserError
from gmm_studio.stats.proportions import effective_rows, wilson_interval
from gmm_studio.study.preparation.covariates import are_controls, levels_among
from gmm_studio.study.recipe.questions import CutoffRule, Questions
from gmm_studio.study.runs.run import Run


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
