"""New starts near a good fit: merge or drop a component, and split or add another."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.maximisation import lifted
from gmm_studio.mixture.model import Array, Mixture, joined, outer
from gmm_studio.mixture.observations import Observations


def _without(mixture: Mixture, *gone: int) -> Mixture:
    return mixture[[k for k in range(mixture.k) if k not in gone]]


def _normalised(mixture: Mixture) -> Mixture:
    weights = np.maximum(mixture.weights, 1e-3)
    return Mixture(weights / weights.sum(), mixture.means, mixture.covariances)


def pooled(mixture: Mixture) -> Mixture:
    """One component with the weight, mean and covariance of all of these together."""
    shares = mixture.weights / mixture.weights.sum()
    mean = shares @ mixture.means
    offsets = mixture.means - mean
    covariance = np.tensordot(shares, mixture.covariances + outer(offsets, offsets), 1)
    return Mixture(mixture.weights.sum()[None], mean[None], covariance[None])


def _split(mixture: Mixture, k: int, data: Observations, rng: Generator) -> Mixture:
    weight = mixture.weights[k]
    mean = mixture.means[k]
    covariance = mixture.covariances[k]
    kind = rng.random()
    spread = data.scales.spread
    if kind < 0.12:  # one inside the other
        means = np.stack([mean, mean])
        covariances = np.stack([covariance * 0.3, covariance * 1.7])
    else:
        if kind < 0.45:
            lengths, axes = np.linalg.eigh(covariance / outer(spread, spread))
            axis = -1 if kind < 0.3 else rng.integers(mixture.d)
            reach = axes[:, axis] * np.sqrt(max(lengths[axis], 0)) * spread
        else:
            direction = rng.standard_normal(mixture.d)
            reach = np.linalg.cholesky(covariance) @ direction / np.linalg.norm(direction)
        means = mean + np.array([[-0.8], [0.8]]) * reach
        covariances = np.stack([covariance - 0.64 * outer(reach, reach)] * 2)
    return joined([_without(mixture, k), Mixture(np.full(2, weight / 2), means, covariances)])


def _added(mixture: Mixture, data: Observations, shares: Array, rng: Generator) -> Mixture:
    """A small component on one row, shaped like the component that owns the row now."""
    row = rng.choice(data.rows, p=shares)
    owner = posterior(mixture, data.values[:, [row]])[0].argmax()
    mean = np.where(np.isnan(data.values[:, row]), mixture.means[owner], data.values[:, row])
    narrow = mixture.covariances[owner] * rng.choice([0.06, 0.15, 0.4])
    return joined([mixture, Mixture(mixture.weights[[owner]] * 0.15, mean[None], narrow[None])])


def _row_chances(mixture: Mixture, data: Observations) -> Array:
    """Half by count, and half among the rows that the mixture explains worst."""
    density = posterior(mixture, data.values)[1]
    worst = data.weights * (density <= np.quantile(density, 0.04))
    return (data.weights / data.total + worst / worst.sum()) / 2


def _one_more(mixture: Mixture, data: Observations, chances: Array, rng: Generator) -> Mixture:
    if rng.random() < 0.35:
        return _normalised(_added(mixture, data, chances, rng))[None]
    odds = np.sqrt(mixture.weights)
    return _normalised(_split(mixture, rng.choice(mixture.k, p=odds / odds.sum()), data, rng))[None]


def grown(mixture: Mixture, data: Observations, count: int, rng: Generator) -> Mixture:
    """A batch of starts with one component more."""
    chances = _row_chances(mixture, data)
    return joined([_one_more(mixture, data, chances, rng) for _ in range(count)])


def rearranged(mixture: Mixture, data: Observations, count: int, rng: Generator) -> Mixture:
    """A batch of split-and-merge starts with the same number of components."""
    shares = posterior(mixture, data.values)[0]
    overlap = (shares * data.weights) @ shares.T + 1e-12
    first, second = np.triu_indices(mixture.k, 1)
    odds = np.sqrt(overlap[first, second] / np.sqrt(overlap[first, first] * overlap[second, second])) + 0.02
    chances = _row_chances(mixture, data)
    starts = []
    for pair in rng.choice(len(odds), count, p=odds / odds.sum()):
        i = first[pair]
        j = second[pair]
        kind = rng.random()
        both = pooled(mixture[[i, j]])
        fewer = joined(
            [_without(mixture, i, j), replace(both, covariances=lifted(both.covariances, data.scales.floor)[0])]
        )
        if kind < 0.25:
            starts.append(_normalised(_split(fewer, fewer.k - 1, data, rng))[None])
        else:
            starts.append(_one_more(fewer if kind < 0.8 else _without(mixture, rng.choice([i, j])), data, chances, rng))
    return joined(starts)
