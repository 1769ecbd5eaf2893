"""A run as text for the terminal."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from gmm_studio.results.blocks import Block, Listing, Paragraph
from gmm_studio.results.cards import card_of, keys_for
from gmm_studio.results.parameters import whole_share_cells
from gmm_studio.results.precision import NO_BREAK
from gmm_studio.results.roles import level_listing
from gmm_studio.results.subject import Subject
from gmm_studio.study.notice import Notice
from gmm_studio.study.runs.run import Run

WAY_BACK = "To take the table as it is written, give --as-written."
NOT_PRINTED = "profile", "methods", "certainty", "rows"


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
    """The cards of Results, without their figures, and without those that only repeat the others here."""
    analyses = subject.run.analyses
    keys = [
        key
        for key in keys_for(subject)
        if key not in NOT_PRINTED and (key != "models" or analyses.model_rows or analyses.test)
    ]
    parts = [text for key in keys for text in _as_text(card_of(key, subject).blocks)]
    return "\n\n".join([*parts, *[WAY_BACK] * any(notice.is_done for notice in subject.warnings)])


def warning_lines(notices: Sequence[Notice]) -> list[str]:
    done = [str(notice.message) for notice in notices if notice.is_done]
    way_back = [WAY_BACK] if done else []
    return [*done, *way_back, *(f"Warning: {notice.message}" for notice in notices if not notice.is_done)]


def shares_summary(run: Run) -> str:
    """Of rows that a saved model has labelled."""
    shares = zip(run.class_names, whole_share_cells(run))
    parts = [_aligned(Listing(["Group", "Share of these rows (95% interval)"], [*map(list, shares)]))]
    if run.prepared.conditions.levels:
        parts.append(_aligned(level_listing(run)))
    return "\n\n".join(parts)
