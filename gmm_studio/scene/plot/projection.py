"""The line or plane on which a fit is shown. Every one is linear, so components keep their exact shapes on it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gmm_studio.messages import tr
from gmm_studio.mixture.maximisation import lifted
from gmm_studio.mixture.model import Array, Mixture, outer
from gmm_studio.mixture.moves import pooled
from gmm_studio.scene.axes import Axis, around
from gmm_studio.study.preparation import Prepared
from gmm_studio.study.run import Run
from gmm_studio.study.view import View


@dataclass(frozen=True, eq=False)
class Projection:
    prepared: Prepared
    basis: Array  # (1 or 2, D)
    origin: Array
    labels: tuple[str, ...]
    columns: list[int] | None = None  # when its axes are simply columns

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

    @cached_property
    def axes(self) -> list[Axis]:
        logs = [self.prepared.logged[column] for column in self.columns] if self.columns else [False, False]
        return [
            around(label, np.array([np.nanmin(places), np.nanmax(places)]), 0.07, log)
            for label, places, log in zip(self.labels, self.places, logs)
        ]

    @cached_property
    def remembered(self) -> dict[Any, Any]:
        """Work that outlives a frame, such as the histogram and the raster's bins."""
        return {}

    def home(self, aspect: float) -> list[Axis]:
        """Columns of like size get equal scales, so that round is round and K-Means' borders look square-on."""
        if self.is_line or self.columns is None:
            return self.axes
        unit = self.prepared.data.scales.unit[self.columns]
        width, height = ((axis.high - axis.low) / length for axis, length in zip(self.axes, unit))
        stretch = aspect * height / width
        if not 1 / 1.6 < stretch < 2.3:
            return self.axes
        return [_widened(axis, max(factor, 1)) for axis, factor in zip(self.axes, (stretch, 1 / stretch))]

    def show(self, mixture: Mixture) -> Mixture:
        shown = mixture.projected(self.basis, self.origin)
        if self.columns is not None:
            return shown
        # A blend can see a component edge on, and rounding must not leave it with no width at all.
        return replace(
            shown,
            covariances=lifted(shown.covariances, np.array([axis.high - axis.low for axis in self.axes]) ** 2 * 1e-14)[
                0
            ],
        )

    def locate(self, points: Array) -> Array:
        return (points - self.origin) @ self.basis.T


def _widened(axis: Axis, factor: float) -> Axis:
    extra = (axis.high - axis.low) * (factor - 1) / 2
    return replace(axis, low=axis.low - extra, high=axis.high + extra)


def column_label(prepared: Prepared, column: int) -> str:
    name = prepared.columns[column]
    unit = prepared.table.column(name).unit
    return f"{name} ({unit})" if unit else name


def column_projection(prepared: Prepared, *columns: int) -> Projection:
    d = prepared.data.d
    labels = tuple(column_label(prepared, column) for column in columns)
    return Projection(prepared, np.eye(d)[list(columns)], np.zeros(d), labels, list(columns))


def _blend(prepared: Prepared, directions: Array, origin: Array, labels: tuple[str, ...]) -> Projection:
    """`directions` (2, D) apply to z-scores. Each points the way of its strongest column."""
    signs = np.sign(directions[[0, 1], np.abs(directions).argmax(1)])
    return Projection(prepared, directions * signs[:, None] / prepared.data.scales.spread, origin, labels)


def principal_projection(prepared: Prepared) -> Projection:
    """Of the standardised columns, so that no column leads just through its units."""
    data = prepared.data
    sample = data.take(np.arange(0, data.rows, max(1, data.rows // 50_000)))
    scaled = np.nan_to_num(sample.scaled())
    variances, axes = np.linalg.eigh(np.cov(scaled, aweights=sample.weights))
    shares = variances[::-1] / variances.sum()
    labels = tuple(tr("Principal component {n} ({share:.0%})", n=n + 1, share=shares[n]) for n in range(2))
    origin = data.scales.centre + np.average(scaled, 1, sample.weights) * data.scales.spread
    return _blend(prepared, axes[:, ::-1][:, :2].T, origin, labels)


def separating_projection(prepared: Prepared, fit: Mixture) -> Projection:
    """Fisher's directions: the most spread between the components for the least within them."""
    spread = prepared.data.scales.spread
    whole = pooled(fit)
    within = np.tensordot(fit.weights, fit.covariances, 1) / outer(spread, spread)
    whiten = np.linalg.inv(np.linalg.cholesky(within))
    # Where the means leave a choice, as with two groups, the direction in which the shapes differ most is taken.
    shapes = whiten @ (fit.covariances / outer(spread, spread)) @ whiten.T - np.eye(fit.d)
    total = whiten @ (whole.covariances[0] / outer(spread, spread)) @ whiten.T
    axes = np.linalg.eigh(total + 1e-6 * np.tensordot(fit.weights, shapes @ shapes, 1))[1]
    labels = tuple(tr("Separating direction {n}", n=n) for n in (1, 2))
    return _blend(prepared, axes[:, ::-1][:, :2].T @ whiten, whole.means[0], labels)


class Projections:
    """The planes of one set of data, each made once."""

    def __init__(self, prepared: Prepared) -> None:
        self.prepared = prepared
        self._made: dict[object, Projection] = {}

    def of_columns(self, *columns: int) -> Projection:
        if columns not in self._made:
            self._made[columns] = column_projection(self.prepared, *columns)
        return self._made[columns]

    def of_view(self, view: View, run: Run | None) -> Projection:
        d = self.prepared.data.d
        x, y = view.columns(d)
        if d == 1 or view.projection == "column":
            return self.of_columns(x)
        if view.projection in ("pair", "matrix"):
            return self.of_columns(x, y)
        # The axes must hold still, so a run that has not ended is shown on the plane of its start.
        fit = None
        if view.projection == "separating" and run and run.fit.k > 1:
            fit = run.optima[0].final if run.optima else run.fit if run.ending else run.steps[0].mixture
        made = self._made
        if fit not in made:
            made = {key: projection for key, projection in made.items() if not isinstance(key, Mixture)}
            made[fit] = separating_projection(self.prepared, fit) if fit else principal_projection(self.prepared)
            self._made = made
        return made[fit]
