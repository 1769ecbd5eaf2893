"""The tables that roles add: shares by level, slopes, cut-offs that move, and each term's parameters."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from gmm_studio.arrays import Array, Link
from gmm_studio.messages import number, tr
from gmm_studio.mixture import Cutoff, Odds
from gmm_studio.results.blocks import (
    Block,
    Illustration,
    Listing,
    Paragraph,
    as_places,
    as_shares,
    estimates,
    p_statement,
)
from gmm_studio.results.subject import Subject
from gmm_studio.results.tables import interval_note
from gmm_studio.scene.primitives import Axis
from gmm_studio.study.preparation.covariates import Covariate, spans_of
from gmm_studio.study.preparation.terms import ROLES, TermColumns
from gmm_studio.study.runs.run import Run

AVERAGED_ROWS = 5_000
PLACES_ALONG = 5  # of an adjuster, at which a cut-off is given
SIGNIFICANT = 0.05


def entry_titles(covariate: Covariate, step: float = 1.0) -> list[str]:
    if step != 1:
        return [tr("{name}, for each {step:,g}", name=covariate.name, step=step)]
    if not covariate.levels:
        return [tr("{name}, for each unit", name=covariate.name)]
    first, *others = covariate.levels
    return [tr("{name}: {level} against {first}", name=covariate.name, level=level, first=first) for level in others]


def slope_listing(run: Run) -> Listing:
    prepared = run.prepared
    shown = slice(None) if run.fit.model.own_slopes else slice(1)
    slopes = run.summary.slopes[shown]
    titles = [title for adjuster in prepared.design.adjusters for title in entry_titles(adjuster)]
    entry_spreads = prepared.data.design[1:].std(1)
    rows = []
    for column, name in enumerate(prepared.columns):
        outcome = tr("{name}, on its fitted scale", name=name) if prepared.transforms[column] else name
        for entry, title in enumerate(titles):
            show = partial(number, spread=prepared.data.stats.spread[column] / entry_spreads[entry])
            rows.append([outcome, title, *estimates(show, slopes[:, column, entry])])
    groups = run.names if run.fit.model.own_slopes else [tr("All groups")]
    return Listing([tr("Change in"), tr("With"), *groups], rows, words=(0, 1))


def slope_blocks(subject: Subject) -> Iterator[Block]:
    if not subject.series and subject.view.projection_for(subject.run.prepared) != "trend":  # or it is shown already
        yield Illustration("trend", 85)
    for slot, run in subject.fitted:
        yield Paragraph(slot.title, "heading")
        yield slope_listing(run)
        if odds := Odds.within(run.mixture):
            yield Paragraph(tr("The shares change too, and the slopes and labels allow for that."))
            yield from moving_shares(run, odds)
    are_several = len(subject.run.prepared.design.adjusters) > 1
    others = tr("Each change is with the other adjusters held equal.") if are_several else ""
    yield Paragraph(f"{others} {interval_note(subject.run)}".strip(), "note")


def moving_cutoffs(run: Run) -> Iterator[Listing]:
    """For each adjuster, with any others at their averages."""
    prepared = run.prepared
    adjusters = prepared.design.adjusters
    show = as_places(prepared, 0, run.summary.cutoff_values.values, prepared.data.stats.spread[0])
    for adjuster, span in zip(adjusters, spans_of(adjusters)):
        names, entries = _places_along(adjuster, prepared.data.design[1:][span])
        rises = run.mixture.slopes[0, 0, span] @ entries
        rows = [
            [f"{run.names[cut.below]} | {run.names[cut.above]}", *map(show, cut.value + rises)]
            for cut in run.summary.cutoffs
        ]
        yield Listing([tr("Cut-off, by {name}", name=adjuster.name), *names], rows)


def moving_shares(run: Run, odds: Odds) -> Iterator[Listing]:
    """For each adjuster, averaged over the rows with their other adjusters as they are. With one column, a cut-off."""
    prepared = run.prepared
    rows = prepared.data.unanchored.thinned(AVERAGED_ROWS)
    adjusters = prepared.design.adjusters
    for covariate, span in zip(adjusters, spans_of(adjusters)):
        names, entries = _places_along(covariate, prepared.data.design[1:][span])
        lines: dict[str, dict[int, str]] = defaultdict(dict)
        for place, entry in enumerate(entries.T):
            moved = rows.design[1:].copy()
            moved[span] = entry[:, None]
            weights = odds.shares(run.mixture, replace(rows, roles=replace(rows.roles, adjusters=moved)))
            weights = np.average(weights, 1, rows.row_counts).clip(1e-300)
            means = run.mixture.centres_at(np.append(1, moved.mean(1))[:, None])[..., 0]
            there = replace(run.grouped, mixture=replace(run.mixture.with_class_weights(weights), means=means))
            for name, share in zip(run.class_names, there.shares):
                lines[tr("Share of {name}", name=name)][place] = f"{share:.0%}"
            has_cutoffs = rows.d == 1 and rows.roles.errors is None and not rows.roles.cells
            for cut in Cutoff.between(there, *prepared.range_of()) if has_cutoffs else ():
                title = tr("Cut-off {below} | {above}", below=run.names[cut.below], above=run.names[cut.above])
                lines[title][place] = prepared.place_text(cut.value)
        cells = [[title, *(line.get(place, "–") for place in range(len(names)))] for title, line in lines.items()]
        yield Listing([covariate.name, *names], cells)


def _places_along(covariate: Covariate, entries: Array) -> tuple[list[str], Array]:
    """Its levels, or round values within its range: their names, and their centred entries (entries, places)."""
    centres = np.array(covariate.centres)[:, None]
    if covariate.levels:
        return list(covariate.levels), np.eye(len(covariate.levels))[1:] - centres
    values = entries + centres
    ticks = Axis("", values.min(), values.max()).ticks(PLACES_ALONG)
    return [text for _, text in ticks], np.array([[value for value, _ in ticks]]) - centres


def term_listing(run: Run, columns: TermColumns) -> Listing:
    role, term = ROLES[columns.role], columns.term
    figures = run.summary.of_term(term)
    show = as_whole_percent if term.link is Link.LOGIT else number
    rows = [
        [name, label if columns.levels else tr(label), *estimates(show, figures[:, place])]
        for place, name, label in role.entries(columns)
    ]
    return Listing([*map(tr, role.headings), *run.names], rows, words=(0, 1))


def term_blocks(run: Run, card: str) -> Iterator[Block]:
    for columns in run.prepared.design.terms:
        if (role := ROLES[columns.role]).card == card:
            yield term_listing(run, columns)
            yield Paragraph(role.note and tr(role.note), "note")


def as_whole_percent(share: float) -> str:
    return "–" if np.isnan(share) else f"{share:.0%}"


def answer_blocks(subject: Subject) -> Iterator[Block]:
    run = subject.run
    if run.summary.is_identified:
        yield Illustration("classes", 85)
    yield from term_blocks(run, "answers")
    yield Paragraph(interval_note(run), "note")


def answers_height(run: Run) -> float:
    return float(np.clip(32 + 7 * len(run.prepared.design.questions), 60, 220))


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
