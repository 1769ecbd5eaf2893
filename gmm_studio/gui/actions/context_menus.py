"""The menus for one column and for one group."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QColorDialog, QInputDialog, QMenu, QWidget

from gmm_studio.data.intervals import Tally, ratio_of
from gmm_studio.data.kinds import KIND_TITLES, reason_for
from gmm_studio.data.table import Kind
from gmm_studio.gui.dialogs.values import FilterDialog
from gmm_studio.gui.session import edits
from gmm_studio.gui.session.analyses import LONGEST_NAME, Analyst
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import block, menu_text, typed_number
from gmm_studio.messages import mark, tr
from gmm_studio.mixture import PROPORTIONAL, Partition
from gmm_studio.scene.palette import Palette
from gmm_studio.study.preparation import terms
from gmm_studio.study.recipe.combinations import Feature, obstacle
from gmm_studio.study.recipe.settings import KINDS
from gmm_studio.study.runs.questions import could_be_outcome
from gmm_studio.study.runs.run import Run
from gmm_studio.study.study import Study
from gmm_studio.study.wording import SCALE_TITLES

ROLES = {
    "fit": (mark("Fit"), mark("Fit this column")),
    "adjust": (mark("Adjuster"), mark("Adjust for it: the groups' means move with it")),
    "error": (mark("Error"), mark("Error of a column")),
    "split": (mark("Split"), mark("Split by this column: a result for each of its levels")),
    "controls": (mark("Controls"), mark("Controls: a filled cell names its row's group")),
    "predictor": (mark("Predictor"), mark("Predicts membership: odds ratios, and shares along it")),
    "outcome": (mark("Outcome"), mark("Outcome: compare the groups on it")),
    "subject": (mark("Subject"), mark("Subject: rows with the same value belong together")),
    "time": (mark("Time"), mark("Time: each subject has a course over it")),
    "exposure": (mark("Exposure"), mark("Exposure: the time or area in which events were counted")),
    "groups": (mark("Known"), mark("Known groups, to compare with")),
    "counts": (mark("Counts"), mark("Counts: how often each row occurred")),
    "weights": (mark("Weights"), mark("Weights: shares or percentages, which need not be whole")),
    "name": (mark("Name"), mark("The name of each row")),
    "ignore": (mark("Ignore"), mark("Ignore this column")),
}
ROLES_OF_NUMBERS = "fit", "counts", "weights", "events", "time", "exposure"
FIRST_OF_NUMBERS = "fit", "outcome", "ignore"  # the rest are under More
FIRST_OF_OTHERS = "category", "split", "groups", "ignore"
FEATURES = {"adjust": Feature.ADJUSTERS, "subject": Feature.SUBJECTS}
ROLES_OF_VARIABLES = "outcome", "predictor", "category"  # which an id or a date cannot have
KIND_HINTS = {
    "measurement": mark("Measurement"),
    "answer": mark("Answer: its numbers stand for categories"),
    "identifier": mark("Identifier or counter"),
    "date": mark("Date or time of day"),
    "position": mark("Position"),
    "error": mark("Error of another column"),
}
SCALE_HINTS = {
    "none": mark("As recorded"),
    "log": mark("Log: for values above 0 that span decades"),
    "power": mark("Power: fitted with the groups, to take out skew"),
    "asinh": mark("asinh: like a log, for values that go below 0"),
}
RULES = {
    "lower_limits": (mark("Lower limit…"), mark("A value at or below this is only known to be so:")),
    "upper_limits": (mark("Upper limit…"), mark("A value at or above this is only known to be so:")),
    "missing_in": (mark("Code for missing…"), mark("This value means that nothing was measured:")),
    "apart": (mark("Value to set apart…"), mark("Rows with this value are a group of their own:")),
}


def _roles() -> dict[str, tuple[str, str]]:
    return {"fit": ROLES["fit"]} | {role.word: (role.tag, role.title) for role in terms.ROLES.values()} | ROLES


def column_tags(study: Study, name: str) -> list[str]:
    """Its role, and then its scale and its filter if it has them."""
    scale = study.choice.scale_of(name)
    tags = [tr(_roles()[study.role(name)][0]), "" if scale == "none" else tr(SCALE_TITLES[scale])]
    return [*filter(None, tags), *[tr("Filtered")] * (name in study.choice.all_filters.columns)]


class ColumnMenu(QMenu):
    """It deletes itself once it has been used."""

    def __init__(self, parent: QWidget, session: Session, name: str) -> None:
        super().__init__(parent)
        self.session = session
        self.name = name
        self._window = parent.window()
        self.aboutToHide.connect(self.deleteLater)
        self.setToolTipsVisible(True)
        study = session.study
        has_numbers = study.table.column(name).values is not None
        more = QMenu(tr("More"), self)
        first = FIRST_OF_NUMBERS if study.column(name).kind is Kind.NUMBER else FIRST_OF_OTHERS
        for role, (_, title) in _roles().items():
            if self._could_have(role):
                self._offer_role(self if role in (*first, study.role(name)) else more, role, tr(title))
        self.addSeparator()
        more.addSeparator()
        if has_numbers:
            kind = tr("Kind: {kind}", kind=tr(KIND_TITLES[study.column(name).kind]))
            self._offer_kinds(more.addMenu(menu_text(kind)))
        if name in study.choice.columns:
            self._offer_scales(self.addMenu(tr("Scale")))
            if len(study.choice.columns) > 1:
                self._offer_all_scales(more.addMenu(tr("Scale of every ticked column")))
        if has_numbers and name in (*study.choice.read, *study.questions.columns):
            self._offer_rules(more.addMenu(tr("Special values")))
        self.addAction(tr("Filter…"), lambda: FilterDialog(self._window, session, name).open())
        self.addMenu(more)

    def _could_have(self, role: str) -> bool:
        study = self.session.study
        column = study.column(self.name)
        needs: dict[str, object] = {"time": study.choice.subject, "exposure": study.choice.columns_with("events")}
        needs |= dict.fromkeys(ROLES_OF_VARIABLES, could_be_outcome(column))
        return bool(needs.get(role, True)) and (column.values is not None or role not in ROLES_OF_NUMBERS)

    def _offer_role(self, menu: QMenu, role: str, title: str) -> None:
        study = self.session.study
        if role == "error":
            self._offer_errors(menu.addMenu(title))
            return
        change = partial(Study.with_role, name=self.name, role=role)
        action = self._offer(menu, title, study.role(self.name) == role, change)
        feature = FEATURES.get(role) if role in ROLES else Feature.TERMS
        block(action, feature and obstacle(self.session.features - {Feature.EACH_COLUMN}, [feature]))
        alike = study.answered_alike(self.name) if role == "category" else []
        if len(alike) > 1 and not set(alike) <= set(study.choice.categories):
            text = tr("Categories: all {count} columns with these answers", count=len(alike))
            self._offer(menu, text, False, partial(Study.with_categories, names=alike))

    def _offer_errors(self, menu: QMenu) -> None:
        study = self.session.study
        others = [name for name in study.choice.columns if name != self.name]
        block(menu.menuAction(), reason := obstacle(self.session.features, [Feature.ERRORS]))
        menu.setEnabled(not reason and bool(others) and study.table.column(self.name).values is not None)
        for name in others:
            is_set = (name, self.name) in study.choice.errors
            self._offer(menu, name, is_set, partial(Study.with_errors, name=name, source=self.name))

    def _offer_kinds(self, menu: QMenu) -> None:
        column = self.session.study.column(self.name)
        if reason := reason_for(column):
            menu.addAction(menu_text(tr("Because {reason}", reason=reason))).setEnabled(False)
            menu.addSeparator()
        for word, kind in KINDS.items():
            self._offer(
                menu, tr(KIND_HINTS[word]), column.kind is kind, partial(Study.with_kind, name=self.name, kind=word)
            )

    def _offer_scales(self, menu: QMenu) -> None:
        current = self.session.study.choice.scale_of(self.name)
        for scale, hint in SCALE_HINTS.items():
            self._offer(menu, tr(hint), scale == current, partial(Study.with_scale, name=self.name, scale=scale))

    def _offer_all_scales(self, menu: QMenu) -> None:
        choice = self.session.study.choice
        for scale, hint in SCALE_HINTS.items():
            changes = choice.scale_fields(dict.fromkeys(choice.columns, scale))
            self._offer(menu, tr(hint), replace(choice, **changes) == choice, partial(Study.choosing, **changes))

    def _offer_rules(self, menu: QMenu) -> None:
        for field, (title, _) in RULES.items():
            menu.addAction(tr(title), partial(_ask_for_rule, self._window, self.session, self.name, field))
        table = self.session.study.table
        choice = self.session.study.choice
        if table.words_in(self.name):
            menu.addAction(tr("Words…"), lambda: self.session.explaining.emit(self.name))
        is_series = choice.rules.step_of(self.name) != 1
        values = Tally.of(choice.rules.numbers(table, self.name)).values
        steps = choice.rules.plus("steps", (self.name, 1.0 if is_series else ratio_of(values[values > 0]) or 2.0))
        self._offer(menu, tr("Steps of a dilution series"), is_series, partial(Study.choosing, rules=steps))
        plain = replace(choice.rules.for_columns(choice.rules.columns - {self.name}), missing=frozenset())
        if plain != choice.rules:
            self._offer(menu, tr("Take every number as it is"), False, partial(Study.choosing, rules=plain))

    def _offer(self, menu: QMenu, text: str, ticked: bool, change: Callable[[Study], Study]) -> QAction:
        session = self.session

        def act() -> None:
            with session.attempt():
                session.edit(change(session.study))

        action = menu.addAction(menu_text(text))
        action.setCheckable(True)
        action.setChecked(ticked)
        action.triggered.connect(act)
        return action


def _ask_for_rule(window: QWidget, session: Session, name: str, field: str) -> None:
    text, accepted = QInputDialog.getText(window, name, tr(RULES[field][1]))
    if accepted:
        with session.attempt():
            study = session.study
            session.edit(study.choosing(rules=study.choice.rules.plus(field, (name, typed_number(text)))))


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
