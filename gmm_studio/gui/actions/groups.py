"""The menu for one group: its name, colour and place, what it is joined with, and what of it is held."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QInputDialog, QMenu, QWidget

from gmm_studio.gui.session import edits
from gmm_studio.gui.session.analyses import LONGEST_NAME, Analyst
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import menu_text
from gmm_studio.messages import tr
from gmm_studio.mixture import PROPORTIONAL, Partition
from gmm_studio.scene.palette import Palette
from gmm_studio.study.runs.run import Run


def _offer(
    menu: QMenu, text: str, act: Callable[[], object], enabled: object = True, ticked: bool | None = None
) -> None:
    action = menu.addAction(menu_text(text))
    action.setEnabled(bool(enabled))
    action.setCheckable(ticked is not None)
    action.setChecked(bool(ticked))
    action.triggered.connect(lambda: act())


def fill_group_menu(menu: QMenu, fits: Fits, analyst: Analyst, parent: QWidget, selected: Collection[int]) -> None:
    """`selected` are the components that are selected in the table."""
    session = analyst.session
    menu.clear()
    if not (mixture := edits.shown_mixture(session)):
        return
    component = session.interaction.selected_component
    if component is None:
        component = min(selected, default=0)
        if not selected:
            session.viewing.select_component(component)
    if run := session.shown.finished:
        _offer_styles(menu, analyst, run, run.grouped.group_of(component), parent)
        menu.addSeparator()
        can_split = not (run.origin.applied or run.origin.member or run.family is PROPORTIONAL or run.fit.data.roles)
        _offer(menu, tr("Split this group"), partial(fits.split, run.grouped.group_of(component)), can_split)
        _offer_joins(menu, analyst, run, component, selected)
        menu.addSeparator()
    _offer_holds(menu, session, component)
    menu.addSeparator()
    _offer(menu, tr("Remove the component"), partial(edits.remove_component, session), mixture.k > 1)


def _offer_styles(menu: QMenu, analyst: Analyst, run: Run, place: int, parent: QWidget) -> None:
    def rename() -> None:
        name, accepted = QInputDialog.getText(parent, tr("Rename the group"), tr("Name"), text=run.groups[place].name)
        if accepted:
            analyst.restyle(place, name=name.strip()[:LONGEST_NAME])

    def recolour() -> None:
        colour = QColorDialog.getColor(QColor(Palette.of(run.groups).colours[place]), parent)
        if colour.isValid():
            analyst.restyle(place, colour=colour.name())

    _offer(menu, tr("Rename…"), rename)
    _offer(menu, tr("Colour…"), recolour)
    _offer(menu, tr("Move up"), partial(analyst.swap, place, place - 1), place > 0)
    _offer(menu, tr("Move down"), partial(analyst.swap, place, place + 1), place < len(run.groups) - 1)


def _offer_joins(menu: QMenu, analyst: Analyst, run: Run, component: int, selected: Collection[int]) -> None:
    own = run.groups[run.grouped.group_of(component)]
    together = run.partition.joined({component, *selected})
    _offer(menu, tr("Join the selected groups"), partial(analyst.regroup, together), together != run.partition)
    others = menu.addMenu(tr("Join with"))
    others.setEnabled(len(run.groups) > 1)
    for group, name in zip(run.groups, run.names):
        if group is not own:
            _offer(others, name, partial(analyst.regroup, run.partition.joined({component, *group.components})))
    rest = [components for components in run.partition if components != own.components]
    parted = Partition.in_component_order([*rest, *((component,) for component in own.components)])
    _offer(menu, tr("Undo its joins"), partial(analyst.regroup, parted), len(own.components) > 1)


def _offer_holds(menu: QMenu, session: Session, component: int) -> None:
    settings = session.study.settings
    by_component = {"weights": tr("Hold its share"), "means": tr("Hold its mean"), "spreads": tr("Hold its SD")}
    choice = session.study.choice
    are_plain = choice.columns and not (choice.errors or choice.adjust)
    for part, text in by_component.items():
        _offer(
            menu,
            text,
            partial(edits.toggle_hold, session, part, component),
            enabled=are_plain or part == "weights",
            ticked=component in getattr(settings.holds, part),
        )
    prepared = session.shown.prepared
    for part, text, is_present in (
        ("tails", tr("Hold the tails"), settings.heavy_tails),
        ("background", tr("Hold the background's share"), settings.background),
        ("scales", tr("Hold the scales"), prepared and prepared.fitted_scales),
    ):
        if is_present:
            _offer(menu, text, partial(edits.toggle_hold, session, part), ticked=getattr(settings.holds, part))
