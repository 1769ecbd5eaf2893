"""Choices, settings and runs as they are stored in a project. `put` and `get` move arrays to and from its archive."""

import re
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from gmm_studio.data.table import Array, Table
from gmm_studio.messages import Work
from gmm_studio.mixture.em import Ending, Step, Stopping
from gmm_studio.mixture.families import FAMILIES
from gmm_studio.mixture.kmeans import KMeansStep, nearest_centres
from gmm_studio.mixture.maximisation import Holds
from gmm_studio.mixture.model import Mixture, checked_mixture, joined
from gmm_studio.mixture.resampling import GroupTest, Intervals
from gmm_studio.mixture.search import Optimum
from gmm_studio.mixture.selection import Candidate, Criteria
from gmm_studio.study.choice import Choice, RowSet
from gmm_studio.study.fitting import conclude
from gmm_studio.study.history import History
from gmm_studio.study.preparation import Prepared, prepare
from gmm_studio.study.run import Group, KMeansRun, Run, Sweep
from gmm_studio.study.settings import START_TITLES, Settings

Record = dict[str, Any]
Put = Callable[[Array], str]
Get = Callable[[str], Array]


def require(condition: object) -> None:
    if not condition:
        raise ValueError("the record contradicts itself")


def choice_record(choice: Choice, put: Put) -> Record:
    return asdict(choice) | {"logs": sorted(choice.logs), "left_out": put(choice.left_out.rows)}


def choice_from(record: Record, table: Table, get: Get) -> Choice:
    left_out = get(record["left_out"])
    only = record["only"] and tuple(record["only"])
    require(all(name in table for name in record["columns"]) and left_out.max(initial=0) < table.rows)
    columns = tuple(record["columns"])
    logs = frozenset(record["logs"])
    return Choice(columns, logs, bool(record["standardize"]), record["counts"], RowSet.of(left_out), only)


def settings_record(settings: Settings) -> Record:
    holds = {part: sorted(held) for part, held in asdict(settings.holds).items()}
    return asdict(settings) | {"given": settings.given and settings.given.as_lists(), "holds": holds}


def settings_from(record: Record) -> Settings:
    require(record["covariance"] in FAMILIES and record["start"] in START_TITLES)
    stopping = record["stopping"]
    return Settings(
        int(record["k"]),
        record["covariance"],
        record["start"],
        record["starts"] and int(record["starts"]),
        int(record["seed"]),
        Stopping(Ending(stopping["rule"]), float(stopping["tolerance"]), int(stopping["cap"])),
        record["given"] and checked_mixture(record["given"]),
        Holds(**{part: frozenset(held) for part, held in record["holds"].items()}),
    )


def _mixtures_record(mixtures: list[Mixture], put: Put) -> list[str]:
    batch = joined([mixture[None] for mixture in mixtures])
    return [put(batch.weights), put(batch.means), put(batch.covariances)]


def _mixtures_from(record: list[str], d: int, get: Get) -> list[Mixture]:
    batch = Mixture(*map(get, record))
    require(batch.covariances.shape == (*batch.weights.shape, d, d) and batch.means.shape == (*batch.weights.shape, d))
    require(np.isfinite(np.linalg.cholesky(batch.covariances)).all() and np.isfinite(batch.means).all())
    require(batch.weights.min() > 0)
    return [batch[place] for place in range(len(batch.weights))]


def _optimum_record(optimum: Optimum, put: Put) -> Record:
    return {
        "start_and_final": _mixtures_record([optimum.start, optimum.final], put),
        "log_likelihood": optimum.log_likelihood,
        "reached": optimum.reached,
        "sound": optimum.sound,
    }


def _optimum_from(record: Record, d: int, get: Get) -> Optimum:
    start, final = _mixtures_from(record["start_and_final"], d, get)
    return Optimum(start, final, float(record["log_likelihood"]), int(record["reached"]), bool(record["sound"]))


