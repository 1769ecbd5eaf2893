"""The 14 covariance families of Celeux and Govaert (1995), under mclust's codes.

A covariance is volume × orientation × shape × orientationᵀ. A code's three letters say whether volume, shape and
orientation are Equal across components, Vary, or are the Identity.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from gmm_studio.messages import UserError, mark
from gmm_studio.mixture.kernels import Terms
from gmm_studio.mixture.model import Array, diagonal

EXACT = 300  # passes allowed to an M-step that has no closed form
SETTLED = 1e-9


@dataclass(frozen=True)
class Family:
    code: str
    title: str
    alias: str = ""

    @property
    def terms(self) -> Terms:
        return Terms.DIAGONAL if self.code[2] == "I" else Terms.POOLED if self.code == "EEE" else Terms.ALL

    @property
    def one_column(self) -> "Family":
        """With one column only the volume is left."""
        return FAMILIES[self.code[0] * 3]

    @property
    def widest_ratio(self) -> float:
        """Of two columns' spreads. Past it, axes that mix the columns are lost in rounding, or squares overflow."""
        return 1e6 if self.code[2] not in ("I", self.code[1]) else 1e40 if self.code[1] == "I" else np.inf

    def parameters(self, k: int, d: int) -> int:
        copies = {"I": 0, "E": min(k, 1), "V": k}
        return sum(copies[letter] * size for letter, size in zip(self.code, (1, d - 1, d * (d - 1) // 2)))

    def estimate(self, scatter: Array, sizes: Array, previous: Array, passes: int = EXACT) -> Array:
        """The most likely covariances (S, K, D, D). An iterative estimate climbs from `previous`."""
        volume, shape, orientation = tuple(self.code)
        d = scatter.shape[-1]
        if orientation == "I":
            return _lengths(volume, shape, diagonal(scatter), sizes, diagonal(previous), passes)[..., None] * np.eye(d)
        if shape == orientation:
            return _whole_shapes(volume, shape, scatter, sizes, previous, passes)
        if orientation == "V":
            sums, axes = np.linalg.eigh(scatter)
            sums = _above_rounding(sums)
            before = _above_rounding(np.linalg.eigvalsh(previous)) if volume == "V" else sums
            lengths = _lengths(volume, shape, sums, sizes, before, passes)
        else:
            axes, lengths = _shared_axes(volume, scatter, sizes, previous, passes)
        return (axes * lengths[..., None, :]) @ axes.mT


def _above_rounding(lengths: Array) -> Array:
    return np.maximum(lengths, 1e-16 * lengths.max(-1, keepdims=True))


def _geometric_mean(lengths: Array) -> Array:
    return np.exp(np.log(np.maximum(lengths, 1e-300)).mean(-1, keepdims=True))


def _lengths(volume: str, shape: str, sums: Array, sizes: Array, previous: Array, passes: int) -> Array:
    """Variances (S, K, D) along known axes, from the sums of squares along them."""
    sums = np.maximum(sums, 1e-300)
    own = sizes[..., None]
    total = own.sum(1, keepdims=True)
    if shape == "I":
        sums = np.broadcast_to(sums.mean(-1, keepdims=True), sums.shape)
    if shape == "I" or shape == volume:
        return sums / own if volume == "V" else np.broadcast_to(sums.sum(1, keepdims=True) / total, sums.shape)
    if volume == "E":
        volumes = _geometric_mean(sums)
        return sums / volumes * (volumes.sum(1, keepdims=True) / total)
    volumes = _geometric_mean(previous)
    for _ in range(passes):
        common = (sums / volumes).sum(1, keepdims=True) / total
        before = volumes
        volumes = (sums / common).mean(-1, keepdims=True) / own
        if passes > 1 and np.abs(volumes / before - 1).max() < SETTLED:
            break
    return volumes * common


def _whole_shapes(volume: str, shape: str, scatter: Array, sizes: Array, previous: Array, passes: int) -> Array:
    """Families in which shape and orientation go together, so no axes are needed."""
    d = scatter.shape[-1]
    own = sizes[..., None, None]
    total = own.sum(1, keepdims=True)
    if shape == volume:
        return scatter / own if volume == "V" else (scatter.sum(1, keepdims=True) / total).repeat(sizes.shape[1], 1)
    volumes = np.exp(np.linalg.slogdet(scatter if volume == "E" else previous)[1] / d)[..., None, None]
    if volume == "E":
        return scatter / volumes * (volumes.sum(1, keepdims=True) / total)
    for _ in range(passes):
        common = (scatter / volumes).sum(1, keepdims=True) / total
        traces = (np.linalg.inv(common) * scatter).sum((-2, -1), keepdims=True)
        before = volumes
        volumes = np.maximum(traces / (d * own), 1e-20 * volumes)
        if passes > 1 and np.abs(volumes / before - 1).max() < SETTLED:
            break
    return volumes * common


def _shared_axes(volume: str, scatter: Array, sizes: Array, previous: Array, passes: int) -> tuple[Array, Array]:
    """Axes common to all components: turn pairs of them by their best angle, and refit the lengths, in turn."""
    s, k, d = scatter.shape[:3]
    # Any uneven blend of the previous covariances has their axes; the scatter decides where they are round.
    pooled = scatter.sum(1)
    blend = (previous * np.sqrt(np.arange(2, k + 2))[:, None, None]).sum(1)
    ratio = diagonal(blend).min(-1) / diagonal(pooled).max(-1)
    axes = np.linalg.eigh(blend + 1e-10 * ratio[:, None, None] * pooled)[1][:, None]
    turned = axes.mT @ scatter @ axes
    for _ in range(passes):
        inverse = 1 / _lengths(volume, "V", _above_rounding(diagonal(turned)), sizes, sizes, 1)
        largest = 0.0
        for p, q in _disjoint_pairs(d):
            gap = inverse[..., q] - inverse[..., p]
            across = (gap * turned[..., p, q]).sum(1)
            angle = np.arctan2(2 * across, (gap * (turned[..., p, p] - turned[..., q, q])).sum(1)) / 2
            turn = np.tile(np.eye(d), (s, 1, 1, 1))
            turn[:, 0, p, p] = turn[:, 0, q, q] = np.cos(angle)
            turn[:, 0, q, p] = np.sin(angle)
            turn[:, 0, p, q] = -np.sin(angle)
            axes = axes @ turn
            turned = turn.mT @ turned @ turn
            largest = max(largest, np.abs(angle).max())
        if largest < 1e-7:
            break
    return axes, _lengths(volume, "V", _above_rounding(diagonal(turned)), sizes, sizes, 1)


@cache
def _disjoint_pairs(d: int) -> list[tuple[Array, Array]]:
    """Every pair of axes once, in rounds within which no axis appears twice."""
    p, q = np.triu_indices(d, 1)
    return [(p[(p + q) % d == r], q[(p + q) % d == r]) for r in np.unique((p + q) % d)]


FAMILIES = {
    family.code: family
    for family in (
        Family("VVV", mark("Any shape (full)"), "full"),
        Family("EEE", mark("One shared shape (tied)"), "tied"),
        Family("VVI", mark("Upright (diagonal)"), "diag"),
        Family("VII", mark("Round (spherical)"), "spherical"),
        Family("EII", mark("Round, same size")),
        Family("EEI", mark("Upright, all alike")),
        Family("VEI", mark("Upright, same shape")),
        Family("EVI", mark("Upright, same size")),
        Family("VEE", mark("Same shape and tilt")),
        Family("EVE", mark("Same size and tilt")),
        Family("VVE", mark("Same tilt")),
        Family("EEV", mark("Same size and shape")),
        Family("VEV", mark("Same shape")),
        Family("EVV", mark("Same size")),
    )
}
ONE_COLUMN_TITLES = {"VVV": mark("Own spread"), "EEE": mark("Equal spread")}


def family_named(name: str) -> Family:
    for family in FAMILIES.values():
        if name and (name.lower() == family.alias or name.upper() in (family.code, family.code[0])):
            return family
    raise UserError(
        "There is no covariance shape called {name}. Use full, tied, diag, spherical, auto or one of {codes}.",
        name=name,
        codes=", ".join(FAMILIES),
    )


def families_for(d: int) -> list[Family]:
    return [FAMILIES[code] for code in (ONE_COLUMN_TITLES if d == 1 else FAMILIES)]


def title_of(family: Family, d: int) -> str:
    return ONE_COLUMN_TITLES[family.one_column.code] if d == 1 else family.title
