"""The figures that are reported of a fit, and their intervals."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from gmm_studio.arrays import Array, Link
from gmm_studio.mixture.analysis.cutoffs import Cutoff
from gmm_studio.mixture.fit import Fit
from gmm_studio.mixture.grouped import GroupedMixture, Partition
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.transforms import Transform

FEW_ROWS = 15  # in simulations, the intervals of a smaller group covered too seldom, but for its share
OF_SHARES = "weights", "shares", "level_weights", "level_shares"
LINKS = dict.fromkeys((*OF_SHARES, "rates"), Link.LOGIT) | dict.fromkeys(("spreads", "tails"), Link.LOG)

Figures = dict[str, Array]  # by the fields of Intervals, and by the key of each CellTerm


@dataclass(frozen=True, eq=False)
class Intervals:
    """95% intervals, on the fit's own scale. The last axis of each array is low, high. NaN is no interval."""

    LEVELS: ClassVar[Array] = np.array([0.025, 0.5, 0.975])  # of the quantiles that sum up a group

    weights: Array  # (K, 2)
    means: Array  # (K, D, 2)
    spreads: Array  # (K, D, 2)
    cutoffs: Array  # (cut-offs, 2); NaN for one that never recurred
    cutoffs_found: Array  # in how many resamples each cut-off existed
    resamples: int  # 0 if they are from the observed information
    failed: int
    partition: Partition  # the groups that the cut-offs and the next two are of
    shares: Array | None = None  # (C, 2); this and the next are None in a project of format 1
    quantiles: Array | None = None  # (G, D, LEVELS, 2)
    tails: Array | None = None  # (2)
    scales: Array | None = None  # (fitted scales, 2)
    level_weights: Array | None = None  # (L, K, 2); this and the next are there only with a split
    level_shares: Array | None = None  # (L, C, 2)
    whole_shares: Array | None = None  # (C + A, 2): of all the rows, where A groups of them are set apart
    slopes: Array | None = None  # (G, D, P, 2)
    rates: Array | None = None  # (cut-offs, 2, 2): of the sensitivity and the specificity
    terms: dict[str, Array] = field(default_factory=dict)  # (G, F, 2), by the key of each CellTerm

    @property
    def weights_use_all(self) -> bool:
        """Format 1 left the failed resamples out of the weights too."""
        return self.shares is not None


class Estimates:
    """Reads the same figures off a fit and off any mixture near it."""

    def __init__(self, fit: Fit, partition: Partition) -> None:
        self.fit = fit
        self.partition = partition
        self.grouped = GroupedMixture(fit.mixture, partition)
        self.cutoffs = Cutoff.within(self.grouped, fit.data)
        self.links = LINKS | {term.key: term.link for term in fit.data.roles.cells}

    def of_shares(self, mixture: Mixture) -> Figures:
        grouped = GroupedMixture(mixture, self.partition)
        found = {"weights": mixture.weights, "shares": grouped.shares}
        if (levels := self.fit.model.levels) > 1:
            found["level_weights"] = mixture.priors[:levels, : mixture.k]
            found["level_shares"] = grouped.stratum_shares[:levels]
        return found

    def of_groups(self, mixture: Mixture, transforms: tuple[Transform, ...]) -> Figures:
        """The mixture is on these scales, and the figures on the fit's."""
        data = self.fit.data
        grouped = GroupedMixture(mixture, self.partition)
        moved = mixture.on_scales(transforms, data.transforms)
        quantiles = [
            _moved(grouped.quantiles(column, Intervals.LEVELS), transforms[column], data.transforms[column])
            for column in range(data.d)
        ]
        cutoffs = self._cutoffs(grouped, transforms, data)
        found = {
            "means": moved.means,
            "spreads": moved.spreads,
            "quantiles": np.reshape(quantiles, (data.d, grouped.count, len(Intervals.LEVELS))).swapaxes(0, 1),
            "cutoffs": cutoffs[:, 0],
            "rates": cutoffs[:, 1:],
        }
        if mixture.tails is not None:
            found["tails"] = np.array(mixture.tails)
        if scales := self.fit.model.scales:
            found["scales"] = np.array([transforms[column].parameter for column in scales])
        if data.roles:
            summary = replace(grouped, mixture=moved).summary
            found |= {term.key: summary[term][: summary.k] for term in data.roles.cells}
            found |= {} if summary.slopes is None else {"slopes": summary.slopes}
        return found

    def _cutoffs(self, grouped: GroupedMixture, transforms: tuple[Transform, ...], data: Observations) -> Array:
        """(cut-offs, 3): the place of each of the fit's, its sensitivity and its specificity; NaN if it has gone."""
        found = np.full((len(self.cutoffs), 3), np.nan)
        if not self.cutoffs:
            return found
        low, high = _moved(data.limits[:, 0], data.transforms[0], transforms[0])
        others = Cutoff.between(grouped, 2 * low - high, 2 * high - low)  # they may have moved out of the data's range
        for figures, own in zip(found, self.cutoffs):
            place = _moved(own.value, data.transforms[0], transforms[0])
            if same := [other for other in others if (other.below, other.above) == (own.below, own.above)]:
                nearest = same[np.argmin([abs(other.value - place) for other in same])]
                figures[0] = _moved(nearest.value, transforms[0], data.transforms[0])
                if costs := nearest.costs(place):  # of the cut-off that is reported
                    figures[1:] = costs.sensitivity, costs.specificity
        return found

    @property
    def is_small(self) -> Array:
        """(G)."""
        return self.grouped.shares[: self.grouped.count] * self.fit.data.stats.whole < FEW_ROWS

    def without_small_groups(self, figures: Figures) -> Figures:
        """With NaN for all that is of such a group, but its share."""
        by_component = self.is_small[[*map(self.grouped.group_of, range(self.fit.model.k))]]
        by_cutoff = [self.is_small[[cut.below, cut.above]].any() for cut in self.cutoffs]
        masks: dict[str, Any] = dict.fromkeys((*OF_SHARES, "tails", "scales"), False)
        masks |= dict.fromkeys(("means", "spreads"), by_component) | dict.fromkeys(("cutoffs", "rates"), by_cutoff)
        masks |= {} if self.fit.model.own_slopes else {"slopes": False}
        return {name: np.where(masks.get(name, self.is_small), np.nan, own.T).T for name, own in figures.items()}

    def as_intervals(self, limits: Figures, **counts: Any) -> Intervals:
        limits = self.without_small_groups(limits)
        terms = {term.key: limits.pop(term.key) for term in self.fit.data.roles.cells}
        return Intervals(**limits, **counts, partition=self.partition, terms=terms)  # type: ignore[arg-type]


def _moved(places: Any, old: Transform, new: Transform) -> Any:
    return places if old == new else new.forward(old.inverse(places))
