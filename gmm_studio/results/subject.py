"""What the results are about."""

from dataclasses import dataclass

from gmm_studio.mixture import Model
from gmm_studio.results.facts import reading_line
from gmm_studio.study.jobs.analyses import tabled
from gmm_studio.study.notice import Notice
from gmm_studio.study.recipe.settings import NO_QUESTIONS, Questions
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Changes, Series, Slot
from gmm_studio.study.study import Study
from gmm_studio.study.view import View


@dataclass(frozen=True)
class Subject:
    """A run, or a series and the member of it that is on show, with what is asked of them."""

    run: Run
    truth: str | None = None
    row_names: str | None = None
    view: View = View()
    questions: Questions = NO_QUESTIONS
    series: Series | None = None
    changes: Changes | None = None

    @staticmethod
    def of(study: Study, run: Run, view: View) -> "Subject":
        return Subject(run, study.truth, study.row_names, view, study.questions, study.several, study.changes)

    @property
    def fitted(self) -> list[tuple[Slot, Run]]:
        return (self.series or Series.of(self.run)).fitted

    @property
    def across(self) -> str | None:
        """The column that the groups are counted against."""
        chosen = self.view.across
        return chosen if chosen is not None and chosen in self.run.prepared.table else self.truth

    @property
    def models(self) -> list[Model]:
        return tabled(self.run, self.view.table_shape, self.view.criterion)

    @property
    def warnings(self) -> tuple[Notice, ...]:
        return self.run.warnings(self.truth, self.questions)

    @property
    def reading(self) -> str:
        prepared = self.run.prepared
        return reading_line(prepared.table, prepared.choice, (self.truth, self.row_names, *self.questions.columns))
