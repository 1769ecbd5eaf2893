"""A run as text for the terminal."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from gmm_studio.results import tables
from gmm_studio.results.blocks import Block, Listing, Paragraph
from gmm_studio.results.cards import card_of, keys_for
from gmm_studio.results.facts import facts
from gmm_studio.results.groupings import grouping_listing, one_group_note
from gmm_studio.results.levels import controls_note, level_listing
from gmm_studio.results.models import model_listing, model_notes
from gmm_studio.results.parameters import parameter_notes, parameters, whole_share_cells
from gmm_studio.results.precision import NO_BREAK
from gmm_studio.results.roles import moving_cutoffs
from gmm_studio.results.series import series_blocks, series_verdict
from gmm_studio.results.subject import Subject
from gmm_studio.results.verdicts import choice_of_model, fit_verdict, meaning
from gmm_studio.study.jobs.model_choice import rows_for, tabled
from gmm_studio.study.notice import Notice
from gmm_studio.study.runs.run import Run

PRINTED_WHOLE = "changes", "slopes", "answers", "levels", "threshold", "predictors", "outcomes"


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


def _as_text(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Listing):
            yield _aligned(block)
        elif isinstance(block, Paragraph):
            yield f"Warning: {block.text}" if block.kind == "warning" else block.text


def summary(subject: Subject) -> str:
    """Some cards are printed as they are. The rest of a run is put more briefly."""
    keys = [key for key in keys_for(subject) if key in PRINTED_WHOLE]
    answers = [text for key in keys for text in _as_text(card_of(key, subject).blocks)]
    if subject.series:
        parts = [*_as_text(series_verdict(subject.series)), *_as_text(series_blocks(subject)), *answers]
    else:
        warnings = "\n".join(warning_lines(subject.warnings))
        parts = [*_of_one_run(subject), *answers, warnings]
    return "\n\n".join(filter(None, parts))


def warning_lines(notices: Sequence[Notice]) -> list[str]:
    done = [str(notice.message) for notice in notices if notice.is_done]
    way_back = ["To take the table as it is written, give --as-written."] if done else []
    return [*done, *way_back, *(f"Warning: {notice.message}" for notice in notices if not notice.is_done)]


def _of_one_run(subject: Subject) -> Iterator[str]:
    run = subject.run
    yield _aligned(facts(run))
    yield subject.reading
    if run.sweep:
        yield " ".join(choice_of_model(run))
    if run.sweep and len(run.sweep.groupings) > 1:
        yield _aligned(grouping_listing(run.sweep, run))
        if note := one_group_note(run.sweep):
            yield note
    if run.analyses.model_rows:
        rows = rows_for(run, tabled(run, None))
        yield _aligned(model_listing(run, rows))
        yield " ".join(model_notes(run, rows))
    yield _aligned(parameters(run))
    yield " ".join(filter(None, [*parameter_notes(run), tables.interval_note(run), controls_note(run)]))
    if run.cutoffs:
        yield _aligned(tables.cutoff_listing(run, subject.view.certainty))
        yield from map(_aligned, moving_cutoffs(run))
    if run.analyses.test:
        yield meaning(run)
    if run.analyses.check:
        yield fit_verdict(run)
    if run.kmeans:
        yield f"EM and K-Means disagree on {run.disagreements:,.0f} of the rows."
    for heading, listing in tables.crossed(run, subject.truth, known=True) if subject.truth else ():
        yield f"{heading}\n{_aligned(listing)}"


def shares_summary(run: Run) -> str:
    """Of rows that a saved model has labelled."""
    shares = zip(run.class_names, whole_share_cells(run))
    parts = [_aligned(Listing(["Group", "Share of these rows (95% interval)"], [*map(list, shares)]))]
    if run.prepared.conditions.levels:
        parts.append(_aligned(level_listing(run)))
    return "\n\n".join(parts)
