"""How cleanly a mixture sorts its rows. C counts the groups, and the background after them if there is one."""

import math
from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array

WORST_CONDITION = 50  # of the matrix of mislabelling; past it the weights are mostly noise


@dataclass(frozen=True, eq=False)
class Classification:
    """Sums over the rows."""

    posteriors: Array  # (C, C): for the rows that each class wins, the sum of their responsibilities for every class
    uncertainty: float  # Σ −p ln p

    @property
    def sizes(self) -> Array:
        """(C): the rows that each class wins."""
        return self.posteriors.sum(1)

    @property
    def average_posteriors(self) -> Array:
        """(C, C), with rows that add up to 1; NaN for a class that wins no row."""
        return self.posteriors / np.where(self.sizes > 0, self.sizes, np.nan)[:, None]

    @property
    def entropy(self) -> float | None:
        """As latent profile papers give it: 1 is perfect separation, and 0 none. One class has no such thing."""
        classes = len(self.posteriors)
        return 1 - self.uncertainty / (self.sizes.sum() * math.log(classes)) if classes > 1 else None

    @property
    def bch_weights(self) -> Array | None:
        """(C, C): how much a row with each label counts for each class. None if the labels say too little."""
        truly = self.posteriors.sum(0)
        mislabelling = self.posteriors.T / np.maximum(truly, 1e-300)[:, None]  # P(label | class)
        return np.linalg.inv(mislabelling) if np.linalg.cond(mislabelling) < WORST_CONDITION else None

    def plus(self, responsibilities: Array, winners: Array, counts: Array | None) -> "Classification":
        """With a block of rows added: their responsibilities (C, B), winners (B) and counts (B)."""
        counted = responsibilities if counts is None else responsibilities * counts
        posteriors = np.array([np.bincount(winners, own, len(counted)) for own in counted]).T
        uncertainty = -float(np.vdot(counted, np.log(responsibilities + 1e-300)))
        return Classification(self.posteriors + posteriors, self.uncertainty + uncertainty)

    def in_order(self, classes: Array) -> "Classification":
        return Classification(self.posteriors[np.ix_(classes, classes)], self.uncertainty)
