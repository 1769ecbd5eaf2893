"""What the columns' roles add to the JSON result and to a saved model. Every key here is public."""

from dataclasses import replace
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import UserError
from gmm_studio.mixture import Mixture, Partition
from gmm_studio.results.questions import unbounded_notes
from gmm_studio.study.preparation.covariates import spans_of
from gmm_studio.study.preparation.roles import Design
from gmm_studio.study.preparation.terms import ROLES
from gmm_studio.study.recipe.settings import Questions
from gmm_studio.study.runs.groups import groups_of
from gmm_studio.study.runs.questions import Effect, Prevalence, Threshold, outcome_of, prediction_of, reference_in
from gmm_studio.study.runs.run import Run
from gmm_studio.study.written import mixture_as_lists


def parameters_as_json(mixture: Mixture, design: Design) -> dict[str, Any]:
    """With each term's under its role and its columns' names."""
    found = mixture_as_lists(mixture)
    for columns in design.terms:
        found[columns.role] = ROLES[columns.role].parameters(columns, mixture[columns.term], mixture.k)
    if design.answers:  # which `categories` gives in full
        del found[design.answers.key]
    return found


def slopes_as_json(slopes: Array, design: Design) -> dict[str, Any]:
    """From (K, D, P, ...). A level's shift is from the first level."""
    found: dict[str, Any] = {"slopes": {}, "shifts": {}}
    for adjuster, span in zip(design.adjusters, spans_of(design.adjusters)):
        own = np.moveaxis(slopes[:, :, span], 2, 0)
        if adjuster.levels:
            found["shifts"][adjuster.name] = dict(
                zip(adjuster.levels, [np.zeros(own[0].shape).tolist(), *own.tolist()])
            )
        else:
            found["slopes"][adjuster.name] = own[0].tolist()
    return found


def role_intervals_as_json(run: Run) -> dict[str, Any]:
    """By group."""
    design = run.prepared.design
    found: dict[str, Any] = {}
    if (slopes := run.summary.slopes.limits) is not None:
        found |= slopes_as_json(slopes, design)
    for columns in design.terms:
        if (limits := run.summary.of_term(columns.term).limits) is not None:
            found[columns.role] = ROLES[columns.role].by_column(columns, limits)
    return found


def standard_errors_as_json(run: Run) -> dict[str, Any]:
    """Each in the shape of what it is of, and so by component."""
    mixture = run.mixture
    design = run.prepared.design
    errors = replace(run, groups=groups_of(Partition.one_each(mixture.k))).summary.standard_errors

    def of(name: str, like: Array) -> Array:
        return errors.get(name, np.full(like.shape, np.nan))[run.published_components]

    found = {name: of(name, getattr(mixture, name)).tolist() for name in ("weights", "means", "spreads")}
    if mixture.slopes is not None:
        found |= slopes_as_json(of("slopes", mixture.slopes), design)
    for columns in design.terms:
        found[columns.role] = ROLES[columns.role].by_column(columns, of(columns.term.key, mixture[columns.term]))
    return found


def predictors_as_json(run: Run, questions: Questions) -> dict[str, Any]:
    try:
        prediction = prediction_of(run, questions)
    except UserError as error:
        return {name: {"error": str(error)} for name in questions.predictors}
    effects = prediction.effects(reference_in(run, questions))
    found = {effect.covariate.name: _effect(effect) for effect in effects if not effect.is_unbounded}
    return found | {name: {"error": note} for name, note in unbounded_notes(prediction).items()}


def _effect(effect: Effect) -> dict[str, Any]:
    entries = [
        {"odds_ratios": ratios, "intervals": limits}
        for ratios, limits in zip(effect.odds_ratios.tolist(), effect.limits.tolist())
    ]
    test = {"statistic": effect.statistic, "degrees_of_freedom": effect.freedom, "p_value": effect.p_value}
    if not effect.covariate.levels:
        return entries[0] | {"per": effect.step} | test
    count = effect.odds_ratios.shape[1]
    first = {"odds_ratios": [1.0] * count, "intervals": [[1.0, 1.0]] * count}
    return {"levels": dict(zip(effect.covariate.levels, [first, *entries])), **test}


def by_as_json(run: Run) -> dict[str, Any]:
    components = run.published_components
    intervals = run.bootstrap
    shares = run.summary.level_shares[:, : len(run.groups)]
    levels = {}
    for place, name in enumerate(run.prepared.conditions.levels):
        level = {
            "observations": round(run.summary.level_sizes[place]),
            "weights": run.mixture.priors[place, components].tolist(),
            "background": float(run.mixture.priors[place, -1]) if run.fit.model.background else None,
            "groups": shares.values[place].tolist(),
        }
        if intervals and intervals.level_weights is not None and shares.limits is not None:
            level["weight_intervals"] = intervals.level_weights[place, components].tolist()
            level["group_intervals"] = shares.limits[place].tolist()
        levels[name] = level
    test = run.analyses.equal_shares
    return {"column": run.prepared.choice.by, "p_value": test.p_value if test else None, "levels": levels}


def threshold_as_json(threshold: Threshold) -> dict[str, Any]:
    def counts(prevalence: Prevalence) -> dict[str, int]:
        return {
            "above": round(prevalence.above),
            "observations": round(prevalence.rows),
            "unclear": round(prevalence.unclear),
        }

    *levels, whole = threshold.prevalences
    found = {"value": threshold.value, **counts(whole)}
    return found | {"levels": {level.level: counts(level) for level in levels}} if levels else found


def outcome_as_json(run: Run, name: str, questions: Questions) -> dict[str, Any]:
    try:
        outcome = outcome_of(run, name, questions)
    except UserError as error:
        return {"error": str(error)}
    comparison = outcome.comparison
    found: dict[str, Any] = {}
    if outcome.categories:
        found |= {"categories": outcome.categories, "shares": comparison.estimates.tolist()}
    if (means := outcome.of_numbers) and means.standard_errors is not None:
        found |= {"means": means.estimates.tolist(), "standard_errors": means.standard_errors.tolist()}
    found |= {
        "statistic": comparison.statistic,
        "degrees_of_freedom": list(comparison.freedom),
        "effect_size": comparison.effect,
        "pairs": [
            {"groups": [pair.first + 1, pair.second + 1], "effect_size": pair.effect, "p_value": pair.p_value}
            for pair in comparison.pairs
        ],
    }
    return {**found, "p_value": comparison.p_value, "observations": round(comparison.rows)}
