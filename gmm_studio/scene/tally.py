"""Counts at the playhead: rows in each group, rows in dispute, and agreement with known groups."""

from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture import GroupedMixture
from gmm_studio.scene.playhead import Snapshot
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.stats import Agreement
from gmm_studio.study.runs.groups import partition_of
from gmm_studio.study.study import against
from gmm_studio.work import finish

SAMPLE_VALUES = 40_000


@dataclass(frozen=True, eq=False)
class Tally:
    """The result panel's numbers at one step."""

    sizes: Array  # (C)
    disputed: float | None
    em: Agreement | None
    kmeans: Agreement | None
    estimated: bool  # from a sample, to keep up with the playhead


def tally(request: PlotRequest, snapshot: Snapshot, truth: str | None) -> Tally:
    prepared = request.projections.prepared
    data = prepared.data
    run = request.run
    grouped = GroupedMixture(snapshot.step.mixture, partition_of(request.groups))
    stride = 1 if request.exact else max(1, data.rows * len(prepared.choice.modelled) // SAMPLE_VALUES)
    some = slice(None, None, stride)
    rows = data.take(some)
    counts = rows.row_counts * (data.total / rows.total)
    if run and run.finished and grouped.mixture is run.mixture:
        winners = run.labels.winners[some]
    else:
        winners = finish(grouped.classify(rows)).winners
    kmeans = snapshot.kmeans.assigning if snapshot.kmeans else None
    seen = prepared.for_kmeans
    clusters = None if kmeans is None else kmeans.clusters(seen.values[:, some], seen.stats.unit)

    def scored(labels: Array | None) -> Agreement | None:
        if truth is None or labels is None or prepared.varies_within_subjects(truth):
            return None
        return against(prepared, truth, labels, grouped.classes, stride)

    disputed = None if clusters is None else float(counts[clusters != winners].sum())
    return Tally(np.bincount(winners, counts, grouped.classes), disputed, scored(winners), scored(clusters), stride > 1)
