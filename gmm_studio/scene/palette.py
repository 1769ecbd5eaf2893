"""One colour for each component, and a marker and a dash that tell it apart without colour."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gmm_studio.mixture.model import Array
from gmm_studio.study.run import Group

# The first seven are after Okabe and Ito's colour-blind-safe set, adjusted to show on white and on dark grey.
COLOURS = ("#1f7fc4", "#e68f00", "#009e73", "#cc6fa7", "#d5500e", "#56b4e9", "#b5a500", "#8566d1", "#9c6b4f", "#7f8c96")
GREYS = ("#1a1a1a", "#8c8c8c", "#555555", "#b0b0b0")
MARKERS = ("dot", "triangle", "square", "diamond", "wedge", "plus")
DASHES: tuple[tuple[float, ...], ...] = ((), (4, 2), (1, 1.5), (6, 2, 1, 2), (8, 3), (2, 3))
UNLABELLED = "#909090"
KMEANS_DASH = (4.0, 3.0)


@dataclass(frozen=True)
class Palette:
    names: tuple[str, ...]
    colours: tuple[str, ...]
    shapes: bool = False

    @staticmethod
    def of(groups: Sequence[Group], shapes: bool = False, grey: bool = False) -> "Palette":
        names = tuple(group.name or str(k + 1) for k, group in enumerate(groups))
        colours = (
            GREYS[k % len(GREYS)] if grey else g.colour or COLOURS[k % len(COLOURS)] for k, g in enumerate(groups)
        )
        return Palette(names, tuple(colours), shapes or grey)

    def marker(self, k: int) -> str:
        return MARKERS[k % len(MARKERS)] if self.shapes else "dot"

    def dash(self, k: int) -> tuple[float, ...]:
        return DASHES[k % len(DASHES)] if self.shapes else ()

    @property
    def rgb(self) -> Array:
        return np.array([rgb(colour) for colour in self.colours])


def rgb(colour: str) -> Array:
    return np.array(list(bytes.fromhex(colour[1:])), float)
