"""The cards of Results. The report is those of them that are ticked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from gmm_studio.data.samples import SAMPLES
from gmm_studio.data.table import Kind
from gmm_studio.messages import UserError, mark, tr
from gmm_studio.results import tables
from gmm_studio.results.blocks import Block, Card, Illustration, Listing, Paragraph
from gmm_studio.results.command import SAVED_MODEL, SAVED_PROJECT, UNSAVED_TABLE, as_line, command_for, series_command
from gmm_studio.results.facts import apart_notes, facts
from gmm_studio.results.methods.paragraph import methods, series_methods
from gmm_studio.results.methods.references import cited_in
from gmm_studio.results.models import grouping_blocks, model_listing, model_notes, posterior_listing
from gmm_studio.results.parameters import heat_map, parameter_notes, parameters
from gmm_studio.results.questions import outcome_blocks, predictor_blocks, threshold_blocks
from gmm_studio.results.roles import (
    answer_blocks,
    answers_height,
    controls_note,
    level_blocks,
    moving_cutoffs,
    slope_blocks,
    term_blocks,
)
from gmm_studio.results.series import series_blocks, series_verdict
from gmm_studio.results.subject import Subject
from gmm_studio.results.verdicts import (
    change_blocks,
    choice_of_model,
    count_verdicts,
    fit_verdict,
    meaning,
    verdict,
    verdict_sentences,
    worst_news,
)
from gmm_studio.scene.charts.profile import MOST_RANKED
from gmm_studio.study.jobs.analyses import rows_for
from gmm_studio.study.notice import gathered
from gmm_studio.study.recipe.combinations import Feature, obstacle
from gmm_studio.study.runs.questions import could_be_outcome, usable_threshold
from gmm_studio.study.runs.run import Sweep
from gmm_studio.study.runs.summary import event_cutoffs

Blocks = Iterator[Block]


def _verdict(subject: Subject) -> Blocks:
    run = subject.run
    if subject.series:
        yield from series_verdict(subject.series)
        return
    if run.origin.applied:
        yield Paragraph(run.outcome, "lead")
    else:
        answer, *rest = choice_of_model(run)
        yield Paragraph(answer, "lead")
        yield Paragraph(" ".join([*rest, *(apart_notes(run.prepared) if run.sweep else ()), run.outcome]))
        yield from (Paragraph(sentence, "warning") for sentence in worst_news(run))
    for notice in gathered(subject.warnings):
        yield Paragraph(str(notice.message), "note" if notice.is_done else "warning")


def _groups(subject: Subject) -> Blocks:
    run = subject.run
    is_wide = len({slot.column for slot, _ in subject.fitted}) > 1
    yield Illustration(
        "plot", _plot_height(subject), beside=not is_wide and subject.view.projection_for(run.prepared) != "answers"
    )
    if subject.series:
        yield from series_blocks(subject)
        return
    yield parameters(run)
    yield from term_blocks(run, "groups")
    if parts := tables.added_parts(run):
        yield Listing([], [[name, value] for name, value in parts.items()])
    yield Paragraph(
        " ".join(filter(None, [*parameter_notes(run), tables.interval_note(run), controls_note(run)])), "note"
    )


def _plot_height(subject: Subject) -> float:
    """A stack of panels needs more."""
    if subject.view.projection_for(subject.run.prepared) == "answers":
        return answers_height(subject.run)
    slots = len({slot.level for slot, _ in subject.fitted})
    levels = max(slots, len(subject.run.prepared.conditions.levels)) if subject.view.panels or subject.series else 1
    return float(np.clip(20 + 24 * levels, 105, 190)) if subject.run.mixture.d == 1 else 105


def _means(subject: Subject) -> Blocks:
    yield Illustration("means", 85)


def _cutoffs(subject: Subject) -> Blocks:
    run = subject.run
    if counts := event_cutoffs(run.grouped, run.prepared):
        rows = [
            [f"{run.names[below]} | {run.names[above]}", f"{count} | {count + 1}"] for count, below, above in counts
        ]
        yield Listing([tr("Between"), tr("Cut-off")], rows)
        return
    if not run.summary.cutoffs and run.summary.is_past_a_limit.any():
        yield Paragraph(tr("A group lies past a limit, so the cut-off beside it cannot be estimated."))
        return
    if not run.summary.cutoffs:
        yield Paragraph(tr("Every value gets the same label, so there is no cut-off."))
        return
    threshold = usable_threshold(run, subject.questions)
    yield tables.cutoff_listing(run, subject.view.certainty, threshold.place if threshold else None)
    yield from moving_cutoffs(run)
    yield Paragraph(tables.rates_note(run), "note")
    if any(cut.rising for cut in run.summary.cutoffs):
        yield Illustration("roc", 75)


def _models(subject: Subject) -> Blocks:
    run = subject.run
    sweep = run.sweep if run.sweep and not run.sweep.plan.is_find else None
    if sweep and subject.view.criterion != "bic":
        yield Paragraph(verdict(sweep, subject.view.criterion))
    if sweep and (shape := subject.view.table_shape):
        yield Paragraph(tr("Only models of the shape {code} are listed, beside the one in use.", code=shape))
    if sweep and sweep.ranked():
        yield Illustration("models", 92, beside=True)
    if rows := rows_for(run, subject.models):
        yield model_listing(run, rows)
        yield Paragraph(" ".join(model_notes(run, rows)), "note")
    if run.analyses.test:
        yield Paragraph(meaning(run))


def _certainty(subject: Subject) -> Blocks:
    run = subject.run
    yield Paragraph(
        tr(
            "Entropy is {value:.3f}. It is 1 if every label is certain, and 0 if all are guesses.",
            value=run.labels.sums.entropy,
        )
    )
    yield posterior_listing(run)
    yield Paragraph(
        tr("Average posterior probabilities: how likely the rows with each label are to be in each group."), "note"
    )


def _profile(subject: Subject) -> Blocks:
    yield Illustration("profile", 85)
    yield heat_map(subject.run)
    yield Paragraph(tr("Red is above a column's overall mean and blue below; deeper is farther, in its SDs."), "note")


def _columns(subject: Subject) -> Blocks:
    yield Illustration("columns", 28 + 4.5 * min(subject.run.mixture.d, MOST_RANKED))


def _coefficients(subject: Subject) -> Blocks:
    yield Illustration("coefficients", 85)


def _fit(subject: Subject) -> Blocks:
    run = subject.run
    if run.analyses.check:
        yield Paragraph(fit_verdict(run))
    if run.mixture.d:
        yield Illustration("quantiles", 25 + 42 * (1 + (run.mixture.d > 3) + (run.mixture.d > 6)))
    else:
        yield from _fit_of_counts(subject)


def _fit_of_counts(subject: Subject) -> Blocks:
    yield Paragraph(" ".join(sentence for _, sentence in count_verdicts(subject.run)))
    columns = len(subject.run.prepared.choice.columns_with("events"))
    yield Illustration("rootogram", 25 + 42 * min((columns + 1) // 2, 4))


def _crossed(subject: Subject) -> Blocks:
    if not (name := subject.across):
        return
    try:
        for heading, listing in tables.crossed(subject.run, name, known=name == subject.truth):
            yield Paragraph(heading, "heading")
            yield listing
    except UserError as error:
        yield Paragraph(str(error))


def _odd_rows(subject: Subject) -> Blocks:
    run = subject.run
    yield Paragraph(tr("The least certain rows"), "heading")
    yield tables.row_listing(run, tables.lowest(run.labels.certainty), subject.row_names)


def _kmeans(subject: Subject) -> Blocks:
    run = subject.run
    if run.kmeans:
        yield Illustration("compare", 90)
        yield Paragraph(tr("EM and K-Means disagree on {count:,.0f} of the rows.", count=run.disagreements))
        yield tables.method_comparison(run, subject.truth)


def _convergence(subject: Subject) -> Blocks:
    yield Illustration("likelihood", 50)


def _insight(subject: Subject) -> Blocks:
    yield Illustration("insight", 100)


def _facts(subject: Subject) -> Blocks:
    prepared = subject.run.prepared
    sample = SAMPLES.get(prepared.table.sample or "")
    yield facts(subject.run)
    yield Paragraph(f"{sample and sample.credit or ''} {subject.reading}".strip(), "note")


def _methods(subject: Subject) -> Blocks:
    run = subject.run
    paragraphs = (
        series_methods(subject.series, subject.questions) if subject.series else [methods(run, subject.questions)]
    )
    yield from map(Paragraph, paragraphs)
    for reference in cited_in(" ".join(paragraphs)):
        yield Paragraph(reference, "reference")
    yield Paragraph(tr("To repeat this result"), "heading")
    asked = subject.truth, subject.view.certainty, subject.questions
    command = series_command(subject.series, *asked) if subject.series else command_for(run, *asked)
    if SAVED_PROJECT in command:
        yield Paragraph(tr("First save the project as {name}; it holds the data and the fit.", name=SAVED_PROJECT))
    elif not run.prepared.table.path and (run.origin.applied or not run.prepared.table.sample):
        yield Paragraph(tr("First save the labels as {name}; they hold the data.", name=UNSAVED_TABLE))
    if SAVED_MODEL in command and not run.origin.applied:
        yield Paragraph(tr("First export the model as {name}; the fit starts from it.", name=SAVED_MODEL))
    yield Paragraph(as_line(command), "command")


def _always(subject: Subject) -> bool:
    return True


def _was_fitted(subject: Subject) -> bool:
    return not subject.run.origin.applied


def _has_other_columns(subject: Subject) -> bool:
    choice = subject.series.choice if subject.series else subject.run.prepared.choice
    used = {*choice.named, *subject.questions.predictors, subject.truth, subject.row_names}
    return any(column.name not in used and could_be_outcome(column) for column in subject.run.prepared.table.columns)


def _has_one_border(subject: Subject) -> bool:
    run = subject.run
    has_one = run.mixture.d == 1 and run.fit.data.roles.have_one_border and len(run.groups) > 1
    return has_one or bool(event_cutoffs(run.grouped, run.prepared))


def _can_check(subject: Subject) -> bool:
    run = subject.run
    has_values = bool(run.mixture.d or run.prepared.design.events)
    return has_values and (bool(run.prepared.data.exact_cells.all()) or _was_fitted(subject))


def _can_cross(subject: Subject) -> bool:
    return bool(subject.truth) or any(column.kind is not Kind.NUMBER for column in subject.run.prepared.table.columns)


@dataclass(frozen=True)
class CardKind:
    """A card, whether a run has it, and whether the report does unless the user says otherwise."""

    title: str
    blocks: Callable[[Subject], Blocks]
    applies: Callable[[Subject], object] = _always
    reported: bool = True
    question: str = ""  # what it asks while it has nothing to show
    of_series: bool = False  # it can speak for a whole series, and not only for one run


CARDS = {  # what a paper reports comes first, and then what checks it
    "verdict": CardKind(mark("Verdict"), _verdict, of_series=True),
    "changes": CardKind(mark("What changed"), change_blocks, lambda subject: subject.changes, of_series=True),
    "groups": CardKind(mark("The groups"), _groups, of_series=True),
    "profile": CardKind(mark("Profile"), _profile, lambda subject: len(subject.run.prepared.by_row.columns) > 1),
    "columns": CardKind(
        mark("Which columns separate"),
        _columns,
        lambda subject: len(subject.run.prepared.by_row.columns) > 2 and len(subject.run.groups) > 1,
    ),
    "coefficients": CardKind(
        mark("Level against slope"),
        _coefficients,
        lambda subject: subject.view.projection_for(subject.run.prepared) == "courses",
    ),
    "answers": CardKind(mark("Answers"), answer_blocks, lambda subject: subject.run.prepared.design.questions),
    "slopes": CardKind(
        mark("Slopes"), slope_blocks, lambda subject: subject.run.prepared.design.adjusters, of_series=True
    ),
    "levels": CardKind(
        mark("Shares by level"), level_blocks, lambda subject: subject.run.prepared.conditions.levels, of_series=True
    ),
    "means": CardKind(
        mark("Means by level"),
        _means,
        lambda subject: subject.series and subject.series.choice.splits_components,
        of_series=True,
    ),
    "predictors": CardKind(
        mark("Who is in which group"), predictor_blocks, lambda subject: subject.questions.predictors, of_series=True
    ),
    "cutoffs": CardKind(mark("Cut-offs"), _cutoffs, _has_one_border),
    "threshold": CardKind(
        mark("Threshold"),
        threshold_blocks,
        lambda subject: subject.run.mixture.d == 1,
        question=mark("Count the rows above a threshold?"),
        of_series=True,
    ),
    "outcomes": CardKind(
        mark("Outcomes"),
        outcome_blocks,
        _has_other_columns,
        question=mark("Do the groups differ in another column?"),
        of_series=True,
    ),
    "crossed": CardKind(
        mark("Against a column"), _crossed, _can_cross, question=mark("Do the groups match labels that you have?")
    ),
    "methods": CardKind(mark("Methods"), _methods, of_series=True),
    "groupings": CardKind(
        mark("Other groupings"),
        grouping_blocks,
        lambda subject: subject.run.sweep and len(subject.run.sweep.groupings) > 1,
    ),
    "models": CardKind(mark("Choice of model"), _models, _was_fitted),
    "certainty": CardKind(mark("How sure the labels are"), _certainty, lambda subject: subject.run.grouped.classes > 1),
    "fit": CardKind(mark("Does it fit?"), _fit, _can_check),
    "counts": CardKind(
        mark("Do the counts fit?"),
        _fit_of_counts,
        lambda subject: subject.run.mixture.d and subject.run.prepared.design.events,
    ),
    "rows": CardKind(mark("Doubtful rows"), _odd_rows, reported=False),
    "kmeans": CardKind(
        mark("EM beside K-Means"),
        _kmeans,
        lambda subject: _was_fitted(subject) and not obstacle(subject.run.prepared.features, [Feature.KMEANS]),
        reported=False,
    ),
    "convergence": CardKind(mark("Convergence"), _convergence, _was_fitted, reported=False),
    "insight": CardKind(
        mark("Why EM works"),
        _insight,
        lambda subject: subject.view.insight_for(subject.run.prepared) and _was_fitted(subject),
    ),
    "data": CardKind(mark("Data and settings"), _facts),
}


NEED_TRUE_GROUPS = "levels", "predictors", "outcomes", "crossed", "certainty", "rows"


def is_ticked(key: str, toggled: frozenset[str]) -> bool:
    return CARDS[key].reported != (key in toggled)


def toggled_for(keys: list[str]) -> frozenset[str]:
    """What a study keeps, so that just these cards are ticked."""
    return frozenset(key for key, kind in CARDS.items() if kind.reported != (key in keys))


def card_of(key: str, subject: Subject) -> Card:
    blocks = (block for block in CARDS[key].blocks(subject) if not isinstance(block, Paragraph) or block.text)
    return Card(key, tr(CARDS[key].title), tuple(blocks))


def keys_for(subject: Subject) -> list[str]:
    keys = [key for key, kind in CARDS.items() if (kind.of_series or not subject.series) and kind.applies(subject)]
    return [key for key in keys if subject.run.summary.is_identified or key not in NEED_TRUE_GROUPS]


def cards_so_far(sweep: Sweep, criterion: str) -> list[Card]:
    """While models are being compared, and there is no run yet."""
    answer, *rest = filter(None, verdict_sentences(sweep, criterion))
    verdict = Card("verdict", tr(CARDS["verdict"].title), (Paragraph(answer, "lead"), Paragraph(" ".join(rest))))
    has_chart = bool(sweep.optima) and not sweep.plan.is_find
    return [verdict, Card("models", tr(CARDS["models"].title), (Illustration("models", 92),) * has_chart)]
