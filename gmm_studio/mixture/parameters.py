"""The parameters of one mixture, and of a batch of them. C counts the components, and then any background."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from operator import attrgetter, itemgetter
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from gmm_studio.arrays import Array, diagonal, outer
from gmm_studio.mixture.blocks import block_rows
from gmm_studio.mixture.covariances import floored
from gmm_studio.mixture.strays import Strays
from gmm_studio.mixture.transforms import Transform

P = TypeVar("P", bound="Parameters")
_PLAIN = attrgetter("weights", "means", "covariances")
FARTHEST_STRETCH = 30  # in logs; past it a covariance on the new scale would overflow


class Named:
    """A term that keeps its parameters in the mixture, under its key, and says how they follow the rest.

    Unless it says otherwise, they have a line for each class, (C, ...), and do not depend on the columns.
    """

    kinds: ClassVar[dict[str, type["Named"]]] = {}
    key: str  # as files have it
    is_by_component = True

    def __init_subclass__(cls) -> None:
        Named.kinds[vars(cls).get("key", cls.__name__)] = cls

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Named) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    @staticmethod
    @cache
    def from_key(key: str) -> "Named":
        """Raises KeyError if there is no such kind of term."""
        kind, *name = key.split(":", 1)
        return Named.kinds[kind](*name)

    def with_own(self, mixture: P, parameters: Any) -> P:
        return mixture.with_parameters(**{self.key: parameters})

    def array_of(self, parameters: Any) -> Any:
        """The part of them that differs between the members of a batch."""
        return parameters

    def with_array(self, parameters: Any, array: Any) -> Any:
        return array

    def for_components(self, parameters: Any, k: int, lines: Callable[[Array], Array], is_reordering: bool) -> Any:
        """For other components, whose lines are made from these K. None drops them."""
        return np.concatenate([lines(parameters[:k]), parameters[k:]]) if self.is_by_component else parameters

    def in_columns(self, parameters: Any, columns: Array | Sequence[int]) -> Any:
        return parameters

    def projected(self, parameters: Any, basis: Array, origin: Array) -> Any:
        return parameters

    def on_scales(self, parameters: Any, old: Sequence[Transform], new: Sequence[Transform], stretch: Array) -> Any:
        """`stretch` (K, D) is that of the axes at each component's centre."""
        return parameters

    def unit(self, parameters: Array) -> Any:
        """In which two components' lines are compared."""
        return 1.0

    def heights(self, parameters: Array) -> Array:
        """(C): by which components are numbered where nothing is measured."""
        return parameters.reshape(len(parameters), -1)[:, 0]


