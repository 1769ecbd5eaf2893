"""What Find says: its answer in two sentences, and the table of its groupings."""

from collections.abc import Iterator

from gmm_studio.messages import mark, tr
from gmm_studio.mixture import (
    Confidence,
    Grouping,
    finer_grouping,
    hiding_distance,
    two_fit_better,
)
from gmm_studio.results.blocks import Block, Listing, Paragraph
from gmm_studio.results.subject import Subject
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
    if first.count == 1 and others:
        return [tr("No separate groups can be seen."), *_what_may_hide(sweep)]
    if first.is_like_a_trait:
        return [
            tr("{groups}, or levels of one trait.", **words),
            tr("A trait that varies smoothly from row to row, as an ability does, explains these answers better."),
        ]
    if sweep.confidence is Confidence.CLEAR:
        return [tr("{groups}.", **words), _at_an_edge(sweep) or _what_is_clear(sweep)]
    if sweep.confidence is Confidence.LIKELY or not others:
        return [tr("{groups}, probably.", **words), _at_an_edge(sweep) or _what_else_it_may_be(sweep)]
    is_two_or_one = (first.count, others[0].count) == (2, 1)
    lead = tr("Two groups, or one wide one.") if is_two_or_one else tr("{groups}, or perhaps {other}.", **words)
    return [lead, tr("These {rows:,.0f} rows cannot settle it.", rows=sweep.prepared.data.total)]


def next_to_see(sweep: Sweep) -> Grouping | None:
    """The other grouping that the answer speaks of."""
    if sweep.confidence is None or len(sweep.groupings) == 1:
        return None
    if sweep.groupings[0].count == 1:
        return sweep.by_count[1]
    return None if sweep.confidence is Confidence.CLEAR else finer_grouping(sweep.groupings) or sweep.groupings[1]


def _what_may_hide(sweep: Sweep) -> Iterator[str]:
    """Rows can show that there are groups, and never that there are none."""
    data = sweep.prepared.data
    if distance := hiding_distance(data):
        yield tr(
            "With {rows:,.0f} rows, two groups up to {distance:.1f} SDs apart could look like this.",
            rows=data.total,
            distance=distance,
        )
    else:
        yield tr("Groups that are much alike could look like this.")
    if two_fit_better(sweep.groupings):
        yield tr("Two groups fit these rows better, but may be only parts of one.")


def _what_is_clear(sweep: Sweep) -> str:
    if not sweep.prepared.data.d:
        return tr("The same groups come up when the rows are resampled.")
    return tr("The same groups come up with other models, and when the rows are resampled.")


def _what_else_it_may_be(sweep: Sweep) -> str:
    first, *others = sweep.groupings
    if finer := finer_grouping(sweep.groupings):
        return tr("A grouping into {count} is stable too, and fits better.", count=finer.count)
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


def grouping_hint(count: int, grouping: Grouping | None) -> str:
    groups = groups_in_words(count)
    if not grouping:
        return tr("{groups}: every such fit collapsed, or had a group of only a few rows.", groups=groups)
    if not grouping.stability or count == 1:
        return groups
    return tr("{groups}. The bar is its stability, {value:.2f}.", groups=groups, value=grouping.stability.overall)


def grouping_blocks(subject: Subject) -> Iterator[Block]:
    run = subject.run
    assert run.sweep
    groupings = run.sweep.by_count
    rows = [
        [
            str(grouping.count),
            f"{grouping.stability.overall:.2f}" if grouping.stability and grouping.count > 1 else "–",
            tr(", ").join(f"{share:.0%}" for share in grouping.grouped.shares[: grouping.count]),
        ]
        for grouping in groupings
    ]
    shown = groupings.index(run.grouping) if run.grouping else None
    links = [f"grouping:{grouping.count}" for grouping in groupings]
    yield Listing([tr("Groups"), tr("Stability"), tr("Shares")], rows, (0, 2), shown, links=links)
    notes = [
        tr(
            "Stability is how well the same grouping comes up again, from 0 to 1. More than one grouping can be true, "
            "as with species and the sexes within them."
        ),
        *(grouping_hint(count, None) for count, grouping in run.sweep.every_count.items() if not grouping),
    ]
    yield Paragraph(" ".join(notes), "note")
