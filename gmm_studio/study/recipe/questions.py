"""What is asked of any fit, and changes none: a threshold, outcomes and predictors."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from msgspec import Meta

from gmm_studio.data.table import Column, Kind, Table
from gmm_studio.messages import UserError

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