@dataclass(frozen=True, eq=False)
class Parameters:
    """What a mixture and a batch share: the plain model, and any other terms. A batch has a leading axis, S."""

    weights: Array  # (K); with the background's they add up to 1
    means: Array  # (K, D)
    covariances: Array  # (K, D, D); of a t component, the scale matrix
    of_terms: Mapping[str, Any] = field(default_factory=dict)  # by their keys

    def __getitem__(self, term: Named) -> Any:
        return self.of_terms[term.key]

    def __contains__(self, term: Named) -> bool:
        return term.key in self.of_terms

    @property
    def terms(self) -> list[Named]:
        return [*map(Named.from_key, self.of_terms)]

    def with_parameters(self, **parameters: Any) -> Self:
        """By field or by key, where None takes a term away. `replace` would cost a tenth of a small iteration."""
        new = object.__new__(type(self))
        fields = vars(new)
        fields.update(vars(self), of_terms=dict(self.of_terms))
        for name, value in parameters.items():
            if name in fields:
                fields[name] = value
            elif value is None:
                fields["of_terms"].pop(name, None)
            else:
                fields["of_terms"][name] = value
        return new

    # For reading the terms that change what a component looks like. Each is None where the mixture lacks it.

    @property
    def tails(self) -> Any:
        return self.of_terms.get("tails")

    @property
    def slopes(self) -> Any:
        return self.of_terms.get("slopes")

    @property
    def priors(self) -> Any:
        return self.of_terms.get("priors")

    @property
    def background(self) -> Any:
        return self.of_terms.get("background")

    @property
    def strays(self) -> Strays | None:
        return self.of_terms.get("strays")

    @property
    def k(self) -> int:
        return self.means.shape[-2]

    @property
    def d(self) -> int:
        return self.means.shape[-1]

    @property
    def classes(self) -> int:
        return self.k + (self.background is not None)

    @property
    def spreads(self) -> Array:
        """(K, D): a normal component's standard deviations."""
        return np.sqrt(diagonal(self.covariances))

    @property
    def is_plain(self) -> bool:
        return self.tails is None and self.background is None

    @property
    def plain(self) -> Self:
        """The components alone, made normal."""
        kept = [term for term in self.terms if term.is_by_component]
        if len(kept) == len(self.of_terms):
            return self
        weights = self.weights / self.weights.sum(-1, keepdims=True)
        of_terms = {term.key: self[term].take(range(self.k), weights.ndim - 1) for term in kept}
        return type(self)(weights, self.means, self.covariances, of_terms)

    def centres_at(self, design: Array | None) -> Array:
        """(K, D, B), in rows whose design (1 + P, B) is 1 and their adjusters. With no slopes it is (K, D, 1)."""
        if self.slopes is None or design is None:
            return self.means[..., None]
        return self.means[..., None] + self.slopes @ design[1:]

    @property
    def class_weights(self) -> Array:
        """(C)."""
        if self.background is None:
            return self.weights
        return np.concatenate([self.weights, np.expand_dims(self.background, -1)], -1)

    def marginal(self, columns: Array | Sequence[int]) -> Self:
        return self.with_parameters(
            means=self.means[..., columns],
            covariances=self.covariances[..., columns, :][..., columns],
            of_terms={term.key: term.in_columns(self[term], columns) for term in self.terms},
        )

    def projected(self, basis: Array, origin: Array) -> Self:
        """The distribution of `basis @ (x - origin)`."""
        return self.with_parameters(
            means=(self.means - origin) @ basis.T,
            covariances=basis @ self.covariances @ basis.T,
            of_terms={term.key: term.projected(self[term], basis, origin) for term in self.terms},
        )

    def _arrays(self, terms: Sequence[Named]) -> list[Any]:
        return [*_PLAIN(self), *(term.array_of(self[term]) for term in terms)]

    def _mapped(self, kind: type[P], change: Callable[..., Any], *others: "Parameters") -> P:
        """With each array changed, given those of the others too. A term that any of them lacks is left out."""
        every = self, *others
        of_terms = {
            term.key: term.with_array(self[term], change(*(term.array_of(each[term]) for each in every)))
            for term in self.terms
            if all(term in other for other in others)
        }
        weights, means, covariances = map(change, *map(_PLAIN, every))
        return kind(weights, means, covariances, of_terms)

    def floored(self, floor: Array) -> Self:
        """With no variance, in any direction, below the floor (D)."""
        return replace(self, covariances=floored(self.covariances, floor)[0])


