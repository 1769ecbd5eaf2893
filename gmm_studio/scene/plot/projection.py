"""The line or plane on which a fit is shown. Every one is linear, so components keep their exact shapes on it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.samples import COLUMN_NAMES
from gmm_studio.messages import tr
from gmm_studio.mixture import (
    Mixture,
    Observations,
    Scale,
    Separation,
    Transform,
    adjusted,
)
from gmm_studio.scene.primitives import LOG, Axis, around
from gmm_studio.study.preparation.covariates import levels_among
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.recipe.cells import ApartGroup

# How far an axis may run past its data. Scores and amounts have ends, and look wrong drawn far beyond them.
DIRECTION_ROWS = 50_000
STRETCH_OF_AMOUNTS = 1.2
STRETCH_OF_SIGNED = 2.4
STRETCH_FOR_KMEANS = 3


@dataclass(frozen=True, eq=False)
class Projection:
    """The data seen along one or two directions."""

    prepared: Prepared
    basis: Array  # (1 or 2, D)
    origin: Array
    titles: tuple[str, ...]
    columns: list[int] | None = None  # when its axes are simply columns
    bin_width: float | None = None  # of a line's histogram, if one was typed
    whole: "Projection | None" = None  # of all the rows, if this is of one level
    keys: tuple[str, ...] = ()  # by which a page's settings find a blend's axes, if not by their titles
    reach: float | None = None  # of a cloud that turns: its radius, so that the axes hold still
    goal: Mixture | None = None  # whose slopes adjust the values, so that the rows hold still while a run plays

    @property
    def kind(self) -> str:
        """Which layers draw it."""
        return "line" if self.is_line else "plane"

    @cached_property
    def seen(self) -> Observations:
        """The rows where they are drawn. Their colours come from the prepared ones."""
        return adjusted(self.goal, self.prepared.data)

    @property
    def is_line(self) -> bool:
        return len(self.basis) == 1

    @property
    def shows_all(self) -> bool:
        """Whether no direction of the data is hidden, so that what is drawn is the classifier itself."""
        return len(self.basis) == self.prepared.data.d and self.prepared.data.roles.have_one_border

    @cached_property
    def places(self) -> list[Array]:
        """Each observation's coordinates. An empty cell is NaN on its own axis, and the centre in a blend."""
        values = self.seen.values
        if self.columns is not None:
            return [values[column] for column in self.columns]
        return list(self.basis @ np.nan_to_num(values - self.origin[:, None], copy=False))

    @cached_property
    def undrawn(self) -> int:
        return int(np.isnan(sum(self.places)).sum())

    @property
    def column(self) -> int:
        """The one that is across."""
        return self.columns[0] if self.columns else 0

    @cached_property
    def axes(self) -> list[Axis]:
        if self.reach:
            return [Axis(title, -self.reach, self.reach) for title in self.titles]
        scales = [self.prepared.transforms[column] for column in self.columns] if self.columns else [Transform()] * 2
        keys = (
            [f"column:{self.prepared.columns[column]}" for column in self.columns]
            if self.columns
            else self.keys or self.titles
        )
        return [
            replace(around(title, ends, 0.07, scale, key), least=0 if ends[0] >= 0 else -np.inf)
            for title, ends, scale, key in zip(self.titles, map(_ends, self.places), scales, keys)
        ]

    @cached_property
    def remembered(self) -> dict[Any, Any]:
        """Work that outlives a frame, such as the histogram and the raster's bins."""
        return {}

    def of_level(self, level: int) -> "Projection":
        if ("level", level) not in self.remembered:
            prepared = self.prepared
            assert prepared.data.strata
            own = np.flatnonzero(prepared.data.strata.codes == level)
            part = replace(prepared, rows=prepared.rows[own], data=replace(prepared.data.take(own), strata=None))
            part = replace(part, apart=_apart_in(prepared, level), visits=None, of_rows=None)
            self.remembered["level", level] = replace(self, prepared=part, whole=self)
        return self.remembered["level", level]

    def home(self, aspect: float, insists: bool) -> list[Axis]:
        """Columns get equal scales where that costs little room, so that round is round and borders look square-on.

        K-Means `insists`, since its borders are right angles only on those.
        """
        is_a_blend = self.columns is None and not self.reach
        if self.is_line or is_a_blend or any(axis.scale not in (Transform(), LOG) for axis in self.axes):
            return self.axes
        unit = self.prepared.data.stats.unit[self.columns] if self.columns else np.ones(2)
        width, height = ((axis.high - axis.low) / length for axis, length in zip(self.axes, unit))
        stretch = aspect * height / width
        are_signed = all(axis.low < -0.1 * axis.high < 0 for axis in self.axes)
        most_stretch = STRETCH_FOR_KMEANS if insists else STRETCH_OF_SIGNED if are_signed else STRETCH_OF_AMOUNTS
        is_affordable = self.reach or max(stretch, 1 / stretch) < most_stretch
        if self.axes[0].scale != self.axes[1].scale or not is_affordable:
            return self.axes
        return [_widened(axis, max(factor, 1)) for axis, factor in zip(self.axes, (stretch, 1 / stretch))]

    def show(self, mixture: Mixture) -> Mixture:
        if self.columns is not None:
            return mixture.marginal(self.columns)
        shown = mixture.projected(self.basis, self.origin)
        # A blend can see a component edge on, and rounding must not leave it with no width at all.
        spans = np.array([axis.high - axis.low for axis in self.axes])
        return shown.floored(spans**2 * 1e-14)

    def locate(self, points: Array) -> Array:
        return (points - self.origin) @ self.basis.T

    def owners(self, places: Array) -> Array:
        """The observations that these of `places` belong to."""
        return places


