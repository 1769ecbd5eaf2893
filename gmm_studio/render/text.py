"""Type in figures: fonts, wrapping, and lines of text with their boxes."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from gmm_studio.render.colours import Theme

SMALLER = 1, 0.88, 0.76  # type is tried at these sizes before anything is cut short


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
