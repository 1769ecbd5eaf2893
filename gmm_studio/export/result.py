"""A run as plain data: what `gmm-studio fit --json` prints."""

from dataclasses import asdict
from typing import Any

import numpy as np

from gmm_studio.mixture.cutoffs import costs, grey_zone
from gmm_studio.mixture.model import Array
from gmm_studio.results.verdicts import meaning, verdict
from gmm_studio.study.run import Run
from gmm_studio.study.study import against, known_groups


def result(run: Run, truth: str | None, certainty: float) -> dict[str, Any]:
    prepared = run.prepared
    last = run.steps.last
    found: dict[str, Any] = {
        "rows_used": prepared.data.rows,
        "rows_skipped": prepared.table.data_rows - prepared.data.rows,
        "rows_left_out": len(prepared.choice.left_out),
        "observations": round(prepared.data.total),
        "columns": list(prepared.columns),
        "log": [name for name in prepared.columns if name in prepared.choice.logs],
        "k": run.fit.k,
        "names": run.names,
        "covariance": run.family.code,
        "free_parameters": run.free_parameters,
        **run.fit.as_lists(),
        "sizes": [round(size) for size in run.sizes.tolist()],
        "log_likelihood": last.log_likelihood,
        **asdict(run.criteria),
        "iterations": last.iteration,
        "converged": run.converged,
        "stopped_by": str(run.ending),
        "optima": [{"log_likelihood": one.log_likelihood, "starts": one.reached} for one in run.optima],
    }
    if run.fit.d == 1:
        found |= _cutoffs(run, certainty)
    if run.intervals:
        found["intervals"] = {part: getattr(run.intervals, part).tolist() for part in ("weights", "means", "spreads")}
        found["intervals"] |= {"resamples": run.intervals.resamples, "failed": run.intervals.failed}
    if truth:
        found["truth"] = _scores(run, truth, run.labelled.winners)
    if run.kmeans:
        found["kmeans"] = {
            "centers": run.kmeans.steps[-1].centres.tolist(),
            "inertia": run.kmeans.steps[-1].inertia,
            "iterations": len(run.kmeans.steps) - 1,
            "disagreements": round(disagreements(run)),
            **(_scores(run, truth, run.kmeans.labels) if truth else {}),
        }
    if run.comparison:
        models = [
            {"k": one.k, "covariance": one.family.code, **asdict(one.criteria), "collapsed": not one.optimum.sound}
            for one in run.comparison.candidates
        ]
        found["selection"] = {"verdict": verdict(run.comparison), "models": models}
    if run.test:
        found["group_test"] = asdict(run.test) | {"meaning": meaning(run.test)}
    return found | {"warnings": [{"code": one.code, "message": str(one.message)} for one in run.warnings]}


def disagreements(run: Run) -> float:
    assert run.kmeans
    return float(run.prepared.data.weights[run.kmeans.labels != run.labelled.winners].sum())


def _cutoffs(run: Run, certainty: float) -> dict[str, Any]:
    prepared = run.prepared
    zones = [grey_zone(run.fit, cut, certainty, *prepared.limits[0]) for cut in run.cutoffs]
    found: dict[str, Any] = {
        "cutoffs": [float(prepared.original(cut.value)) for cut in run.cutoffs],
        "cutoff_details": [
            {"grey_zone": prepared.original(np.array(zone)).tolist(), **asdict(costs(run.fit, cut, cut.value))}
            for cut, zone in zip(run.cutoffs, zones)
        ],
    }
    if run.intervals:
        limits = prepared.original(run.intervals.cutoffs)
        found["cutoff_intervals"] = [None if np.isnan(pair).any() else pair.tolist() for pair in limits]
    return found


def _scores(run: Run, truth: str, labels: Array) -> dict[str, Any]:
    scores = against(run.prepared, truth, labels, run.fit.k)
    groups = known_groups(run.prepared.table, truth)[0]
    return {
        "ari": scores.ari,
        "accuracy": scores.accuracy,
        "groups": groups,
        "confusion": scores.table.astype(int).tolist(),
    }
