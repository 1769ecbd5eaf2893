"""A small picture of each covariance family."""

import numpy as np

from gmm_studio.mixture import Family, GroupedMixture, Mixture, Rule
from gmm_studio.scene.axes import Axis
from gmm_studio.scene.palette import COLOURS
from gmm_studio.scene.primitives import Curve, Fill, Item, Scene, pairs

SIZES = {Rule.EQUAL: (0.24, 0.24), Rule.VARIES: (0.28, 0.16)}
STRETCHES = {Rule.IDENTITY: (1, 1), Rule.EQUAL: (1.4, 1.4), Rule.VARIES: (1.12, 1.75)}


def family_picture(family: Family, d: int) -> Scene:
    """Two components that differ in just what the family lets vary."""
    if family.is_upright:
        angles = 0.0, np.pi / 2 if family.own_shape else 0.0
    else:
        angles = 0.7, -0.8 if family.own_tilt else 0.7
    items: list[Item] = []
    for centre, size, stretch, angle, colour in zip(
        (-0.95, 1.0), SIZES[family.volume], STRETCHES[family.shape], angles, COLOURS
    ):
        if d == 1:
            z = np.linspace(-3, 3, 40)
            line = pairs(centre + z * size * 1.3, 0.27 / size * np.exp(-z * z / 2) - 0.8)
        else:
            turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
            axes = turn * (size * stretch, size / stretch)
            component = Mixture(np.ones(1), np.array([[centre, 0]]), (axes @ axes.T)[None])
            line = GroupedMixture.of(component).ellipse(0, 0.95)
        items += [Fill(line, colour, 0.3), Curve(line, colour, 1.2)]
    return Scene(Axis("", -2.1, 2.1, bare=True), Axis("", -1.05, 1.05, bare=True), tuple(items))
