"""Finding the header among a table's first rows, under any titles and above any units."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.intervals import side_of
from gmm_studio.data.numbers import looks_like_text, looks_numeric
from gmm_studio.data.units import UNIT, common_unit, number_in

HEAD_ROWS = 1_000
HEAD_CELLS = 30_000
MOST_SETTINGS = 40  # rows, that run into the header with no blank one between
MOST_DESCRIBING = 6  # rows between the header and the data
_COMMENT = re.compile(r"\s*(#|%\s|//)")
_FORMULA_ERROR = re.compile(r"\s*#([^\W\da-z]|[/_¡¿0])+[!?]\s*|\s*#(N/?[AVD]|##+)\s*")  # such as #DIV/0!
_NUMBERED = re.compile(r"(?i)\s*#\s*(?:col(?:umn)?\.?\s*)?(\d+)[\s:.)=-]+([^\s,;]+)")
_TAG = re.compile(
    r'(?i)\{".*\}|<\w{3,4}>|continuous|discrete|string|numeric|real|double|integer|(u?int|float)\d*|avg|smp'
)
_ROLE = re.compile(r"(?i)meta|class|ignore|weight|[mciw]")
_CORNER = re.compile(r"(?i)(sample|name|id|well|subject|specimen|wavelength|label|time|样品|样本)?[ _]?(id|name)?")


@dataclass(frozen=True)
class Header:
    """Where a grid's headings and data begin."""

    row: int | None
    first: int  # the first row that belongs to the table's body
    described: int = 0  # the body's first rows that are not data, but units, types or questions
    units: int | None = None  # which of those has the units
    names: tuple[str, ...] = ()  # if they are in a comment, and not in the row's own cells


