"""Tables made in the program: painted, or drawn from a mixture."""

from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.reading import table_of
from gmm_studio.data.table import empty_table
from gmm_studio.messages import UserError, tr
from gmm_studio.mixture import Mixture, draw
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.recipe.cells import CellRules
from gmm_studio.study.recipe.choice import Choice, RowSet
from gmm_studio.study.recipe.filters import Filters
from gmm_studio.study.recipe.settings import Settings
from gmm_studio.study.study import Study

MOST_PAINTED_ROWS = 20_000


def _rounded(values: Array, spread: float) -> Array:
    return values.round(int(4 - np.floor(np.log10(spread))))


def generated(mixture: Mixture, columns: tuple[str, ...], rows: int, seed: int) -> Study:
    values, source, *_ = draw(mixture, rows, np.random.default_rng(seed))
    cells = {name: _rounded(column, spread) for name, column, spread in zip(columns, values, mixture.spreads.min(0))}
    truth = next(name for name in ("group", "true group", "source group") if name not in columns)
    table = table_of(tr("Generated data"), {**cells, truth: source + 1})
    return Study(table, Choice(columns), Settings(k=mixture.k), truth, source=mixture)


def blank_canvas() -> Study:
    return Study(empty_table(tr("Painted data"), ("x", "y")), Choice(("x", "y")))


def check_paintable(prepared: Prepared) -> None:
    if prepared.data.strata:
        raise UserError("Painted points would have no level and no known group. Stop splitting and anchoring first.")
    if prepared.choice.rules.for_columns(prepared.columns) or prepared.data.most_intervals:
        raise UserError("Painting needs plain numbers, with no limits, classes or special values.")
    if prepared.data.d > 2 or prepared.data.rows > MOST_PAINTED_ROWS or prepared.choice.amounts:
        raise UserError(
            "Painting needs one or two fitted columns, no counts, and at most {most:,} rows.", most=MOST_PAINTED_ROWS
        )


def painted(study: Study, prepared: Prepared | None, added: Array, erased: Array) -> Study:
    """A new table of the plotted rows, less the observations `erased`, plus the values `added` (D, N)."""
    kept = np.delete(prepared.rows, erased) if prepared else np.zeros(0, int)
    if len(kept) + added.shape[1] < 2:
        return blank_canvas()
    if not prepared:
        table = table_of(tr("Painted data"), dict(zip("xy", added.round(3))))
        return Study(table, Choice(("x", "y")), study.settings.searching())
    cells: dict[str, Array | list[str]] = {}
    for column, name in enumerate(prepared.columns):
        old = prepared.table.numbers(name)
        new = _rounded(prepared.original(added[column], column), float(np.nanstd(old)))
        cells[name] = np.concatenate([old[kept], new])
    truth = study.truth if study.truth not in prepared.columns else None
    if truth:
        cells[truth] = [study.table.cell(truth, row) for row in kept.tolist()] + [""] * added.shape[1]
    choice = replace(study.choice, columns=prepared.columns, left_out=RowSet(), only=None, filters=Filters())
    choice = replace(choice, by=None, anchor=None, each=False, rules=CellRules())
    choice = replace(choice, **choice.scale_fields({}))
    table = table_of(tr("Painted data"), cells)
    return Study(table, choice, study.settings, truth, source=study.source, plan=study.plan)
