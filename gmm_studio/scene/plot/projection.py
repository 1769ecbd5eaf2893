"""The line or plane on which a fit is shown. Every one is linear, so components keep their exact shapes on it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import tr
from gmm_studio.mixture import Mixture, Scale, Transform, fisher_directions, floored, principal_directions
from gmm_studio.scene.axes import Axis, around
from gmm_studio.scene.plot.turning import Turn, frame_of
from gmm_studio.study.page import Page
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.view import View

LIKE_SCALES = 3  # two axes whose spans are within this factor get the same scale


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
    reach: float | None = None  # of a cloud that turns: its radius, so that the axes hold still

    @property
    def is_line(self) -> bool:
        return len(self.basis) == 1

    @property
    def shows_all(self) -> bool:
        """Whether no direction of the data is hidden, so that what is drawn is the classifier itself."""
        return len(self.basis) == self.prepared.data.d

    @cached_property
    def places(self) -> list[Array]:
        """Each observation's coordinates. An empty cell is NaN on its own axis, and the centre in a blend."""
        values = self.prepared.data.values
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
        keys = [f"column:{self.prepared.columns[column]}" for column in self.columns] if self.columns else self.titles
        return [
            around(title, _ends(places), 0.07, scale, key)
            for title, places, scale, key in zip(self.titles, self.places, scales, keys)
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
            self.remembered["level", level] = replace(self, prepared=part, whole=self)
        return self.remembered["level", level]

    def home(self, aspect: float) -> list[Axis]:
        """Columns of like size get equal scales, so that round is round and K-Means' borders look square-on."""
        if self.is_line or self.axes[0].scale.kind is not self.axes[1].scale.kind:
            return self.axes
        unit = self.prepared.data.stats.unit[self.columns] if self.columns else np.ones(2)
        width, height = ((axis.high - axis.low) / length for axis, length in zip(self.axes, unit))
        if not 1 / LIKE_SCALES < height / width < LIKE_SCALES:
            return self.axes
        stretch = aspect * height / width
        return [_widened(axis, max(factor, 1)) for axis, factor in zip(self.axes, (stretch, 1 / stretch))]

    def show(self, mixture: Mixture) -> Mixture:
        if self.columns is not None:
            return mixture.marginal(self.columns)
        shown = mixture.projected(self.basis, self.origin)
        # A blend can see a component edge on, and rounding must not leave it with no width at all.
        spans = np.array([axis.high - axis.low for axis in self.axes])
        return replace(shown, covariances=floored(shown.covariances, spans**2 * 1e-14)[0])

    def locate(self, points: Array) -> Array:
        return (points - self.origin) @ self.basis.T


def _ends(places: Array) -> Array:
    """NaN if every cell is empty, as it may be in a table that a saved model labels."""
    return np.array([np.fmin.reduce(places), np.fmax.reduce(places)])


def _widened(axis: Axis, factor: float) -> Axis:
    extra = (axis.high - axis.low) * (factor - 1) / 2
    return replace(axis, low=axis.low - extra, high=axis.high + extra)


def column_title(prepared: Prepared, column: int) -> str:
    """The name, with its unit and with a scale that the ticks alone would not make plain."""
    name = prepared.columns[column]
    transform = prepared.transforms[column]
    unit = prepared.table.column(name).unit
    title = f"{name} ({unit})" if unit else name
    if transform.is_power:
        return tr("{name}, power scale", name=title)
    return tr("{name}, asinh scale", name=title) if transform.kind is Scale.ASINH else title


def column_projection(prepared: Prepared, *columns: int) -> Projection:
    d = prepared.data.d
    titles = tuple(column_title(prepared, column) for column in columns)
    return Projection(prepared, np.eye(d)[list(columns)], np.zeros(d), titles, list(columns))


def _blend(prepared: Prepared, directions: Array, origin: Array, titles: tuple[str, ...]) -> Projection:
    """`directions` (2, D) apply to z-scores. Each points the way of its strongest column."""
    signs = np.sign(directions[[0, 1], np.abs(directions).argmax(1)])
    return Projection(prepared, directions * signs[:, None] / prepared.data.stats.spread, origin, titles)


def principal_projection(prepared: Prepared) -> Projection:
    """Of the standardised columns, so that no column leads just through its units."""
    directions, shares, origin = principal_directions(prepared.data)
    titles = tuple(tr("Principal component {n} ({share:.0%})", n=n + 1, share=shares[n]) for n in range(2))
    return _blend(prepared, directions, origin, titles)


def separating_projection(prepared: Prepared, mixture: Mixture) -> Projection:
    directions, origin = fisher_directions(mixture, prepared.data.stats.spread)
    return _blend(prepared, directions, origin, tuple(tr("Separating direction {n}", n=n) for n in (1, 2)))


class Projections:
    """The projections of one set of data, each made once."""

    def __init__(self, prepared: Prepared, page: Page | None = None) -> None:
        """`page` may give the histograms' bins."""
        self.prepared = prepared
        self._page = page or Page()
        self._made: dict[object, Projection] = {}
        self._rescaled: Projections | None = None
        self._turned: tuple[Turn, Projection] | None = None
        self._members: dict[Prepared, Projections] = {}

    def on_scales(self, transforms: tuple[Transform, ...]) -> "Projections":
        """Of the same rows. The last is kept, since every view asks for it in turn."""
        if transforms == self.prepared.transforms:
            return self
        other = self._rescaled
        if other is None or other.prepared.transforms != transforms:
            other = self._rescaled = Projections(self.prepared.rescaled(transforms), self._page)
        return other

    def of_member(self, prepared: Prepared) -> "Projections":
        """Those of another fit of the same series."""
        if prepared is self.prepared:
            return self
        if prepared not in self._members:
            self._members[prepared] = Projections(prepared, self._page)
        return self._members[prepared]

    def of_columns(self, *columns: int) -> Projection:
        if columns not in self._made:
            width = self._page.axis(f"column:{self.prepared.columns[columns[0]]}").bin_width
            self._made[columns] = replace(column_projection(self.prepared, *columns), bin_width=width)
        return self._made[columns]

    @cached_property
    def _radius(self) -> float:
        """Of the cloud in its three widest directions."""
        sample = self.prepared.data.thinned(20_000)
        return 1.05 * float(np.linalg.norm(frame_of((), sample) @ np.nan_to_num(sample.scaled()), axis=0).max())

    def of_turn(self, turn: Turn) -> Projection:
        last = self._turned
        if last is None or last[0] != turn:
            stats = self.prepared.data.stats
            basis = frame_of(turn, self.prepared.data)[:2] / stats.spread
            titles = tr("Across, in SDs"), tr("Up, in SDs")
            last = self._turned = turn, Projection(self.prepared, basis, stats.centre, titles, reach=self._radius)
        return last[1]

    def of_view(self, view: View, mixture: Mixture | None) -> Projection:
        """The separating view is that of `mixture`. It is a run's goal, not its step, so that the axes hold still."""
        d = self.prepared.data.d
        x, y = view.columns(d)
        if d == 1 or view.projection == "column":
            return self.of_columns(x)
        if view.projection == "turned" and d > 2:
            return self.of_turn(view.turn)
        if view.projection in ("pair", "matrix", "turned"):
            return self.of_columns(x, y)
        if view.projection != "separating" or (mixture and mixture.k == 1):
            mixture = None
        made = self._made
        if mixture not in made:
            made = {key: projection for key, projection in made.items() if not isinstance(key, Mixture)}
            made[mixture] = (
                separating_projection(self.prepared, mixture) if mixture else principal_projection(self.prepared)
            )
            self._made = made
        return made[mixture]
