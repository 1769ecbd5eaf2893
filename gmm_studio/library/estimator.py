"""The engine, in scikit-learn's manner."""

import os
from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral, Real
from pathlib import Path
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from gmm_studio.arrays import Array
from gmm_studio.export.model import model_document, model_from, read_document
from gmm_studio.export.result import study_result
from gmm_studio.library.fitted import OF_THE_FIT, FittedMixture
from gmm_studio.library.inputs import Starts, any_table, as_a_guest, asked_of, names_in, numbers_as_table, plain_names
from gmm_studio.mixture import FAMILIES, Stopping
from gmm_studio.study.jobs.applying import SavedModel
from gmm_studio.study.jobs.fitting import fit_run, play
from gmm_studio.study.jobs.sweeps import check_k, sweep_models
from gmm_studio.study.preparation.prepared import Prepared, with_every_column
from gmm_studio.study.preparation.terms import ROLES
from gmm_studio.study.recipe.settings import NO_QUESTIONS, Questions, Settings, SweepPlan
from gmm_studio.study.runs.run import Run
from gmm_studio.study.study import Study
from gmm_studio.study.view import View
from gmm_studio.work import Work, finish

SHAPES = {name: code for code, family in FAMILIES.items() for name in (code, family.alias) if name}
WEIGHT = "\0weight"  # a name that no column has


