"""Tables made in the program: painted, or drawn from a mixture."""

from dataclasses import replace

import numpy as np
import polars as pl

from gmm_studio.data.reading import table_of
from gmm_studio.data.table import Array, Column, Kind, Table
from gmm_studio.messages import UserError, tr
from gmm_studio.mixture.model import Mixture
from gmm_studio.study.choice import Choice
from gmm_studio.study.preparation import Prepared
from gmm_studio.study.settings import Settings
from gmm_studio.study.study import Study

MOST_PAINTED_ROWS = 20_000


def _rounded(values: Array, spread: float) -> Array:
    return values.round(int(4 - np.floor(np.log10(spread))))


def generated(mixture: Mixture, columns: tuple[str, ...], rows: int, seed: int) -> Study:
    values, source = mixture.draw(rows, np.random.default_rng(seed))
    cells = {name: _rounded(column, spread) for name, column, spread in zip(columns, values, mixture.spreads.min(0))}
    truth = next(name for name in ("group", "true group", "source group") if name not in columns)
    table = table_of(tr("Generated data"), {**cells, truth: source + 1})
    return Study(table, Choice(columns), Settings(k=mixture.k), truth, source=mixture)


def blank_canvas() -> Study:
    columns = tuple(Column(name, name, Kind.NUMBER, np.zeros(0), 0) for name in "xy")
    cells = pl.DataFrame(schema={"c0": pl.String, "c1": pl.String})
    return Study(Table(tr("Painted data"), columns, cells, np.zeros(0, bool)), Choice(("x", "y")))


def check_paintable(prepared: Prepared) -> None:
    if prepared.data.d > 2 or prepared.data.rows > MOST_PAINTED_ROWS or prepared.choice.counts:
        raise UserError(
            "Painting needs one or two fitted columns, no counts, and at most {most:,} rows.", most=MOST_PAINTED_ROWS
        )


def painted(study: Study, prepared: Prepared | None, added: Array, erased: Array) -> Study:
    """A new table of the plotted rows, less the observations `erased`, plus the values `added` (D, N)."""
    columns = prepared.columns if prepared else ("x", "y")
    kept = np.delete(prepared.rows, erased) if prepared else np.zeros(0, int)
    if len(kept) + added.shape[1] < 2:
        return blank_canvas()
    cells: dict[str, Array | list[str]] = {}
    for place, (name, new) in enumerate(zip(columns, added)):
        if prepared:
            old = prepared.table.numbers(name)[kept]
            new = prepared.original(new, place)
            cells[name] = np.concatenate([old, _rounded(new, float(np.nanstd(prepared.table.numbers(name))))])
        else:
            cells[name] = new.round(3)
    truth = study.truth if prepared and study.truth not in columns else None
    if truth:
        cells[truth] = pl.concat(
            [study.table.text(truth).gather(kept), pl.Series([""] * added.shape[1], dtype=pl.String)]
        ).to_list()
    choice = Choice(columns, study.choice.logs, study.choice.standardize) if prepared else Choice(columns)
    fresh = Study(table_of(tr("Painted data"), cells), choice, study.settings, truth)
    return replace(fresh, source=study.source) if prepared else fresh.setting(start="best")
