"""Cells that are not the numbers that they seem. They mean the same in every role."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.intervals import Tally
from gmm_studio.data.kinds import words_of
from gmm_studio.data.table import Column, Kind, Table
from gmm_studio.data.units import MOST_UNITS, UNIT, is_metric, power_between
from gmm_studio.messages import Message
from gmm_studio.study.decisions.decision import (
    Decision,
    Reading,
    Standing,
    as_a_group,
    as_missing,
    as_past_a_limit,
    in_words,
    ruling,
)
from gmm_studio.study.recipe.choice import Choice

MANY = 0.1  # of a column's cells. So many at 999 may be a price or a ceiling
FAR_ABOVE = 3  # times the greatest other value, where no price or ceiling would be
MATTERS = 0.05  # of a column's cells, and at least FEW. The meaning of a rarer word barely moves a share
FEW = 5
MOST_SLIPS = 3  # more may be a rare group
ROWS_PER_SLIP = 100
FEWEST_BESIDE_A_SLIP = 50
SLIP = 0.55  # of a decade: the least gap between a slipped value and the rest
NARROW = 0.6  # of a decade: the most that the rest may span. Wider values have true extremes
STRAY = 20  # times the range of all the other values. True extremes, such as a plague year's deaths, reach 10
BULK = 1 / 3  # of that range, which the middle 90% must span. A longer tail has true extremes
MOST_LIMITS = 6  # different ones, in one column
_SIGNS = {**dict.fromkeys(["<", "<=", "≤", "＜"], "below"), **dict.fromkeys([">", ">=", "≥", "＞"], "above")}
_NOT_FOUND = re.compile(r"(?i)uj?|n\.?d\.?|b[dq]l|blq|<\s*[a-z]+")
_REMARKS = re.compile(r"qual|flag|remark|code|sign|op(erator)?\b")
_CENSORED = re.compile(r"\bcens?\b|censor|non ?detect|\b(nd|bdl|blq|lod|loq|below)\b|\bdetect")
_YES = re.compile(r"(?i)t(rue)?|y(es)?|1")
_CYCLES = re.compile(r"\bc[tqpт]\b|cycle|amp")
_UNDETECTED = re.compile(r"(?i)detect|signal|neg|未检出|阴性")
_UNITS = re.compile(r"\b(units?|uom|einheit)\b|单位")


def cell_decisions(table: Table, name: str) -> list[Decision]:
    """Each is judged on the cells as those before it leave them."""
    column = table.column(name)
    found: list[Decision] = []
    if column.values is None or column.kind is Kind.CLASSES:
        return found
    choice = Choice()
    values, tally = exact_cells(table, choice, name)
    for decide in (_negative_limits, _codes, _marks, _units, _slips, _strays, _words):
        if not len(tally.values):
            break
        if new := list(decide(table, column, values, tally)):
            found += new
            choice = first_readings(found)
            values, tally = exact_cells(table, choice, name)
    return found


def first_readings(decisions: list[Decision]) -> Choice:
    choice = Choice()
    for decision in decisions:
        choice = choice.plus(decision.readings[0].says)
    return choice


def exact_cells(table: Table, choice: Choice, name: str) -> tuple[Array, Tally]:
    """The numbers (N), with NaN for an interval, and their tally."""
    values, ends = choice.rules.cells(table, name)
    values = values if ends is None else np.where(np.isnan(ends[0]), values, np.nan)
    return values, Tally.of(values)


def starts_at(tally: Tally, edge: float) -> bool:
    """Whether the values run right down to this edge, as they do where they have been cut off."""
    lowest = tally.values[: np.searchsorted(tally.times.cumsum(), max(tally.times.sum() / 10, 8)) + 2]
    spacing = np.ptp(lowest) / max(tally.times[: len(lowest)].sum() - 1, 1)
    return bool(len(lowest) > 1 and lowest[0] - edge <= max(5 * spacing, 1.5 * np.diff(lowest).min()))


def _negative_limits(table: Table, column: Column, values: Array, tally: Tally) -> Iterator[Decision]:
    """Laboratories of geochemistry write −5 for <5."""
    negatives = tally.values[tally.values < 0].tolist()
    rest = tally.without(negatives)
    limits = [value for value in negatives if len(rest.values) > MOST_LIMITS and -value < rest.values[-1]]
    if not 0 < len(limits) <= MOST_LIMITS or tally.times[np.isin(tally.values, limits)].mean() < FEW:
        return
    is_a_code = tally.are_whole and set(limits) <= set(tally.codes)
    if is_a_code or limits != negatives or rest.values[0] < -limits[-1] or not starts_at(rest, -limits[-1]):
        return
    name = column.name
    evidence = Message(
        "{name} has negative values ({count:,}), such as {value:.12g}, though its others start at {least:.12g}.",
        name=name,
        count=int((values < 0).sum()),
        value=limits[-1],
        least=rest.values[0],
    )
    done = Message("Each was fitted as a value below that limit, such as <{limit:.12g}.", limit=-limits[-1])
    reading = Reading(Message("Below a limit"), done, ruling(negative_limits=[(name,)]))
    yield Decision("limits", name, evidence, (reading,), lambda choice: choice.rules.speaks_of(name, limits[-1]))


def _codes(table: Table, column: Column, values: Array, tally: Tally) -> Iterator[Decision]:
    name = column.name
    seeming = tally.without([*column.codes]).codes
    codes = sorted({*column.codes, *seeming})
    if not codes:
        return

    def is_overruled(choice: Choice) -> bool:
        return all(choice.rules.speaks_of(name, code) for code in codes)

    words = {"name": name, "value": in_words(codes), "count": int(np.isin(values, codes).sum())}
    readings: tuple[Reading, ...] = (as_missing(name, codes),)
    rest = tally.without(codes)
    if not seeming:
        evidence = Message("In {name}, the file's own labels say that {value} ({count:,} cells) is no answer.", **words)
    else:
        evidence = Message("In {name}, {value} ({count:,} cells) stands clear of all the other values.", **words)
    is_near = len(codes) == len(seeming) == 1 and 0 < codes[0] < FAR_ABOVE * rest.values[-1] and not rest.is_scale
    if is_near and tally.share_of(codes) >= MANY:
        readings += as_past_a_limit(name, "above", codes[0]), as_a_group(name, codes[0])
    standing = Standing.DOUBTFUL if len(readings) > 1 else Standing.SETTLED
    yield Decision(
        "outlier" if words["count"] == 1 else "missing_code", name, evidence, readings, is_overruled, standing
    )


def _slips(table: Table, column: Column, values: Array, tally: Tally) -> Iterator[Decision]:
    """A few values that a move of the decimal point would put among the rest, which themselves span little."""
    if column.kind is not Kind.NUMBER or tally.values[0] <= 0 or tally.times.sum() < FEWEST_BESIDE_A_SLIP:
        return
    logs = np.log10(tally.values)
    stretches = np.append(0, np.cumsum(np.diff(logs) > SLIP))
    is_ordinary = stretches == np.bincount(stretches, tally.times).argmax()
    low, high = logs[is_ordinary][[0, -1]]
    slips = tally.values[~is_ordinary].tolist()
    count = tally.times[~is_ordinary].sum()
    if not 0 < count <= min(1 + tally.times.sum() // ROWS_PER_SLIP, MOST_SLIPS) or is_ordinary.sum() < 8:
        return
    rest = tally.without(slips)
    if high - low > NARROW or not all(_has_slipped(value, rest) for value in slips):
        return
    name = column.name
    evidence = Message(
        "{name} holds {value}, as if a decimal point had slipped: its other values run from {low:.12g} to {high:.12g}.",
        name=name,
        value=in_words(slips),
        low=rest.values[0],
        high=rest.values[-1],
    )
    reading = as_missing(name, table.numbers(name)[np.isin(values, slips)].tolist())
    yield Decision("outlier", name, evidence, (reading,), lambda choice: choice.rules.speaks_of(name, slips[0]))


def _has_slipped(value: float, rest: Tally) -> bool:
    """A whole number has no point to move, though it may have gained a 0."""
    least, most = rest.values[[0, -1]]
    mended = [moved for moved in value * 10.0 ** np.arange(-3, 4) if least <= moved <= most]
    is_far = max(least - value, value - most) > (most - least) / 3
    return bool(
        mended and is_far and (not rest.are_whole or value % 1 or (value > most and mended[0].round(6) % 1 == 0))
    )


def _strays(table: Table, column: Column, values: Array, tally: Tally) -> Iterator[Decision]:
    """A few values so far from the rest that each would take a component. Several close together are a rare group."""
    rows = tally.times.sum()
    if column.kind is not Kind.NUMBER or rows < FEWEST_BESIDE_A_SLIP:
        return
    most = min(1 + rows // ROWS_PER_SLIP, MOST_SLIPS)
    running = tally.times.cumsum()
    low, high = tally.values[np.searchsorted(running, [most + 1, rows - most])]
    is_far = np.abs(tally.values - tally.values.clip(low, high)) > STRAY * (high - low)
    strays = tally.values[is_far].tolist()
    rest = tally.without(strays)
    if not strays or len(rest.values) < 8 or len(strays) < tally.times[is_far].sum():
        return
    reach = np.ptp(rest.values)
    gaps = np.abs(strays - np.clip(strays, rest.values[0], rest.values[-1]))
    bulk = np.ptp(tally.values[np.searchsorted(running, [0.05 * rows, 0.95 * rows])])
    if gaps.min() < STRAY * reach or bulk < BULK * reach or (np.diff(strays) < reach).any():
        return
    name = column.name
    evidence = Message(
        "{name} holds {value}, far from its other values, which run from {low:.12g} to {high:.12g}.",
        name=name,
        value=in_words(strays),
        low=rest.values[0],
        high=rest.values[-1],
    )
    reading = as_missing(name, table.numbers(name)[np.isin(values, strays)].tolist())
    yield Decision("outlier", name, evidence, (reading,), lambda own: own.rules.speaks_of(name, strays[0]), topic="far")


def _words(table: Table, column: Column, values: Array, tally: Tally) -> Iterator[Decision]:
    """A value past a limit lies beyond every number of its column, whatever that limit was."""
    name = column.name
    limits = {"below": float(tally.values[0]), "above": float(tally.values[-1])}
    for word, side in sorted(column.words, key=lambda pair: pair[1] == "either"):
        count = int(table.has_word(name, word).sum())
        if side == "either" and (_CYCLES.search(words_of(f"{name} {word}")) or _UNDETECTED.search(word)):
            side = "above" if _CYCLES.search(words_of(f"{name} {word}")) else "below"
        readings = {
            meaning: replace(reading, says=reading.says.plus(ruling(words=[(name, word, meaning)])))
            for meaning, reading in (
                *((own, as_past_a_limit(name, own, limit)) for own, limit in limits.items()),
                ("missing", as_missing(name, [])),
            )
        }

        def is_overruled(choice: Choice, word: str = word) -> bool:
            return word in choice.rules.meanings(table, name)

        words = {"name": name, "word": word, "count": count}
        if side != "either":
            evidence = Message("In {name}, “{word}” ({count:,} cells) stands for a value past a limit.", **words)
            yield Decision("text_cells", name, evidence, (readings[side],), is_overruled, topic=word)
        elif count >= max(FEW, MATTERS * (table.data_rows - column.missing)):
            evidence = Message("In {name}, “{word}” ({count:,} cells) may mean not detected, or not measured.", **words)
            ways = readings["missing"], readings["below"], readings["above"]
            yield Decision("text_cells", name, evidence, ways, is_overruled, Standing.DOUBTFUL, word)


def _describing(table: Table, column: Column) -> Iterator[Column]:
    """The columns of words, or of 0 and 1, that stand near this one or are named after it."""
    place = table.place(column.name)
    if column.kind is Kind.NUMBER and table.cells.width:
        for other in table.columns[max(place - 2, 0) : place + 3]:
            if other.kind in (Kind.TEXT, Kind.ANSWER) and table.count_different(other.name, 1_000) <= MOST_UNITS:
                yield other


def _candidates(table: Table, source: Column) -> list[Column]:
    """The measurements that it may speak of: the one in its name, or else the nearest on each side."""
    place = table.place(source.name)
    before, after = (
        [other for other in side if other.kind is Kind.NUMBER][:1]
        for side in (table.columns[max(place - 2, 0) : place][::-1], table.columns[place + 1 : place + 3])
    )
    named = [other for other in before + after if f" {words_of(other.name)} " in f" {words_of(source.name)} "]
    return named or before + after


def _marks(table: Table, column: Column, values: Array, tally: Tally) -> Iterator[Decision]:
    name = column.name
    for source in _describing(table, column):
        sides = _sides_in(table, source, values)
        if not sides:
            continue
        rows = {text: table.has_word(source.name, text) for text in sides}
        text, side = next(iter(sides.items()))
        rank = {
            candidate: _rank_of(table.numbers(candidate.name), rows[text]) for candidate in _candidates(table, source)
        }
        if (min if side == "below" else max)(rank, key=rank.__getitem__, default=None) is not column:
            continue
        evidence = Message(
            "“{text}” in {source} marks values of {name} as limits ({count:,} cells).",
            text="”, “".join(sides),
            source=source.name,
            name=name,
            count=sum(int((own & ~np.isnan(values)).sum()) for own in rows.values()),
        )
        says = ruling(marks=[(name, source.name, *pair) for pair in sides.items()])
        reading = Reading(Message("They are limits"), Message("Each was fitted as a value past its limit."), says)
        yield Decision(
            "limits",
            name,
            evidence,
            (reading,),
            lambda choice: choice.rules.for_columns([name]).marks,
            topic=source.name,
        )


def _sides_in(table: Table, source: Column, values: Array) -> dict[str, str]:
    """The texts of a column that make a value (N) a limit, each with its side."""
    texts = table.commonest_in(source.name, MOST_UNITS)
    words = words_of(source.name)
    sides = {text: _SIGNS[text] for text in texts if text in _SIGNS}
    if _REMARKS.search(words):
        sides |= {text: "below" for text in texts if _NOT_FOUND.fullmatch(text)}
    if sides or len(texts) > 2 or not _CENSORED.search(words):
        return sides
    # Survival data code censoring in either way, so the values must show it: limits repeat, and lie to one side.
    is_inverse = re.search(r"(?<!non )(?<!not )\bdetect(ed)?\b(?! ?limit)", words) is not None
    for text in (text for text in texts if bool(_YES.fullmatch(text)) != is_inverse):
        is_marked = table.has_word(source.name, text)
        marked, others = (Tally.of(values[rows]) for rows in (is_marked, ~is_marked))
        is_lower = _rank_of(values, is_marked) < 0.5
        are_repeated = len(marked.values) <= min(MOST_LIMITS, marked.times.sum() / 3, len(others.values) / 3)
        if len(marked.values) and (are_repeated or (is_lower and not re.search(r"\bcens?\b|censor", words))):
            return {text: "below" if is_lower else "above"}
    return {}


def _rank_of(values: Array, rows: Array) -> float:
    """From 0 to 1: how high the values (N) of these rows (a mask) lie among them all."""
    in_order = np.sort(values[~np.isnan(values)])
    own = values[rows & ~np.isnan(values)]
    if not len(own):
        return 0.5
    return float(np.mean([np.searchsorted(in_order, own, side) for side in ("left", "right")]) / len(in_order))


def units_of(table: Table, column: Column) -> str:
    """The column that gives each of its values' unit; or ""."""
    for source in _describing(table, column):
        texts = table.commonest_in(source.name, MOST_UNITS)
        is_named = _UNITS.search(words_of(source.name)) and any(map(UNIT.fullmatch, texts))
        are_units = texts and all("/" in text and is_metric(text.partition("/")[0]) for text in texts)
        if (is_named or are_units) and _candidates(table, source)[:1] == [column]:
            return source.name
    return ""


def _units(table: Table, column: Column, values: Array, tally: Tally) -> Iterator[Decision]:
    name = column.name
    if not (source := units_of(table, column)):
        return
    usual, *others = table.commonest_in(source, MOST_UNITS)
    if converted := [unit for unit in others if power_between(unit, usual)]:
        evidence = Message(
            "{source} gives {name} in {units}.", source=source, name=name, units=", ".join([usual, *converted])
        )
        done = Message("All were converted to {unit}.", unit=usual)
        reading = Reading(Message("Convert them"), done, ruling(units=[(name, source, usual)]))
        yield Decision("units", name, evidence, (reading,), lambda choice: choice.rules.for_columns([name]).units)
