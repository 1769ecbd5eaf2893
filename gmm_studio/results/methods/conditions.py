"""The sentences of the methods paragraph on levels, controls, thresholds and outcomes."""

from collections.abc import Iterator
from contextlib import suppress

from gmm_studio.messages import UserError, listed, tr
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
            "The components were common to the levels of {name} ({count}), and each had its own mixing proportions.",
            name=choice.by,
            count=len(conditions.levels),
        )
    if conditions.anchors:
        yield tr(
            "Observations whose group was known from {name} ({groups}) were assigned to their component, and did "
            "not count in the mixing proportions.",
            name=choice.anchor,
            groups=", ".join(conditions.anchors),
        )


def question_sentences(run: Run, questions: Questions) -> Iterator[str]:
    conditions = run.prepared.conditions
    weighted = run.prepared.data.stats.weighted
    if test := run.analyses.equal_shares:
        yield tr(
            "{test} of equal proportions in all levels gave χ² = {chi:.1f}, df = {freedom}, {p}.",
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
    if means := [outcome.name for outcome in outcomes if not outcome.categories]:
        yield tr(
            "The groups' means of {names} were compared by the BCH method, which corrects for misclassification "
            "(Bolck, Croon and Hagenaars 2004; Vermunt 2010; Bakk, Tekle and Vermunt 2013), with robust standard "
            "errors and an F test.",
            names=listed(means),
        )
    if categories := [outcome.name for outcome in outcomes if outcome.categories]:
        yield tr(
            "The groups' percentages of {names} were corrected for misclassification (Bolck, Croon and Hagenaars "
            "2004), and its association with the labels was tested by Pearson's χ².",
            names=listed(categories),
        )
    if any(outcome.comparison.pairs for outcome in outcomes):
        yield tr("Pairs of groups were compared by Wald tests, corrected for the number of pairs (Holm 1979).")
    if shuffled := {one.name: one.comparison.shuffles for one in outcomes if one.comparison.shuffles}:
        yield tr(
            "For {names}, where counts were small, p was estimated from {count:,} permutations.",
            names=", ".join(shuffled),
            count=max(shuffled.values()),
        )
    if weighted and (test or threshold or outcomes):
        yield tr("These tests and intervals allowed for the effect of the survey weights (Rao and Scott 1981).")
