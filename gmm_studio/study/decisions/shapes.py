"""What a fitted column's values show as a whole: piles, the steps of a dilution series, or a circle."""

import math
import re
from collections.abc import Iterator

import numpy as np

from gmm_studio.data.intervals import Tally, ratio_of
from gmm_studio.data.kinds import words_of
from gmm_studio.data.table import Column, Table
from gmm_studio.messages import Message, percent
from gmm_studio.study.decisions.cells import MATTERS, starts_at
from gmm_studio.study.decisions.decision import (
    Decision,
    Reading,
    Standing,
    as_a_group,
    as_missing,
    as_past_a_limit,
    ruling,
)
from gmm_studio.study.recipe.choice import Choice

ROWS_PER_STEP = 3
INTENSITY = 1_000  # where every other value is above this, and they span decades, 0 is no amount
IMPOSSIBLE = 3.5  # SDs from 0 to the mean of the other values
SELDOM = 0.1  # of the cells
FEWEST_ZEROS = 3
SUBSTITUTED = 1.3, 2.1  # a value under a limit is often written as that limit over √2 or over 2
FIRST_DILUTIONS = 1, 10, 20, 50, 100
ARCS = 36
# Of each arc to each other. It is never 0, so the least crowded arc is the middle of an empty stretch.
_NEARNESS = np.exp(12 * np.cos(2 * np.pi / ARCS * np.subtract.outer(np.arange(ARCS), np.arange(ARCS))))
_ANGLE = r"deg|°|direction|\bdir\b|angle|bearing|azimuth|aspect|heading|orientation|phase|hue|theta|角|风向"
_CIRCLES = {  # each full turn, with the names that bear it out
    360.0: re.compile(_ANGLE),
    24.0: re.compile(r"\b(hour|hr|zt|ct|hod|tod)\b|clock|of day|(onset|peak|bed|wake|arrival|start|local) ?time|时"),
    2 * math.pi: re.compile(rf"\brad|{_ANGLE}"),
}
_SIGNAL = re.compile(r"(?i)intens|lfq|ibaq|area|abund|signal|peak|强度")
_DOSE = re.compile(r"(?i)dos(e|age)|conc|剂量|浓度")
_TITRE = re.compile(r"(?i:tit(re|er)|dilution|neutrali|滴度|效价)|(?<![A-Za-z])(HA?I|PRNT|V?NT|MN|IFA|MAT)(?![A-Za-z])")
_INHIBITORY = re.compile(r"(?i:(^|[\W_])(mic|mbc)\d*($|[\W_])|inhibitory|抑菌)|MIC")


def shape_decisions(table: Table, column: Column, tally: Tally, is_alone: bool) -> list[Decision]:
    """From its exact values in the rows that are used. `is_alone` if no other column is fitted with it."""
    if len(tally.values) < 2:
        return []
    if series := _dilutions(table, column, tally):
        return [series]
    if circle := list(_circle(column.name, tally)):
        return circle
    piles = tally.piles
    if 0 not in piles and _is_no_reading(column.name, tally):
        piles = [0.0, *piles]
    return [_pile(column.name, tally, value, is_alone) for value in piles]


def _is_no_reading(name: str, tally: Tally) -> bool:
    """Whether 0 is, as a blood pressure of 0 is, or an intensity of 0 among millions."""
    rest = tally.without([0])
    if tally.values[0] != 0 or tally.times[0] < FEWEST_ZEROS or len(rest.values) < 20:
        return False
    mean = np.average(rest.values, weights=rest.times)
    spread = np.sqrt(np.average((rest.values - mean) ** 2, weights=rest.times))
    is_impossible = mean > IMPOSSIBLE * spread and rest.values[0] > spread and tally.share_of([0]) < SELDOM
    return bool(is_impossible or _are_intensities(name, rest))


def _are_intensities(name: str, rest: Tally) -> bool:
    """Sums of money are as large and as spread, and can truly be 0, but are seldom in the millions."""
    span_decades = rest.values[0] > INTENSITY and rest.values[-1] > 100 * rest.values[0]
    return bool(span_decades and (_SIGNAL.search(name) or np.median(rest.values) > INTENSITY**2))


def _pile(name: str, tally: Tally, value: float, is_alone: bool) -> Decision:
    rest = tally.without([value])
    share = tally.share_of([value])
    words = {"name": name, "value": value, "share": percent(share)}
    side = "below" if value < rest.values[0] else "above" if value > rest.values[-1] else ""
    group, missing = as_a_group(name, value), as_missing(name, [value])
    limit = as_past_a_limit(name, side, value)

    def decision(evidence: Message, standing: Standing, *readings: Reading) -> Decision:
        return Decision(
            "pile", name, evidence, readings, lambda own: own.rules.speaks_of(name, value), standing, f"{value:.12g}"
        )

    is_commonest_count = tally.are_whole and side == "below" and value in (0, 1) and rest.values[0] <= value + 2
    if not side or is_commonest_count:
        evidence = Message("{share} of {name} is exactly {value:.12g}. No smooth curve fits such a pile.", **words)
        return decision(evidence, Standing.NOTED, group, missing)
    apart = Message("{share} of {name} is exactly {value:.12g}, apart from all its other values.", **words)
    may_be_a_group = is_alone and value in tally.piles and not _are_intensities(name, rest)
    if value == 0 and _is_no_reading(name, tally) and not may_be_a_group:
        return decision(apart, Standing.SETTLED, missing, group)
    if starts_at(rest, value) if side == "below" else starts_at(Tally(-rest.values[::-1], rest.times[::-1]), -value):
        evidence = Message("The values of {name} run to a pile at {value:.12g} ({share}), and stop there.", **words)
        if value == 0:  # no rain is a true amount, and a signal that was cut off at 0 is not
            standing = Standing.DOUBTFUL if is_alone and share >= MATTERS else Standing.NOTED
            return decision(evidence, standing, group, limit)
        is_a_true_top = side == "above" and (value in (1, 100) or share > 0.5) and not is_alone
        return decision(evidence, Standing.NOTED if is_a_true_top else Standing.SETTLED, limit, group, missing)
    if value > 0 and SUBSTITUTED[0] < rest.values[0] / value < SUBSTITUTED[1] and _starts_abruptly(rest):
        return decision(apart, Standing.SETTLED, as_past_a_limit(name, side, float(rest.values[0])), group, missing)
    # Among several columns, setting its rows apart would leave their other values unfitted.
    return decision(apart, Standing.SETTLED if is_alone else Standing.NOTED, group, missing, limit)


