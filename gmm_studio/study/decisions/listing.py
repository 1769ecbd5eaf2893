"""The one list of a table's decisions, from which its choice, its notices and its questions all come."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.frequencies import Frequencies, frequencies_in
from gmm_studio.data.intervals import Tally
from gmm_studio.data.table import Kind, Table
from gmm_studio.messages import Message, UserError
from gmm_studio.study.decisions import designs, roles
from gmm_studio.study.decisions.cells import cell_decisions, exact_cells, first_readings
from gmm_studio.study.decisions.decision import Decision, Reading, Standing, some_of
from gmm_studio.study.decisions.shapes import logarithm_of, shape_decisions
from gmm_studio.study.diagnoses.columns import reading_notices
from gmm_studio.study.notice import Fix, FixableError, Notice
from gmm_studio.study.preparation.covariates import MOST_LEVELS
from gmm_studio.study.preparation.prepared import prepare
from gmm_studio.study.recipe.cells import CellRules
from gmm_studio.study.recipe.choice import Choice, Filters
from gmm_studio.study.recipe.combinations import Feature, features_of, obstacle
from gmm_studio.study.recipe.settings import Settings
from gmm_studio.work import finish

T = TypeVar("T")
NOTHING_GIVEN = Choice()
USUAL_SETTINGS = Settings()
MOST_REMEMBERED = 20_000  # findings of one table
_findings: WeakKeyDictionary[Table, dict[object, Any]] = WeakKeyDictionary()


def _remembered(table: Table, key: object, find: Callable[[], T]) -> T:
    """The window asks again at every change, and a long column takes a while to judge."""
    known = _findings.setdefault(table, {})
    if key not in known:
        if len(known) > MOST_REMEMBERED:
            known.clear()
        known[key] = find()
    return known[key]


def frequencies_of(table: Table) -> Frequencies | None:
    return _remembered(table, "frequencies", lambda: frequencies_in(table))


def subjects_of(table: Table) -> Decision | None:
    return _remembered(table, "subjects", lambda: designs.subjects(table))


class Question(FixableError):
    """A decision that only the user can take."""

    def __init__(self, decision: Decision, choice: Choice) -> None:
        as_it_is = choice.plus(Choice(as_written=frozenset({decision.column})))
        fixes = *_offers([decision], choice), Fix(Message("Take it as written"), whole=as_it_is)
        super().__init__("{evidence} Say how to take it.", *fixes, evidence=decision.evidence)
        self.decision = decision


@dataclass(frozen=True)
class Decisions:
    """Those that bear on a choice. `others` are further columns whose cells are read, such as outcomes."""

    table: Table
    choice: Choice
    others: Collection[str] = ()

    @property
    def of_cells(self) -> list[Decision]:
        return [
            decision for name in dict.fromkeys((*self.choice.read, *self.others)) for decision in self._of_cells(name)
        ]

    @cached_property
    def all(self) -> list[Decision]:
        choice = self.choice
        found = [*self.of_cells, *roles.amounts(self.table, choice, frequencies_of(self.table))]
        for name in choice.columns if not choice.weights else ():  # they say nothing of how often a value was written
            found += self._of_shape(name)
        found += [logarithm_of(name) for name in choice.columns if choice.rules.step_of(name) != 1]
        key = "roles", choice.columns, choice.roles, choice.amounts, choice.subject, choice.rules, self._filters
        return found + _remembered(self.table, key, lambda: list(self._of_roles()))

    @property
    def _filters(self) -> Filters:
        """But for those that a decision on errors has set, which must go on seeing the rows that lack one."""
        filters = self.choice.all_filters
        ranges = frozenset(bounds for bounds in filters.ranges if bounds[0] not in dict(self.choice.errors).values())
        return replace(filters, ranges=ranges)

    @cached_property
    def _used(self) -> Array:
        try:
            return self.table.is_data & self._filters.mask(self.table)
        except UserError:  # preparing the data says why
            return self.table.is_data

    def _of_cells(self, name: str) -> list[Decision]:
        return _remembered(self.table, ("cells", name), lambda: cell_decisions(self.table, name))

    def _of_shape(self, name: str) -> list[Decision]:
        table, choice = self.table, self.choice
        column = table.column(name)
        is_alone = choice.each or len(choice.columns) + len(choice.roles) == 1
        if column.values is None or column.kind is Kind.CLASSES:
            return []

        def find() -> list[Decision]:
            of_numbers = first_readings(
                [decision for decision in self._of_cells(name) if decision.code != "text_cells"]
            )
            values = exact_cells(table, of_numbers.plus(Choice(rules=CellRules(choice.rules.missing))), name)[0]
            counts = np.nan_to_num(table.numbers(choice.counts)) if choice.counts else None
            used = self._used if counts is None else self._used & (counts > 0)
            tally = Tally.of(values[used], None if counts is None else counts[used])
            return [*roles.unlike_units(table, name, used), *shape_decisions(table, column, tally, is_alone)]

        return _remembered(table, ("shape", name, is_alone, choice.counts, choice.rules.missing, self._filters), find)

    def _of_roles(self) -> Iterator[Decision]:
        table, choice = self.table, self.choice
        yield from roles.errors(table, choice, self._used)
        yield from designs.events(table, choice)
        yield from filter(None, [subjects_of(table)])
        if choice.categories:
            yield roles.answers(table, choice.categories)
        lists_its_values = choice.amounts and len(choice.columns) == 1
        few = tuple(name for name in choice.columns if roles.answers_in(table, table.column(name), table.data_rows / 2))
        if few and not lists_its_values:
            yield replace(roles.answers(table, few), topic="fitted")

    def settled(self, settings: Settings, before: "Decisions | None" = None) -> Choice:
        """The choice with all taken that the file settles. Any that were there `before` stay as the user left them."""
        earlier = before.all if before else []
        seen = {*map(_identity, earlier)}
        present = {
            *map(_identity, replace(self, others=[decision.column for decision in earlier if decision.column]).all)
        }
        choice = self.choice
        for lapsed in earlier:
            is_a_role = lapsed.code in ("categories", "amounts", "events", "subjects")  # the user may have built on it
            if not is_a_role and _identity(lapsed) not in present and lapsed.taken_in(choice):
                choice = replace(lapsed.undo(choice), columns=choice.columns)
        # Taking one may bring another, as a dilution series brings its logarithm.
        while new := [decision for decision in replace(self, choice=choice).all if _identity(decision) not in seen]:
            for due in new:
                seen.add(_identity(due))
                if due.standing is Standing.SETTLED and due.column not in choice.as_written and due.is_open_in(choice):
                    taken = due.take(choice, due.readings[0])
                    is_harmless = due.column not in choice.columns or _can_be_fitted(self.table, taken, settings)
                    choice = taken if is_harmless else choice
                    if due.code == "amounts":  # they change how common each value is
                        break
        return choice

    @property
    def open(self) -> list[Decision]:
        return [decision for decision in self.all if decision.is_open_in(self.choice)]

    @property
    def taken(self) -> list[tuple[Decision, Reading]]:
        return [(decision, reading) for decision in self.all if (reading := decision.taken_in(self.choice))]

    @cached_property
    def question(self) -> Question | None:
        """The first that must be answered before anything is fitted."""
        choice = self.choice
        asked = (
            decision
            for decision in self.open
            if decision.standing is Standing.DOUBTFUL and decision.column not in choice.as_written
        )
        return next((Question(decision, choice) for decision in asked), None)

    @cached_property
    def notices(self) -> list[Notice]:
        """What was done, each with its Undo, and then what was not."""
        choice = self.choice
        found = list(reading_notices(self.table, choice, self.others))
        for alike in _by_wording([decision for decision, _ in self.taken]):
            reading = alike[0].taken_in(choice)
            assert reading
            message = Message("{evidence} {done}", evidence=_evidence(alike), done=reading.done)
            undo = Fix(Message("Undo"), whole=reduce(lambda own, decision: decision.undo(own), alike, choice))
            found.append(Notice(alike[0].code, message, (undo,), is_done=True))
        for alike in _by_wording(self.open):
            message = Message("{evidence} The table is taken as written.", evidence=_evidence(alike))
            found.append(Notice(alike[0].code, message, _offers(alike, choice)))
        return found

    @property
    def by_hand(self) -> Choice:
        """The choice without the rules, counts and scales that its decisions tell of themselves."""
        return reduce(
            Choice.minus,
            (replace(reading.says, roles=(), subject=None, time=None) for _, reading in self.taken),
            self.choice,
        )


def _identity(decision: Decision) -> object:
    return decision.key, decision.readings[0].says


def _can_be_fitted(table: Table, choice: Choice, settings: Settings) -> bool:
    """Nothing is decided that would have the user's own options refused."""
    limited = sum(choice.rules.has_intervals(table, name) for name in choice.columns)
    of_the_cells = [Feature.INTERVALS, Feature.SEVERAL_INTERVALS][: min(limited, 1) if choice.each else limited]
    features = features_of(choice, settings).union(of_the_cells)
    return not obstacle(features, features & {Feature.ERRORS, *of_the_cells})


