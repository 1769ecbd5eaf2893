"""What a card of results is made of, and its HTML and plain text."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Any, Literal

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import number, tr
from gmm_studio.mixture import Intervals
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.runs.summary import Estimate, Summary

NO_BREAK = "\u00a0"
MOST_SHARE_DECIMALS = 4
ROUGHER = 40

Show = Callable[[float], str]
HOT = 214, 69, 55
COLD = 49, 120, 198
DEEPEST_SHADE = 0.62  # text must still be readable on it, in either theme
_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?%?( \([-+\d.,e%\s\w]+\))?")
_FORMULA = re.compile(r"\s*[-+=@]")


def as_shares(shares: Any) -> Show:
    """Percentages with one decimal, or as many as the smallest needs to show at all."""
    least = np.min(shares, initial=1, where=np.asarray(shares) > 0)
    decimals = min(max(math.ceil(-math.log10(100 * least)), 1), MOST_SHARE_DECIMALS)
    return lambda share: "–" if np.isnan(share) else f"{share:.{decimals}%}"


def as_places(prepared: Prepared, column: int, places: Any, spreads: Any) -> Show:
    """Fitted values in the column's own units, to three digits of the least of the spreads about these places.

    A component's tail can run past the end of a power's range, where there is no value to give.
    """
    transform = prepared.transforms[column]
    spreads = np.maximum(spreads, _least_telling(prepared, column))
    least = float(np.min(spreads / transform.slope_at(np.asarray(places))))
    return lambda place: number(float(transform.inverse(place)), least) if transform.reaches(place) else "–"


def as_spreads(prepared: Prepared, column: int, spreads: Array) -> Show:
    return partial(number, spread=max(spreads.min(), _least_telling(prepared, column)))


def _least_telling(prepared: Prepared, column: int) -> float:
    """With known errors a group's own spread can be 0, and digits far finer than the errors mean nothing."""
    if prepared.data.roles.errors is None:
        return 0
    return float(np.sqrt(np.nanmedian(prepared.data.thinned(1_000).error_variances[column])))


def span(low: str, high: str) -> str:
    return tr("{low} to {high}", low=low, high=high)


def estimate(show: Show, value: float, limits: Any, held: bool = False) -> str:
    """A value, with its interval if there are intervals. One that was held is no estimate, and has none."""
    if limits is None or np.isnan(value) or (np.isnan(limits).any() and not held):
        return show(value)
    bracket = tr("held") if held else span(show(limits[0]), show(limits[1]))
    return f"{show(value)} ({bracket.replace(' ', NO_BREAK)})"


def estimates(show: Show, figures: Estimate) -> list[str]:
    return [estimate(show, *figure) for figure in figures]


def p_statement(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def p_cell(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def as_percentiles(summary: Summary, column: int, roughly: bool = False) -> Show:
    """For the groups' medians and ranges. `roughly` drops a digit or two, for a narrow table."""
    low, medians, high = summary.grouped.quantiles(column, Intervals.LEVELS).T
    return as_places(summary.prepared, column, medians, (high - low) / 4 * (ROUGHER if roughly else 1))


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


def tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def _shade(strength: float) -> str:
    red, green, blue = HOT if strength > 0 else COLD
    return f"background-color: rgba({red}, {green}, {blue}, {abs(strength) * DEEPEST_SHADE:.2f});"


def looks_like_a_formula(cell: str) -> bool:
    """To a spreadsheet that it is pasted into."""
    return bool(_FORMULA.match(cell) and not _NUMBER.fullmatch(cell))


def _cell(listing: Listing, row: int | None, column: int, text: str) -> str:
    """`row` is None for the heading."""
    content = escape(text)
    if not listing.is_words(column) and row is not None:
        content = re.sub(r" (\((?![-+\d.e]+\)).*\))$", r' <span class="interval">\1</span>', content)
    if row is not None and listing.links:
        kind = "first" if column == 0 else "rest"
        content = f'<a class="{kind}" href="{escape(listing.links[row])}">{content}</a>'
    if row is not None and row == listing.strong:
        content = f"<b>{content}</b>"
    style = _shade(listing.shades[row][column]) if row is not None and listing.shades else ""
    if style:  # Qt would paint the shade again behind the text
        content = f'<span style="background-color: transparent;">{content}</span>'
    if looks_like_a_formula(text):
        style += r"mso-number-format: '\@';"
    name = "th" if row is None else "td"
    attributes = ' align="left"' if listing.is_words(column) else ' align="right" class="number"'
    return f"<{name}{attributes}" + (f' style="{style}"' if style else "") + f">{content}</{name}>"


def table_html(listing: Listing) -> str:
    numbered: list[tuple[int | None, list[str]]] = [(None, listing.headings), *enumerate(listing.rows)]
    rows = (
        "".join(_cell(listing, row, column, text) for column, text in enumerate(cells))
        for row, cells in numbered
        if cells
    )
    return '<table cellspacing="0">' + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def block_html(block: Listing | Paragraph) -> str:
    if isinstance(block, Listing):
        return table_html(block)
    if block.kind == "heading":
        return tag("h3", block.text)
    if block.kind == "command":
        return f'<pre id="command">{escape(block.text)}</pre>'
    return f'<p class="{block.kind}">{escape(block.text)}</p>'


def as_html(blocks: Iterable[Block]) -> str:
    """Without the charts."""
    return "".join(block_html(block) for block in blocks if not isinstance(block, Illustration))


def as_cells(blocks: Iterable[Block]) -> list[list[str]]:
    """As rows of a sheet, with an empty one after each block but a heading. Charts are left out."""
    rows: list[list[str]] = []
    for block in blocks:
        if isinstance(block, Listing):
            rows += [*filter(None, [block.headings]), *block.rows, []]
        elif isinstance(block, Paragraph):
            rows += [[block.text]] if block.kind == "heading" else [[block.text], []]
    return [[cell.replace(NO_BREAK, " ") for cell in row] for row in rows[:-1]]


def as_delimited(blocks: Iterable[Block], separator: str) -> str:
    """An apostrophe keeps a spreadsheet from taking a name for a formula."""
    text = io.StringIO()
    rows = ([f"'{cell}" if looks_like_a_formula(cell) else cell for cell in row] for row in as_cells(blocks))
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()
