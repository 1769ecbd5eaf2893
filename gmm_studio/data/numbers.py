"""From the text of a cell to the number that it means."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.table import MISSING, is_missing

LARGEST = 1e100  # squares of sums must stay finite
EVIDENCE_CELLS = 2_000
_CURRENCY = "[$€£¥￥₹₩₽元]|US[$D]|R\\$|EUR|GBP|CHF|CNY"
_GAP = "[ \u00a0\u202f\u2009'’]"
_WIDE = "０１２３４５６７８９．，＋"  # as Chinese keyboards type them
_NARROW = "0123456789.,+"
BELOW_MARKS = "<=|=<|[<≤≦＜]"
ABOVE_MARKS = ">=|=>|[>≥≧＞]"
_LIMIT_MARK = rf"^\s*(?:{BELOW_MARKS}|{ABOVE_MARKS})\s*"
RANGE = r"^\s*([-−]?[0-9][0-9.,]*)\s*(?:[-–—~～至]|to)\s*<?([-−]?[0-9][0-9.,]*)\s*$"
# Applied in turn, these leave digits, marks, a sign and an exponent. They suit both `re` and polars.
_TIDYING = [
    ('^="(.*)"$|^\'', "${1}"),
    ("[−–﹣－]", "-"),
    (f"\\s*(?:{_CURRENCY}|[%％])\\s*", ""),
    ("^\\((.+)\\)$", "-${1}"),
    ("^([0-9.,]+)-$", "-${1}"),
    ("^([-+]) ", "${1}"),
    ("([0-9])[dD]([-+][0-9]+)$", "${1}e${2}"),
]


def _pattern(decimal: str) -> str:
    point, group = ("\\.", ",") if decimal == "." else (",", "\\.")
    grouped = f"[1-9][0-9]{{0,2}}(?:(?:{group}|{_GAP})[0-9]{{3}})+|[1-9][0-9]?(?:{group}[0-9]{{2}})+{group}[0-9]{{3}}"
    return f"^[-+]?(?:(?:{grouped})(?:{point}[0-9]*)?|(?:[0-9]+(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][-+]?[0-9]+)?)$"


_PATTERNS = {mark: _pattern(mark) for mark in ".,"}
_EITHER = re.compile("|".join(_PATTERNS.values()))
REMEMBERED_CELLS = 30_000  # each guess at a file's layout asks about its first cells again
_DIGIT = re.compile(r"\d")


@lru_cache(maxsize=REMEMBERED_CELLS)
def looks_numeric(cell: str) -> bool:
    """A limit such as <0.5 counts."""
    cell = cell.strip()
    if _DIGIT.search(cell) and not _EITHER.match(cell):  # tidying is slow, and makes no digits
        cell = re.sub(_LIMIT_MARK, "", cell).translate(str.maketrans(_WIDE, _NARROW))
        for old, new in _TIDYING:
            cell = re.sub(old, new.replace("${", "\\g<").replace("}", ">"), cell)
    return bool(_EITHER.match(cell))


def looks_like_text(cell: str) -> bool:
    return cell.strip().lower() not in MISSING and not looks_numeric(cell)


def _tidied(text: pl.Series) -> pl.Series:
    tidy = pl.first().str.strip_chars().str.replace_many(list(_WIDE), list(_NARROW))
    for old, new in _TIDYING:
        tidy = tidy.str.replace_all(old, new)
    return text.to_frame().select(tidy).to_series()


@dataclass(frozen=True)
class Evidence:
    """How many cells make sense only with a decimal point, or only with a comma; and one that would with either."""

    point: int
    comma: int
    doubtful: str | None

    @property
    def mark(self) -> str | None:
        return None if self.point == self.comma == 0 else "." if self.point >= self.comma else ","


def evidence(text: pl.Series) -> Evidence:
    odd = text.filter(text.cast(pl.Float64, strict=False).is_null())
    cells = text.head(EVIDENCE_CELLS)
    if len(odd):  # a column of plain numbers needs no tidying, which is slow enough to matter with thousands
        cells = pl.concat([cells, odd.head(EVIDENCE_CELLS)])
        cells = _tidied(cells.str.replace(_LIMIT_MARK, "").str.replace(RANGE, "${2}")).drop_nulls()
    point, comma = (cells.str.contains(_PATTERNS[mark]) for mark in ".,")
    if len(odd) and (point | comma).sum() < (~is_missing(cells)).sum() / 2:
        return Evidence(0, 0, None)  # a column of text
    doubtful = cells.filter(point & comma & cells.str.contains("[.,]")).sort()
    with_comma = doubtful.filter(doubtful.str.contains(","))
    example = next(iter(with_comma if len(with_comma) else doubtful), None)
    return Evidence(int((point & ~comma).sum()), int((comma & ~point).sum()), example)


def to_numbers(text: pl.Series, decimal: str, real: Array | bool = False) -> tuple[Array, Array]:
    """The values, and the rows whose text is neither a number nor "missing". `real` cells were stored as numbers."""
    values = np.where(real | (decimal == "."), text.cast(pl.Float64, strict=False).to_numpy(), np.nan)
    rest = np.flatnonzero(~(np.abs(values) <= LARGEST))
    if not len(rest):
        return values, rest
    values[rest] = np.nan
    blank = np.zeros(len(values), bool)
    blank[rest] = is_missing(text.gather(rest)).to_numpy()
    rest = rest[~blank[rest]]
    rest_text = text.gather(rest)
    hopeful = rest[rest_text.str.contains("^[^a-zA-Z]*[0-9０-９]|^[A-Z$]{2,3} ?-?[0-9]").to_numpy()]
    if len(hopeful):
        written = text.gather(hopeful)
        tidy = _tidied(written)
        plain = tidy.str.replace_all(f"{_GAP}|{',' if decimal == '.' else '[.]'}", "").str.replace(",", ".")
        found = np.where(tidy.str.contains(_PATTERNS[decimal]), plain.cast(pl.Float64, strict=False), np.nan)
        values[hopeful] = np.where(np.abs(found) <= LARGEST, found, np.nan)
        _keep_one_scale(values, hopeful[written.str.contains("[%％]").to_numpy()])
    return values, np.flatnonzero(np.isnan(values) & ~blank)


def _keep_one_scale(values: Array, percents: Array) -> None:
    """12% beside 0.12 may or may not be the same amount, so the rarer spelling is reported, not guessed."""
    if len(percents):
        bare = np.setdiff1d(np.flatnonzero(np.nan_to_num(values)), percents)
        values[min(bare, percents, key=len)] = np.nan


def numeric_cells(text: pl.Series) -> pl.Series:
    return _tidied(text).str.contains(_EITHER.pattern).fill_null(False)
