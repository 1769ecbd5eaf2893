"""The sentences of the methods paragraph on the roles that columns have, and on how Find chose the number of groups."""

from collections.abc import Iterator
from contextlib import suppress

from gmm_studio.messages import UserError, listed, mark, number, tr
from gmm_studio.mixture import Confidence, Stability, shows_in_the_values
from gmm_studio.results.blocks import p_statement
from gmm_studio.results.questions import rule_sentence, threshold_text
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.preparation.terms import ROLES
from gmm_studio.study.recipe.combinations import Feature
from gmm_studio.study.recipe.settings import Questions
from gmm_studio.study.runs.questions import outcome_of, prediction_of, reference_in, usable_threshold
from gmm_studio.study.runs.run import Run, Sweep

ERROR_PHRASES = {
    "sd": mark("one SD"),
    "2sd": mark("two SDs"),
    "percent": mark("one SD as a percentage of the value"),
    "variance": mark("a variance"),
}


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
    if run.bootstrap and conditions.levels:
        yield tr("Each level kept its size in every resample.")
    if run.bootstrap and conditions.anchors:
        yield tr("Each group of controls kept its size in every resample.")
    if run.bootstrap and run.bootstrap.level_shares is not None:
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
    if shuffled := {outcome.name: outcome.comparison.shuffles for outcome in outcomes if outcome.comparison.shuffles}:
        yield tr(
            "For {names}, where counts were small, p was estimated from {count:,} permutations.",
            names=", ".join(shuffled),
            count=max(shuffled.values()),
        )
    if weighted and (test or threshold or outcomes):
        yield tr("These tests and intervals allowed for the effect of the survey weights (Rao and Scott 1981).")


def role_sentences(run: Run) -> Iterator[str]:
    prepared = run.prepared
    choice = prepared.choice
    errors = {name: source for name, source in sorted(choice.errors) if name in prepared.columns}
    if errors:
        yield tr(
            "Each value of {names} had a known, independent, normal measurement error ({sources}, given as {kind}), "
            "whose variance was added to that of its component (Bovy, Hogg and Roweis 2011).",
            names=listed(errors),
            sources=", ".join(dict.fromkeys(errors.values())),
            kind=tr(ERROR_PHRASES[choice.errors_are]),
        )
    if any(transform and name in errors for name, transform in zip(prepared.columns, prepared.transforms)):
        yield tr("The errors were carried to the transformed scale by the delta method.")
    if choice.adjust:
        own = mark("Each component had its own linear regression on {names} (DeSarbo and Cron 1988).")
        common = mark("The components' means depended linearly on {names}, with coefficients common to all.")
        yield tr(own if run.fit.model.own_slopes else common, names=listed(choice.adjust))
    if prepared.data.roles.move_the_shares:
        yield tr(
            "The shares depended on them too, by a multinomial logistic regression (Dayton and Macready 1988), since "
            "that lowered BIC."
        )
    for columns in prepared.design.terms:
        if Feature.ONLY_ANSWERS not in prepared.features:  # such a model has begun with its answers
            yield ROLES[columns.role].phrase(columns)
    if prepared.visits:
        yield from _subject_sentences(prepared)
    if (term := prepared.design.answers) and not term.totals(prepared.data.roles.cells[term].T).all():
        yield tr("Missing answers were treated as missing at random.")


def _subject_sentences(prepared: Prepared) -> Iterator[str]:
    choice = prepared.choice
    yield tr(
        "The {rows:,} observations were of {count:,} subjects ({name}), each of which belonged to one component.",
        rows=prepared.by_row.data.rows,
        count=prepared.data.rows,
        name=choice.subject,
    )
    if choice.time:
        yield tr(
            "Each subject had a {curve} of its own over {name}, whose coefficients were normal within its component "
            "(Verbeke and Lesaffre 1996). The level is that at {name} = {centre}.",
            curve=tr("parabola") if choice.curve == "parabola" else tr("line"),
            name=choice.time,
            centre=number(prepared.design.time_centre),
        )
    else:
        yield tr("A subject's true values were normal within its component.")
    yield tr("Observations scattered normally about those, with one residual variance for each variable.")


