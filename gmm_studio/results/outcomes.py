"""The groups compared on outcomes, in tables."""

from collections.abc import Iterator

from gmm_studio.messages import UserError, number, tr
from gmm_studio.mixture import Comparison
from gmm_studio.results.blocks import Block, Illustration, Listing, Paragraph
from gmm_studio.results.precision import p_cell
from gmm_studio.results.subject import Subject
from gmm_studio.study.runs.outcomes import Outcome, outcome_of
from gmm_studio.study.runs.run import Run


def _test_cells(found: Comparison) -> list[str]:
    statistic, effect = ("χ²", "V") if found.standard_errors is None else ("F", "η²")
    freedom = ", ".join(f"{one:.0f}" for one in found.freedom)
    return [
        f"{found.rows:,.0f}",
        f"{statistic}({freedom}) = {found.statistic:.1f}",
        p_cell(found.p_value),
        f"{effect} = {found.effect:.2f}",
    ]


def outcome_listing(run: Run, outcomes: list[Outcome]) -> Listing:
    rows = []
    for outcome in outcomes:
        found = outcome.comparison
        ending = _test_cells(found)
        if found.standard_errors is not None:
            digits = 10 * found.standard_errors.min()
            cells = [
                f"{number(mean, digits)} ({number(error, digits)})"
                for mean, error in zip(found.estimates, found.standard_errors)
            ]
            rows.append([tr("{name}, mean (SE)", name=outcome.name), *cells, *ending])
        for place, category in enumerate(outcome.categories):
            cells = [f"{share:.1%}" for share in found.estimates[:, place]]
            rows.append([f"{outcome.name}: {category}", *cells, *([""] * len(ending) if place else ending)])
    return Listing([tr("Outcome"), *run.names, tr("Rows"), tr("Test"), "p", tr("Effect size")], rows)


def pair_listing(run: Run, outcomes: list[Outcome]) -> Listing:
    rows = [
        [
            "" if place else outcome.name,
            tr("{one} against {other}", one=run.names[pair.second], other=run.names[pair.first]),
            f"{'V' if outcome.categories else 'd'} = {pair.effect:z.2f}",
            p_cell(pair.p_value),
        ]
        for outcome in outcomes
        for place, pair in enumerate(outcome.comparison.pairs)
    ]
    return Listing([tr("Outcome"), tr("Pair of groups"), tr("Effect size"), tr("p, corrected")], rows, words=(0, 1))


def _notes(outcomes: list[Outcome]) -> Iterator[str]:
    has_pairs = any(outcome.comparison.pairs for outcome in outcomes)
    yield tr("The figures allow for uncertain labels. p tests that the groups do not differ.")
    if any(not outcome.categories for outcome in outcomes):
        yield tr("η² is the share of the variance that lies between the groups.")
        if has_pairs:
            yield tr("d is Cohen's: the difference of two means, in SDs.")
    if any(outcome.categories for outcome in outcomes):
        yield tr("V is Cramér's, from 0 for no association to 1.")
    if has_pairs:
        yield tr("A pair's p has Holm's correction for the number of pairs.")


def outcome_blocks(subject: Subject) -> Iterator[Block]:
    every = []
    for slot, run in subject.fitted if subject.questions.outcomes else ():
        yield Paragraph(slot.title, "heading")
        outcomes = []
        for name in subject.questions.outcomes:
            try:
                outcomes.append(outcome_of(run, name, subject.questions))
            except UserError as error:
                yield Paragraph(str(error), "warning")
        if outcomes and not subject.series:
            yield Illustration("outcomes", 62)
        if outcomes:
            yield outcome_listing(run, outcomes)
        if any(outcome.comparison.pairs for outcome in outcomes):
            yield pair_listing(run, outcomes)
        every += outcomes
    if every:
        yield Paragraph(" ".join(_notes(every)), "note")
