"""Every group across every column."""

from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.stacking import times_in
from gmm_studio.messages import tr
from gmm_studio.mixture import GroupedMixture, Mixture, Separation
from gmm_studio.scene.axes import Axis, around
from gmm_studio.scene.charts.timeline import legend_of
from gmm_studio.scene.palette import COLOURS, Palette
from gmm_studio.scene.plot.role_views import shortened
from gmm_studio.scene.primitives import Curve, Figure, Fill, Item, Points, Scene, broken, pairs
from gmm_studio.study.page import Page
from gmm_studio.study.runs.run import Run

MANY_COLUMNS = 30
MOST_RANKED = 15
ONE_SD_LEVELS = np.array([0.158655253931457, 0.5, 0.841344746068543])  # a normal's mean, and one spread each way


def _bands(grouped: GroupedMixture) -> Array:
    """Each group's low, middle and high (3, G, D)."""
    return np.stack([grouped.quantiles(column, ONE_SD_LEVELS) for column in range(grouped.mixture.d)], 1).transpose(
        2, 0, 1
    )


def _whiskers(x: Array, limits: Array, colour: str) -> Curve:
    """Of intervals (places, 2)."""
    return Curve(broken([pairs(place, ends) for place, ends in zip(x, limits)]), colour, 1.6, name="interval")


def profile(run: Run, palette: Palette, now: Mixture, page: Page) -> Figure:
    separations = Separation(run.mixture).variance_between
    timed = times_in(run.prepared.columns)
    keys = timed[1] if timed else np.arange(now.d) if page.profile_in_order else -separations
    order = np.argsort(keys, kind="stable")
    whole = run.mixture.plain.pooled()
    count = len(run.groups)

    def shown(bands: Array) -> Array:
        if page.profile_units:
            bands = np.stack([run.prepared.original(bands[..., column], column) for column in range(now.d)], -1)
        else:
            bands = (bands - whole.means) / whole.spreads
        return np.where(run.summary.is_past_a_limit, np.nan, bands)[..., order]

    def heights(mixture: Mixture) -> Array:
        return shown(_bands(replace(run.grouped, mixture=mixture)))

    of_medians = [run.summary.medians(column).limits for column in range(now.d)] if run.summary.intervals else [None]
    limits = None if of_medians[0] is None else shown(np.array(of_medians).T)
    items: list[Item] = []
    for group, (low, middle, high) in enumerate(heights(now).swapaxes(0, 1)):
        colour = palette.colours[group]
        x = np.arange(len(order), dtype=float)
        x += (group - (count - 1) / 2) * 0.2 / count  # so that the bars do not hide each other
        if page.profile_bands:
            items.append(Fill(pairs(np.append(x, x[::-1]), np.append(low, high[::-1])), colour, 0.08, "band"))
        if limits is not None:
            items.append(_whiskers(x, limits[:, group].T, colour))
        items.append(Curve(pairs(x, middle), colour, 2, palette.dash(group), name="profile"))
        items.append(Points(pairs(x, middle), colour, 8 if len(order) < MANY_COLUMNS else 4, palette.marker(group)))
    names = tuple(run.prepared.columns[column] for column in order)
    title = "" if timed or page.profile_in_order else tr("Columns, best separating first")
    across = Axis(title, -0.5, len(order) - 0.5, names=names, key="profile")
    title, caption = _words(run, page)
    if limits is not None:
        caption = f"{caption} {tr('Bars are 95% intervals.')}".strip()
    final = heights(run.mixture)
    y = around(title, final if page.profile_bands else final[1], key=f"profile:{page.profile_units}")
    legend = legend_of(palette.with_shares(run.summary.share_values) if page.shares else palette, count)
    return Figure((Scene(across, y, tuple(items), legend, caption=caption),))


def _words(run: Run, page: Page) -> tuple[str, str]:
    """The vertical axis' title, and the caption."""
    if run.mixture.tails is None and not run.grouped.has_joins and not any(run.prepared.transforms):
        title = tr("Mean") if page.profile_units else tr("SDs from the overall mean")
        return title, tr("A band reaches one SD above and below its group's mean.") if page.profile_bands else ""
    title = tr("Median") if page.profile_units else tr("SDs from the overall centre")
    return title, tr("A band holds the middle 68% of its group.") if page.profile_bands else ""


def ranked_columns(run: Run) -> Figure:
    """The best is on top."""
    assert run.summary.separations is not None
    order = np.argsort(-run.summary.separations, kind="stable")[:MOST_RANKED][::-1]
    bars = tuple(
        Fill(
            pairs(100 * share * np.array([0, 1, 1, 0]), place + np.array([-0.35, -0.35, 0.35, 0.35])),
            COLOURS[0],
            0.7,
            "bar",
        )
        for place, share in enumerate(run.summary.separations[order])
    )
    names = tuple(shortened(run.prepared.columns[column]) for column in order)
    x = Axis(tr("Variance that lies between the groups (%)"), 0, 100)
    left = run.mixture.d > len(order)
    caption = tr("{count} of the {total} columns are shown.", count=len(order), total=run.mixture.d) if left else ""
    return Figure((Scene(x, Axis("", -0.6, len(order) - 0.4, names=names), bars, caption=caption),))


def answer_profile(run: Run, palette: Palette) -> Figure:
    """A line for each class across the items: of two answers the second's probability, and of more their mean place."""
    design = run.prepared.design
    assert design.answers
    count = len(run.groups)
    figures = run.summary.of_term(design.answers)
    probabilities = figures.values
    spans = design.answers.spans
    answers = {question.levels for question in design.questions}
    is_scale = len(answers) == 1 and len(levels := next(iter(answers))) > 2
    lasts = [span.stop - 1 for span in spans]
    limits = None if is_scale else figures[:, lasts].limits
    names = [shortened(question.name) for question in design.questions]
    if is_scale:
        heights = np.transpose([probabilities[:, span] @ np.arange(len(levels)) for span in spans])
        y = Axis(tr("Mean answer"), -0.2, len(levels) - 0.8, names=levels)
    else:
        heights = probabilities[:, lasts]
        y = Axis(tr("Probability of “{answer}”", answer=design.questions[0].levels[-1]), -0.03, 1.03)
        if len(answers) > 1:
            names = [f"{name}: {question.levels[-1]}" for name, question in zip(names, design.questions)]
            y = replace(y, title=tr("Probability"))
    items: list[Item] = []
    for group, colour in enumerate(palette.colours[:count]):
        x = np.arange(len(names)) + (group - (count - 1) / 2) * 0.2 / count
        items += [] if limits is None else [_whiskers(x, limits[group], colour)]
        items.append(Curve(pairs(x, heights[group]), colour, 2, palette.dash(group), name="profile"))
        items.append(Points(pairs(x, heights[group]), colour, 7, palette.marker(group)))
    caption = "" if limits is None else tr("Bars are 95% intervals.")
    across = Axis("", -0.5, len(names) - 0.5, names=tuple(names))
    return Figure(
        (
            Scene(
                across,
                y,
                tuple(items),
                legend_of(palette.with_shares(run.summary.share_values), count),
                caption=caption,
            ),
        )
    )
