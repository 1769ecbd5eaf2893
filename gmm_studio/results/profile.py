"""Every group's centre in every column at once, and names that follow from them."""

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import mark, tr
from gmm_studio.results.blocks import Listing
from gmm_studio.results.precision import as_places
from gmm_studio.study.runs.run import Run

DEEPEST = 1.6  # overall SDs, at which the heat map's colour is full
NOTABLE = 0.4  # overall SDs; a group this far from the middle is high or low
MOST_IN_A_NAME = 2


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