@dataclass(frozen=True, eq=False)
class Chart(Projection):
    """A plane with axes of its own, on which only the layers made for its kind are drawn."""

    @property
    def is_line(self) -> bool:
        return False

    @property
    def shows_all(self) -> bool:
        return False

    def home(self, aspect: float, insists: bool) -> list[Axis]:
        return self.axes

    def show(self, mixture: Mixture) -> Mixture:
        return super().show(mixture) if self.columns else mixture


def _apart_in(prepared: Prepared, level: int) -> tuple[ApartGroup, ...]:
    assert prepared.choice.by
    found = []
    for group in prepared.apart:
        names, codes = levels_among(prepared.table, prepared.choice.by, group.rows)
        found.append(replace(group, rows=group.rows[np.array(names)[codes] == prepared.conditions.levels[level]]))
    return tuple(found)


def _ends(places: Array) -> Array:
    """NaN if every cell is empty, as it may be in a table that a saved model labels."""
    return np.array([np.fmin.reduce(places), np.fmax.reduce(places)])


def _widened(axis: Axis, factor: float) -> Axis:
    """A column with no negative value is not widened below 0."""
    extra = (axis.high - axis.low) * (factor - 1)
    below = extra / 2 if axis.scale else float(np.clip(axis.low - axis.least, 0, extra / 2))
    return replace(axis, low=axis.low - below, high=axis.high + extra - below)


def column_title(prepared: Prepared, column: int) -> str:
    """The name, with its unit and with a scale that the ticks alone would not make plain."""
    name = prepared.columns[column]
    transform = prepared.transforms[column]
    unit = prepared.table.column(name).unit if name in prepared.table else ""
    translated = tr(name) if prepared.table.sample and name in COLUMN_NAMES else name
    title = f"{name} ({unit})" if unit else translated
    if transform.is_power:
        return tr("{name}, power scale", name=title)
    return tr("{name}, asinh scale", name=title) if transform.kind is Scale.ASINH else title


def column_projection(prepared: Prepared, *columns: int) -> Projection:
    d = prepared.data.d
    titles = tuple(column_title(prepared, column) for column in columns)
    if prepared.design.adjusters:
        titles = tuple(tr("{name}, adjusted", name=title) for title in titles)
    return Projection(prepared, np.eye(d)[list(columns)], np.zeros(d), titles, list(columns))


def _blend(prepared: Prepared, directions: Array, origin: Array, titles: tuple[str, ...]) -> Projection:
    """`directions` (2, D) apply to z-scores. Each points the way of its strongest column."""
    signs = np.sign(directions[[0, 1], np.abs(directions).argmax(1)])
    return Projection(prepared, directions * signs[:, None] / prepared.data.stats.spread, origin, titles)


def principal_projection(prepared: Prepared) -> Projection:
    """Of the standardised columns, so that no column leads just through its units."""
    directions, shares, origin = _principal_directions(prepared.data)
    titles = tuple(tr("Principal component {n} ({share:.0%})", n=n + 1, share=shares[n]) for n in range(2))
    return _blend(prepared, directions, origin, titles)


def separating_projection(prepared: Prepared, mixture: Mixture) -> Projection:
    directions, origin = Separation(mixture).fisher_directions(prepared.data.stats.spread)
    # Correlations name a direction: its coefficients can be large on columns that only cancel each other.
    whole = mixture.plain.pooled()
    correlations = directions / prepared.data.stats.spread @ whole.covariances[0] / whole.spreads
    titles = []
    for own in correlations * np.sign(directions[[0, 1], np.abs(directions).argmax(1)])[:, None]:
        first, second = np.argsort(-abs(own))[:2]
        sign = "+" if own[first] * own[second] > 0 else "−"
        names = f"{prepared.columns[first]} {sign} {prepared.columns[second]}"
        titles.append(
            tr("Mostly {names}", names=names) if own[first] > 0 else tr("Mostly {names}, reversed", names=names)
        )
    keys = tuple(tr("Separating direction {n}", n=n) for n in (1, 2))
    return replace(_blend(prepared, directions, origin, tuple(titles)), keys=keys)


def _principal_directions(data: Observations) -> tuple[Array, Array, Array]:
    """Of the standardised columns: the first two directions (2, D), their shares of variance (2), and the mean (D)."""
    sample = data.thinned(DIRECTION_ROWS)
    scaled = np.nan_to_num(sample.scaled())
    variances, axes = np.linalg.eigh(np.cov(scaled, aweights=sample.row_counts))
    mean = data.stats.centre + np.average(scaled, 1, sample.row_counts) * data.stats.spread
    return axes.T[::-1][:2], variances[::-1][:2] / variances.sum(), mean
