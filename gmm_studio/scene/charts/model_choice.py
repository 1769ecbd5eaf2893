"""Each model's score against its number of components."""

import numpy as np

from gmm_studio.messages import tr
from gmm_studio.mixture import ModelOptimum, Partition
from gmm_studio.scene.axes import Axis, around
from gmm_studio.scene.palette import Palette
from gmm_studio.scene.primitives import Curve, Figure, Item, Key, Points, Scene, pairs
from gmm_studio.study.jobs.model_choice import scores_of
from gmm_studio.study.runs.groups import groups_of
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.sweep import Sweep
from gmm_studio.study.view import View
from gmm_studio.study.wording import family_title

PICKED_OUT = 4  # lines in colour; the rest are faint


def charted(sweep: Sweep, view: View, run: Run | None) -> dict[ModelOptimum, float]:
    """The points and their scores, lowest first."""
    own = run.fit.model if run else None
    scores = scores_of(sweep, view.criterion, run)
    return {
        optimum: score
        for optimum, score in scores.items()
        if view.table_shape in (None, optimum.model.family.code) or optimum.model == own
    }


def _line_of(optimum: ModelOptimum, sweep: Sweep) -> str:
    return family_title(optimum.model.family, sweep.prepared.data.d)


def _is_shown(optimum: ModelOptimum, run: Run | None) -> bool:
    return run is not None and optimum.model == run.fit.model


def model_choice(sweep: Sweep, view: View, shown: Run | None = None, grey: bool = False) -> Figure:
    criterion = view.criterion
    order = charted(sweep, view, shown)
    titles = list(dict.fromkeys(_line_of(optimum, sweep) for optimum in order))
    palette = Palette.of(groups_of(Partition.one_each(PICKED_OUT)), shapes=True, grey=grey)
    items: list[Item] = []
    keys = []
    picked = [
        score
        for optimum, score in order.items()
        if _line_of(optimum, sweep) in titles[:PICKED_OUT] or _is_shown(optimum, shown)
    ]
    y = around(tr("{criterion} (lower is better)", criterion=criterion.upper()), np.array(picked), key=criterion)
    for place, title in enumerate(titles):
        scores = {optimum.k: order[optimum] for optimum in reversed(order) if _line_of(optimum, sweep) == title}
        line = np.array([[k, scores.get(k, np.nan)] for k in range(min(scores), max(scores) + 1)])
        line[line[:, 1] > y.high, 1] = np.nan
        is_picked = place < PICKED_OUT
        colour = palette.colours[place] if is_picked else "faint"
        marker = palette.marker(place) if is_picked else "dot"
        weight = 1.0 if is_picked else 0.55
        behind = (
            Curve(line, colour, 1.8 * weight, alpha=weight),
            Points(line[~np.isnan(line[:, 1])], colour, 8 * weight, marker),
        )
        items = [*behind, *items]
        if place <= PICKED_OUT:
            keys.append(Key(title if is_picked else tr("Others"), colour, marker))
    if order:
        chosen = sweep.optima[0] if criterion == "bic" else next(iter(order))
        for optimum, score in order.items():
            if optimum is chosen or _is_shown(optimum, shown):
                items.append(Points(pairs(optimum.k, score), "ink" if optimum is chosen else "accent", 17, "halo"))
    least, most = sweep.tried if sweep.complete else (sweep.plan.lowest, sweep.plan.most)
    x = Axis(
        tr("Number of groups"),
        least - 0.4,
        most + 0.4,
        whole=True,
        key="k",
    )
    caption = tr("Models that are far behind are not drawn.") if max(order.values(), default=0) > y.high else ""
    return Figure((Scene(x, y, tuple(items), tuple(keys), caption=caption),))
