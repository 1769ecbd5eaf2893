"""The menu for one group: its name, colour and place, and what of it is held."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QInputDialog, QMenu, QWidget

from gmm_studio.gui.session import edits
from gmm_studio.gui.session.fits import Fits
from gmm_studio.messages import tr
from gmm_studio.scene.palette import Palette


def fill_group_menu(menu: QMenu, fits: Fits, parent: QWidget) -> None:
    session = fits.session
    menu.clear()
    if not (mixture := edits.shown_mixture(session)):
        return
    k = session.selected_bell or 0
    run = session.result
    session.hold(k)

    def offer(text: str, act: Callable[[], object], enabled: object = True, ticked: bool | None = None) -> None:
        action = menu.addAction(text)
        action.setEnabled(bool(enabled))
        action.setCheckable(ticked is not None)
        action.setChecked(bool(ticked))
        action.triggered.connect(lambda: act())

    def rename() -> None:
        assert run
        name, accepted = QInputDialog.getText(parent, tr("Rename the group"), tr("Name"), text=run.groups[k].name)
        if accepted:
            fits.restyle(k, replace(run.groups[k], name=name.strip()[:80]))

    def recolour() -> None:
        assert run
        if (colour := QColorDialog.getColor(QColor(Palette.of(run.groups).colours[k]), parent)).isValid():
            fits.restyle(k, replace(run.groups[k], colour=colour.name()))

    def swap(other: int) -> None:
        order = np.arange(mixture.k)
        order[[k, other]] = other, k
        session.hold(other)
        fits.reorder(order)

    offer(tr("Rename…"), rename, run)
    offer(tr("Colour…"), recolour, run)
    offer(tr("Move up"), partial(swap, k - 1), run and k > 0)
    offer(tr("Move down"), partial(swap, k + 1), run and k < mixture.k - 1)
    menu.addSeparator()
    for part, text in {
        "weights": tr("Hold its weight"),
        "means": tr("Hold its mean"),
        "spreads": tr("Hold its spread"),
    }.items():
        offer(
            text, partial(edits.toggle_hold, session, part, k), ticked=k in getattr(session.study.settings.holds, part)
        )
    menu.addSeparator()
    offer(tr("Remove the component"), partial(edits.remove_component, session), mixture.k > 1)
