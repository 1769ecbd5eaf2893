"""What a student expects of the next step, and how far that was from what happened."""

from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import mark, tr
from gmm_studio.mixture import Mixture
from gmm_studio.stats.agreement import best_matching, cross_table

PROMPTS = {
    "means": mark("First guess: drag each red ring to where a mean will go."),
    "responsibility": mark("First guess the marked row's responsibility for group 1."),
    "border": mark("First guess: drag a line where K-Means will cut."),
    "choice": mark("First guess:"),
}


@dataclass(frozen=True)
class Guess:
    """`kind` is a key of PROMPTS."""

    kind: str
    points: tuple[tuple[float, ...], ...] = ()  # on the plot: the means, or the two ends of a border
    value: float | None = None  # a responsibility, or the place of the option that was chosen
    options: tuple[str, ...] = ()  # marked for translation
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
