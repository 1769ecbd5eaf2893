"""The document. It is a frozen value, so undo keeps earlier ones and "out of date" is a comparison."""

from dataclasses import dataclass, replace
from typing import Any

from gmm_studio.data.samples import SAMPLES
from gmm_studio.data.table import Array, Table
from gmm_studio.messages import UserError
from gmm_studio.mixture.agreement import Agreement, agreement, cross_table
from gmm_studio.mixture.maximisation import Holds
from gmm_studio.mixture.model import Mixture
from gmm_studio.study.choice import Choice, default_columns
from gmm_studio.study.notice import Fix
from gmm_studio.study.preparation import Prepared
from gmm_studio.study.run import Run
from gmm_studio.study.settings import Settings

MOST_RUNS = 10
MOST_KNOWN_GROUPS = 200


@dataclass(frozen=True)
class Study:
    table: Table
    choice: Choice
    settings: Settings = Settings()
    truth: str | None = None  # the column of known groups
    row_names: str | None = None
    runs: tuple[Run, ...] = ()
    current: Run | None = None
    source: Mixture | None = None  # what generated the table, if that is known

    @staticmethod
    def of(table: Table) -> "Study":
        sample = SAMPLES.get(table.sample or "")
        choice = Choice(default_columns(table))
        return Study(table, choice, Settings(k=sample.k), sample.truth) if sample else Study(table, choice)

    @property
    def run(self) -> Run | None:
        """The current run, if it is of the data as they are chosen now."""
        return self.current if self.current and self.current.prepared.matches(self.table, self.choice) else None

    def choosing(self, **changes: Any) -> "Study":
        choice = replace(self.choice, **changes)
        choice = replace(choice, logs=choice.logs & set(choice.columns))
        same_space = (choice.columns, choice.logs) == (self.choice.columns, self.choice.logs)
        study = replace(self, choice=choice, source=self.source if same_space else None)
        return study if same_space or not self.settings.given else study.setting(start="best")

    def setting(self, **changes: Any) -> "Study":
        """A start set by hand fixes K, so a change to either one drops or follows the other."""
        settings = replace(self.settings, **changes)
        if changes.get("given"):
            settings = replace(settings, start="given", k=changes["given"].k)
        elif settings.given and (settings.start != "given" or settings.k != settings.given.k):
            start = "best" if settings.start == "given" else settings.start
            settings = replace(settings, start=start, given=None, holds=Holds())
        return replace(self, settings=settings)

    def fixed(self, fix: Fix) -> "Study":
        return self.choosing(**fix.choice).setting(**fix.settings)

    def with_run(self, run: Run, replacing: Run | None = None) -> "Study":
        if replacing in self.runs:
            runs = tuple(run if one is replacing else one for one in self.runs)
            return replace(self, runs=runs, current=run if self.current is replacing else self.current)
        return replace(self, runs=(*self.runs, run)[-MOST_RUNS:], current=run)

    def showing(self, run: Run) -> "Study":
        return replace(self, current=run, choice=run.prepared.choice, settings=run.settings)

    def with_role(self, name: str, role: str) -> "Study":
        """A column has one role, and every role but "fit" has one column."""

        def holder(current: str | None, wanted: str) -> str | None:
            return name if role == wanted else None if current == name else current

        if role == "groups":
            known_groups(self.table, name)
        fitted = set(self.choice.columns) - {name} | ({name} if role == "fit" else set())
        study = replace(self, truth=holder(self.truth, "groups"), row_names=holder(self.row_names, "name"))
        columns = tuple(column.name for column in self.table.columns if column.name in fitted)
        if fitted == set(self.choice.columns):
            columns = self.choice.columns
        return study.choosing(columns=columns, counts=holder(self.choice.counts, "counts"))

    def role(self, name: str) -> str:
        roles = {self.row_names: "name", self.truth: "groups", self.choice.counts: "counts"}
        return "fit" if name in self.choice.columns else roles.get(name, "ignore")


def known_groups(table: Table, name: str) -> tuple[list[str], Array]:
    if table.text(name).head(100_000).n_unique() <= 2 * MOST_KNOWN_GROUPS:
        levels, codes = table.levels(name)
        if 0 < len(levels) <= MOST_KNOWN_GROUPS:
            return levels, codes
    raise UserError(
        "{name} cannot hold groups: it needs from 1 to {most} different values.", name=name, most=MOST_KNOWN_GROUPS
    )


def against(prepared: Prepared, name: str, labels: Array, k: int) -> Agreement:
    """Clusters set against a column's values."""
    levels, codes = known_groups(prepared.table, name)
    return agreement(cross_table(codes[prepared.rows], labels, (len(levels), k), prepared.data.counts))
