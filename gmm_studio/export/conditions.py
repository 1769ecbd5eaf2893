"""The parts of the JSON result that answer a split, a threshold and outcomes. Every key here is public."""

from typing import Any

from gmm_studio.messages import UserError
from gmm_studio.study.recipe.questions import Questions
from gmm_studio.study.runs.outcomes import outcome_of
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.thresholds import Prevalence, Threshold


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
    def counts(one: Prevalence) -> dict[str, int]:
        return {"above": round(one.above), "observations": round(one.rows), "unclear": round(one.unclear)}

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
