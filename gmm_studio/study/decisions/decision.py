"""Something that the file shows, and the ways in which it can be taken."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any

from gmm_studio.messages import Message
from gmm_studio.study.recipe.cells import CellRules
from gmm_studio.study.recipe.choice import Choice


class Standing(Enum):
    """How far the file settles it."""

    SETTLED = "the first reading is taken"
    DOUBTFUL = "the readings give different answers, so nothing is fitted until the user has chosen"
    NOTED = "the values are true as they stand, and the readings are only offered"


@dataclass(frozen=True)
class Reading:
    """One way to take it."""

    button: Message
    done: Message  # follows the evidence, in the window and in the methods
    says: Choice  # only what it adds
    instead: Choice = Choice()  # what holds without it


@dataclass(frozen=True, eq=False)
class Decision:
    """It is worked out from the table. A Choice keeps only its key, beside what its reading says."""

    code: str  # of its warning
    column: str
    evidence: Message
    readings: tuple[Reading, ...]
    is_overruled: Callable[[Choice], object]  # whether a choice has its own word on the matter
    standing: Standing = Standing.SETTLED
    topic: str = ""  # tells it from others with this code and column

    @property
    def key(self) -> tuple[str, str, str]:
        return self.code, self.column, self.topic

    def taken_in(self, choice: Choice) -> Reading | None:
        held = (reading for reading in self.readings if choice.plus(reading.says) == choice)
        return next(held, None) if self.key in choice.decided else None

    def is_open_in(self, choice: Choice) -> bool:
        return not self.taken_in(choice) and not self.is_overruled(choice)

    def take(self, choice: Choice, reading: Reading) -> Choice:
        return choice.minus(reading.instead).plus(reading.says).plus(Choice(decided=frozenset({self.key})))

    def undo(self, choice: Choice) -> Choice:
        reading = self.taken_in(choice)
        assert reading
        return choice.minus(reading.says).minus(Choice(decided=frozenset({self.key}))).plus(reading.instead)


def ruling(**entries: list[tuple[Any, ...]]) -> Choice:
    """That has just these entries of the rules."""
    fields: dict[str, Any] = {field: frozenset(own) for field, own in entries.items()}
    return Choice(rules=CellRules(**fields))


def as_missing(name: str, values: list[float]) -> Reading:
    says = ruling(missing_in=[(name, value) for value in values])
    return Reading(Message("It means missing"), Message("Those cells were treated as missing."), says)


def as_a_group(name: str, value: float) -> Reading:
    done = Message("Those rows formed a group of their own.")
    return Reading(Message("A group of its own"), done, ruling(apart=[(name, value)]))


def as_past_a_limit(name: str, side: str, limit: float) -> Reading:
    if side == "below":
        done = Message("They were fitted as values of at most {limit:.12g}.", limit=limit)
        return Reading(Message("Below a limit"), done, ruling(lower_limits=[(name, limit)]))
    done = Message("They were fitted as values of at least {limit:.12g}.", limit=limit)
    return Reading(Message("Above a limit"), done, ruling(upper_limits=[(name, limit)]))


def in_words(values: list[float]) -> str:
    return ", ".join(f"{value:.12g}" for value in values)


def some_of(names: list[str] | tuple[str, ...], most: int = 6) -> str:
    return ", ".join([*names[:most], *["…"] * (len(names) > most)])
