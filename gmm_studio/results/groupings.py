"""What Find says: its answer in two sentences, and the table of its groupings."""

from collections.abc import Iterator

from gmm_studio.messages import mark, tr
from gmm_studio.mixture import Confidence, Criteria, Grouping, Stability, two_fit_better
from gmm_studio.results.blocks import Block, Illustration, Listing, Paragraph
from gmm_studio.results.subject import Subject
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.sweep import Sweep

NUMBERS = [
    mark("One group"),
    mark("Two groups"),
    mark("Three groups"),
    mark("Four groups"),
    mark("Five groups"),
    mark("Six groups"),
    mark("Seven groups"),
    mark("Eight groups"),
    mark("Nine groups"),
]


def groups_in_words(count: int) -> str:
    return tr(NUMBERS[count - 1]) if count <= len(NUMBERS) else tr("{count} groups", count=count)


def answer_of(sweep: Sweep) -> list[str]:
    """The number and how sure it is, and then what to make of that."""
    first, *others = sweep.groupings
    words = {"groups": groups_in_words(first.count), "other": others[0].count if others else first.count}
    if sweep.confidence is None:
        return [tr("{groups}.", **words), tr("Press Find again to learn how sure that is.")]
    if first.is_like_a_trait:
        return [
            tr("{groups}, or levels of one trait.", **words),
            tr("A trait that varies smoothly from row to row, as an ability does, explains these answers better."),
        ]
    if sweep.confidence is Confidence.CLEAR:
        return [tr("{groups}.", **words), _what_is_clear(sweep)]
    if sweep.confidence is Confidence.LIKELY or not others:
        return [tr("{groups}, probably.", **words), _what_else_it_may_be(sweep)]
    pairs = {(1, 2): mark("One wide group, or two."), (2, 1): mark("Two groups, or one wide one.")}
    lead = tr(pairs.get((first.count, others[0].count), mark("{groups}, or perhaps {other}.")), **words)
    return [lead, tr("These {rows:,.0f} rows cannot settle it.", rows=sweep.prepared.data.total)]


def _what_is_clear(sweep: Sweep) -> str:
    first = sweep.groupings[0]
    if edge := _at_an_edge(sweep):
        return edge
    finer = [
        grouping
        for grouping in sweep.groupings
        if grouping.count > first.count
        and grouping.is_stable
        and grouping.optimum.score() < first.optimum.score() - Criteria.CLOSE
    ]
    if finer:
        return tr("A finer grouping is stable too, and fits better: see {count}.", count=finer[0].count)
    if first.count == 1:
        return tr("No split into more groups is convincing.")
    if not sweep.prepared.data.d:
        return tr("The same groups come up when the rows are resampled.")
    return tr("The same groups come up with other models, and when the rows are resampled.")


def _what_else_it_may_be(sweep: Sweep) -> str:
    first, *others = sweep.groupings
    if edge := _at_an_edge(sweep):
        return edge
    if first.count == 1 and two_fit_better(sweep.groupings):
        return tr("Two groups fit these rows better, but may be only parts of one: see 2.")
    if first.count > 1 and not first.is_stable:
        if not sweep.prepared.data.d:
            return tr("When the rows are resampled, many of them go to other groups.")
        return tr("Other models put many of the rows in other groups.")
    return tr("The next likeliest number is {count}.", count=others[0].count) if others else ""


def _at_an_edge(sweep: Sweep) -> str:
    count = sweep.groupings[0].count
    if count == sweep.plan.most:
        return tr("No more were tried, so there may be more.")
    if count == sweep.by_count[0].count > 1:
        return tr("No fewer were tried, so there may be fewer.")
    return ""


def grouping_hint(grouping: Grouping) -> str:
    groups = groups_in_words(grouping.count)
    if not grouping.stability:
        return groups
    if not grouping.optimum.final.d:
        return tr("{groups}. The bar is its stability, {value:.2f}.", groups=groups, value=grouping.stability.overall)
    if grouping.count == 1:
        return tr("{groups}.", groups=groups) + " " + _stability_of_one(grouping.stability)
    return tr(
        "{groups}. The bar is its stability, {value:.2f}: how well other models, and resampled rows, agree.",
        groups=groups,
        value=grouping.stability.overall,
    )


def grouping_blocks(subject: Subject) -> Iterator[Block]:
    sweep = subject.run.sweep
    assert sweep
    yield Illustration("groupings", 75, beside=True)
    yield grouping_listing(sweep, subject.run)
    yield Paragraph(" ".join(filter(None, [_what_the_figures_are(sweep), one_group_note(sweep)])), "note")


def _what_the_figures_are(sweep: Sweep) -> str:
    if not sweep.prepared.data.d:
        return tr(
            "Stability is how well resampled rows give the same grouping, from 0 to 1. Chance is a rough estimate, "
            "from BIC, that this is the number if the rows fall into classes at all."
        )
    return tr(
        "Stability is how well other models, and resampled rows, give the same grouping, from 0 to 1. Chance is "
        "a rough estimate that this is the number, from a score fitted to tables of known groups. More than one "
        "grouping can be true, as with species and the sexes within them."
    )


def one_group_note(sweep: Sweep) -> str:
    """Where the answer is one group, and its stability seems to deny that."""
    first = sweep.groupings[0]
    return _stability_of_one(first.stability) if first.count == 1 and first.stability and not first.is_stable else ""


def _stability_of_one(stability: Stability) -> str:
    return tr(
        "For one group, stability is the share of the models that needed only one component: {value:.2f}. It can be "
        "low where there is one group, since a skewed or curved group takes several components.",
        value=stability.overall,
    )


def grouping_listing(sweep: Sweep, run: Run) -> Listing:
    groupings = sweep.by_count
    rows = [
        [
            str(grouping.count),
            f"{grouping.stability.overall:.2f}" if grouping.stability else "–",
            "–" if grouping.chance is None else _rough_chance(grouping.chance),
            str(grouping.optimum.k),
        ]
        for grouping in groupings
    ]
    headings = [tr("Groups"), tr("Stability"), tr("Chance"), tr("Components")]
    shown = groupings.index(run.grouping) if run.grouping else None
    return Listing(headings, rows, strong=shown, links=[f"grouping:{grouping.count}" for grouping in groupings])


def _rough_chance(chance: float) -> str:
    """The tables that it was fitted to cannot tell finer differences."""
    return "<5%" if chance < 0.05 else ">95%" if chance > 0.95 else f"{round(chance * 20) * 5}%"
