"""Hills: sets of components with no valley between them in the fitted density."""

from itertools import combinations

import numpy as np

from gmm_studio.arrays import Array, outer
from gmm_studio.mixture.density import log_terms
from gmm_studio.mixture.grouped import GroupedMixture, joined, one_each
from gmm_studio.mixture.parameters import Mixture

NO_VALLEY = 0.1  # a dip in the log density that no plot shows
_ALONG = 1 / (1 + np.exp(np.linspace(9, -9, 61)))  # close together near both ends, where a narrow component's peak is


def count_hills(mixture: Mixture) -> int:
    components = GroupedMixture.of(mixture).without_background().mixture
    hills = one_each(mixture.k)
    for pair in combinations(range(mixture.k), 2):
        heights = _ridge(components.components(pair))
        lower_peaks = np.minimum(np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1])
        if (lower_peaks - heights).max() < NO_VALLEY:
            hills = joined(hills, pair)
    return len(hills)


def _ridge(two: Mixture) -> Array:
    """The log density (P) along Ray and Lindsay's (2005) ridgeline, which holds every peak and pass of a pair."""
    unit = two.spreads.max(0)
    precisions = np.linalg.inv(two.covariances / outer(unit, unit))
    blends = (1 - _ALONG)[:, None, None] * precisions[0] + _ALONG[:, None, None] * precisions[1]
    pull = _ALONG[:, None] * (precisions[1] @ ((two.means[1] - two.means[0]) / unit))
    ridge = two.means[0] + np.linalg.solve(blends, pull[..., None])[..., 0] * unit
    return np.logaddexp.reduce(log_terms(two, ridge.T))
