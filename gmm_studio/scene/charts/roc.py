"""What each threshold would cost, as the model expects it."""

import numpy as np

from gmm_studio.messages import tr
from gmm_studio.scene.axes import Axis
from gmm_studio.scene.palette import COLOURS
from gmm_studio.scene.primitives import Annotation, Curve, Figure, Item, Key, Points, Scene, pairs
from gmm_studio.study.runs.run import Run


def roc_curves(run: Run) -> Figure:
    """One for each cut-off between a lower and an upper group."""
    items: list[Item] = [Curve(pairs(np.arange(2), np.arange(2)), "faint", 1, (4, 3))]
    keys = []
    for cut, colour in zip((cut for cut in run.summary.cutoffs if cut.rising), ("ink", *COLOURS)):
        costs = [cut.costs(place) for place in (cut.value, *np.sort(cut.grouped.telling_places(0, 121)))]
        own, *others = [(1 - cost.specificity, cost.sensitivity) for cost in costs if cost]
        xy = np.array([(1, 1), *others, (0, 0)])
        items += [Curve(xy, colour, 2, name="roc"), Points(np.array([own]), colour, 8, name="cutoff")]
        items.append(Annotation(*own, run.prepared.place_text(cut.value), side=(1, -1)))
        between = f"{run.names[cut.below]} | {run.names[cut.above]}"
        keys.append(
            Key(tr("{groups}: area {area:.3f}", groups=between, area=-np.trapezoid(xy[:, 1], xy[:, 0])), colour)
        )
    x = Axis(tr("1 − specificity"), -0.03, 1.03)
    caption = tr(
        "The dot is the cut-off. The curve is what the model expects, and was not checked against known groups."
    )
    return Figure((Scene(x, Axis(tr("Sensitivity"), -0.03, 1.03), tuple(items), tuple(keys), caption=caption),))
