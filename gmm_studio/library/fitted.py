"""What the estimator can do once it has parameters, whether they were fitted, loaded or assigned."""

import inspect
import os
import sys
import warnings
from collections.abc import Iterator
from itertools import chain
from numbers import Integral
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gmm_studio.arrays import Array
from gmm_studio.export.model import model_from, write_document
from gmm_studio.library.inputs import (
    any_table,
    as_a_guest,
    covariances_from,
    fitted_matrices,
    names_in,
    numbers_in,
    plain_names,
    shaped,
    weights_in,
)
from gmm_studio.mixture import Criteria, Model, Scale, added_to, draw
from gmm_studio.study.jobs.applying import SavedModel, prepared_for
from gmm_studio.work import finish

MATRICES = "covariances_", "precisions_", "precisions_cholesky_"
OF_THE_FIT = "converged_", "n_iter_", "lower_bound_", "lower_bounds_", "warnings_"  # `save` keeps these too


class Estimator:
    """A subclass keeps each argument of its `__init__`, unchanged, under the same name."""

    @classmethod
    def _defaults(cls) -> dict[str, Any]:
        return {name: parameter.default for name, parameter in inspect.signature(cls).parameters.items()}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._defaults()}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self._defaults().keys():
            raise ValueError(f"Invalid parameter {min(unknown)!r}. The parameters are: {', '.join(self._defaults())}.")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        defaults = self._defaults()
        changed = [
            f"{name}={value!r}" for name, value in self.get_params().items() if repr(value) != repr(defaults[name])
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags

        return Tags("density_estimator", TargetTags(required=False), input_tags=InputTags(allow_nan=True))

    def _check_fitted(self) -> None:
        """With scikit-learn's own error where that is in use. It is a ValueError too."""
        if self.__sklearn_is_fitted__():
            return
        if validation := sys.modules.get("sklearn.utils.validation"):
            validation.check_is_fitted(self)
        raise ValueError(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def __sklearn_is_fitted__(self) -> bool:
        raise NotImplementedError

    def _check_names(self, names: list[str], needed: list[str], must_be_in_order: bool) -> None:
        """In scikit-learn's words, which its checks look for. Columns beyond those that were fitted are allowed."""
        fitted = list(vars(self)["feature_names_in_"])
        if missing := sorted({*needed} - {*names}):
            lists = {"unseen at fit time": sorted({*names} - {*fitted}), "seen at fit time, yet now missing": missing}
            lines = [[f"Feature names {kind}:", *(f"- {name}" for name in own)] for kind, own in lists.items() if own]
            cause = "\n".join(chain(*lines))
        elif must_be_in_order and names != fitted and sorted(names) == sorted(fitted):
            cause = "Feature names must be in the same order as they were in fit."
        else:
            return
        raise ValueError(f"The feature names should match those that were passed during fit.\n{cause}\n")

    def _warn(self, text: str, of_convergence: bool = False) -> None:
        """Scripts filter scikit-learn's own kind, which is a UserWarning too."""
        theirs = getattr(sys.modules.get("sklearn.exceptions"), "ConvergenceWarning", UserWarning)
        warnings.warn(text, theirs if of_convergence else UserWarning, stacklevel=3)


class FittedMixture(Estimator):
    """It holds a model file's content, and follows any change to the attributes that show it."""

    covariance_type: str
    random_state: int | np.random.RandomState | np.random.Generator | None
    weights_: Array
    means_: Array

    def _seed(self) -> int:
        state = self.random_state
        if isinstance(state, np.random.RandomState | np.random.Generator):
            return int.from_bytes(state.bytes(3))
        return int(state or 0)

    def _adopt(self, document: dict[str, Any], inputs: list[str] | None, are_named: bool, kind: str) -> None:
        """`inputs` are the columns that X will have, and `kind` gives the matrices' shapes."""
        with as_a_guest():
            self._saved = saved = model_from(document, "The model")
        self._document = document
        self._kind = kind
        self._inputs = inputs or saved.choice.named
        self.n_features_in_ = len(self._inputs)
        vars(self).pop("feature_names_in_", None)
        if are_named:
            self.feature_names_in_ = np.array(self._inputs, object)
        mixture = saved.grouped.mixture
        self._shown = {"weights_": mixture.weights, "means_": mixture.means} | fitted_matrices(
            mixture.covariances, kind
        )
        vars(self).update({name: array.copy() for name, array in self._shown.items()})
        self.groups_ = [list(components) for components in saved.grouped.partition]
        self.scales_ = [transform.kind.value for transform in saved.transforms]

    def __getattr__(self, name: str) -> Any:
        if name in (*OF_THE_FIT, "result_") and "_saved" in vars(self):
            raise AttributeError(f"This model was not fitted here, and nothing recorded its {name}.")
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def __sklearn_is_fitted__(self) -> bool:
        own = vars(self)
        return "weights_" in own and "means_" in own and any(name in own for name in MATRICES)

    def _model(self) -> SavedModel:
        self._check_fitted()
        own = vars(self)
        shown = own.get("_shown", {})
        names = (name for name in ("weights_", "means_", *MATRICES) if name in own)
        if changed := [name for name in names if not np.array_equal(own[name], shown.get(name))]:
            self._follow(changed)
        return self._saved

    def _follow(self, changed: list[str]) -> None:
        """Takes up the attributes that have been assigned, or changed in place."""
        own = vars(self)
        k, d = self._shown["means_"].shape if "_saved" in own else np.atleast_2d(self.means_).shape
        kind = own.get("_kind", self.covariance_type)
        names = [str(number + 1) for number in range(k)]
        document = own.get("_document") or {
            "format": 1,
            "columns": plain_names(d),
            "transforms": ["none"] * d,
            "covariance": self._code(),
            "names": names,
        }
        document = document | {
            "weights": shaped(self.weights_, (k,), "weights_").tolist(),
            "means": shaped(self.means_, (k, d), "means_").tolist(),
        }
        if abs(sum(document["weights"]) + (document.get("background") or 0) - 1) > 0.01:
            raise ValueError("weights_, with any background's, must add up to 1.")
        if assigned := {name: own[name] for name in changed if name in MATRICES}:
            document["covariances"] = covariances_from(assigned, kind, k, d).tolist()
        self._adopt(document, own.get("_inputs"), "feature_names_in_" in own, kind)

    def _code(self) -> str:
        """Of the covariance family."""
        raise NotImplementedError

    def _n_parameters(self) -> int:
        saved = self._model()
        mixture = saved.grouped.mixture
        model = Model(
            mixture.k,
            saved.family,
            heavy_tails=mixture.tails is not None,
            background=mixture.background is not None,
            adjusters=0 if mixture.slopes is None else mixture.slopes.shape[-1],
            own_slopes=saved.own_slopes,
            added=tuple(added_to(mixture)),
        )
        fitted_scales = sum(transform.kind not in (Scale.NONE, Scale.LOG) for transform in saved.transforms)
        return model.free_parameters(mixture.d) + fitted_scales

    def _recorded(self, X: Any) -> Array:
        """The model's columns (D, N): by name if both sides have names, and otherwise by place."""
        columns = list(self._saved.columns)
        if (names := names_in(X)) and hasattr(self, "feature_names_in_"):
            self._check_names(names, columns, must_be_in_order="result_" in vars(self))
            return numbers_in(X[columns]).T
        values = numbers_in(X)
        if values.shape[1] != self.n_features_in_:
            expected = f"GaussianMixture is expecting {self.n_features_in_} features as input"
            raise ValueError(f"X has {values.shape[1]} features, but {expected}.")
        return values.T[[self._inputs.index(name) for name in columns]]

    def _posterior(self, X: ArrayLike) -> tuple[Array, Array, Array]:
        """Probabilities (N, C), log densities (N), and the rows that have anything to go by.

        The others have the overall shares, and a density of 1.
        """
        saved = self._model()
        if saved.rules or saved.by:
            raise ValueError("This model has special values or a split. Label rows with `gmm-studio apply`.")
        with as_a_guest():
            count, rows, parts = _with_roles(saved, X) if _has_roles(saved) else _plainly(saved, self._recorded(X))
            probabilities = np.tile(saved.grouped.shares, (count, 1))
            log_densities = np.zeros(count)
            for block, responsibilities, densities in parts:
                probabilities[rows[block]] = responsibilities.T
                log_densities[rows[block]] = densities
        return probabilities, log_densities, rows

    def predict_proba(self, X: ArrayLike) -> Array:
        """(N, G), with one more column for a background."""
        return self._posterior(X)[0]

    def predict(self, X: ArrayLike) -> Array:
        """(N): each row's group from 0, or −1 for the background."""
        winners = self.predict_proba(X).argmax(1)
        return np.where(winners == len(self.groups_), -1, winners)

    def score_samples(self, X: ArrayLike) -> Array:
        """(N): the log density of each row, as it was recorded."""
        return self._posterior(X)[1]

    def score(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> float:
        """The mean log density of the rows that have anything to go by."""
        _, scores, rows = self._posterior(X)
        weights = None if sample_weight is None else weights_in(sample_weight, len(scores))[rows]
        return float(np.average(scores[rows], weights=weights)) if len(rows) else np.nan

    def bic(self, X: ArrayLike) -> float:
        _, scores, rows = self._posterior(X)
        return Criteria.of(float(scores.sum()), self._n_parameters(), len(rows)).bic

    def aic(self, X: ArrayLike) -> float:
        _, scores, rows = self._posterior(X)
        return Criteria.of(float(scores.sum()), self._n_parameters(), len(rows)).aic

    def sample(self, n_samples: int = 1) -> tuple[Array, Array]:
        """Rows (N, D) in the recorded units, and the group that each came from."""
        saved = self._model()
        if not isinstance(n_samples, Integral) or n_samples < 1:
            raise ValueError(f"Invalid value for 'n_samples': {n_samples!r}. It must be a whole number, 1 or more.")
        if _has_roles(saved):
            raise ValueError("Rows cannot be drawn from a model with errors, adjusters or categories.")
        mixture = saved.grouped.mixture
        rng = np.random.default_rng(None if self.random_state is None else self._seed())
        values, components, *_ = draw(mixture, n_samples, rng)
        groups = np.array([*map(saved.grouped.group_of, range(mixture.k)), -1])
        recorded = [transform.inverse(column) for transform, column in zip(saved.transforms, values)]
        return np.column_stack(recorded), groups[components]

    def save(self, path: str | os.PathLike[str]) -> None:
        """As the model file (.json) that the window and `gmm-studio apply` read."""
        self._model()
        record = {name.rstrip("_"): vars(self)[name] for name in OF_THE_FIT if name in vars(self)}
        with as_a_guest():
            finish(write_document(self._document | {"fit": record}, Path(path)))


Parts = Iterator[tuple[slice, Array, Array]]  # a block of the rows, its responsibilities and its log densities


def _has_roles(saved: SavedModel) -> bool:
    return bool(saved.errors or saved.design.adjusters or saved.design.questions)


def _log_jacobians(saved: SavedModel, recorded: Array) -> Any:
    return np.nansum(
        [transform.log_slope(column) for transform, column in zip(saved.transforms, recorded) if transform], 0
    )


def _plainly(saved: SavedModel, recorded: Array) -> tuple[int, Array, Parts]:
    for name, transform, values in zip(saved.columns, saved.transforms, recorded):
        if transform.needs_positive and (values <= 0).any():
            raise ValueError(f"The model's scale for {name} needs values above 0.")
    rows = np.flatnonzero(~np.isnan(recorded).all(0))

    def parts() -> Parts:
        for block in saved.grouped.mixture.row_blocks(len(rows)):
            part = recorded[:, rows[block]]
            scaled = np.stack([transform.forward(column) for transform, column in zip(saved.transforms, part)])
            responsibilities, densities = saved.grouped.posterior_at(scaled)
            yield block, responsibilities, densities + _log_jacobians(saved, part)

    return recorded.shape[1], rows, parts()


def _with_roles(saved: SavedModel, frame: Any) -> tuple[int, Array, Parts]:
    table = any_table(frame)
    prepared = finish(prepared_for(saved, table, saved.choice))

    def parts() -> Parts:
        for block in saved.grouped.mixture.row_blocks(prepared.data.rows):
            part = prepared.data.take(block)
            responsibilities, densities = saved.grouped.posterior(part)
            yield block, responsibilities, densities + _log_jacobians(saved, part.recorded)

    return table.rows, prepared.rows, parts()