def head_rows(cells: pl.DataFrame, budget: int = HEAD_CELLS) -> list[list[str]]:
    """The top left corner. A formula's error is a missing value, though it begins as a comment does."""
    corner = cells[:, :300]
    count = min(HEAD_ROWS, max(budget // max(corner.width, 1), 12))
    return [[_as_value(cell or "") for cell in row] for row in corner.head(count).iter_rows()]


def _as_value(cell: str) -> str:
    return "NA" if "#" in cell and _FORMULA_ERROR.fullmatch(cell) else cell


def _bare(rows: list[list[str]]) -> list[list[str]]:
    """Without the unit that a column has in every cell."""
    units = [common_unit(column[len(column) // 2 :][-24:]) for column in zip(*rows)]
    return [[number_in(cell, unit) for cell, unit in zip(row, units)] for row in rows]


class Head:
    """Which of the first cells are filled, are numbers, are text."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.rows = rows
        bare = _bare(rows)
        self.filled, self.number, self.text = (
            np.array([[bool(test(cell)) for cell in row] for row in bare])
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
        words = (self.text & ~self._recurring())[:, self.numeric].sum(1)
        fill = self.filled.sum(1)
        data = (numbers > 0) & (words == 0) & (fill > self.width / 2)
        first = self._first_data(data, numbers, words, fill)
        if commented := self._numbered_comments(first) or self._commented(first):
            return commented
        past_settings = int(np.flatnonzero(data[:first]).max(initial=0))
        above = [row for row in range(past_settings, first) if words[row] and fill[row] >= max(self.width - 1, 1) * 0.6]
        above = [row for row in above if not _COMMENT.match(self.rows[row][0]) or self._is_as_wide(row, first)]
        above = [row for row in above if self.filled[row, self.numeric].sum() >= (self.numeric.sum() - 1) * 0.6]
        above = [row for row in above if not self.rows[row][0].startswith("sep=")]
        if self.width > 1:
            above = [row for row in above if fill[row] > 1 or (self.width == 2 and not self.filled[row, 0])]
        if not above:
            if self._numbered_names(first) or self._unlike_values(first):
                return Header(first, first + 1)
            return Header(None, next(row for row in range(first + 1) if row == first or numbers[row] > words[row] == 0))
        if self._unlike_values(first) and fill[first] > fill[above].max():
            return Header(first, first + 1)
        if joined := self._in_two_rows(above, first):
            return joined
        row = above[0]
        for later in above[1:]:
            if self._better_header(later, row):
                row = later
        return self.at(row)

    def at(self, row: int) -> Header:
        described = 0
        units = None
        for later in range(row + 1, min(row + 1 + MOST_DESCRIBING, len(self.rows) - 1)):
            if self._describes(later, row):
                described = later - row
            elif units is None and self._units(later, row):
                described = later - row
                units = described - 1
            elif self.filled[later].any():
                break
        return Header(row, row + 1, described, units)

    def _recurring(self) -> Array:
        """Words beside numbers that other rows of data have in the same column. They are values, and not names."""
        found = np.zeros(self.text.shape, bool)
        has_numbers = self.number[:, self.numeric].any(1) & ~np.array(
            [bool(_COMMENT.match(row[0])) for row in self.rows]
        )
        for column in np.flatnonzero(self.numeric):
            rows = np.flatnonzero(self.text[:, column] & has_numbers)
            seen = Counter(line[column].strip() for line in {tuple(self.rows[row]) for row in rows})
            found[rows, column] = [seen[self.rows[row][column].strip()] > 1 for row in rows]
        return found

    def _in_two_rows(self, above: list[int], first: int) -> Header | None:
        """Objects over their measurements, where neither row alone tells the columns apart."""
        if above[-2:] != [first - 2, first - 1] or not self.text[first - 2 : first, self.numeric].all():
            return None
        upper, lower = ([cell.strip() for cell in self.rows[row]] for row in above[-2:])
        names = tuple(f"{above} {other}".strip() for above, other in zip(upper, lower))
        is_needed = max(len(set(upper)), len(set(lower))) < len(set(names)) and len(set(upper)) > 1
        is_about_the_upper = self._units(first - 1, first - 2) or self._describes(first - 1, first - 2)
        return Header(first - 1, first, names=names) if is_needed and not is_about_the_upper else None

    def _numbered_comments(self, first: int) -> Header | None:
        """A comment for each column, with its number and its name. One name may serve several columns in a row."""
        lines = {row: _NUMBERED.match(" ".join(self.rows[row])) for row in range(first)}
        names = {int(found[1]): found[2] for found in lines.values() if found}
        width = int(np.flatnonzero(self.filled[first:].any(0)).max()) + 1
        if len(names) < 2 or list(names) != sorted(names) or min(names) != 1 or not width / 2 <= max(names) <= width:
            return None
        spread = tuple(names[max(start for start in names if start <= place)] for place in range(1, width + 1))
        return Header(max(row for row, found in lines.items() if found), first, names=spread)

    def _is_as_wide(self, row: int, first: int) -> bool:
        return bool(self.filled[first].sum() <= self.filled[row].sum() <= self.filled[self.body].any(0).sum())

    def _commented(self, first: int) -> Header | None:
        """Names in the last comment before the data, as many as there are columns."""
        worded = [row for row in range(first) if re.search(r"\w", "".join(self.rows[row]))]
        if not worded or not re.match(r"\s*(#+|%\s|//)(?! ?of )", self.rows[worded[-1]][0]):
            return None
        width = int(np.flatnonzero(self.filled[first:].any(0)).max()) + 1
        cells = [cell.strip() for cell in self.rows[worded[-1]] if cell.strip()]
        if cells[0] == "#" and len(cells) == width:
            return None  # the heading of the rows' numbers
        line = re.sub(r"(?i)^\W+(\s*(columns?|fields)\s*:)?", "", "\t".join(cells)).strip()
        for names in (line.split("\t"), re.split(r"\s*[,;|]\s*", line), line.split()):
            if len(names) == width and not all(map(looks_numeric, names)) and (width > 1 or re.fullmatch(r"\w+", line)):
                return Header(worded[-1], first, names=tuple(names))
        return None

    def _is_tags(self, row: int) -> bool:
        """Types, or a survey's import tags."""
        cells = [cell.strip() for cell, numeric in zip(self.rows[row], self.numeric) if numeric]
        tagged = [cell for cell in cells if _TAG.fullmatch(cell)]
        return len(tagged) > len(cells) / 2 and not self.number[row, self.numeric].any()

    def _describes(self, row: int, header: int) -> bool:
        """Whether it says more about the columns that `header` names."""
        cells = [cell.strip() for cell in self.rows[row] if cell.strip()]
        if not cells or self.number[row, self.numeric].any():
            return False
        if self._is_tags(row) or (row > header + 1 and all(map(_ROLE.fullmatch, cells))):
            return True
        names = [cell.strip() for cell in self.rows[header] if cell.strip()]
        if len(set(names)) < max(len(names), len(cells), 2) or not self.text[row, self.numeric].all():
            return False
        wordy = [cell for cell in cells if len(re.findall(r"[^\W\d]{2,}", cell)) > 2 or cell.endswith("?")]
        is_wordy = len(wordy) >= max(len(cells) / 2, 2)
        is_before_import_tags = any(cell.startswith('{"') for line in self.rows[row + 1 : row + 3] for cell in line)
        return is_before_import_tags or (is_wordy and not any(" " in name for name in names))

    def _unlike_values(self, row: int) -> bool:
        """Names such as 450 and 600: in order, and each far from all the values under it."""
        columns = np.flatnonzero(self.numeric & self.number[row])
        below = [line for line in range(row + 1, len(self.rows)) if self.filled[line].any()]
        is_labelled = bool(self.text[row].any() or not self.filled[row, 0])
        if len(below) < 4 or len(columns) < 2 - is_labelled:
            return False
        cells = pl.Series([self.rows[line][column] for line in [row, *below] for column in columns])
        values = cells.str.strip_chars().str.replace(",", ".").cast(pl.Float64, strict=False).to_numpy()
        names, *rest = values.reshape(-1, len(columns))
        if not np.isfinite(names).all() or np.isinf(rest).any() or np.isnan(rest).all():
            return False
        low, high = np.fmin.reduce(rest), np.fmax.reduce(rest)
        is_far = (names > 2 * high - low) | (names < 2 * low - high)
        is_rounder = not (names % 1).any() and np.mean(np.round(rest) != rest, where=~np.isnan(rest)) > 0.7
        is_ordered = len(set(np.sign(np.diff(names)))) <= 1 and np.diff(names).all()
        if _CORNER.fullmatch(self.rows[row][0].strip()) and is_labelled:
            return bool(is_far.all() or (is_rounder and ((names < low) | (names > high)).any()))
        return bool(is_far.all() and is_ordered and len(names) > 1 and (is_rounder or len(names) > 4))

    def _better_header(self, later: int, row: int) -> bool:
        """Whether `row` is only a title above `later`, which might instead be units or a row of data with remarks."""
        if self._describes(later, row):
            return False
        cells = self.rows[later]
        fill = self.filled.sum(1)
        if self.number[later, self.numeric].any() or any(re.match(r"\s*[<>~≤≥]", cell) for cell in cells):
            return bool(fill[later] > fill[row] + 1)
        is_double_spaced = not fill[row + 1 :: 2].any()
        if self.number[row, self.numeric].any() or not fill[row : later : 1 + is_double_spaced].all():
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
        """The first row of data, passing over a block of settings such as `Gain, 4`."""
        first = int(data.argmax()) if data.any() else int(self.body[0])
        while first + 2 < len(self.rows) // 2 and self._are_names(first - 1) and self._are_names(first + 1):
            first += 2  # one row of values between two rows of names is a setting
        for row in range(first + 1, len(self.rows) // 2):
            if self.rows[row] in self.rows[:first]:
                break  # the header again: what came before it was data
            is_narrow = fill[:row].max() <= max(2, min(self.width - 1, 3))  # a name, a value and perhaps a unit
            if not is_narrow or not (self.text[:row, 0] == (fill[:row] > 0)).all():
                break
            is_like_names = not numbers[row] and words[row] and fill[row] >= self.width
            if is_like_names and (not fill[row - 1] or self._ends_settings(row, first)):
                return row + 1 + int(data[row + 1 :].argmax())
        return first

    def _are_names(self, row: int) -> bool:
        """Whether each of several columns of numbers has a word of its own, which none has again."""
        words = {cell.strip() for cell, is_word in zip(self.rows[row], self.text[row] & self.numeric) if is_word}
        is_again = any(words <= {cell.strip() for cell in line} for line in self.rows[row + 1 :])
        return row >= 0 and len(words) == self.numeric.sum() > 1 and not is_again and not any(map(side_of, words))

    def _ends_settings(self, row: int, first: int) -> bool:
        """Whether a row of words is the header, and not a named row of data that has a remark for its value."""
        fill = self.filled.sum(1)
        words = {cell.strip() for cell, text in zip(self.rows[row], self.text[row] & self.numeric) if text}
        if row > MOST_SETTINGS or words & {cell.strip() for line in self.rows[row + 1 :] for cell in line}:
            return False
        above, below = (
            {re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", line[0])) for line in lines}
            for lines in (self.rows[first : row + 1], self.rows[row + 1 :])
        )
        return bool(fill[row] > fill[:row].max() or first == self.top or not above & below)

    def _units(self, row: int, header: int) -> bool:
        cells = [cell.strip() for cell, text in zip(self.rows[row], self.text[row]) if text]
        is_next = all(not self.filled[line].any() or self._is_tags(line) for line in range(header + 1, row))
        if not is_next or not cells or self.number[row, self.numeric].any():
            return False
        if self.filled[row].sum() > self.filled[header].sum() + 1:
            return False
        only_under_numbers = not self.text[row, ~self.numeric].any()
        if all(UNIT.fullmatch(cell) for cell in cells):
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
