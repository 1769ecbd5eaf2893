"""The engine, in scikit-learn's manner."""

import os
import warnings
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from gmm_studio.arrays import Array
from gmm_studio.data.table import numbers_table
from gmm_studio.export.model import model_document, model_from, read_document, write_document
from gmm_studio.library.conventions import Estimator
from gmm_studio.library.inputs import as_a_guest, names_in, numbers_in, plain_names, weights_in
from gmm_studio.mixture import FAMILIES, Model, Scale, Stopping, criteria_of, draw, normalised, row_blocks
from gmm_studio.study.jobs.applying import SavedModel
from gmm_studio.study.jobs.fitting import fit_run, play_first
from gmm_studio.study.jobs.sweeps import sweep_models
from gmm_studio.study.preparation.prepared import with_every_column
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.settings import Settings, SweepPlan
from gmm_studio.study.runs.run import Run
from gmm_studio.work import finish

SHAPES = {name: code for code, family in FAMILIES.items() for name in (code, family.alias) if name}
ALARMING = {"collapsed", "not_converged"}  # these are Python warnings too
WEIGHT = "\0weight"  # a name that no column has


class GaussianMixture(Estimator):
    """A Gaussian mixture, fitted by EM from the best of many starts. The manual's page on Python has the details.

    `n_components="find"` chooses the number of groups, the shape, tails, scales and a background, as Find does.
    """

    def __init__(
        self,
        n_components: int | Literal["find"] = 1,
        *,
        covariance_type: str = "full",
        heavy_tails: bool = False,
        background: bool = False,
        max_components: int = 9,
        n_init: int | None = None,
        tol: float = 1e-5,
        max_iter: int = 10_000,
        random_state: int | np.random.RandomState | np.random.Generator | None = None,
    ) -> None:
        self.n_components = n_components
        self.covariance_type = covariance_type
        self.heavy_tails = heavy_tails
        self.background = background
        self.max_components = max_components
        self.n_init = n_init
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """X is (N, D), with NaN for empty cells. Whole weights are counts; of others, only the ratios matter."""
        settings = self._settings()
        values = numbers_in(X)
        names = names_in(X)
        if len(values) < 2:
            raise ValueError("At least two rows are needed, and there is 1 sample.")
        if names and len(set(names)) < len(names):
            raise ValueError("Two columns have the same name.")
        columns = dict(zip(names or plain_names(values.shape[1]), values.T))
        choice = Choice(tuple(columns))
        if sample_weight is not None:
            columns[WEIGHT] = weights_in(sample_weight, len(values))
            choice = replace(choice, weights=WEIGHT) if (columns[WEIGHT] % 1).any() else replace(choice, counts=WEIGHT)
        with as_a_guest():
            prepared = finish(with_every_column(numbers_table("X", columns), choice))
            if self.n_components == "find":
                sweep = finish(sweep_models(prepared, settings, SweepPlan(highest=self.max_components)))
                run = finish(play_first(sweep))
            else:
                run = finish(fit_run(prepared, settings))
        self._take(run, list(choice.columns), names is not None)
        for code in ALARMING & self.warnings_.keys():
            warnings.warn(self.warnings_[code], stacklevel=2)
        return self

    def _seed(self) -> int:
        state = self.random_state
        if isinstance(state, np.random.RandomState | np.random.Generator):
            return int.from_bytes(state.bytes(3))
        return int(state or 0)

    def _settings(self) -> Settings:
        k = 1 if self.n_components == "find" else self.n_components
        wholes = {"n_components": k, "max_components": self.max_components, "n_init": self.n_init or 1}
        for name, value in (wholes | {"max_iter": self.max_iter + 1}).items():
            if not isinstance(value, Integral) or int(value) < 1:
                raise ValueError(f"{name} cannot be {getattr(self, name)!r}.")
        if self.covariance_type not in SHAPES:
            raise ValueError(f"covariance_type must be one of: {', '.join(sorted(SHAPES))}.")
        if not self.tol >= 0:
            raise ValueError("tol must be 0 or more.")
        return Settings(
            k=int(k),
            covariance=SHAPES[self.covariance_type],
            starts=self.n_init,
            seed=self._seed(),
            stopping=Stopping(tolerance=self.tol, cap=self.max_iter),
            heavy_tails=self.heavy_tails,
            background=self.background,
        )

    def _take(self, run: Run, inputs: list[str], are_named: bool) -> None:
        """`inputs` are the columns that X will have."""
        self._adopt(model_document(run), inputs, are_named)
        self._free_parameters = run.fit.free_parameters
        self.converged_ = run.fit.converged
        self.n_iter_ = run.steps.last.iteration
        self.lower_bound_ = run.fit.log_likelihood_original / run.prepared.data.total
        self.warnings_ = {notice.code: str(notice.message) for notice in run.warnings}

    def _adopt(self, document: dict[str, Any], inputs: list[str] | None, are_named: bool) -> None:
        self._document = document
        self._saved = saved = model_from(document, "The model")
        self._inputs = inputs or list(saved.columns)
        mixture = saved.grouped.mixture
        model = Model(mixture.k, saved.family, mixture.tails is not None, mixture.background is not None)
        fitted_scales = sum(one.kind not in (Scale.NONE, Scale.LOG) for one in saved.transforms)
        self._free_parameters = model.free_parameters(mixture.d) + fitted_scales
        self.n_features_in_ = len(self._inputs)
        vars(self).pop("feature_names_in_", None)
        if are_named:
            self.feature_names_in_ = np.array(self._inputs, object)
        self.weights_ = mixture.weights
        self.means_ = mixture.means
        self.covariances_ = self._compact(mixture.covariances)
        self.precisions_ = self._compact(np.linalg.inv(mixture.covariances))
        self.groups_ = [list(components) for components in saved.grouped.partition]
        self.scales_ = [transform.kind.value for transform in saved.transforms]

    def _compact(self, matrices: Array) -> Array:
        """(K, D, D), in the shape that scikit-learn has for the `covariance_type`."""
        diagonals = matrices.diagonal(axis1=1, axis2=2)
        shapes = {"tied": matrices[0], "diag": diagonals, "spherical": diagonals[:, 0]}
        return matrices if self.n_components == "find" else shapes.get(self.covariance_type, matrices)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_saved")

    def _model(self) -> SavedModel:
        if not self.__sklearn_is_fitted__():
            raise self._not_fitted()
        return self._saved

    def _recorded(self, X: Any) -> Array:
        """The model's columns (D, N): by name if both sides have names, and otherwise by place."""
        columns = list(self._model().columns)
        if (names := names_in(X)) and hasattr(self, "feature_names_in_"):
            if missing := [name for name in columns if name not in names]:
                raise ValueError(f"X lacks columns that the model needs: {', '.join(missing)}.")
            return numbers_in(X[columns]).T
        values = numbers_in(X)
        if values.shape[1] != self.n_features_in_:
            expected = f"GaussianMixture is expecting {self.n_features_in_} features as input"
            raise ValueError(f"X has {values.shape[1]} features, but {expected}.")
        return values.T[[self._inputs.index(name) for name in columns]]

    def _posterior(self, X: ArrayLike) -> tuple[Array, Array]:
        """Probabilities (N, C) and log densities (N). An empty row has the overall shares, and a density of 1."""
        saved = self._model()
        if saved.rules or saved.by:
            raise ValueError("This model has special values or a split. Label rows with `gmm-studio apply`.")
        recorded = self._recorded(X)
        for name, transform, values in zip(saved.columns, saved.transforms, recorded):
            if transform.needs_positive and (values <= 0).any():
                raise ValueError(f"The model's scale for {name} needs values above 0.")
        probabilities = np.tile(saved.grouped.shares, (recorded.shape[1], 1))
        log_densities = np.zeros(recorded.shape[1])
        rows = np.flatnonzero(~np.isnan(recorded).all(0))
        with as_a_guest():
            for block in row_blocks(saved.grouped.mixture, len(rows)):
                part = recorded[:, rows[block]]
                scaled = np.stack([one.forward(column) for one, column in zip(saved.transforms, part)])
                shares, densities = normalised(saved.grouped.log_densities(scaled))
                slopes = [one.log_slope(column) for one, column in zip(saved.transforms, part) if one]
                probabilities[rows[block]] = shares.T
                log_densities[rows[block]] = densities + np.nansum(slopes, 0)
        return probabilities, log_densities

    def predict_proba(self, X: ArrayLike) -> Array:
        """(N, G), with one more column for a background."""
        return self._posterior(X)[0]

    def predict(self, X: ArrayLike) -> Array:
        """(N): each row's group from 0, or −1 for the background."""
        winners = self.predict_proba(X).argmax(1)
        return np.where(winners == len(self.groups_), -1, winners)

    def fit_predict(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Array:
        return self.fit(X, sample_weight=sample_weight).predict(X)

    def score_samples(self, X: ArrayLike) -> Array:
        """(N): the log density of each row, as it was recorded."""
        return self._posterior(X)[1]

    def score(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> float:
        scores = self.score_samples(X)
        weights = None if sample_weight is None else weights_in(sample_weight, len(scores))
        return float(np.average(scores, weights=weights))

    def bic(self, X: ArrayLike) -> float:
        scores = self.score_samples(X)
        rows = int((~np.isnan(self._recorded(X)).all(0)).sum())
        return criteria_of(float(scores.sum()), self._free_parameters, rows, 0).bic

    def aic(self, X: ArrayLike) -> float:
        scores = self.score_samples(X)
        return criteria_of(float(scores.sum()), self._free_parameters, len(scores), 0).aic

    def sample(self, n_samples: int = 1) -> tuple[Array, Array]:
        """Rows (N, D) in the recorded units, and the group that each came from."""
        saved = self._model()
        mixture = saved.grouped.mixture
        rng = np.random.default_rng(None if self.random_state is None else self._seed())
        values, components, *_ = draw(mixture, n_samples, rng)
        groups = np.array([*map(saved.grouped.group_of, range(mixture.k)), -1])
        return np.column_stack([one.inverse(column) for one, column in zip(saved.transforms, values)]), groups[
            components
        ]

    def save(self, path: str | os.PathLike[str]) -> None:
        """As the model file (.json) that the window and `gmm-studio apply` read."""
        self._model()
        with as_a_guest():
            finish(write_document(self._document, Path(path)))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        with as_a_guest():
            document = read_document(Path(path))
            loaded = cls._like(model_from(document, Path(path).name))
            loaded._adopt(document, None, document["columns"] != plain_names(len(document["columns"])))
        return loaded

    @classmethod
    def _like(cls, saved: SavedModel) -> Self:
        mixture = saved.grouped.mixture
        return cls(
            mixture.k,
            covariance_type=saved.family.code if saved.family.code in SHAPES else "full",
            heavy_tails=mixture.tails is not None,
            background=mixture.background is not None,
        )
