"""The rectangular tables that a sheet holds, under and beside one another."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.header import HEAD_CELLS, Head, head_rows
from gmm_studio.data.numbers import looks_like_text, looks_numeric
from gmm_studio.data.table import is_missing
from gmm_studio.work import Work

FEWEST_ROWS = 3  # of numbers, in a table
MOST_PIECES = 300
_LIKE_A_NUMBER = r"^\s*[<>≤≥~]?=?\s*[-+−(]?[$€£¥]?\s?[.,]?[0-9]"


@dataclass(frozen=True)
class Area:
    """Rows and columns of a sheet, from 0. The bottom and the right lie just outside it."""

    top: int
    bottom: int
    left: int
    right: int

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def meets(self, other: "Area") -> bool:
        rows = self.top < other.bottom and other.top < self.bottom
        return rows and self.left < other.right and other.left < self.right

    def joined(self, other: "Area") -> "Area":
        rows = min(self.top, other.top), max(self.bottom, other.bottom)
        return Area(*rows, min(self.left, other.left), max(self.right, other.right))


class Piece:
    """An area, and what its first rows show. Its own rows and columns count from its corner."""

    def __init__(self, cells: pl.DataFrame, filled: Array, area: Area, budget: int) -> None:
        self.area = area
        self.filled = filled[area.slices]
        self.head = Head(head_rows(cells[area.slices], budget))
        self.header = self.head.find()
        self.numeric = set(np.flatnonzero(self.head.numeric).tolist())
        self.first_column = cells[area.slices].to_series(0)[self.header.first :]

    @cached_property
    def rows(self) -> int:
        """With something in a column of numbers."""
        return int(self.filled[self.header.first :, sorted(self.numeric)].any(1).sum())

    @cached_property
    def width(self) -> int:
        """Up to the last column that the rows of data use."""
        return int(np.flatnonzero(self.filled[self.header.first :].any(0)).max(initial=0)) + 1

    @property
    def headings(self) -> list[str]:
        return [] if self.header.row is None else [cell.strip() for cell in self.head.rows[self.header.row]]

    @property
    def has_titles(self) -> bool:
        return bool(self.filled[: self.header.row or 0].any())

    @property
    def is_settings(self) -> bool:
        """A short list of names, each with one value."""
        is_listing = self.filled.sum(1).max() == 2 and len(self.numeric) == 1 and min(self.numeric) > 0
        return bool(is_listing and self.rows <= 30 and (not self.headings or not self._has_sound_header))

    @property
    def _has_sound_header(self) -> bool:
        below = self.head.text[self.header.first :, min(self.numeric)]
        return bool(below.sum() <= len(below) / 5)


class Cutter:
    """Cuts at blank rows and columns, and joins again what is plainly one table."""

    def __init__(self, cells: pl.DataFrame, filled: Array) -> None:
        self.cells = cells
        self.filled = filled
        self.count = 0

    def piece(self, area: Area) -> Piece:
        self.count += 1
        return Piece(self.cells, self.filled, area, HEAD_CELLS if self.count < 20 else HEAD_CELLS // 20)

    def cut(self, area: Area, depth: int = 0) -> Work[list[Piece]]:
        found = []
        for piece in (yield from self._down(area)):
            sides = self._across(piece) if depth < 2 else []
            if len(sides) < 2:
                found.append(piece)
                continue
            for side in sides:
                found += yield from self.cut(side, depth + 1)
        return found

    def _breaks(self, area: Area) -> list[int]:
        """The rows that follow a blank one, and are unlike the row before it."""
        used = area.top + np.flatnonzero(self.filled[area.slices].any(1))
        gaps = np.flatnonzero(np.diff(used) > 1)
        if not len(gaps):
            return []
        (numbers, words, width), (next_numbers, next_words, next_width) = (
            self._looks(rows, area) for rows in (used[gaps], used[gaps + 1])
        )
        clashes = (numbers & next_words) | (words & next_numbers)
        goes_on = (numbers & next_numbers).any(1) & ~clashes.any(1) & (width == next_width)
        return used[gaps + 1][~goes_on][:MOST_PIECES].tolist()

    def _looks(self, rows: Array, area: Area) -> tuple[Array, Array, Array]:
        """Which cells of these rows are like numbers and like words, and how far each row reaches."""
        columns = self.cells[:, area.slices[1]][rows]
        numbers = np.column_stack([text.str.contains(_LIKE_A_NUMBER).fill_null(False) for text in columns])
        words = ~numbers & ~np.column_stack([is_missing(text) for text in columns])
        return numbers, words, self.filled[rows, area.slices[1]][:, ::-1].argmax(1)

    def _down(self, area: Area) -> Work[list[Piece]]:
        pieces: list[Piece] = []
        areas: list[Area] = []
        top = area.top
        for bottom in [*sorted({*self._breaks(area), *titles_within(self.cells, self.filled, area)}), area.bottom]:
            piece = self.piece(replace(area, top=top, bottom=bottom))
            yield None
            if not piece.rows:
                continue  # titles, which go with what follows
            top = bottom
            last = max((place for place, piece in enumerate(pieces) if piece.headings), default=len(pieces) - 1)
            if pieces and _continues(pieces[last], piece):
                areas[last:] = [areas[last].joined(piece.area)]
                del pieces[last + 1 :]
            else:
                pieces.append(piece)
                areas.append(piece.area)
        return [piece if piece.area == whole else self.piece(whole) for piece, whole in zip(pieces, areas)]

    def _across(self, piece: Piece) -> list[Area]:
        area = piece.area
        body = piece.filled[piece.header.row or 0 :]
        used = np.flatnonzero(body.any(0))
        starts = [0, *used[1:][np.diff(used) > 1].tolist(), body.shape[1]]
        if not 2 < len(starts) <= MOST_PIECES:
            return []
        sides = [
            self.piece(self._trimmed(replace(area, left=area.left + low, right=area.left + high)))
            for low, high in pairwise(starts)
        ]
        areas = [sides[0].area]
        last = sides[0]
        for side in sides[1:]:
            if _goes_beside(last, side):
                areas[-1] = areas[-1].joined(side.area)
            else:
                areas.append(side.area)
            last = side if side.rows else last
        return areas

    def _trimmed(self, area: Area) -> Area:
        rows, columns = (np.flatnonzero(self.filled[area.slices].any(axis)).tolist() for axis in (1, 0))
        return Area(area.top + rows[0], area.top + rows[-1] + 1, area.left + columns[0], area.left + columns[-1] + 1)


def titles_within(cells: pl.DataFrame, filled: Array, area: Area) -> list[int]:
    """The rows of titles that stand, with no blank row, between rows of numbers and another header."""
    part = cells[area.slices]
    fill = filled[area.slices].sum(1, dtype=np.int16)
    lone = 1 + np.flatnonzero((fill[:-3] > 1) & (fill[1:-2] == 1) & (fill[2:-1] > 1))[:MOST_PIECES]

    def has_numbers(row: int) -> bool:
        return any(looks_numeric(cell or "") for cell in part.row(row))

    titles = [row for row in lone.tolist() if [*map(has_numbers, range(row - 1, row + 3))] == [1, 0, 0, 1]]
    return [area.top + row for row in (*titles, *_above_the_same_header(part))]


def _above_the_same_header(part: pl.DataFrame) -> list[int]:
    head = Head(head_rows(part, HEAD_CELLS // 10))
    if (header := head.find().row) is None or not head.numeric.any():
        return []
    columns = np.flatnonzero(head.numeric).tolist()
    again = (part.to_series(columns[-1]) == head.rows[header][columns[-1]]).arg_true()
    return [
        row - 1
        for row in again.filter(again > header + 2).head(MOST_PIECES)
        if part.row(row) == part.row(header)
        and any(part.row(row - 1))
        and not any(looks_numeric(part.item(row - 1, column) or "") for column in columns)
    ]


def _continues(table: Piece, piece: Piece) -> bool:
    """Whether only a blank row, and perhaps the header again, stands between rows of one table."""
    if not table.numeric & piece.numeric:
        return False
    if not piece.headings:
        is_narrow = piece.width < table.width and (piece.is_settings or piece.rows >= FEWEST_ROWS)
        is_ragged = table.width > table.head.width or not table.filled[table.filled.any(1)][-1, table.width - 1]
        return piece.width <= max(table.width, len(table.headings)) and (is_ragged or not is_narrow)
    if piece.has_titles or (piece.numeric, piece.width) != (table.numeric, table.width):
        return False
    if piece.headings == table.headings:
        return _has_new_names(table, piece)
    words = {piece.headings[column] for column in piece.numeric if looks_like_text(piece.headings[column])}
    return len(words) < 2 and piece.rows != table.rows  # that was no header, but a row with a remark in it


def _has_new_names(table: Piece, piece: Piece) -> bool:
    names = pl.concat([table.first_column, piece.first_column]).str.strip_chars().drop_nulls()
    names = names.filter(names != "")
    return bool(names.is_unique().all()) and not names.str.contains(r"^-?\d*[.,]\d+$").any()


def _goes_beside(table: Piece, side: Piece) -> bool:
    """Whether the blank column between them is only for looks."""
    if not table.rows or not side.rows:
        return True
    if (set(table.headings) & set(side.headings)) - {""}:
        return False
    if table.area.top + table.header.first != side.area.top + side.header.first:
        return False
    fewer, more = sorted([table.rows, side.rows])
    return fewer >= 0.8 * more or (table.width == side.width == 1 and fewer >= FEWEST_ROWS)


def tables_in(cells: pl.DataFrame, filled: Array) -> Work[list[tuple[Area, int]]]:
    """Each with its titles and its count of rows, in reading order. Lists of settings and summaries are not tables."""
    pieces = yield from Cutter(cells, filled).cut(Area(0, len(cells), 0, cells.width))
    tables = [piece for piece in pieces if piece.rows >= FEWEST_ROWS]
    real = [piece for piece in tables if not piece.is_settings]
    largest = max((piece.rows for piece in real), default=0)
    return [(piece.area, piece.rows) for piece in tables if piece in real or piece.rows > largest]
