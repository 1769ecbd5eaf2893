"""Tables that list each value once, beside how often it occurred."""

import re
from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.kinds import is_named_like_an_id_or_date
from gmm_studio.data.table import Column, Kind, Table

MOST_ROWS = 5_000
_FREQUENCY = re.compile(r"(?i)^(abs\w*\W*)?(freq|freqs|frequency|frequencies|häufigkeit|effectifs?|频数|频次)\W*$")
_COUNT = re.compile(r"(?i)^(counts?|n|f|number|anzahl|数量|人数|个数)\W*$|^(number|no\.?) of ")
_DERIVED = re.compile(r"(?i)%|percent|cumul|^cum\b|^cum_|proportion|relative|百分比|累计")
_IN_SEQUENCE = re.compile(
    r"(?i)(^|[\W_])(time|t|day|week|month|hour|minute|min|sec|second|step|run|trial|plate|well|dose|frame)s?($|[\W_])"
)


@dataclass(frozen=True)
class Frequencies:
    """The two columns of a frequency table."""

    values: str
    amounts: str
    are_counts: bool  # or else shares of the whole


def frequencies_in(table: Table) -> Frequencies | None:
    """Only where it is evident: a measurement that is merely called "count" stays a measurement."""
    numeric = [column for column in table.columns if column.values is not None and column.kind is not Kind.CLASS_END]
    for column in numeric:
        if column.reason == "cumulative":
            gains = np.nan_to_num(table.numbers(column.name))
            return Frequencies(column.partner, column.name, not (gains % 1).any() and gains.sum() not in (1, 100))
    numeric = numeric[:2] + [column for column in numeric[2:] if not _DERIVED.search(column.name)]
    if len(numeric) != 2 or not 3 <= table.data_rows <= MOST_ROWS:
        return None
    for values, amounts in (numeric, numeric[::-1]):
        filled = ~np.isnan(table.numbers(values.name))
        x = table.numbers(values.name)[filled]
        y = np.nan_to_num(table.numbers(amounts.name)[filled])
        if amounts.bounds is not None or y.min() < 0 or not lists_each_once(values, x):
            continue
        is_named = bool(_FREQUENCY.search(amounts.name))
        has_classes = values.kind is Kind.CLASSES
        may_be_named = bool(_COUNT.search(amounts.name)) or (has_classes and _rises_and_falls(y))
        is_a_distribution = has_classes or _rises_and_falls(y)
        are_shares = min(abs(y.sum() - 1), abs(y.sum() / 100 - 1)) < 0.01
        if (y % 1 == 0).all() and not _DERIVED.search(amounts.name):
            if (has_classes or _is_even(x)) and (is_named or (may_be_named and is_a_distribution)):
                return Frequencies(values.name, amounts.name, are_counts=True)
        elif are_shares and is_a_distribution:
            return Frequencies(values.name, amounts.name, are_counts=False)
    return None


def lists_each_once(column: Column, x: Array) -> bool:
    if is_named_like_an_id_or_date(column.name) or _IN_SEQUENCE.search(column.name):
        return False
    steps = np.diff(x)
    return len(x) >= (3 if column.kind is Kind.CLASSES else 5) and bool((steps > 0).all() or (steps < 0).all())


def _is_even(x: Array) -> bool:
    """Values that never occurred may have been left out."""
    steps = np.abs(np.diff(x))
    return bool(np.isclose(steps, steps.min(), rtol=0.02).mean() >= 0.6)


def _rises_and_falls(y: Array) -> bool:
    offsets = y - y.mean()
    least = 0.4 - 4 / len(y)  # the autocorrelation of a short list is biased downwards
    is_smooth = offsets[1:] @ offsets[:-1] > least * (offsets @ offsets)
    return bool(is_smooth and max(y[0], y[-1]) < y.max() / 3)
