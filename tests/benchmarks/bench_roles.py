"""Latent classes and mixtures of regressions beside StepMix and flexmix: the likelihood and the time.

Each peer gets ten starts. One that is not installed is left out.
"""

import shutil
import subprocess
import tempfile
import time
import warnings
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from gmm_studio.data.reading import table_of
from gmm_studio.mixture import own_threads
from gmm_studio.study.jobs.fitting import fit_run
from gmm_studio.study.jobs.sweeps import sweep_models
from gmm_studio.study.preparation.prepared import prepare
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.settings import Settings, SweepPlan
from gmm_studio.work import finish

ROWS = 2_000
FLEXMIX = """suppressMessages(library(flexmix)); set.seed(1); d <- read.csv(commandArgs(TRUE)[1])
took <- system.time(f <- stepFlexmix({model}, data = d, k = 3, nrep = 10, verbose = FALSE))[3]; cat(logLik(f), took)"""


def timed(act):
    start = time.perf_counter()
    return act(), time.perf_counter() - start


def ours(title, columns, choice, k):
    prepared = finish(prepare(table_of("t", columns), choice))
    with own_threads():
        run, took = timed(lambda: finish(fit_run(prepared, Settings(k=k))))
        sweep, finding = timed(lambda: finish(sweep_models(prepared, Settings(), SweepPlan())))
    found = f"Find says {sweep.groupings[0].count} of {k} in {finding:.1f} s"
    print(f"{title}: ours {run.fit.log_likelihood:.2f} in {took:.2f} s; {found}", flush=True)


def stepmix(values, measurement, k):
    if find_spec("stepmix"):
        from stepmix.stepmix import StepMix

        model = StepMix(k, measurement=measurement, n_init=10, random_state=0, progress_bar=0)
        with warnings.catch_warnings(action="ignore"):
            _, took = timed(lambda: model.fit(values.T))
        print(f"  StepMix {model.score(values.T) * ROWS:.2f} in {took:.2f} s")


def flexmix(x, y, model="y ~ x"):
    if rscript := shutil.which("Rscript"):
        with tempfile.TemporaryDirectory() as folder:
            np.savetxt(path := Path(folder, "t.csv"), np.column_stack([x, y]), "%.6f", ",", header="x,y", comments="")
            said = subprocess.run(
                [rscript, "-e", FLEXMIX.format(model=model), path], capture_output=True, text=True
            ).stdout.split()
        if said:
            print(f"  flexmix {float(said[0]):.2f} in {float(said[1]):.2f} s")


def main():
    import scipy.special  # noqa: F401  as the peers' imports are not timed either

    rng = np.random.default_rng(0)
    source = rng.choice(4, ROWS, p=[0.4, 0.3, 0.2, 0.1])
    items = (rng.random((20, ROWS)) < rng.uniform(0.1, 0.9, (20, 4))[:, source]).astype(int)
    columns = {f"q{place}": item for place, item in enumerate(items)}
    ours("20 yes/no answers", columns, Choice(roles=Choice().roles_with("categories", columns)), 4)
    stepmix(items, "binary", 4)

    source = source.clip(max=2)
    marker = rng.normal(2.0 * source).round(4)
    columns = {f"q{place}": item for place, item in enumerate(items[:6])}
    ours(
        "a marker and 6 answers",
        columns | {"y": marker},
        Choice(("y",), roles=Choice().roles_with("categories", columns)),
        3,
    )
    blocks = {"y": {"model": "gaussian_diag", "n_columns": 1}, "q": {"model": "binary", "n_columns": 6}}
    stepmix(np.vstack([marker, items[:6]]), blocks, 3)

    x = rng.uniform(0, 10, ROWS).round(4)
    y = rng.normal(np.array([0, 9, 3])[source] + np.array([1, -0.5, 0.2])[source] * x, 0.7).round(4)
    ours("three lines", {"x": x, "y": y}, Choice(("y",), adjust=("x",), own_slopes=True), 3)
    flexmix(x, y)
    ours("one trend", {"x": x, "y": rng.normal(4.0 * source + x)}, Choice(("y",), adjust=("x",)), 3)

    counts = rng.poisson(np.array([1, 6, 16])[source])
    ours("three Poisson rates", {"n": counts}, Choice(roles=(("events", "n"),), poisson=True), 3)
    flexmix(x, counts, "y ~ 1, model = FLXMRglm(family = 'poisson')")

    errors = rng.uniform(0.5, 3, ROWS)
    columns = {"y": rng.normal(10.0 * source, np.hypot(errors, source)), "e": errors}
    ours("known errors", columns, Choice(("y",), errors=frozenset({("y", "e")})), 3)
