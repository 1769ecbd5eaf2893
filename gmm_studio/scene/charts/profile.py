"""Every group across every column, or across the levels of a split."""

from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.stacking import times_in
from gmm_studio.messages import tr
from gmm_studio.mixture import GroupedMixture, Mixture, Separation
from gmm_studio.scene.charts.quantiles import MOST_PANELS
from gmm_studio.scene.charts.timeline import legend_of
from gmm_studio.scene.palette import COLOURS, Palette
from gmm_studio.scene.plot.answers import shortened
from gmm_studio.scene.plot.projection import column_title
from gmm_studio.scene.primitives import Axis, Curve, Figure, Fill, Item, Key, Points, Scene, around, broken, pairs
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Series, Slot
from gmm_studio.study.view import Page

MANY_COLUMNS = 30
MOST_RANKED = 15
ONE_SD_LEVELS = np.array([0.158655253931457, 0.5, 0.841344746068543])  # a normal's mean, and one spread each way
ACROSS = 3  # panels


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


def level_shares(fitted: list[tuple[Slot, Run]], share_of: int | None, grey: bool) -> Figure:
    """A panel for each run, which has common components."""
    scenes = []
    for slot, run in fitted[:MOST_PANELS]:
        palette = Palette.of(run.groups, run.fit.model.background, grey=grey)
        group = charted_group(run, share_of)
        is_shown = np.array([group in (None, place) for place in range(run.grouped.classes)])
        figures = run.summary.level_shares
        shares = np.where(is_shown, 100 * figures.values, np.nan)
        limits = None if figures.limits is None else 100 * figures.limits
        highest = (shares if limits is None else limits)[:, is_shown].max()
        names = [
            f"{name} (n\u00a0=\u00a0{size:,.0f})"
            for name, size in zip(run.prepared.conditions.levels, run.summary.level_sizes)
        ]
        x = named_axis(run.prepared.choice.by, tuple(names) if len(fitted) == 1 else run.prepared.conditions.levels)
        y = share_axis(run, group, highest)
        keys = marker_keys(palette) if group is None else ()
        caption = "" if limits is None else tr("Bars are 95% intervals.")
        scenes.append(Scene(x, y, tuple(points_with_bars(shares, limits, palette)), keys, slot.title, caption))
    common = max((scene.y for scene in scenes), key=lambda axis: axis.high)
    scenes = [replace(scene, y=replace(common, title=scene.y.title)) for scene in scenes]
    return Figure(tuple(scenes), min(len(scenes), ACROSS))


def level_means(series: Series, grey: bool) -> Figure:
    """A panel for each column, of a series in which each level has its own components."""
    scenes = []
    for name in series.choice.columns[:MOST_PANELS]:
        members = [member for member in series.members if member.slot.column in (None, name)]
        runs = [member.run if member.run and name in member.run.prepared.columns else None for member in members]
        if not (widest := max(filter(None, runs), key=lambda run: len(run.groups), default=None)):
            continue
        bands = np.full((len(runs), len(widest.groups), 3), np.nan)
        for own, run in zip(bands, runs):
            if run:
                column = run.prepared.columns.index(name)
                own[: len(run.groups)] = run.summary.withheld(run.grouped.quantiles(column, ONE_SD_LEVELS), column)
        column = widest.prepared.columns.index(name)
        palette = Palette.of(widest.groups, grey=grey)
        doubtful = np.array([bool(member.doubts) for member in members])
        items = points_with_bars(bands[..., 1], bands[..., ::2], palette, joined=True, hollow=doubtful)
        x = named_axis(series.choice.by, tuple(str(member.slot.level) for member in members))
        y = around(
            column_title(widest.prepared, column), bands, scale=widest.prepared.transforms[column], key=f"mean:{name}"
        )
        caption = tr(
            "Each group's median and middle 68%, which for a normal distribution are its mean and one SD each way."
        )
        if doubtful.any():
            caption += " " + tr("Hollow points are of doubtful fits.")
        scenes.append(Scene(x, y, tuple(items), marker_keys(palette), caption=caption))
    return Figure(tuple(scenes), min(len(scenes), ACROSS))


def points_with_bars(
    values: Array, ends: Array | None, palette: Palette, joined: bool = False, hollow: Array | None = None
) -> list[Item]:
    """Values (L, G), NaN where there is none, with the ends (L, G, 2) of their bars. `hollow` (L) marks doubts."""
    items: list[Item] = []
    groups = np.flatnonzero(~np.isnan(values).all(0)).tolist()
    step = 0 if joined else min(0.5 / max(len(groups), 1), 0.14)
    hollow = np.zeros(len(values), bool) if hollow is None else hollow
    for place, group in enumerate(groups):
        own = values[:, group]
        colour = palette.colours[group]
        x = np.arange(len(own)) + (place - (len(groups) - 1) / 2) * step
        filled = ~np.isnan(own)
        if ends is not None:
            items.append(Curve(broken([pairs(*bar) for bar in zip(x, ends[:, group])]), colour, 1.5, name="bars"))
        if joined:
            items.append(Curve(pairs(x, own)[filled], colour, 2, palette.dash(group)))
        items.append(Points(pairs(x, own)[filled & ~hollow], colour, 9, palette.marker(group), name="estimates"))
        items.append(Points(pairs(x, own)[filled & hollow], colour, 9, "halo", name="doubtful"))
    return items


def named_axis(title: str | None, names: tuple[str, ...], key: str = "levels") -> Axis:
    return Axis(title or "", -0.5, len(names) - 0.5, names=names, key=key)


def marker_keys(palette: Palette) -> tuple[Key, ...]:
    return tuple(
        Key(name, colour, palette.marker(place))
        for place, (name, colour) in enumerate(zip(palette.names, palette.colours))
    )


def charted_group(run: Run, share_of: int | None) -> int | None:
    """The place of the one group whose share is charted, or None for all. Of two, the second is the prevalence."""
    if share_of is None or share_of > len(run.groups):
        return 1 if run.grouped.classes == len(run.groups) == 2 else None
    return share_of - 1 if share_of else None


def share_axis(run: Run, group: int | None, highest: float) -> Axis:
    """In percent."""
    title = tr("Share, %")
    if group is not None:
        name = run.groups[group].name
        title = tr("{name}, %", name=name) if name else tr("Share of group {name}, %", name=run.names[group])
    top = min(max(1.08 * highest, 1), 103)
    return Axis(title, -0.03 * top, top, least=0, key="share")
