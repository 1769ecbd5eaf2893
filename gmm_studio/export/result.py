"""A run as plain data: what `gmm-studio fit --json` prints. Every key here is public."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.export.model import component_names, groups_as_json
from gmm_studio.export.roles import (
    by_as_json,
    outcome_as_json,
    parameters_as_json,
    predictors_as_json,
    role_intervals_as_json,
    slopes_as_json,
    standard_errors_as_json,
    threshold_as_json,
)
from gmm_studio.mixture import (
    Criteria,
    GroupedMixture,
    Grouping,
    Intervals,
    ModelRow,
)
from gmm_studio.results.series import member_warnings
from gmm_studio.results.tables import agreement_with
from gmm_studio.results.verdicts import fit_verdict, meaning, verdict
from gmm_studio.study.jobs.analyses import rows_for, tabled
from gmm_studio.study.preparation.covariates import coded
from gmm_studio.study.recipe.settings import NO_QUESTIONS, Questions
from gmm_studio.study.runs.questions import usable_threshold
from gmm_studio.study.runs.run import KMeansRun, Run, Sweep
from gmm_studio.study.runs.series import Member, Series
from gmm_studio.study.runs.summary import event_cutoffs
from gmm_studio.study.study import Study, against
from gmm_studio.study.written import transforms_as_json
from gmm_studio.work import finish


def study_result(study: Study, certainty: float) -> dict[str, Any]:
    assert study.run
    series = study.several

    def of_member(member: Member) -> dict[str, Any]:
        if not member.run:
            return {"error": str(member.problem)}
        return result(member.run, study.truth, certainty, study.questions) | {"doubtful": bool(member.doubts)}

    def of_column(column: str | None) -> dict[str, Any]:
        assert series
        members = [member for member in series.members if member.slot.column == column]
        return (
            _levels_apart(series, members, [*map(of_member, members)])
            if series.choice.splits_components
            else of_member(members[0])
        )

    if not series:
        found = result(study.run, study.truth, certainty, study.questions)
    elif series.choice.each:
        found = {"each": {name: of_column(name) for name in series.choice.columns}, "warnings": _doubts(series.members)}
    else:
        found = of_column(None)
    if changes := study.changes:
        found["changes"] = {"rows_before": changes.rows_before, "added": changes.added, "removed": changes.removed}
    return found


def _doubts(members: Sequence[Member]) -> list[dict[str, str]]:
    return [
        {"code": "failed" if not member.run else "doubtful", "message": text}
        for member in members
        for text in member_warnings(member)
    ]


def _levels_apart(series: Series, members: list[Member], results: list[dict[str, Any]]) -> dict[str, Any]:
    """Each level's whole result, under totals that are of all the levels."""
    fitted = [found for found in results if "error" not in found]
    for found in fitted:
        if "intervals" in found:
            found["weight_intervals"] = found["intervals"]["weights"]
    totals = {
        key: sum(found[key] for found in fitted)
        for key in ("rows_used", "observations", "log_likelihood", "free_parameters")
    }
    groups: dict[str, dict[str, Any]] = {}
    for found in fitted:
        for group in found["groups"]:
            pooled = groups.setdefault(group["name"], group | {"weight": 0.0, "size": 0})
            pooled["weight"] += group["weight"] * found["observations"] / totals["observations"]
            pooled["size"] += group["size"]
    levels = {member.slot.level: found for member, found in zip(members, results)}
    by = {"column": series.choice.by, "p_value": None, "levels": levels}
    return {**totals, "groups": list(groups.values()), "by": by, "warnings": _doubts(members)}


def result(run: Run, truth: str | None, certainty: float, questions: Questions = NO_QUESTIONS) -> dict[str, Any]:
    found = _data(run) | _fit(run)
    if run.prepared.conditions.levels:
        found["by"] = by_as_json(run)
    if threshold := usable_threshold(run, questions):
        found["threshold"] = threshold_as_json(threshold)
    if questions.outcomes:
        found["outcomes"] = {name: outcome_as_json(run, name, questions) for name in questions.outcomes}
    if questions.predictors:
        found["predictors"] = predictors_as_json(run, questions)
    if run.mixture.d == 1:
        found |= _cutoffs(run, certainty)
    elif cutoffs := event_cutoffs(run.grouped, run.prepared):
        found["cutoffs"] = [count + 0.5 for count, _, _ in cutoffs]
    if run.bootstrap:
        found["intervals"] = _intervals(run, run.bootstrap) | role_intervals_as_json(run)
    if not run.origin.applied:
        found["standard_errors"] = standard_errors_as_json(run)
    if truth:
        found["truth"] = _scores(run, truth, run.labels.winners)
    if run.kmeans:
        found["kmeans"] = _kmeans(run, run.kmeans, truth)
    if run.sweep:
        found["selection"] = _selection(run.sweep, truth)
    if test := run.analyses.test:
        found["group_test"] = {
            "k": test.k,
            "statistic": test.statistic,
            "p_value": test.p_value,
            "p_is_bound": test.is_bound,
            "simulations": test.simulations,
            "meaning": meaning(run),
        }
    if run.analyses.model_rows:
        found["model_table"] = [_model_row(row, run) for row in rows_for(run, tabled(run, None))]
    if check := run.analyses.check:
        found["fit_check"] = {"fits": check.fits, "p_value": check.p_value, "verdict": fit_verdict(run)}
    _withhold(found, run)
    found = _with_nulls(found)
    found["warnings"] = [
        {"code": warning.code, "message": str(warning.message)} for warning in run.warnings(truth, questions)
    ]
    return found


