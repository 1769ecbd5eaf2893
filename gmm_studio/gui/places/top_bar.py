"""The top of the window: the menus, the progress of long work, and the switch between places."""

from functools import partial

from PySide6.QtWidgets import QMenuBar, QSizePolicy, QWidget

from gmm_studio.gui import widgets
from gmm_studio.gui.panels.status import StatusLine
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.session.viewing import PLACES
from gmm_studio.gui.widgets import button, row
from gmm_studio.messages import mark, tr

PLACE_HINTS = {
    "table": mark("The data at full width, with filters (F6)"),
    "watch": mark("The plot and its timeline (F7)"),
    "results": mark("The tables and charts of the fit, which are also the report (F8)"),
}


class TopBar(QWidget):
    """Where the system has a menu bar of its own, the menus go there."""

    def __init__(self, menus: QMenuBar, fits: Fits) -> None:
        super().__init__()
        self.session = session = fits.session
        self.status = StatusLine(fits)
        self.places = {
            place: button(tr(title), tr(PLACE_HINTS[place]), partial(session.viewing.go_to, place), "place")
            for place, title in PLACES.items()
        }
        for one in self.places.values():
            one.setCheckable(True)
        menus.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Maximum)
        switch = widgets.framed("switch", row(*self.places.values(), spacing=0, margin=2))
        layout = row(menus, self.status, switch, grow=self.status, spacing=10)
        layout.setContentsMargins(0, 2, 7, 2)
        self.setLayout(layout)
        session.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        for place, tab in self.places.items():
            tab.setChecked(place == self.session.interaction.place)
