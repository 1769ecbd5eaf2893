"""Groups and K-Means centres on a plane: outlines, means and trails."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture import GroupedMixture, Mixture, radius
from gmm_studio.scene.palette import rgb
from gmm_studio.scene.playhead import Phase
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.primitives import Annotation, Axis, Curve, Item, Points, broken

OUTLINES = (0.5, 2.2), (0.95, 1.3)  # the share that each holds, and its width
ROUGH_CIRCLE = np.array([(np.cos(angle), np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 21)])
LINE_HEIGHT = 17  # of a name, in screen points
FEW_COMPONENTS = 3  # their ellipses cost too little to spare in a moving frame


def outlines(context: PlotContext) -> Iterator[Item]:
    if not (curves := context.curves):
        return
    fleeting = not context.exact and (context.small or curves.mixture.k > FEW_COMPONENTS)
    if fleeting and context.small and not curves.has_joins:
        yield from _rough_ellipses(context, curves.mixture)
        return
    for group, components in enumerate(curves.partition):
        colour = context.palette.colours[group]
        dash = context.palette.dash(group)
        for share, width in OUTLINES[-1:] if context.small else OUTLINES:
            lines = curves.outline(group, share)
            line = lines[0] if len(lines) == 1 else broken(lines)
            if fleeting and len(components) == 1:
                line = line[:: 4 if context.small else 2]
            if not context.small and not fleeting:  # at rest it would be lost among rows of its own colour
                yield Curve(line, "paper", width + 1.8, alpha=0.7, fleeting=fleeting)
            yield Curve(line, colour, width, dash, name=f"ellipse {share * 100:.0f}", fleeting=fleeting)
        if len(components) > 1 and context.selected_component in components:  # or its handles would float on nothing
            yield Curve(curves.ellipse(context.selected_component, 0.95), colour, 1, (3, 3), name="joined")


def _rough_ellipses(context: PlotContext, mixture: Mixture) -> Iterator[Item]:
    """All at once, for a frame of many cells."""
    arms = np.linalg.cholesky(mixture.covariances) * radius(OUTLINES[-1][0], mixture.tails)
    for line, colour in zip(mixture.means[:, None] + ROUGH_CIRCLE @ arms.mT, context.component_colours):
        yield Curve(line, colour, 1, name="ellipse 95", fleeting=True)


def _wide_ellipses(mixture: Mixture) -> Array:
    return broken([GroupedMixture.of(mixture).ellipse(k, 0.95) for k in range(mixture.k)])


def true_ellipses(context: PlotContext) -> Iterator[Item]:
    if context.source and context.source.d == context.data.d:
        yield Curve(_wide_ellipses(context.projection.show(context.source)), "faint", 2.5, alpha=0.4, name="source")


def trails(context: PlotContext) -> Iterator[Item]:
    """They show how the run got here, so they go once it has ended."""
    has_ended = context.snapshot is not None and context.snapshot.phase is Phase.LABEL
    if context.small or (has_ended and "lasting trails" not in context.view.toggled):
        return
    if context.em and context.em.trail is not None:
        for path, colour in zip(context.projection.locate(context.em.trail).swapaxes(0, 1), context.component_colours):
            yield Curve(path, "paper", 3.2, alpha=0.7)
            yield Curve(path, colour, 1.5, name="trail")
            yield Points(path[:1], colour, 7, "ring")
    if context.kmeans:
        paths = context.projection.locate(context.kmeans.trail).swapaxes(0, 1)
        yield Curve(broken(list(paths)), "ink", 1, (1, 2), 0.7)


def means(context: PlotContext) -> Iterator[Item]:
    """A mark on each component, and each group's name beside its heaviest."""
    if not (curves := context.curves):
        return
    components = curves.mixture
    colours = np.array([rgb(colour) for colour in context.component_colours], np.uint8)
    yield Points(
        components.means, colours, 7 if context.small else 10 if curves.has_joins else 13, "mean", name="means"
    )
    if not context.small and not (context.page and context.page.legend != "none"):  # in print a name would hide rows
        for members, name in zip(curves.partition, context.palette.names):
            x, y = components.means[max(members, key=lambda component: components.weights[component])]
            yield Annotation(x, y, name, side=(1.0, 1.0))


def centres(context: PlotContext) -> Iterator[Item]:
    if context.kmeans:
        places = context.projection.locate(context.kmeans.centres)
        yield Points(places, "ink", 7 if context.small else 12, "cross", name="centres")


def circles(context: PlotContext) -> Iterator[Item]:
    if context.kmeans and not context.projection.prepared.design.adjusters:
        yield Curve(
            _wide_ellipses(context.kmeans_as_mixture(context.kmeans.centres)), "ink", 1.2, (1, 2), name="circles"
        )


def spokes(context: PlotContext) -> Iterator[Item]:
    """In a cloud that turns, the way that each column points. Of many, the longest are drawn."""
    projection = context.projection
    if not projection.reach:
        return
    tips = 0.9 * projection.reach * (projection.basis * context.data.stats.spread).T
    line = LINE_HEIGHT * (context.y.high - context.y.low) / context.size[1]
    highest = {1: np.inf, -1: np.inf}  # on each side, where the next name may go
    for column in sorted(np.argsort(-np.linalg.norm(tips, axis=1))[:8].tolist(), key=lambda column: -tips[column, 1]):
        x, y = tips[column].tolist()
        side = 1 if x > 0 else -1
        height = min(y, highest[side])
        highest[side] = height - line
        yield Curve(np.array([[0, 0], [x, y]]), "faint", 1, alpha=0.8, name="spoke")
        if not context.small:
            yield Curve(np.array([[x, y], [x, height]]), "faint", 1, (1, 2))
            yield Annotation(x, height, projection.prepared.columns[column], "faint", (side, 0), "spoke")


def with_room_for_ellipses(axes: tuple[Axis, Axis], shown: Mixture) -> list[Axis]:
    """In print none is cut off, unless it reaches far beyond the rows."""
    reach = 1.04 * radius(0.95, shown.tails) * shown.spreads
    found = []
    for axis, low, high in zip(axes, (shown.means - reach).min(0), (shown.means + reach).max(0)):
        room = 0.3 * (axis.high - axis.low)
        low, high = np.clip([low, high], [axis.low - room, axis.high], [axis.low, axis.high + room]).tolist()
        found.append(replace(axis, low=low, high=high))
    return found
