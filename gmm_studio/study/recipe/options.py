"""The options of a fit, each declared once.

A declaration gives the option's flag, its place in a project, its words in the command that repeats a run, and its
sentence in the methods. The few that are more than one value (K, the shape, a start, holds and rows) are not here.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, Literal

import msgspec

from gmm_studio.messages import listed, mark, tr
from gmm_studio.mixture import Ending, Strategy
from gmm_studio.study.preparation.terms import ROLES
from gmm_studio.study.recipe.cells import ColumnValues, Marks, Number, Steps, Units, Words, Wraps
from gmm_studio.study.recipe.choice import Choice, Ranges, Values
from gmm_studio.study.recipe.settings import KINDS, Kinds, Questions, RuleText, Settings


@dataclass(frozen=True)
class Recipe:
    """All that says how a run is made from a table."""

    choice: Choice = Choice()
    settings: Settings = Settings()
    questions: Questions = Questions()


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
    repeats: bool = False  # it may be given many times, and its value is the set of them

    @property
    def flag(self) -> str:
        return f"--{self.name}"

    @property
    def default(self) -> Any:
        return self.value_in(Recipe())

    @property
    def topic(self) -> str:
        """The field of a Recipe that it is in."""
        return self.field.split(".")[0]

    def value_in(self, recipe: Recipe) -> Any:
        return attrgetter(self.field)(recipe)

    def set_in(self, recipe: Recipe, value: object) -> Recipe:
        return _with_field(recipe, self.field.split("."), value)

    def checked(self, saved: object) -> Any:
        """The value from its JSON or its words. Raises ValueError if it is not one that the option can have."""
        value = msgspec.convert(saved, self.kind, strict=False)
        if self.bounds and value is not None and not self.bounds[0] <= value <= self.bounds[1]:
            raise ValueError(f"{self.name} is out of range")
        return value

    def uses(self, value: Any) -> list[Any]:
        """The value of each time that the option is given."""
        return sorted(value) if self.repeats else [value]

    def typed(self, value: Any) -> list[str]:
        """What follows the flag on a command line."""
        if self.words:
            return [word for word, meaning in self.words.items() if meaning == value]
        if self.kind is bool:
            return []
        if isinstance(value, frozenset):
            value = tuple(sorted(value))
        parts = value if isinstance(value, tuple) else (value,)
        return [str(part).removesuffix(".0") if isinstance(part, float) else str(part) for part in parts]

    def said(self, value: Any) -> str:
        if not self.sentence or value == self.default:
            return ""
        return " ".join(
            tr(self.sentence, value=self.typed(use) if isinstance(use, tuple) else listed(self.typed(use)))
            for use in self.uses(value)
        )


class RoleOption(Option):
    """The columns that have one of the ROLES."""

    def value_in(self, recipe: Recipe) -> Any:
        return recipe.choice.columns_with(self.name)

    def set_in(self, recipe: Recipe, value: Any) -> Recipe:
        return super().set_in(recipe, recipe.choice.roles_with(self.name, value))


def all_options() -> list[Option]:
    return [
        *OPTIONS,
        *(RoleOption(key, "choice.roles", tuple[str, ...], role.help, "COL") for key, role in ROLES.items()),
    ]


def _with_field(owner: Any, path: list[str], value: object) -> Any:
    name, *rest = path
    return replace(owner, **{name: _with_field(getattr(owner, name), rest, value) if rest else value})


OPTIONS = [
    Option("columns", "choice.columns", tuple[str, ...], "default: the measurements", "COL"),
    Option(
        "only",
        "choice.only",
        tuple[str, str] | None,
        "fit just the rows that have this value",
        ("COL", "VALUE"),
        sentence=mark("Only observations in which {value[0]} is {value[1]} were used."),
    ),
    Option(
        "keep",
        "choice.filters.keep",
        Values,
        "fit the rows with any of these values; '' is an empty cell",
        ("COL", "VALUE"),
        repeats=True,
    ),
    Option(
        "drop", "choice.filters.drop", Values, "fit all but the rows with this value", ("COL", "VALUE"), repeats=True
    ),
    Option(
        "range",
        "choice.filters.ranges",
        Ranges,
        "fit the rows whose value is from LOW to HIGH",
        ("COL", "LOW", "HIGH"),
        repeats=True,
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
        "weights",
        "choice.weights",
        str | None,
        "row weights, which need not be whole",
        "COL",
        sentence=mark(
            "Rows were weighted by {value}; n, for BIC and intervals, is their effective number (Σw)² / Σw²."
        ),
    ),
    Option(
        "missing",
        "choice.rules.missing",
        frozenset[Number],
        "codes that mean missing, in any column",
        "V",
        sentence=mark("These values were treated as missing: {value}."),
    ),
    Option(
        "missing-in",
        "choice.rules.missing_in",
        ColumnValues,
        "a code that means missing in this column",
        ("COL", "V"),
        sentence=mark("In {value[0]}, {value[1]} was treated as missing."),
        repeats=True,
    ),
    Option(
        "lower-limit",
        "choice.rules.lower_limits",
        ColumnValues,
        "a value of V or less is only known to be so",
        ("COL", "V"),
        sentence=mark("Values of {value[0]} at or below {value[1]} were treated as censored there."),
        repeats=True,
    ),
    Option(
        "upper-limit",
        "choice.rules.upper_limits",
        ColumnValues,
        "a value of V or more is only known to be so",
        ("COL", "V"),
        sentence=mark("Values of {value[0]} at or above {value[1]} were treated as censored there."),
        repeats=True,
    ),
    Option(
        "word",
        "choice.rules.words",
        Words,
        "what a text among the numbers means: below or above the limit, or missing",
        ("COL", "TEXT", "MEANING"),
        repeats=True,
    ),
    Option(
        "steps",
        "choice.rules.steps",
        Steps,
        "each value is a step of a dilution series, which reaches to RATIO times it; 1 takes it as exact",
        ("COL", "RATIO"),
        repeats=True,
    ),
    Option(
        "limit-where",
        "choice.rules.marks",
        Marks,
        "where the column FLAGS holds TEXT, the value of COL is a limit, and the truth lies below or above it",
        ("COL", "FLAGS", "TEXT", "SIDE"),
        sentence=mark("Values of {value[0]} were treated as censored where {value[1]} is “{value[2]}”."),
        repeats=True,
    ),
    Option(
        "negative-limits",
        "choice.rules.negative_limits",
        frozenset[tuple[str]],
        "in this column, -5 means <5",
        ("COL",),
        sentence=mark("Negative values of {value[0]} were treated as detection limits."),
        repeats=True,
    ),
    Option(
        "units",
        "choice.rules.units",
        Units,
        "the column UNITS holds each value's metric unit; all are put into UNIT",
        ("COL", "UNITS", "UNIT"),
        sentence=mark("Values of {value[0]} were converted to {value[2]} from the units in {value[1]}."),
        repeats=True,
    ),
    Option("as-written-in", "choice.as_written", frozenset[str], "decide and ask nothing of these columns", "COL"),
    Option(
        "apart",
        "choice.rules.apart",
        ColumnValues,
        "rows with this value are a group of their own",
        ("COL", "V"),
        sentence=mark("Observations in which {value[0]} is {value[1]} formed a group of their own."),
        repeats=True,
    ),
    Option(
        "wrap",
        "choice.rules.wraps",
        Wraps,
        "cut a circular column: add TURN to its values below CUT",
        ("COL", "TURN", "CUT"),
        sentence=mark("{value[0]} was treated as circular, and {value[1]} was added to its values below {value[2]}."),
        repeats=True,
    ),
    Option(
        "log",
        "choice.logs",
        frozenset[str],
        "fit the logarithms of these columns",
        "COL",
        sentence=mark("Natural logarithms were taken of {value}."),
    ),
    Option("by", "choice.by", str | None, "common groups, with shares for each level of this column", "COL"),
    Option("separately", "choice.separately", bool, "with --by: each level has a fit of its own"),
    Option("each", "choice.each", bool, "fit each column on its own"),
    Option("anchor", "choice.anchor", str | None, "a filled cell of this column names its row's group", "COL"),
    Option(
        "errors",
        "choice.errors",
        frozenset[tuple[str, str]],
        "the column ERRORS holds each value's measurement error",
        ("COL", "ERRORS"),
        repeats=True,
    ),
    Option(
        "errors-are",
        "choice.errors_are",
        Literal["sd", "2sd", "percent", "variance"],
        "one SD (default), two, one as a percentage of the value, or a variance",
        words={kind: kind for kind in ("sd", "2sd", "percent", "variance")},
    ),
    Option("adjust", "choice.adjust", tuple[str, ...], "the groups' means move with these columns", "COL"),
    Option(
        "slopes",
        "choice.own_slopes",
        bool,
        "with --adjust: one slope for all (default), or a line for each group",
        words={"shared": False, "each": True},
    ),
    Option("fixed-shares", "choice.fixed_shares", bool, "with --adjust: never let the shares move with them too"),
    Option("subject", "choice.subject", str | None, "rows that share this value belong to one group", "COL"),
    Option("time", "choice.time", str | None, "with --subject: each has a curve of its own over this column", "COL"),
    Option(
        "curve",
        "choice.curve",
        Literal["line", "parabola"],
        "with --time: line (default) or parabola",
        words={kind: kind for kind in ("line", "parabola")},
    ),
    Option("exposure", "choice.exposure", str | None, "with --events: the time, area or effort of each row", "COL"),
    Option("poisson", "choice.poisson", bool, "with --events: Poisson, and not negative binomial"),
    Option("power", "choice.powers", frozenset[str], "fit a power of each of these columns", "COL"),
    Option("asinh", "choice.asinhs", frozenset[str], "fit asinh(x / C) of these columns", "COL"),
    Option("cofactor", "choice.cofactor", float | None, "C for --asinh; default: fitted", "C", bounds=(1e-100, 1e100)),
    Option(
        "standardize",
        "choice.standardize",
        bool,
        "fit on z-scores",
        sentence=mark("Each variable was divided by its standard deviation (computed with the divisor n)."),
    ),
    Option(
        "tails",
        "settings.heavy_tails",
        bool,
        "heavy: Student t components, with one fitted number of degrees of freedom",
        words={"normal": False, "heavy": True},
    ),
    Option("background", "settings.background", bool, "add an even background for stray rows"),
    Option(
        "init",
        "settings.start",
        Literal["best", "kmeans++", "kmeans", "random", "given"],
        "the kind of start",
        words={kind: kind for kind in Strategy.KINDS},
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
    Option("kind", "questions.kinds", Kinds, f"what a column is: {', '.join(KINDS)}", ("COL", "KIND"), repeats=True),
    Option("outcomes", "questions.outcomes", tuple[str, ...], "compare the groups on these unfitted columns", "COL"),
    Option("predictors", "questions.predictors", tuple[str, ...], "which of these columns predict membership", "COL"),
    Option("reference", "questions.reference", int, "the group that their odds are against (1)", "N", bounds=(1, 30)),
    Option("cutoff", "questions.cutoff", RuleText | None, "a threshold: a number, sd:3 or specificity:0.99", "RULE"),
    Option(
        "cutoff-in",
        "questions.cutoffs",
        frozenset[tuple[str, RuleText]],
        "the threshold of this column alone",
        ("COL", "RULE"),
        repeats=True,
    ),
]
