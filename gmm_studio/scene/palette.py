"""One colour for each group, and a marker and a dash that tell it apart without colour."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import tr
from gmm_studio.study.runs.groups import Groups, names_of

# The first seven are after Okabe and Ito's colour-blind-safe set, adjusted to show on white and on dark grey.
COLOURS = ("#1f7fc4", "#e68f00", "#009e73", "#cc6fa7", "#d5500e", "#56b4e9", "#b5a500", "#8566d1", "#9c6b4f", "#7f8c96")
GREYS = ("#1a1a1a", "#8c8c8c", "#555555", "#b0b0b0")
MARKERS = ("dot", "triangle", "square", "diamond", "wedge", "plus")
DASHES: tuple[tuple[float, ...], ...] = ((), (4, 2), (1, 1.5), (6, 2, 1, 2), (8, 3), (2, 3))
UNLABELLED = "#909090"
BACKGROUND = "#a3a3a3"
KMEANS_DASH = (4.0, 3.0)


@dataclass(frozen=True)
class Palette:
    """The groups' names and colours, and the background's after them if there is one."""

    names: tuple[str, ...]
    colours: tuple[str, ...]
    shapes: bool = False
    has_background: bool = False

    @staticmethod
    def of(groups: Groups, background: bool = False, shapes: bool = False, grey: bool = False) -> "Palette":
        names = names_of(groups)
        if grey:
            colours = [GREYS[place % len(GREYS)] for place in range(len(groups))]
        else:
            shades = (place if group.shade is None else group.shade for place, group in enumerate(groups))
            colours = [group.colour or COLOURS[shade % len(COLOURS)] for shade, group in zip(shades, groups)]
        if background:
            names.append(tr("Background"))
            colours.append(BACKGROUND)
        return Palette(tuple(names), tuple(colours), shapes or grey, background)

    def with_shares(self, shares: Array) -> "Palette":
        """For a legend that gives them."""
        pairs = zip(self.names, shares)
        return replace(
            self, names=tuple(name if math.isnan(share) else f"{name} ({share:.1%})" for name, share in pairs)
        )

    def _is_background(self, place: int) -> bool:
        return self.has_background and place == len(self.names) - 1

    def marker(self, place: int) -> str:
        if not self.shapes:
            return "dot"
        return "ring" if self._is_background(place) else MARKERS[place % len(MARKERS)]

    def dash(self, place: int) -> tuple[float, ...]:
        return DASHES[place % len(DASHES)] if self.shapes else ()

    @property
    def rgb(self) -> Array:
        """(colours, 3)."""
        return np.array([rgb(colour) for colour in self.colours])


def rgb(colour: str) -> Array:
    return np.array(list(bytes.fromhex(colour[1:])), float)
