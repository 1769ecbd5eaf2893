"""The saved model: JSON that labels other tables."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gmm_studio import __version__
from gmm_studio.data.reading import read_bytes
from gmm_studio.data.table import Table
from gmm_studio.export.labels import Labelling
from gmm_studio.files import format_of, replacing
from gmm_studio.messages import UserError, tr
from gmm_studio.mixture.model import Mixture, checked_mixture
from gmm_studio.results.tables import Listing
from gmm_studio.study.column_checks import stray_text
from gmm_studio.study.notice import Notice
from gmm_studio.study.preparation import values_of
from gmm_studio.study.run import Run

FORMAT = 1
MOST_BYTES = 200_000_000


@dataclass(frozen=True)
class Model:
    columns: tuple[str, ...]
    logs: frozenset[str]
    mixture: Mixture
    names: list[str]


def write_model(run: Run, path: Path) -> None:
    format_of(path, [".json"])
    prepared = run.prepared
    document = {
        "format": FORMAT,
        "program": f"GMM Studio {__version__}",
        "columns": prepared.columns,
        "transforms": ["log" if logged else "none" for logged in prepared.logged],
        "standardized": prepared.choice.standardize,
        "covariance": run.family.code,
        "names": run.names,
        **run.fit.as_lists(),
    }
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(document, indent=1, ensure_ascii=False) + "\n", "utf-8")


def parsed_json(text: str | bytes, name: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError("{name} is not valid JSON: {cause}.", name=name, cause=error) from None


def read_model(path: Path) -> Model:
    document = parsed_json(read_bytes(path, MOST_BYTES), path.name)
    try:
        if document["format"] > FORMAT:
            raise UserError("{name} was saved by a newer GMM Studio. Update to open it.", name=path.name)
        mixture = checked_mixture(document)
        columns = tuple(map(str, document["columns"]))
        logged = [{"log": True, "none": False}[transform] for transform in document["transforms"]]
        names = [str(name) for name in document["names"]]
        if len(columns) == len(logged) == mixture.d and len(names) == mixture.k:
            return Model(columns, frozenset(name for name, log in zip(columns, logged) if log), mixture, names)
    except (KeyError, TypeError, IndexError):
        pass
    raise UserError("{name} is damaged, or is not a GMM Studio model.", name=path.name)


def apply_model(model: Model, table: Table) -> tuple[Labelling, list[Notice]]:
    """Columns are matched by name."""
    if missing := [name for name in model.columns if name not in table]:
        raise UserError(
            "{table} lacks columns that the model needs: {names}.", table=table.name, names=", ".join(missing)
        )
    rows, values = values_of(table, model.columns, model.logs, table.is_data)
    if not len(rows):
        raise UserError("{name} has no rows of data.", name=table.name)
    mixture = model.mixture
    ks = range(model.mixture.k)
    lines = [[tr("Weight"), *(f"{weight:.4f}" for weight in mixture.weights)]]
    for name, means, spreads in zip(model.columns, mixture.means.T, mixture.spreads.T):
        name = f"log {name}" if name in model.logs else name
        for title, numbers in ((tr("Mean of {name}", name=name), means), (tr("Spread of {name}", name=name), spreads)):
            lines.append(
                [title, *(np.format_float_positional(number, 8, fractional=False, trim="0") for number in numbers)]
            )
    names = None if model.names == [str(k + 1) for k in ks] else model.names
    labelling = Labelling(table, rows, values, mixture, names, notes=(Listing([tr("Group"), *model.names], lines),))
    return labelling, list(stray_text(table, list(model.columns), table.is_data))
