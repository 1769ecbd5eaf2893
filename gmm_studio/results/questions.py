"""The answers about a threshold, about outcomes, and about what predicts membership."""

from collections.abc import Iterator
from functools import partial

from gmm_studio.messages import UserError, listed, mark, number, tr
from gmm_studio.mixture import Comparison
from gmm_studio.results.blocks import Block, Illustration, Listing, Paragraph, estimate, p_cell
from gmm_studio.results.roles import entry_titles
from gmm_studio.results.series import slot_cells, slot_headings
from gmm_studio.results.subject import Subject
from gmm_studio.study.recipe.settings import CutoffRule
from gmm_studio.study.runs.questions import (
    Effect,
    Outcome,
    Prediction,
    Prevalence,
    Threshold,
    outcome_of,
    prediction_of,
    reference_in,
    threshold_of,
)
from gmm_studio.study.runs.run import Run


def _test_cells(found: Comparison) -> list[str]:
    statistic, effect = ("χ²", "V") if found.standard_errors is None else ("F", "η²")
    freedom = ", ".join(f"{degrees:.0f}" for degrees in found.freedom)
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


def rule_sentence(rule: CutoffRule, run: Run) -> str:
    if rule.kind == "value":
        return tr("The threshold was set by hand.")
    if rule.kind == "specificity":
        return tr(
            "The threshold is the value below which {share:g}% of the lowest group lies, by the model.",
            share=100 * rule.number,
        )
    if run.prepared.transforms[0]:
        return tr("The threshold is the lowest group's mean plus {count:g} SD, on the fitted scale.", count=rule.number)
    return tr("The threshold is the lowest group's mean plus {count:g} SD.", count=rule.number)


def threshold_text(threshold: Threshold) -> str:
    if threshold.rule.kind == "value" or threshold.place is None:
        return f"{threshold.value:.12g}"
    return threshold.run.prepared.place_text(threshold.place)


def _prevalence_cells(prevalence: Prevalence) -> list[str]:
    share = estimate("{:.1%}".format, prevalence.share, prevalence.limits) if prevalence.rows else "–"
    return [f"{prevalence.rows:,.0f}", f"{prevalence.above:,.0f}", share, f"{prevalence.unclear:,.0f}"]


def threshold_blocks(subject: Subject) -> Iterator[Block]:
    thresholds = []
    for slot, run in subject.fitted:
        try:
            if threshold := threshold_of(run, subject.questions):
                thresholds.append((slot, threshold))
        except UserError as error:
            yield Paragraph(tr("{name}: {text}", name=slot.title, text=error) if slot.title else str(error), "warning")
    if not thresholds:
        return
    by = subject.run.prepared.choice.by
    rows = [
        [
            *slot_cells(slot),
            *([prevalence.level or tr("All")] if by else []),
            threshold_text(threshold),
            *_prevalence_cells(prevalence),
        ]
        for slot, threshold in thresholds
        for prevalence in threshold.prevalences
    ]
    lead = [*slot_headings(subject.series), *filter(None, [by])]
    headings = [*lead, tr("Threshold"), tr("Rows"), tr("Above"), tr("Prevalence"), tr("Unclear")]
    is_unclear = any(threshold.prevalences[-1].unclear for _, threshold in thresholds)
    end = len(headings) - (not is_unclear)
    yield Listing(headings[:end], [row[:end] for row in rows], tuple(range(len(lead))))
    notes = [*dict.fromkeys(rule_sentence(threshold.rule, threshold.run) for _, threshold in thresholds)]
    notes.append(
        tr(
            "Prevalence is the share of the rows above it, with Wilson's 95% interval. It takes the threshold as "
            "given, and does not allow for the groups' overlap."
        )
    )
    if is_unclear:
        notes.append(tr("Unclear rows are intervals that reach across it, and are not counted."))
    if subject.run.prepared.design.adjusters:
        notes.append(tr("The threshold is for the adjusted values, and so moves with the adjusters."))
    if subject.run.prepared.conditions.anchors:
        notes.append(tr("Controls are not counted."))
    yield Paragraph(" ".join(notes), "note")


def threshold_line(threshold: Threshold) -> str:
    """For beside the plot, while it is being dragged."""
    whole = threshold.prevalences[-1]
    run = threshold.run
    line = tr("Your threshold, {value}: {count:,.0f} rows above", value=threshold_text(threshold), count=whole.above)
    place = threshold.place
    if place is None or not run.summary.cutoffs or not (rates := run.summary.nearest_cutoff(place).costs(place)):
        return line
    return tr(
        "{line}; sensitivity {sensitivity:.1%}, specificity {specificity:.1%}",
        line=line,
        sensitivity=rates.sensitivity,
        specificity=rates.specificity,
    )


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
