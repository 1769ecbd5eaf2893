"""Finding the header among a table's first rows, under any titles and above any units."""

import re
from dataclasses import dataclass

import numpy as np

from gmm_studio.data.numbers import looks_like_text, looks_numeric
from gmm_studio.data.table import Array

HEAD_ROWS = 1_000
HEAD_CELLS = 30_000
_UNIT = re.compile(
    r"[(\[].*[)\]]|[^#\s]*[/%°µμ²³‰$€£¥][^#\s]*|[pnumcdkh]?(m|g|s|l|v|a|w|j|n|hz|pa|mol|bar|b|ev|cal|t|k|c|f)[23]?"
    r"|in|ft|lbs?|oz|min|sec|hr?|d|yr?|ppm|ppb|psi|rpm|bpm|mph|deg[cf]?|rad|px|a\.?u\.?|mmhg|iu|usd|eur|mag"
    r"|(unit|count|degree|year|month|week|day|hour|minute|second|gram|point|met(er|re))s?|inch(es)?|percent"
    r"|[厘毫千公]?[米克斤升秒]|岁|年|元",
    re.I,
)


@dataclass(frozen=True)
class Header:
    """Where a grid's headings and data begin."""

    row: int | None
    first: int  # the first row that belongs to the table's body
    has_units: bool = False


class Head:
    """Which of the first cells are filled, are numbers, are text."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.rows = rows
        self.filled, self.number, self.text = (
            np.array([[bool(test(cell)) for cell in row] for row in rows])
            for test in (str.strip, looks_numeric, looks_like_text)
        )
        used = np.flatnonzero(self.filled.any(1))
        self.top = int(used[0]) if len(used) else 0
        self.body = used[len(used) // 2 :][-max(24, len(used) // 8) :]
        self.numeric = self.number[self.body].sum(0) > self.text[self.body].sum(0)
        self.width = int((self.filled[self.body].sum(0) >= max(len(self.body) / 2, 1)).sum())

    def find(self) -> Header:
        if not self.numeric.any():
            return self.at(self.top)
        numbers = self.number[:, self.numeric].sum(1)
        words = self.text[:, self.numeric].sum(1)
        fill = self.filled.sum(1)
        data = (numbers > 0) & (words == 0) & (fill > self.width / 2)
        first = self._first_data(data, numbers, words, fill)
        above = [row for row in range(first) if words[row] and fill[row] >= max(self.width - 1, 1) * 0.6]
        above = [row for row in above if self.filled[row, self.numeric].sum() >= (self.numeric.sum() - 1) * 0.6]
        above = [row for row in above if not self.rows[row][0].startswith("sep=")]
        if self.width > 1:
            above = [row for row in above if fill[row] > 1 or (self.width == 2 and not self.filled[row, 0])]
        if not above:
            if self._numbered_names(first):
                return Header(first, first + 1)
            return Header(None, next(row for row in range(first + 1) if row == first or numbers[row] > words[row] == 0))
        row = above[0]
        for later in above[1:]:
            if self._better_header(later, row):
                row = later
        return self.at(row)

    def at(self, row: int) -> Header:
        return Header(row, row + 1, row + 2 < len(self.rows) and self._units(row + 1, row))

    def _better_header(self, later: int, row: int) -> bool:
        """Whether `row` is only a title above `later`, which might instead be units or a row of data with remarks."""
        cells = self.rows[later]
        fill = self.filled.sum(1)
        if self.number[later, self.numeric].any() or any(re.match(r"\s*[<>~≤≥]", cell) for cell in cells):
            return bool(fill[later] > fill[row] + 1)
        if self.number[row, self.numeric].any() or not fill[row:later].all():
            return bool(fill[later] >= fill[row] - 1)
        if self._units(later, row):
            return False
        if re.search(r"\d|(?i:\binf)|#", "".join(cells)) and fill[later] <= fill[row] and self.numeric.sum() == 1:
            return False
        if self.width == 1:
            return not re.fullmatch(r"[\w.]+", "".join(self.rows[row]).strip())
        if fill[later] != fill[row] or not self.text[later, self.numeric].all():
            return bool(fill[later] > fill[row])
        # A heading does not turn up again in a column whose values repeat.
        below = [[line[place] for line in self.rows[later + 1 :]] for place in range(len(cells))]
        strange = [
            cell not in rest
            for cell, rest, numeric in zip(cells, below, self.numeric)
            if not numeric and len(set(rest)) < len(rest) / 2
        ]
        return all(strange) and (bool(strange) or (self.numeric.sum() > 1 and len(set(cells)) >= fill[later]))

    def _first_data(self, data: Array, numbers: Array, words: Array, fill: Array) -> int:
        """The first row of data, passing over a block of settings such as `Gain, 4` that ends with a blank row."""
        first = int(data.argmax()) if data.any() else int(self.body[0])
        for row in range(first + 2, len(self.rows) // 2):
            if self.rows[row] in self.rows[:first]:
                break  # the header again: what came before it was data
            settings = (fill[:row] <= 2).all() and (self.text[:row, 0] == (fill[:row] > 0)).all()
            if settings and not fill[row - 1] and not numbers[row] and words[row] and fill[row] >= self.width:
                return row + 1 + int(data[row + 1 :].argmax())
        return first

    def _units(self, row: int, header: int) -> bool:
        cells = [cell.strip() for cell, text in zip(self.rows[row], self.text[row]) if text]
        if row != header + 1 or not cells or self.number[row, self.numeric].any():
            return False
        if self.filled[row].sum() > self.filled[header].sum() + 1:
            return False
        only_under_numbers = not self.text[row, ~self.numeric].any()
        if all(_UNIT.fullmatch(cell) for cell in cells):
            return (
                only_under_numbers or self.text[row, self.numeric].sum() > 1 or any(cell[0] in "([" for cell in cells)
            )
        named_all = (self.filled[header] >= self.filled[row]).all() and self.filled[header].sum() > self.filled[
            row
        ].sum()
        remark = any(re.search(r"^[<>~#]|\d{2}|(?i:^.?inf)", cell) for cell in cells)
        return bool(only_under_numbers and named_all and len(cells) > 1 and not remark)

    def _numbered_names(self, row: int) -> bool:
        """Columns named 0, 1, 2, or by year or wavelength, above values that are nothing like that."""
        cells = [cell.strip() for cell, number in zip(self.rows[row], self.number[row]) if number]
        if len(cells) < 2 or not all(cell.isascii() and cell.isdigit() for cell in cells):
            return False
        names = [int(cell) for cell in cells]
        steps = set(np.diff(names).tolist())
        regular = (
            len(steps) == 1 and min(steps) > 0 and (names[:2] == [0, 1] or 1900 < names[0] < 2100 or len(names) > 3)
        )
        below = [cell.strip() for line in self.rows[row + 1 :] for cell, on in zip(line, self.number[row]) if on]
        return regular and sum(cell.isdigit() and len(cell) == len(cells[0]) for cell in below) < len(below) / 4
