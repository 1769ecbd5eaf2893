"""A teacher's captioned steps through a project, and what a student is asked to guess in any lesson."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.table import Table
from gmm_studio.messages import mark, tr
from gmm_studio.mixture import Mixture
from gmm_studio.stats import best_matching, cross_table
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.settings import Settings
from gmm_studio.study.runs.run import Run
from gmm_studio.study.view import View

PROMPTS = {
    "means": mark("First guess: drag each red ring to where a mean will go."),
    "responsibility": mark("First guess the marked row's responsibility for group 1."),
    "border": mark("First guess: drag a line where K-Means will cut."),
}


@dataclass(frozen=True)
class Stop:
    """What was on show, with some words. It keeps its run even when the study has let that go."""

    caption: str
    choice: Choice
    settings: Settings
    run: Run | None
    view: View
    playhead: float
    drawer: str | None = None
    selected: tuple[int, ...] = ()  # rows of the table
    guess: Literal["means", "responsibility", "border"] | None = None  # what the student is asked for first
    truth: str | None = None  # the column of known groups
    table: Table | None = None  # if it is not the project's own


@dataclass(frozen=True)
class Guess:
    """`kind` is a key of PROMPTS, or "choice"."""

    kind: str
    points: tuple[tuple[float, ...], ...] = ()  # on the plot: the means, or the two ends of a border
    value: float | None = None  # a responsibility, or the place of the option that was chosen
    question: str = ""  # in place of its kind's prompt. This and the options are marked for translation
    options: tuple[str, ...] = ()
    answer: int = 0  # the right one's place
    is_revealed: bool = False

    def matched(self, shown: Mixture) -> Array:
        """(K, D): the mean that is nearest to each guess, with none taken twice."""
        return shown.means[best_matching(-self._distances(shown))]

    def _distances(self, shown: Mixture) -> Array:
        """(guesses, K), in each component's SDs."""
        offsets = np.array(self.points)[:, None, : shown.d] - shown.means
        return np.linalg.norm(offsets / shown.spreads, axis=-1)

    def about_means(self, shown: Mixture) -> str:
        distances = self._distances(shown)
        gap = distances[range(shown.k), best_matching(-distances)].mean()
        return tr("Your means were {gap:.1f} SDs away, on average.", gap=gap)

    def about_a_responsibility(self, truth: float) -> str:
        return tr("It is {truth:.0%}, and you said {guess:.0%}.", truth=truth, guess=self.value)

    def about_a_border(self, places: Array, clusters: Array) -> str:
        """From the rows' places (2, N) on the plot, and their clusters (N)."""
        start, end = np.array(self.points)
        sides = ((end - start)[::-1] * (1, -1) @ (places - start[:, None]) > 0).astype(int)
        table = cross_table(clusters, sides, (clusters.max() + 1, 2), None)
        return tr(
            "Your line parts {share:.0%} of the rows from their K-Means cluster.",
            share=table.min(1).sum() / table.sum(),
        )

    def about_a_choice(self) -> str:
        if self.value == self.answer:
            return tr("You were right.")
        return tr("It turned out otherwise: {answer}.", answer=tr(self.options[self.answer]))
