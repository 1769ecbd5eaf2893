"""Values that are not ordinary measurements: piles, codes for missing, and directions that wrap round."""

import math
import re
from collections.abc import Iterator

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import Message, percent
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
_CODE = re.compile(r"-?(9{2,}(\.9+)?|9{2,}[78]|8{3,}|7{3,}|3276[78]|65535)|-[19]")
_CIRCLES = {  # each full turn, with the names that hint at it; degrees need none
    360.0: re.compile(""),
    24.0: re.compile(r"(?i)hour|time|clock|(^|[\W_])(h|hr|zt|ct)($|[\W_])|时"),
    2 * math.pi: re.compile(r"(?i)rad|angle|phase|theta|direction|角"),
}


def value_notices(data: Observations, columns: tuple[str, ...], choice: Choice) -> Iterator[Notice]:
    if choice.weights:  # they say nothing of how often a value was written down
        return
    rows = data.thinned(JUDGED_CELLS)
    by_code: dict[float, list[int]] = {}
    others = []
    for column, name in enumerate(columns):
        exact = ~np.isnan(rows.recorded[column]) & ~rows.is_interval[column]
        distinct, places = np.unique(rows.recorded[column, exact], return_inverse=True)
        times = np.bincount(places, rows.row_counts[exact])
        piles = _piles(times)
        codes = [end for end in {0, len(distinct) - 1} if _is_code(distinct, times, end, end in piles)]
        for end in codes:
            by_code.setdefault(float(distinct[end]), []).append(column)
        for place in sorted(set(piles) - set(codes)):
            side = {0: "lower_limits", len(distinct) - 1: "upper_limits"}.get(place)
            others.append(_pile(data, column, name, float(distinct[place]), side, choice.rules))
        if len(distinct) and all(wrap[0] != name for wrap in choice.rules.wraps):
            others += _circle(distinct, times, name, choice.rules)
    for code, own in by_code.items():
        yield _code(data, own, [columns[column] for column in own], code, choice.rules)
    yield from others


def _share_of(data: Observations, columns: list[int], value: float) -> str:
    cells = data.recorded[columns]
    own = (cells == value) & ~data.is_interval[columns]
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


def _is_code(distinct: Array, times: Array, end: int, is_pile: bool) -> bool:
    """Whether the least or the greatest value is a usual code, and stands clear of all the rest."""
    if len(distinct) < 5 or not _CODE.fullmatch(text := f"{distinct[end]:.12g}"):
        return False
    rest = np.delete(distinct, end)
    gap = np.abs(rest - distinct[end]).min()
    if distinct[end] < 0 <= rest.min() and (is_pile or gap > 3 * np.median(np.diff(rest))) and times[end] >= 3:
        return is_pile or distinct[end] < -1 or gap > np.ptp(rest) / 4
    is_unmistakable = len(text) >= 3
    return bool(gap > np.ptp(rest) / 2 and (times[end] >= 3 or is_unmistakable))


def _fix(text: Message, rules: CellRules, field: str, *entries: tuple[object, ...]) -> Fix:
    return Fix(text, choice={"rules": rules.plus(field, *entries)})


def _pile(data: Observations, column: int, name: str, value: float, side: str | None, rules: CellRules) -> Notice:
    message = Message(
        "{share} of {name} is exactly {value:.12g}. No bell fits such a pile, so say what it means.",
        name=name,
        value=value,
        share=_share_of(data, [column], value),
    )
    fixes = (
        _fix(Message("A group"), rules, "apart", (name, value)),
        _fix(Message("Missing"), rules, "missing_in", (name, value)),
    )
    return Notice("pile", message, (_fix(Message("A limit"), rules, side, (name, value)), *fixes) if side else fixes)


def _code(data: Observations, columns: list[int], names: list[str], code: float, rules: CellRules) -> Notice:
    message = Message(
        "{share} of the cells of {name} hold {value:.12g}, which looks like a code for a missing value.",
        name=", ".join(names),
        value=code,
        share=_share_of(data, columns, code),
    )
    entries = [(name, code) for name in names]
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
