"""Titres and MICs, whose values are the steps of a dilution series."""

import re

import numpy as np

from gmm_studio.arrays import Array

RATIOS = 2, 3, 4
ROUNDING = 0.1  # of a step, as where 0.0625 is written 0.06
FEWEST_STEPS = 4
ROWS_PER_STEP = 3
_INHIBITORY = re.compile(r"(?i:(^|[\W_])(mic|mbc)\d*($|[\W_])|inhibitory|抑菌)|MIC")


def step_of(name: str, found: Array) -> float | None:
    """The ratio of each step's far end to its recorded value, if the filled values (N) are those of a series.

    A titre is the last dilution that reacted, so the truth lies above it. An MIC is the first concentration that
    stopped growth, so the truth lies below it, and the ratio is under 1.
    """
    distinct = np.unique(found[:: max(len(found) // 5_000, 1)])
    distinct = distinct[distinct != 0]
    if not FEWEST_STEPS <= len(distinct) <= len(found) / ROWS_PER_STEP or distinct[0] < 0:
        return None
    for ratio in RATIOS:
        gaps = np.diff(np.log(distinct)) / np.log(ratio)
        if np.abs(gaps - gaps.round()).max() < ROUNDING and gaps.min() > 0.5 and np.median(gaps) < 1.5:
            return 1 / ratio if _INHIBITORY.search(name) or distinct[0] < 1 else float(ratio)
    return None


def as_steps(values: Array, ends: Array, ratio: float) -> Array:
    """The ends (2, N) with each number made its step. The values (N) move to the middles, in place.

    A 0, and a cell such as >1280 beside a plain 1280, begin where the steps leave off.
    """
    is_number = np.isnan(ends[0]) & ~np.isnan(values)
    is_step = is_number & (values > 0)
    if not is_step.any():
        return ends
    least = values[is_step].min()
    most = values[is_step].max()
    ends[:, is_step] = np.outer(sorted([1, ratio]), values[is_step])
    values[is_step] *= np.sqrt(ratio)
    bottom = ends[0, is_step].min()
    below = (is_number & ~is_step) | (np.isinf(ends[0]) & (ends[1] == least))
    ends[:, below] = [[-np.inf], [bottom]]
    values[below] = bottom
    above = np.isinf(ends[1]) & (ends[0] == most)
    ends[0, above] = values[above] = ends[1, is_step].max()
    return ends
