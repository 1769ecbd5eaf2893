"""A table: every cell as the text that was saved, and beside it the numbers that the text means."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.messages import UserError

MISSING = [
    *("", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "-nan", "nat", "null", "none", "nil", "missing"),
    *("-", "--", "---", "–", "—", ".", "?", "*", "\\n", "k.a.", "#nv", "无", "缺失", "(blank)"),
]
MOST_LISTED_WORDS = 12
MOST_RESPELT = 1_000  # levels; a column with more holds names
_WHOLE = re.compile(r"-?\d+\.0")  # as a column of floats writes it
_CASE_MATTERS = re.compile(r"(?:(.)\1)+|[^fmny]")  # genotypes such as Aa and AaBb, and alleles


class Kind(StrEnum):
    """What a column seems to hold."""

    NUMBER = "number"  # a measurement
    TEXT = "text"
    DATE = "date"
    ID = "id"
    CLASSES = "classes"
    CLASS_END = "class end"  # the upper limits of another column's classes
    ANSWER = "codes"  # numbers that stand for categories
    POSITION = "position"
    ERROR = "error"  # of another column
    WEIGHT = "weight"  # of its row, in a survey


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file; None leaves the choice to the reader. Header row 0 means that there is none."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    stack: tuple[str, ...] = ()  # columns to put under one another, once the table is read
    block: int | None = None  # which of the sheet's tables, from 1
    uncompensated: bool = False  # an FCS file's spillover matrix is not applied
    as_written: bool = False  # no two spellings are one level, and no columns are stacked unasked


class AmbiguousFile(UserError):
    """The file can be read in two ways, and only the user knows which. `options` names those that settle it."""

    def __init__(self, template: str, /, *options: str, **arguments: object) -> None:
        super().__init__(template, **arguments)
        self.options = options


@dataclass(frozen=True)
class TextCells:
    """Text cells in a column of numbers."""

    count: int
    example: str
    row: int


@dataclass(frozen=True, eq=False)
class Column:
    """A column's name and numbers, and what the list of columns says about it."""

    name: str  # unique and never empty, unlike the heading
    heading: str
    kind: Kind
    values: Array | None  # NaN where there is no number
    missing: int
    text_cells: TextCells | None = None
    unit: str = ""
    histogram: tuple[int, ...] = ()
    bounds: Array | None = None  # (2, N): the ends of the cells that are intervals, for which `values` stand in
    class_gap: float | None = None  # of classes: 0 if they touch, or the gap between them that was closed
    hidden: bool = False  # in its workbook
    reason: str = ""  # for its kind, as a key of `kinds.REASONS`
    partner: str = ""  # the column that the reason speaks of
    example: int | None = None  # a row whose cell, such as 1:40, is not plainly its number
    codes: tuple[float, ...] = ()  # those that the file's own labels call missing
    words: tuple[tuple[str, str], ...] = ()  # those that seem to stand for a value past a limit, each with its side


