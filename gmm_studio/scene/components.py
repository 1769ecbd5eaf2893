"""Components and K-Means centres on a plane: ellipses, means and trails."""

import math
from collections.abc import Iterator

import numpy as np

from gmm_studio.mixture.model import Array, Mixture
from gmm_studio.scene.primitives import Curve, Item, Label, Points, broken
from gmm_studio.scene.stage import Stage

_CIRCLE = np.stack([np.cos(np.linspace(0, 2 * np.pi, 97)), np.sin(np.linspace(0, 2 * np.pi, 97))], 1)


def radius(share: float) -> float:
    """The Mahalanobis radius that holds this share of a normal distribution on a plane."""
    return math.sqrt(-2 * math.log(1 - share))


def ellipse(mixture: Mixture, k: int, share: float) -> Array:
    return mixture.means[k] + radius(share) * _CIRCLE @ np.linalg.cholesky(mixture.covariances[k]).T


def ellipses(stage: Stage) -> Iterator[Item]:
    if stage.curves:
        fleeting = not stage.exact and stage.curves.k > 3  # a few ellipses cost too little to spare
        stride = (4 if stage.small else 2) if fleeting else 1
        for k, colour in enumerate(stage.palette.colours):
            dash = stage.palette.dash(k)
            for share, width in ((0.95, 1.3),) if stage.small else ((0.5, 2.2), (0.95, 1.3)):
                line = ellipse(stage.curves, k, share)[::stride]
                if not stage.small:  # or it would be lost among rows of its own colour
                    yield Curve(line, "paper", width + 1.8, alpha=0.7, fleeting=fleeting)
                yield Curve(line, colour, width, dash, name=f"ellipse {share * 100:.0f}", fleeting=fleeting)


def true_ellipses(stage: Stage) -> Iterator[Item]:
    if stage.source and stage.source.d == stage.plane.prepared.data.d:
        shown = stage.plane.show(stage.source)
        yield Curve(broken([ellipse(shown, k, 0.95) for k in range(shown.k)]), "faint", 2.5, alpha=0.4, name="source")


def trails(stage: Stage) -> Iterator[Item]:
    if stage.small:
        return
    if stage.em and stage.em.trail is not None:
        for path, colour in zip(stage.plane.locate(stage.em.trail).swapaxes(0, 1), stage.palette.colours):
            yield Curve(path, "paper", 3.2, alpha=0.7)
            yield Curve(path, colour, 1.5, name="trail")
            yield Points(path[:1], colour, 7, "ring")
    if stage.kmeans and stage.kmeans.centre_trail is not None:
        yield Curve(broken(list(stage.plane.locate(stage.kmeans.centre_trail).swapaxes(0, 1))), "ink", 1, (1, 2), 0.7)


def means(stage: Stage) -> Iterator[Item]:
    if stage.curves:
        yield Points(
            stage.curves.means, stage.palette.rgb.astype(np.uint8), 7 if stage.small else 13, "mean", name="means"
        )
        if not stage.small:
            for (x, y), name in zip(stage.curves.means, stage.palette.names):
                yield Label(x, y, name, side=(1.0, 1.0))


def centres(stage: Stage) -> Iterator[Item]:
    if stage.kmeans and stage.kmeans.centres is not None:
        yield Points(stage.plane.locate(stage.kmeans.centres), "ink", 7 if stage.small else 12, "cross", name="centres")


def circles(stage: Stage) -> Iterator[Item]:
    if stage.kmeans and stage.kmeans.centres is not None:
        shown = stage.as_mixture(stage.kmeans.centres)
        yield Curve(broken([ellipse(shown, k, 0.95) for k in range(shown.k)]), "ink", 1.2, (1, 2), name="circles")
