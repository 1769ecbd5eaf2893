"""The background: one more class, with an even density, for rows that belong to no group."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array
from gmm_studio.mixture.columns import ColumnStats
from gmm_studio.mixture.observations import Block, Observations
from gmm_studio.mixture.parameters import Batch, Mixture, Named
from gmm_studio.mixture.strays import Piece, Strays
from gmm_studio.mixture.terms.term import EMPTY, Rows, Scored, Scorer, Statistics, Term, no_statistics
from gmm_studio.mixture.transforms import Transform

LAST_CLASS = slice(-1, None)


class Background(Named, Term):
    """log p(x | stray). Its parameters are Strays, and its weight is among the shares."""

    key = "strays"
    is_by_component = False

    def array_of(self, parameters: Strays) -> Array:
        return parameters.blend

    def with_array(self, parameters: Strays, array: Array) -> Strays:
        return Strays(parameters.box, parameters.transforms, array)

    def in_columns(self, parameters: Strays, columns: Array | Sequence[int]) -> Strays:
        return parameters.marginal(columns)

    def projected(self, parameters: Strays, basis: Array, origin: Array) -> Strays:
        """Only roughly: they fill an upright box evenly."""
        box = parameters.box
        middle = basis @ (box.mean(0) - origin)
        reach = np.linalg.norm(basis * (box[1] - box[0]), axis=1) / 2
        return Strays.even(np.stack([middle - reach, middle + reach]), parameters.blend.shape[:-2])

    def on_scales(self, parameters: Strays, old: Sequence[Transform], new: Sequence[Transform], stretch: Array) -> Any:
        return parameters.on_scales(old, new)

    def moves(self, before: Batch, after: Batch) -> list[Array]:
        return [(after[self].blend - before[self].blend) * after.background[:, None, None]]

    def scorer(self, batch: Batch, data: Observations, part: Block) -> Scorer:
        strays = batch[self]
        if strays.is_even and data.complete and data.bounds is None:
            same_for_all = Scored(LAST_CLASS, -np.log(strays.box[1] - strays.box[0]).sum(), no_statistics)
            return lambda _: same_for_all
        blend = strays.blend.swapaxes(0, 1)  # (D, S, 4)
        key = strays.box.tobytes(), strays.transforms

        def score(block: Block) -> Scored:
            if key not in block.kept:
                bounds = None if data.bounds is None else data.fitted_bounds[..., block.places]
                block.kept[key] = strays.pieces(data.values[:, block.places], bounds)
            pieces = block.kept[key]
            cells = blend @ pieces  # (D, S, B)

            def statistics(responsibilities: Array) -> Statistics:
                return {"piece_sizes": (blend * (responsibilities[:, -1] / cells @ pieces.mT)).swapaxes(0, 1)}

            return Scored(LAST_CLASS, np.log(cells).sum(0)[:, None], statistics)

        return score

    def updated(self, batch: Batch, statistics: Statistics, columns: ColumnStats) -> Batch:
        if "piece_sizes" not in statistics:
            return batch
        strays = batch[self]
        sizes = statistics["piece_sizes"] + EMPTY * strays.blend  # (S, D, 4)
        inside = sizes[..., : Piece.BELOW]
        past = sizes[..., Piece.BELOW :]
        # A few strays cannot choose a scale for each column, so the columns that have one choose together.
        on_scales = inside[:, [bool(transform) or not any(strays.transforms) for transform in strays.transforms]].sum(1)
        # A group that lies past a limit looks just like strays there, so no more may lie past it than inside.
        size = inside.sum(-1, keepdims=True)
        pooled = np.concatenate([size, (size + past) / 2, sizes.sum(-1, keepdims=True) / 3], -1).max(-1, keepdims=True)
        inside = pooled * (on_scales / on_scales.sum(-1, keepdims=True))[:, None]
        blend = np.concatenate([inside, np.minimum(past, pooled)], -1)
        return batch.with_parameters(strays=replace(strays, blend=blend / blend.sum(-1, keepdims=True)))

    def free_parameters(self, k: int, classes: int, d: int) -> int:
        """Its box and its blend go uncharged. The search for a model asks more of a background instead."""
        return 0

    def draw(self, mixture: Mixture, rows: Rows, rng: Generator) -> Rows:
        own = rows.source == mixture.k
        rows.values[:, own] = mixture[self].draw(own.sum(), rng)
        return rows

    def describe(self, mixture: Mixture) -> dict[str, Any]:
        strays = mixture[self]
        described = {"box": strays.box.tolist()}
        return described if strays.is_even else described | {"blend": strays.blend.tolist()}
