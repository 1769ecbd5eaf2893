"""Charts of what is asked of a fit: the cost of each threshold, the groups on each outcome, and their predictors."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array, weighted_quantiles
from gmm_studio.messages import UserError, tr
from gmm_studio.scene.charts.profile import (
    ACROSS,
    charted_group,
    marker_keys,
    named_axis,
    points_with_bars,
    share_axis,
)
from gmm_studio.scene.insights import only_words
from gmm_studio.scene.palette import COLOURS, Palette
from gmm_studio.scene.primitives import Annotation, Axis, Curve, Figure, Fill, Item, Key, Points, Scene, around, pairs
from gmm_studio.stats import Z_95
from gmm_studio.study.recipe.settings import Questions
from gmm_studio.study.runs.questions import Effect, Outcome, Prediction, outcome_of, prediction_of
from gmm_studio.study.runs.run import Run

MOST_PANELS = 6
LONGEST_TICK = 6  # characters
BARS_WIDTH = 0.8  # of the room for a category
CURVE_POINTS = 80
SLICES = 8  # of the rows, each with a dot that the curve can be judged by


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