def _with_nulls(value: Any) -> Any:
    """JSON has no NaN."""
    if isinstance(value, dict):
        return {key: _with_nulls(own) for key, own in value.items()}
    if isinstance(value, list):
        return [*map(_with_nulls, value)]
    return None if value != value else value


def _withhold(found: dict[str, Any], run: Run) -> None:
    """Puts null for each number that the rows do not determine."""

    def without(values: Any, mask: Any) -> Any:
        return np.where(mask, np.array(None), np.array(values, object)).tolist()

    intervals = found.get("intervals", {})
    is_past = run.summary.is_past_a_limit[
        [run.grouped.group_of(component) for component in run.published_components]
    ]  # (K, D)
    if is_past.any():
        found["means"] = without(found["means"], is_past)
        found["covariances"] = without(found["covariances"], is_past[:, None] | is_past[..., None])
        intervals |= {key: without(intervals[key], is_past[..., None]) for key in ("means", "spreads") if intervals}
        errors = found.get("standard_errors", {})
        errors |= {key: without(errors[key], is_past) for key in ("means", "spreads") if errors}
    if np.isnan(found["background"] or 0):
        intervals |= {"background": None} if intervals else {}
    if not run.summary.is_identified:
        for part in (found, *found["groups"], *found["categories"].values()):
            keys = part.keys() & {"weights", "sizes", "weight", "size", "probabilities"}
            part |= {key: without(part[key], True) for key in keys}
        for key in ("intervals", "by", "outcomes", "predictors"):
            found.pop(key, None)


def _data(run: Run) -> dict[str, Any]:
    prepared = run.prepared.by_row
    return {
        **({"subjects": run.prepared.data.rows} if run.prepared.visits else {}),
        "rows_used": prepared.data.rows,
        "rows_skipped": prepared.table.data_rows - prepared.data.rows,
        "rows_left_out": len(prepared.choice.left_out),
        "rows_with_intervals": int(prepared.data.is_interval.any(0).sum()),
        "observations": round(prepared.data.total),
        "columns": list(prepared.columns),
        "log": [name for name in prepared.columns if name in prepared.choice.logs],
        "transforms": transforms_as_json(prepared.transforms),
    }


def _fit(run: Run) -> dict[str, Any]:
    fit = run.fit
    mixture = run.mixture.components(run.published_components)
    prepared = run.prepared
    shares = run.summary.whole_shares.values.tolist()
    groups = [
        group | {"weight": share, "size": round(size)}
        for group, share, size in zip(groups_as_json(run), shares, run.summary.sizes.tolist())
    ]
    for group, stability in zip(groups, run.group_stabilities or ()):
        group["stability"] = stability
    for apart, share, size in zip(prepared.apart, shares[run.grouped.classes :], prepared.apart_sizes.tolist()):
        groups.append({"name": apart.name, "components": [], "weight": share, "size": round(size)})
    optima = fit.search.optima if fit.search else ()
    own_posteriors = run.labels.sums.average_posteriors.diagonal()[: len(run.groups)].tolist()
    return {
        "k": mixture.k,
        "names": component_names(run),
        "covariance": run.family.code,
        "free_parameters": fit.free_parameters,
        "tails": None,
        **parameters_as_json(mixture, prepared.design),
        **({} if mixture.slopes is None else slopes_as_json(mixture.slopes, prepared.design)),
        "background": shares[len(run.groups)] if fit.model.background else None,  # of all the rows, as the groups' are
        "sizes": [round(size) for size in _component_sizes(run).tolist()],
        "groups": groups,
        "log_likelihood": fit.log_likelihood,
        **_criteria(run.criteria),
        "sabic": run.model_row.sabic + 2 * prepared.data.log_jacobian,
        "entropy": run.labels.sums.entropy,
        "average_posteriors": own_posteriors,
        "log_likelihood_original": fit.log_likelihood_original,
        "bic_original": run.original_criteria.bic,
        "iterations": run.steps.last.iteration,
        "converged": fit.converged,
        "stopped_by": str(fit.ending),
        "optima": [{"log_likelihood": optimum.log_likelihood, "starts": optimum.reached} for optimum in optima],
    }


