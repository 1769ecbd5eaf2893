"""The worksheet as a workbook. The key's cells are formulas, so that the iterations follow a change to the start."""

import io
from typing import Any

from gmm_studio.messages import tr
from gmm_studio.results.worksheet import Column, Iteration

FORMATS = (".pdf", ".xlsx")
TOP = 3  # the row of the start's headings, from 0


def _letter(place: int) -> str:
    """Of a table's column, after that of the rows' names."""
    from xlsxwriter.utility import xl_col_to_name

    return xl_col_to_name(place + 1)


def _cells_of(parameters: list[Column], top: int, prefix: str = "") -> dict[str, str]:
    return {
        f"{prefix}{column.name}_{k}": f"${_letter(place)}${top + k + 2}"
        for place, column in enumerate(parameters)
        for k in range(len(column.values))
    }


class _Sheet:
    """An exercise has a frame where the key has a formula."""

    def __init__(self, book: Any, title: str, is_key: bool) -> None:
        self.sheet = book.add_worksheet(title)
        self.is_key = is_key
        self.bold = book.add_format({"bold": True})
        self.heading = book.add_format({"bold": True, "align": "right"})
        self.given = book.add_format({"bg_color": "#fff3c4"})
        self.asked = book.add_format({"border": 1, "border_color": "#cccccc"})
        self.sheet.set_column(0, 30, 12)

    def headings(self, row: int, title: str, columns: list[Column]) -> None:
        self.sheet.write_string(row, 0, title, self.bold)
        for place, column in enumerate(columns, 1):
            self.sheet.write_string(row, place, column.heading, self.heading)

    def worked(self, row: int, place: int, formula: str, value: float) -> None:
        if self.is_key:
            self.sheet.write_formula(row, place + 1, f"={formula}", None, value)
        else:
            self.sheet.write_blank(row, place + 1, None, self.asked)

    def iteration(self, iteration: Iteration, number: int, above: int) -> int:
        """`above` is the row of the old parameters' headings. Returns that of the new ones'."""
        columns = iteration.columns()
        parameters = iteration.parameters(iteration.after)
        k, count = iteration.before.k, iteration.values.shape[1]
        top = above + k + 2
        sums, below = top + count + 1, top + count + 3
        letters = {column.name: _letter(place) for place, column in enumerate(columns)}
        names = letters | _cells_of(parameters, above) | _cells_of(parameters, below, "new")
        self.headings(top, tr("Iteration {i}", i=number), columns)
        self.sheet.write_string(sums, 0, "Σ", self.bold)
        for place, column in enumerate(columns):
            letter = letters[column.name]
            for row, value in enumerate(column.values, top + 1):
                if column.formula:
                    self.worked(row, place, column.formula.format(r=row + 1, **names), value)
                elif number == 1:
                    self.sheet.write_number(row, place + 1, value, self.given)
                else:
                    self.sheet.write_formula(row, place + 1, f"={letter}{row - top + TOP + k + 3}", None, value)
            if column.name.startswith("gamma"):
                self.worked(sums, place, f"SUM({letter}{top + 2}:{letter}{sums})", column.values.sum())
        self.headings(below, tr("Component"), parameters)
        totals = {name: f"{letter}{sums + 1}" for name, letter in letters.items()}
        for component in range(k):
            self.sheet.write_number(below + component + 1, 0, component + 1)
            for place, column in enumerate(parameters):
                formula = column.formula.replace("#", str(component)).format(**totals)
                self.worked(below + component + 1, place, formula, column.values[component])
        return below

    def fill(self, first: Iteration, count: int) -> None:
        start = first.parameters(first.before)
        self.sheet.write_string(0, 0, first.legend)
        self.sheet.write_string(1, 0, tr("The yellow cells are given. Change one in the key, and the rest follows."))
        self.headings(TOP, tr("The start"), start)
        for component in range(first.before.k):
            self.sheet.write_number(TOP + component + 1, 0, component + 1)
            self.sheet.write_row(TOP + component + 1, 1, [column.values[component] for column in start], self.given)
        above = TOP
        for number, iteration in enumerate(first.series(count), 1):
            above = self.iteration(iteration, number, above)


def worksheet_workbook(sheets: list[tuple[str, Iteration, bool]], count: int) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        for title, first, is_key in sheets:
            _Sheet(book, title, is_key).fill(first, count)
    return content.getvalue()
