"""Which projection a view has, each made once."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import listed, tr
from gmm_studio.mixture import Mixture, Observations, Separation, Transform
from gmm_studio.scene.plot.answers import AnswerChart
from gmm_studio.scene.plot.courses import Courses
from gmm_studio.scene.plot.events import EventChart
from gmm_studio.scene.plot.projection import (
    Chart,
    Projection,
    column_projection,
    column_title,
    principal_projection,
    separating_projection,
)
from gmm_studio.scene.plot.trends import Trend
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.runs.summary import CountBars
from gmm_studio.study.view import Page, View

Turn = tuple[float, ...]  # a frame, flattened


def _squared_up(directions: Array) -> Array:
    """Each made a unit, and square to those before it."""
    q, r = np.linalg.qr(directions.T)
    return (q * np.where(r.diagonal() < 0, -1, 1)).T


def _principal(data: Observations) -> Array:
    """(D, D), from the widest."""
    sample = data.thinned(5_000)
    return np.linalg.eigh(np.cov(np.nan_to_num(sample.scaled()), aweights=sample.row_counts))[1].T[::-1]


def frame_of(turn: Turn, data: Observations) -> Array:
    """One that is not of these columns gives way to the principal components."""
    if len(turn) == 3 * data.d and np.isfinite(turn).all():
        return _squared_up(np.reshape(turn, (3, data.d)))
    return _principal(data)[:3]


def as_turn(frame: Array) -> Turn:
    return tuple(frame.ravel().tolist())


def turned(frame: Array, across: float, up: float) -> Array:
    """The near side of the cloud goes right and up by these angles."""
    frame = frame.copy()
    for axis, angle in enumerate((across, up)):
        rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        frame[[axis, 2]] = rotation @ frame[[axis, 2]]
    return frame


def separating_frame(frame: Array, mixture: Mixture, data: Observations) -> Array:
    """On the plane that best separates the components, lying as nearly as it can as `frame` does."""
    plane = _squared_up(Separation(mixture).fisher_directions(data.stats.spread)[0])
    left, _, right = np.linalg.svd(frame[:2] @ plane.T)
    plane = left @ right @ plane
    rests = _principal(data)[:3]
    rests -= rests @ plane.T @ plane
    depth = rests[np.linalg.norm(rests, axis=1).argmax()]
    return _squared_up(np.vstack([plane, depth if depth @ frame[2] >= 0 else -depth]))


def between(frame: Array, goal: Array, fraction: float) -> Array:
    return _squared_up(frame * (1 - fraction) + goal * fraction)


class Projections:
    """The projections of one set of data, each made once."""

    def __init__(self, prepared: Prepared, page: Page | None = None, goal: Mixture | None = None) -> None:
        """`page` may give the histograms' bins. `goal` is as in a Projection."""
        self._goal = goal
        self._for_goal: Projections | None = None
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

    def for_goal(self, goal: Mixture | None) -> "Projections":
        """Where the rows' places depend on it. The last is kept."""
        if not self.prepared.design.adjusters or goal is None:
            return self
        other = self._for_goal
        if other is None or other._goal != goal:
            other = self._for_goal = Projections(self.prepared, self._page, goal)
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
            self._made[columns] = replace(column_projection(self.prepared, *columns), bin_width=width, goal=self._goal)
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
            last = self._turned = (
                turn,
                Projection(self.prepared, basis, stats.centre, titles, reach=self._radius, goal=self._goal),
            )
        return last[1]

    def of_trend(self, column: int, adjuster: int) -> Projection:
        key = "trend", column, adjuster
        if key not in self._made:
            title = column_title(self.prepared, column)
            if others := [
                other.name for place, other in enumerate(self.prepared.design.adjusters) if place != adjuster
            ]:
                title = tr("{name}, adjusted for {others}", name=title, others=listed(others))
            d = self.prepared.data.d
            basis = np.eye(d)[[column]]
            self._made[key] = Trend(
                self.prepared, basis, np.zeros(d), (title,), [column], goal=self._goal, adjuster=adjuster
            )
        return self._made[key]

    def of_chart(self, kind: type[Chart], **own: Any) -> Projection:
        key = kind, *own.values()
        if key not in self._made:
            d = self.prepared.data.d
            self._made[key] = kind(self.prepared, np.zeros((0, d)), np.zeros(d), (), goal=self._goal, **own)
        return self._made[key]

    def of_view(self, view: View, mixture: Mixture | None, names: tuple[str, ...] = ()) -> Projection:
        """`mixture` is a run's goal, so that the separating view holds still. `names` are its groups'."""
        x, y = view.columns(self.prepared.data.d)
        match view.projection_for(self.prepared):
            case "column":
                return self.of_columns(x)
            case "pair" | "matrix":
                return self.of_columns(x, y)
            case "turned":
                return self.of_turn(view.turn)
            case "trend":
                return self.of_trend(x, view.adjuster % len(self.prepared.design.adjusters))
            case "answers":
                return self.of_chart(AnswerChart, headings=names or (tr("All rows"),))
            case "events":
                return self.of_chart(EventChart, counted=view.x % len(CountBars.all_of(self.prepared)))
            case "courses":
                return self.of_chart(Courses, measured=x * len(self.prepared.by_row.columns) // self.prepared.data.d)
        if view.projection != "separating" or (mixture and mixture.k == 1):
            mixture = None
        made = self._made
        if mixture not in made:
            made = {key: projection for key, projection in made.items() if not isinstance(key, Mixture)}
            blend = separating_projection(self.prepared, mixture) if mixture else principal_projection(self.prepared)
            made[mixture] = replace(blend, goal=self._goal)
            self._made = made
        return made[mixture]
