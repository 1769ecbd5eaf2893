"""Sets of rows that no group may join: peaks with a deep dip in density between them."""

import math
from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.grouping.evidence import margin_over_one
from gmm_studio.mixture.grouping.survey import Survey, bic_of
from gmm_studio.mixture.separation import Separation

DEEP_DIP = math.log(3)  # two like groups have one from about 4 SDs apart
PEAK_ROWS = 20  # fewer may be apart by chance
PEAK_ROWS_PER_COLUMN = 5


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

        tops = Separation(mixture).peaks(DEEP_DIP, rows.values)
        if len(tops) > 1 and margin_over_one(rows, mixture, best.model.family) < 0:
            return Peaks()  # the pieces of one curve have dips at its bends
        return Peaks(tuple(winners == top for top in tops if is_well_seen(top)))

    def are_joined_by(self, labels: Array) -> bool:
        """Whether one of the groups (N) has most of the rows of two of them."""
        return len({np.bincount(labels[rows]).argmax() for rows in self.members}) < len(self.members)
