"""How often Find's first answer is the known grouping, and its CPU time, beside scikit-learn and mclust.

`bench groups FOLDER` takes the CSV files in a folder, each with a column `group`. With no folder, tables are simulated.
"""

import shutil
import subprocess
import time
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl
from known_groups import KINDS, table
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from gmm_studio.data.reading import table_of
from gmm_studio.study.jobs.fitting import play
from gmm_studio.study.jobs.sweeps import sweep_models
from gmm_studio.study.preparation.prepared import prepare
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.settings import Settings, SweepPlan
from gmm_studio.work import finish

SAME_GROUPS = 0.5  # the least ARI with the known ones
SEEDS = range(100, 104)  # those below 100 are for tuning
RSCRIPT = shutil.which("Rscript")
MCLUST = """
suppressMessages(library(mclust))
rows <- as.matrix(read.table(file("stdin")))
set.seed(0)
took <- system.time(fit <- Mclust(rows, verbose = FALSE))
cat(took[["user.self"]] + took[["sys.self"]], fit$G, fit$classification)
"""


def scikit_learn(rows):
    """By BIC, over its four shapes and 1 to 9 components."""
    kinds = "full", "tied", "diag", "spherical"
    models = [GaussianMixture(k, covariance_type=kind, random_state=0) for k in range(1, 10) for kind in kinds]
    with warnings.catch_warnings(action="ignore"):
        best = min(models, key=lambda model: model.fit(rows).bic(rows))
    return best.n_components, best.predict(rows)


def mclust(rows):
    """Its default's CPU time without R's start, its number of groups, and its labels."""
    text = "\n".join(" ".join(map(str, row)) for row in rows.tolist())
    script = "; ".join(MCLUST.strip().splitlines())
    said = subprocess.run([RSCRIPT, "-e", script], input=text, stdout=subprocess.PIPE, text=True, check=True)
    took, count, *labels = said.stdout.split()
    return float(took), int(count), labels


def scored(case):
    threadpool_limits(1)
    values, truth, count = case

    def is_right(found, labels):
        return found == count and (count == 1 or adjusted_rand_score(truth, labels) >= SAME_GROUPS)

    columns = {f"x{place}": column for place, column in enumerate(values)}
    began = time.process_time()
    prepared = finish(prepare(table_of("made", columns), Choice(tuple(columns))))
    run = finish(play(finish(sweep_models(prepared, Settings(), SweepPlan()))))
    marks = {"tables": 1, "Find's seconds": time.process_time() - began}
    marks["Find"] = is_right(len(run.groups), run.labels.winners)
    marks[f"called {run.sweep.confidence}"] = 1
    marks[f"called {run.sweep.confidence} and right"] = marks["Find"]
    if count > 1:
        marks["with several groups"] = 1
        for one in run.sweep.groupings:
            if one.count == count:
                labels = finish(one.grouped.classify(prepared.data.rescaled(one.optimum.transforms))).winners
                marks["offered"] = is_right(count, labels)
    marks["scikit-learn"] = is_right(*scikit_learn(values.T))
    if RSCRIPT:
        marks["mclust's seconds"], *answer = mclust(values.T)
        marks["mclust"] = is_right(*answer)
    return marks


def read(path):
    frame = pl.read_csv(path, infer_schema_length=None)
    names, truth = np.unique(frame["group"].cast(str).to_numpy(), return_inverse=True)
    return frame.drop("group").to_numpy().T.astype(float), truth, len(names)


def listed(marks):
    return ", ".join(f"{name} {value:.3g}" for name, value in sorted(marks.items()))


def main(folder=None):
    if folder:
        cases = {path.stem: read(path) for path in sorted(Path(folder).glob("*.csv"))}
    else:
        cases = {f"{kind.__name__} {seed}": table(kind, seed) for kind in KINDS for seed in SEEDS}
    if not RSCRIPT:
        print("mclust is left out: it needs Rscript on the path, with mclust installed.")
    totals = Counter()
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:  # polars hangs in a forked process
        for name, marks in zip(cases, pool.map(scored, cases.values())):
            totals.update(marks)
            print(f"{name}: {listed(marks)}", flush=True)
    print(f"In all: {listed(totals)}")
