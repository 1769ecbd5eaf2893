"""Before the first fit: what the table holds, and a button for each question that it could answer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QMenu, QPushButton

from gmm_studio.data.samples import SAMPLES
from gmm_studio.gui import widgets
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.widgets import button, column, menu_text, plain_text
from gmm_studio.messages import tr
from gmm_studio.study.invitations import MOST_QUESTIONS, Invitation, invitations, what_is_seen
from gmm_studio.study.study import Study


class InvitationBox(QFrame):
    """A sample says what it is and leads to the lessons, since it is there to be watched."""

    def __init__(self, fits: Fits, lessons: QMenu) -> None:
        super().__init__()
        self.fits = fits
        self.session = fits.session
        self.offered: list[Invitation] = []
        self._made_for: object = None
        self.text = plain_text(wrap=True)
        hint = tr("Set the columns' roles for this question, and find the groups")
        self.buttons = [button(tr("Find"), hint, partial(self._press, place)) for place in range(MOST_QUESTIONS)]
        self.menu = QMenu(self)
        self.lessons = button(tr("Lessons on EM"), tr("Short lessons, on the plot itself"), lessons)
        self.setLayout(column(self.text, *self.buttons, self.lessons, margin=7, spacing=4))
        widgets.set_kind(self, "hint")
        self.session.changed.connect(self.refresh)
        self.hide()

    def _press(self, place: int) -> None:
        invitation = self.offered[place]
        if len(invitation.ways) == 1:
            self._ask(invitation, *invitation.ways.values())
            return
        self.menu.clear()
        for name, way in invitation.ways.items():
            self.menu.addAction(menu_text(name), partial(self._ask, invitation, way))
        pressed = self.buttons[place]
        self.menu.popup(pressed.mapToGlobal(pressed.rect().bottomLeft()))

    def _ask(self, invitation: Invitation, way: Callable[[Study], Study]) -> None:
        session = self.session
        with session.attempt():
            session.edit(way(session.study))
            session.viewing.look(toggled=session.view.toggled | invitation.layers)
            self.fits.find_groups()

    def refresh(self) -> None:
        session = self.session
        study = session.study
        self.setVisible(session.is_untried)
        if not session.is_untried or self._made_for == (key := (study.table, study.choice, study.truth)):
            return
        self._made_for = key
        sample = SAMPLES.get(study.table.sample or "")
        self.offered = invitations(study) if study.table.is_users_own else []
        about = tr(sample.about) if sample and sample.about else what_is_seen(study)
        watch = "" if self.offered else tr("Press Fit, and watch EM find the groups in these data.")
        self.text.setText(f"{about} {watch}".strip())
        self.lessons.setVisible(not self.offered)
        for place, own in enumerate(self.buttons):
            own.setVisible(place < len(self.offered))
        for own, invitation in zip(self.buttons, self.offered):
            _retitle(own, invitation.text)


def _retitle(pressed: QPushButton, text: str) -> None:
    pressed.setText(menu_text(text))
    pressed.setAccessibleName(text)
