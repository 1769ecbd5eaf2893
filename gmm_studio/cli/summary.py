"""A run as text for the terminal."""

import unicodedata

from gmm_studio.results import tables
from gmm_studio.results.blocks import Listing
from gmm_studio.results.cells import reading_line
from gmm_studio.results.facts import facts
from gmm_studio.results.models import model_listing, model_notes
from gmm_studio.results.precision import NO_BREAK
from gmm_studio.results.verdicts import choice_of_model, fit_verdict, meaning
from gmm_studio.study.model_choice import rows_for, tabled
from gmm_studio.study.run import Run


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def _aligned(listing: Listing) -> str:
    rows = [row for row in (listing.headings, *listing.rows) if row]
    widths = [max(map(_width, column)) for column in zip(*rows)]

    def padded(column: int, cell: str) -> str:
        room = " " * (widths[column] - _width(cell))
        return cell + room if listing.is_words(column) else room + cell

    lines = ("  ".join(padded(column, cell) for column, cell in enumerate(row)).rstrip() for row in rows)
    return "\n".join(lines).replace(NO_BREAK, " ")


def summary(run: Run, truth: str | None, certainty: float) -> str:
    parts = [_aligned(facts(run)), reading_line(run.prepared.table, run.prepared.choice)]
    if run.sweep:
        parts.append(" ".join(choice_of_model(run)))
    if rows := rows_for(run, tabled(run, None)):
        parts += [_aligned(model_listing(run, rows)), " ".join(model_notes(run, rows))]
    parts += [_aligned(tables.parameters(run)), tables.interval_note(run)]
    if run.cutoffs:
        parts.append(_aligned(tables.cutoff_listing(run, certainty)))
    if run.analyses.test:
        parts.append(meaning(run))
    if run.analyses.check:
        parts.append(fit_verdict(run))
    if run.kmeans:
        parts.append(f"EM and K-Means disagree on {run.disagreements:,.0f} of the rows.")
    if truth:
        parts += [f"{heading}\n{_aligned(listing)}" for heading, listing in tables.crossed(run, truth, known=True)]
    parts.append("\n".join(f"Warning: {notice.message}" for notice in run.warnings))
    return "\n\n".join(filter(None, parts))
