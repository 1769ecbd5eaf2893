"""How the engine says what it is doing. `study.wording` puts it into words."""

from dataclasses import dataclass
from enum import Enum, auto


class Task(Enum):
    """What the engine is doing. The study puts it into words."""

    STARTS = auto()
    MOVES = auto()
    SCALES = auto()
    SWEEP = auto()
    STABILITY = auto()
    VARIANTS = auto()
    LEADERS = auto()
    RESAMPLE = auto()
    SIMULATE = auto()


@dataclass(frozen=True)
class Status:
    """`number` is the count of starts, the K in hand, or the resample in hand out of `total`."""

    task: Task
    fraction: float | None = None
    number: int = 0
    total: int = 0
