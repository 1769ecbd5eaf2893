"""Sets of rows that no group may join: peaks with a deep dip in density between them, and the strays around them."""

import math
from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array, whitening
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.distribution import log_heights
from gmm_studio.mixture.grouping.survey import Survey, bic_of
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.separation import Separation

DEEP_DIP = math.log(3)  # two like groups have one from 3.8 SDs apart
PEAK_ROWS = 20  # fewer may be apart by chance
PEAK_ROWS_PER_COLUMN = 5
SPARSER = 4  # times the volume of the component that it lies over
WITHIN = 1.5  # squared distance for each column. An even spread has 1 on average, and 3 at its edge
MOST_STRAYS = 0.3


@dataclass(frozen=True)
class Peaks:
    """Each is a mask (N) of the survey's rows."""

    members: tuple[Array, ...] = ()

    @staticmethod
    def of(survey: Survey) -> "Peaks":
        best = min(survey.fits, key=bic_of)
        rows, mixture = best.rows, best.mixture
        if not rows.d or rows.roles or rows.most_intervals:  # a dip would be the model's, with no rows to show it
            return Peaks()
        winners = posterior(mixture, rows)[0].argmax(0)

        def is_well_seen(component: int) -> bool:
            own = rows.recorded[:, winners == component]
            if own.shape[1] < max(PEAK_ROWS, PEAK_ROWS_PER_COLUMN * rows.d):
                return False
            low, high = np.quantile(own, [0.25, 0.75], axis=1)
            return bool((high - low > survey.steps).all())  # or it is a value that people round to, such as 30 minutes

        tops = list(filter(is_well_seen, Separation(mixture).peaks(DEEP_DIP)))
        is_strewn = lies_over(mixture)[:, tops].sum(1) > 1
        members = [winners == top for top in tops if not is_strewn[top]]
        if survey.least <= is_strewn[winners].sum() < MOST_STRAYS * rows.rows:
            members.append(is_strewn[winners])
        return Peaks(tuple(members))

    def are_joined_by(self, labels: Array) -> bool:
        """Whether one of the groups (N) has most of the rows of two of them."""
        return len({np.bincount(labels[rows]).argmax() for rows in self.members}) < len(self.members)


def lies_over(mixture: Mixture) -> Array:
    """(K, K): whether a component is thinly spread over another, as that one's strays would be."""
    whiten = whitening(mixture.covariances)
    heights = log_heights(whiten, None)
    offsets = mixture.means[None] - mixture.means[:, None]  # (K, K, D): from each to every other
    is_within = np.square(offsets @ whiten.mT).sum(-1) < WITHIN * mixture.d
    return is_within & (heights[:, None] < heights - math.log(SPARSER))
