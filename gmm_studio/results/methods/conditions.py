"""The sentences of the methods paragraph on levels, controls, thresholds and outcomes."""

from collections.abc import Iterator
from contextlib import suppress

from gmm_studio.messages import UserError, tr
from gmm_studio.mixture import SHUFFLES
from gmm_studio.results.precision import p_statement
from gmm_studio.results.questions import rule_sentence, threshold_text
from gmm_studio.study.recipe.questions import Questions
from gmm_studio.study.runs.outcomes import outcome_of
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.thresholds import usable_threshold


def conditions_sentences(run: Run) -> Iterator[str]:
    choice = run.prepared.choice
    conditions = run.prepared.conditions
    if conditions.levels:
        yield tr(
            "The components were common to the levels of {name} ({count}), and each level had its own weights.",
            name=choice.by,
            count=len(conditions.levels),
        )
    if conditions.anchors:
        yield tr(
            "Rows whose group was known from {name} ({groups}) were assigned to their component, and were left out of "
            "the weights.",
            name=choice.anchor,
            groups=", ".join(conditions.anchors),
        )


def question_sentences(run: Run, questions: Questions) -> Iterator[str]:
    conditions = run.prepared.conditions
    weighted = run.prepared.data.stats.weighted
    if test := run.analyses.equal_shares:
        yield tr(
            "{test} of equal weights in all levels gave χ² = {chi:.1f}, df = {freedom}, {p}.",
            test=tr("A score test") if weighted else tr("A likelihood-ratio test"),
            chi=test.statistic,
            freedom=test.freedom,
            p=p_statement(test.p_value),
        )
    if run.intervals and conditions.levels:
        yield tr("Each level kept its size in every resample.")
    if run.intervals and conditions.anchors:
        yield tr("Each group of controls kept its size in every resample.")
    if run.level_limits is not None:
        yield tr("A level's interval was widened to the score interval (Wilson 1927) wherever that reached farther.")
    if threshold := usable_threshold(run, questions):
        yield rule_sentence(threshold.rule, run)
        yield tr(
            "The share of values above it ({value}) was given with a score interval (Wilson 1927).",
            value=threshold_text(threshold),
        )
    outcomes = []
    for name in questions.outcomes:
        with suppress(UserError):
            outcomes.append(outcome_of(run, name, questions))
    if outcomes:
        names = ", ".join(outcome.name for outcome in outcomes)
        yield tr("The groups were compared on {names} with BCH weights (Bolck, Croon and Hagenaars 2004).", names=names)
    if any(not outcome.categories for outcome in outcomes):
        yield tr("Means had sandwich standard errors, and a Wald test referred to F.")
    if any(outcome.categories for outcome in outcomes):
        yield tr("Categories were tested by Pearson's χ² on the labels.")
    if shuffled := [outcome.name for outcome in outcomes if outcome.comparison.shuffles]:
        yield tr(
            "For {names}, where counts were small, p came from {count:,} random tables.",
            names=", ".join(shuffled),
            count=SHUFFLES,
        )
    if weighted and (test or threshold or outcomes):
        yield tr("These tests and intervals allowed for the effect of the survey weights (Rao and Scott 1981).")
