"""Ink and type in figures: the colours of each theme, fonts, wrapping, lines of text, and formulas."""

import re
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from gmm_studio.scene.primitives import Annotation

SMALLER = 1, 0.88, 0.76  # type is tried at these sizes before anything is cut short
MOST_LINES_AWAY = 4  # a label that would have to go farther is left out, since it would mislead
SHARPNESS = 2
_TYPESETTING = threading.Lock()  # ziamath's fonts keep state, and both the window and a worker typeset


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


@dataclass(frozen=True)
class Style:
    """How a piece of text differs from the theme's usual."""

    scale: float = 1
    bold: bool = False
    colour: str = "ink"


PLAIN = Style()


def font_for(theme: Theme, scale: float = 1, bold: bool = False) -> QFont:
    font = QFont(theme.family) if theme.family else QFont()
    font.setPixelSize(round(theme.font_pixels * scale))
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return font


def metrics_for(theme: Theme, style: Style = PLAIN) -> QFontMetricsF:
    return QFontMetricsF(font_for(theme, style.scale, style.bold))


@dataclass(frozen=True)
class Text:
    """One line, and the box that it fills on the surface."""

    words: str
    box: QRectF
    style: Style = PLAIN
    turned: bool = False  # it reads upwards

    def paint(self, painter: QPainter, theme: Theme) -> None:
        painter.setFont(font_for(theme, self.style.scale, self.style.bold))
        painter.setPen(theme.colour(self.style.colour))
        baseline = QPointF(0, metrics_for(theme, self.style).ascent())
        if not self.turned:
            painter.drawText(self.box.topLeft() + baseline, self.words)
            return
        painter.save()
        painter.translate(self.box.bottomLeft())
        painter.rotate(-90)
        painter.drawText(baseline, self.words)
        painter.restore()


@dataclass(frozen=True)
class Wrapped:
    """Text that has been broken into lines, but has no place yet."""

    lines: tuple[str, ...]
    widths: tuple[float, ...]
    line_height: float
    style: Style

    @property
    def width(self) -> float:
        return max(self.widths, default=0)

    @property
    def height(self) -> float:
        return len(self.lines) * self.line_height

    def placed(self, x: float, y: float, align: float = 0.5, turned: bool = False) -> list[Text]:
        """The place is on the first line's top edge; `align` is 0 at a line's start and 1 at its end."""
        found = []
        for number, (line, width) in enumerate(zip(self.lines, self.widths)):
            below = number * self.line_height
            if turned:
                box = QRectF(x + below, y - (1 - align) * width, self.line_height, width)
            else:
                box = QRectF(x - align * width, y + below, width, self.line_height)
            found.append(Text(line, box, self.style, turned))
        return found


@lru_cache(maxsize=2048)
def fitted(text: str, theme: Theme, room: float = 1e6, most_lines: int = 1, style: Style = PLAIN) -> Wrapped:
    """Wrapped to the room; then in smaller type; and only then cut short in the middle."""
    for factor in SMALLER:
        own = Style(style.scale * factor, style.bold, style.colour)
        metrics = metrics_for(theme, own)
        lines = _wrapped(text, metrics, room)
        if len(lines) <= most_lines and all(metrics.horizontalAdvance(line.strip()) <= room for line in lines):
            break
    else:
        lines = [*lines[: most_lines - 1], "".join(lines[most_lines - 1 :])]
        lines = [metrics.elidedText(line.strip(), Qt.TextElideMode.ElideMiddle, room) for line in lines if line]
    lines = [line.strip() for line in lines]
    return Wrapped(tuple(lines), tuple(map(metrics.horizontalAdvance, lines)), metrics.height(), own)


def words_of(text: str) -> list[str]:
    """Each ends after a space, or after a mark that joins the words of a column's name."""
    return re.findall(r"[^\s_/]*[\s_/]+|[^\s_/]+", text.replace("\n", " "))


