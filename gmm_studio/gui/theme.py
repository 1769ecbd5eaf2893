"""Light and dark, for the widgets and the plots, and the larger type of presentation mode."""

from dataclasses import dataclass, replace
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Theme:
    paper: str
    ink: str
    faint: str
    grid: str
    accent: str
    window: str
    button: str
    primary: str
    warning: str
    error: str
    font_pixels: int = 12  # in plots
    weight: float = 1.0  # of lines and markers

    def colour(self, name: str, alpha: float = 1.0) -> QColor:
        colour = QColor(name if name.startswith("#") else getattr(self, name))
        colour.setAlphaF(alpha)
        return colour


LIGHT = Theme(
    "#ffffff", "#1d232a", "#5f6b78", "#dde2e7", "#d61f69", "#f3f5f7", "#fbfcfd", "#1769aa", "#fff3d6", "#fde4e1"
)
DARK = Theme(
    "#1b1f24", "#e6e9ed", "#9aa6b2", "#3a424b", "#ff5c9d", "#262b31", "#2b3138", "#2a78b8", "#4a3d1c", "#542a27"
)
GREY = replace(LIGHT, ink="#111111", faint="#666666", grid="#dddddd", accent="#777777")
_current = LIGHT


def current() -> Theme:
    return _current


@cache
def _system_font() -> QFont:
    return QApplication.font()


def apply_theme(choice: str, presentation: bool) -> None:
    global _current
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    dark = choice == "dark" or (choice != "light" and app.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    theme = DARK if dark else LIGHT
    _current = replace(theme, font_pixels=18, weight=1.6) if presentation else theme
    font = QFont(_system_font())
    font.setPointSizeF(font.pointSizeF() * (1.3 if presentation else 1))
    if app.style().objectName() != "fusion" and not app.styleSheet():
        app.setStyle("Fusion")
    app.setFont(font)
    app.setPalette(_palette(theme))
    app.setStyleSheet((_STYLE + _DARK_STYLE * dark).format(**vars(theme)))


def _palette(theme: Theme) -> QPalette:
    """Explicit, because many Linux desktops ignore a request for a colour scheme."""
    palette, role = QPalette(QColor(theme.button), QColor(theme.window)), QPalette.ColorRole
    for colour, roles in {
        theme.ink: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        theme.paper: (role.Base, role.ToolTipBase),
        theme.window: (role.AlternateBase,),
        theme.faint: (role.PlaceholderText,),
        theme.primary: (role.Highlight, role.Accent),
        "#ffffff": (role.HighlightedText,),
        "#6db8f2" if theme is DARK else "#1565a6": (role.Link,),
    }.items():
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, theme.colour("faint", 0.6))
    return palette


_STYLE = """
QLabel[kind="heading"] {{ font-weight: 600; }}
QLabel[kind="faint"] {{ color: {faint}; }}
QPushButton[kind="primary"] {{
    background: {primary}; color: white; font-weight: 600;
    border: 2px solid {primary}; border-radius: 4px; padding: 6px;
}}
QPushButton[kind="primary"]:hover, QPushButton[kind="primary"]:focus {{ border-color: {ink}; }}
QPushButton[kind="primary"]:disabled {{ background: {grid}; border-color: {grid}; color: {faint}; }}
QFrame[kind="hint"] {{ background: {window}; }}
QFrame[kind="warning"] {{ background: {warning}; border-radius: 4px; }}
QFrame[kind="problem"] {{ background: {error}; border-radius: 4px; }}
QFrame[kind="lesson"] {{ background: {paper}; border: 2px solid {primary}; border-radius: 4px; }}
QFrame[kind="paper"] {{ background: {paper}; }}
QLabel[kind="step"] {{ border: 1px solid {grid}; border-radius: 4px; padding: 3px; color: {faint}; }}
QLabel[kind="lit"] {{ border-radius: 4px; padding: 4px; background: {primary}; color: white; }}
"""
# Fusion outlines a box with a darker shade of the window, which on a dark window cannot be seen.
_DARK_STYLE = """
QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked {{
    width: 11px; height: 11px; border: 1px solid {faint}; background: {paper};
}}
"""
