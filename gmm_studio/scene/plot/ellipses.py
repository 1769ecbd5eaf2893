"""Components and K-Means centres on a plane: ellipses, means and trails."""

import math
from collections.abc import Iterator

import numpy as np

from gmm_studio.mixture.model import Array, Mixture
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.primitives import Annotation, Curve, Item, Points, broken

_CIRCLE = np.stack([np.cos(np.linspace(0, 2 * np.pi, 97)), np.sin(np.linspace(0, 2 * np.pi, 97))], 1)


def radius(share: float) -> float:
    """The Mahalanobis radius that holds this share of a normal distribution on a plane."""
    return math.sqrt(-2 * math.log(1 - share))


def ellipse(mixture: Mixture, k: int, share: float) -> Array:
    return mixture.means[k] + radius(share) * _CIRCLE @ np.linalg.cholesky(mixture.covariances[k]).T


def ellipses(context: PlotContext) -> Iterator[Item]:
    if context.curves:
        fleeting = not context.exact and context.curves.k > 3  # a few ellipses cost too little to spare
        stride = (4 if context.small else 2) if fleeting else 1
        for k, colour in enumerate(context.palette.colours):
            dash = context.palette.dash(k)
            for share, width in ((0.95, 1.3),) if context.small else ((0.5, 2.2), (0.95, 1.3)):
                line = ellipse(context.curves, k, share)[::stride]
                if not context.small:  # or it would be lost among rows of its own colour
                    yield Curve(line, "paper", width + 1.8, alpha=0.7, fleeting=fleeting)
                yield Curve(line, colour, width, dash, name=f"ellipse {share * 100:.0f}", fleeting=fleeting)


def true_ellipses(context: PlotContext) -> Iterator[Item]:
    if context.source and context.source.d == context.projection.prepared.data.d:
        shown = context.projection.show(context.source)
        yield Curve(broken([ellipse(shown, k, 0.95) for k in range(shown.k)]), "faint", 2.5, alpha=0.4, name="source")


def trails(context: PlotContext) -> Iterator[Item]:
    if context.small:
        return
    if context.em and context.em.trail is not None:
        for path, colour in zip(context.projection.locate(context.em.trail).swapaxes(0, 1), context.palette.colours):
            yield Curve(path, "paper", 3.2, alpha=0.7)
            yield Curve(path, colour, 1.5, name="trail")
            yield Points(path[:1], colour, 7, "ring")
    if context.kmeans and context.kmeans.centre_trail is not None:
        yield Curve(
            broken(list(context.projection.locate(context.kmeans.centre_trail).swapaxes(0, 1))), "ink", 1, (1, 2), 0.7
        )


def means(context: PlotContext) -> Iterator[Item]:
    if context.curves:
        yield Points(
            context.curves.means, context.palette.rgb.astype(np.uint8), 7 if context.small else 13, "mean", name="means"
        )
        if not context.small:
            for (x, y), name in zip(context.curves.means, context.palette.names):
                yield Annotation(x, y, name, side=(1.0, 1.0))


def centres(context: PlotContext) -> Iterator[Item]:
    if context.kmeans and context.kmeans.centres is not None:
        yield Points(
            context.projection.locate(context.kmeans.centres),
            "ink",
            7 if context.small else 12,
            "cross",
            name="centres",
        )


def circles(context: PlotContext) -> Iterator[Item]:
    if context.kmeans and context.kmeans.centres is not None:
        shown = context.as_mixture(context.kmeans.centres)
        yield Curve(broken([ellipse(shown, k, 0.95) for k in range(shown.k)]), "ink", 1.2, (1, 2), name="circles")