def _wrapped(text: str, metrics: QFontMetricsF, room: float) -> list[str]:
    """A word that is longer than a line has one to itself. Only a script without spaces breaks anywhere."""
    lines: list[str] = []
    for word in words_of(text):
        is_unspaced = any(unicodedata.east_asian_width(letter) == "W" for letter in word)
        for piece in word if is_unspaced and metrics.horizontalAdvance(word.rstrip()) > room else [word]:
            if lines and metrics.horizontalAdvance((lines[-1] + piece).rstrip()) <= room:
                lines[-1] += piece
            else:
                lines.append(piece)
    return lines


def place_labels(
    wanted: Sequence[tuple[Annotation, QPointF]], panel: QRectF, theme: Theme, taken: list[QRectF]
) -> list[Text]:
    """Each label comes with its place on the surface. Earlier ones get the better spots."""
    placed: list[Text] = []
    pad = theme.font_pixels / 4
    for label, anchor in wanted:
        if not panel.adjusted(-1, -1, 1, 1).contains(anchor):
            continue
        style = Style(bold=label.colour != "faint", colour=label.colour)
        block = fitted(label.text, theme, round(panel.width() - 2 * pad), style=style)
        for box in _spots(QRectF(0, 0, block.width + 2 * pad, block.height), anchor, label.side, theme):
            box.moveLeft(min(max(box.left(), panel.left()), panel.right() - box.width()))
            box.moveTop(min(max(box.top(), panel.top()), panel.bottom() - box.height()))
            if not any(map(box.intersects, taken)):
                taken = [*taken, box]
                placed += block.placed(box.center().x(), box.top())
                break
    return placed


def _spots(box: QRectF, anchor: QPointF, side: tuple[float, float], theme: Theme) -> Iterator[QRectF]:
    """The wanted side, its mirror images, and then lines below and above."""
    across, up = side
    gap = theme.font_pixels * (0.4 if across else 0.1)
    sides = list(dict.fromkeys([side, (-across, up), (across, -up), (-across, -up)])) if across else [side]
    for lines in sorted(range(-MOST_LINES_AWAY, MOST_LINES_AWAY + 1), key=lambda lines: (abs(lines), -lines)):
        for across, up in sides:
            offset = QPointF(across * (box.width() / 2 + gap), -up * (box.height() / 2 + gap))
            spot = QRectF(box)
            spot.moveCenter(anchor + offset + QPointF(0, lines * (box.height() + 0.5)))
            yield spot


def paint_labels(painter: QPainter, labels: list[Text], theme: Theme) -> None:
    pad = theme.font_pixels / 4
    for label in labels:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("paper", 0.78))
        painter.drawRoundedRect(label.box.adjusted(-pad, 0, pad, 0), pad, pad)
        label.paint(painter, theme)


class Formula(NamedTuple):
    """A picture, and where in it each character stands."""

    image: QImage
    characters: tuple[tuple[str, QRectF], ...]


@lru_cache(maxsize=64)
def typeset(latex: str, colour: str, pixels: int) -> Formula:
    with _TYPESETTING:
        import ziamath

        ziamath.config.svg2 = False  # Qt garbles SVG 2
        laid_out = ziamath.Latex(latex, size=pixels, color=colour)
        renderer = QSvgRenderer(laid_out.svg().encode())
    box = renderer.viewBoxF()
    image = QImage((box.size() * SHARPNESS).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(SHARPNESS)
    image.fill(0)
    with QPainter(image) as painter:
        renderer.render(painter, QRectF(0, 0, box.width(), box.height()))
    return Formula(image, tuple(_characters(laid_out.node, -box.left(), -box.top())))


def _characters(node: Any, x: float, y: float) -> Iterator[tuple[str, QRectF]]:
    """ziamath measures a glyph upwards from its baseline, and places a node downwards from its parent."""
    if character := getattr(node, "char", ""):
        left, right, bottom, top = node.bbox
        yield character, QRectF(x + left, y - top, right - left, top - bottom)
    for child, (across, down) in zip(getattr(node, "nodes", ()), getattr(node, "nodexy", ())):
        yield from _characters(child, x + across, y + down)
