"""How often the intervals from standard errors hold the truth for each term, and other calibrations."""

import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from gmm_studio.data.reading import table_of
from gmm_studio.study.jobs.analyses import with_standard_errors
from gmm_studio.study.jobs.fitting import fit_run
from gmm_studio.study.jobs.sweeps import sweep_models
from gmm_studio.study.preparation.prepared import prepare
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.settings import Settings
from gmm_studio.study.runs.questions import outcome_of
from gmm_studio.study.study import Study
from gmm_studio.work import finish

ROWS = 300
SHARE = 0.35
GAP = 4.0
COURSES = Choice(("y",), subject="id", time="t")


def fitted(columns, choice, seed):
    prepared = finish(prepare(table_of("simulated", columns), choice))
    return finish(fit_run(prepared, Settings(starts=6, seed=seed)))


def courses(rng, upper, visits=5):
    """The upper group starts higher and falls."""
    levels, slopes = rng.normal([20 + 6 * upper, -1.5 * upper], [[2], [0.4]])
    subject, visit = np.nonzero(rng.random((len(upper), visits)) < 0.9)
    y = rng.normal(levels[subject] + slopes[subject] * (visit - (visits - 1) / 2), 1.5)
    return {"id": [f"s{own}" for own in subject], "t": visit.astype(float), "y": y}


def case(name, rng):
    """A table, its choice, and for each figure a way to its interval and its truth."""
    upper = rng.random(ROWS) < SHARE
    x = rng.normal(GAP * upper)
    usual = {
        "mean": (lambda run: run.summary.intervals.means[1, 0], GAP),
        "SD": (lambda run: run.summary.intervals.spreads[1, 0], 1),
    }

    def own(place):
        return lambda run: next(iter(run.summary.intervals.terms.values()))[1, place]

    if name == "measurements":
        cutoff = GAP / 2 + np.log((1 - SHARE) / SHARE) / GAP
        return {"x": x}, Choice(("x",)), usual | {"cut-off": (lambda run: run.summary.cutoff_values.limits[0], cutoff)}
    if name == "errors":
        errors = rng.uniform(0.2, 0.8, ROWS)
        return {"x": rng.normal(x, errors), "e": errors}, Choice(("x",), errors=frozenset({("x", "e")})), usual
    if name == "slopes":
        dose = rng.standard_normal(ROWS)
        columns = {"x": x + 0.8 * (dose - dose.mean()), "dose": dose}
        slope = {"slope": (lambda run: run.summary.intervals.slopes[0, 0, 0], 0.8)}
        return columns, Choice(("x",), adjust=("dose",), fixed_shares=True), usual | slope
    if name == "answers":
        columns = {"x": x, "a": np.where(rng.random(ROWS) < 0.2 + 0.5 * upper, "yes", "no").tolist()}
        return columns, Choice(("x",), roles=(("categories", "a"),)), {"answer": (own(1), 0.7)}
    if name == "events":
        counts = rng.poisson(np.where(upper, 15, 2) * rng.gamma(10, 0.1, ROWS))
        return {"n": counts}, Choice(roles=(("events", "n"),)), {"rate": (own(0), 15), "dispersion": (own(1), 0.1)}
    return courses(rng, upper), COURSES, {"slope": (lambda run: run.summary.intervals.means[1, 1], -1.5)}


def covered(name, seed):
    threadpool_limits(1)
    columns, choice, figures = case(name, np.random.default_rng(seed))
    run = finish(with_standard_errors(fitted(columns, choice, seed)))
    if not run.summary.intervals:
        return {}
    figures["share"] = lambda run: run.summary.shares.limits[1], SHARE
    limits = {figure: (way(run), truth) for figure, (way, truth) in figures.items()}
    return {figure: low <= truth <= high for figure, ((low, high), truth) in limits.items() if not np.isnan(low)}


def found(columns, choice):
    study = replace(Study.of(table_of("simulated", columns)), choice=choice)
    return finish(sweep_models(finish(prepare(study.table, choice)), study.settings, study.plan))


def is_one_population(seed):
    """Of 20 animals with ten replicates, or of 60 trajectories."""
    threadpool_limits(1)
    rng = np.random.default_rng(seed)
    if seed % 2:
        return found(courses(rng, np.zeros(60)), COURSES).groupings[0].count == 1
    animals = np.arange(20).repeat(10)
    columns = {"id": [f"a{own}" for own in animals], "y": rng.normal(rng.normal(50, 5, 20)[animals], 1)}
    return found(columns, Choice(("y",), subject="id")).groupings[0].count == 1


def is_false_alarm(seed):
    """Of a yes/no outcome that is the same in both groups, where one group was sampled three times as often."""
    threadpool_limits(1)
    rng = np.random.default_rng(seed)
    upper = rng.random(ROWS) < 3 * SHARE / (1 + 2 * SHARE)
    columns = {
        "x": rng.normal(4.5 * upper),
        "w": rng.lognormal(0, 0.3, ROWS) / (1 + 2 * upper),
        "smoker": rng.choice(["yes", "no"], ROWS, p=[0.3, 0.7]).tolist(),
    }
    return outcome_of(fitted(columns, Choice(("x",), weights="w"), seed), "smoker").comparison.p_value <= 0.05


def speed():
    for subjects in (1_000, 4_000):
        rng = np.random.default_rng(0)
        columns = courses(rng, rng.random(subjects) < SHARE, 11)
        start = time.perf_counter()
        finish(fit_run(finish(prepare(table_of("simulated", columns), COURSES)), Settings()))
        middle = time.perf_counter()
        found(columns, COURSES)
        print(f"{subjects} subjects: fit {middle - start:.1f} s, Find {time.perf_counter() - middle:.1f} s")


def main(tables="200"):
    count = int(tables)
    with ProcessPoolExecutor() as pool:
        for name in ("measurements", "errors", "slopes", "answers", "events", "subjects"):
            held = defaultdict(list)
            for result in pool.map(covered, [name] * count, range(count), chunksize=10):
                for figure, does in result.items():
                    held[figure].append(does)
            print(name, *(f"{figure} {np.mean(own):.1%} of {len(own)}" for figure, own in held.items()), sep="; ")
        print("One population called one:", sum(pool.map(is_one_population, range(40))), "of 40")
        print("False alarms with weights:", sum(pool.map(is_false_alarm, range(1000), chunksize=20)), "of 1000")
    speed()