class GaussianMixture(FittedMixture):
    """A Gaussian mixture, fitted by EM from the best of many starts. The manual's page on Python has the details.

    `n_components="find"` chooses the number of groups, the shape, tails, scales and a background, as Find does.
    """

    lower_bound_: float
    warnings_: dict[str, str]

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
        reg_covar: float = 0.0,
        init_params: str | None = None,
        weights_init: ArrayLike | None = None,
        means_init: ArrayLike | None = None,
        precisions_init: ArrayLike | None = None,
        warm_start: bool = False,
        verbose: int = 0,
        verbose_interval: int = 10,
        n_groups: int | None = None,
        roles: Mapping[str, str] | None = None,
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
        self.reg_covar = reg_covar
        self.init_params = init_params
        self.weights_init = weights_init
        self.means_init = means_init
        self.precisions_init = precisions_init
        self.warm_start = warm_start
        self.verbose = verbose
        self.verbose_interval = verbose_interval
        self.n_groups = n_groups
        self.roles = roles

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """X is (N, D), with NaN for empty cells. Whole weights are counts; of others, only the ratios matter."""
        self._check_parameters()
        before = vars(self).get("lower_bound_") if self.warm_start else None
        with as_a_guest():
            prepared, questions = self._prepared(X, sample_weight)
            work = self._found(prepared) if self.n_components == "find" else self._fitted(prepared)
            run = finish(work, self._report)
            inputs = [column.name for column in prepared.table.columns if column.name != WEIGHT]
            self._take(run, inputs, bool(self.roles or names_in(X)), questions)
        if before is not None and abs(self.lower_bound_ - before) * prepared.data.total < self.tol:
            self.converged_ = True  # a fit of an iteration or two cannot tell that by itself
            self.warnings_.pop("not_converged", None)
        if self.verbose:
            print(f"{run.outcome} The mean log-likelihood is {self.lower_bound_:.5f}.")
        if "collapsed" in self.warnings_:
            self._warn(self.warnings_["collapsed"])
        if "not_converged" in self.warnings_ and self.max_iter:
            self._warn(f"EM did not converge. {self.warnings_['not_converged']}", of_convergence=True)
        return self

    def fit_predict(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Array:
        return self.fit(X, sample_weight=sample_weight).predict(X)

    def _check_parameters(self) -> None:
        least = {"n_components": 1, "max_components": 1, "max_iter": 0, "verbose": 0, "verbose_interval": 1}
        least |= {name: 1 for name in ("n_init", "n_groups") if getattr(self, name) is not None}
        for name, lowest in least.items():
            value = getattr(self, name)
            if not (isinstance(value, Integral) and int(value) >= lowest) and (name, value) != ("n_components", "find"):
                raise ValueError(f"{name} cannot be {value!r}.")
        for name in ("tol", "reg_covar"):
            if not (isinstance(value := getattr(self, name), Real) and 0 <= float(value) < np.inf):
                raise ValueError(f"{name} must be 0 or more.")
        self._code()
        if self.n_components == "find" and (self._starts or self.warm_start or self.reg_covar):
            raise ValueError('n_components="find" chooses its own starts, and takes no reg_covar.')
        if self.n_groups and self.n_components != "find":
            raise ValueError('n_groups needs n_components="find".')

    def _code(self) -> str:
        if self.covariance_type not in SHAPES:
            raise ValueError(f"covariance_type must be one of: {', '.join(sorted(SHAPES))}.")
        return SHAPES[self.covariance_type]

    @property
    def _starts(self) -> Starts:
        return Starts(self.init_params, self.weights_init, self.means_init, self.precisions_init, self.covariance_type)

    def _settings(self) -> Settings:
        return Settings(
            k=1 if self.n_components == "find" else int(self.n_components),
            covariance=self._code(),
            starts=self.n_init,
            seed=self._seed(),
            stopping=Stopping(tolerance=self.tol, cap=self.max_iter),
            heavy_tails=self.heavy_tails,
            background=self.background,
        )

    def _prepared(self, X: ArrayLike, sample_weight: ArrayLike | None) -> tuple[Prepared, Questions]:
        weights = {} if sample_weight is None else {WEIGHT: sample_weight}
        table = any_table(X, weights).as_written() if self.roles else numbers_as_table(X, weights)
        choice, questions = asked_of(table, {**(self.roles or {}), **dict.fromkeys(weights, "ignore")})
        if weights:
            are_counts = not (table.numbers(WEIGHT) % 1).any()
            choice = replace(choice, counts=WEIGHT) if are_counts else replace(choice, weights=WEIGHT)
        if self.reg_covar and choice.errors:
            raise ValueError("reg_covar cannot go with known errors, which keep a component from collapsing.")
        prepared = finish(with_every_column(table, choice, may_be_constant=self.reg_covar > 0))
        stats = replace(prepared.data.stats, ridge=float(self.reg_covar))
        return replace(prepared, data=replace(prepared.data, stats=stats)), questions

    def _fitted(self, prepared: Prepared) -> Work[Run]:
        settings = self._settings()
        check_k(prepared, settings.k)
        if self.warm_start and self.__sklearn_is_fitted__():
            saved = self._model()
            if (start := saved.grouped.mixture).k != settings.k or any(saved.transforms):
                raise ValueError("warm_start needs a last fit with this n_components, and with no scales.")
        elif self._starts:
            start = self._starts.best(prepared, settings)
        else:
            return fit_run(prepared, settings)
        return fit_run(prepared, replace(settings, start="given", given=start))

    def _found(self, prepared: Prepared) -> Work[Run]:
        sweep = yield from sweep_models(prepared, self._settings(), SweepPlan(highest=self.max_components))
        if not self.n_groups:
            return (yield from play(sweep))
        return (yield from play(sweep, sweep.grouping_into(self.n_groups)))

    def _report(self, item: object) -> None:
        if self.verbose and isinstance(item, Run) and item.steps.last.iteration % self.verbose_interval == 0:
            score = item.fit.log_likelihood_original / item.prepared.data.total
            print(f"Iteration {item.steps.last.iteration}" + f": {score:.5f}" * (self.verbose > 1))

    def _take(self, run: Run, inputs: list[str], are_named: bool, questions: Questions = NO_QUESTIONS) -> None:
        """`inputs` are the columns that X will have."""
        prepared = run.prepared
        self._adopt(
            model_document(run), inputs, are_named, "full" if self.n_components == "find" else self.covariance_type
        )
        self.converged_ = run.fit.converged
        self.n_iter_ = run.steps.last.iteration
        scores = [(step.log_likelihood + prepared.data.log_jacobian) / prepared.data.total for step in run.steps]
        self.lower_bound_ = scores[-1]
        self.lower_bounds_ = scores[1:]
        self.warnings_ = {notice.code: str(notice.message) for notice in run.warnings()}
        study = Study(prepared.table, prepared.choice, run.settings, questions=questions).with_run(run)
        self.result_ = study_result(study, View().certainty)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        with as_a_guest():
            document = read_document(Path(path))
            loaded = cls._like(model_from(document, Path(path).name))
        record = document.pop("fit", None)
        are_named = document["columns"] != plain_names(len(document["columns"])) or not document["columns"]
        loaded._adopt(document, None, are_named, "full")
        if isinstance(record, dict):
            vars(loaded).update({name: record[name[:-1]] for name in OF_THE_FIT if name[:-1] in record})
        return loaded

    @classmethod
    def _like(cls, saved: SavedModel) -> Self:
        mixture = saved.grouped.mixture
        choice = saved.choice
        roles = {source: f"{choice.errors_are} of {name}" for name, source in choice.errors}
        roles |= dict.fromkeys(choice.adjust, "regress" if choice.own_slopes else "adjust")
        roles |= {name: ROLES[key].word for key, name in choice.roles}
        return cls(
            mixture.k,
            covariance_type=saved.family.code if saved.family.code in SHAPES else "full",
            heavy_tails=mixture.tails is not None,
            background=mixture.background is not None,
            roles=roles or None,
        )
