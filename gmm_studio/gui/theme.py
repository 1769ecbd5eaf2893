"""Light and dark, for the widgets and the plots, and the larger type of presentation mode."""

from dataclasses import replace
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from gmm_studio.render.colours import DARK, LIGHT, Theme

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
    app.setStyleSheet("")
    if app.style().objectName() != "fusion":
        app.setStyle("Fusion")
    app.setFont(font)
    app.setPalette(_palette(theme))


def style_widgets() -> None:
    """Call once they are made: under a style sheet, Qt styles a widget afresh each time that it gets a parent."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    dark = _current.paper == DARK.paper
    sizes = {"caption_pixels": round(_current.font_pixels * 0.9), "title_pixels": round(_current.font_pixels * 1.3)}
    app.setStyleSheet((_STYLE + _DARK_STYLE * dark).format(**vars(_current), **sizes))


def _palette(theme: Theme) -> QPalette:
    """Explicit, because many Linux desktops ignore a request for a colour scheme."""
    palette = QPalette(QColor(theme.button), QColor(theme.window))
    role = QPalette.ColorRole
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
QLabel[kind="caption"] {{ color: {faint}; font-size: {caption_pixels}px; }}
QLabel[kind="title"] {{ font-weight: 600; font-size: {title_pixels}px; }}
QTableView[kind="rows"]::item {{ padding: 0 5px; }}
QTableView[kind="rows"]::item:selected {{ background: {primary}; color: white; }}
QMenuBar {{ background: transparent; border: none; }}
QFrame[kind="switch"] {{ background: {grid}; border-radius: 6px; }}
QPushButton[kind="place"] {{ border: 1px solid transparent; border-radius: 4px; padding: 3px 20px; }}
QPushButton[kind="place"]:hover, QPushButton[kind="place"]:focus {{ border-color: {faint}; }}
QPushButton[kind="place"]:checked {{ background: {primary}; color: white; }}
QPushButton[kind="quiet"] {{ border: 1px solid transparent; border-radius: 4px; padding: 3px 10px; color: {faint}; }}
QPushButton[kind="quiet"]:hover, QPushButton[kind="quiet"]:focus {{ border-color: {grid}; color: {ink}; }}
QPushButton[kind="quiet"]:disabled {{ color: {grid}; }}
QPushButton[kind="quiet"]::menu-indicator {{ width: 0; }}
QFrame[kind="card"] {{ background: {paper}; border: 1px solid {grid}; border-radius: 5px; }}
QListWidget[kind="contents"], QListWidget[kind="links"] {{ background: {window}; border: none; outline: none; }}
QListWidget[kind="links"] {{ color: palette(link); }}
QListWidget[kind="links"]::item {{ padding: 2px 0; }}
QListWidget[kind="contents"]::item {{ padding: 5px 4px; border-radius: 4px; }}
QListWidget[kind="contents"]::item:selected, QListWidget[kind="links"]::item:focus {{
    background: {grid}; color: {ink};
}}
QPushButton[kind="primary"] {{
    background: {primary}; color: white; font-weight: 600;
    border: 2px solid {primary}; border-radius: 4px; padding: 6px;
}}
QPushButton[kind="primary"]:hover, QPushButton[kind="primary"]:focus {{ border-color: {ink}; }}
QPushButton[kind="primary"]:disabled {{ background: {grid}; border-color: {grid}; color: {faint}; }}
QFrame[kind="hint"] {{ background: {window}; border: 1px solid {grid}; border-radius: 4px; }}
QFrame[kind="warning"] {{ background: {warning}; border-radius: 4px; }}
QFrame[kind="problem"] {{ background: {error}; border-radius: 4px; }}
QFrame[kind="lit"] {{ background: {warning}; border: 1px solid {primary}; border-radius: 4px; }}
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
QFrame[kind="card"] QLineEdit {{ border: 1px solid {faint}; border-radius: 3px; padding: 2px; }}
QFrame[kind="card"] QLineEdit:focus {{ border-color: {primary}; }}
QFrame[kind="card"] QSpinBox QLineEdit {{ border: none; padding: 0; }}
"""
