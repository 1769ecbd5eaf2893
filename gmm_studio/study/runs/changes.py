"""What is different after an analysis has been repeated on a newer table."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gmm_studio.data.matching import matching_rows
from gmm_studio.data.table import Table
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Slot


@dataclass(frozen=True)
class GroupFigures:
    """One group of one fit, or its share in one level."""

    where: str  # the column and the level, where there are several
    group: str
    share: float
    centre: float | None  # its median in the first column, in that column's units


class Outline(NamedTuple):
    """What one fit's model was."""

    where: str
    k: int
    covariance: str
    heavy_tails: bool
    background: bool
    scaled: tuple[str, ...]  # the columns that were not fitted as recorded


@dataclass(frozen=True)
class Changes:
    """A row whose cells were edited counts as removed and as added."""

    rows_before: int
    added: int
    removed: int
    before: tuple[GroupFigures, ...]
    models_before: tuple[Outline, ...] = ()


def estimates_of(fitted: list[tuple[Slot, Run]]) -> tuple[GroupFigures, ...]:
    found = []
    for slot, run in fitted:
        centres = run.prepared.original(run.grouped.quantiles(0, np.array([0.5]))[:, 0]).tolist()
        found += [
            GroupFigures(slot.title, *figures) for figures in zip(run.names, run.grouped.shares.tolist(), centres)
        ]
        for place, level in enumerate(run.prepared.conditions.levels):
            where = Slot(slot.column, level).title
            found += [
                GroupFigures(where, *figures, None)
                for figures in zip(run.names, run.summary.level_shares.values[place].tolist())
            ]
    return tuple(found)


def outlines_of(fitted: list[tuple[Slot, Run]]) -> tuple[Outline, ...]:
    found = []
    for slot, run in fitted:
        model = run.fit.model
        scaled = tuple(name for name, transform in zip(run.prepared.columns, run.prepared.transforms) if transform)
        found.append(Outline(slot.title, model.k, model.family.code, model.heavy_tails, model.background, scaled))
    return tuple(found)


def changes_between(old: Table, new: Table, fitted: list[tuple[Slot, Run]]) -> Changes:
    kept = int((matching_rows(old, np.flatnonzero(old.is_data), new) >= 0).sum())
    return Changes(
        old.data_rows, max(new.data_rows - kept, 0), old.data_rows - kept, estimates_of(fitted), outlines_of(fitted)
    )
