"""How a fit is made, which models are compared, and what is then asked of any fit."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from msgspec import Meta

from gmm_studio.data.table import Column, Kind, Table
from gmm_studio.messages import UserError
from gmm_studio.mixture import (
    BEST_OF_MANY,
    FULL,
    PROPORTIONAL,
    Family,
    Holds,
    Mixture,
    Part,
    Stopping,
    Strategy,
    Transform,
)

MOST_COMPONENTS = 30
USUAL_HIGHEST = 9
_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?"
RULE = re.compile(rf"^((sd:)?{_NUMBER}|specificity:0?\.\d*[1-9]\d*)$")
RuleText = Annotated[str, Meta(pattern=RULE.pattern, max_length=40)]
KINDS = {
    "measurement": Kind.NUMBER,
    "answer": Kind.ANSWER,
    "identifier": Kind.ID,
    "date": Kind.DATE,
    "position": Kind.POSITION,
    "error": Kind.ERROR,
}
Kinds = frozenset[tuple[str, Literal["measurement", "answer", "identifier", "date", "position", "error"]]]


@dataclass(frozen=True)
class Settings:
    """The parameter panel's values, from which the engine's Model and Strategy are made."""

    k: int = 2
    covariance: str = FULL.code
    start: str = BEST_OF_MANY
    starts: int | None = None
    seed: int = 0
    stopping: Stopping = Stopping()
    given: Mixture | None = None  # set exactly when `start` is "given"
    holds: Holds = Holds()
    heavy_tails: bool = False
    background: bool = False
    given_scales: tuple[Transform, ...] = ()  # those that `given` is on; empty for the first guesses

    def family(self, d: int) -> Family:
        family = Family.of(self.covariance)
        if d <= 1:
            return family.one_column if d else FULL
        return FULL if family is PROPORTIONAL else family

    @property
    def strategy(self) -> Strategy:
        return Strategy(self.start, self.starts, self.seed, self.stopping, self.given)

    @property
    def direct_search(self) -> Strategy:
        """For other models that are set beside this one."""
        return Strategy(starts=self.starts if self.start == BEST_OF_MANY else None, seed=self.seed)

    def searching(self) -> "Settings":
        """Without a start set by hand, or anything that belongs to one."""
        return replace(self, start=BEST_OF_MANY, given=None, holds=Holds(), given_scales=())


@dataclass(frozen=True)
class SweepPlan:
    """Which models to compare. Find explores every part and joins components; a plain sweep does neither."""

    lowest: int = 1
    highest: int | None = None  # Find then goes on for as long as it gains, and a plain sweep to USUAL_HIGHEST
    every_family: bool = True
    explore: frozenset[Part] = frozenset(Part)

    @property
    def is_find(self) -> bool:
        return bool(self.explore)

    @property
    def most(self) -> int:
        return self.highest or (MOST_COMPONENTS if self.is_find else USUAL_HIGHEST)


@dataclass(frozen=True)
class CutoffRule:
    """A value; a number of SDs above the lowest group's mean; or the share of that group that is to lie below."""

    kind: str  # "value", "sd" or "specificity"
    number: float

    @staticmethod
    def of(text: str) -> "CutoffRule":
        if not RULE.match(text) or len(text) > 40:
            raise UserError("A threshold is a number, or like sd:3 or specificity:0.99. “{text}” is not.", text=text)
        kind, _, number = text.rpartition(":")
        return CutoffRule(kind or "value", float(number))

    @property
    def text(self) -> str:
        number = f"{self.number:.12f}".rstrip("0") if self.kind == "specificity" else f"{self.number:.12g}"
        return number if self.kind == "value" else f"{self.kind}:{number}"


@dataclass(frozen=True)
class Questions:
    """They stay as they are through every refit."""

    outcomes: tuple[str, ...] = ()
    cutoff: str | None = None  # the rule for any column that has none of its own
    cutoffs: frozenset[tuple[str, str]] = frozenset()  # by column
    kinds: frozenset[tuple[str, str]] = frozenset()  # where the user has overruled the reader, as a key of KINDS
    predictors: tuple[str, ...] = ()
    reference: int = 1  # the group that their odds are against

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.outcomes, *self.predictors)

    def column(self, table: Table, name: str) -> Column:
        """With the kind that the user has given it."""
        column = table.column(name)
        said = dict(sorted(self.kinds)).get(name)
        return replace(column, kind=KINDS[said], reason="user") if said and column.values is not None else column

    def rule_for(self, column: str) -> CutoffRule | None:
        text = dict(sorted(self.cutoffs)).get(column, self.cutoff)
        return CutoffRule.of(text) if text else None

    def with_rule(self, column: str, rule: CutoffRule | None) -> "Questions":
        """A value is this column's alone, since it is in its units. Any other rule, or none, is for every column."""
        if rule and rule.kind == "value":
            others = {entry for entry in self.cutoffs if entry[0] != column}
            return replace(self, cutoffs=frozenset({*others, (column, CutoffRule.of(rule.text).text)}))
        return replace(self, cutoff=CutoffRule.of(rule.text).text if rule else None, cutoffs=frozenset())


NO_QUESTIONS = Questions()
