"""The project file: a zip of JSON and arrays. Nothing in it is executed or unpickled."""

import io
import json
import zipfile
import zlib
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from gmm_studio import __version__
from gmm_studio.data.limits import check_bytes, check_size
from gmm_studio.data.table import Array, Column, Kind, ReadOptions, Table, TextCells
from gmm_studio.files import replacing
from gmm_studio.messages import Message, Progress, UserError, Work, reported
from gmm_studio.mixture.model import checked_mixture
from gmm_studio.study import records
from gmm_studio.study.study import Study
from gmm_studio.study.view import PROJECTIONS, View

EXTENSION = ".gmmstudio"
FORMAT = 1
MOST_UNPACKED_BYTES = 4_000_000_000
MOST_JSON_BYTES = 100_000_000
CELLS_PER_MEMBER = 50_000


@dataclass(frozen=True)
class Project:
    study: Study
    view: View = View()
    playhead: float = 0  # a position in the current run


class Archive:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.zip = archive
        self.count = 0

    def put(self, array: Array) -> str:
        self.count += 1
        with self.zip.open(name := f"arrays/{self.count}.npy", "w", force_zip64=True) as member:
            np.save(member, array, allow_pickle=False)
        return name

    def get(self, name: str) -> Array:
        content = self.zip.read(name)
        stream = io.BytesIO(content)
        np.lib.format.read_magic(stream)
        shape, fortran, dtype = np.lib.format.read_array_header_1_0(stream)
        # Unlike np.load, this cannot be made to set aside more memory than the member holds.
        return np.frombuffer(content, dtype, offset=stream.tell()).reshape(shape, order="F" if fortran else "C")

    def json(self, name: str) -> Any:
        check_bytes(self.zip.getinfo(name).file_size, MOST_JSON_BYTES)
        return json.loads(self.zip.read(name))


def save_project(project: Project, path: Path) -> Work[None]:
    study = project.study
    progress = Progress(Message("Saving {name}", name=path.name))
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as opened:
        archive = Archive(opened)
        document = {
            "format": FORMAT,
            "program": __version__,
            "table": (yield from reported(_put_table(study.table, archive), progress)),
            "choice": records.choice_record(study.choice, archive.put),
            "settings": records.settings_record(study.settings),
            "truth": study.truth,
            "row_names": study.row_names,
            "source": study.source and study.source.as_lists(),
            "runs": [records.run_record(run, archive.put) for run in study.runs],
            "current": study.runs.index(study.current) if study.current in study.runs else None,
            "view": asdict(project.view) | {"toggled": sorted(project.view.toggled)},
            "playhead": project.playhead,
        }
        opened.writestr("project.json", json.dumps(document, indent=1))
        yield progress


def open_project(path: Path) -> Work[Project]:
    try:
        with zipfile.ZipFile(path) as opened:
            check_bytes(sum(member.file_size for member in opened.infolist()), MOST_UNPACKED_BYTES)
            archive = Archive(opened)
            document = archive.json("project.json")
            if document["format"] > FORMAT:
                raise UserError("{name} was saved by a newer GMM Studio. Update to open it.", name=path.name)
            loading = LOADERS[document["format"]](document, archive)
            return (yield from reported(loading, Progress(Message("Opening the file"))))
    except OSError as error:
        raise UserError("{name} cannot be opened: {cause}.", name=str(path), cause=error.strerror or error) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, AttributeError, RuntimeError):
        raise UserError("{name} is damaged, or is not a GMM Studio project.", name=path.name) from None


def _load_format_1(document: dict[str, Any], archive: Archive) -> Work[Project]:
    table = yield from _get_table(document["table"], archive)
    runs = yield from records.runs_from(document["runs"], table, archive.get)
    study = Study(
        table,
        records.choice_from(document["choice"], table, archive.get),
        records.settings_from(document["settings"]),
        document["truth"] and table.column(document["truth"]).name,
        document["row_names"] and table.column(document["row_names"]).name,
        runs,
        None if document["current"] is None else runs[document["current"]],
        document["source"] and checked_mixture(document["source"]),
    )
    view = View(**document["view"])
    records.require(view.projection in PROJECTIONS and min(view.x, view.y) >= 0 and 0.5 <= view.certainty < 1)
    records.require(view.criterion in ("bic", "icl", "aic"))
    return Project(study, replace(view, toggled=frozenset(view.toggled)), max(0.0, float(document["playhead"])))


LOADERS = {1: _load_format_1}


def _put_table(table: Table, archive: Archive) -> Work[dict[str, Any]]:
    """Keeps the numbers as well as the text, so that a change to the reader can never change a saved project."""
    columns = []
    for place, (column, text) in enumerate(zip(table.columns, table.cells)):
        members = []
        for start in range(0, table.rows, CELLS_PER_MEMBER):
            members.append(f"cells/{place}/{start}.json")
            archive.zip.writestr(members[-1], json.dumps(text.slice(start, CELLS_PER_MEMBER).to_list()))
            yield None
        values = None if column.values is None else archive.put(column.values)
        columns.append(asdict(replace(column, values=None)) | {"values": values, "cells": members})
        columns[-1]["strays"] = columns[-1].pop("text_cells")
    return {
        "name": table.name,
        "columns": columns,
        "is_data": archive.put(table.is_data),
        "first_row": table.first_row,
        "reading": asdict(table.reading),
        "asked": asdict(table.asked),
        "file": table.path and table.path.name,
        "sample": table.sample,
        "left_aside": table.left_aside,
    }


def _get_table(record: dict[str, Any], archive: Archive) -> Work[Table]:
    is_data = archive.get(record["is_data"]).astype(bool)
    check_size(len(is_data), len(record["columns"]))
    columns = []
    texts = []
    for place, saved in enumerate(record["columns"]):
        parts = []
        for member in saved.pop("cells"):
            parts.append(pl.Series(f"c{place}", archive.json(member), pl.String))
            yield None
        texts.append(pl.concat(parts, rechunk=True))
        values = saved["values"] and archive.get(saved["values"]).astype(float, copy=False)
        records.require(len(texts[-1]) == len(is_data) and (values is None or values.shape == is_data.shape))
        strays = (found := saved.pop("strays")) and TextCells(**found)
        parsed = {
            "kind": Kind(saved["kind"]),
            "values": values,
            "text_cells": strays,
            "histogram": tuple(saved["histogram"]),
        }
        columns.append(Column(**saved | parsed))
    return Table(
        str(record["name"]),
        tuple(columns),
        pl.DataFrame(texts),
        is_data,
        int(record["first_row"]),
        ReadOptions(**record["reading"]),
        ReadOptions(**record["asked"]),
        record["file"] and Path(record["file"]),
        sample=record["sample"],
        left_aside=dict(record["left_aside"]),
    )
