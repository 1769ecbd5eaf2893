"""The 14 covariance families of Celeux and Govaert (1995), under mclust's codes.

A covariance is volume × orientation × shape × orientationᵀ. A code's three letters say whether volume, shape and
orientation are Equal across components, Vary, or are the Identity. Other modules ask a family by its named properties.
"""

from enum import Enum
from functools import cached_property

import numpy as np

from gmm_studio.arrays import Array, diagonal, diagonal_matrices
from gmm_studio.mixture.covariances import (
    EXACT,
    SETTLED_VOLUMES,
    Rule,
    axis_lengths,
    own_axes,
    shared_axes,
    whole_shapes,
)
from gmm_studio.mixture.parameters import Parameters

UPRIGHT_ROWS = 4  # each variance is of one column, so they need no more rows in many columns than in three


class Products(Enum):
    """The second moments that an M-step needs."""

    ALL = "each component's whole scatter"
    DIAGONAL = "variances only"
    POOLED = "the scatter summed over components"


class Family:
    """A rule for the components' covariances. A subclass can add to it by overriding `estimate` and `parameters`."""

    def __init__(self, code: str, alias: str = "", rules: str = "") -> None:
        """`alias` is scikit-learn's name. `rules` are mclust's letters, where the code is not made of them."""
        self.code = code
        self.alias = alias
        self.volume, self.shape, self.orientation = map(Rule, rules or code)

    def __reduce__(self) -> tuple[object, ...]:
        """There is one of each, also after pickling."""
        return Family.of, (self.code,)

    @property
    def own_volume(self) -> bool:
        return self.volume is Rule.VARIES

    @property
    def own_shape(self) -> bool:
        return self.shape is Rule.VARIES

    @property
    def own_tilt(self) -> bool:
        return self.orientation is Rule.VARIES

    @property
    def is_round(self) -> bool:
        return self.shape is Rule.IDENTITY

    @cached_property
    def is_upright(self) -> bool:
        return self.orientation is Rule.IDENTITY

    @property
    def is_shared(self) -> bool:
        """Whether every component has the same covariance."""
        return not (self.own_volume or self.own_shape or self.own_tilt)

    @property
    def is_unconstrained(self) -> bool:
        """Whether each variance is simply that of the component's own rows."""
        return self.own_volume and self.own_shape and (self.own_tilt or self.is_upright)

    @cached_property
    def needs_axes(self) -> bool:
        """Whether components share a shape without its tilt, or a tilt without its shape."""
        return not self.is_upright and self.orientation is not self.shape

    @cached_property
    def needs_full_rank(self) -> bool:
        """Whether the estimate divides by a volume or an axis length, which a flat scatter does not have."""
        return self.volume is not self.shape or self.needs_axes

    @property
    def suits_errors(self) -> bool:
        """Whether its M-step has a closed form with known errors: all is shared, or nothing is."""
        return self.is_shared or self.is_unconstrained or self.is_round

    @cached_property
    def products(self) -> Products:
        if self.is_upright:
            return Products.DIAGONAL
        return Products.POOLED if self.is_shared else Products.ALL

    @property
    def one_column(self) -> "Family":
        """With one column only the volume is left."""
        return FULL if self.own_volume else TIED

    @property
    def widest_ratio(self) -> float:
        """Of two columns' spreads. Past it, axes that mix the columns are lost in rounding, or squares overflow."""
        if self.needs_axes:
            return 1e6
        return 1e40 if self.is_round else np.inf

    def rows_needed(self, d: int) -> float:
        """Only a tilt needs a row for each column. A component that borrows its shape from the others needs fewest."""
        if self.own_tilt or (self.own_shape and not self.is_upright):
            return d + 1
        if self.own_shape:
            return min(d + 1, UPRIGHT_ROWS)
        return 2 if self.own_volume else 1.5

    def parameters(self, k: int, d: int) -> int:
        copies = {Rule.IDENTITY: 0, Rule.EQUAL: min(k, 1), Rule.VARIES: k}
        return copies[self.volume] + copies[self.shape] * (d - 1) + copies[self.orientation] * d * (d - 1) // 2

    def estimate(self, scatter: Array, sizes: Array, previous: Array, passes: int = EXACT) -> Array:
        """The most likely covariances (S, K, D, D), given the scatter (S, K, D, D) and the sizes (S, K).

        An iterative estimate climbs from `previous` for at most `passes`.
        """
        if self.is_upright:
            variances = axis_lengths(self.volume, self.shape, diagonal(scatter), sizes, diagonal(previous), passes)
            return diagonal_matrices(variances)
        if not self.needs_axes:
            return whole_shapes(self.volume, self.shape, scatter, sizes, previous, passes)
        if self.own_tilt:
            axes, lengths = own_axes(self.volume, scatter, sizes, previous, passes)
        else:
            axes, lengths = shared_axes(self.volume, scatter, sizes, passes, previous)
        return (axes * lengths[..., None, :]) @ axes.mT

    @staticmethod
    def of(code: str) -> "Family":
        """Raises KeyError if there is none. The proportional one is chosen only by name, never by a sweep."""
        return PROPORTIONAL if code == PROPORTIONAL.code else FAMILIES[code]

    @staticmethod
    def all_for(d: int) -> "list[Family]":
        return [FULL, TIED][: d + 1] if d <= 1 else list(FAMILIES.values())


class Proportional(Family):
    """For one column of positive values: each component's spread is one common fraction of its mean, as in cohorts."""

    @property
    def is_unconstrained(self) -> bool:
        return False

    @property
    def one_column(self) -> Family:
        return self

    def rows_needed(self, d: int) -> float:
        return 1.5

    def parameters(self, k: int, d: int) -> int:
        return min(k, 1)

    def means_and_variances(
        self, sizes: Array, masses: Array, centres: Array, scatter: Array, previous: Parameters, passes: int
    ) -> tuple[Array, Array]:
        """The means (S, K, 1) and covariances (S, K, 1, 1). Each is the best given the other, so they take turns.

        `centres` (S, K, 1) and `scatter` (S, K, 1, 1) are the moments of each component's rows.
        """
        centre = centres[..., 0]
        variance = scatter[..., 0, 0] / masses
        square = variance + centre**2
        means = np.where(previous.means[..., 0] > 0, previous.means[..., 0], np.sqrt(square))

        def squared_fraction(means: Array) -> Array:
            misses = masses * (variance + (centre - means) ** 2) / means**2
            return misses.sum(-1, keepdims=True) / sizes.sum(-1, keepdims=True)

        for _ in range(passes):
            before = means
            pull = squared_fraction(means) * sizes / masses
            means = (
                2 * square / (centre + np.sqrt(centre**2 + 4 * pull * square))
            )  # the root of pull μ² + centre μ − square
            if np.abs(means / before - 1).max() < SETTLED_VOLUMES:
                break
        return means[..., None], (squared_fraction(means) * means**2)[..., None, None]


FULL = Family("VVV", "full")
TIED = Family("EEE", "tied")
DIAGONAL = Family("VVI", "diag")
SPHERICAL = Family("VII", "spherical")
_OTHERS = map(Family, ["EII", "EEI", "VEI", "EVI", "VEE", "EVE", "VVE", "EEV", "VEV", "EVV"])
FAMILIES = {family.code: family for family in (FULL, TIED, DIAGONAL, SPHERICAL, *_OTHERS)}


PROPORTIONAL = Proportional("CV", "proportional", "VVV")
