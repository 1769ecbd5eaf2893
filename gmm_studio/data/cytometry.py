"""FCS files, by the ISAC standard, versions 2.0 to 3.2. flowio reads their keywords, and the events are read here."""

import io
import math
import struct
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.arrays import grid_of
from gmm_studio.data.grid import Grid
from gmm_studio.data.limits import check_size
from gmm_studio.data.table import Kind, ReadOptions
from gmm_studio.messages import UserError
from gmm_studio.work import Work

Keywords = Mapping[str, str]  # in lower case, and without their $


def read_fcs(content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    """The first data set, on linear scales."""
    import flowio

    try:
        flow = flowio.FlowData(io.BytesIO(content), only_text=True, nextdata_offset=0, ignore_offset_discrepancy=True)
        check_size(flow.event_count, flow.channel_count)
        yield None
        keywords = {key.strip(): value.strip() for key, value in flow.text.items()}
        stored = _stored_values(content, flow, keywords, most_rows)
        channels = [_linear(values, number, keywords) for number, values in enumerate(stored, 1)]
        spillover = _spillover(keywords, [name.strip() for name in flow.pnn_labels])
    except (flowio.exceptions.FlowIOException, ValueError, LookupError, EOFError, struct.error) as error:
        raise UserError("The FCS file is damaged: {cause}.", cause=error) from None
    found = {"data sets": int(keywords.get("nextdata", "0").strip("0") != "")}
    if spillover:
        found["uncompensated" if options.uncompensated else "compensated"] = len(spillover[0])
    if spillover and not options.uncompensated:
        _compensate(channels, *spillover)
    markers = [marker.strip() for marker in flow.pns_labels]
    names = [
        marker if marker and markers.count(marker) == 1 else f"{marker} {channel}".strip()
        for marker, channel in zip(markers, flow.pnn_labels)
    ]
    grid = yield from grid_of(pl.DataFrame({f"c{place}": one for place, one in enumerate(channels)}), names)
    kinds = {} if flow.time_index is None else {flow.time_index: Kind.DATE}
    return replace(grid, reading=ReadOptions(uncompensated=options.uncompensated), kinds=kinds, found=found)


def _type_of(number: int, keywords: Keywords) -> str:
    return keywords.get(f"p{number}datatype", keywords["datatype"]).upper()


def _stored_values(content: bytes, flow: Any, keywords: Keywords, most_rows: int | None) -> list[Array]:
    """Each channel's (N)."""
    numbers = range(1, flow.channel_count + 1)
    if keywords.get("mode", "L").upper() != "L":
        raise UserError("The FCS file holds histograms, and not a list of events. Export it in list mode.")
    if any(_type_of(one, keywords) not in "IFD" or int(keywords[f"p{one}b"]) % 8 for one in numbers):
        raise UserError("The FCS file's values are text, or packed into parts of bytes. Export it again as FCS 3.1.")
    edges = np.cumsum([0, *(int(keywords[f"p{one}b"]) // 8 for one in numbers)])
    start = _start_of_events(flow, keywords, int(edges[-1]))
    events = np.frombuffer(content, np.uint8, flow.event_count * edges[-1], start).reshape(-1, edges[-1])[:most_rows]
    return [_decoded(events[:, edges[one - 1] : edges[one]], one, keywords) for one in numbers]


def _start_of_events(flow: Any, keywords: Keywords, event_bytes: int) -> int:
    """The header and the keywords both place them. Many cytometers put the end a byte or two too far."""
    places = [(flow.header["data_start"], flow.header["data_stop"])]
    if "begindata" in keywords:
        places.append((int(keywords["begindata"]), int(keywords["enddata"])))
    places = [(start, (last + 1 - start)) for start, last in places if start]
    starts = {start for start, size in places if 0 <= size - flow.event_count * event_bytes < max(event_bytes, 2)}
    if len(starts) > 1:
        raise UserError("The FCS file is damaged: it gives two places for its events.")
    if not starts:
        raise UserError(
            "The FCS file is damaged: it declares {declared:,} events, and holds {held:,}.",
            declared=flow.event_count,
            held=places[-1][1] // event_bytes,
        )
    return starts.pop()


def _decoded(cells: Array, number: int, keywords: Keywords) -> Array:
    """One channel's values (N), from its bytes (N, width)."""
    width = cells.shape[1]
    order = [int(place) for place in keywords["byteord"].split(",")]  # each byte's rank, the least significant first
    if order == sorted(order, reverse=True):
        cells = cells[:, ::-1]
    elif order != sorted(order) and width > 1:
        if sorted(order) != list(range(1, width + 1)):
            raise UserError("The FCS file's byte order, {order}, does not suit its values.", order=keywords["byteord"])
        cells = cells[:, np.argsort(order)]
    if _type_of(number, keywords) != "I":
        return (
            np.ascontiguousarray(cells).view("<f4" if _type_of(number, keywords) == "F" else "<f8").reshape(len(cells))
        )
    whole = np.ascontiguousarray(np.pad(cells, ((0, 0), (0, 8 - width)))).view("<u8")[:, 0]
    used_bits = math.ceil(math.log2(float(keywords[f"p{number}r"])))  # the bits above the range may hold flags
    return whole & np.uint64(2 ** min(used_bits, 64) - 1)


def _linear(values: Array, number: int, keywords: Keywords) -> Array:
    """A log amplifier applies only to whole numbers, and a gain only where there is none."""
    decades, at_zero = map(float, keywords.get(f"p{number}e", "0,0").split(","))
    if keywords[f"p{number}n"].lower() == "time":
        return values * float(keywords.get("timestep") or 1)
    if decades and _type_of(number, keywords) == "I":
        return (at_zero or 1) * 10 ** (decades * values / float(keywords[f"p{number}r"]))
    gain = float(keywords.get(f"p{number}g") or 1)
    return values if decades or gain in (0, 1) else values / gain


def _spillover(keywords: Keywords, channels: list[str]) -> tuple[list[int], Array] | None:
    """The channels' places (M), and how much of each one's light (rows) reaches each (columns).

    None if it changes nothing, or names other channels, as it does in a file that was exported compensated.
    """
    count, *words = (keywords.get("spillover") or keywords.get("spill") or "0").split(",")
    names = [word.strip() for word in words[: int(count)]]
    matrix = np.array(words[len(names) :], float).reshape(len(names), len(names))
    if not set(names) <= set(channels) or np.array_equal(matrix, np.eye(len(names))):
        return None
    return [*map(channels.index, names)], matrix


def _compensate(channels: list[Array], places: list[int], matrix: Array) -> None:
    if not np.isfinite(matrix).all() or np.linalg.matrix_rank(matrix) < len(places):
        raise UserError("The FCS file's spillover matrix cannot be undone. Read the file without compensation.")
    for place, values in zip(places, np.linalg.solve(matrix.T, [channels[place] for place in places])):
        channels[place] = values.astype(np.float32)