def _starts_abruptly(tally: Tally) -> bool:
    """Whether the lowest values are as crowded as the next, where those of a tail would be far sparser."""
    running = tally.times.cumsum() / tally.times.sum()
    least, first, second = tally.values[np.searchsorted(running, [0, 0.1, 0.2])]
    return bool(first - least < 1.7 * (second - first))


def _dilutions(table: Table, column: Column, tally: Tally) -> Decision | None:
    """A titre is the last dilution that reacted, so the truth lies above it. An MIC's lies below."""
    name = column.name
    steps = tally.without([0])
    if tally.values[0] < 0 or len(steps.values) > tally.times.sum() / ROWS_PER_STEP:
        return None
    is_named = bool(_TITRE.search(name) or _INHIBITORY.search(name))
    is_a_design = _DOSE.search(name) or np.ptp(steps.times) <= 1  # such values were set, and are exact
    is_dressed = column.bounds is not None or column.example is not None  # as <10 and 1:40 are
    if not (ratio := ratio_of(steps.values)) or (is_a_design and not is_named and not is_dressed):
        return None
    are_plain_powers = not ((np.log(steps.values) / np.log(ratio)).round(6) % 1).any()
    passes_a_round_dilution = any(
        not (np.log(steps.values[0] / dilution) / np.log(ratio)).round(6) % 1 for dilution in FIRST_DILUTIONS
    )
    if not (is_named or is_dressed or passes_a_round_dilution or steps.values[0] < 1):
        return None
    standing = Standing.SETTLED
    if are_plain_powers and not is_named and not is_dressed:  # as ploidy, cells and sizes of memory are
        if steps.values[0] <= ratio:
            return None
        standing = Standing.DOUBTFUL
    reach = 1 / ratio if _INHIBITORY.search(name) or steps.values[0] < 1 else float(ratio)
    top = steps.values[-1]
    low, high = sorted([top, top * reach])
    evidence = Message("The values of {name} rise {ratio}-fold, as a dilution series does.", name=name, ratio=ratio)
    done = Message(
        "Each was fitted as its whole step: {top:g} is from {low:g} to {high:g}.", top=top, low=low, high=high
    )
    reading = Reading(Message("Titres"), done, ruling(steps=[(name, reach)]))
    return Decision("titres", name, evidence, (reading,), lambda own: own.rules.for_columns([name]).steps, standing)


def logarithm_of(name: str) -> Decision:
    """For a dilution series."""
    evidence = Message("The steps of {name} are even on a logarithm.", name=name)
    reading = Reading(Message("Fit the logarithm"), Message("That was fitted."), Choice(logs=frozenset({name})))
    return Decision("titres", name, evidence, (reading,), lambda choice: choice.scale_of(name) != "none", topic="log")


def _circle(name: str, tally: Tally) -> Iterator[Decision]:
    """Where the rows crowd up to both ends of a full turn, and are far fewer somewhere between."""
    for turn, hint in _CIRCLES.items():
        start = 0 if tally.values[0] >= 0 else -turn / 2
        along = (tally.values - start) / turn
        is_named = bool(hint.search(f"{words_of(name)} {name}"))
        may_be_degrees = (
            turn == 360 and len(tally.values) > ARCS and not re.search(r"[(\[]|\b(age|days?)\b", name.lower())
        )
        if not ((is_named or may_be_degrees) and 0 <= along[0] < 0.05 and 0.95 < along[-1] <= 1):
            continue
        arcs = np.bincount(np.minimum(along * ARCS, ARCS - 1).astype(int), tally.times, ARCS)
        first = arcs[:3].sum()
        last = arcs[-3:].sum()
        emptiest = (_NEARNESS @ arcs).argmin()
        fewest = np.roll(arcs, 3 - emptiest)[:6].sum()  # over as many arcs as the two ends have
        meets = min(first, last) >= max(3, max(first, last) / 6)
        if meets and first + last > 2 * fewest + 3 * math.sqrt(fewest) + 0.02 * tally.times.sum():
            cut = float(f"{start + (emptiest + 0.5) / ARCS * turn:.3g}")
            evidence = Message(
                "{name} seems to wrap round after {turn:.3g}, which cuts a group in two.", name=name, turn=turn
            )
            done = Message("A full turn was added to its values below {cut:g}, its emptiest place.", cut=cut)
            reading = Reading(Message("It is a circle"), done, ruling(wraps=[(name, turn, cut)]))
            standing = Standing.SETTLED if is_named else Standing.DOUBTFUL
            yield Decision(
                "circular", name, evidence, (reading,), lambda own: own.rules.for_columns([name]).wraps, standing
            )
