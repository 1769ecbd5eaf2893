"""What is fitted."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array
from gmm_studio.mixture.covariances import EXACT
from gmm_studio.mixture.families import Family, Products
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture, Named, P, Parameters
from gmm_studio.mixture.roles import Roles
from gmm_studio.mixture.strays import Strays
from gmm_studio.mixture.terms.background import Background
from gmm_studio.mixture.terms.errors import WithErrors
from gmm_studio.mixture.terms.measurements import Measurements
from gmm_studio.mixture.terms.odds import Odds
from gmm_studio.mixture.terms.shares import Shares, first_priors
from gmm_studio.mixture.terms.slopes import Slopes, with_first_slopes
from gmm_studio.mixture.terms.tails import Tails
from gmm_studio.mixture.terms.term import Coordinates, Holds, NamedTerm, Rows, Term
from gmm_studio.mixture.transforms import Transform

FIRST_TAILS = 8.0  # heavy enough to discount strays at once, and near enough to normal to keep a normal fit's grouping
FIRST_BACKGROUND = 0.05


@dataclass(frozen=True)
class Model:
    """K components of one covariance family, and the parts that may be added to them."""

    k: int
    family: Family
    heavy_tails: bool = False
    background: bool = False
    scales: tuple[int, ...] = ()  # the columns whose transform has its parameter fitted
    holds: Holds = Holds()
    levels: int = 1  # each has weights of its own
    added: tuple[Named, ...] = ()
    logs: tuple[int, ...] = ()  # the columns that are logarithms, which tells one of Find's models from another
    has_prior: bool = False
    errors: bool = False  # these three and `added` follow from the data's roles
    adjusters: int = 0
    own_slopes: bool = False

    def over(self, data: Observations) -> "Model":
        """With what these rows' roles call for."""
        roles = data.roles
        return replace(
            self,
            added=(*roles.cells, *[Odds(str(len(data.design) - 1))] * roles.move_the_shares),
            errors=roles.errors is not None,
            adjusters=len(data.design) - 1,
            own_slopes=roles.own_slopes,
        )

    def terms(self, passes: int = EXACT, stride: float = 1.0) -> list[Term]:
        """As the M-step needs them."""
        kind = partial(WithErrors, stride=stride) if self.errors else Measurements
        return [
            Shares(self.levels, self.holds),
            kind(self.family, self.holds, self.has_prior, passes, own_slopes=self.own_slopes),
            *[Slopes(self.adjusters, self.own_slopes)] * bool(self.adjusters),
            *[Tails(self.holds.tails, stride)] * self.heavy_tails,
            *[Background()] * self.background,
            *cast(list[Term], self.added),
        ]

    @property
    def products(self) -> Products:
        """The second moments that its M-step needs. A prior and held spreads treat each component by itself."""
        if self.holds.spreads or (self.has_prior and self.family.products is Products.POOLED):
            return Products.ALL
        return self.family.products

    @property
    def shorter_strides(self) -> tuple[float, ...]:
        """To try in turn if an M-step lowers the likelihood, which only a scoring step can."""
        return (0.4, 0.1, 0.0) if self.errors else (0.0,) * self.heavy_tails

    @property
    def added_parts(self) -> int:
        return self.heavy_tails + self.background + bool(self.scales or self.logs)

    def with_columns_at(self, places: Array) -> "Model":
        """For the same data with each column moved to its place (D)."""
        scales, logs = (tuple(sorted(places[list(columns)].tolist())) for columns in (self.scales, self.logs))
        return replace(self, scales=scales, logs=logs)

    @property
    def free_weights(self) -> int:
        return Shares(self.levels, self.holds).free_parameters(self.k, self.k + self.background, 0)

    def free_parameters(self, d: int) -> int:
        of_terms = (term.free_parameters(self.k, self.k + self.background, d) for term in self.terms())
        return sum(of_terms) + len(self.scales)

    def bic_charge(self, data: Observations) -> float:
        return self.free_parameters(data.d) * math.log(data.total)

    def first_guesses(self, transforms: tuple[Transform, ...]) -> tuple[Transform, ...]:
        """These scales as they were before any was fitted."""
        return tuple(
            transform.first_guess if column in self.scales else transform for column, transform in enumerate(transforms)
        )

    def completed(self, start: P, data: Observations) -> P:
        """The start with just this model's parts. One that it lacks gets its usual first value."""
        start = with_first_slopes(self._with_parts(start, data), data)
        if any(term not in self.added for term in added_to(start)):
            start = _without_added(start)
        if not data.strata:
            return start if start.priors is None else start.with_parameters(priors=None)
        if start.priors is not None and start.priors.shape[-2:] == (data.strata.count, start.classes):
            return start
        return start.with_parameters(priors=first_priors(start, data, data.strata))

    def _with_parts(self, start: P, data: Observations) -> P:
        if start.is_plain and not (self.heavy_tails or self.background):
            return start
        leading = start.weights.shape[:-1]

        def first(own: Any, usual: float) -> Any:
            if own is not None:
                return own
            return np.full(leading, usual) if leading else usual

        tails = first(start.tails, FIRST_TAILS) if self.heavy_tails else None
        if not self.background:
            return (start if start.background is None else start.plain).with_parameters(tails=tails)
        strays = start.strays or Strays.first(data, leading)
        if start.background is not None:
            return start.with_parameters(tails=tails, strays=strays)
        weights = start.weights * (1 - FIRST_BACKGROUND)
        background = first(None, FIRST_BACKGROUND)
        return _without_added(start).with_parameters(weights=weights, tails=tails, background=background, strays=strays)


