"""Axes and their ticks."""

import math
from dataclasses import dataclass

import numpy as np

from gmm_studio.mixture.model import Array


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    log: bool = False  # places are natural logarithms, and ticks read in the original units
    whole: bool = False
    names: tuple[str, ...] = ()  # for the places 0, 1, 2 …
    least: float = -math.inf  # no tick below this
    bare: bool = False  # no ticks at all

    def ticks(self, count: float) -> list[tuple[float, str]]:
        """About `count` round values, each as its place and its text."""
        if self.bare or not self.high > self.low:
            return []
        if self.names:
            stride = math.ceil(len(self.names) / max(2 * count, 1))
            return [(float(place), name) for place, name in enumerate(self.names)][::stride]
        count = max(count, 2)
        if not self.log:
            return _round_values(max(self.low, self.least), self.high, (self.high - self.low) / count, self.whole)
        low = math.exp(min(max(self.low, -690), 690))
        high = math.exp(min(max(self.high, -690), 690))
        decades = math.log10(high) - math.log10(low)
        if decades < 0.8:
            found = _round_values(low, high, (high - low) / count, False)
            return [(math.log(value), text) for value, text in found if value > 0]
        multiples = (1, 2, 5) if decades * 2.4 <= count else (1, 3) if decades * 1.5 <= count else (1,)
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1, math.ceil(decades / count))
        values = [multiple * 10.0**power for power in powers for multiple in multiples]
        return [(math.log(value), f"{value:g}") for value in values if low <= value <= high]


def _round_values(low: float, high: float, rough: float, whole: bool) -> list[tuple[float, str]]:
    if not rough > max(abs(low), abs(high)) * 1e-15 or not high > low:
        return []
    power = math.floor(math.log10(rough))
    step = next(multiple for multiple in (1, 2, 5, 10) if multiple * 10.0**power >= rough * 0.8) * 10.0**power
    step = max(step, 1) if whole else step
    decimals = -math.floor(math.log10(step) + 1e-9)
    size = math.floor(math.log10(max(abs(low), abs(high))))
    style = f"z.{max(decimals, 0)}f" if -5 < size < 12 and decimals > -6 else f"z.{max(size + decimals, 0)}e"
    values = np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
    return [(value, format(value, style).replace("-", "−") if value else "0") for value in values.tolist()]


def around(label: str, values: Array, margin: float = 0.06, log: bool = False) -> Axis:
    """An axis that holds the values, with some room at each end."""
    finite = np.asarray(values, float)[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    room = margin * (high - low) if high - low > 1e-13 * abs(high) else abs(high) * 0.05 or 1.0
    return Axis(label, low - room, high + room, log)
