"""The strip above the plot: a problem with its fix, or else a hint of what to do next."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from gmm_studio.gui import widgets
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.widgets import button, plain_text, row
from gmm_studio.messages import UserError, tr
from gmm_studio.results.verdicts import reading_of, verdict
from gmm_studio.study.notice import Notice, problem_notice


class NoticeBar(QFrame):
    """Its height is fixed, so that the plot under it never jumps."""

    def __init__(self, fits: Fits) -> None:
        super().__init__()
        self.fits = fits
        self.session = fits.session
        self.notices: list[Notice] = []
        self._place = 0
        self._obstacle: tuple[UserError | None, Notice | None] = None, None
        self.text = plain_text(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        scroll = widgets.scrolling(self.text)
        self.buttons = [
            button(tr("Fix"), tr("Apply this fix. Undo takes it back."), partial(self._fix, place))
            for place in range(3)
        ]
        self.next = widgets.tool("next", tr("Next notice"), tr("Next notice"), self._next)
        self.next.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.dismiss = widgets.tool("close", tr("Dismiss"), tr("Dismiss"), lambda: self.session.tell(None))
        layout = row(scroll, *self.buttons, self.next, self.dismiss, grow=scroll)
        layout.setContentsMargins(8, 1, 6, 1)
        self.setLayout(layout)
        self.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 6)
        self.session.changed.connect(self.refresh)
        self.session.player.toggled.connect(self.refresh)
        self.refresh()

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
                "paint": tr("Drag over the plot to paint points. Your file is not changed."),
                "erase": tr("Drag over the plot to erase points. Your file is not changed."),
            }[session.interaction.tool]
        d = shown.prepared.data.d if shown.prepared else 1
        has_handles = d == 1 or session.view.projection in ("pair", "column")
        if session.fitting.busy and not shown.live and not shown.finished and not session.sweep:
            return tr("Searching for the best place to start.")
        if session.sweep and not session.sweep.complete and session.fitting.busy and not shown.live:
            return tr("Comparing models. The answer so far is under “Number of groups”.")
        if shown.draft and not has_handles:
            return tr("To move a group by hand, view one or two columns. Then fit from here.")
        if shown.draft:
            return tr(
                "Drag a mean or its square handles. Double-click adds a component, and Delete removes one. "
                "Then fit from here."
            )
        run = shown.run
        if not run:
            return tr("Press Fit, and watch EM find the groups in these data.") if shown.prepared else ""
        is_current = shown.live or run.settings == session.study.settings
        if is_current and run.sweep and run.sweep.readings and reading_of(run) is run.sweep.readings[0]:
            return verdict(run.sweep)
        if shown.live or session.player.playing:
            return tr(
                "EM takes turns: it shares the rows among the groups (E-step), "
                "then refits each group to its share (M-step)."
            )
        if not is_current:
            return tr("The settings have changed since this fit. Press Fit to use them.")
        if not has_handles:
            return tr("Step through the run with ← and →. To move a group by hand, view one or two columns.")
        return tr("Step through the run with ← and →, or drag a mean to try another start.")

    def _problem(self) -> Notice | None:
        session = self.session
        if session.obstacle is not self._obstacle[0]:
            self._obstacle = session.obstacle, problem_notice(session.obstacle) if session.obstacle else None
        is_blank_canvas = not session.study.table.rows
        return session.problem or (None if is_blank_canvas else self._obstacle[1])

    def _warnings(self) -> list[Notice]:
        session = self.session
        run = session.shown.finished
        notices = [*(session.shown.prepared.notices if session.shown.prepared else ())]
        is_at_rest = not session.player.playing and session.interaction.tool == "move"
        if run and is_at_rest and run.settings == session.study.settings:
            notices += run.notices
        return notices

    def refresh(self) -> None:
        session = self.session
        problem = self._problem()
        notices = [problem] if problem else self._warnings()
        if session.offer:
            notices.insert(1 if problem else 0, session.offer)
        if notices != self.notices:
            self.notices = notices
            self._place = 0
        notice = notices[self._place] if notices else None
        self.text.setText(str(notice.message) if notice else self._hint())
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
