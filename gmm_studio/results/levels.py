"""The shares of each level, where the levels have common components."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gmm_studio.messages import tr
from gmm_studio.mixture import Cutoff
from gmm_studio.results.blocks import Block, Illustration, Listing, Paragraph
from gmm_studio.results.precision import as_shares, estimates, p_statement
from gmm_studio.results.subject import Subject
from gmm_studio.results.tables import interval_note
from gmm_studio.study.runs.run import Run

SIGNIFICANT = 0.05


def level_listing(run: Run) -> Listing:
    summary = run.summary
    shares = summary.level_shares
    show = as_shares(np.maximum(shares.values, 0.001))  # a level may well have none of a group
    rows = [
        [name, f"{size:,.0f}", *estimates(show, shares[level])]
        for level, (name, size) in enumerate(zip(run.prepared.conditions.levels, summary.level_sizes))
    ]
    rows.append([tr("All"), f"{summary.level_sizes.sum():,.0f}", *estimates(show, summary.shares)])
    headings = [str(run.prepared.choice.by), tr("Rows"), *run.class_names[: run.grouped.classes]]
    if run.summary.cutoffs and len(run.groups) == 2 and not run.origin.applied:
        headings.append(tr("Cut-off"))
        rows = [[*row, cell] for row, cell in zip(rows, _cutoff_cells(run))]
    return Listing(headings, rows, strong=len(rows) - 1)


def _cutoff_cells(run: Run) -> Iterator[str]:
    """Each level's, where its own shares put the change of label, and last the overall one."""
    levels = range(len(run.prepared.conditions.levels))
    for mixture in (*map(run.mixture.in_stratum, levels), run.mixture):
        cuts = Cutoff.within(replace(run.grouped, mixture=mixture), run.prepared.data)
        yield "; ".join(run.prepared.place_text(cut.value) for cut in cuts) or "–"


def equal_shares_verdict(run: Run) -> str:
    if not (test := run.analyses.equal_shares):
        return ""
    words = {
        "name": run.prepared.choice.by,
        "chi": test.statistic,
        "freedom": test.freedom,
        "p": p_statement(test.p_value),
    }
    if test.p_value <= SIGNIFICANT:
        sentence = tr("The shares differ by {name} (χ² = {chi:.1f}, df = {freedom}, {p}).", **words)
    else:
        sentence = tr(
            "There is no good evidence that the shares differ by {name} (χ² = {chi:.1f}, df = {freedom}, {p}).", **words
        )
    return (
        f"{sentence} {tr('The test is of the components, before they were joined.')}"
        if run.grouped.has_joins
        else sentence
    )


def level_notes(run: Run) -> Iterator[str]:
    if run.origin.applied:
        yield tr("These are this table's own shares, with 95% intervals. The labels follow the saved model's.")
    else:
        yield tr("Each group is taken to be the same in every level. The shares allow for the overlap.")
    if run.prepared.apart:
        yield tr("Rows that are set apart are not counted.")
    if not run.origin.applied:
        yield interval_note(run)


def controls_note(run: Run) -> str:
    data = run.prepared.data
    if not data.strata or not data.strata.anchors:
        return ""
    count = data.strata.totals(data.counts)[data.strata.levels :].sum()
    return tr(
        "The controls ({count:,.0f}) help to place their groups and have labels, but do not count in the shares.",
        count=count,
    )


def level_blocks(subject: Subject) -> Iterator[Block]:
    yield Illustration("shares", 70)
    for slot, run in subject.fitted:
        yield Paragraph(slot.title, "heading")
        yield level_listing(run)
        yield Paragraph(equal_shares_verdict(run))
    yield Paragraph(" ".join([*level_notes(subject.run), controls_note(subject.run)]).strip(), "note")
