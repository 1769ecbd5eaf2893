"""The inks of the light, dark and greyscale themes."""

from dataclasses import dataclass, replace

from PySide6.QtGui import QColor


@dataclass(frozen=True)
class Theme:
    """A colour for each role that a scene or a widget can name, and the size of type and lines."""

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
    family: str = ""  # of the type in plots; empty for the system's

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