def _criteria(scores: Criteria) -> dict[str, float]:
    return {"bic": scores.bic, "icl": scores.icl, "aic": scores.aic}


def _model_row(row: ModelRow, run: Run) -> dict[str, Any]:
    """Its scores are on the run's own scales, as the result's are."""
    log_jacobian = run.fit.data.log_jacobian
    return {
        "k": row.model.k,
        "covariance": row.model.family.code,
        "log_likelihood": row.log_likelihood - log_jacobian,
        "free_parameters": row.parameters,
        **_criteria(row.criteria.original(-log_jacobian)),
        "sabic": row.sabic + 2 * log_jacobian,
        "bic_original": row.criteria.bic,
        "entropy": row.entropy,
        "smallest": row.smallest,
        "converged": row.settled,
        "collapsed": row.degenerate,
        "p_value": next((test.test.p_value for test in run.analyses.k_tests if test.model == row.model), None),
    }


def _component_sizes(run: Run) -> Array:
    k = run.mixture.k
    if not run.grouped.has_joins:
        return run.summary.sizes[:k]
    winners = finish(GroupedMixture.of(run.mixture).classify(run.prepared.data)).winners
    return np.bincount(winners, run.prepared.data.counts, k)[:k]


def _cutoffs(run: Run, certainty: float) -> dict[str, Any]:
    prepared = run.prepared
    details = []
    for place, cut in enumerate(run.summary.cutoffs):
        zone = cut.grey_zone(certainty, *prepared.range_of())
        rates = cut.costs(cut.value)
        details.append(
            {
                "grey_zone": prepared.original(np.array(zone)).tolist(),
                "sensitivity": rates and rates.sensitivity,
                "specificity": rates and rates.specificity,
                "error_rate": rates and rates.error_rate,
                "intervals": None if run.summary.rate_limits is None else run.summary.rate_limits[place].tolist(),
            }
        )
    found: dict[str, Any] = {
        "cutoffs": [float(prepared.original(cut.value)) for cut in run.summary.cutoffs],
        "cutoff_details": details,
    }
    if run.bootstrap:
        limits = prepared.original(run.summary.cutoff_values.limits)
        found["cutoff_intervals"] = [None if np.isnan(pair).any() else pair.tolist() for pair in limits]
    return found


def _intervals(run: Run, intervals: Intervals) -> dict[str, Any]:
    components = run.published_components
    limits = [pair.tolist() for _, pair, _ in run.summary.whole_shares]
    count = len(run.groups)
    return {
        "weights": intervals.weights[components].tolist(),
        "means": intervals.means[components].tolist(),
        "spreads": intervals.spreads[components].tolist(),
        "groups": limits[:count] + limits[run.grouped.classes :],
        "background": limits[count] if run.fit.model.background else None,
        "tails": None if intervals.tails is None else intervals.tails.tolist(),
        "resamples": intervals.resamples,
        "failed": intervals.failed,
    }


def _scores(run: Run, truth: str, labels: Array) -> dict[str, Any]:
    scores = agreement_with(run, truth, labels)
    return {
        "ari": scores.ari,
        "accuracy": scores.accuracy,
        "groups": coded(run.prepared.table, truth)[0],
        "confusion": scores.table.round().astype(int).tolist(),
    }


def _kmeans(run: Run, kmeans: KMeansRun, truth: str | None) -> dict[str, Any]:
    return {
        "centers": kmeans.steps[-1].centres.tolist(),
        "inertia": kmeans.steps[-1].inertia,
        "iterations": len(kmeans.steps) - 1,
        "disagreements": round(run.disagreements),
        **(_scores(run, truth, kmeans.labels) if truth else {}),
    }


def _selection(sweep: Sweep, truth: str | None) -> dict[str, Any]:
    models = [
        {
            "k": optimum.k,
            "covariance": optimum.model.family.code,
            **_criteria(optimum.criteria),
            "collapsed": optimum.degenerate,
            "bic_original": optimum.original.bic,
            "heavy_tails": optimum.model.heavy_tails,
            "background": optimum.model.background,
            "scales": [sweep.prepared.columns[column] for column in optimum.model.scales],
            "log": [sweep.prepared.columns[column] for column in optimum.model.logs],
        }
        for optimum in sweep.optima
    ]
    found = {"verdict": verdict(sweep), "models": models}
    if not sweep.groupings:
        return found
    return found | {
        "groupings": [_grouping(grouping, sweep, truth) for grouping in sweep.by_count],
        "confidence": sweep.confidence,
    }


def _grouping(grouping: Grouping, sweep: Sweep, truth: str | None) -> dict[str, Any]:
    found = {"groups": grouping.count, "stability": grouping.stability.overall if grouping.stability else None}
    if truth:
        labels = finish(grouping.grouped.classify(sweep.prepared.data.rescaled(grouping.optimum.transforms))).winners
        found["ari"] = against(sweep.prepared, truth, labels, grouping.grouped.classes).ari
    return found
