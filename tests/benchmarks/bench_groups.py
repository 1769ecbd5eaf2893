"""How often Find gets the number of groups right, beside BIC over normal mixtures, scikit-learn and mclust."""

import shutil
import subprocess
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from known_groups import KINDS, table
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from gmm_studio.data.reading import table_of
from gmm_studio.study.jobs.fitting import play_first
from gmm_studio.study.jobs.sweeps import sweep_models
from gmm_studio.study.preparation.prepared import prepare
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.settings import Settings, SweepPlan
from gmm_studio.work import finish

RSCRIPT = shutil.which("Rscript")
MCLUST = """
suppressMessages(library(mclust))
rows <- as.matrix(read.table(file("stdin")))
best_count <- function(scores) which.max(apply(scores, 1, max, -Inf, na.rm = TRUE))
set.seed(0)
cat(Mclust(rows, verbose = FALSE)$G, best_count(mclustICL(rows, verbose = FALSE)))
"""


def scikit_learn_count(rows):
    kinds = "full", "tied", "diag", "spherical"
    models = [GaussianMixture(k, covariance_type=kind, random_state=0) for k in range(1, 10) for kind in kinds]
    with warnings.catch_warnings(action="ignore"):
        return min(models, key=lambda model: model.fit(rows).bic(rows)).n_components


def mclust_counts(rows):
    """The numbers of groups by mclust's default, which is BIC, and by its ICL, which favours distinct groups."""
    text = "\n".join(" ".join(map(str, row)) for row in rows.tolist())
    script = "; ".join(MCLUST.strip().splitlines())
    said = subprocess.run([RSCRIPT, "-e", script], input=text, stdout=subprocess.PIPE, text=True, check=True)
    by_bic, by_icl = map(int, said.stdout.split())
    return {"mclust": by_bic, "mclust's ICL": by_icl}


def scored(kind, seed):
    """Which methods get the number of groups right, and Find's ARI."""
    threadpool_limits(1)
    values, truth, count = table(kind, seed)
    columns = dict(zip("abcde", values))
    prepared = finish(prepare(table_of("made", columns), Choice(tuple(columns))))
    sweep = finish(sweep_models(prepared, Settings(), SweepPlan()))
    run = finish(play_first(sweep))
    normal = next(one for one in sweep.ranked() if not one.model.added_parts)
    counts = {"Find": len(run.groups), "normal bells": normal.k, "scikit-learn": scikit_learn_count(values.T)}
    if RSCRIPT:
        counts |= mclust_counts(values.T)

    marks = {method: int(found == count) for method, found in counts.items()}
    offered = [reading.count for reading in sweep.readings]
    marks["among Find's readings"] = int(count in offered)
    marks["Find wrong with no other reading"] = int(not marks["Find"] and len(offered) == 1)
    return marks, adjusted_rand_score(truth, run.labels.winners) if count > 1 else None


def listed(tally):
    return ", ".join(f"{name} {count}" for name, count in tally.items())


def main(first="100", tables="12"):
    """Seeds below 100 are for tuning."""
    seeds = range(int(first), int(first) + int(tables))
    totals = Counter()
    if not RSCRIPT:
        print("mclust is left out: it needs Rscript on the path, with mclust installed.")
    with ProcessPoolExecutor() as pool:
        for kind in KINDS:
            tally = Counter()
            aris = []
            for marks, ari in pool.map(partial(scored, kind), seeds):
                tally.update(marks)
                if ari is not None:
                    aris.append(ari)
            totals.update(tally)
            print(f"{kind.__name__}: {listed(tally)}", f"(ARI {np.mean(aris):.2f})" if aris else "", flush=True)
    print(f"of {len(KINDS) * len(seeds)}: {listed(totals)}")