def predictor_sentences(run: Run, questions: Questions) -> Iterator[str]:
    if not questions.predictors:
        return
    try:
        prediction = prediction_of(run, questions)
    except UserError:
        return
    yield tr(
        "Group membership was regressed on {names} (n = {count:,.0f}) in a second step (Bakk and Kuha 2018): "
        "a multinomial logistic regression with the components held as fitted and group {reference} as the reference.",
        names=listed(covariate.name for covariate in prediction.covariates),
        count=prediction.counts.sum(),
        reference=run.names[reference_in(run, questions)],
    )
    if prediction.regression.has_first_step:
        yield tr("Its Wald tests and intervals included the variance of the first step, by the delta method.")
    else:
        yield tr("Its Wald tests and intervals took the components as exact, since they had no standard errors.")


def finding_sentences(run: Run, sweep: Sweep) -> Iterator[str]:
    first = sweep.groupings[0]
    counts = [grouping.count for grouping in sweep.by_count]
    words = {"low": counts[0], "high": counts[-1], "seed": sweep.settings.seed}
    if not sweep.complete or not first.stability:
        yield tr("The number of groups was chosen among mixtures by BIC (Schwarz 1978; seed {seed}).", **words)
    else:
        yield from _method(sweep, words)
        yield tr(
            "This procedure selected {count} groups, and rated that answer as {rating}.",
            count=first.count,
            rating=tr(RATINGS[sweep.confidence or Confidence.UNCLEAR]),
        )
    if not run.origin.grouping:
        yield tr("We selected the reported model from among those that were tried.")
    elif run.origin.grouping is not first:
        yield tr("We report the partition into {count} groups instead.", count=run.origin.grouping.count)
    if run.grouping and run.grouping.stability and run.grouping.count > 1:
        yield tr("The stability of the reported partition was {value:.2f}.", value=run.grouping.stability.overall)
    if run.origin.grouping and (found := run.fit.search) and run.mixture.k > 1:
        yield tr(
            "Its model was refitted by maximum likelihood. In short runs, {reached} of {starts} new starts gave the "
            "same solution.",
            starts=found.starts,
            reached=found.optima[0].reached,
        )


def _method(sweep: Sweep, words: dict[str, int]) -> Iterator[str]:
    data = sweep.prepared.data
    if shows_in_the_values(data):
        yield tr(
            "To choose the number of groups, we took for each number from {low} to {high} the partition that agreed "
            "best across several mixture models (seed {seed}).",
            **words,
        )
        yield tr(
            "These were fitted with regularised covariances (Fraley and Raftery 2007), and overlapping components "
            "could be merged (Hennig 2010)."
        )
        yield tr(
            "Partitions were ranked by a score, calibrated on data with known groups, that combines the dip in density "
            "between groups, their gain over a single population, their sizes and BIC (Schwarz 1978)."
        )
    else:
        yield tr(
            "Models with {low} to {high} groups were compared by BIC, after a brief search of each (Schwarz 1978; "
            "seed {seed}).",
            **words,
        )
        if data.d:
            yield tr("A model was passed over if one population fitted a pair of its groups better.")
    yield tr(
        "A partition's stability was its mean adjusted Rand index (Hubert and Arabie 1985) with those of any other "
        "models and of {count} bootstrap refits.",
        count=Stability.RESAMPLES,
    )
    if sweep.groupings[0].is_like_a_trait:
        yield tr("A model with one continuous latent trait (Bock 1972) had a better BIC than any of these.")


RATINGS = {Confidence.CLEAR: mark("clear"), Confidence.LIKELY: mark("likely"), Confidence.UNCLEAR: mark("unclear")}
