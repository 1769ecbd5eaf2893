"""Every row of the source, unchanged and in order, with its labels."""

import io
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.reading import table_of
from gmm_studio.data.table import ReadOptions
from gmm_studio.data.writing import Added, Extended
from gmm_studio.export.workbook import write_workbook
from gmm_studio.files import format_of, replacing, write_whole
from gmm_studio.messages import UserError
from gmm_studio.results.blocks import Listing
from gmm_studio.results.facts import facts
from gmm_studio.results.parameters import parameters
from gmm_studio.results.series import series_listing
from gmm_studio.study.recipe.settings import NO_QUESTIONS, Questions
from gmm_studio.study.runs.questions import usable_threshold
from gmm_studio.study.runs.run import Run
from gmm_studio.study.study import Study
from gmm_studio.study.view import View
from gmm_studio.work import Work

FORMATS = (".csv", ".tsv", ".xlsx", ".parquet")
BACKGROUND_NAME = "background"  # in `cluster_name`, which scripts read, so it is not translated


@dataclass(frozen=True, eq=False)
class Labelling:
    """A table with its new columns, and the tables that a workbook has on a second sheet."""

    extended: Extended
    notes: tuple[Listing, ...]

    @staticmethod
    def of(run: Run) -> "Labelling":
        return Labelling(Extended(run.prepared.table, _columns(run, True, NO_QUESTIONS, View.certainty)), _notes(run))

    @staticmethod
    def of_subjects(run: Run) -> "Labelling":
        """One line for each."""
        prepared = run.prepared
        if not (name := prepared.choice.subject):
            raise UserError("No column is the subject, so there are only rows to label.")
        table = table_of(
            prepared.table.name, {name: [prepared.table.cell(name, row) for row in prepared.rows.tolist()]}
        )
        lines = replace(prepared, table=table, rows=np.arange(table.rows), visits=None, of_rows=None)
        return Labelling(Extended(table, _columns(replace(run, prepared=lines), True, NO_QUESTIONS, 0)), _notes(run))

    @staticmethod
    def of_study(study: Study, certainty: float, kmeans: bool = True) -> "Labelling":
        """Levels that were fitted apart fill the same columns. Columns that were get their own, named after them."""
        assert study.run
        parts = []
        for slot, run in study.fitted:
            prefix = f"{slot.column}_" if slot.column else ""
            for part in _columns(run, kmeans and not study.several, study.questions, certainty):
                parts.append(replace(part, headings=[prefix + heading for heading in part.headings]))
        notes = (series_listing(study.several),) if study.several else _notes(study.run)
        return Labelling(Extended(study.table, parts), notes)


def _notes(run: Run) -> tuple[Listing, ...]:
    return parameters(run, one_number_a_cell=True), facts(run)


def _columns(run: Run, kmeans: bool, questions: Questions, certainty: float) -> list[Added]:
    """Groups that are set apart are numbered after the fitted ones."""
    if not run.summary.is_identified:
        raise UserError("The answers cannot determine this many groups, so there are no labels. Fit fewer groups.")
    prepared = run.prepared
    apart = prepared.apart
    headings = ["cluster", *(f"p_{group + 1}" for group in range(len(run.groups) + len(apart)))]
    if run.grouped.has_background:
        headings.append("p_background")
    clusters = run.kmeans.labels if run.kmeans and kmeans else None
    if clusters is not None:
        headings.append("kmeans_cluster")
    words = [*run.names, *(group.name for group in apart), BACKGROUND_NAME] if run.has_names else []
    if words:
        headings.append("cluster_name")
    rows = prepared.by_row.rows
    rows = np.sort(np.concatenate([rows, *(group.rows for group in apart)])) if apart else rows
    parts = [Added(headings, rows, partial(_cells, run, rows, clusters, words), words)]
    if threshold := usable_threshold(run, questions):
        rows, above, known = threshold.sides
        sides = above[known].astype(np.int8)
        parts.append(Added(["above_threshold"], rows[known], lambda stretch: [sides[stretch]]))
    if run.group_stabilities:
        inside = prepared.rows_of(np.flatnonzero(run.labels.winners < len(run.groups)))
        parts.append(
            Added(["stability"], inside, lambda stretch: [_stabilities(run, prepared.places(inside[stretch]))])
        )
    if run.summary.cutoffs:
        is_grey = (run.labels.certainty < certainty).astype(np.int8)
        parts.append(Added(["grey_zone"], prepared.rows, lambda stretch: [is_grey[stretch]]))
    return parts


def _stabilities(run: Run, places: Array) -> Array:
    """Of these observations' labels."""
    assert run.grouping and run.grouping.stability
    if not len(places):
        return np.zeros(0)
    groups = np.array(run.grouping_places)[run.labels.winners[places]]
    return run.grouping.stability.of_rows(run.prepared.data.take(places), groups).round(2)


def _cells(run: Run, labelled: Array, kmeans: Array | None, words: list[str], stretch: slice) -> list[Array]:
    prepared = run.prepared
    rows = labelled[stretch]
    count = len(run.groups)
    members = np.array([np.isin(rows, group.rows) for group in prepared.apart], bool)
    members = members.reshape(len(prepared.apart), len(rows))
    fitted = ~members.any(0)
    places = prepared.places(rows[fitted])
    of_components = np.zeros((run.grouped.classes, len(rows)))
    of_components[:, fitted] = run.grouped.posterior(prepared.data.take(places))[0]
    responsibilities = np.concatenate([of_components[:count], members, of_components[count:]])
    winners = responsibilities.argmax(0)
    clusters = np.where(winners == count + len(prepared.apart), 0, winners + 1)
    columns = [clusters, *responsibilities.round(9)]
    if kmeans is not None:
        columns.append(clusters.copy())
        columns[-1][fitted] = kmeans[places] + 1
    if words:
        columns.append(np.array(words)[winners])
    return columns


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
                yield from extended.write_text(file, "\t" if kind == ".tsv" else _own_separator(extended.table.reading))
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
