"""The groups on each outcome."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from gmm_studio.messages import UserError, tr
from gmm_studio.scene.axes import Axis, around
from gmm_studio.scene.charts.levels import ACROSS, marker_keys, named_axis
from gmm_studio.scene.insights.common import only_words
from gmm_studio.scene.palette import Palette
from gmm_studio.scene.primitives import Curve, Figure, Fill, Item, Points, Scene, pairs
from gmm_studio.stats.proportions import Z_95
from gmm_studio.study.recipe.questions import Questions
from gmm_studio.study.runs.questions import Outcome, outcome_of
from gmm_studio.study.runs.run import Run

MOST_PANELS = 6
LONGEST_TICK = 6  # characters
BARS_WIDTH = 0.8  # of the room for a category


def outcome_chart(run: Run, questions: Questions, grey: bool) -> Figure:
    palette = Palette.of(run.groups, grey=grey)
    scenes = []
    for name in questions.outcomes[:MOST_PANELS]:
        with suppress(UserError):
            outcome = outcome_of(run, name, questions)
            scenes.append((_shares if outcome.categories else _means)(outcome, palette))
    return Figure(tuple(scenes), min(len(scenes), ACROSS)) if scenes else only_words(tr("No outcome can be compared."))


def _means(outcome: Outcome, palette: Palette) -> Scene:
    found = outcome.comparison
    assert found.standard_errors is not None
    ends = found.estimates[:, None] + Z_95 * found.standard_errors[:, None] * [-1, 1]
    items: list[Item] = []
    for group, (mean, pair, colour) in enumerate(zip(found.estimates, ends, palette.colours)):
        items.append(Curve(pairs(group, pair), colour, 1.5, name="bars"))
        items.append(Points(pairs(group, mean), colour, 9, palette.marker(group), name="estimates"))
    y = around(tr("Mean of {name}", name=outcome.name), ends, 0.12, key=f"outcome:{outcome.name}")
    caption = tr("The line through a mean is its 95% interval.")
    x = named_axis(tr("Group"), palette.names, "groups")
    if max(map(len, palette.names)) > LONGEST_TICK:  # the legend names them
        x = replace(x, names=tuple(str(number) for number in range(1, len(ends) + 1)))
    return Scene(x, y, tuple(items), marker_keys(palette), caption=caption)


def _shares(outcome: Outcome, palette: Palette) -> Scene:
    shares = 100 * outcome.comparison.estimates
    width = BARS_WIDTH / len(shares)
    items = []
    for group, category in np.ndindex(shares.shape):
        left = category - BARS_WIDTH / 2 + group * width
        corners = pairs(
            left + width * np.array([0.05, 0.95, 0.95, 0.05]), shares[group, category] * np.array([0, 0, 1, 1])
        )
        items.append(Fill(corners, palette.colours[group], 0.85, "estimates"))
    x = named_axis(outcome.name, tuple(outcome.categories), f"outcome:{outcome.name}")
    y = Axis(tr("% of the group"), 0, min(1.08 * shares.max(), 100), key="outcome share")
    return Scene(x, y, tuple(items), marker_keys(palette))
