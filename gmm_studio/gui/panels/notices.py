"""A problem or a warning with its fixes, or else a hint of what to do next."""

from collections.abc import Callable
from enum import Enum
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame

from gmm_studio.gui import widgets
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.widgets import button, column, plain_text, row
from gmm_studio.messages import Message, UserError, mark, tr
from gmm_studio.study.notice import Fix, Notice, gathered, problem_notice
from gmm_studio.study.runs.series import Series

DRAGGING = {
    "column": mark("Drag a mean, or its square handles, to set another start."),
    "pair": mark("Drag a mean, or its square handles, to set another start."),
    "trend": mark("Drag a dot on a line to set another start."),
    "events": mark("Drag a group's mean along the axis to set another start."),
    "courses": mark("Drag a mean on the right to set another start."),
    "answers": mark("Drag the edge between two answers to set another start."),
}


class Scope(Enum):
    """What a place shows besides problems and questions."""

    NOTHING = 0
    DATA = 1  # warnings about the table
    EVERYTHING = 2  # and about the fit, and hints


class NoticeBox(QFrame):
    """In Watch it is a box in the side panel. Elsewhere it is a strip, which is there only when it has news."""

    def __init__(self, fits: Fits, scope: Scope, is_quiet: Callable[[], bool] = lambda: False) -> None:
        super().__init__()
        self.scope = scope
        self._is_quiet = is_quiet
        self.fits = fits
        self.session = fits.session
        self.notices: list[Notice] = []
        self._place = 0
        self._series: tuple[Series | None, list[Notice]] = None, []
        self._obstacle: tuple[UserError | None, Notice | None] = None, None
        self.text = plain_text(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons = [
            button(tr("Fix"), tr("Apply this fix. Undo takes it back."), partial(self._fix, place))
            for place in range(4)
        ]
        self.next = widgets.tool("next", tr("Next notice"), tr("Next notice"), self._next)
        self.next.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.dismiss = widgets.tool("close", tr("Dismiss"), tr("Dismiss"), lambda: self.session.tell(None))
        if scope is Scope.EVERYTHING:
            self.setLayout(column(self.text, *self.buttons, row(None, self.next, self.dismiss), margin=7, spacing=3))
        else:
            self.setLayout(row(self.text, *self.buttons, self.next, self.dismiss, grow=self.text, margin=7))
        self.session.changed.connect(self.refresh)
        self.session.player.toggled.connect(self.refresh)
        self.hide()
        QTimer.singleShot(0, self, self.refresh)  # once it has a parent, or it would open as a window

    def _fix(self, place: int) -> None:
        self.fits.apply(self.notices[self._place].fixes[place])

    def _next(self) -> None:
        self._place = (self._place + 1) % len(self.notices)
        self.refresh()

    def _hint(self) -> str:
        session = self.session
        shown = session.shown
        if session.interaction.tool != "move":
            return {
                "select": tr("Drag over the plot to select rows."),
                "paint": tr("Drag over the plot to paint points."),
                "erase": tr("Drag over the plot to erase points."),
            }[session.interaction.tool]
        kind = session.view.projection_for(shown.prepared) if shown.prepared else "column"
        if session.fitting.busy and not shown.live and not shown.finished and not session.sweep:
            return tr("Searching for the best place to start.")
        if session.sweep and not session.sweep.complete and session.fitting.busy and not shown.live:
            return tr("Comparing models.")
        dragging = tr(DRAGGING.get(kind, mark("To move a group by hand, view one or two columns.")))
        if shown.draft:
            return f"{dragging} {tr('Insert adds a component, and Delete removes one. Then press → or Space.')}"
        run = shown.run
        if not run:
            return ""
        is_current = shown.live or session.study.is_set_for(run)
        if run.origin.applied:
            return tr("Press Fit to refit the saved model to this table.")
        if shown.live or session.player.playing:
            return tr(
                "EM takes turns: it works out how likely each row is to be in each group (E-step), and then refits the "
                "groups (M-step)."
            )
        if not is_current:
            return tr("The settings have changed since this fit. Press Fit to use them.")
        if session.view.panels and (session.study.several or run.prepared.conditions.levels):
            return tr("Step through the run with ← and →. Click a panel for a single plot, with handles to drag.")
        if run.grouping:
            return tr("Click a number above to see that grouping. Results has the tables, figures and methods.")
        return f"{tr('Step through the run with ← and →.')} {dragging}"

    def _problem(self) -> Notice | None:
        session = self.session
        if session.obstacle is not self._obstacle[0]:
            self._obstacle = session.obstacle, problem_notice(session.obstacle) if session.obstacle else None
        is_blank_canvas = not session.study.table.rows
        return session.problem or (None if is_blank_canvas else self._obstacle[1])

    def _warnings(self) -> list[Notice]:
        session = self.session
        run = session.shown.finished
        if self.scope is Scope.NOTHING or self._is_quiet():
            return []
        notices = [notice for notice in session.study.decisions.notices if not notice.is_done]
        notices += session.shown.prepared.notices if session.shown.prepared else ()
        has_ended = session.player.position >= session.player.last
        is_at_rest = has_ended and not session.player.playing and session.interaction.tool == "move"
        if run and self.scope is Scope.EVERYTHING and is_at_rest and session.study.is_set_for(run):
            notices += run.notices_beside(session.study.truth)
            notices += self._of_the_series()
        return gathered(notices)

    def _of_the_series(self) -> list[Notice]:
        series = self.session.study.several
        if series is not self._series[0]:
            members = series.members if series else ()
            names = [member.slot.title for member in members if member.doubts or member.problem]
            message = Message(
                "These fits are doubtful or failed: {names}.", names="; ".join(names[:8]) + "; …" * (len(names) > 8)
            )
            why = Fix(Message("See why"), act=lambda: self.session.viewing.go_to("verdict"))
            self._series = series, [Notice("doubtful", message, (why,))] if names else []
        return self._series[1]

    def refresh(self) -> None:
        session = self.session
        problem = self._problem()
        notices = [problem] if problem else self._warnings()
        if session.offer:
            notices.insert(1 if problem else 0, session.offer)
        if [str(notice.message) for notice in notices] != [str(notice.message) for notice in self.notices]:
            self._place = 0
        self.notices = notices
        notice = notices[self._place] if notices else None
        has_hints = self.scope is Scope.EVERYTHING and not session.desk.in_lesson
        self.text.setText(str(notice.message) if notice else self._hint() if has_hints else "")
        self.setVisible(bool(self.text.text()))
        widgets.set_kind(self, "hint" if not notice else "problem" if notice is problem else "warning")
        fixes = notice.fixes if notice else ()
        for place, fixer in enumerate(self.buttons):
            fixer.setVisible(place < len(fixes))
            if place < len(fixes):
                fixer.setText(str(fixes[place].text))
                fixer.setAccessibleName(fixer.text())
        self.next.setVisible(len(notices) > 1)
        self.next.setText(f"{self._place + 1}/{len(notices)}")
        self.dismiss.setVisible(notice is not None and notice is session.problem)
