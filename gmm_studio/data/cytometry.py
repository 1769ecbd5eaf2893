"""FCS files, by the ISAC standard, versions 2.0 to 3.2."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.arrays import grid_of
from gmm_studio.data.grid import Grid, check_size
from gmm_studio.data.table import AmbiguousFile, Kind, ReadOptions
from gmm_studio.messages import UserError
from gmm_studio.work import Work

Keywords = Mapping[str, str]  # in lower case, and without their $


def read_fcs(content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    """The first data set, on linear scales."""
    try:
        keywords = _keywords(content)
        check_size(int(keywords.get("tot", 0)), int(keywords["par"]))
        yield None
        stored = _stored_values(content, keywords, most_rows)
        channels = [_linear(values, number, keywords) for number, values in enumerate(stored, 1)]
    except (ValueError, LookupError) as error:
        raise UserError("The FCS file is damaged: {cause}.", cause=error) from None
    numbers = range(1, len(channels) + 1)
    labels = [keywords.get(f"p{number}n", f"P{number}") for number in numbers]  # optional before FCS 3.1
    found = {"data sets": int(keywords.get("nextdata", "0").strip("0") != "")}
    try:
        if spillover := _spillover(keywords, labels):
            found["uncompensated" if options.uncompensated else "compensated"] = len(spillover[0])
        if spillover and not options.uncompensated:
            _compensate(channels, *spillover)
    except ValueError:
        if not options.uncompensated:
            raise AmbiguousFile(
                "The FCS file's spillover matrix cannot be undone. Read the file without compensation.", "uncompensated"
            ) from None
        found["uncompensated"] = len(channels)
    markers = [keywords.get(f"p{number}s", "") for number in numbers]
    names = [
        marker if marker and markers.count(marker) == 1 else f"{marker} {label}".strip()
        for marker, label in zip(markers, labels)
    ]
    grid = yield from grid_of(pl.DataFrame({f"c{place}": channel for place, channel in enumerate(channels)}), names)
    kinds = {place: Kind.DATE for place, label in enumerate(labels) if label.lower() == "time"}
    return replace(grid, reading=ReadOptions(uncompensated=options.uncompensated), kinds=kinds, found=found)


def _keywords(content: bytes) -> Keywords:
    """Of the TEXT segment, and of any supplemental one.

    flowio is not used for this: it skips the second, and refuses a file that lacks keywords which are optional.
    """
    first, last = int(content[10:18]), int(content[18:26])
    delimiter = content[first : first + 1]
    primary = _pairs(content[first : last + 1], delimiter)
    first, last = (int(primary.get(key) or 0) for key in ("beginstext", "endstext"))
    return _pairs(content[first : last + 1] if first else b"", delimiter) | primary


def _pairs(segment: bytes, delimiter: bytes) -> dict[str, str]:
    """A delimiter that is doubled belongs to its word."""
    mark = re.escape(delimiter)
    found = re.findall(b"(?:[^%b]|%b%b)+" % (mark, mark, mark), segment.removeprefix(delimiter))
    words = [word.replace(2 * delimiter, delimiter) for word in found]
    encoding = "utf-8" if segment.decode(errors="ignore").encode() == segment else "latin-1"  # before FCS 3.1
    texts = [word.decode(encoding).strip() for word in words]
    return {key.lstrip("$").lower(): value for key, value in zip(texts[::2], texts[1::2])}


def _type_of(number: int, keywords: Keywords) -> str:
    return keywords.get(f"p{number}datatype", keywords["datatype"]).upper()


def _stored_values(content: bytes, keywords: Keywords, most_rows: int | None) -> list[Array]:
    """Each channel's (N)."""
    numbers = range(1, int(keywords["par"]) + 1)
    if keywords.get("mode", "L").upper() != "L":
        raise UserError("The FCS file holds histograms, and not a list of events. Export it in list mode.")
    if any(_type_of(number, keywords) not in "IFD" or int(keywords[f"p{number}b"]) % 8 for number in numbers):
        raise UserError("The FCS file's values are text, or packed into parts of bytes. Export it again as FCS 3.1.")
    edges = np.cumsum([0, *(int(keywords[f"p{number}b"]) // 8 for number in numbers)])
    start, count = _place_of_events(content, keywords, max(int(edges[-1]), 1))
    check_size(count, len(numbers))
    events = np.frombuffer(content, np.uint8, count * edges[-1], start).reshape(-1, edges[-1])[:most_rows]
    return [_decoded(events[:, edges[number - 1] : edges[number]], number, keywords) for number in numbers]


def _place_of_events(content: bytes, keywords: Keywords, event_bytes: int) -> tuple[int, int]:
    """Their start and their count. The header and the keywords both place them, and the end is often a byte too far."""
    places = [(int(content[26:34].strip() or 0), int(content[34:42].strip() or 0))]
    if "begindata" in keywords:
        places.append((int(keywords["begindata"]), int(keywords["enddata"])))
    places = [(start, (last + 1 - start)) for start, last in places if start]
    held = places[-1][1] // event_bytes
    count = int(keywords.get("tot", held))  # optional in FCS 2.0
    starts = {start for start, size in places if 0 <= size - count * event_bytes < max(event_bytes, 2)}
    if len(starts) > 1:
        raise UserError("The FCS file is damaged: it gives two places for its events.")
    if not starts:
        raise UserError(
            "The FCS file is damaged: it declares {declared:,} events, and holds {held:,}.", declared=count, held=held
        )
    return starts.pop(), count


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
    if keywords.get(f"p{number}n", "").lower() == "time":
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
        raise ValueError("the matrix has no inverse")
    for place, values in zip(places, np.linalg.solve(matrix.T, [channels[place] for place in places])):
        channels[place] = values.astype(np.float32)
