"""A small picture of each covariance family."""

import numpy as np

from gmm_studio.mixture.families import Family
from gmm_studio.mixture.model import Mixture
from gmm_studio.scene.axes import Axis
from gmm_studio.scene.palette import COLOURS
from gmm_studio.scene.plot.ellipses import ellipse
from gmm_studio.scene.primitives import Curve, Fill, Item, Scene, pairs


def family_picture(family: Family, d: int) -> Scene:
    """Two components that differ in just what the family lets vary."""
    volume, shape, orientation = tuple(family.code)
    sizes = {"E": (0.24, 0.24), "V": (0.28, 0.16)}[volume]
    stretches = {"I": (1, 1), "E": (1.4, 1.4), "V": (1.12, 1.75)}[shape]
    angles = {"I": (0, np.pi / 2 * (shape == "V")), "E": (0.7, 0.7), "V": (0.7, -0.8)}[orientation]
    items: list[Item] = []
    for centre, size, stretch, angle, colour in zip((-0.95, 1.0), sizes, stretches, angles, COLOURS):
        turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * (
            size * stretch,
            size / stretch,
        )
        line = ellipse(Mixture(np.ones(1), np.array([[centre, 0]]), (turn @ turn.T)[None]), 0, 0.95)
        if d == 1:
            z = np.linspace(-3, 3, 40)
            line = pairs(centre + z * size * 1.3, 0.27 / size * np.exp(-z * z / 2) - 0.8)
        items += [Fill(line, colour, 0.3), Curve(line, colour, 1.2)]
    return Scene(Axis("", -2.1, 2.1, bare=True), Axis("", -1.05, 1.05, bare=True), tuple(items))
