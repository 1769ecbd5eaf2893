"""The planes that only columns with roles have: a value against an adjuster, and the answers' probabilities."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import tr
from gmm_studio.mixture import Mixture, shifts_of
from gmm_studio.scene.axes import Axis, around
from gmm_studio.scene.plot.projection import Chart
from gmm_studio.study.preparation.covariates import Covariate, spans_of

JITTER = 0.28  # of the room between two levels
LONGEST_NAME = 26  # characters; a survey's columns are often named by the whole question


def shortened(name: str) -> str:
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"


@dataclass(frozen=True, eq=False)
class Trend(Chart):
    """A column, which is up, against one adjuster. It is adjusted for any others."""

    adjuster: int = 0

    @property
    def kind(self) -> str:
        return "trend"

    @property
    def covariate(self) -> Covariate:
        return self.prepared.design.adjusters[self.adjuster]

    @property
    def span(self) -> slice:
        """Of its entries among the adjusters."""
        return spans_of(self.prepared.design.adjusters)[self.adjuster]

    @cached_property
    def places(self) -> list[Array]:
        data = self.prepared.data
        entries = data.design[1:][self.span]
        values = data.values[self.column] - shifts_of(self.goal, data, but=self.span)[self.column]
        if not self.covariate.levels:
            return [entries[0] + self.covariate.centres[0], values]
        levels = np.arange(1, len(entries) + 1) @ (entries > 0)
        return [levels + np.random.default_rng(0).uniform(-JITTER, JITTER, data.rows), values]

    @cached_property
    def axes(self) -> list[Axis]:
        name = self.covariate.name
        levels = self.covariate.levels
        x = Axis(name, -0.6, len(levels) - 0.4, names=levels) if levels else around(name, self.places[0], 0.05)
        key = f"column:{self.prepared.columns[self.column]}"
        return [x, around(self.titles[0], self.places[1], 0.1, self.prepared.transforms[self.column], key)]

    @cached_property
    def course(self) -> tuple[Array, Array]:
        """The places (B) that a line runs through, and the adjuster's entries (entries, B) there.

        Levels have a short flat line each, with NaN between.
        """
        centres = np.array(self.covariate.centres)[:, None]
        if not self.covariate.levels:
            ends = np.array([self.places[0].min(), self.places[0].max()])
            return ends, ends[None] - centres
        levels = np.arange(len(self.covariate.levels))
        x = (levels[:, None] + [-0.4, 0.4, np.nan]).ravel()
        return x, (levels.repeat(3) == levels[1:, None]) - centres

    def rises(self, mixture: Mixture) -> Array:
        """(K, B): how far each component's line lies above its mean, along the course."""
        return mixture.slopes[:, self.column, self.span] @ self.course[1]

    def locate(self, points: Array) -> Array:
        """For K-Means' centres (..., D + P), which have the adjusters after the columns."""
        entries = points[..., self.prepared.data.d :][..., self.span] + self.covariate.centres
        return np.stack([entries @ np.arange(1, entries.shape[-1] + 1), points[..., self.column]], -1)


@dataclass(frozen=True, eq=False)
class AnswerChart(Chart):
    """A line of bars for each question, and a column of them for each group."""

    headings: tuple[str, ...] = ("",)

    @property
    def kind(self) -> str:
        return "answers"

    @cached_property
    def places(self) -> list[Array]:
        return [np.full(self.prepared.data.rows, np.nan)] * 2

    @cached_property
    def axes(self) -> list[Axis]:
        names = tuple(shortened(question.name) for question in reversed(self.prepared.design.questions))
        answers = {question.levels for question in self.prepared.design.questions}
        is_yes_or_no = len(answers) == 1 and len(levels := answers.pop()) == 2
        title = tr("Each bar is the probability of “{answer}”", answer=levels[1]) if is_yes_or_no else ""
        groups = tuple(tr("Group {name}", name=name) if name.isdigit() else name for name in self.headings)
        across = Axis(
            title or tr("Each bar has the probabilities of the answers"), -0.5, len(groups) - 0.5, names=groups
        )
        return [across, Axis("", -0.6, len(names) - 0.4, names=names)]
