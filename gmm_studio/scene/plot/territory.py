"""What a mixture says about every place on a plane: who wins it, how surely, and how densely."""

from collections.abc import Iterator
from functools import lru_cache

import contourpy
import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture import GroupedMixture
from gmm_studio.scene.palette import KMEANS_DASH
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.primitives import Curve, Item, Picture, broken


class Field:
    """The groups' log weighted densities (C, rows, columns) at the corners of a grid over the view."""

    def __init__(self, grouped: GroupedMixture, box: tuple[float, float, float, float], shape: tuple[int, int]) -> None:
        self.x = np.linspace(box[0], box[1], shape[1])
        self.y = np.linspace(box[2], box[3], shape[0])
        points = np.stack(np.meshgrid(self.x, self.y)).reshape(2, -1)
        self.logs = grouped.log_densities(points).reshape(-1, *shape)
        self.top = self.logs.max(0)
        half_x = (self.x[1] - self.x[0]) / 2
        half_y = (self.y[1] - self.y[0]) / 2
        self.box = box[0] - half_x, box[1] + half_x, box[2] - half_y, box[3] + half_y

    def responsibilities(self, sharpness: float = 1) -> Array:
        """(C, rows, columns). Above 1, `sharpness` takes them towards 0 and 1."""
        densities = np.exp(((self.logs - self.top) * sharpness).clip(-60).astype(np.float32))
        return densities / densities.sum(0)

    def contour(self, height: Array, level: float) -> list[Array]:
        contours = contourpy.contour_generator(self.x, self.y, height, line_type="Separate")
        return list(contours.lines(level))  # type: ignore[arg-type]

    def borders(self, groups: int) -> Array:
        """Each border between two groups once: where one ties with the best of the later ones, and nothing beats both.

        The edge of the background is left to the tints, or it would be one more ring round every group.
        """
        lines = []
        later = np.maximum.accumulate(self.logs[groups - 1 :: -1])[::-1]
        for group in range(groups - 1):
            rivals = [*self.logs[:group], *self.logs[groups:]]
            ties = self.contour(self.logs[group] - later[group + 1], 0.0)
            if rivals:
                lead = later[group] - np.max(rivals, 0)
                ties = [_trimmed(line, self._at(lead, line)) for line in ties]
            lines += ties
        return broken(lines)

    def _at(self, height: Array, line: Array) -> Array:
        """The height (rows, columns) at each point of a line (P, 2), by bilinear interpolation."""
        across = (line[:, 0] - self.x[0]) / (self.x[1] - self.x[0])
        up = (line[:, 1] - self.y[0]) / (self.y[1] - self.y[0])
        i = np.clip(up.astype(int), 0, len(self.y) - 2)
        j = np.clip(across.astype(int), 0, len(self.x) - 2)
        low, high = (height[row, j] + (height[row, j + 1] - height[row, j]) * (across - j) for row in (i, i + 1))
        return low + (high - low) * (up - i)


def _trimmed(line: Array, lead: Array) -> Array:
    """The parts of a line where `lead` is positive, each ending just where it turns negative."""
    kept = np.where((lead >= 0)[:, None], line, np.nan)
    turns = np.flatnonzero((lead[:-1] >= 0) != (lead[1:] >= 0))
    share = (lead[turns] / (lead[turns] - lead[turns + 1]))[:, None]
    return np.insert(kept, turns + 1, line[turns] * (1 - share) + line[turns + 1] * share, axis=0)


_field = lru_cache(maxsize=3)(Field)


def field_of(context: PlotContext, grouped: GroupedMixture) -> Field:
    spacing = (3 if context.exact else 6) * (1 + grouped.mixture.k / 15)  # screen points
    rows = int(np.clip(context.size[1] / spacing, 24, 300))
    columns = int(np.clip(context.size[0] / spacing, 24, 400))
    return _field(grouped, context.box, (rows, columns))


def _picture(field: Field, colours: Array, alpha: Array | float, name: str) -> Picture:
    rgba = np.empty((*field.top.shape, 4), np.uint8)
    rgba[..., :3] = colours
    rgba[..., 3] = alpha
    return Picture(rgba, field.box, smooth=True, name=name)


def regions(context: PlotContext) -> Iterator[Item]:
    if context.territory:
        field = field_of(context, context.territory)
        colours = context.palette.rgb[: len(field.logs)].astype(np.float32)
        tints = np.tensordot(field.responsibilities(sharpness=12), colours, (0, 0))
        yield _picture(field, tints.round(), 26, "regions")


def boundaries(context: PlotContext) -> Iterator[Item]:
    if context.em and context.territory and context.territory.count > 1:
        lines = field_of(context, context.territory).borders(context.territory.count)
        yield Curve(lines, "ink", 1.0 if context.small else 1.3, alpha=0.75, name="boundaries")


def kmeans_borders(context: PlotContext) -> Iterator[Item]:
    if territory := context.kmeans_territory:
        lines = field_of(context, territory).borders(territory.count)
        yield Curve(lines, "ink", 1.0 if context.small else 1.6, KMEANS_DASH, name="borders")


def uncertainty(context: PlotContext) -> Iterator[Item]:
    if context.em and context.territory:
        field = field_of(context, context.territory)
        uncertainty = np.minimum(1 - field.responsibilities().max(0), 0.6)
        yield _picture(field, np.full(3, 120), uncertainty * 300, "uncertainty")


def density_contours(context: PlotContext) -> Iterator[Item]:
    if context.curves:
        field = field_of(context, context.curves)
        density = np.logaddexp.reduce(field.logs)
        peak = np.logaddexp.reduce(context.curves.log_densities(context.curves.mixture.means.T)).max()
        lines = [line for drop in (0.25, 0.75, 1.5, 2.5, 3.75, 5.25) for line in field.contour(density, peak - drop)]
        yield Curve(broken(lines), "faint", 0.9, name="contours")
