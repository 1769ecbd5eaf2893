"""A run as text for the terminal."""

import unicodedata

from gmm_studio.data.reading import how_read
from gmm_studio.export.result import disagreements
from gmm_studio.results import tables
from gmm_studio.results.verdicts import meaning, verdict
from gmm_studio.study.run import Run
from gmm_studio.study.study import against


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def _aligned(listing: tables.Listing) -> str:
    rows = [row for row in (listing.headings, *listing.rows) if row]
    widths = [max(map(_width, column)) for column in zip(*rows)]
    return "\n".join(
        "".join(cell + " " * (width + 2 - _width(cell)) for cell, width in zip(row, widths)).rstrip() for row in rows
    )


def summary(run: Run, truth: str | None, certainty: float) -> str:
    parts = [_aligned(tables.facts(run)), "" if run.prepared.table.sample else how_read(run.prepared.table)]
    if run.comparison:
        parts.append(verdict(run.comparison))
    parts += [_aligned(tables.parameters(run)), tables.interval_note(run)]
    if run.cutoffs:
        parts.append(_aligned(tables.cutoff_listing(run, certainty)))
    if run.test:
        parts.append(meaning(run.test))
    methods = [("EM", run.labelled.winners)]
    if run.kmeans:
        parts.append(f"EM and K-Means disagree on {disagreements(run):,.0f} rows.")
        methods.append(("K-Means", run.kmeans.labels))
    for title, labels in methods if truth else []:
        assert truth
        scores = against(run.prepared, truth, labels, run.fit.k)
        heading = f"{title} against {truth}: {scores.accuracy:.1%} right, ARI {scores.ari:z.2f}"
        parts.append(f"{heading}\n{_aligned(tables.crossed(run, truth, labels))}")
    parts.append("\n".join(f"Warning: {notice.message}" for notice in run.warnings))
    return "\n\n".join(filter(None, parts))
