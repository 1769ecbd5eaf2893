"""Small vector icons, inked to suit the theme."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from gmm_studio.gui import theme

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
