"""Hills: sets of components with no valley between them.

A valley in the fitted density can be an artefact, since components laid along a ridge dip where they meet. So a valley
counts only if the rows thin out there too, or if it is so deep that there are no rows to ask.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from gmm_studio.arrays import Array, outer
from gmm_studio.mixture.density import log_terms, posterior
from gmm_studio.mixture.grouped import GroupedMixture, Partition, joined, one_each
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture

JUDGED_ROWS = 20_000  # more add nothing but the power to see dips that are too slight to matter
CHASM = 0.04  # the fitted density in a valley, against the lower peak, below which the rows need not be asked
NO_VALLEY = 0.9  # and above which they cannot show one
SIGNIFICANT = 3.0  # standard errors; high, because EM puts a border wherever the rows happen to be thin
DEEP = 0.25  # components along one ridge seldom dip below this, so less is asked of the rows
SIGNIFICANT_IF_DEEP = 2.5
BANDWIDTH = 0.45  # of a component's spread along the way
_ALONG = 1 / (1 + np.exp(np.linspace(9, -9, 61)))  # close together near both ends, where a narrow component's peak is


@dataclass(frozen=True)
class Saddle:
    """The pass between two components."""

    components: tuple[int, int]
    height: float  # the least fitted density on the way, against the lower end; 1 where there is no dip
    thinning: float  # by how many standard errors the rows are fewer there
    level: float  # the log of the least density on the way
    ends: tuple[float, float]  # and of the density at each component's centre

    @property
    def is_valley(self) -> bool:
        needed = SIGNIFICANT_IF_DEEP if self.height < DEEP else SIGNIFICANT
        return self.height < CHASM or (self.height < NO_VALLEY and self.thinning > needed)


def saddles(mixture: Mixture, data: Observations) -> list[Saddle]:
    """Between every two components, the shallowest first."""
    rows = data.thinned(JUDGED_ROWS)
    responsibilities = posterior(mixture, rows)[0]
    components = GroupedMixture.of(mixture).without_background().mixture
    found = []
    for pair in combinations(range(mixture.k), 2):
        ridge = _ridge(components.components(pair))
        height = float(np.exp(-_dips(ridge).max()))
        counts = responsibilities[list(pair)].sum(0) * rows.row_counts
        thinning = _thinning(components.components(pair), rows, counts) if CHASM <= height < NO_VALLEY else 0.0
        found.append(Saddle(pair, height, thinning, ridge.min(), (ridge[0], ridge[-1])))
    return sorted(found, key=lambda saddle: (saddle.is_valley, -saddle.height, -saddle.level))


def _ridge(two: Mixture) -> Array:
    """The log density (P) along Ray and Lindsay's (2005) ridgeline, which holds every peak and pass of a pair."""
    unit = two.spreads.max(0)
    precisions = np.linalg.inv(two.covariances / outer(unit, unit))
    blends = (1 - _ALONG)[:, None, None] * precisions[0] + _ALONG[:, None, None] * precisions[1]
    pull = _ALONG[:, None] * (precisions[1] @ ((two.means[1] - two.means[0]) / unit))
    ridge = two.means[0] + np.linalg.solve(blends, pull[..., None])[..., 0] * unit
    return np.logaddexp.reduce(log_terms(two, ridge.T))


def _lower_peaks(heights: Array) -> Array:
    """For each place on a way (P), the lower of the highest points before it and after it."""
    return np.minimum(np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1])


def _dips(heights: Array) -> Array:
    return _lower_peaks(heights) - heights


def _thinning(two: Mixture, rows: Observations, counts: Array) -> float:
    """The deepest dip in the two components' rows (N), seen along the direction that best separates them."""
    gap = two.means[1] - two.means[0]
    direction = np.linalg.solve(two.covariances.sum(0), gap)
    direction /= direction @ gap  # so that the centres lie at 0 and 1
    along = direction @ (rows.values - two.means[0][:, None])
    used = (counts > 0.01) & ~np.isnan(along)
    spreads = np.sqrt(two.covariances @ direction @ direction)
    places = np.linspace(-spreads[0] / 2, 1 + spreads[1] / 2, 41)
    step = np.sqrt(12 * rows.stats.floor @ direction**2)  # a narrower kernel would find the gaps between classes
    widths = np.maximum(BANDWIDTH * np.interp(places, [0, 1], spreads), step / 2)[:, None]
    kernels = np.exp(np.square((along[used] - places[:, None]) / widths) / -2) / widths
    density = kernels @ counts[used]
    errors = 1 / np.sqrt(4 * math.sqrt(2) * widths[:, 0])  # of its square root, which do not depend on the count
    return float((_dips(np.sqrt(density)) / (errors * math.sqrt(2))).max())


def joining_order(k: int, passes: Sequence[Saddle]) -> list[Partition]:
    """From each component alone to the hills, joining across the shallowest pass that is left at each step.

    A low, wide component has no valley with any hill that stands on it. It joins one, and must not bridge the rest.
    """
    peaks = np.full(k, np.inf)
    for saddle in passes:
        components = list(saddle.components)
        peaks[components] = np.minimum(peaks[components], saddle.ends)  # the least, so that no neighbour adds to it
    steps = [one_each(k)]
    for saddle in passes:
        sides = [hill for hill in steps[-1] if set(hill) & set(saddle.components)]
        lower_peak = min(peaks[list(hill)].max() for hill in sides)
        is_bridge = saddle.level < lower_peak + math.log(CHASM)
        if len(sides) == 2 and not saddle.is_valley and not is_bridge:
            steps.append(joined(steps[-1], saddle.components))
    return steps
