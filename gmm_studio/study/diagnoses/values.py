"""Values that are not ordinary measurements: piles, codes for missing, and directions that wrap round."""

import math
import re
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import Message, mark, percent
from gmm_studio.mixture import Observations
from gmm_studio.study.notice import Fix, Notice
from gmm_studio.study.recipe.cells import CellRules
from gmm_studio.study.recipe.choice import Choice

JUDGED_CELLS = 100_000
LEAST_PILE = 0.02  # of a column's cells
LEAST_PILE_CELLS = 8
LEAST_OTHER_VALUES = 8  # a column with fewer is a score, in which any value may be common
TOWERS = 4  # times the count of any ordinary value
MOST_PILES = 3
ARCS = 36
# Of each arc to each other. It is never 0, so the least crowded arc is the middle of an empty stretch.
_NEARNESS = np.exp(12 * np.cos(2 * np.pi / ARCS * np.subtract.outer(np.arange(ARCS), np.arange(ARCS))))
_CODE = re.compile(r"-?(9{2,}(\.9+)?|9{2,}[4-8]|8{3,}|7{3,}|6{3,}|3276[78]|65535)|-[19]")
# These are ordinary values too, so they count only far from a short scale of whole numbers, or beside another code.
_SHORT_CODE = re.compile(r"-?([7-9]|55|66|77|88|9[5-8])|-[2-6]")
LONGEST_SCALE = 11  # values, as from 0 to 10
MOST_CODES = 6
_CIRCLES = {  # each full turn, with the names that hint at it; degrees need none
    360.0: re.compile(""),
    24.0: re.compile(r"(?i)hour|time|clock|(^|[\W_])(h|hr|zt|ct)($|[\W_])|时"),
    2 * math.pi: re.compile(r"(?i)rad|angle|phase|theta|direction|角"),
}


def value_notices(data: Observations, columns: tuple[str, ...], choice: Choice) -> Iterator[Notice]:
    if choice.weights:  # they say nothing of how often a value was written down
        return
    rows = data.thinned(JUDGED_CELLS)
    by_codes: dict[tuple[float, ...], list[int]] = {}
    others = []
    for column, name in enumerate(columns):
        exact = ~np.isnan(rows.recorded[column]) & ~rows.is_interval[column]
        distinct, places = np.unique(rows.recorded[column, exact], return_inverse=True)
        times = np.bincount(places, rows.row_counts[exact])
        piles = _piles(times)
        codes = _codes(distinct, times, piles)
        if codes:
            by_codes.setdefault(tuple(distinct[codes].tolist()), []).append(column)
        for place in sorted(set(piles) - set(codes)):
            side = {0: "lower_limits", len(distinct) - 1: "upper_limits"}.get(place)
            others.append(_pile(data, column, name, float(distinct[place]), side, choice.rules))
        if len(distinct) and all(wrap[0] != name for wrap in choice.rules.wraps):
            others += _circle(distinct, times, name, choice.rules)
    if by_codes:
        yield _code_notice(data, columns, by_codes, choice.rules)
    yield from others


def _share_of(data: Observations, columns: list[int], values: list[float]) -> str:
    cells = data.recorded[columns]
    own = np.isin(cells, values) & ~data.is_interval[columns]
    return percent(float((own @ data.row_counts).sum() / (~np.isnan(cells) @ data.row_counts).sum()))


def _towers_over(count: float, other: float) -> bool:
    return count > TOWERS * other + 3 * math.sqrt(TOWERS * other)


def _piles(times: Array) -> list[int]:
    """The places of values that are far more common than any other, or at an end than their neighbours."""
    if len(times) <= LEAST_OTHER_VALUES + MOST_PILES:
        return []
    order = np.argsort(-times, kind="stable")
    count = max((n for n in range(1, MOST_PILES + 1) if _towers_over(*times[order[n - 1 : n + 1]])), default=0)
    found = set(order[:count].tolist())
    for end, neighbours in ((0, times[1:6]), (len(times) - 1, times[-6:-1])):
        if _towers_over(times[end], neighbours.max()):
            found.add(end)
    return [place for place in found if times[place] >= max(LEAST_PILE_CELLS, LEAST_PILE * times.sum())]


def _codes(distinct: Array, times: Array, piles: list[int]) -> list[int]:
    """The places of the usual codes for missing that stand together at either end, clear of all the other values."""
    found: list[int] = []
    for order in (np.arange(len(distinct)), np.arange(len(distinct))[::-1]):
        texts = [f"{value:.12g}" for value in distinct[order[:MOST_CODES]]]
        run = len(list(takewhile(lambda text: _CODE.fullmatch(text) or _SHORT_CODE.fullmatch(text), texts)))
        tried = (order[:count] for count in range(min(run, len(distinct) - 2), 0, -1))
        found += next((own.tolist() for own in tried if _stand_clear(distinct, times, own, piles)), [])
    return sorted(set(found))


