"""Units of measurement, under a heading or after every number."""

import re
from collections import Counter
from collections.abc import Sequence

import polars as pl

from gmm_studio.data.table import MISSING, commonest

UNIT = re.compile(
    r"[(\[].*[)\]]|[^#\s]*[/%°µμ²³‰$€£¥][^#\s]*|[pnumcdkh]?(m|g|s|l|v|a|w|j|n|hz|pa|mol|bar|b|ev|cal|t|k|c|f)[23]?"
    r"|in|ft|lbs?|oz|min|sec|hr?|d|yr?|ppm|ppb|psi|rpm|bpm|mph|deg[cf]?|rad|px|a\.?u\.?|mmhg|iu|usd|eur|mag"
    r"|(unit|count|degree|year|month|week|day|hour|minute|second|gram|point|met(er|re))s?|inch(es)?|percent"
    r"|[厘毫千公]?[米克斤升秒]|岁|年|元",
    re.I,
)
_MEASURE = re.compile(r"\s*[<>≤≥]?\s*[-+−]?\d(?:[\d.,]*\d)?(?:[eE][-+]?\d+)?(\s*)((?:[^\W\d_]|°)[^\s,;]{0,11})\s*")
CELLS_FOR_A_UNIT = 200
MOST_UNITS = 8  # in one column


_PREFIXES = {"p": -12, "n": -9, "µ": -6, "μ": -6, "u": -6, "mc": -6, "m": -3, "c": -2, "d": -1, "": 0, "k": 3, "M": 6}
# Laboratories write the first few in any case. Of the others, m and M are different.
_METRIC = re.compile(r"(?i:(mc|[pnµμumcdk]?)(g|l|mol|eq))|([pnµμumcdkM]?)(m|M|s|Pa|V|A|W|J|Hz|Bq|I?U)|(ppm|ppb)")


def is_metric(unit: str) -> bool:
    return bool(_METRIC.fullmatch(unit))


def _metric(part: str) -> tuple[str, int]:
    """A unit without its prefix, and that prefix's power of ten."""
    if not (found := _METRIC.fullmatch(part)):
        return part, 0
    if found[5]:
        return "ppm", -3 * (part == "ppb")
    return (found[2].lower(), _PREFIXES[found[1].lower()]) if found[2] else (found[4], _PREFIXES[found[3]])


def power_between(unit: str, target: str) -> int | None:
    """The power of ten that turns a value in one unit into the other; None unless only their prefixes differ."""
    own, wanted = ([_metric(part.strip()) for part in written.split("/")] for written in (unit, target))
    if [base for base, _ in own] != [base for base, _ in wanted]:
        return None
    above, *below = (first - second for (_, first), (_, second) in zip(own, wanted))
    return above - sum(below)


def common_unit(cells: Sequence[str | None]) -> str:
    """The one that most of the filled cells end in, with any prefix; or "". Codes such as 12b or 3rd have none."""
    filled = [cell for cell in cells if cell and cell.strip().lower() not in MISSING]
    matches = filter(None, map(_MEASURE.fullmatch, filled))
    units = Counter(found[2] for found in matches if _is_unit(found[2], is_spaced=bool(found[1])))
    for unit, _ in units.most_common(1):
        if sum(count for other, count in units.items() if power_between(other, unit) is not None) > max(
            len(filled) / 2, 1
        ):
            return unit
    return ""


def _is_unit(word: str, is_spaced: bool) -> bool:
    return bool(UNIT.fullmatch(word)) and (is_spaced or len(word) > 1 or word in "gmshL°米克秒岁")


def number_in(cell: str, unit: str) -> str:
    """The cell without that unit, whatever its prefix."""
    found = _MEASURE.fullmatch(cell) if unit else None
    return cell[: found.start(1)].strip() if found and power_between(found[2], unit) is not None else cell.strip()


def without_unit(text: pl.Series) -> tuple[pl.Series, str, int | None]:
    """The numbers in their commonest unit, that unit, and the first row that had another prefix.

    Cells in any other unit stay text, and so are reported.
    """
    unit = common_unit(text.gather_every(max(len(text) // CELLS_FOR_A_UNIT, 1)).to_list())
    if not unit:
        return text, "", None
    written = text.str.extract(r"\d\s*([^\d\s.,][^\s]*)\s*$")
    example = None
    for other in commonest(written, MOST_UNITS):
        if (power := power_between(other, unit)) is not None:
            text = text.str.replace(rf"(\d)\s*{pl.escape_regex(other)}\s*$", f"${{1}}e{power}" if power else "${1}")
            example = (written == other).arg_true()[0] if power else example
    return text, unit, example
