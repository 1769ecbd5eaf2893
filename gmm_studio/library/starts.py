"""scikit-learn's ways to start EM."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gmm_studio.library.matrices import expanded, inverses, shaped
from gmm_studio.mixture import Mixture, Stopping, fit_mixture
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.recipe.settings import Settings
from gmm_studio.work import finish

KINDS = {"kmeans": "kmeans", "k-means++": "kmeans++", "random_from_data": "random", "random": "random"}


@dataclass(frozen=True)
class Starts:
    """The estimator's arguments that bear on the start. What is not given comes from `kind`."""

    kind: str | None
    weights: Any
    means: Any
    precisions: Any
    covariance_type: str

    def __bool__(self) -> bool:
        return any(one is not None for one in (self.kind, self.weights, self.means, self.precisions))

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
