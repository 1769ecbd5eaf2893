"""Every row of the source, unchanged and in order, with its labels."""

import io
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from gmm_studio.data.table import ReadOptions, Table
from gmm_studio.data.writing import Extended
from gmm_studio.export.workbook import write_workbook
from gmm_studio.files import format_of, replacing, write_whole
from gmm_studio.mixture.arrays import Array
from gmm_studio.mixture.grouped import GroupedMixture
from gmm_studio.mixture.observations import Observations
from gmm_studio.results.blocks import Listing
from gmm_studio.results.facts import facts
from gmm_studio.results.tables import parameters
from gmm_studio.study.cells import ApartGroup
from gmm_studio.study.run import Run
from gmm_studio.work import Work

FORMATS = (".csv", ".tsv", ".xlsx", ".parquet")
BACKGROUND_NAME = "background"  # in `cluster_name`, which scripts read, so it is not translated


@dataclass(frozen=True, eq=False)
class Labelling:
    """What is needed to label a table's rows, a stretch at a time."""

    table: Table
    rows: Array  # the table's row for each observation
    data: Observations
    grouped: GroupedMixture
    names: list[str] | None = None
    kmeans: Array | None = None
    notes: tuple[Listing, ...] = ()
    apart: tuple[ApartGroup, ...] = ()  # numbered after the fitted groups

    @staticmethod
    def of(run: Run, kmeans: bool = True) -> "Labelling":
        prepared = run.prepared
        names = run.names if run.has_names else None
        clusters = run.kmeans.labels if run.kmeans and kmeans else None
        notes = parameters(run), facts(run)
        return Labelling(
            prepared.table, prepared.rows, prepared.data, run.grouped, names, clusters, notes, prepared.apart
        )

    @cached_property
    def labelled_rows(self) -> Array:
        """Ascending."""
        return np.sort(np.concatenate([self.rows, *(group.rows for group in self.apart)])) if self.apart else self.rows

    @property
    def _words(self) -> list[str]:
        return [*(self.names or ()), *(group.name for group in self.apart), BACKGROUND_NAME]

    @property
    def headings(self) -> list[str]:
        """Of the new columns. If the source has one of them already it keeps it, and ours get a prefix."""
        names = ["cluster", *(f"p_{group + 1}" for group in range(self.grouped.count + len(self.apart)))]
        if self.grouped.has_background:
            names.append("p_background")
        if self.kmeans is not None:
            names.append("kmeans_cluster")
        if self.names:
            names.append("cluster_name")
        while any(column.name.lower() in names for column in self.table.columns):
            names = [f"gmm_{name}" for name in names]
        return names

    def _cells(self, stretch: slice) -> list[Array]:
        rows = self.labelled_rows[stretch]
        count = self.grouped.count
        members = np.array([np.isin(rows, group.rows) for group in self.apart], bool).reshape(
            len(self.apart), len(rows)
        )
        fitted = ~members.any(0)
        places = np.searchsorted(self.rows, rows[fitted])
        of_bells = np.zeros((self.grouped.classes, len(rows)))
        of_bells[:, fitted] = self.grouped.posterior(self.data.take(places))[0]
        responsibilities = np.concatenate([of_bells[:count], members, of_bells[count:]])
        winners = responsibilities.argmax(0)
        clusters = np.where(winners == count + len(self.apart), 0, winners + 1)
        columns = [clusters, *responsibilities.round(9)]
        if self.kmeans is not None:
            columns.append(clusters.copy())
            columns[-1][fitted] = self.kmeans[places] + 1
        if self.names:
            columns.append(np.array(self._words)[winners])
        return columns

    @property
    def extended(self) -> Extended:
        return Extended(self.table, self.headings, self.labelled_rows, self._cells, self._words if self.names else ())


def write_labels(labelling: Labelling, path: Path) -> Work[None]:
    kind = format_of(path, FORMATS)
    extended = labelling.extended
    if kind == ".parquet":
        yield from write_whole(path, (yield from extended.as_parquet()))
        return
    with replacing(path) as scratch:
        if kind == ".xlsx":
            yield from write_workbook(extended, labelling.notes, scratch)
        else:
            with scratch.open("wb") as file:
                # Without the mark Excel does not take a file for UTF-8. Plain ASCII is spared it, as it trips scripts.
                file.write(b"" if extended.is_ascii else "\ufeff".encode())
                yield from extended.write_text(
                    file, "\t" if kind == ".tsv" else _own_separator(labelling.table.reading)
                )
        yield None  # the last moment at which cancelling keeps the earlier file


def _own_separator(reading: ReadOptions) -> str:
    if reading.separator in (",", ";", "\t", "|"):
        return reading.separator
    return ";" if reading.decimal == "," else ","


def labels_as_text(labelling: Labelling) -> Work[str]:
    """With tabs, as spreadsheets expect of the clipboard."""
    text = io.BytesIO()
    yield from labelling.extended.write_text(text, "\t")
    return text.getvalue().decode()
