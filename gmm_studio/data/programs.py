"""The files of statistics packages and of flow cytometers."""

import io
import re
import struct
import warnings
from dataclasses import replace

import polars as pl

from gmm_studio.data.arrays import grid_of
from gmm_studio.data.delimited import encoding_of
from gmm_studio.data.grid import Grid
from gmm_studio.data.limits import check_size
from gmm_studio.data.table import Kind, ReadOptions
from gmm_studio.messages import UserError
from gmm_studio.work import Work

_ARFF_DATE = re.compile(r"""(?im)^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)date\b.*$""")


def read_package(reader: str, content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    """With one of pyreadstat's readers. It empties the cells that hold a declared missing code."""
    import pyreadstat

    read = getattr(pyreadstat, reader)
    how = {"output_format": "polars"} | ({"encoding": options.encoding} if options.encoding else {})
    try:
        _, about = read(io.BytesIO(content), metadataonly=True, **how)
        check_size(about.number_rows or 0, about.number_columns)
        yield None
        frame, about = read(io.BytesIO(content), row_limit=most_rows or 0, **how)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise UserError("The file cannot be read: {cause}.", cause=error) from None
    grid = yield from grid_of(frame, frame.columns)
    labels = {}
    for place, column in enumerate(frame):
        if column.dtype.is_float():  # these packages keep whole numbers as floats too
            grid.cells.replace_column(place, grid.cells.to_series(place).str.strip_suffix(".0"))
        known = about.variable_value_labels.get(column.name, {})
        codes = column.drop_nulls().unique().to_list() if known else []
        if codes and all(code in known for code in codes):  # with some unlabelled, it is a scale with named ends
            labels[place] = column.replace_strict({code: known[code] for code in codes}, return_dtype=pl.String)
    return replace(grid, labels=labels)


def read_fcs(content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    """The first data set, with the gains and log amplifiers undone. Compensation is not applied."""
    import flowio

    def opened(only_text: bool) -> flowio.FlowData:
        # Many cytometers put the end of the data one byte too far.
        return flowio.FlowData(io.BytesIO(content), ignore_offset_error=True, only_text=only_text, nextdata_offset=0)

    try:
        with warnings.catch_warnings(action="ignore"):
            about = opened(only_text=True)
            check_size(about.event_count, about.channel_count)
            yield None
            flow = opened(only_text=False)
            events = flow.as_array()[:most_rows]
    except (flowio.exceptions.FlowIOException, ValueError, LookupError, EOFError, struct.error) as error:
        raise UserError("The FCS file is damaged: {cause}.", cause=error) from None
    markers = [marker.strip() for marker in flow.pns_labels]
    names = [
        marker if marker and markers.count(marker) == 1 else f"{marker} {channel}".strip()
        for marker, channel in zip(markers, flow.pnn_labels)
    ]
    frame = pl.from_numpy(events, orient="row")
    if flow.data_type.upper() == "F":  # or 172.8 would show as 172.8000030517578
        frame = frame.cast(pl.Float32)
    grid = yield from grid_of(frame, names)
    kinds = dict.fromkeys(range(len(names)), Kind.NUMBER)
    return replace(grid, kinds=kinds if flow.time_index is None else kinds | {flow.time_index: Kind.DATE})


def read_arff(content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    import arff

    check_size(content.count(b"\n"), 1, content.count(b","))
    text = content.decode(options.encoding or encoding_of(content), errors="replace")
    yield None
    try:
        found = arff.loads(_ARFF_DATE.sub(r"\1string", text))  # the library knows no dates
    except arff.ArffException as error:
        raise UserError("The file cannot be read: {cause}.", cause=str(error).rstrip(".")) from None
    names, types = zip(*found["attributes"])
    check_size(len(found["data"]), len(names))
    schema = {
        name: pl.Float64 if kind in ("NUMERIC", "REAL", "INTEGER") else pl.String for name, kind in zip(names, types)
    }
    grid = yield from grid_of(pl.DataFrame(found["data"][:most_rows], schema, orient="row"), list(names))
    return replace(grid, kinds={place: Kind.CODES for place, kind in enumerate(types) if isinstance(kind, list)})
