"""What changed when an analysis was repeated on a newer table."""

from collections.abc import Iterator

from gmm_studio.messages import number, tr
from gmm_studio.mixture import Family
from gmm_studio.results.blocks import Block, Listing, Paragraph
from gmm_studio.results.subject import Subject
from gmm_studio.study.runs.changes import Changes, Outline, estimates_of, outlines_of
from gmm_studio.study.wording import family_title


def change_blocks(subject: Subject) -> Iterator[Block]:
    changes = subject.changes
    assert changes
    table = subject.run.prepared.table
    yield Paragraph(
        tr(
            "The analysis was repeated on {name}, which has {now:,} rows where there were {before:,}. New rows: "
            "{added:,}. Gone: {removed:,}. An edited row counts as both.",
            name=table.name,
            now=table.data_rows,
            before=changes.rows_before,
            added=changes.added,
            removed=changes.removed,
        )
    )
    yield from _changed_models(subject, changes)
    before = {(estimate.where, estimate.group): estimate for estimate in changes.before}
    now = {(estimate.where, estimate.group): estimate for estimate in estimates_of(subject.fitted)}
    rows = []
    for key in now | before:
        pair = before.get(key), now.get(key)
        centres = [estimate.centre if estimate else None for estimate in pair]
        size = max((abs(centre) for centre in centres if centre), default=1) / 10
        shares = [f"{estimate.share:.1%}" if estimate else "–" for estimate in pair]
        rows.append([*key, *shares, *("" if centre is None else number(centre, size) for centre in centres)])
    headings = ["", tr("Group"), tr("Share before"), tr("Share now"), tr("Median before"), tr("Median now")]
    first = int(not any(row[0] for row in rows))
    yield Listing(headings[first:], [row[first:] for row in rows], tuple(range(2 - first)))
    if subject.run.mixture.d > 1:
        yield Paragraph(tr("The medians are of {name}.", name=subject.run.prepared.columns[0]), "note")


def _changed_models(subject: Subject, changes: Changes) -> Iterator[Paragraph]:
    earlier = {model.where: model for model in changes.models_before}
    d = subject.run.mixture.d
    for now in outlines_of(subject.fitted):
        if (before := earlier.get(now.where, now)) != now:
            text = tr(
                "The model has changed. It was {before}, and is now {now}.",
                before=_named(before, d),
                now=_named(now, d),
            )
            yield Paragraph(tr("{name}: {text}", name=now.where, text=text) if now.where else text, "warning")


def _named(model: Outline, d: int) -> str:
    clauses = [
        f"K = {model.k}",
        f"“{family_title(Family.of(model.covariance), d)}”" if d else "",
        tr("heavy tails") if model.heavy_tails else "",
        tr("background") if model.background else "",
        tr("another scale for {names}", names=tr(", ").join(model.scaled)) if model.scaled else "",
    ]
    return " + ".join(filter(None, clauses))
