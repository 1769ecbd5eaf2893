"""A series of fits as one table."""

from collections.abc import Iterator

import numpy as np

from gmm_studio.messages import number, tr
from gmm_studio.results.blocks import Block, Listing, Paragraph, as_places, as_shares, estimates
from gmm_studio.results.roles import controls_note
from gmm_studio.results.subject import Subject
from gmm_studio.results.tables import interval_note
from gmm_studio.results.verdicts import choice_of_model
from gmm_studio.study.decisions.listing import Decisions
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Member, Series, Slot

DOUBTFUL = "?"
MOST_WARNINGS = 12


def member_warnings(member: Member) -> list[str]:
    """Each begins with the member's name."""
    reasons = [member.problem] if member.problem else member.doubts
    return [tr("{name}: {text}", name=member.slot.title, text=reason) for reason in reasons]


def slot_headings(series: Series | None) -> list[str]:
    if not series:
        return []
    return [tr("Column")] * series.choice.each + [str(series.choice.by)] * series.choice.splits_components


def slot_cells(slot: Slot) -> list[str]:
    return [cell for cell in (slot.column, slot.level) if cell is not None]


def series_listing(series: Series) -> Listing:
    """A line for each group of each fit. Where a fit has several columns, each has a centre and an SD."""
    names = [""] if series.choice.each else list(series.choice.columns)
    are_plain = all(
        run.summary.has_moments(column) and not run.prepared.transforms[column]
        for run in series.runs
        for column in range(run.mixture.d)
    )
    show_share = as_shares(np.concatenate([run.summary.whole_shares.values for run in series.runs]))
    rows = []
    for member in series.members:
        lead = slot_cells(member.slot)
        if not (run := member.run):
            rows.append([*lead, *["–"] * (3 + len(names) * (1 + are_plain))])
            continue
        lead[-1] += f" {DOUBTFUL}" * bool(member.doubts)
        peers = [other for slot, other in series.fitted if slot.column == member.slot.column]
        columns = [_cells_of_column(run, name, peers, are_plain) for name in names]
        shares = estimates(show_share, run.summary.whole_shares)
        for place, (name, size, share) in enumerate(zip(run.class_names, run.summary.whole_sizes, shares)):
            centres = [cell for own in columns for cell in (own[place] if place < len(own) else [""] * (1 + are_plain))]
            rows.append([*(lead if place == 0 else [""] * len(lead)), name, f"{size:,.0f}", share, *centres])
    kinds = [tr("Mean"), tr("SD")] if are_plain else [tr("Median")]
    measures = [f"{kind}, {name}" if len(names) > 1 else kind for name in names for kind in kinds]
    lead = slot_headings(series)
    return Listing([*lead, tr("Group"), tr("Rows"), tr("Share"), *measures], rows, tuple(range(len(lead) + 1)))


def _cells_of_column(run: Run, name: str, peers: list[Run], with_spread: bool) -> list[list[str]]:
    """For each group. The precision is the same for all the levels of a column."""
    name = name or run.prepared.columns[0]
    if name not in run.prepared.columns:
        return []
    column = run.prepared.columns.index(name)
    summaries = [
        (peer.grouped.summary, peer.prepared.columns.index(name)) for peer in peers if name in peer.prepared.columns
    ]
    places = np.concatenate([summary.means[:, own] for summary, own in summaries])
    spread = np.median(np.concatenate([summary.spreads[:, own] for summary, own in summaries]))
    show = as_places(run.prepared, column, places, spread)
    spreads = run.summary.withheld(run.grouped.summary.spreads[:, column], column)
    centres = estimates(show, run.summary.medians(column))
    return [[centre, *[number(own, spread)] * with_spread] for centre, own in zip(centres, spreads)]


def series_summary(series: Series) -> Iterator[str]:
    """What was done, and then how it went."""
    choice = series.choice
    if choice.each and choice.splits_components:
        yield tr("Each column was fitted on its own in each level of {name}.", name=choice.by)
    elif choice.each:
        yield tr("Each column was fitted on its own.")
    else:
        yield tr("Each level of {name} was fitted on its own.", name=choice.by)
    if not series.plan:
        yield tr("The number of groups, {k}, was set by hand.", k=series.settings.k)
    elif choice.splits_components:
        yield tr("The levels have the number of groups and the shape with the lowest BIC in total.")
    if choice.splits_components:
        is_line = series.runs[0].mixture.d == 1
        yield (
            tr("Groups are matched by the order of their means.")
            if is_line
            else tr("Each group is matched to the nearest in the level before.")
        )
    if by_hand := [member.slot.title for member in series.members if member.by_hand]:
        yield tr("These were fitted again by hand: {names}.", names="; ".join(by_hand))
    count = len(series.members)
    if doubtful := sum(bool(member.doubts) for member in series.members):
        yield tr("There is some doubt about {some} of the {count} fits.", some=doubtful, count=count)
    if failed := count - len(series.runs):
        yield tr("{some} of the {count} could not be fitted.", some=failed, count=count)


def series_verdict(series: Series) -> Iterator[Block]:
    answer, *rest = series_summary(series)
    yield Paragraph(answer, "lead")
    yield Paragraph(" ".join(rest))
    for slot, run in series.fitted:
        if run.sweep:
            yield Paragraph(tr("{name}: {text}", name=slot.title, text=" ".join(choice_of_model(run))))
    warnings = [text for member in series.members for text in member_warnings(member)]
    of_the_table = [
        *Decisions(series.table, series.choice).notices,
        *(notice for run in series.runs for notice in run.prepared.notices),
    ]
    warnings += dict.fromkeys(str(notice.message) for notice in of_the_table if not notice.is_done)
    yield from (Paragraph(str(notice.message), "note") for notice in of_the_table if notice.is_done)
    for text in warnings[:MOST_WARNINGS]:
        yield Paragraph(text, "warning")
    if len(warnings) > MOST_WARNINGS:
        yield Paragraph(
            tr("Further warnings: {count}. Each fit shows its own in Watch.", count=len(warnings) - MOST_WARNINGS)
        )


def series_blocks(subject: Subject) -> Iterator[Block]:
    series = subject.series
    assert series
    yield series_listing(series)
    notes = [interval_note(subject.run), controls_note(subject.run)]
    if any(member.doubts for member in series.members):
        notes.append(tr("? marks a doubtful fit. The verdict says why."))
    yield Paragraph(" ".join(filter(None, notes)), "note")
