"""What a card of results is made of. The window, the report, the clipboard and the terminal each show these."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Listing:
    """A table of text. With no headings, each row is a name and its value."""

    headings: list[str]
    rows: list[list[str]]
    words: tuple[int, ...] = (0,)  # the columns that hold no numbers, and so are aligned left
    strong: int | None = None  # the row that is the total, or the one that was chosen
    shades: list[list[float]] | None = None  # for a heat map: each cell's, from −1 to 1
    links: list[str] | None = None  # where a click on each row leads

    def is_words(self, column: int) -> bool:
        return not self.headings or column in self.words


@dataclass(frozen=True)
class Paragraph:
    """Plain text."""

    text: str
    kind: Literal["plain", "lead", "note", "heading", "warning", "reference", "command"] = "plain"


@dataclass(frozen=True)
class Illustration:
    """One of the scene's FIGURES."""

    figure: str
    height_mm: float  # in the report; the window keeps the proportion
    beside: bool = False  # it shares a row with the table after it, where there is room


Block = Listing | Paragraph | Illustration


@dataclass(frozen=True)
class Card:
    """One part of the page of results."""

    key: str
    title: str
    blocks: tuple[Block, ...]
