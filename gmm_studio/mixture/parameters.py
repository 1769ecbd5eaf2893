"""The parameters of one mixture, and of a batch of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.random import Generator

from gmm_studio.mixture.arrays import Array, diagonal, outer
from gmm_studio.mixture.bell import standard_draws

NEVER = -1e15  # the log of a prior of 0; finite, so that differences of it are numbers


@dataclass(frozen=True, eq=False)
class Parameters:
    """What a mixture and a batch share. A batch's arrays have one more leading axis, S, except for `box`."""

    weights: Array  # (K); with the background's they add up to 1
    means: Array  # (K, D)
    covariances: Array  # (K, D, D); of a t bell, the scale matrix
    tails: Any = None  # the degrees of freedom that the bells share; None if they are normal
    background: Any = None  # the weight of an even background; None if there is none
    box: Array | None = None  # (2, D): the low and high corners of the background
    # (T, C): each stratum's own weights, and the background's last. An anchor's are all on one bell. `weights` are
    # then those of all the levels together. Anything that adds, drops or reweighs bells leaves this out.
    priors: Any = None

    @property
    def k(self) -> int:
        return self.means.shape[-2]

    @property
    def d(self) -> int:
        return self.means.shape[-1]

    @property
    def spreads(self) -> Array:
        """(K, D): a normal bell's standard deviations."""
        return np.sqrt(diagonal(self.covariances))

    @property
    def is_plain(self) -> bool:
        return self.tails is None and self.background is None

    @property
    def plain(self) -> Self:
        """The bells alone, made normal."""
        if self.is_plain and self.priors is None:
            return self
        return type(self)(self.weights / self.weights.sum(-1, keepdims=True), self.means, self.covariances)

    @property
    def log_background(self) -> Any:
        """The background's log weighted density. It goes on past the box, so that a new far row is background too."""
        assert self.box is not None
        return np.log(self.background) - np.log(self.box[1] - self.box[0]).sum()

    @property
    def class_weights(self) -> Array:
        """(C): the weights, and then the background's if there is one."""
        if self.background is None:
            return self.weights
        return np.concatenate([self.weights, np.expand_dims(self.background, -1)], -1)

    def prior_offsets(self, codes: Array) -> Array:
        """(C, N): what turns the overall log weights into those of rows in these strata (N)."""
        with np.errstate(divide="ignore"):
            offsets = np.maximum(np.log(self.priors), NEVER) - np.log(self.class_weights)[..., None, :]
        return offsets.mT[..., codes]

    def marginal(self, columns: Array | Sequence[int]) -> Self:
        return replace(
            self,
            means=self.means[..., columns],
            covariances=self.covariances[..., columns, :][..., columns],
            box=None if self.box is None else self.box[:, columns],
        )

    def projected(self, basis: Array, origin: Array) -> Self:
        """The distribution of `basis @ (x - origin)`. It is exact, but that a tilted box becomes an upright one."""
        box = None
        if self.box is not None:
            middle = basis @ (self.box.mean(0) - origin)
            reach = np.linalg.norm(basis * (self.box[1] - self.box[0]), axis=1) / 2
            box = np.stack([middle - reach, middle + reach])
        means = (self.means - origin) @ basis.T
        return replace(self, means=means, covariances=basis @ self.covariances @ basis.T, box=box)


