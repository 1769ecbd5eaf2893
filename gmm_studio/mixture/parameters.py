"""The parameters of one mixture, and of a batch of them. C counts the components, and then any background."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from gmm_studio.arrays import Array, diagonal, outer
from gmm_studio.mixture.blocks import block_rows
from gmm_studio.mixture.covariances import floored
from gmm_studio.mixture.strays import Strays
from gmm_studio.mixture.transforms import Transform

P = TypeVar("P", bound="Parameters")
FARTHEST_STRETCH = 30  # in logs; past it a covariance on the new scale would overflow


class Named:
    """A term that keeps its parameters, (C, ...), under its own name in `mixture.added`."""

    kinds: ClassVar[dict[str, type["Named"]]] = {}

    def __init__(self, name: str) -> None:
        self.name = name
        self.key = f"{type(self).__name__}:{name}"  # as files have it

    def __init_subclass__(cls) -> None:
        Named.kinds[cls.__name__] = cls

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Named) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    @staticmethod
    def from_key(key: str) -> "Named":
        """Raises KeyError if there is no such kind of term."""
        kind, _, name = key.partition(":")
        return Named.kinds[kind](name)

    def heights(self, parameters: Array) -> Array:
        """(C): by which components are numbered where nothing is measured."""
        return parameters.reshape(len(parameters), -1)[:, 0]


@dataclass(frozen=True, eq=False)
class Parameters:
    """What a mixture and a batch share. A batch's arrays have one more leading axis, S.

    `priors` are of the components as they are. Whatever adds or drops a component leaves them out, and EM gives them
    first values again.
    """

    weights: Array  # (K); with the background's they add up to 1
    means: Array  # (K, D)
    covariances: Array  # (K, D, D); of a t component, the scale matrix
    tails: Any = None  # the degrees of freedom that the components share; None if they are normal
    background: Any = None  # the share of the background; None if there is none
    strays: Strays | None = None  # where its rows lie
    # (T, C): each stratum's own weights. An anchor's are all on one component. `weights` are then those of all the
    # levels together.
    priors: Any = None
    added: Mapping[Named, Array] = field(default_factory=dict)  # each added term's parameters, (C, ...)
    slopes: Any = None  # (K, D, P): how the means move with the adjusters; the means are at the adjusters' own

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
        if self.is_plain and self.priors is None:
            return self
        weights = self.weights / self.weights.sum(-1, keepdims=True)
        added = {term: array.take(range(self.k), weights.ndim - 1) for term, array in self.added.items()}
        return type(self)(weights, self.means, self.covariances, added=added, slopes=self.slopes)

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
        return replace(
            self,
            means=self.means[..., columns],
            covariances=self.covariances[..., columns, :][..., columns],
            strays=self.strays and self.strays.marginal(columns),
            slopes=None if self.slopes is None else self.slopes[..., columns, :],
        )

    def projected(self, basis: Array, origin: Array) -> Self:
        """The distribution of `basis @ (x - origin)`. It is exact, but that the strays fill an upright box evenly."""
        strays = self.strays
        if strays:
            middle = basis @ (strays.box.mean(0) - origin)
            reach = np.linalg.norm(basis * (strays.box[1] - strays.box[0]), axis=1) / 2
            strays = Strays.even(np.stack([middle - reach, middle + reach]), self.weights.shape[:-1])
        means = (self.means - origin) @ basis.T
        slopes = None if self.slopes is None else basis @ self.slopes
        return replace(self, means=means, covariances=basis @ self.covariances @ basis.T, strays=strays, slopes=slopes)

    @property
    def _arrays(self) -> list[Any]:
        """All that differs between the members of a batch. What the model lacks is None."""
        blend = self.strays and self.strays.blend
        own = self.weights, self.means, self.covariances, self.tails, self.background, blend, self.priors
        return [*own, self.slopes, *self.added.values()]

    def _rebuilt(self, kind: type[P], arrays: Sequence[Any]) -> P:
        """The inverse of `_arrays`."""
        weights, means, covariances, tails, background, blend, priors, slopes, *added = arrays
        strays = None if blend is None or not self.strays else Strays(self.strays.box, self.strays.transforms, blend)
        of_terms = {term: array for term, array in zip(self.added, added) if array is not None}
        return kind(weights, means, covariances, tails, background, strays, priors, of_terms, slopes)

    def floored(self, floor: Array) -> Self:
        """With no variance, in any direction, below the floor (D)."""
        return replace(self, covariances=floored(self.covariances, floor)[0])


@dataclass(frozen=True, eq=False)
class Mixture(Parameters):
    """One mixture. Two are equal if their parameters are."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mixture):
            return False
        own, theirs = ([*mixture._arrays, mixture.strays.box if mixture.strays else 0] for mixture in (self, other))
        return self is other or (len(own) == len(theirs) and all(map(np.array_equal, own, theirs)))

    def __hash__(self) -> int:
        return hash(self.means.tobytes() + self.weights.tobytes())

    def components(self, chosen: Array | Sequence[int]) -> "Mixture":
        """These components, in this order, with the weights that they have now."""
        places = np.asarray(chosen, int)
        classes = np.append(places, np.arange(self.k, self.classes))
        has_all = len(places) == self.k
        return replace(
            self,
            weights=self.weights[places],
            means=self.means[places],
            covariances=self.covariances[places],
            priors=self.priors[:, classes] if has_all and self.priors is not None else None,
            added={term: array[classes] for term, array in self.added.items()},
            slopes=None if self.slopes is None else self.slopes[places],
        )

    def in_stratum(self, stratum: int) -> "Mixture":
        """With that stratum's weights for all rows. None is quite 0, so that each has a logarithm."""
        if self.priors is None:
            return self
        return self.with_class_weights(np.maximum(self.priors[stratum], 1e-300))

    def with_class_weights(self, weights: Array) -> "Mixture":
        """(C), for all rows."""
        background = None if self.background is None else float(weights[-1])
        return replace(self, weights=weights[: self.k], background=background, priors=None)

    def with_components(self, more: "Mixture") -> "Mixture":
        """The components of `more` after these, with the weights that they have now. What they lack is the average."""

        def joined(own: Array, theirs: Array | None) -> Array:
            new = self._averaged(own).repeat(more.k, 0) if theirs is None else theirs[: more.k]
            return np.concatenate([own[: self.k], new, own[self.k :]])

        return replace(
            self,
            weights=np.concatenate([self.weights, more.weights]),
            means=np.concatenate([self.means, more.means]),
            covariances=np.concatenate([self.covariances, more.covariances]),
            priors=None,
            added={term: joined(array, more.added.get(term)) for term, array in self.added.items()},
            slopes=None if self.slopes is None else joined(self.slopes, more.slopes),
        )

    def _averaged(self, array: Array) -> Array:
        """(1, ...), over the components of (C, ...)."""
        return np.average(array[: self.k], 0, self.weights)[None]

    def with_relative_weights(self, weights: Array) -> "Mixture":
        """The components share what the background leaves, in these proportions (K)."""
        return replace(self, weights=weights / weights.sum() * (1 - (self.background or 0)), priors=None)

    def pooled(self) -> "Mixture":
        """One component with the weight, mean and matrix of all of these together."""
        shares = self.weights / self.weights.sum()
        mean = shares @ self.means
        offsets = self.means - mean
        covariance = np.tensordot(shares, self.covariances + outer(offsets, offsets), 1)
        return replace(
            self,
            weights=self.weights.sum()[None],
            means=mean[None],
            covariances=covariance[None],
            priors=None,
            added={term: np.concatenate([self._averaged(own), own[self.k :]]) for term, own in self.added.items()},
            slopes=None if self.slopes is None else self._averaged(self.slopes),
        )

    def towards(self, other: "Mixture", fraction: float) -> "Mixture":
        """The mixture this far along the straight way to another of the same model."""

        def between(own: Any, theirs: Any) -> Any:
            return None if own is None or theirs is None else own * (1 - fraction) + theirs * fraction

        return self._rebuilt(Mixture, [*map(between, self._arrays, other._arrays)])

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
        strays = self.strays and self.strays.on_scales(old, new)
        covariances = self.covariances * outer(stretch, stretch)
        slopes = None if self.slopes is None else self.slopes * stretch[..., None]
        return replace(self, means=means, covariances=covariances, strays=strays, slopes=slopes)

    def as_batch(self) -> "Batch":
        return self._rebuilt(Batch, [None if array is None else np.asarray(array)[None] for array in self._arrays])

    @property
    def component_order(self) -> Array:
        """A searched fit is numbered by the first column's means; with none, by its first added term."""
        if self.d:
            return np.argsort(self.means[:, 0], kind="stable")
        term, parameters = next(iter(self.added.items()))
        return np.argsort(term.heights(parameters[: self.k]), kind="stable")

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
        batches = [part.as_batch() if isinstance(part, Mixture) else part for part in parts]
        by_parameter = zip(*(batch._arrays for batch in batches))
        arrays = [None if any(part is None for part in same) else np.concatenate(same) for same in by_parameter]
        return batches[0]._rebuilt(Batch, arrays)

    def member(self, place: int) -> Mixture:
        def own(array: Array) -> Any:
            return float(array[place]) if array.ndim == 1 else array[place]

        return self._rebuilt(Mixture, [None if array is None else own(array) for array in self._arrays])

    def take(self, members: Array) -> "Batch":
        """A copy of these members, given by place or by mask."""
        return self._rebuilt(Batch, [None if array is None else array[members] for array in self._arrays])

    def overwrite(self, members: Array, new: "Batch") -> None:
        """Changes these members in place."""
        for array, values in zip(self._arrays, new._arrays):
            if array is not None:
                array[members] = values

    def with_parameters(self, **parameters: Any) -> "Batch":
        """For the M-step. `dataclasses.replace` would take a tenth of an iteration on a small table."""
        batch = object.__new__(Batch)
        vars(batch).update(vars(self), **parameters)
        return batch
