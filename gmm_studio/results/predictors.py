"""What predicts membership, in words and a table."""

from collections.abc import Iterator
from functools import partial

from gmm_studio.messages import UserError, listed, mark, number, tr
from gmm_studio.results.blocks import Block, Illustration, Listing, Paragraph
from gmm_studio.results.precision import estimate, p_cell
from gmm_studio.results.roles import entry_titles
from gmm_studio.results.subject import Subject
from gmm_studio.study.runs.predictors import Effect, Prediction, prediction_of, reference_in
from gmm_studio.study.runs.run import Run


def unbounded_notes(prediction: Prediction) -> dict[str, str]:
    """For each predictor that gets no odds ratio, why not."""
    unbounded = [effect.covariate.name for effect in prediction.effects(0) if effect.is_unbounded]
    alone = mark(
        "{name} separates some of the groups perfectly: at some of its values a group has no rows. Its odds ratio is "
        "then 0 or infinite, and is not given."
    )
    together = mark("Alone or together, {names} separate the groups perfectly, so {name} gets no odds ratio.")
    notes = {
        name: tr(together if len(unbounded) > 1 else alone, name=name, names=listed(unbounded)) for name in unbounded
    }
    rest = tr("The other predictors were fitted without it.")
    return notes | {name: f"{tr(alone, name=name)} {rest}" for name in prediction.left_out}


def _as_ratio(ratio: float, limits: tuple[float, float]) -> str:
    """To the digits that its interval bears out."""
    width = min(limits[1] - limits[0], 10 * limits[0]) if limits[1] < 1e6 else None
    return estimate(partial(number, spread=width and 10 * width), ratio, limits)


def odds_listing(run: Run, effects: list[Effect], reference: int) -> Listing:
    others = [place for place in range(len(run.groups)) if place != reference]
    rows = []
    for effect in effects:
        test = [f"χ²({effect.freedom}) = {effect.statistic:.1f}", p_cell(effect.p_value)]
        for entry, title in enumerate(entry_titles(effect.covariate, effect.step)):
            cells = [_as_ratio(effect.odds_ratios[entry, group], effect.limits[entry, group]) for group in others]
            rows.append([title, *cells, *(["", ""] if entry else test)])
    names = [tr("{one} against {other}", one=run.names[group], other=run.names[reference]) for group in others]
    return Listing([tr("Odds ratio (95% interval)"), *names, tr("Test"), "p"], rows)


def _of_one_run(subject: Subject, run: Run) -> Iterator[Block]:
    try:
        prediction = prediction_of(run, subject.questions)
    except UserError as error:
        yield Paragraph(str(error), "warning")
        return
    reference = reference_in(run, subject.questions)
    effects = prediction.effects(reference)
    if usable := [effect for effect in effects if not effect.is_unbounded]:
        if not subject.series:
            yield Illustration("predictors", 75)
        yield odds_listing(run, usable, reference)
    yield from (Paragraph(note, "warning") for note in unbounded_notes(prediction).values())
    if len(prediction.counts) < run.prepared.data.unanchored.rows:
        yield Paragraph(tr("The {count:,.0f} rows that have every predictor were used.", count=prediction.counts.sum()))


def predictor_blocks(subject: Subject) -> Iterator[Block]:
    blocks = [
        block
        for slot, run in subject.fitted
        for block in (Paragraph(slot.title, "heading"), *_of_one_run(subject, run))
    ]
    yield from blocks
    if any(isinstance(block, Listing) for block in blocks):
        yield Paragraph(
            tr(
                "An odds ratio above 1 makes the first group of its column more likely, with any other predictors held "
                "equal. The figures allow for uncertain labels. p tests that the predictor makes no difference."
            ),
            "note",
        )