@dataclass(frozen=True, eq=False)
class Table:
    """Every row under the header, whether it is data or not. Only `data` looks inside its two polars frames."""

    name: str
    columns: tuple[Column, ...]
    cells: pl.DataFrame  # text, one column for each of `columns`
    is_data: Array  # False for blank rows, units, totals and footnotes
    first_row: int = 1  # the number that a spreadsheet gives to row 0
    reading: ReadOptions = ReadOptions()  # what the reader used
    asked: ReadOptions = ReadOptions()  # what the user chose
    path: Path | None = None
    source: Path | str | None = None  # what to read again with other options: the file, or the pasted text
    sample: str | None = None
    sheets: tuple[str, ...] = ()
    left_aside: dict[str, int] = field(default_factory=dict)  # rows that are not data, by kind
    typed: pl.DataFrame | None = None  # a Parquet file's own columns, to write back as they were
    fingerprint: str = ""  # of the file's bytes, to tell whether it has changed since
    found: dict[str, int] = field(default_factory=dict)  # counts of what else the sheet had: tables, plates and so on

    @property
    def rows(self) -> int:
        return len(self.is_data)

    @property
    def is_users_own(self) -> bool:
        """Whether it was read from a file or pasted, and is not a sample or made in the program."""
        return not self.sample and (self.path is not None or self.reading.encoding is not None)

    @cached_property
    def data_rows(self) -> int:
        return int(self.is_data.sum())

    @cached_property
    def _places(self) -> dict[str, int]:
        return {column.name: place for place, column in enumerate(self.columns)}

    @cached_property
    def _levels(self) -> dict[tuple[str, bool], tuple[list[str], Array]]:
        return {}

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def place(self, name: str) -> int:
        if name not in self:
            names = ", ".join(list(self._places)[:20])
            raise UserError(
                "{table} has no column called {name}. Its columns are: {names}.",
                table=self.name,
                name=name,
                names=names,
            )
        return self._places[name]

    def column(self, name: str) -> Column:
        return self.columns[self.place(name)]

    def with_columns(self, changed: Iterable[Column]) -> "Table":
        """With these in place of the ones that have their names."""
        by_name = {column.name: column for column in changed}
        return replace(self, columns=tuple(by_name.get(column.name, column) for column in self.columns))

    def numbers(self, name: str) -> Array:
        values = self.column(name).values
        if values is None:
            raise UserError("The column {name} does not hold numbers.", name=name)
        return values

    def text(self, name: str) -> pl.Series:
        return self.cells.to_series(self.place(name))

    def cell(self, name: str, row: int) -> str:
        if not self.cells.width:  # from `numbers_table`
            return f"{self.numbers(name)[row]:.12g}"
        return self.cells.item(row, self.place(name)) or ""

    def cells_of(self, name: str, start: int, count: int) -> list[str | None]:
        return self.text(name).slice(start, count).to_list()

    def filled_among(self, name: str, rows: Array) -> Array:
        """Those of the rows whose cell is neither empty nor a word for "missing"."""
        return rows[~is_missing(self.text(name).gather(rows)).to_numpy()]

    def words_in(self, name: str) -> dict[str, int]:
        """The commonest texts in a column of numbers, with their counts."""
        cells = self.text(name).filter(pl.Series(np.isnan(self.numbers(name)) & self.is_data))
        return commonest(cells, MOST_LISTED_WORDS)

    def commonest_in(self, name: str, most: int) -> dict[str, int]:
        return commonest(self.text(name).filter(pl.Series(self.is_data)), most)

    def has_word(self, name: str, word: str) -> Array:
        """(rows)."""
        return (self.text(name).str.strip_chars() == word).fill_null(False).to_numpy() & self.is_data

    def count_different(self, name: str, first_rows: int) -> int:
        return self.text(name).head(first_rows).n_unique()

    def has_unique_rows(self, names: Sequence[str]) -> bool:
        cells = self.cells[:, [*map(self.place, names)]].filter(pl.Series(self.is_data))
        return not cells.is_duplicated().any()

    def text_order(self, name: str, descending: bool) -> Array:
        """The rows sorted by their text, with empty cells last."""
        order = self.text(name).replace("", None).arg_sort(descending=descending, nulls_last=True)
        return order.to_numpy().astype(np.int64)

    @property
    def longest_cell(self) -> int:
        return max(int(text.str.len_chars().max() or 0) for text in self.cells)  # type: ignore[arg-type]

    def levels(self, name: str) -> tuple[list[str], Array]:
        """The column's different values in order, and each row's place among them: −1 where it has none."""
        if not (respelt := self.respelt(name)):
            written, codes = self.written_levels(name)
            are_whole = all(map(_WHOLE.fullmatch, written))
            return [level.removesuffix(".0") for level in written] if are_whole else written, codes
        if (name, True) not in self._levels:
            written, codes = self.written_levels(name)
            levels = [level for level in written if level not in respelt]
            places = np.array([*(levels.index(respelt.get(level, level)) for level in written), -1], np.int32)
            self._levels[name, True] = levels, places[codes]
        return self._levels[name, True]

    def written_levels(self, name: str) -> tuple[list[str], Array]:
        """As `levels`, with every spelling apart."""
        if (name, False) not in self._levels:
            text = self.text(name).str.strip_chars()
            found = text.filter(pl.Series(self.is_data)).unique().drop_nulls()
            # These are ordinary names for a group, though not for a number. Na is sodium beside other elements.
            names = ["none", "nil", "无"]
            is_sodium = (found == "Na") & found.is_in(["K", "Ca", "Mg", "Cl"]).any()
            found = found.filter(~is_missing(found) | found.str.to_lowercase().is_in(names) | is_sodium)
            found = pl.DataFrame({"n": found.cast(pl.Float64, strict=False), "t": found}).sort("n", "t")["t"]
            codes = text.cast(pl.Enum(found), strict=False).to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
            self._levels[name, False] = found.to_list(), np.where(self.is_data, codes, -1)
        return self._levels[name, False]

    def respelt(self, name: str) -> dict[str, str]:
        """Each rarer spelling of a level, such as BISCOE, with its commonest one."""
        written, codes = self.written_levels(name)
        if self.asked.as_written or len(written) > MOST_RESPELT or len({*map(folded, written)}) == len(written):
            return {}
        usual: dict[str, str] = {}
        for place in np.argsort(-np.bincount(codes + 1)[1:], kind="stable"):
            usual.setdefault(folded(written[place]), written[place])
        return {level: usual[folded(level)] for level in written if usual[folded(level)] != level}

    def level_of(self, name: str, value: str) -> int:
        """The place among the column's levels of a value in any of its spellings."""
        levels = self.levels(name)[0]
        level = self.respelt(name).get(value, value)
        level = level if level in levels else level.removesuffix(".0")
        if level not in levels:
            raise UserError("No row has {value} in the column {name}.", value=value, name=name)
        return levels.index(level)

    def as_written(self) -> "Table":
        return replace(self, asked=replace(self.asked, as_written=True))


