"""IPAC tables, in which bars part the names, and the values stand under them with none."""

from gmm_studio.data.delimited import encoding_of
from gmm_studio.data.grid import Grid, check_size, gather
from gmm_studio.data.table import ReadOptions
from gmm_studio.messages import UserError
from gmm_studio.work import Work

START = rb"(?:\\.*+\n|[ \t\r]*+\n)*+(?:\|.*\|[ \t\r]*+\n){1,4}+[^|]++\Z"
NULLS = 3  # the place of the header line that spells each column's missing value, after the names, types and units


def read_catalogue(content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    check_size(content.count(b"\n"), 1)
    encoding = options.encoding or encoding_of(content)
    lines = [line for line in content.decode(encoding, "replace").splitlines() if line.strip() and line[0] != "\\"]
    header = [line.rstrip() for line in lines[: NULLS + 1] if line.startswith("|")]
    bars = [place for place, character in enumerate(header[0]) if character == "|"]

    def cells(line: str) -> list[str]:
        return [line[left + 1 : right].strip() for left, right in zip(bars, bars[1:])]

    def values(line: str) -> list[str]:
        if any(line[bar : bar + 1].strip() for bar in bars):
            raise UserError("The values of this line do not stand under the names: {line}", line=line.strip()[:60])
        return ["" if cell == null else cell for cell, null in zip(cells(line), nulls)]

    nulls = cells(header[NULLS] if len(header) > NULLS else "")
    rows = lines[len(header) :][:most_rows]
    found = yield from gather(map(values, rows), lambda count: count / len(rows))
    names = [name.strip("-") for name in cells(header[0])]
    return Grid(found, ReadOptions(encoding=encoding, decimal="."), headings=names)
