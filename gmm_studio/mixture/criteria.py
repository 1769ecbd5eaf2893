"""Information criteria."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.observations import Observations


@dataclass(frozen=True)
class Criteria:
    """Lower is better. ICL is BIC plus twice the sum of −log of each row's winning responsibility, as in mclust."""

    CLOSE: ClassVar[int] = 6  # a smaller gap in BIC is less than strong evidence (Kass and Raftery, 1995)

    bic: float
    icl: float
    aic: float

    @staticmethod
    def of(log_likelihood: float, parameters: int, rows: float, charge: float = 0.0) -> "Criteria":
        """`charge` is ICL's."""
        bic = parameters * math.log(rows) - 2 * log_likelihood
        return Criteria(bic, bic + 2 * charge, 2 * parameters - 2 * log_likelihood)

    def original(self, log_jacobian: float) -> "Criteria":
        """Of the recorded values, so that fits on different scales can be compared."""
        shift = -2 * log_jacobian
        return Criteria(self.bic + shift, self.icl + shift, self.aic + shift)


def sabic(log_likelihood: float, parameters: int, rows: float) -> float:
    """Sclove's (1987) BIC, adjusted for the size of the sample."""
    return parameters * math.log((rows + 2) / 24) - 2 * log_likelihood


def icl_charge(certainty: Array, data: Observations) -> float:
    """ICL's charge, from each row's winning responsibility (N)."""
    return -float((np.log(certainty) * data.row_counts).sum())