@dataclass(frozen=True, eq=False)
class Mixture(Parameters):
    """One mixture. Two are equal if their parameters are."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mixture):
            return False
        return self is other or all(map(np.array_equal, vars(self).values(), vars(other).values()))

    def __hash__(self) -> int:
        return hash(self.means.tobytes())

    def bells(self, chosen: Array | Sequence[int]) -> "Mixture":
        """These bells, in this order, with the weights that they have now."""
        places = np.asarray(chosen, int)
        priors = None
        if self.priors is not None and len(places) == self.k:
            priors = np.hstack([self.priors[:, places], self.priors[:, self.k :]])
        means = self.means[places]
        return replace(
            self, weights=self.weights[places], means=means, covariances=self.covariances[places], priors=priors
        )

    def in_stratum(self, stratum: int) -> "Mixture":
        """With that stratum's weights for all rows. None is quite 0, so that each has a logarithm."""
        if self.priors is None:
            return self
        own = np.maximum(self.priors[stratum], 1e-300)
        background = None if self.background is None else float(own[-1])
        return replace(self, weights=own[: self.k], background=background, priors=None)

    def with_bells(self, more: "Mixture") -> "Mixture":
        """The bells of `more` after these, with the weights that they have now."""
        return replace(
            self,
            weights=np.concatenate([self.weights, more.weights]),
            means=np.concatenate([self.means, more.means]),
            covariances=np.concatenate([self.covariances, more.covariances]),
            priors=None,
        )

    def with_relative_weights(self, weights: Array) -> "Mixture":
        """The bells share what the background leaves, in these proportions (K)."""
        return replace(self, weights=weights / weights.sum() * (1 - (self.background or 0)), priors=None)

    def pooled(self) -> "Mixture":
        """One bell with the weight, mean and matrix of all of these together."""
        shares = self.weights / self.weights.sum()
        mean = shares @ self.means
        offsets = self.means - mean
        covariance = np.tensordot(shares, self.covariances + outer(offsets, offsets), 1)
        return replace(
            self, weights=self.weights.sum()[None], means=mean[None], covariances=covariance[None], priors=None
        )

    def towards(self, other: "Mixture", fraction: float) -> "Mixture":
        """The mixture this far along the straight way to another of the same model."""

        def blend(own: Any, theirs: Any) -> Any:
            return None if own is None or theirs is None else own * (1 - fraction) + theirs * fraction

        return Mixture(*map(blend, vars(self).values(), vars(other).values()))

    def draw(self, rows: int, rng: Generator, strata: Array | None = None) -> tuple[Array, Array]:
        """Random values (D, rows), and the bell that each came from; K stands for the background."""
        chances = self.class_weights
        if strata is None or self.priors is None:
            source = rng.choice(len(chances), rows, p=chances / chances.sum())
        else:
            source = (self.priors.cumsum(1)[strata, :-1] <= rng.random((rows, 1))).sum(1)
        values = standard_draws(self.d, rows, self.tails, rng)
        for k, factor in enumerate(np.linalg.cholesky(self.covariances)):
            own = source == k
            values[:, own] = factor @ values[:, own] + self.means[k][:, None]
        if self.box is not None:
            own = source == self.k
            values[:, own] = rng.uniform(self.box[0], self.box[1], (own.sum(), self.d)).T
        return values, source

    def as_batch(self) -> "Batch":
        tails = None if self.tails is None else np.array([self.tails])
        background = None if self.background is None else np.array([self.background])
        priors = None if self.priors is None else self.priors[None]
        return Batch(self.weights[None], self.means[None], self.covariances[None], tails, background, self.box, priors)


@dataclass(frozen=True, eq=False)
class Batch(Parameters):
    """S mixtures of one model, which EM moves all at once."""

    @property
    def size(self) -> int:
        return len(self.weights)

    @property
    def _arrays(self) -> tuple[Any, ...]:
        return self.weights, self.means, self.covariances, self.tails, self.background, self.priors

    @staticmethod
    def of(parts: Sequence["Mixture | Batch"]) -> "Batch":
        batches = [part.as_batch() if isinstance(part, Mixture) else part for part in parts]
        by_parameter = zip(*(batch._arrays for batch in batches))
        arrays = [None if any(one is None for one in same) else np.concatenate(same) for same in by_parameter]
        return Batch._from_arrays(arrays, batches[0].box)

    @staticmethod
    def _from_arrays(arrays: list[Any], box: Array | None) -> "Batch":
        weights, means, covariances, tails, background, priors = arrays
        return Batch(weights, means, covariances, tails, background, box, priors)

    def member(self, place: int) -> Mixture:
        tails = None if self.tails is None else float(self.tails[place])
        background = None if self.background is None else float(self.background[place])
        priors = None if self.priors is None else self.priors[place]
        covariances = self.covariances[place]
        return Mixture(self.weights[place], self.means[place], covariances, tails, background, self.box, priors)

    def take(self, members: Array) -> "Batch":
        """A copy of these members, given by place or by mask."""
        return Batch._from_arrays([None if array is None else array[members] for array in self._arrays], self.box)

    def overwrite(self, members: Array, new: "Batch") -> None:
        """Changes these members in place."""
        for array, values in zip(self._arrays, new._arrays):
            if array is not None:
                array[members] = values
