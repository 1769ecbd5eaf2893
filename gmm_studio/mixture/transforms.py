"""The scale on which a column is fitted."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, ClassVar

import numpy as np

from gmm_studio.arrays import Array, weighted_quantiles

MOST_EXPONENT = 230.0  # keeps a transformed value under 1e100
COFACTOR_RANGE = 100.0  # a fitted cofactor stays within this factor of the first guess


class Scale(StrEnum):
    """The kinds of transform, as files spell them."""

    NONE = "none"
    LOG = "log"
    BOX_COX = "box-cox"
    YEO_JOHNSON = "yeo-johnson"
    ASINH = "asinh"


@dataclass(frozen=True)
class Transform:
    """A rising function from recorded values to fitted ones. Its methods take arrays of any shape.

    The two powers are anchored: they leave `centre` where it is, with slope 1, and a power of 1 changes nothing. So
    fitted values stay in the column's own units near its middle, and no digits are lost to a large offset.
    """

    # In either direction. Past it the powers of ordinary data overflow, or all round to one value.
    MOST_POWER: ClassVar[float] = 4.0

    kind: Scale = Scale.NONE
    parameter: float = 0.0  # the power λ, or asinh's cofactor
    centre: float = 0.0
    width: float = 1.0  # Yeo–Johnson is applied to (x − centre) / width; for asinh, the first guess of the cofactor

    def __bool__(self) -> bool:
        return self.kind is not Scale.NONE

    @property
    def is_power(self) -> bool:
        return self.kind in (Scale.BOX_COX, Scale.YEO_JOHNSON)

    @property
    def needs_positive(self) -> bool:
        return self.kind in (Scale.LOG, Scale.BOX_COX)

    def forward(self, x: Any) -> Any:
        match self.kind:
            case Scale.NONE:
                return x
            case Scale.LOG:
                return np.log(x)
            case Scale.ASINH:
                return np.arcsinh(x / self.parameter)
            case Scale.BOX_COX:
                return self.centre * (1 + _bend(np.log(x / self.centre), self.parameter))
        z = (x - self.centre) / self.width
        logs = np.log1p(np.abs(z))
        return self.centre + self.width * np.where(
            z >= 0, _bend(logs, self.parameter), -_bend(logs, 2 - self.parameter)
        )

    def inverse(self, y: Any) -> Any:
        """A place that no recorded value reaches gives the nearest that one does."""
        match self.kind:
            case Scale.NONE:
                return y
            case Scale.LOG:
                return _exp(y)
            case Scale.ASINH:
                return self.parameter * np.sinh(np.clip(y, -MOST_EXPONENT, MOST_EXPONENT))
            case Scale.BOX_COX:
                return self.centre * _exp(_unbend(y / self.centre - 1, self.parameter))
        z = (y - self.centre) / self.width
        above = _exp(_unbend(np.abs(z), self.parameter)) - 1
        below = 1 - _exp(_unbend(np.abs(z), 2 - self.parameter))
        return self.centre + self.width * np.where(z >= 0, above, below)

    def log_slope(self, x: Any) -> Any:
        """The log of the Jacobian at each recorded value."""
        match self.kind:
            case Scale.NONE:
                return np.zeros(np.shape(x))
            case Scale.LOG:
                return -np.log(x)
            case Scale.ASINH:
                return -np.log(np.hypot(x, self.parameter))
            case Scale.BOX_COX:
                return (self.parameter - 1) * np.log(x / self.centre)
        z = (x - self.centre) / self.width
        return (self.parameter - 1) * np.sign(z) * np.log1p(np.abs(z))

    def slope_at(self, y: Any) -> Any:
        """Fitted units for each recorded unit, at these fitted values."""
        return _exp(self.log_slope(self.inverse(y)))

    def reaches(self, y: Any) -> Any:
        """Whether some recorded value maps to each fitted one. A power's range can have an end."""
        if self.kind is Scale.BOX_COX:
            return self.parameter * (y / self.centre - 1) > -1
        if self.kind is Scale.YEO_JOHNSON:
            z = (y - self.centre) / self.width
            return np.where(z >= 0, self.parameter, 2 - self.parameter) * np.abs(z) > -1
        return np.ones(np.shape(y), bool)

    def tuned(self, step: float) -> "Transform":
        """With the power, or the log of the cofactor, moved by this much within its bounds."""
        if self.kind is Scale.ASINH:
            cofactor = self.parameter * math.exp(step)
            return replace(self, parameter=min(max(cofactor, self.width / COFACTOR_RANGE), self.width * COFACTOR_RANGE))
        return replace(self, parameter=min(max(self.parameter + step, -self.MOST_POWER), self.MOST_POWER))

    @property
    def first_guess(self) -> "Transform":
        """Of a scale whose parameter is fitted."""
        return replace(self, parameter=self.width if self.kind is Scale.ASINH else 1.0)

    def towards(self, other: "Transform", fraction: float) -> "Transform":
        return self if self == other else self.tuned(fraction * self.step_to(other))

    def step_to(self, other: "Transform") -> float:
        """The step for which `tuned` gives the other."""
        if self.kind is Scale.ASINH:
            return math.log(other.parameter / self.parameter)
        return other.parameter - self.parameter

    @staticmethod
    def first_power(values: Array, counts: Array) -> "Transform":
        """A power of 1 for a column's filled values (N): Box–Cox if all are positive, and otherwise Yeo–Johnson."""
        if values.min() > 0:
            return Transform(Scale.BOX_COX, 1.0, float(np.exp(np.average(np.log(values), weights=counts))))
        low, middle, high = weighted_quantiles(values, counts, [0.16, 0.5, 0.84]).tolist()
        return Transform(Scale.YEO_JOHNSON, 1.0, middle, (high - low) / 2 or float(np.ptp(values)) or 1.0)

    @staticmethod
    def first_asinh(values: Array, counts: Array, cofactor: float | None = None) -> "Transform":
        """asinh for a column's filled values (N). Values below zero are noise about it, so their size is the guess."""
        if cofactor is None:
            noise = values < 0 if (values < 0).sum() >= 10 else values != 0
            level = 0.9 if values[noise].max(initial=0) <= 0 else 0.05
            sizes = np.abs(values[noise])
            cofactor = float(weighted_quantiles(sizes, counts[noise], [level])[0]) if len(sizes) else 1.0
        return Transform(Scale.ASINH, cofactor, width=cofactor)


def _exp(logs: Any) -> Any:
    return np.exp(np.clip(logs, -3 * MOST_EXPONENT, 3 * MOST_EXPONENT))


def _bend(logs: Any, power: float) -> Any:
    """(xᵖ − 1) / p, from log x."""
    return np.expm1(np.minimum(power * logs, MOST_EXPONENT)) / power if power else logs


def _unbend(bent: Any, power: float) -> Any:
    if not power:
        return np.clip(bent, -MOST_EXPONENT, MOST_EXPONENT)
    return np.clip(np.log1p(np.maximum(power * bent, 1e-15 - 1)) / power, -MOST_EXPONENT, MOST_EXPONENT)


def logged_columns(transforms: Sequence[Transform]) -> tuple[int, ...]:
    return tuple(column for column, transform in enumerate(transforms) if transform.kind is Scale.LOG)
