"""The table of the groups, as papers give it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import listed, number, tr
from gmm_studio.mixture import Scale
from gmm_studio.results.blocks import Listing
from gmm_studio.results.precision import (
    NO_BREAK,
    Show,
    as_places,
    as_shares,
    as_spreads,
    estimate,
    shown_quantiles,
    span,
)
from gmm_studio.study.runs.run import Run

LEAST_SHOWN = 0.001  # a new table may well have none of a group, which needs no more decimals
MOST_CORRELATIONS = 6
INDENT = NO_BREAK * 4


@dataclass(frozen=True)
class Statistic:
    """One figure of every group, in one column."""

    title: str
    show: Show
    values: Array  # (G)
    limits: Array | None  # (G, 2)
    held: list[bool]

    @property
    def cells(self) -> list[str]:
        return [*map(self.show, self.values)]

    @property
    def brackets(self) -> list[str]:
        assert self.limits is not None
        return [
            tr("held") if held else "–" if np.isnan([value, *pair]).any() else span(*map(self.show, pair))
            for value, pair, held in zip(self.values, self.limits, self.held)
        ]


def parameters(run: Run, one_number_a_cell: bool = False) -> Listing:
    """One column for each group, one for the background, and one for the total."""
    rows = [*_sizes(run)]
    for column in range(run.mixture.d):
        rows += (_rows_apart if one_number_a_cell else _rows_together)(run, column)
    rows += _correlations(run)
    headings = [tr("Group"), *run.class_names, *[tr("Total")] * (len(run.class_names) > 1)]
    return Listing(headings, [(row + [""] * len(headings))[: len(headings)] for row in rows])


def parameter_notes(run: Run) -> Iterator[str]:
    if run.prepared.choice.errors:
        yield tr("The SDs are the groups' own, with the measurement errors taken out.")
    if run.prepared.visits:
        yield tr("The SDs are between subjects, with the scatter of their rows taken out.")
    if time := run.prepared.choice.time:
        yield tr("A level is that at {name} = {centre}.", name=time, centre=number(run.prepared.design.time_centre))
    if run.prepared.design.adjusters:
        yield tr("The values are adjusted to the average of {names}.", names=listed(run.prepared.choice.adjust))
    if len(_pairs(run)) > MOST_CORRELATIONS:
        yield tr("The {count} strongest correlations are listed.", count=MOST_CORRELATIONS)
    if _pairs(run) and any(run.prepared.transforms):
        yield tr("Correlations are on the fitted scales.")


def has_moments(run: Run, column: int) -> bool:
    """Whether a mean and an SD describe each group in this column, or in its logarithm."""
    is_normal = run.mixture.tails is None and not run.grouped.has_joins
    return is_normal and run.prepared.transforms[column].kind in (Scale.NONE, Scale.LOG)


def whole_share_cells(run: Run) -> list[str]:
    """Of each group, any background, and any group that is set apart."""
    shares = run.whole_shares
    limits = [None] * len(shares) if run.whole_limits is None else run.whole_limits
    return [*map(partial(estimate, as_shares(shares.clip(LEAST_SHOWN))), shares, limits)]


def _sizes(run: Run) -> Iterator[list[str]]:
    prepared = run.prepared
    total = as_shares(run.shares)(1)
    if prepared.apart:
        yield [tr("Share of all rows"), *whole_share_cells(run), total]
    title = tr("Share of the fitted rows") if prepared.apart else tr("Share")
    yield [title, *_shares(run), *[""] * len(prepared.apart), total]
    counts = [f"{size:,.0f}" for size in (*run.sizes, *prepared.apart_sizes, prepared.whole)]
    if run.is_identified:
        yield [tr("Effective rows") if prepared.choice.weights else prepared.units, *counts]
    if run.origin.applied:
        yield [tr("Share in the saved model"), *map(as_shares(run.grouped.shares), run.grouped.shares)]
    if stabilities := run.group_stabilities:
        yield [tr("Stability"), *(f"{stability:.2f}" for stability in stabilities)]
    if run.grouped.has_joins:
        yield [tr("Components"), *(str(len(group.components)) for group in run.groups)]


def _shares(run: Run) -> list[str]:
    model = run.fit.model
    shares = run.shares
    limits = run.share_limits
    show = as_shares(shares.clip(LEAST_SHOWN if run.origin.applied else 0))
    if limits is None or len(shares) == 1:
        return [*map(show, shares)]
    held = [set(group.components) <= model.holds.weights for group in run.groups] + [model.holds.background]
    return [
        estimate(show, share, pair, is_held or not model.free_weights)
        for share, pair, is_held in zip(shares, limits, held)
    ]


def _rows_together(run: Run, column: int) -> Iterator[list[str]]:
    """The centre with its spread in brackets, and under that any intervals."""
    centre, *others = statistics = _statistics(run, column)
    spreads = [span(*cells) if len(cells) > 1 else cells[0] for cells in zip(*(other.cells for other in others))]
    title = tr(
        "{name}, {centre} ({spread})",
        name=run.prepared.columns[column],
        centre=centre.title,
        spread=others[0].title if len(others) == 1 else tr("middle 95%"),
    )
    cells = [f"{cell} ({spread.replace(' ', NO_BREAK)})" for cell, spread in zip(centre.cells, spreads)]
    yield [title, *np.where(np.isnan(centre.values), tr("past the limit"), cells).tolist()]
    for statistic in statistics:
        if statistic.limits is not None:
            yield [INDENT + tr("95% interval of the {statistic}", statistic=statistic.title), *statistic.brackets]


def _rows_apart(run: Run, column: int) -> Iterator[list[str]]:
    for statistic in _statistics(run, column):
        limits = [None] * len(statistic.values) if statistic.limits is None else statistic.limits
        cells = map(partial(estimate, statistic.show), statistic.values, limits, statistic.held)
        yield [f"{run.prepared.columns[column]}, {statistic.title}", *cells]


def _statistics(run: Run, column: int) -> list[Statistic]:
    found = _moments(run, column) if has_moments(run, column) else _median_and_range(run, column)
    return [replace(statistic, values=run.withheld(statistic.values, column)) for statistic in found]


def _moments(run: Run, column: int) -> list[Statistic]:
    """Of groups that are one normal component each. Of a logged column they are geometric."""
    intervals = run.intervals
    holds = run.fit.model.holds
    components = run.published_components
    means = run.mixture.means[components, column]
    spreads = run.mixture.spreads[components, column]
    is_logged = bool(run.prepared.transforms[column])
    mean = Statistic(
        tr("geometric mean") if is_logged else tr("mean"),
        as_places(run.prepared, column, means, spreads),
        means,
        intervals.means[components, column] if intervals else None,
        [component in holds.means for component in components],
    )
    spread = Statistic(
        tr("geometric SD") if is_logged else tr("SD"),
        _as_factors(spreads) if is_logged else as_spreads(run.prepared, column, spreads),
        spreads,
        intervals.spreads[components, column] if intervals else None,
        [component in holds.spreads for component in components],
    )
    return [mean, spread]


def _as_factors(spreads: Array) -> Show:
    least = max(float(np.expm1(spreads.min())), 0.01)
    return lambda spread: number(float(np.exp(min(spread, 700))), least)


def _median_and_range(run: Run, column: int) -> list[Statistic]:
    """These mean the same on any scale and for any shape, as a mean and a spread do not."""
    show, quantiles = shown_quantiles(run.prepared, run.grouped, column)
    limits = run.intervals.quantiles if run.intervals else None
    held = [len(group.components) == 1 and group.components[0] in run.fit.model.holds.means for group in run.groups]
    return [
        Statistic(
            title,
            show,
            quantiles[:, level],
            None if limits is None else limits[run.order, column, level],
            [is_held and level == 1 for is_held in held],
        )
        for level, title in ((1, tr("median")), (0, tr("2.5th percentile")), (2, tr("97.5th percentile")))
    ]


def _pairs(run: Run) -> list[tuple[int, int]]:
    """A shape that allows no correlation within a component has none to report."""
    return [] if run.family.is_upright and not run.grouped.has_joins else [*combinations(range(run.mixture.d), 2)]


def _correlations(run: Run) -> Iterator[list[str]]:
    summary = run.grouped.summary
    correlations = summary.covariances / (summary.spreads[:, :, None] * summary.spreads[:, None])
    strengths = np.abs(correlations).max(0)
    names = run.prepared.columns
    is_shared = np.allclose(correlations, correlations[0]) and len(correlations) > 1
    for i, j in sorted(sorted(_pairs(run), key=lambda pair: -strengths[pair])[:MOST_CORRELATIONS]):
        title = tr("Correlation of {one} and {other}", one=names[i], other=names[j])
        own = run.withheld(run.withheld(correlations[:, i, j], i), j)
        if is_shared:
            title, own = tr("{figure}, in every group", figure=title), np.fmax.reduce(own, keepdims=True)
        yield [title, *("–" if np.isnan(value) else f"{value:z.2f}" for value in own)]
