"""Titres and MICs, whose values are the steps of a dilution series."""

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import UserError

RATIOS = 2, 3, 4
ROUNDING = 0.1  # of a step, as where 0.0625 is written 0.06
FEWEST_STEPS = 4
MOST_STEPS = 200


def ratio_of(distinct: Array) -> int | None:
    """Of each step to the one before, if these ascending values (V), all above 0, are those of a series."""
    if len(distinct) < FEWEST_STEPS:
        return None
    for ratio in RATIOS:
        gaps = np.diff(np.log(distinct)) / np.log(ratio)
        if np.abs(gaps - gaps.round()).max() < ROUNDING and gaps.min() > 0.5 and np.median(gaps) < 1.5:
            return ratio
    return None


def as_steps(values: Array, ends: Array, ratio: float) -> Array:
    """The ends (2, N) with each number made its step. The values (N) move to the middles, in place.

    A 0, and a cell such as >1280 beside a plain 1280, begin where the steps leave off.
    """
    is_number = np.isnan(ends[0]) & ~np.isnan(values)
    is_step = is_number & (values > 0)
    if not is_step.any():
        return ends
    if len(np.unique(values[is_step])) > MOST_STEPS:
        raise UserError("A dilution series can have at most {most} different values.", most=MOST_STEPS)
    distinct, places = np.unique(values[is_step], return_inverse=True)
    reaches = distinct * ratio
    nearest = distinct[np.abs(np.log(reaches[:, None] / distinct)).argmin(1)]
    is_rounded = np.abs(np.log(nearest / reaches)) < ROUNDING * abs(np.log(ratio))  # 0.12 is the half of 0.25
    low, high = steps = np.sort([distinct, np.where(is_rounded, nearest, reaches)], 0)
    ends[:, is_step] = steps[:, places]
    values[is_step] = np.sqrt(low * high)[places]
    half = np.sqrt(max(ratio, 1 / ratio))
    below = (is_number & ~is_step) | (np.isinf(ends[0]) & (ends[1] == distinct[0]))
    ends[:, below] = [[-np.inf], [low[0]]]
    values[below] = low[0] / half
    above = np.isinf(ends[1]) & (ends[0] == distinct[-1])
    ends[0, above] = high[-1]
    values[above] = high[-1] * half
    return ends