def _by_wording(decisions: list[Decision]) -> list[list[Decision]]:
    """The same code in twenty columns is one matter."""
    found: dict[object, list[Decision]] = {}
    for decision in decisions:
        is_shared = (
            len(decision.readings) == 1
            and decision.readings[0].says.rules.missing_in
            and "count" in decision.evidence.arguments
        )
        found.setdefault(
            (decision.evidence.template, decision.evidence.arguments["value"]) if is_shared else decision, []
        ).append(decision)
    return list(found.values())


def _evidence(alike: list[Decision]) -> Message:
    first = alike[0].evidence
    if len(alike) == 1:
        return first
    count = sum(int(str(decision.evidence.arguments["count"])) for decision in alike)
    return Message(
        first.template, **first.arguments | {"name": some_of([decision.column for decision in alike]), "count": count}
    )


def _offers(alike: list[Decision], choice: Choice) -> tuple[Fix, ...]:
    return tuple(
        Fix(
            reading.button,
            whole=reduce(lambda own, decision: decision.take(own, decision.readings[place]), alike, choice),
        )
        for place, reading in enumerate(alike[0].readings)
    )


def first_choice(
    table: Table,
    given: Choice = NOTHING_GIVEN,
    settings: Settings = USUAL_SETTINGS,
    taken: Collection[str] = (),
    has_columns: bool = False,
    is_of_values: bool = False,
) -> Choice:
    """What is fitted with nothing more said than `given`. The columns `taken` have roles outside the fit.

    `is_of_values` if more is asked, such as a threshold, that needs each row's measurements as they are.

    The cells of every column are settled at once, so that making one an outcome later does not outdate the fit.
    """
    frequencies = frequencies_of(table)
    if frequencies and (len(frequencies.amounts) > 1 or {*frequencies.amounts} & {*taken, *given.as_written}):
        frequencies = None
    choice = given if has_columns else roles.with_default_columns(table, given, frequencies, taken)
    if table.found.keys() & {"samples", "classes"} and not choice.by and len(table.asked.stack) <= MOST_LEVELS:
        choice = replace(choice, by=table.columns[-2].name)
    measured = [column.name for column in table.columns if column.kind in (Kind.NUMBER, Kind.ANSWER, Kind.ERROR)]
    choice = Decisions(table, choice, measured).settled(settings)
    if is_of_values:
        return choice
    if (due := subjects_of(table)) and due.is_open_in(choice):
        with_subjects = due.take(choice, due.readings[0])
        keeps_its_columns = with_subjects.columns == choice.columns or (with_subjects.columns and not has_columns)
        if keeps_its_columns and _subjects_can_be_fitted(table, with_subjects, settings, taken):
            return with_subjects
    for due in () if has_columns else designs.events(table, choice):
        with_events = due.take(choice, due.readings[0])
        if due.is_open_in(choice) and not obstacle(features_of(with_events, settings)):
            return with_events
    return choice


def _subjects_can_be_fitted(table: Table, choice: Choice, settings: Settings, others: Collection[str]) -> bool:
    """`others` are columns with roles outside the fit, which must have one value for each subject."""
    try:
        prepared = finish(prepare(table, replace(choice, by=None if choice.separately else choice.by)))
    except UserError:
        return False
    varies = any(name and (name == choice.subject or prepared.varies_within_subjects(name)) for name in others)
    return not varies and not obstacle(features_of(choice, settings))
