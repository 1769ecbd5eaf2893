"""The tables of the groups, as papers give them, and the names that follow from those."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import listed, mark, number, tr
from gmm_studio.results.blocks import (
    NO_BREAK,
    Listing,
    Show,
    as_percentiles,
    as_places,
    as_shares,
    as_spreads,
    estimates,
    span,
)
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.summary import Estimate, Summary

LEAST_SHOWN = 0.001  # a new table may well have none of a group, which needs no more decimals
MOST_CORRELATIONS = 6
INDENT = NO_BREAK * 4
DEEPEST = 1.6  # overall SDs, at which the heat map's colour is full
NOTABLE = 0.4  # overall SDs; a group this far from the middle is high or low
MOST_IN_A_NAME = 2


@dataclass(frozen=True)
class Statistic:
    """One figure of every group, in one column."""

    title: str
    show: Show
    figures: Estimate

    @property
    def cells(self) -> list[str]:
        return [*map(self.show, self.figures.values)]

    @property
    def brackets(self) -> list[str]:
        return [
            tr("held") if is_held else "–" if np.isnan([value, *pair]).any() else span(*map(self.show, pair))
            for value, pair, is_held in self.figures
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
    summary = run.summary
    columns = enumerate(run.prepared.columns)
    if names := [name for column, name in columns if not summary.has_moments(column) and summary.stops_at_zero(column)]:
        yield tr(
            "The model reaches below 0 in {names}, where no value lies, so ranges are cut there.", names=listed(names)
        )
    if len(_pairs(run)) > MOST_CORRELATIONS:
        yield tr("The {count} strongest correlations are listed.", count=MOST_CORRELATIONS)
    if _pairs(run) and any(run.prepared.transforms):
        yield tr("Correlations are on the fitted scales.")


def whole_share_cells(run: Run) -> list[str]:
    """Of each group, any background, and any group that is set apart."""
    shares = run.summary.whole_shares
    return estimates(as_shares(shares.values.clip(LEAST_SHOWN)), shares)


def _sizes(run: Run) -> Iterator[list[str]]:
    prepared = run.prepared
    total = as_shares(run.summary.share_values)(1)
    if prepared.apart:
        yield [tr("Share of all rows"), *whole_share_cells(run), total]
    title = tr("Share of the fitted rows") if prepared.apart else tr("Share")
    yield [title, *_shares(run), *[""] * len(prepared.apart), total]
    counts = [f"{size:,.0f}" for size in (*run.summary.whole_sizes, prepared.whole)]
    if run.summary.is_identified:
        yield [tr("Effective rows") if prepared.choice.weights else prepared.units, *counts]
    if run.origin.applied:
        yield [tr("Share in the saved model"), *map(as_shares(run.grouped.shares), run.grouped.shares)]
    if stabilities := run.group_stabilities:
        yield [tr("Stability"), *(f"{stability:.2f}" for stability in stabilities)]
    if run.grouped.has_joins:
        yield [tr("Components"), *(str(len(group.components)) for group in run.groups)]


def _shares(run: Run) -> list[str]:
    shares = run.summary.shares
    show = as_shares(shares.values.clip(LEAST_SHOWN if run.origin.applied else 0))
    return estimates(show, shares) if run.grouped.classes > 1 else [*map(show, shares.values)]


def _rows_together(run: Run, column: int) -> Iterator[list[str]]:
    """The centre with its spread in brackets, and under that any intervals."""
    centre, *others = statistics = statistics_of(run.summary, column)
    spreads = [span(*cells) if len(cells) > 1 else cells[0] for cells in zip(*(other.cells for other in others))]
    title = tr(
        "{name}, {centre} ({spread})",
        name=run.prepared.columns[column],
        centre=centre.title,
        spread=others[0].title if len(others) == 1 else tr("middle 95%"),
    )
    cells = [f"{cell} ({spread.replace(' ', NO_BREAK)})" for cell, spread in zip(centre.cells, spreads)]
    yield [title, *np.where(np.isnan(centre.figures.values), tr("past the limit"), cells).tolist()]
    for statistic in statistics:
        if statistic.figures.limits is not None and not np.isnan(statistic.figures.limits).all():
            yield [INDENT + tr("95% interval of the {statistic}", statistic=statistic.title), *statistic.brackets]


def _rows_apart(run: Run, column: int) -> Iterator[list[str]]:
    for statistic in statistics_of(run.summary, column):
        yield [f"{run.prepared.columns[column]}, {statistic.title}", *estimates(statistic.show, statistic.figures)]


def statistics_of(summary: Summary, column: int, has_moments: bool | None = None) -> list[Statistic]:
    """The mean and the SD, which of a logged column are geometric; or else the median and the ends of the range."""
    prepared = summary.prepared
    if not (summary.has_moments(column) if has_moments is None else has_moments):
        show = as_percentiles(summary, column)
        low, medians, high = summary.percentiles(column)
        titles = {tr("median"): medians, tr("2.5th percentile"): low, tr("97.5th percentile"): high}
        return [Statistic(title, show, figures) for title, figures in titles.items()]
    means, spreads = summary.moments(column)
    widths = summary.grouped.summary.spreads[:, column]
    show = as_places(prepared, column, summary.grouped.centres[:, column], widths)
    if prepared.transforms[column]:
        return [
            Statistic(tr("geometric mean"), show, means),
            Statistic(tr("geometric SD"), _as_factors(widths), spreads),
        ]
    return [Statistic(tr("mean"), show, means), Statistic(tr("SD"), as_spreads(prepared, column, widths), spreads)]


def _as_factors(spreads: Array) -> Show:
    least = max(float(np.expm1(spreads.min())), 0.01)
    return lambda spread: number(float(np.exp(min(spread, 700))), least)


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
        own = run.summary.withheld(run.summary.withheld(correlations[:, i, j], i), j)
        if is_shared:
            title, own = tr("{figure}, in every group", figure=title), np.fmax.reduce(own, keepdims=True)
        yield [title, *("–" if np.isnan(value) else f"{value:z.2f}" for value in own)]


def _centres(run: Run) -> Array:
    """(G, D): medians on the fitted scales, which for single components are their means."""
    return np.column_stack([run.grouped.quantiles(column, np.array([0.5])) for column in range(run.mixture.d)])


def standard_scores(run: Run) -> Array:
    """(G, D)."""
    whole = run.mixture.plain.pooled()
    return (_centres(run) - whole.means) / whole.spreads


def heat_map(run: Run) -> Listing:
    rows = []
    for column, (name, centres) in enumerate(zip(run.prepared.columns, _centres(run).T)):
        show = as_places(run.prepared, column, centres, run.grouped.summary.spreads[:, column])
        rows.append([name, *map(show, run.summary.medians(column).values)])
    are_means = not run.grouped.has_joins and not any(run.prepared.transforms)
    shades = [[0.0, *row] for row in (standard_scores(run).T / DEEPEST).clip(-1, 1).tolist()]
    return Listing([tr("Mean") if are_means else tr("Median"), *run.names], rows, shades=shades)


def suggested_names(run: Run) -> list[str]:
    """By the columns in which each group stands out most. A number tells apart groups that would get one name."""
    names = []
    for scores in standard_scores(run):
        notable = [column for column in np.argsort(-np.abs(scores))[:MOST_IN_A_NAME] if abs(scores[column]) > NOTABLE]
        parts = [
            tr(mark("high {name}") if scores[column] > 0 else mark("low {name}"), name=run.prepared.columns[column])
            for column in sorted(notable)
        ]
        names.append(tr(", ").join(parts) or tr("average"))
    return [name if names.count(name) == 1 else f"{name} {place + 1}" for place, name in enumerate(names)]
