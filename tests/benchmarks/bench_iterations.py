"""One iteration of EM and of K-Means, against scikit-learn from the same start with the same cores."""

import warnings
from functools import partial
from itertools import islice

import numpy as np
from measuring import cloud, seconds
from sklearn import cluster
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from gmm_studio.mixture import KMeans
from gmm_studio.mixture.blocks import core_count
from gmm_studio.mixture.em.climb import Stopping, run_em
from gmm_studio.mixture.families import FAMILIES
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import observe
from gmm_studio.mixture.parameters import Mixture

CASES = [(1_000_000, 1, 2), (1_000_000, 2, 5), (200_000, 10, 8), (50_000, 50, 10)]
ITERATIONS = 100
THEIR_ITERATIONS = 8  # theirs all cost the same, whatever the parameters


def per_step(steps):
    """The mean time of a step from the start, and the steps."""
    took, taken = seconds(lambda: list(islice(steps, ITERATIONS)))
    return took / len(taken), taken


def theirs(make, rows):
    """The cost of further iterations, so that set-up is not counted; and the model after one."""
    with threadpool_limits(core_count()), warnings.catch_warnings(action="ignore"):
        short, model = seconds(lambda: make(max_iter=1).fit(rows), 2)
        long = seconds(lambda: make(max_iter=1 + THEIR_ITERATIONS).fit(rows), 2)[0]
    return (long - short) / THEIR_ITERATIONS, model


def main():
    for count, d, k in CASES:
        values, source = cloud(count, d, k)
        start = Mixture(np.full(k, 1 / k), source.means + 0.5, np.tile(np.eye(d) * 2, (k, 1, 1)))
        data = observe(values)
        rows = np.ascontiguousarray(values.T)
        given = {
            "weights_init": start.weights,
            "means_init": start.means,
            "precisions_init": np.linalg.inv(start.covariances),
        }
        slow, model = theirs(
            partial(GaussianMixture, k, tol=0, reg_covar=0, init_params="random_from_data", **given), rows
        )
        times = {
            code: per_step(run_em(data, start, Model(k, FAMILIES[code]), Stopping(tolerance=0)))
            for code in ("VVV", "EEE", "VVI", "VII")
        }
        fast, steps = times["VVV"]
        np.testing.assert_allclose(steps[1].log_likelihood, model.score(rows) * count, rtol=1e-9)
        others = ", ".join(f"{FAMILIES[code].alias} {times[code][0] * 1000:.1f}" for code in list(times)[1:])
        print(
            f"EM {count:,} x {d}, K={k}: {fast * 1000:.1f} ms against {slow * 1000:.0f} ms, "
            f"{slow / fast:.1f} times faster ({others})"
        )
        if (count, d) == (1_000_000, 2):
            slow, model = theirs(partial(cluster.KMeans, k, init=rows[:k], n_init=1, tol=0), rows)
            fast, steps = per_step(KMeans(rows[:k]).steps(data))
            np.testing.assert_allclose(steps[1].inertia, model.inertia_, rtol=1e-9)
            print(f"K-Means on the same: {fast * 1000:.1f} ms against {slow * 1000:.1f} ms")
