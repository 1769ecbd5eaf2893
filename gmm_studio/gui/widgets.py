"""Controls made the same way everywhere: plain text, a tooltip, and a name for screen readers."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any, TypeVar, cast

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QStandardItemModel
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QTextBrowser,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gmm_studio.data.numbers import LARGEST
from gmm_studio.gui import theme
from gmm_studio.gui.theme import icon
from gmm_studio.messages import UserError

W = TypeVar("W", bound=QWidget)
Part = QWidget | QLayout | None  # None is a stretch


def tip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML; this settles it, and lets a long one wrap."""
    return f"<qt>{escape(text)}</qt>".replace("\n", "<br>")


def menu_text(text: str) -> str:
    return text.replace("&", "&&")


def described(widget: W, name: str, hint: str) -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(tip(hint))
    return widget


def block(control: QWidget | QAction, reason: object) -> None:
    """Disables it, with the reason for its tooltip; or with no reason, gives both back."""
    if control.property("hint") is None:
        control.setProperty("hint", control.toolTip())
    control.setEnabled(not reason)
    control.setToolTip(tip(str(reason)) if reason else control.property("hint"))


def _clickable(widget: W, name: str, hint: str) -> W:
    # A click leaves the focus where it is, so that Space and the arrows keep driving the playhead.
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return described(widget, name, hint)


def set_kind(widget: QWidget, kind: str) -> None:
    """Picks a look from the theme's style sheet."""
    if widget.property("kind") != kind:
        widget.setProperty("kind", kind)
        widget.style().polish(widget)


def plain_text(text: str = "", kind: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    made.setProperty("kind", kind)
    if wrap:
        made.setMinimumWidth(40)
    return made


def show_text(widget: QLabel, text: str) -> None:
    widget.setText(text)
    widget.setVisible(bool(text))


def button(text: str, hint: str, act: Callable[[], object] | QMenu, kind: str = "") -> QPushButton:
    made = _clickable(QPushButton(menu_text(text), autoDefault=False), text, hint)
    made.setProperty("kind", kind)
    if isinstance(act, QMenu):
        made.setMenu(act)
    else:
        made.clicked.connect(lambda: act())
    return made


def tool(picture: str, name: str, hint: str, act: Callable[[], object]) -> QToolButton:
    made = _clickable(QToolButton(autoRaise=True), name, hint)
    made.setIcon(icon(picture))
    made.clicked.connect(lambda: act())
    return made


def check(text: str, hint: str, act: Callable[[bool], object]) -> QCheckBox:
    made = _clickable(QCheckBox(text), text, hint)
    made.clicked.connect(lambda: act(made.isChecked()))
    return made


class Chooser(QComboBox):
    """A menu of values. Only the user's choices reach `act`."""

    opening = Signal()

    def __init__(
        self, name: str, hint: str, act: Callable[[Any], object], options: Iterable[tuple[Any, str]] = ()
    ) -> None:
        super().__init__()
        _clickable(self, name, hint)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(5)
        self.setMaxVisibleItems(16)
        self.options: list[tuple[Any, str]] = []
        self.offer(options)
        self.activated.connect(lambda place: act(self.options[place][0]))

    @property
    def value(self) -> Any:
        return self.options[self.currentIndex()][0]

    def offer(self, options: Iterable[tuple[Any, str]]) -> bool:
        """Says whether the list changed."""
        if (options := list(options)) == self.options:
            return False
        self.options = options
        self.clear()
        self.addItems([text for _, text in options])
        return True

    def pick(self, value: object) -> None:
        self.setCurrentIndex(next((place for place, (offered, _) in enumerate(self.options) if offered == value), 0))

    def allow(self, place: int, is_allowed: bool) -> None:
        cast(QStandardItemModel, self.model()).item(place).setEnabled(is_allowed)

    def showPopup(self) -> None:
        self.opening.emit()
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 30)
        super().showPopup()

    def snug(self) -> "Chooser":
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        return self


def spin(name: str, hint: str, low: int, high: int, act: Callable[[int], object], value: int | None = None) -> QSpinBox:
    made = described(QSpinBox(minimum=low, maximum=high), name, hint)
    made.setKeyboardTracking(False)
    made.setValue(low if value is None else value)
    made.valueChanged.connect(act)
    return made


def set_quietly(widget: Any, value: float) -> None:
    if widget.value() != value:
        with QSignalBlocker(widget):
            widget.setValue(value)


class HtmlView(QTextBrowser):
    """Text with tables, from HTML in which users' text has been escaped."""

    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.setTabChangesFocus(True)
        self._html = ""
        colours = theme.current()
        self.document().setDocumentMargin(8)
        self.document().setDefaultStyleSheet(
            f"td, th {{ padding: 3px 6px; border-bottom: 1px solid {colours.grid}; }}"
            f"th {{ border-bottom-color: {colours.faint}; }} td.number {{ white-space: nowrap; }}"
            "table { border-collapse: collapse; margin-bottom: 6px; }"
            f"i, span.interval, p.note, p.reference {{ color: {colours.faint}; font-style: normal; }}"
            "h3 { margin: 8px 0 4px 0; font-size: medium; } p { margin: 4px 0; line-height: 120%; }"
            "p.lead { font-size: x-large; } pre { white-space: pre-wrap; }"
            f"a.rest {{ color: {colours.ink}; text-decoration: none; }}"
            f"p.warning {{ background: {colours.warning}; }}"
        )

    def show_html(self, html: str | None) -> None:
        if (html or "") != self._html:
            self._html = html or ""
            place = self.verticalScrollBar().value()
            self.setHtml(self._html)
            self.verticalScrollBar().setValue(place)


def _filled(
    layout: QBoxLayout, parts: tuple[Part, ...], grow: QWidget | QLayout | None, margin: int, spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))
    return layout


def row(*parts: Part, grow: QWidget | QLayout | None = None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, grow, margin, spacing)


def column(*parts: Part, grow: QWidget | QLayout | None = None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, grow, margin, spacing)


def boxed(layout: QLayout) -> QWidget:
    box = QWidget()
    box.setLayout(layout)
    return box


def framed(kind: str, layout: QLayout) -> QFrame:
    frame = QFrame()
    frame.setProperty("kind", kind)
    frame.setLayout(layout)
    return frame


def scrolling(content: QWidget) -> QScrollArea:
    """Lets the content scroll when there is too little room, and is otherwise not seen."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    for part in (area.viewport(), content):
        part.setAutoFillBackground(False)
    return area


def typed_number(text: str) -> float:
    try:
        value = float(text.replace("−", "-").removesuffix("%"))
    except ValueError:
        raise UserError("Type a number, such as 12.5.") from None
    if not abs(value) <= LARGEST:
        raise UserError("Type an ordinary number, such as 12.5.")
    return value