@dataclass(frozen=True, eq=False)
class Mixture(Parameters):
    """One mixture. Two are equal if their parameters are."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mixture) or self.of_terms.keys() != other.of_terms.keys():
            return False
        mine, theirs = (
            [*mixture._arrays(self.terms), mixture.strays and mixture.strays.box] for mixture in (self, other)
        )
        return self is other or all(map(np.array_equal, mine, theirs))  # type: ignore[arg-type]

    def __hash__(self) -> int:
        return hash(self.means.tobytes() + self.weights.tobytes())

    def components(self, chosen: Array | Sequence[int]) -> "Mixture":
        """These components, in this order, with the weights that they have now."""
        places = np.asarray(chosen, int)
        of_terms = self._terms_for(lambda _, lines: lines[places], is_reordering=len(places) == self.k)
        return Mixture(self.weights[places], self.means[places], self.covariances[places], of_terms)

    def _terms_for(self, lines: Callable[[Named, Array], Array], is_reordering: bool = False) -> dict[str, Any]:
        found = {
            term.key: term.for_components(self[term], self.k, partial(lines, term), is_reordering)
            for term in self.terms
        }
        return {key: parameters for key, parameters in found.items() if parameters is not None}

    def in_stratum(self, stratum: int) -> "Mixture":
        """With that stratum's weights for all rows. None is quite 0, so that each has a logarithm."""
        if self.priors is None:
            return self
        return self.with_class_weights(np.maximum(self.priors[stratum], 1e-300))

    def with_class_weights(self, weights: Array) -> "Mixture":
        """(C), for all rows."""
        background = None if self.background is None else float(weights[-1])
        return self.with_parameters(weights=weights[: self.k], background=background, priors=None)

    def with_components(self, more: "Mixture") -> "Mixture":
        """The components of `more` after these, with the weights that they have now. What they lack is the average."""

        def joined(term: Named, lines: Array) -> Array:
            new = more[term][: more.k] if term in more else self._averaged(term, lines).repeat(more.k, 0)
            return np.concatenate([lines, new])

        weights, means, covariances = map(np.concatenate, zip(_PLAIN(self), _PLAIN(more)))
        return Mixture(weights, means, covariances, self._terms_for(joined))

    def _averaged(self, _: Named, lines: Array) -> Array:
        """(K, ...) to (1, ...)."""
        return np.average(lines, 0, self.weights)[None]

    def with_relative_weights(self, weights: Array) -> "Mixture":
        """The components share what the background leaves, in these proportions (K)."""
        return self.with_parameters(weights=weights / weights.sum() * (1 - (self.background or 0)), priors=None)

    def pooled(self) -> "Mixture":
        """One component with the weight, mean and matrix of all of these together."""
        shares = self.weights / self.weights.sum()
        mean = shares @ self.means
        offsets = self.means - mean
        covariance = np.tensordot(shares, self.covariances + outer(offsets, offsets), 1)
        return Mixture(self.weights.sum()[None], mean[None], covariance[None], self._terms_for(self._averaged))

    def towards(self, other: "Mixture", fraction: float) -> "Mixture":
        """The mixture this far along the straight way to another of the same model."""
        return self._mapped(Mixture, lambda here, there: here * (1 - fraction) + there * fraction, other)

    def on_scales(self, old: Sequence[Transform], new: Sequence[Transform]) -> "Mixture":
        """On new scales, with the same centres in recorded units and the same shapes near them."""
        if old == new:
            return self
        means = self.means.copy()
        log_stretch = np.zeros(means.shape)
        for column, (before, after) in enumerate(zip(old, new)):
            if before != after:
                recorded = before.inverse(means[:, column])
                if after.needs_positive:
                    recorded = np.where(recorded > 0, recorded, after.centre or 1.0)
                means[:, column] = after.forward(recorded)
                log_stretch[:, column] = after.log_slope(recorded) - before.log_slope(recorded)
        stretch = np.exp(log_stretch.clip(-FARTHEST_STRETCH, FARTHEST_STRETCH))
        of_terms = {term.key: term.on_scales(self[term], old, new, stretch) for term in self.terms}
        return Mixture(self.weights, means, self.covariances * outer(stretch, stretch), of_terms)

    def as_batch(self) -> "Batch":
        return self._mapped(Batch, lambda array: np.asarray(array)[None])

    @property
    def component_order(self) -> Array:
        """A searched fit is numbered by the first column's means; with none, by its first term."""
        if self.d:
            return np.argsort(self.means[:, 0], kind="stable")
        term = next(term for term in self.terms if term.is_by_component)
        return np.argsort(term.heights(self[term][: self.k]), kind="stable")

    def row_blocks(self, rows: int) -> Iterator[slice]:
        size = block_rows(2 * self.k * max(self.d, 1))
        return (slice(start, start + size) for start in range(0, rows, size))


@dataclass(frozen=True, eq=False)
class Batch(Parameters):
    """S mixtures of one model, which EM moves all at once."""

    at_floor: Array | None = None  # (S), straight after an M-step: whether it had to raise a covariance to the floor

    @property
    def size(self) -> int:
        return len(self.weights)

    @staticmethod
    def of(parts: Sequence["Mixture | Batch"]) -> "Batch":
        """It has only the parameters that all the parts have."""
        if all(isinstance(part, Mixture) for part in parts):
            return parts[0]._mapped(Batch, lambda *arrays: np.array(arrays), *parts[1:])
        first, *others = (part.as_batch() if isinstance(part, Mixture) else part for part in parts)
        return first._mapped(Batch, lambda *arrays: np.concatenate(arrays), *others)

    def member(self, place: int) -> Mixture:
        return self._mapped(Mixture, lambda array: float(array[place]) if array.ndim == 1 else array[place])

    def take(self, members: Array) -> "Batch":
        """A copy of these members, given by place or by mask."""
        return self._mapped(Batch, itemgetter(members))

    def overwrite(self, members: Array, new: "Batch") -> None:
        """Changes these members in place."""
        for array, values in zip(self._arrays(self.terms), new._arrays(self.terms)):
            array[members] = values
