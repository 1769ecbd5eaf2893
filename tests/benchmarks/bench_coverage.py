"""How often the 95% intervals hold the true value, and how often the test for one more group cries wolf."""

from collections import deque
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from gmm_studio.messages import finish
from gmm_studio.mixture.cutoffs import cutoffs
from gmm_studio.mixture.em import Stopping, run_em
from gmm_studio.mixture.families import FAMILIES
from gmm_studio.mixture.maximisation import Holds
from gmm_studio.mixture.model import Mixture
from gmm_studio.mixture.observations import observe
from gmm_studio.mixture.resampling import bootstrap, one_more_group
from gmm_studio.mixture.search import search

FULL = FAMILIES["VVV"]


def fitted(source, rows, seed):
    data = observe(source.draw(rows, np.random.default_rng(seed))[0])
    return data, deque(run_em(data, finish(search(data, source.k, FULL, 0))[0].final, FULL, Stopping()), 1)[0].mixture


def covered(gap, rows, seed):
    source = Mixture(np.array([0.65, 0.35]), np.array([[0.0], [gap]]), np.array([[[1.0]], [[1.69]]]))
    data, fit = fitted(source, rows, seed)
    found = finish(bootstrap(data, fit, FULL, Holds(), 199, seed))
    main = [
        limits
        for cut, limits in zip(cutoffs(fit, data.values.min(), data.values.max()), found.cutoffs)
        if cut.below == 0
    ]
    truths = source.weights, source.means, source.spreads, cutoffs(source, 0, gap)[0].value
    limits = found.weights, found.means, found.spreads, main[0] if main else np.full(2, np.nan)
    return [np.mean((one[..., 0] <= truth) & (truth <= one[..., 1])) for truth, one in zip(truths, limits)]


def false_alarm(seed):
    data, fit = fitted(Mixture(np.ones(1), np.zeros((1, 1)), np.ones((1, 1, 1))), 150, seed)
    return finish(one_more_group(data, fit, FULL, 39, seed + 10_000)).p_value <= 0.05


def main(tables="200"):
    with ProcessPoolExecutor() as pool:
        for gap, rows in ((5.0, 300), (3.5, 300)):
            shares = np.mean(list(pool.map(partial(covered, gap, rows), range(int(tables)))), 0)
            print(
                f"means {gap} apart, {rows} rows: weights, means, spreads, cut-off covered in",
                *(f"{s:.1%}" for s in shares),
                flush=True,
            )
        print(
            f"one normal group called two at p <= 0.05: {np.mean(list(pool.map(false_alarm, range(int(tables))))):.1%}"
        )
