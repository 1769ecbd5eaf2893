"""What the estimator is given: arrays, data frames, the roles of their columns, and starts in scikit-learn's forms."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.numbers import LARGEST
from gmm_studio.data.reading import table_of
from gmm_studio.data.table import Table, numbers_table
from gmm_studio.messages import UserError
from gmm_studio.mixture import Mixture, Stopping, fit_mixture, own_threads
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.preparation.terms import ROLES
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.settings import Questions, Settings
from gmm_studio.work import finish

TIMES = "date", "time", "duration", "period"  # how the names of their types begin, in numpy, pandas and polars
EMPTY = "None", "nan", "<NA>", "NaT"  # what an empty cell reads as, in a column of objects
ERROR_KINDS = "sd", "2sd", "percent", "variance"
WORDS = "adjust", "regress", "predictor", "ignore"
KINDS = {"kmeans": "kmeans", "k-means++": "kmeans++", "random_from_data": "random", "random": "random"}


@contextmanager
def as_a_guest() -> Iterator[None]:
    with own_threads():
        try:
            yield
        except UserError as error:
            raise ValueError(str(error)) from None


def names_in(data: Any) -> list[str] | None:
    """A data frame's columns, if they all have text for names."""
    names = list(getattr(data, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def plain_names(count: int) -> list[str]:
    return [f"x{place}" for place in range(count)]


def numbers_in(data: Any) -> Array:
    """(N, D), with NaN for empty cells."""
    if hasattr(data, "toarray"):
        raise TypeError("Sparse data are not supported. Use toarray().")
    kinds = data.dtypes if hasattr(data, "columns") else [getattr(data, "dtype", "")]
    if any(str(kind).lower().startswith(TIMES) for kind in kinds):
        raise ValueError("Dates and times cannot be fitted. Turn them into numbers, in the unit that you mean.")
    if isinstance(data, np.ma.MaskedArray) and data.dtype.kind != "c":
        data = np.ma.filled(data.astype(float), np.nan)
    if hasattr(data, "fillna") and hasattr(data, "columns"):  # pandas' own NA is no float
        data = data.to_numpy(float, na_value=np.nan)
    values = np.asarray(data)
    if values.dtype.kind in "mM":
        return numbers_in(values)
    if values.dtype.kind == "c":
        raise ValueError("Complex data not supported.")
    values = values.astype(float, copy=False)
    if values.ndim != 2:
        raise ValueError(f"Expected a 2D array, got {values.ndim}D. Reshape your data; one column is reshape(-1, 1).")
    for count, what in zip(values.shape, ("sample", "feature")):
        if not count:
            raise ValueError(f"Found array with 0 {what}(s) (shape={values.shape}) while a minimum of 1 is required.")
    if (np.abs(values) > LARGEST).any():
        raise ValueError(f"The data hold infinity, or a value beyond {LARGEST:g}.")
    return values


def weights_in(weights: Any, rows: int) -> Array:
    found = np.asarray(weights, float)
    if found.shape != (rows,):
        raise ValueError(f"sample_weight has the shape {found.shape}, where ({rows},) is needed.")
    if not ((found >= 0) & (found <= 1e12)).all():
        raise ValueError("Each sample_weight must be from 0 to a million million.")
    if not found.any():
        raise ValueError("Every sample weight is zero.")
    return found


def numbers_as_table(data: Any, weights: Mapping[str, Any]) -> Table:
    """`weights` may give one further column."""
    values = numbers_in(data)
    names = names_in(data)
    if len(values) < 2:
        raise ValueError("At least two rows are needed, and there is 1 sample.")
    if names and len(set(names)) < len(names):
        raise ValueError("Two columns have the same name.")
    columns = dict(zip(names or plain_names(values.shape[1]), values.T))
    return numbers_table("X", columns | {name: weights_in(own, len(values)) for name, own in weights.items()})


def any_table(data: Any, weights: Mapping[str, Any] | None = None) -> Table:
    """With its text columns too."""
    columns: dict[str, Array | list[str]]
    if isinstance(data, Mapping) or hasattr(data, "columns"):
        keys = list(getattr(data, "columns", data))
        names = keys if all(isinstance(key, str) for key in keys) else plain_names(len(keys))
        columns = {name: _cells(data[key]) for name, key in zip(names, keys)}
    else:
        values = numbers_in(np.reshape(data, (-1, 1)) if np.ndim(data) == 1 else data)
        columns = dict(zip(plain_names(values.shape[1]), values.T))
    rows = len(next(iter(columns.values()), ()))
    return table_of("data", columns | {name: weights_in(own, rows) for name, own in (weights or {}).items()})


def _cells(column: Any) -> Array | list[str]:
    cells = np.asarray(column)
    if cells.dtype.kind in "iuf":
        return np.ma.filled(column.astype(float), np.nan) if isinstance(column, np.ma.MaskedArray) else cells
    return ["" if text in EMPTY and not isinstance(cell, str) else text for cell, text in zip(cells, map(str, cells))]


def asked_of(table: Table, roles: Mapping[str, str]) -> tuple[Choice, Questions]:
    by_word: dict[str, tuple[str, ...]] = dict.fromkeys([*(role.word for role in ROLES.values()), *WORDS], ())
    errors = {}
    for name, role in roles.items():
        table.column(name)
        kind, _, measured = role.partition(" of ")
        if kind in ERROR_KINDS and measured in table and measured not in roles:
            errors[measured, name] = kind
        elif role in by_word:
            by_word[role] += (name,)
        else:
            raise ValueError(f"The role of {name} must be one of {', '.join(by_word)}, or like 'sd of COLUMN'.")
    if len(set(errors.values())) > 1 or len(dict(errors.keys())) < len(errors):
        raise ValueError("All the errors must be of one kind, and a column can have only one.")
    if by_word["adjust"] and by_word["regress"]:
        raise ValueError("The slopes are either all common ('adjust') or all each group's own ('regress').")
    choice = Choice(
        tuple(column.name for column in table.columns if column.name not in roles),
        adjust=by_word["adjust"] + by_word["regress"],
        own_slopes=bool(by_word["regress"]),
        roles=tuple((key, name) for key, role in ROLES.items() for name in by_word[role.word]),
    )
    if errors:
        choice = replace(choice, errors=frozenset(errors), errors_are=next(iter(errors.values())))
    return choice, Questions(predictors=by_word["predictor"])


def compact(matrices: Array, kind: str) -> Array:
    diagonals = matrices.diagonal(axis1=1, axis2=2)
    shapes = {"tied": matrices[0], "diag": diagonals, "spherical": diagonals[:, :1].ravel()}
    return shapes.get(kind, matrices).copy()


def shaped(values: Any, shape: tuple[int, ...], name: str) -> Array:
    found = np.array(values, float)
    if found.shape != shape:
        raise ValueError(f"{name} has the shape {found.shape}, where {shape} is needed.")
    if not np.isfinite(found).all():
        raise ValueError(f"{name} must hold only finite numbers.")
    return found


def expanded(values: Any, kind: str, k: int, d: int, name: str) -> Array:
    """The inverse of `compact`."""
    found = shaped(values, compact(np.zeros((k, d, d)), kind).shape, name)
    if kind in ("diag", "spherical"):
        return found.reshape(k, -1, 1) * np.eye(d)
    return np.broadcast_to(found, (k, d, d)).copy()


def positive_definite(matrices: Array, name: str) -> Array:
    spreads = np.sqrt(np.abs(matrices.diagonal(axis1=1, axis2=2))) + 1e-300
    scaled = matrices / spreads[:, None] / spreads[:, :, None]
    if not np.allclose(scaled, scaled.mT) or np.linalg.eigvalsh(scaled).min() <= 0:
        raise ValueError(f"{name} must be symmetric and positive definite.")
    return matrices


def inverses(matrices: Array, name: str) -> Array:
    found = np.linalg.inv(positive_definite(matrices, name))
    return (found + found.mT) / 2


def fitted_matrices(covariances: Array, kind: str) -> dict[str, Array]:
    """The three attributes. The Cholesky factor is upper triangular, and times its transpose is the precision."""
    factors = np.triu(np.linalg.inv(np.linalg.cholesky(covariances)).mT)
    found = {"covariances_": covariances, "precisions_": factors @ factors.mT, "precisions_cholesky_": factors}
    return {name: compact(matrices, kind) for name, matrices in found.items()}


def covariances_from(assigned: dict[str, Any], kind: str, k: int, d: int) -> Array:
    """From one or more of the three attributes, which must then agree."""
    found = []
    for name, values in assigned.items():
        matrices = expanded(values, kind, k, d, name)
        if name == "precisions_cholesky_":
            matrices = matrices @ matrices.mT
        found.append(positive_definite(matrices, name) if name == "covariances_" else inverses(matrices, name))
    size = np.abs(found[0]).max()
    if not all(np.allclose(other, found[0], rtol=1e-4, atol=1e-9 * size) for other in found):
        raise ValueError(f"{' and '.join(assigned)} do not agree. Assign just one of them.")
    return found[0]


@dataclass(frozen=True)
class Starts:
    """The estimator's arguments that bear on the start. What is not given comes from `kind`."""

    kind: str | None
    weights: Any
    means: Any
    precisions: Any
    covariance_type: str

    def __bool__(self) -> bool:
        return any(part is not None for part in (self.kind, self.weights, self.means, self.precisions))

    def best(self, prepared: Prepared, settings: Settings) -> Mixture:
        """Of `settings.starts`, the one from which EM ends highest."""
        if self.kind not in (None, *KINDS):
            raise ValueError(f"init_params must be None, or one of: {', '.join(KINDS)}.")
        given = self._given(settings.k, prepared.data.d)
        seeds = range(settings.seed, settings.seed + (settings.starts or 1 if len(given) < 3 else 1))
        starts = [self._completed(prepared, replace(settings, seed=seed), given) for seed in seeds]

        def height(start: Mixture) -> float:
            strategy = replace(settings, given=start).strategy
            return finish(fit_mixture(prepared.data, prepared.model(settings), strategy)).log_likelihood

        return max(starts, key=height) if len(starts) > 1 else starts[0]

    def _given(self, k: int, d: int) -> dict[str, Any]:
        given = {}
        if self.weights is not None:
            weights = shaped(self.weights, (k,), "weights_init")
            if weights.min() < 0 or abs(weights.sum() - 1) > 1e-6:
                raise ValueError("weights_init must be 0 or more, and add up to 1.")
            given["weights"] = np.maximum(weights, 1e-300)
        if self.means is not None:
            given["means"] = shaped(self.means, (k, d), "means_init")
        if self.precisions is not None:
            precisions = expanded(self.precisions, self.covariance_type, k, d, "precisions_init")
            given["covariances"] = inverses(precisions, "precisions_init")
        return given

    def _completed(self, prepared: Prepared, settings: Settings, given: dict[str, Any]) -> Mixture:
        if len(given) == 3:
            return Mixture(**given)
        unmoved = replace(settings, start=KINDS[self.kind or "kmeans"], starts=1, stopping=Stopping(cap=0))
        start = finish(fit_mixture(prepared.data, prepared.model(settings), unmoved.strategy)).mixture.plain
        if self.kind == "random":
            start = _from_random_responsibilities(start, prepared, np.random.default_rng(settings.seed))
        return replace(start, **given)


def _from_random_responsibilities(start: Mixture, prepared: Prepared, rng: np.random.Generator) -> Mixture:
    """Every component is then close to the whole table's mean and covariance."""
    data = prepared.data
    responsibilities = rng.random((start.k, data.rows))
    responsibilities *= data.row_counts / responsibilities.sum(0)
    sizes = responsibilities.sum(1)
    values = np.where(np.isnan(data.values), data.stats.centre[:, None], data.values)
    return replace(
        start,
        weights=sizes / sizes.sum(),
        means=responsibilities @ values.T / sizes[:, None],
        covariances=start.pooled().covariances.repeat(start.k, 0),
    )
