"""Units of measurement, under a heading or after every number."""

import re
from collections import Counter
from collections.abc import Sequence

import polars as pl

from gmm_studio.data.table import MISSING

UNIT = re.compile(
    r"[(\[].*[)\]]|[^#\s]*[/%°µμ²³‰$€£¥][^#\s]*|[pnumcdkh]?(m|g|s|l|v|a|w|j|n|hz|pa|mol|bar|b|ev|cal|t|k|c|f)[23]?"
    r"|in|ft|lbs?|oz|min|sec|hr?|d|yr?|ppm|ppb|psi|rpm|bpm|mph|deg[cf]?|rad|px|a\.?u\.?|mmhg|iu|usd|eur|mag"
    r"|(unit|count|degree|year|month|week|day|hour|minute|second|gram|point|met(er|re))s?|inch(es)?|percent"
    r"|[厘毫千公]?[米克斤升秒]|岁|年|元",
    re.I,
)
_MEASURE = re.compile(r"\s*[<>≤≥]?\s*[-+−]?\d(?:[\d.,]*\d)?(?:[eE][-+]?\d+)?(\s*)((?:[^\W\d_]|°)[^\s,;]{0,11})\s*")
JUDGED_CELLS = 200


def common_unit(cells: Sequence[str | None]) -> str:
    """The one that most of the filled cells end in, or "". Codes such as 12b or 3rd have none."""
    filled = [cell for cell in cells if cell and cell.strip().lower() not in MISSING]
    matches = filter(None, map(_MEASURE.fullmatch, filled))
    units = Counter(found[2] for found in matches if _is_unit(found[2], is_spaced=bool(found[1])))
    return next((unit for unit, count in units.most_common(1) if count > max(len(filled) / 2, 1)), "")


def _is_unit(word: str, is_spaced: bool) -> bool:
    return bool(UNIT.fullmatch(word)) and (is_spaced or len(word) > 1 or word in "gmshL°米克秒岁")


def without_unit(text: pl.Series) -> tuple[pl.Series, str]:
    """Cells in any other unit stay text, and so are reported."""
    unit = common_unit(text.gather_every(max(len(text) // JUDGED_CELLS, 1)).to_list())
    return (text.str.replace(rf"(\d)\s*{pl.escape_regex(unit)}\s*$", "${1}") if unit else text), unit