def _stand_clear(distinct: Array, times: Array, places: Array, piles: list[int]) -> bool:
    codes = distinct[places]
    rest = np.delete(distinct, places)
    texts = [f"{code:.12g}" for code in codes]
    gap = np.abs(rest - codes[-1]).min()
    is_common = times[places].sum() >= 3
    is_scale = len(rest) <= LONGEST_SCALE and (np.diff(rest) == 1).all() and times.sum() >= 5 * len(distinct)
    if not is_scale and (len(rest) < 4 or (len(codes) == 1 and not _CODE.fullmatch(texts[0]))):
        return False
    if codes.max() < 0 <= rest.min() and is_common:
        is_pile = places[0] in piles
        has_hole = np.diff([*codes, rest[0]]).max() > (1 if is_scale else 3) * np.median(np.diff(rest))
        return bool(is_pile or (has_hole and (is_scale or codes[0] < -1 or gap > np.ptp(rest) / 4)))
    is_unmistakable = all(len(text) >= 3 for text in texts)
    is_far = gap > np.ptp(rest) / (2 if len(codes) == 1 else 4) and gap > 2 * is_scale
    return bool(is_far and (is_common or is_unmistakable))


def _fix(text: Message, rules: CellRules, field: str, *entries: tuple[object, ...]) -> Fix:
    return Fix(text, choice={"rules": rules.plus(field, *entries)})


def _pile(data: Observations, column: int, name: str, value: float, side: str | None, rules: CellRules) -> Notice:
    message = Message(
        "{share} of {name} is exactly {value:.12g}. No smooth curve fits such a pile, so say what it means.",
        name=name,
        value=value,
        share=_share_of(data, [column], [value]),
    )
    fixes = (
        _fix(Message("A group"), rules, "apart", (name, value)),
        _fix(Message("Missing"), rules, "missing_in", (name, value)),
    )
    return Notice("pile", message, (_fix(Message("A limit"), rules, side, (name, value)), *fixes) if side else fixes)


def _code_notice(
    data: Observations, columns: tuple[str, ...], by_codes: dict[tuple[float, ...], list[int]], rules: CellRules
) -> Notice:
    places = sorted(column for own in by_codes.values() for column in own)
    codes = sorted({code for own in by_codes for code in own})
    entries = [(columns[column], code) for own, holders in by_codes.items() for column in holders for code in own]
    one = mark("{share} of the cells of {name} hold {value}, which looks like a code for a missing value.")
    several = mark("{share} of the cells of {name} hold {value}, which look like codes for missing values.")
    message = Message(
        several if len(codes) > 1 else one,
        name=", ".join(columns[column] for column in places),
        value=", ".join(f"{code:.12g}" for code in codes),
        share=_share_of(data, places, codes),
    )
    return Notice("missing_code", message, (_fix(Message("It means missing"), rules, "missing_in", *entries),))


def _circle(distinct: Array, times: Array, name: str, rules: CellRules) -> Iterator[Notice]:
    """Where the rows crowd up to both ends of a full turn, and are far fewer somewhere between."""
    for turn, hint in _CIRCLES.items():
        start = 0 if distinct[0] >= 0 else -turn / 2
        along = (distinct - start) / turn
        if not (hint.search(name) and 0 <= along[0] < 0.05 and 0.95 < along[-1] <= 1):
            continue
        arcs = np.bincount(np.minimum(along * ARCS, ARCS - 1).astype(int), times, ARCS)
        first = arcs[:3].sum()
        last = arcs[-3:].sum()
        emptiest = (_NEARNESS @ arcs).argmin()
        fewest = np.roll(arcs, 3 - emptiest)[:6].sum()  # over as many arcs as the two ends have
        meets = min(first, last) >= max(3, max(first, last) / 6)
        if meets and first + last > 2 * fewest + 3 * math.sqrt(fewest) + 0.02 * times.sum():
            cut = float(f"{start + (emptiest + 0.5) / ARCS * turn:.3g}")
            message = Message(
                "{name} seems to wrap round after {turn:.3g}, which cuts a group in two. Cutting the circle at "
                "{cut:g}, its emptiest place, adds a full turn to the values below that.",
                name=name,
                turn=turn,
                cut=cut,
            )
            yield Notice("circular", message, (_fix(Message("Cut it there"), rules, "wraps", (name, turn, cut)),))