def added_to(mixture: Parameters) -> list[NamedTerm]:
    return [term for term in mixture.terms if isinstance(term, NamedTerm)]


def _without_added(mixture: P) -> P:
    return mixture.with_parameters(**{term.key: None for term in added_to(mixture)})


def terms_of(mixture: Parameters, data: Observations | None = None, products: Products | None = None) -> list[Term]:
    """As scoring, drawing and describing need them, which is without the rules of a model."""
    measurements = WithErrors() if data and data.roles.errors is not None else Measurements(products=products)
    others = sorted(mixture.terms, key=lambda term: term.is_by_component)  # one seed, one table, in whatever order
    return [Shares(), measurements, *(term for term in others if isinstance(term, Term))]


def over_rows(mixture: P, data: Observations) -> P:
    """For going on with other rows, such as the whole after a sample: its background then covers those."""
    if not mixture.strays:
        return mixture
    return mixture.with_parameters(strays=replace(mixture.strays.able_to_fit(data), box=data.limits))


def steadied(mixture: Mixture, data: Observations, levels: int) -> Mixture:
    """As a start for other rows like these."""
    for term in (Shares(levels), *terms_of(mixture, data)[1:]):
        mixture = term.steadied(mixture, data)
    return mixture


class Packing:
    """All of a mixture's parameters as one vector (P), whatever its terms. A vector has room for more than are free."""

    def __init__(self, model: Model, mixture: Mixture, data: Observations) -> None:
        self.terms = model.terms()
        self.data = data
        self.origin = mixture.as_batch()
        self.shapes = {name: array.shape[1:] for name, array in self._coordinates(self.origin).items()}

    def _coordinates(self, batch: Batch) -> Coordinates:
        return {name: array for term in self.terms for name, array in term.coordinates(batch, self.data).items()}

    def vectors(self, batch: Batch) -> Array:
        """(S, P)."""
        return np.hstack([array.reshape(batch.size, -1) for array in self._coordinates(batch).values()])

    def batch(self, vectors: Array) -> Batch:
        """The mixtures of the model that are nearest to these (S, P)."""
        parts = np.split(vectors, np.cumsum([math.prod(shape) for shape in self.shapes.values()]), 1)
        coordinates = {name: part.reshape(len(part), *shape) for (name, shape), part in zip(self.shapes.items(), parts)}
        batch = self.origin.take(np.zeros(len(vectors), int))
        for term in self.terms:
            batch = term.at(batch, coordinates, self.data)
        return batch


def draw(mixture: Mixture, count: int, rng: Generator, strata: Array | None = None, like: Roles | None = None) -> Rows:
    """Random rows, in these strata (count) if the mixture has any, and with cells like those of these roles."""
    rows = Rows(np.zeros((mixture.d, count)), np.zeros(count, int), strata, like.cells if like else {})
    for term in terms_of(mixture):
        rows = term.draw(mixture, rows, rng)
    return rows


def describe(mixture: Mixture) -> dict[str, Any]:
    """Every term's parameters, as plain numbers and lists."""
    return {name: value for term in terms_of(mixture) for name, value in term.describe(mixture).items()}
