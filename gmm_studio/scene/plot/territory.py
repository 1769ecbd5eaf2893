"""What a mixture says about every place on a plane: who wins it, how surely, and how densely."""

from collections.abc import Iterator
from functools import lru_cache

import contourpy
import numpy as np

from gmm_studio.mixture.density import log_weighted
from gmm_studio.mixture.model import Array, Mixture
from gmm_studio.scene.palette import KMEANS_DASH
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.primitives import Curve, Item, Picture, broken


class Field:
    """A mixture's log weighted densities (K, rows, columns) at the corners of a grid over the view."""

    def __init__(self, mixture: Mixture, box: tuple[float, float, float, float], shape: tuple[int, int]) -> None:
        self.x = np.linspace(box[0], box[1], shape[1])
        self.y = np.linspace(box[2], box[3], shape[0])
        self.logs = log_weighted(mixture, np.stack(np.meshgrid(self.x, self.y)).reshape(2, -1)).reshape(-1, *shape)
        self.top = self.logs.max(0)
        half_x = (self.x[1] - self.x[0]) / 2
        half_y = (self.y[1] - self.y[0]) / 2
        self.box = box[0] - half_x, box[1] + half_x, box[2] - half_y, box[3] + half_y

    def shares(self, sharpness: float = 1) -> Array:
        shares = np.exp(((self.logs - self.top) * sharpness).clip(-60).astype(np.float32))
        return shares / shares.sum(0)

    def contour(self, height: Array, level: float) -> list[Array]:
        return list(contourpy.contour_generator(self.x, self.y, height, line_type="Separate").lines(level))  # type: ignore[arg-type]

    def borders(self) -> Array:
        """Each border once: where a component ties with the best of the later ones, and no earlier one beats both."""
        lines = []
        later = np.maximum.accumulate(self.logs[::-1])[::-1]
        for k in range(len(self.logs) - 1):
            for line in self.contour(self.logs[k] - later[k + 1], 0.0):
                if k:
                    lead = self._at(later[k] - self.logs[:k].max(0), line)
                    line = _trimmed(line, lead)
                lines.append(line)
        return broken(lines)

    def _at(self, height: Array, line: Array) -> Array:
        across, up = ((line[:, i] - edges[0]) / (edges[1] - edges[0]) for i, edges in enumerate((self.x, self.y)))
        i = np.clip(up.astype(int), 0, len(self.y) - 2)
        j = np.clip(across.astype(int), 0, len(self.x) - 2)
        a = up - i
        b = across - j
        low, high = (height[row, j] * (1 - b) + height[row, j + 1] * b for row in (i, i + 1))
        return low * (1 - a) + high * a


def _trimmed(line: Array, lead: Array) -> Array:
    """The parts of a line where `lead` is positive, each ending just where it turns negative."""
    kept = np.where((lead >= 0)[:, None], line, np.nan)
    turns = np.flatnonzero((lead[:-1] >= 0) != (lead[1:] >= 0))
    share = (lead[turns] / (lead[turns] - lead[turns + 1]))[:, None]
    return np.insert(kept, turns + 1, line[turns] * (1 - share) + line[turns + 1] * share, axis=0)


_field = lru_cache(maxsize=3)(Field)


def field_of(context: PlotContext, mixture: Mixture) -> Field:
    spacing = (3 if context.exact else 5) * (1 + mixture.k / 15)
    return _field(
        mixture,
        context.box,
        (int(np.clip(context.size[1] / spacing, 24, 300)), int(np.clip(context.size[0] / spacing, 24, 400))),
    )


def _picture(field: Field, colours: Array, alpha: Array | float, name: str) -> Picture:
    rgba = np.empty((*field.top.shape, 4), np.uint8)
    rgba[..., :3] = colours
    rgba[..., 3] = alpha
    return Picture(rgba, field.box, smooth=True, name=name)


def regions(context: PlotContext) -> Iterator[Item]:
    if context.territory:
        field = field_of(context, context.territory)
        tints = np.tensordot(field.shares(sharpness=12), context.palette.rgb.astype(np.float32), (0, 0))
        yield _picture(field, tints.round(), 26, "regions")


def boundaries(context: PlotContext) -> Iterator[Item]:
    if context.em and context.territory:
        yield Curve(
            field_of(context, context.territory).borders(),
            "ink",
            1.0 if context.small else 1.3,
            alpha=0.75,
            name="boundaries",
        )


def kmeans_borders(context: PlotContext) -> Iterator[Item]:
    if context.kmeans_territory:
        width = 1.0 if context.small else 1.6
        yield Curve(field_of(context, context.kmeans_territory).borders(), "ink", width, KMEANS_DASH, name="borders")


def uncertainty(context: PlotContext) -> Iterator[Item]:
    if context.em and context.territory:
        field = field_of(context, context.territory)
        yield _picture(field, np.full(3, 120), np.minimum(1 - field.shares().max(0), 0.6) * 300, "uncertainty")


def density_contours(context: PlotContext) -> Iterator[Item]:
    if context.curves:
        field = field_of(context, context.curves)
        density = np.logaddexp.reduce(field.logs)
        peak = np.logaddexp.reduce(log_weighted(context.curves, context.curves.means.T)).max()
        lines = [line for drop in (0.25, 0.75, 1.5, 2.5, 3.75, 5.25) for line in field.contour(density, peak - drop)]
        yield Curve(broken(lines), "faint", 0.9, name="contours")
