"""Each subject's values over time, under each group's mean curve and band."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import tr
from gmm_studio.scene.palette import KMEANS_DASH
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.plot.projection import Chart, column_title
from gmm_studio.scene.primitives import Annotation, Axis, Curve, Fill, Item, Points, around, pairs
from gmm_studio.study.preparation.roles import Visits

MOST_LINES = 400
SHADES = 24  # the step in a colour's channels within which lines are drawn as one
BAND = 1.96


@dataclass(frozen=True, eq=False)
class Courses(Chart):
    """A column, which is up, against the time. Its places are the visits', by subject and then by time."""

    measured: int = 0

    @property
    def kind(self) -> str:
        return "courses"

    @property
    def visits(self) -> Visits:
        visits = (self.whole or self).prepared.visits
        assert visits
        return visits

    @cached_property
    def _drawn(self) -> tuple[Array, Array]:
        """The visits that have a value, and each one's observation."""
        whole = (self.whole or self).prepared
        owners = self.prepared.places(whole.rows[self.visits.owners])
        order = np.lexsort((self.visits.times, owners))
        order = order[(owners[order] >= 0) & ~np.isnan(whole.by_row.data.values[self.measured, order])]
        return order, owners[order]

    def owners(self, places: Array) -> Array:
        return self._drawn[1][places]

    @cached_property
    def places(self) -> list[Array]:
        drawn = self._drawn[0]
        values = (self.whole or self).prepared.by_row.data.values[self.measured]
        return [self.visits.times[drawn] + self.prepared.design.time_centre, values[drawn]]

    @cached_property
    def axes(self) -> list[Axis]:
        rows = (self.whole or self).prepared.by_row
        x = around(rows.choice.time or "", self.places[0], 0.05, key="time")
        title = column_title(rows, self.measured)
        return [x, around(title, self.places[1], 0.08, rows.transforms[self.measured], f"course:{title}")]

    @property
    def span(self) -> slice:
        """Of the column's coefficients."""
        return slice(self.measured * (self.visits.degree + 1), (self.measured + 1) * (self.visits.degree + 1))

    @cached_property
    def course(self) -> tuple[Array, Array]:
        """The times (B) that a curve runs through, and the design (P, B) there."""
        times = np.linspace(self.visits.times.min(), self.visits.times.max(), 40)
        return times + self.prepared.design.time_centre, self.visits.design(times)

    def lines(self, subjects: Array) -> Array:
        """(visits, 2), with the pen lifted between subjects."""
        chosen = np.flatnonzero(np.isin(self._drawn[1], subjects))
        xy = pairs(*(along[chosen] for along in self.places))
        return np.insert(xy, np.flatnonzero(np.diff(self.owners(chosen))) + 1, np.nan, 0)


def _courses(context: PlotContext) -> Courses:
    assert isinstance(context.projection, Courses)
    return context.projection


def subject_lines(context: PlotContext) -> Iterator[Item]:
    courses = _courses(context)
    subjects = np.arange(0, context.data.rows, context.data.rows // (MOST_LINES // (1 + 4 * context.small)) + 1)
    colours = context.paint(context.data.take(subjects))[0]
    alpha = float(np.clip(5 / len(subjects) ** 0.5, 0.25, 0.7))
    shades = np.unique(colours // SHADES, axis=0, return_inverse=True)[1].ravel()
    for shade in np.unique(shades):
        colour = "#" + bytes(colours[shades == shade].mean(0).astype(np.uint8)).hex()
        xy = courses.lines(subjects[shades == shade])
        yield Curve(xy, colour, 0.8, alpha=alpha, name="rows", fleeting=not context.exact)
        is_gap = np.isnan(np.pad(xy[:, 0], 1, constant_values=np.nan))
        yield Points(xy[is_gap[:-2] & is_gap[2:] & ~is_gap[1:-1]], colour, 4, alpha=alpha, name="rows")  # one visit
    if context.selected is not None and len(context.selected):
        yield Curve(courses.lines(context.selected[:MOST_LINES]), "accent", 2, name="selected")


def bands(context: PlotContext) -> Iterator[Item]:
    """They hold the rows, so the scatter about a subject's own curve is in them."""
    if not context.curves:
        return
    courses = _courses(context)
    times, design = courses.course
    summary = context.curves.summary
    residual = summary[context.data.roles.subjects][0, courses.measured]
    for mean, covariance, colour in zip(summary.means, summary.covariances, context.palette.colours):
        reach = BAND * np.sqrt((design * (covariance[courses.span, courses.span] @ design)).sum(0) + residual)
        middle = mean[courses.span] @ design
        yield Fill(
            np.concatenate([pairs(times, middle - reach), pairs(times, middle + reach)[::-1]]), colour, 0.1, "band"
        )


def mean_curves(context: PlotContext) -> Iterator[Item]:
    if not context.curves:
        return
    courses = _courses(context)
    times, design = courses.course
    palette = context.palette
    for group, heights in enumerate(context.curves.summary.means[:, courses.span] @ design):
        yield Curve(pairs(times, heights), "paper", 3 if context.small else 5.5, alpha=0.8)
        yield Curve(
            pairs(times, heights), palette.colours[group], 1.6 if context.small else 3, palette.dash(group), name="line"
        )
        if not context.small:
            yield Annotation(times[-1], heights[-1], palette.names[group], side=(1, 0))


def kmeans_curves(context: PlotContext) -> Iterator[Item]:
    courses = _courses(context)
    times, design = courses.course
    for centre in context.kmeans.centres if context.kmeans else ():
        yield Curve(pairs(times, centre[courses.span] @ design), "ink", 1.4, KMEANS_DASH, name="mean courses")


def caption(context: PlotContext) -> str:
    sentences = [tr("Each thin line is a subject.")]
    if context.data.rows > MOST_LINES:
        sentences.append(tr("Only some of the {count:,} are drawn.", count=context.data.rows))
    return " ".join(sentences + [tr("A band holds 95% of its group.")] * bool(context.em))
