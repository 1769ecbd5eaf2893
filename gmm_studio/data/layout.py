"""Which of a sheet's tables is read."""

from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.blocks import Area, tables_in, titles_within
from gmm_studio.data.grid import Grid, filled_in
from gmm_studio.data.stacking import Plate, are_one_measurement, plates_in, wells_of
from gmm_studio.messages import UserError
from gmm_studio.work import Work

PLENTY = 20  # rows; a table with this many is never passed over for a larger one


@dataclass(frozen=True, eq=False)
class Block:
    """A table or a plate."""

    area: Area
    rows: int
    plate: Plate | None = None


@dataclass(frozen=True, eq=False)
class Layout:
    """A sheet and its blocks. With none, the whole of it is taken for one table."""

    grid: Grid
    blocks: list[Block]
    filled: Array | None = None  # (rows, columns)

    @property
    def chosen(self) -> list[Block]:
        """One, except that plates of one measurement are read together unless one is asked for."""
        reading = self.grid.reading
        blocks = self.blocks
        if reading.block:
            if reading.block > max(len(blocks), 1):
                raise UserError(
                    "There is no table {number}: the last is {count}.", number=reading.block, count=max(len(blocks), 1)
                )
            return blocks[reading.block - 1 : reading.block]
        if reading.header_row:
            return [block for block in blocks if block.area.bottom > reading.header_row][:1]
        enough = min(max((block.rows for block in blocks), default=0) / 4, PLENTY)
        first = sorted((block for block in blocks if block.rows >= enough), key=self._is_no_result)[:1]
        plates = [block.plate for block in blocks if block.plate]
        if first and first[0].plate and are_one_measurement(plates):
            return [block for block in blocks if block.plate]
        return first

    def _is_no_result(self, block: Block) -> bool:
        """Instruments print their set-up and their raw readings before the table that they title Results."""
        title = self.grid.cells.item(block.area.top, block.area.left) or ""
        return title.strip("[] ").lower() != "results"

    @property
    def is_more_than_a_table(self) -> bool:
        return any(
            block.plate or block.area != Area(0, self.grid.cells.height, 0, self.grid.cells.width)
            for block in self.blocks
        )

    def table(self) -> Grid:
        """The chosen cells."""
        grid = self.grid
        if not (chosen := self.chosen):
            return grid
        is_part = len(chosen) < len(self.blocks)
        reading = replace(grid.reading, block=self.blocks.index(chosen[0]) + 1 if is_part else None)
        found = grid.found | {"tables": len(self.blocks) * is_part}
        if plates := [block.plate for block in chosen if block.plate]:
            cells, real = wells_of(grid.cells, grid.real, plates)
            found |= {"plates": len(plates)}
            return Grid(cells, replace(reading, header_row=1), grid.sheets, real=real, found=found)
        return self._cropped(replace(grid, reading=reading, found=found), chosen[0].area)

    def _cropped(self, grid: Grid, area: Area) -> Grid:
        """Notes under the table stay with it, as far as the next table, so that its labels go back row for row."""
        assert self.filled is not None
        if grid.reading.header_row:
            area = replace(area, top=min(area.top, grid.reading.header_row - 1))
        under = replace(area, top=area.bottom, bottom=len(grid.cells))
        end = min([block.area.top for block in self.blocks if block.area.meets(under)], default=under.bottom)
        rows, columns = replace(area, bottom=max(end, area.bottom)).slices
        beside = int(self.filled[area.slices[0]].sum() - self.filled[area.slices].sum())
        return replace(
            grid,
            cells=grid.cells[: rows.stop, columns],
            real=None if grid.real is None else grid.real[: rows.stop, columns],
            rows=range(area.top, area.bottom),
            hidden=frozenset(column - area.left for column in grid.hidden),
            found=grid.found | {"beside": 0 if grid.reading.block else beside},
        )


def layout_of(grid: Grid) -> Work[Layout]:
    """Giving the header row says that the sheet is to be read as it stands, and not as a plate."""
    if grid.headings is not None or grid.cells.is_empty():
        return Layout(grid, [])
    filled = filled_in(grid.cells)
    yield None
    plates = plates_in(grid.cells, filled) if grid.reading.header_row is None else []
    blocks = [Block(plate.area, len(plate.wells), plate) for plate in plates]
    if _has_gaps(filled) or titles_within(grid.cells, filled, Area(0, grid.cells.height, 0, grid.cells.width)):
        tables = yield from tables_in(grid.cells, filled)
        blocks += [Block(area, rows) for area, rows in tables if not any(area.meets(plate.area) for plate in plates)]
    return Layout(grid, sorted(blocks, key=lambda block: (block.area.top, block.area.left)), filled)


def _has_gaps(filled: Array) -> bool:
    """Titles may bridge a blank column, so columns are judged below them too."""
    lines = filled.any(1), filled.any(0), filled[min(len(filled) // 2, 3) :].any(0)
    return any((np.diff(np.flatnonzero(line)) > 1).any() for line in lines)
