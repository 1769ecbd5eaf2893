"""The Answers tab: cut-offs, intervals, the test for one more group, cross-tables and doubtful rows."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QWidget

from gmm_studio.data.table import Kind
from gmm_studio.gui import widgets
from gmm_studio.gui.session.analyses import Analyst
from gmm_studio.gui.session.redraw import Redraw
from gmm_studio.gui.widgets import Chooser, HtmlView, button, column, plain_text, row
from gmm_studio.messages import UserError, language, tr
from gmm_studio.results import tables
from gmm_studio.results.markup import crossed_html, table_html, tag
from gmm_studio.results.tables import Listing
from gmm_studio.results.verdicts import meaning
from gmm_studio.study.run import Run
from gmm_studio.study.study import Study
from gmm_studio.study.view import View

CERTAINTIES = (0.75, 0.8, 0.9, 0.95, 0.99)


def cutoff_html(run: Run, view: View) -> str:
    if not run.cutoffs:
        return tag("p", tr("One group wins everywhere, so there is no cut-off."))
    note = f"{tables.rates_note(run)} {tr('Drag the line on the plot to try another.')}"
    return table_html(tables.cutoff_listing(run, view.certainty, view.threshold)) + f"<p>{tag('i', note)}</p>"


@lru_cache(maxsize=1)
def _rest(run: Run, across: str | None, known: bool, row_names: str | None, language: str) -> str:
    html = tag("h3", tr("The groups")) + table_html(tables.parameters(run))
    if parts := tables.added_parts(run):
        html += "<br>" + table_html(Listing([], [[name, value] for name, value in parts.items()]))
    html += f"<p>{tag('i', tables.interval_note(run))}</p>"
    if across:
        try:
            html += crossed_html(run, across, known)
        except UserError as error:
            html += tag("p", str(error))
    for title, values in (
        (tr("The least certain rows"), run.labels.certainty),
        (tr("The least likely rows"), run.labels.log_density),
    ):
        places = tables.lowest(values)
        links = [f"row:{row}" for row in run.prepared.rows[places]]
        html += tag("h3", title) + table_html(tables.row_listing(run, places, row_names), links)
    return html


def answers_html(run: Run, view: View, across: str | None, study: Study) -> str:
    html = tag("h3", tr("Cut-offs")) + cutoff_html(run, view) if run.mixture.d == 1 else ""
    if run.analyses.test:
        html += tag("h3", tr("Is there another group?")) + tag("p", meaning(run))
    return html + _rest(run, across, across == study.truth, study.row_names, language())


class AnswerPanel(QWidget):
    """A page about the finished run, under the buttons that add to it."""

    def __init__(self, analyst: Analyst) -> None:
        super().__init__()
        self.analyst = analyst
        self.session = session = analyst.session
        self.setProperty("manual", "publishing")
        self.intervals = button(
            tr("Add 95% intervals"),
            tr("Refit 500 resamples of the rows, to see how far each number could be off"),
            analyst.intervals,
        )
        self.test = button(
            tr("Is there another group?"),
            tr("Test this number of groups against one more, on 199 simulated tables"),
            analyst.test,
        )
        zones = [(one, tr("Grey zone: under {certainty:.0%} sure", certainty=one)) for one in CERTAINTIES]
        self.certainty = Chooser(
            tr("Grey zone"), tr("Values are in the grey zone where no group is this sure"), self._zone, zones
        ).snug()
        self.across = Chooser(
            tr("Cross with"),
            tr("Count the groups against the values of another column"),
            lambda _: self.redraw.request(),
        )
        self.page = HtmlView(tr("Answers"))
        self.page.anchorClicked.connect(self._select)
        controls = column(
            row(self.intervals, self.test, None),
            row(plain_text(tr("Cross with")), self.across, None, self.certainty),
            margin=6,
        )
        self.across.setMinimumContentsLength(12)
        self.setLayout(column(widgets.framed("paper", column(controls, self.page, grow=self.page, spacing=0))))
        self.redraw = Redraw(self, session, self._plan, self.page.show_html, wait=60)

    def _zone(self, certainty: float) -> None:
        self.session.look(certainty=certainty, toggled=self.session.view.toggled | {"grey zone"})

    def _select(self, link: QUrl) -> None:
        self.session.select(np.array([int(link.path())]))
        self.session.wanted.emit("selection")

    def _plan(self) -> Callable[[], str]:
        session = self.session
        study = self.session.study
        run = session.shown.finished
        view = session.view
        texts = [one.name for one in study.table.columns if one.kind is not Kind.NUMBER and one.name != study.truth]
        self.across.offer((name, name or tr("nothing")) for name in [*filter(None, [study.truth]), None, *texts])
        self.certainty.pick(view.certainty)
        self.certainty.setVisible(bool(run and run.cutoffs))
        self.intervals.setEnabled(self.analyst.can("intervals"))
        self.test.setEnabled(self.analyst.can("test"))
        self.across.setEnabled(bool(run))
        across = self.across.value
        return lambda: (
            answers_html(run, view, across, study)
            if run
            else f"<p>{tag('i', tr('Fit first, and the answers appear here.'))}</p>"
        )