def _comparison_record(comparison: Sweep, put: Put) -> Record:
    candidates = [
        {"covariance": one.family.code, "optimum": _optimum_record(one.optimum, put), "criteria": asdict(one.criteria)}
        for one in comparison.candidates
    ]
    return {
        "candidates": candidates,
        "ks": comparison.ks,
        "covariance": comparison.covariance,
        "complete": comparison.complete,
    }


def _comparison_from(record: Record, prepared: Prepared, get: Get) -> Sweep:
    candidates = []
    for one in record["candidates"]:
        optimum = _optimum_from(one["optimum"], prepared.data.d, get)
        candidates.append(Candidate(optimum.final.k, FAMILIES[one["covariance"]], optimum, Criteria(**one["criteria"])))
    return Sweep(prepared, tuple(candidates), tuple(record["ks"]), record["covariance"], record["complete"])


def run_record(run: Run, put: Put) -> Record:
    kmeans = run.kmeans
    intervals = run.intervals
    return {
        "choice": choice_record(run.prepared.choice, put),
        "columns": run.prepared.columns,
        "settings": settings_record(run.settings),
        "mixtures": _mixtures_record([step.mixture for step in run.steps], put),
        "steps": put(np.array([[step.iteration, step.log_likelihood, step.change] for step in run.steps])),
        "groups": [asdict(group) for group in run.groups],
        "ending": run.ending,
        "picked": run.picked,
        "optima": [_optimum_record(optimum, put) for optimum in run.optima],
        "comparison": run.comparison and _comparison_record(run.comparison, put),
        "kmeans": kmeans
        and {
            "centres": put(np.array([step.centres for step in kmeans.steps])),
            "inertia": [step.inertia for step in kmeans.steps],
            "same_start": kmeans.same_start,
        },
        "intervals": intervals and {name: v if np.isscalar(v) else put(v) for name, v in asdict(intervals).items()},
        "test": run.test and asdict(run.test),
    }


def runs_from(saved: list[Record], table: Table, get: Get) -> Work[tuple[Run, ...]]:
    shared: dict[Choice, Prepared] = {}
    runs = []
    for record in saved:
        choice = choice_from(record["choice"], table, get)
        if choice not in shared:
            shared[choice] = yield from prepare(table, choice)
        runs.append((yield from conclude(_run_from(record, shared[choice], get))))
    return tuple(runs)


def _run_from(record: Record, prepared: Prepared, get: Get) -> Run:
    data = prepared.data
    kmeans = record["kmeans"]
    intervals = record["intervals"]
    mixtures = _mixtures_from(record["mixtures"], data.d, get)
    steps = [
        Step(int(iteration), mixture, score, change)
        for mixture, (iteration, score, change) in zip(mixtures, get(record["steps"]).tolist(), strict=True)
    ]
    groups = tuple(Group(str(group["name"]), group["colour"]) for group in record["groups"])
    require(len(groups) == mixtures[0].k and all(re.fullmatch("(#[0-9a-fA-F]{6})?", group.colour) for group in groups))
    if kmeans:
        moves = tuple(map(KMeansStep, get(kmeans["centres"]), kmeans["inertia"]))
        require(moves[-1].centres.shape == mixtures[0].means.shape)
        kmeans = KMeansRun(
            moves, nearest_centres(moves[-1].centres, data.values, data.scales.unit), kmeans["same_start"]
        )
    if intervals:
        arrays = (get(intervals[name]) for name in ("weights", "means", "spreads", "cutoffs", "cutoffs_found"))
        weights, means, spreads, cutoffs, found = arrays
        intervals = Intervals(weights, means, spreads, cutoffs, found, intervals["resamples"], intervals["failed"])
    return Run(
        prepared,
        settings_from(record["settings"]),
        History.of(steps),
        groups,
        Ending(record["ending"]),
        bool(record["picked"]),
        tuple(_optimum_from(one, data.d, get) for one in record["optima"]),
        record["comparison"] and _comparison_from(record["comparison"], prepared, get),
        kmeans,
        intervals=intervals,
        test=record["test"] and GroupTest(**record["test"]),
    )
