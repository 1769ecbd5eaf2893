"""One precision for all the numbers of a row, so that their points line up."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import number, tr
from gmm_studio.mixture import Intervals
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.runs.summary import Estimate, Summary

NO_BREAK = "\u00a0"
MOST_SHARE_DECIMALS = 4
ROUGHER = 40

Show = Callable[[float], str]


def as_shares(shares: Any) -> Show:
    """Percentages with one decimal, or as many as the smallest needs to show at all."""
    least = np.min(shares, initial=1, where=np.asarray(shares) > 0)
    decimals = min(max(math.ceil(-math.log10(100 * least)), 1), MOST_SHARE_DECIMALS)
    return lambda share: "–" if np.isnan(share) else f"{share:.{decimals}%}"


def as_places(prepared: Prepared, column: int, places: Any, spreads: Any) -> Show:
    """Fitted values in the column's own units, to three digits of the least of the spreads about these places.

    A component's tail can run past the end of a power's range, where there is no value to give.
    """
    transform = prepared.transforms[column]
    spreads = np.maximum(spreads, _least_telling(prepared, column))
    least = float(np.min(spreads / transform.slope_at(np.asarray(places))))
    return lambda place: number(float(transform.inverse(place)), least) if transform.reaches(place) else "–"


def as_spreads(prepared: Prepared, column: int, spreads: Array) -> Show:
    return partial(number, spread=max(spreads.min(), _least_telling(prepared, column)))


def _least_telling(prepared: Prepared, column: int) -> float:
    """With known errors a group's own spread can be 0, and digits far finer than the errors mean nothing."""
    if prepared.data.roles.errors is None:
        return 0
    return float(np.sqrt(np.nanmedian(prepared.data.thinned(1_000).error_variances[column])))


def span(low: str, high: str) -> str:
    return tr("{low} to {high}", low=low, high=high)


def estimate(show: Show, value: float, limits: Any, held: bool = False) -> str:
    """A value, with its interval if there are intervals. One that was held is no estimate, and has none."""
    if limits is None or np.isnan(value) or (np.isnan(limits).any() and not held):
        return show(value)
    bracket = tr("held") if held else span(show(limits[0]), show(limits[1]))
    return f"{show(value)} ({bracket.replace(' ', NO_BREAK)})"


def estimates(show: Show, figures: Estimate) -> list[str]:
    return [estimate(show, *figure) for figure in figures]


def p_statement(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def p_cell(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def as_percentiles(summary: Summary, column: int, roughly: bool = False) -> Show:
    """For the groups' medians and ranges. `roughly` drops a digit or two, for a narrow table."""
    low, medians, high = summary.grouped.quantiles(column, Intervals.LEVELS).T
    return as_places(summary.prepared, column, medians, (high - low) / 4 * (ROUGHER if roughly else 1))
