"""Counts at the playhead: rows in each component, rows in dispute, and agreement with known groups."""

from dataclasses import dataclass

import numpy as np

from gmm_studio.messages import finish
from gmm_studio.mixture.agreement import Agreement, agreement, cross_table
from gmm_studio.mixture.density import label
from gmm_studio.mixture.kmeans import nearest_centres
from gmm_studio.mixture.model import Array
from gmm_studio.scene.playhead import Snapshot
from gmm_studio.study.preparation import Prepared
from gmm_studio.study.run import Run
from gmm_studio.study.study import known_groups

SAMPLE_VALUES = 40_000


@dataclass(frozen=True, eq=False)
class Tally:
    sizes: Array
    disputed: float | None
    em: Agreement | None
    kmeans: Agreement | None
    estimated: bool


def tally(prepared: Prepared, run: Run | None, snapshot: Snapshot, truth: str | None, exact: bool) -> Tally:
    data = prepared.data
    mixture = snapshot.step.mixture
    stride = 1 if exact else max(1, data.rows * data.d // SAMPLE_VALUES)
    values = data.values[:, ::stride]
    weights = data.weights[::stride]
    weights = weights * (data.total / weights.sum())
    if run and run.labels and mixture is run.fit:
        winners = run.labels.winners[::stride]
    else:
        winners = finish(label(mixture, values)).winners
    clusters = None if snapshot.assigning is None else nearest_centres(snapshot.assigning, values, data.scales.unit)

    def scored(labels: Array | None) -> Agreement | None:
        if truth is None or labels is None:
            return None
        levels, codes = known_groups(prepared.table, truth)
        return agreement(cross_table(codes[prepared.rows[::stride]], labels, (len(levels), mixture.k), weights))

    disputed = None if clusters is None else float(weights[clusters != winners].sum())
    return Tally(np.bincount(winners, weights, mixture.k), disputed, scored(winners), scored(clusters), stride > 1)
