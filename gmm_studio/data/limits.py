"""The sizes past which a table is refused before memory is spent on it."""

from gmm_studio.messages import UserError

MOST_ROWS = 20_000_000
MOST_COLUMNS = 5_000
MOST_CELLS = 100_000_000
MOST_FILE_BYTES = 2_000_000_000
MOST_WORKBOOK_BYTES = 1_000_000_000


def check_size(rows: int, columns: int, cells: int | None = None) -> None:
    if rows > MOST_ROWS + 1:
        raise UserError("The table has more than {most:,} rows, which is the limit.", most=MOST_ROWS)
    if columns > MOST_COLUMNS:
        raise UserError("The table has more than {most:,} columns, which is the limit.", most=MOST_COLUMNS)
    if (rows * columns if cells is None else cells) > MOST_CELLS:
        raise UserError("The table has more than {most:,} cells, which is the limit.", most=MOST_CELLS)


def check_bytes(size: int, most: int) -> None:
    if size > most:
        raise UserError(
            "The file holds {size:,} MB, and the limit is {most:,} MB.", size=size // 10**6, most=most // 10**6
        )
