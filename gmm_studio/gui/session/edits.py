"""Edits made by hand: to the start, to what is held, and to the rows."""

from dataclasses import replace

import numpy as np

from gmm_studio.gui.session.session import NO_ROWS, Session
from gmm_studio.mixture.maximisation import Holds
from gmm_studio.mixture.model import Array, Mixture
from gmm_studio.study.choice import RowSet
from gmm_studio.study.editing import with_component, without_component
from gmm_studio.study.synthetic import painted


def shown_mixture(session: Session) -> Mixture | None:
    request = session.request()
    snapshot = request and request.snapshot
    return snapshot.step.mixture if snapshot else None


def set_start(session: Session, mixture: Mixture, holds: Holds | None = None, merge: object = None) -> None:
    """Makes this the start of the next run. A run that is playing stops where it is, so the new one branches there."""
    session.player.pause()
    session.abandon()
    study = session.study.setting(given=mixture, holds=session.study.settings.holds if holds is None else holds)
    session.edit(study, merge)


def begin_by_hand(session: Session) -> None:
    """From what is on show, or else from components spaced along the first column."""
    mixture = shown_mixture(session)
    k = session.study.settings.k
    if session.prepared and not (mixture and mixture.k == k):
        mixture = None
        (low, high) = session.prepared.limits[0]
        for place in np.linspace(low, high, k + 2)[1:-1]:
            mixture = with_component(mixture, session.prepared.data, [0], place)
    if mixture:
        set_start(session, mixture)


def add_component(session: Session, columns: list[int], place: Array) -> None:
    if session.prepared:
        with session.attempt():
            mixture = with_component(shown_mixture(session), session.prepared.data, columns, place)
            set_start(session, mixture)
            session.hold(mixture.k - 1)


def add_central_component(session: Session) -> None:
    if session.prepared:
        add_component(session, [0], session.prepared.data.scales.centre[:1])


def remove_component(session: Session) -> None:
    mixture = shown_mixture(session)
    k = session.selected_bell
    if mixture and k is not None:
        with session.attempt():
            rest, holds = without_component(mixture, k, session.study.settings.holds)
            session.selected_bell = None
            set_start(session, rest, holds)


def toggle_hold(session: Session, part: str, k: int) -> None:
    if mixture := shown_mixture(session):
        holds = session.study.settings.holds
        set_start(session, mixture, replace(holds, **{part: getattr(holds, part) ^ {k}}))


def leave_out(session: Session) -> None:
    rows = session.selected
    session.selected = NO_ROWS
    session.edit(session.study.choosing(left_out=session.study.choice.left_out.plus(rows)))


def bring_back(session: Session) -> None:
    """The selected rows if any of them are left out, and otherwise all."""
    left_out = session.study.choice.left_out
    some = np.isin(session.selected, left_out.rows).any()
    session.edit(session.study.choosing(left_out=left_out.minus(session.selected) if some else RowSet()))


def paint(session: Session, added: Array, erased: Array, box: tuple[float, float, float, float]) -> None:
    with session.attempt():
        session.edit(painted(session.study, session.prepared, added, erased))
        session.zoom(box)  # the canvas must not jump under the brush
