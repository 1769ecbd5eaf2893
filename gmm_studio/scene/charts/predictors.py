"""Each group's share against a predictor."""

from collections.abc import Iterator

import numpy as np

from gmm_studio.arrays import Array, weighted_quantiles
from gmm_studio.messages import UserError, tr
from gmm_studio.scene.axes import around
from gmm_studio.scene.charts.levels import (
    ACROSS,
    charted_group,
    marker_keys,
    named_axis,
    points_with_bars,
    share_axis,
)
from gmm_studio.scene.insights.common import only_words
from gmm_studio.scene.palette import Palette
from gmm_studio.scene.primitives import Curve, Figure, Fill, Item, Points, Scene, pairs
from gmm_studio.stats.proportions import Z_95
from gmm_studio.study.recipe.questions import Questions
from gmm_studio.study.runs.questions import Effect, Prediction, prediction_of
from gmm_studio.study.runs.run import Run

CURVE_POINTS = 80
SLICES = 8  # of the rows, each with a dot that the curve can be judged by
MOST_PANELS = 6


def share_curves(run: Run, questions: Questions, share_of: int | None, grey: bool) -> Figure:
    try:
        prediction = prediction_of(run, questions)
    except UserError as error:
        return only_words(str(error))
    effects = [effect for effect in prediction.effects(0) if not effect.is_unbounded][:MOST_PANELS]
    if not effects:
        return only_words(tr("No predictor has an odds ratio to show."))
    group = charted_group(run, share_of)
    groups = list(range(len(run.groups))) if group is None else [group]
    palette = Palette.of(run.groups, grey=grey)
    courses = [_course(prediction, effect) for effect in effects]
    y = share_axis(run, group, max(limits[groups].max() for _, _, limits in courses))
    caption = " ".join(_caption(prediction, effects))
    scenes = []
    for effect, (places, shares, limits) in zip(effects, courses):
        covariate = effect.covariate
        if covariate.levels:
            x = named_axis(covariate.name, covariate.levels, f"predictor:{covariate.name}")
            is_shown = np.isin(np.arange(len(shares)), groups)
            items = points_with_bars(np.where(is_shown, shares.T, np.nan), limits.swapaxes(0, 1), palette)
        else:
            x = around(covariate.name, places, 0.02, key=f"predictor:{covariate.name}")
            items = [item for group in groups for item in _curve(places, shares[group], limits[group], palette, group)]
            items += _dots(prediction, groups, palette) if len(prediction.covariates) == 1 else []
        scenes.append(Scene(x, y, tuple(items), marker_keys(palette) if group is None else (), caption=caption))
    return Figure(tuple(scenes), min(len(scenes), ACROSS))


def _course(prediction: Prediction, effect: Effect) -> tuple[Array, Array, Array]:
    """The predictor's values or levels (B), and in percent the groups' shares (G, B) there with limits (G, B, 2)."""
    covariate = effect.covariate
    centres = np.array(covariate.centres)[:, None]
    if covariate.levels:
        places = np.arange(len(covariate.levels))
        entries = np.eye(len(places))[1:] - centres
    else:
        values = prediction.entries[effect.span.start - 1]
        entries = np.linspace(values.min(), values.max(), CURVE_POINTS)[None]
        places = (entries + centres)[0]
    design = np.zeros((1 + len(prediction.entries), len(places)))
    design[0] = 1
    design[effect.span] = entries
    shares, errors = prediction.regression.shares_at(design)
    odds = (shares / np.maximum(1 - shares, 1e-12))[..., None] * np.exp(Z_95 * errors[..., None].clip(0, 50) * [-1, 1])
    return places, 100 * shares, 100 * odds / (1 + odds)


def _curve(places: Array, shares: Array, limits: Array, palette: Palette, group: int) -> Iterator[Item]:
    outline = np.concatenate([pairs(places, limits[:, 0]), pairs(places, limits[:, 1])[::-1]])
    yield Fill(outline, palette.colours[group], 0.18, "band")
    yield Curve(pairs(places, shares), palette.colours[group], 2.2, palette.dash(group), name="share")


def _dots(prediction: Prediction, groups: list[int], palette: Palette) -> list[Item]:
    values = prediction.entries[0] + prediction.covariates[0].centres[0]
    counts = prediction.counts
    edges = np.unique(weighted_quantiles(values, counts, np.arange(1, SLICES) / SLICES))
    slices = np.unique(np.digitize(values, edges, right=True), return_inverse=True)[1]
    memberships = prediction.regression.memberships
    middles, *sums = (np.bincount(slices, own * counts) for own in (values, *memberships))
    shares = 100 * np.array(sums) / np.maximum(sum(sums), 1e-300)
    x = middles / np.bincount(slices, counts)
    return [
        Points(pairs(x, shares[group]), palette.colours[group], 6, palette.marker(group), name="dots")
        for group in groups
    ]


def _caption(prediction: Prediction, effects: list[Effect]) -> Iterator[str]:
    yield tr("Bands and bars are 95% intervals.")
    if len(prediction.covariates) > 1:
        yield tr("The other predictors are held at their averages.")
    elif not effects[0].covariate.levels:
        yield tr("Each dot is the share among rows with similar values.")
