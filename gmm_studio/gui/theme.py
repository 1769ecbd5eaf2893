"""The colours, the style sheet and the icons."""

from dataclasses import replace
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from gmm_studio.assets import asset
from gmm_studio.gui import theme
from gmm_studio.render.text import DARK, LIGHT, Theme

_current = LIGHT
_FILLED = {
    "play": "M4 2.5v11l9.5-5.5z",
    "pause": "M4 3h2.5v10H4zM9.5 3H12v10H9.5z",
    "first": "M2.5 4v8M8 4.5v7L3.5 8zM13.5 4.5v7L9 8z",
    "last": "M13.5 4v8M8 4.5v7l4.5-3.5zM2.5 4.5v7L7 8z",
    "back": "M9 4v8L3.5 8zM12 4v8",
    "forward": "M7 4v8l5.5-4zM4 4v8",
    "move": "M4 2v10.5l2.8-2.6 1.9 4.1 1.4-.7-1.9-4H12z",
    "swatch": "M8 3.5a4.5 4.5 0 1 0 .01 0z",
}
_STROKED = {
    "select": "M2.5 5V2.5H5M7 2.5h2M11 2.5h2.5V5M13.5 7v2M13.5 11v2.5H11M9 13.5H7M5 13.5H2.5V11M2.5 9V7",
    "paint": "M13.5 2.5L7 8l1.5 1.5zM6 9.5c-2.5 0-1.5 3-3.5 4 3 .5 5-.5 4.7-2.8",
    "erase": "M9.5 2.5l4.5 4.5-6.5 6.5H5L2 10zM5.5 6.5L10 11M7 13.5h7",
    "home": "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10M7.5 8h1",
    "lock": "M4 7.5h8V13H4zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5",
    "close": "M4 4l8 8M12 4l-8 8",
    "next": "M6 3.5L10.5 8 6 12.5",
    "up": "M3.5 10L8 5.5 12.5 10",
    "down": "M3.5 6L8 10.5 12.5 6",
}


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
    sizes = {
        "prose_pixels": _current.font_pixels + 1,
        "caption_pixels": round(_current.font_pixels * 0.9),
        "title_pixels": round(_current.font_pixels * 1.3),
    }
    app.setStyleSheet(
        (_STYLE + _DARK_STYLE * dark).format(**vars(_current), **sizes, tick=asset("icons", "tick.svg").as_posix())
    )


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
        for part in roles:
            palette.setColor(part, QColor(colour))
    for part in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, part, theme.colour("faint", 0.6))
    return palette


_STYLE = """
QLabel[kind="heading"] {{ font-weight: 600; }}
QLabel[kind="prose"] {{ font-size: {prose_pixels}px; }}
QLabel[kind="task"] {{ font-weight: 600; }}
QLabel[kind="outcome"] {{ background: {warning}; border-radius: 4px; padding: 3px; }}
QPushButton[kind="onward"] {{ font-weight: 600; }}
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
QCheckBox::indicator:checked, QAbstractItemView::indicator:checked {{
    width: 11px; height: 11px; border: 1px solid {faint}; background: {primary}; image: url("{tick}");
}}
QRadioButton::indicator {{ width: 10px; height: 10px; border: 1px solid {faint}; border-radius: 6px; }}
QRadioButton::indicator:checked {{ background: {primary}; }}
QFrame[kind="card"] QLineEdit {{ border: 1px solid {faint}; border-radius: 3px; padding: 2px; }}
QFrame[kind="card"] QLineEdit:focus {{ border-color: {primary}; }}
QFrame[kind="card"] QSpinBox QLineEdit {{ border: none; padding: 0; }}
"""


def icon(name: str, colour: str = "ink") -> QIcon:
    return _icon(name, theme.current().colour(colour).name())


@cache
def _icon(name: str, colour: str) -> QIcon:
    fill, path = (colour, _FILLED[name]) if name in _FILLED else ("none", _STROKED[name])
    stroke = "#ffffff" if name == "swatch" else colour  # or a blue one would vanish in a selected row
    style = f'fill="{fill}" stroke="{stroke}" stroke-width="1.3" stroke-linecap="round" stroke-linejoin="round"'
    renderer = QSvgRenderer(f'<svg viewBox="0 0 16 16"><path d="{path}" {style}/></svg>'.encode())
    found = QIcon()
    for size in (16, 24, 32, 48):
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        found.addPixmap(pixmap)
        found.addPixmap(pixmap, QIcon.Mode.Selected)
    return found
