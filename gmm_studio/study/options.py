"""The options of a fit, each declared once.

A declaration gives the option's flag, its place in a project, its words in the command that repeats a run, and its
sentence in the methods. The few that are more than one value (K, the shape, a start, holds and rows) are not here.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, Literal

import msgspec

from gmm_studio.messages import mark, tr
from gmm_studio.mixture.em.loop import Ending
from gmm_studio.mixture.search.optima import BEST_OF_MANY
from gmm_studio.mixture.search.starts import SINGLE_STARTS
from gmm_studio.study.choice import Choice
from gmm_studio.study.settings import Settings


@dataclass(frozen=True)
class Recipe:
    """All that says how a run is made from a table."""

    choice: Choice = Choice()
    settings: Settings = Settings()


@dataclass(frozen=True)
class Option:
    """One flag. Its name is also its key in a project, so it never changes."""

    name: str
    field: str  # the way to its value from a Recipe, which also gives its default
    kind: Any  # the value's type
    help: str
    metavar: str | tuple[str, ...] | None = None
    words: Mapping[str, object] | None = None  # the values that it can have, by what is typed
    bounds: tuple[float, float] | None = None
    sentence: str = ""  # said in the methods when it is not at its default; {value} is the value

    @property
    def flag(self) -> str:
        return f"--{self.name}"

    @property
    def default(self) -> Any:
        return self.value_in(Recipe())

    @property
    def is_about_data(self) -> bool:
        return self.field.startswith("choice.")

    def value_in(self, recipe: Recipe) -> Any:
        return attrgetter(self.field)(recipe)

    def set_in(self, recipe: Recipe, value: object) -> Recipe:
        return _with_field(recipe, self.field.split("."), value)

    def checked(self, saved: object) -> Any:
        """The value from its JSON. Raises ValueError if it is not one that the option can have."""
        value = msgspec.convert(saved, self.kind)
        if self.bounds and value is not None and not self.bounds[0] <= value <= self.bounds[1]:
            raise ValueError(f"{self.name} is out of range")
        return value

    def typed(self, value: Any) -> list[str]:
        """What follows the flag on a command line."""
        if self.words:
            return [word for word, meaning in self.words.items() if meaning == value]
        if self.kind is bool:
            return []
        if isinstance(value, frozenset):
            return sorted(value)
        return list(value) if isinstance(value, tuple) else [str(value)]

    def said(self, value: Any) -> str:
        if not self.sentence or value == self.default:
            return ""
        return tr(self.sentence, value=value if isinstance(value, tuple) else ", ".join(self.typed(value)))


def _with_field(owner: Any, path: list[str], value: object) -> Any:
    name, *rest = path
    return replace(owner, **{name: _with_field(getattr(owner, name), rest, value) if rest else value})


OPTIONS = [
    Option("columns", "choice.columns", tuple[str, ...], "default: the numeric ones, less ids and dates", "COL"),
    Option(
        "only",
        "choice.only",
        tuple[str, str] | None,
        "fit just the rows that have this value",
        ("COL", "VALUE"),
        sentence=mark("Only rows in which {value[0]} is {value[1]} were used."),
    ),
    Option(
        "counts",
        "choice.counts",
        str | None,
        "how many times each row occurred",
        "COL",
        sentence=mark("Each row was counted as many times as {value} gives."),
    ),
    Option(
        "log",
        "choice.logs",
        frozenset[str],
        "fit the logarithms of these columns",
        "COL",
        sentence=mark("Natural logarithms were taken of {value}."),
    ),
    Option("power", "choice.powers", frozenset[str], "fit a power of each of these columns", "COL"),
    Option("asinh", "choice.asinhs", frozenset[str], "fit asinh(x / C) of these columns", "COL"),
    Option("cofactor", "choice.cofactor", float | None, "C for --asinh; default: fitted", "C", bounds=(1e-100, 1e100)),
    Option(
        "standardize",
        "choice.standardize",
        bool,
        "fit on z-scores",
        sentence=mark("Each column was divided by its standard deviation (with n as the divisor of the variance)."),
    ),
    Option(
        "tails",
        "settings.heavy_tails",
        bool,
        "heavy: Student t bells, with one fitted number of degrees of freedom",
        words={"normal": False, "heavy": True},
    ),
    Option("background", "settings.background", bool, "add an even background for stray rows"),
    Option(
        "init",
        "settings.start",
        Literal["best", "kmeans++", "kmeans", "random", "given"],
        "the kind of start",
        words={kind: kind for kind in (BEST_OF_MANY, *SINGLE_STARTS)},
    ),
    Option("starts", "settings.starts", int | None, "how many starts to try", "N", bounds=(1, 100_000)),
    Option("seed", "settings.seed", int, "the same seed gives the same run", "S", bounds=(0, 2**31 - 1)),
    Option(
        "stop",
        "settings.stopping.rule",
        Ending,
        "what --tol applies to",
        words={rule.value: rule for rule in (Ending.LIKELIHOOD, Ending.PARAMETERS)},
    ),
    Option(
        "tol",
        "settings.stopping.tolerance",
        float,
        "default 1e-5; 0 runs exactly --max-iter iterations",
        "X",
        bounds=(0, 10**6),
    ),
    Option("max-iter", "settings.stopping.cap", int, "default 10000", "N", bounds=(0, 10**7)),
]
