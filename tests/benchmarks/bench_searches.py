"""How often the default search finds the best fit that anything finds, on random mixtures."""

import numpy as np
from measuring import random_mixture
from sklearn.mixture import GaussianMixture

from gmm_studio.mixture.em.climb import Stopping, last_step
from gmm_studio.mixture.em.collapse import is_degenerate
from gmm_studio.mixture.families import FULL
from gmm_studio.mixture.model import Model, draw
from gmm_studio.mixture.observations import observe
from gmm_studio.mixture.search.optima import search_optima
from gmm_studio.work import finish


def climbed(data, start):
    last = finish(last_step(data, start, Model(start.k, FULL), Stopping()))
    return -np.inf if is_degenerate(last.mixture, FULL, data) else last.log_likelihood


def main(tables="60"):
    ours = []
    theirs = []
    truthful = []
    for number in range(int(tables)):
        rng = np.random.default_rng(number)
        d = rng.choice([1, 2, 3, 5, 8])
        k = rng.integers(2, 7)
        source = random_mixture(k, d, rng, 3.5 / d**0.5 + 0.3)
        mixing = rng.standard_normal((d, d)) * 10.0 ** rng.uniform(-1, 1, (d, 1))
        source = source.projected(mixing, np.zeros(d))
        data = observe(draw(source, int(rng.integers(40, 120) * k + 30 * d), rng).values)
        model = Model(k, FULL)
        found = [climbed(data, finish(search_optima(data, model, seed)).optima[0].final) for seed in range(3)]
        truth = climbed(data, source)
        long = climbed(data, finish(search_optima(data, model, 99, starts=1000)).optima[0].final)
        best = max(*found, truth, long)
        ours += [best - score for score in found]
        truthful += [score > truth - 0.05 for score in found]
        theirs += [
            best - GaussianMixture(k, random_state=seed).fit(data.values.T).score(data.values.T) * data.rows
            for seed in range(3)
        ]
    for name, gaps in (("ours", np.array(ours)), ("scikit-learn", np.array(theirs))):
        print(
            f"{name}: within 0.05 of the best in {np.mean(gaps < 0.05):.0%} of {len(gaps)} fits, "
            f"within 2 in {np.mean(gaps < 2):.0%}"
        )
    print(f"ours is at least as good as EM from the true parameters in {np.mean(truthful):.1%}")
