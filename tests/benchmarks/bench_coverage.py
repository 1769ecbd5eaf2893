"""How often the 95% intervals hold the true value, and how often the test for one more group cries wolf."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from gmm_studio.mixture import Cutoff, GroupTest, Partition, Strategy
from gmm_studio.mixture.analysis.bootstrap import bootstrap
from gmm_studio.mixture.families import FULL
from gmm_studio.mixture.fitting import fit_mixture
from gmm_studio.mixture.grouped import GroupedMixture
from gmm_studio.mixture.model import Model, draw
from gmm_studio.mixture.observations import observe
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.work import finish


def fitted(source, rows, seed):
    data = observe(draw(source, rows, np.random.default_rng(seed)).values)
    return finish(fit_mixture(data, Model(source.k, FULL), Strategy()))


def covered(share, gap, rows, seed):
    """Whether the intervals hold the second weight, the means, the spreads and the cut-off. NaN if there are none."""
    source = Mixture(np.array([1 - share, share]), np.array([[0.0], [gap]]), np.array([[[1.0]], [[1.69]]]))
    found = fitted(source, rows, seed)
    intervals = finish(bootstrap(found, Partition.one_each(2), 199, seed))
    if isinstance(intervals, int):
        return [np.nan] * 4
    own = Cutoff.between(GroupedMixture.of(found.mixture), *found.data.limits[:, 0])
    main = [limits for cut, limits in zip(own, intervals.cutoffs) if cut.below == 0]
    truths = share, source.means, source.spreads, Cutoff.between(GroupedMixture.of(source), 0, gap)[0].value
    limits = intervals.weights[1], intervals.means, intervals.spreads, main[0] if main else np.full(2, np.nan)
    held = [
        np.where(np.isnan(one[..., 0]), np.nan, (one[..., 0] <= truth) & (truth <= one[..., 1]))
        for truth, one in zip(truths, limits)
    ]
    return [np.nanmean(own) if np.isfinite(own).any() else np.nan for own in held]


def false_alarm(seed):
    found = fitted(Mixture(np.ones(1), np.zeros((1, 1)), np.ones((1, 1, 1))), 150, seed)
    return finish(GroupTest.of(found, 39, Strategy(seed=seed + 10_000))).p_value <= 0.05


def main(tables="200"):
    seeds = range(int(tables))
    with ProcessPoolExecutor() as pool:
        for share, gap, rows in ((0.35, 5.0, 300), (0.35, 3.5, 300), (0.03, 6.0, 300)):
            found = np.array(list(pool.map(partial(covered, share, gap, rows), seeds)))
            print(
                f"a {share:.0%} group {gap} away, {rows} rows: weight, means, spreads, cut-off covered in",
                *(f"{part:.1%}" for part in np.nanmean(found, 0)),
                f"({np.isnan(found[:, 0]).sum()} tables got no intervals)",
                flush=True,
            )
        print(f"one normal group called two at p <= 0.05: {np.mean(list(pool.map(false_alarm, seeds))):.1%}")
