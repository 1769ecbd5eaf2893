"""Edits made by hand: to the start, to what is held, and to the rows."""

from dataclasses import replace
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.session.viewing import NO_ROWS
from gmm_studio.mixture import Holds, Mixture, Transform
from gmm_studio.scene.plot.request import Box
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.recipe.choice import RowSet
from gmm_studio.study.recipe.settings import CutoffRule
from gmm_studio.study.teaching.editing import painted, with_component, without_component


def shown_mixture(session: Session) -> Mixture | None:
    request = session.plot_request()
    snapshot = request.snapshot if request else None
    return snapshot.step.mixture if snapshot else None


def set_start(
    session: Session,
    mixture: Mixture,
    holds: Holds | None = None,
    merge: object = None,
    scales: tuple[Transform, ...] = (),
) -> None:
    """Makes this the start of the next run. A run that is playing stops where it is, so the new one branches there.

    The mixture is on the scales at the playhead, unless others are given.
    """
    prepared = shown_data(session)
    assert prepared
    study = session.study
    if study.choice.is_series:  # a member may have parts of its own
        study = replace(study, settings=study.run.settings) if study.run and not study.settings.given else study
    elif live := session.shown.live:  # Find may have given it parts that the panel does not have yet
        study = replace(study, choice=prepared.choice, settings=live.settings)
    elif session.fitting.busy:
        study = replace(study, choice=prepared.choice)
    session.player.pause()
    session.abandon()
    holds = study.settings.holds if holds is None else holds
    session.edit(
        study.setting(
            given=mixture.with_parameters(priors=None), holds=holds, given_scales=scales or prepared.transforms
        ),
        merge,
    )


def shown_data(session: Session) -> Prepared | None:
    """On the scales at the playhead."""
    request = session.plot_request()
    return request.projections.prepared if request else None


def begin_by_hand(session: Session) -> None:
    """From what is on show, or else from components spaced along the first column."""
    mixture = shown_mixture(session)
    prepared = shown_data(session)
    k = session.study.settings.k
    if prepared and not (mixture and mixture.k == k):
        mixture = None
        data = prepared.data
        low, high = data.limits[:, :1]
        for place in np.linspace(low, high, k + 2)[1:-1]:
            mixture = with_component(mixture, data, [0][: data.d], place)
    if mixture:
        set_start(session, mixture)


def add_component(session: Session, columns: list[int], place: Array) -> None:
    if prepared := shown_data(session):
        with session.attempt():
            mixture = with_component(shown_mixture(session), prepared.data, columns, place)
            set_start(session, mixture)
            session.viewing.select_component(mixture.k - 1)


def add_central_component(session: Session) -> None:
    if prepared := shown_data(session):
        add_component(session, [0][: prepared.data.d], prepared.data.stats.centre[:1])


def remove_component(session: Session) -> None:
    mixture = shown_mixture(session)
    k = session.interaction.selected_component
    if mixture and k is not None:
        with session.attempt():
            rest, holds = without_component(mixture, k, session.study.settings.holds)
            session.viewing.select_component(None)
            set_start(session, rest, holds)


def toggle_hold(session: Session, part: str, k: int | None = None) -> None:
    """`part` is a field of Holds, and `k` the component if that field is by component."""
    if mixture := shown_mixture(session):
        holds = session.study.settings.holds
        held = getattr(holds, part)
        changed: Any = not held if k is None else held ^ {k}
        set_start(session, mixture, replace(holds, **{part: changed}))


def leave_out(session: Session) -> None:
    rows = session.interaction.selected
    session.viewing.select(NO_ROWS)
    session.edit(session.study.choosing(left_out=session.study.choice.left_out.plus(rows)))


def bring_back(session: Session) -> None:
    """The selected rows if any of them are left out, and otherwise all."""
    left_out = session.study.choice.left_out
    selected = session.interaction.selected
    some = np.isin(selected, left_out.rows).any()
    session.edit(session.study.choosing(left_out=left_out.minus(selected) if some else RowSet()))


def paint(session: Session, added: Array, erased: Array, box: Box) -> None:
    prepared = shown_data(session)
    with session.attempt():
        session.edit(painted(session.study, prepared, added, erased))
        if not (prepared and prepared.fitted_scales):
            session.viewing.zoom(box)  # the canvas must not jump under the brush


def set_threshold(session: Session, rule: CutoffRule | None, merge: object = None) -> None:
    if prepared := session.shown.prepared:
        study = session.study
        session.edit(replace(study, questions=study.questions.with_rule(prepared.columns[0], rule)), merge)