def folded(level: str) -> str:
    """The same for spellings that differ only in capitals, in spaces, in how an accent is encoded, or as 1 and 1.0."""
    composed = " ".join(unicodedata.normalize("NFC", level).split())
    composed = composed.removesuffix(".0") if _WHOLE.fullmatch(composed) else composed
    return composed if _CASE_MATTERS.fullmatch(composed.casefold()) else composed.casefold()


def commonest(text: pl.Series, most: int) -> dict[str, int]:
    cells = text.str.strip_chars().replace("", None).drop_nulls().alias("cell")
    return dict(cells.value_counts().sort("count", "cell", descending=[True, False]).head(most).iter_rows())


def is_missing(text: pl.Series) -> pl.Series:
    return text.str.strip_chars().str.to_lowercase().is_in(MISSING).fill_null(True)


def empty_table(name: str, headings: Sequence[str]) -> Table:
    columns = tuple(Column(heading, heading, Kind.NUMBER, np.zeros(0), 0) for heading in headings)
    cells = pl.DataFrame(schema={f"c{place}": pl.String for place in range(len(columns))})
    return Table(name, columns, cells, np.zeros(0, bool))


def numbers_table(name: str, columns: Mapping[str, Array]) -> Table:
    """With no text, so that it is made at once, and without polars' threads, which do not survive a fork."""
    made = tuple(Column(key, key, Kind.NUMBER, values, 0) for key, values in columns.items())
    return Table(name, made, pl.DataFrame(), np.ones(len(next(iter(columns.values()))), bool))


def matching_rows(old: Table, rows: Array, new: Table) -> Array:
    """For each of the old rows, the new row with the same cells in the columns that both have; −1 if there is none.

    Of several equal rows, the second old one matches the second new one, and so on.
    """
    if not len(rows):
        return rows
    names = [column.name for column in old.columns if column.name in new]
    keys = [f"c{place}" for place in range(len(names))]

    def keyed(table: Table, row: str) -> pl.DataFrame:
        cells = pl.DataFrame(
            [table.text(name).fill_null("").str.strip_chars().alias(key) for name, key in zip(names, keys)]
        )
        return cells.with_row_index(row).with_columns(copy=pl.int_range(pl.len()).over(keys))

    found = keyed(old, "old")[rows].join(keyed(new, "new"), on=[*keys, "copy"], how="left").sort("old")
    return found["new"].cast(pl.Int64).fill_null(-1).to_numpy()
