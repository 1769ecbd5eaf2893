"""The default fit of a million rows, from the table to the labels, against scikit-learn's default."""

import numpy as np
from measuring import cloud, seconds
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from gmm_studio.data.reading import table_of
from gmm_studio.mixture.blocks import core_count
from gmm_studio.study.jobs.fitting import fit_run
from gmm_studio.study.preparation.prepared import prepare
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.settings import Settings
from gmm_studio.work import finish


def compare(seed):
    values = cloud(1_000_000, 2, 5, seed)[0]
    table = table_of("cloud", dict(zip("xy", values)))
    rows = np.ascontiguousarray(values.T)
    with threadpool_limits(core_count()):
        slow, model = seconds(lambda: GaussianMixture(5, random_state=seed).fit(rows))
    fast, run = seconds(lambda: finish(fit_run(finish(prepare(table, Choice(("x", "y")))), Settings(k=5))))
    lead = run.steps.last.log_likelihood - model.score(rows) * len(rows)
    print(
        f"table {seed}: {fast:.2f} s ({run.steps.last.iteration} iterations) against {slow:.2f} s; "
        f"our log-likelihood is {lead:+,.1f}"
    )


def main():
    for seed in range(6):
        compare(seed)
