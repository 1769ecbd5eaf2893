"""Whether the rows can tell how large the background is."""

from dataclasses import replace

import numpy as np

from gmm_studio.mixture.em.climb import Climb
from gmm_studio.mixture.fit import Fit
from gmm_studio.mixture.parameters import Batch
from gmm_studio.mixture.strays import Piece

JUDGED_ROWS = 2_000
ITERATIONS = 60
RULED_OUT = 10  # a gap in BIC that is very strong evidence (Kass and Raftery, 1995)
FAR_APART = 0.05  # between two shares


def unsettled_background(fit: Fit) -> tuple[float, float] | None:
    """The two shares, if strays that are even as recorded and even on the fitted scale both fit, and disagree.

    Strays under the groups cannot be seen. Where the rest lie on one side, their number follows from that choice alone.
    """
    strays = fit.mixture.strays
    if not strays or not any(strays.transforms) or fit.model.holds.background:
        return None
    starts = [fit.mixture]
    for piece in (Piece.FITTED, Piece.RECORDED):
        blend = strays.blend.copy()
        blend[:, : Piece.BELOW] = 0  # EM never moves a piece from 0
        blend[:, piece] = 1 - blend.sum(1)
        starts.append(replace(fit.mixture, strays=replace(strays, blend=blend)))
    rows = fit.data.thinned(JUDGED_ROWS)
    climb = Climb(rows, Batch.of(starts), fit.model)
    for _ in range(ITERATIONS):
        climb.step()
    gaps = 2 * (climb.log_likelihood.max() - climb.log_likelihood) * (fit.data.total / rows.total)  # as in BIC
    shares = climb.batch.background[gaps < RULED_OUT]
    return (float(shares.min()), float(shares.max())) if np.ptp(shares) > FAR_APART else None
