"""How often a level's interval holds its true share, and how often the tests of shares and outcomes cry wolf."""

from concurrent.futures import ProcessPoolExecutor

import numpy as np

from gmm_studio.data.reading import table_of
from gmm_studio.study.jobs.analyses import intervals_of
from gmm_studio.study.jobs.fitting import Extras, fit_run
from gmm_studio.study.preparation.prepared import prepare
from gmm_studio.study.runs.questions import outcome_of
from gmm_studio.study.study import Study
from gmm_studio.work import finish

SHARES = np.array([0.035, 0.12, 0.3, 0.55])
ROWS = 200  # in each level
GAP = 3.5  # SDs between the two groups


def fitted(shares, seed):
    rng = np.random.default_rng(seed)
    sites = np.repeat(np.arange(len(shares)), ROWS)
    is_high = rng.random(len(sites)) < shares[sites]
    columns = {
        "x": rng.normal(GAP * is_high),
        "site": sites,
        "number": rng.normal(0, 1 + is_high),
        "category": rng.choice(["a", "b", "c"], len(sites), p=[0.6, 0.3, 0.1]).tolist(),
    }
    study = Study.of(table_of("made", columns)).choosing(columns=("x",), by="site").setting(k=2, starts=4)
    return finish(fit_run(finish(prepare(study.table, study.choice)), study.settings, Extras()))


def covered(seed):
    run = fitted(SHARES, seed)
    low, high = run.analysed(intervals=finish(intervals_of(run, 199))).summary.level_shares.limits[:, 1].T
    return (low <= SHARES) & (high >= SHARES)


def false_alarms(seed):
    run = fitted(np.full(4, 0.25), seed)
    outcomes = [outcome_of(run, name).comparison.p_value for name in ("number", "category")]
    return np.array([run.analyses.equal_shares.p_value, *outcomes]) <= 0.05


def main(tables="200"):
    with ProcessPoolExecutor() as pool:
        coverage = np.mean(list(pool.map(covered, range(int(tables)))), 0)
        print(f"shares {SHARES} covered in", coverage.round(3), f"of {tables} tables", flush=True)
        sizes = np.mean(list(pool.map(false_alarms, range(5 * int(tables)), chunksize=20)), 0)
        print("false alarms at 5% (shares, numbers, categories):", sizes.round(3), f"of {5 * int(tables)} tables")
