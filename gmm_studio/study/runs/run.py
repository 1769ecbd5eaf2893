"""A run: the fit, how it was found, its groups, and what has been worked out from it."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import Message, mark, tr
from gmm_studio.mixture import (
    Criteria,
    Cutoff,
    Ending,
    EqualShares,
    Family,
    Fit,
    FitCheck,
    GroupedMixture,
    Grouping,
    GroupTest,
    History,
    Information,
    Intervals,
    KMeans,
    KTest,
    Labels,
    Mixture,
    ModelRow,
    NewRows,
    Observations,
    Partition,
    Separation,
    adjusted,
)
from gmm_studio.stats.proportions import wilson_interval
from gmm_studio.study.decisions.listing import Decisions
from gmm_studio.study.diagnoses.analyses import few_resamples, kmeans_scales, subset
from gmm_studio.study.notice import NameOf, Notice
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.recipe.questions import NO_QUESTIONS, Questions
from gmm_studio.study.recipe.settings import Settings
from gmm_studio.study.runs.groups import GroupedFit, Groups, Joins, component_names, names_of, partition_of
from gmm_studio.study.runs.sweep import Sweep

ENDINGS = {
    Ending.LIKELIHOOD: mark("Converged at iteration {count}."),
    Ending.PARAMETERS: mark("The parameters converged at iteration {count}."),
    Ending.CAP: mark("Not converged: stopped at the limit of {count} iterations."),
    Ending.STOPPED: mark("Stopped by you at iteration {count}."),
}

NEARLY_ALL = 0.9

_estimates = lru_cache(maxsize=32)(Information.estimates)


@dataclass(frozen=True, eq=False)
class Origin:
    """How a fit was asked for. The record of its search is in the Fit."""

    settings: Settings
    sweep: Sweep | None = None
    picked: bool = False  # the user chose it over the one that the search or the sweep put first
    applied: str = ""  # the file of a saved model, which labels these rows and was not fitted to them
    member: str = ""  # "column" or "level", if it is the fit of one of those in a series
    grouping: Grouping | None = None  # the one of Find's that was played
    misfit: tuple[float, ...] = ()  # of the saved model to its own rows
    cutoff_limits: tuple[tuple[float, float, float], ...] = ()  # the saved model's cut-offs, each with its interval


@dataclass(frozen=True, eq=False)
class KMeansRun:
    """K-Means on the same rows, with as many clusters as there are groups, numbered to match them."""

    steps: tuple[KMeans, ...]
    labels: Array  # (N)
    same_start: bool

    def renumbered(self, order: Array) -> "KMeansRun":
        """With cluster `order[i]` in place i."""
        steps = tuple(replace(step, centres=step.centres[order]) for step in self.steps)
        return KMeansRun(steps, np.argsort(order).astype(np.int16)[self.labels], self.same_start)


@dataclass(frozen=True, eq=False)
class Analyses:
    """What has been worked out from a fit. Groups count in component order, so that no name or order changes it."""

    labels: Labels | None = None  # None until the run has finished
    notices: tuple[Notice, ...] = ()
    kmeans: KMeansRun | None = None
    intervals: Intervals | None = None  # the bootstrap's
    information: Information | None = None
    test: GroupTest | None = None
    check: FitCheck | None = None
    model_rows: tuple[ModelRow, ...] = ()  # of any of the sweep's models that a table has needed
    k_tests: tuple[KTest, ...] = ()
    equal_shares: EqualShares | None = None
    new_rows: NewRows | None = None  # of a saved model that was applied


@dataclass(frozen=True, eq=False)
class Run:
    """Its properties give the analyses in the groups' own order."""

    prepared: Prepared
    fit: Fit
    origin: Origin
    groups: Groups
    analyses: Analyses = Analyses()

    def analysed(self, **changes: Any) -> "Run":
        return replace(self, analyses=replace(self.analyses, **changes))

    @property
    def settings(self) -> Settings:
        return self.origin.settings

    @property
    def sweep(self) -> Sweep | None:
        return self.origin.sweep

    @property
    def steps(self) -> History:
        return self.fit.steps

    @property
    def mixture(self) -> Mixture:
        return self.fit.mixture

    @property
    def family(self) -> Family:
        return self.fit.model.family

    @property
    def finished(self) -> bool:
        return self.analyses.labels is not None

    @property
    def outcome(self) -> str:
        if self.origin.applied:
            return tr("Labelled with the saved model {name}. Nothing was fitted.", name=self.origin.applied)
        ending = self.fit.ending
        return tr(ENDINGS[ending], count=self.steps.last.iteration) if ending else tr("Fitting…")

    @property
    def names(self) -> list[str]:
        return names_of(self.groups)

    @property
    def class_names(self) -> list[str]:
        """The groups', then any background's, and then those of any groups set apart."""
        background = [tr("Background")] if self.fit.model.background else []
        return [*self.names, *background, *(group.name for group in self.prepared.apart)]

    @property
    def has_names(self) -> bool:
        return any(group.name for group in self.groups)

    @cached_property
    def grouped(self) -> GroupedMixture:
        return GroupedMixture(self.mixture, partition_of(self.groups))

    @property
    def grouped_fit(self) -> GroupedFit:
        return GroupedFit(self.prepared, self.mixture, self.groups)

    @cached_property
    def partition(self) -> Partition:
        """In component order."""
        return Partition.in_component_order(partition_of(self.groups))

    @cached_property
    def order(self) -> Array:
        """(G): each group's place in component order."""
        return np.array([self.partition.index(group.components) for group in self.groups])

    @cached_property
    def found_partition(self) -> Partition | None:
        """The groups of the grouping that was played, in that one's order, before the user joined or parted any."""
        if not (grouping := self.origin.grouping):
            return None
        mixture = self.mixture if self.fit.converged else self.fit.goal
        return Joins.of(grouping).partition_for(mixture, self.prepared.transforms)

    @property
    def first_partition(self) -> Partition:
        """As the program gave it."""
        return Partition.in_component_order(self.found_partition or Partition.one_each(self.mixture.k))

    @property
    def grouping(self) -> Grouping | None:
        """The one of Find's that this is, unless it has been joined otherwise or stopped short."""
        is_whole = self.fit.ending is not Ending.STOPPED and self.first_partition == self.partition
        return self.origin.grouping if is_whole else None

    @property
    def grouping_places(self) -> list[int]:
        """Each group's place in `grouping`."""
        assert self.found_partition
        return [self.found_partition.index(group.components) for group in self.groups]

    @property
    def group_stabilities(self) -> list[float] | None:
        stability = self.grouping.stability if self.grouping and len(self.groups) > 1 else None
        return [stability.of_groups[place] for place in self.grouping_places] if stability else None

    @property
    def separations(self) -> Array | None:
        """(D): the share of each column's variance that lies between the groups."""
        return Separation(self.grouped.summary).variance_between if len(self.groups) > 1 else None

    @property
    def is_reordered(self) -> bool:
        return self.partition != partition_of(self.groups)

    @property
    def published_components(self) -> list[int]:
        """The components as files number them. Unless some are joined, component i is then group i."""
        return list(range(self.mixture.k)) if self.grouped.has_joins else list(component_names(self.groups))

    @cached_property
    def labels(self) -> Labels:
        labels = self.analyses.labels
        assert labels is not None, "a run has labels once it has finished"
        if not self.is_reordered:
            return labels
        places = np.append(np.argsort(self.order), len(self.groups)).astype(np.int16)
        return replace(labels, winners=places[labels.winners], sums=labels.sums.in_order(self.classes_in_order))

    @property
    def classes_in_order(self) -> Array:
        """(C): each group's place in component order, and then the background's."""
        return np.append(self.order, len(self.groups))[: self.grouped.classes]

    @cached_property
    def kmeans(self) -> KMeansRun | None:
        kmeans = self.analyses.kmeans
        return kmeans.renumbered(self.order) if kmeans and self.is_reordered else kmeans

    @property
    def bootstrap(self) -> Intervals | None:
        """If they are of the groups as they are joined now."""
        intervals = self.analyses.intervals
        return intervals if intervals and intervals.partition == self.partition else None

    @property
    def standard_errors(self) -> dict[str, Array]:
        """By the names of the fields of Intervals and the terms' keys. It is empty if there are none."""
        information = self.analyses.information
        return _estimates(information, self.partition)[1] if information and not information.obstacle else {}

    @property
    def intervals(self) -> Intervals | None:
        """The bootstrap's, or else those from the standard errors."""
        if self.bootstrap or not self.standard_errors:
            return self.bootstrap
        return _estimates(self.analyses.information, self.partition)[0]

    @cached_property
    def criteria(self) -> Criteria:
        return self.fit.criteria(self.labels)

    @property
    def original_criteria(self) -> Criteria:
        """Of the values as recorded. Users are shown these, so that runs on different scales can be compared."""
        return self.criteria.original(self.prepared.data.log_jacobian)

    @cached_property
    def model_row(self) -> ModelRow:
        """Its row in the table of models, which so agrees with every other result."""
        return ModelRow.of(self.fit, self.labels, len(self.groups))

    @cached_property
    def sizes(self) -> Array:
        """The rows that each group wins, and then the background."""
        return np.bincount(self.labels.winners, self.prepared.data.counts, self.grouped.classes)

    @property
    def shares(self) -> Array:
        """(C), of the fitted rows, with NaN where they cannot tell. Rows labelled by a saved model have their own."""
        new = self.analyses.new_rows
        is_known = np.full(self.grouped.classes, self.is_identified)
        is_known[len(self.groups) :] &= all(notice.code != "background_unknown" for notice in self.analyses.notices)
        return np.where(is_known, new.shares[self.classes_in_order] if new else self.grouped.shares, np.nan)

    @cached_property
    def is_identified(self) -> bool:
        """Whether the answers can determine this many classes. If not, their shares and probabilities are withheld."""
        term = self.prepared.design.answers
        return (
            not term or self.mixture.d > 0 or len(self.prepared.design.terms) > 1 or term.can_identify(self.mixture.k)
        )

    @cached_property
    def is_past_a_limit(self) -> Array:
        """(G, D): where so much of a group lies past a limit that its centre and spread are withheld."""
        data = self.prepared.data
        count = len(self.groups)
        if data.bounds is None:
            return np.zeros((count, data.d), bool)
        past = [np.bincount(self.labels.winners, cells * data.row_counts, count) for cells in data.is_past_a_limit]
        return np.transpose(past)[:count] > NEARLY_ALL * self.sizes[:count, None]

    def withheld(self, values: Array, column: int) -> Array:
        """Figures (G, ...) of the groups in one column, with NaN for those that lie past a limit."""
        return np.where(self.is_past_a_limit[:, column], np.nan, values.T).T

    @property
    def share_limits(self) -> Array | None:
        """(C, 2): the intervals of `shares`."""
        if new := self.analyses.new_rows:
            return new.limits[self.classes_in_order]
        if not (intervals := self.intervals):
            return None
        return (intervals.weights if intervals.shares is None else intervals.shares)[self.classes_in_order]

    @property
    def whole_shares(self) -> Array:
        """(C + A): of all the rows, with the A groups that are set apart last."""
        prepared = self.prepared
        return np.append(self.shares * (prepared.data.total / prepared.whole), prepared.apart_sizes / prepared.whole)

    @property
    def whole_limits(self) -> Array | None:
        """(C + A, 2): the intervals of `whole_shares`."""
        prepared = self.prepared
        if (limits := self.share_limits) is None or not prepared.apart:
            return limits
        if self.intervals and (whole := self.intervals.whole_shares) is not None:
            return np.vstack([whole[self.classes_in_order], whole[self.grouped.classes :]])
        # Without resamples of the whole, the errors of the two factors are taken to be independent.
        sizes = np.append(prepared.data.total, prepared.apart_sizes)
        fitted, *apart = wilson_interval(sizes / prepared.whole, prepared.whole)
        shares = self.shares[:, None]
        fraction = prepared.data.total / prepared.whole
        reach = np.hypot((limits - shares) * fraction, shares * (fitted - fraction))
        return np.vstack([shares * fraction + reach * [-1, 1], *apart]).clip(0, 1)

    @property
    def level_shares(self) -> Array:
        """(L, C), of a run with a split."""
        if new := self.analyses.new_rows:
            return new.level_shares[:, self.classes_in_order]
        return self.grouped.stratum_shares[: len(self.prepared.conditions.levels)]

    @property
    def level_sizes(self) -> Array:
        """(L)."""
        data = self.prepared.data
        assert data.strata
        return data.strata.totals(data.counts)[: data.strata.levels]

    @property
    def level_limits(self) -> Array | None:
        """(L, C, 2): the intervals of `level_shares`."""
        source = self.analyses.new_rows
        limits = source.level_limits if source else self.intervals.level_shares if self.intervals else None
        return None if limits is None else limits[:, self.classes_in_order]

    @cached_property
    def adjusted(self) -> Observations:
        """The rows as they would be at the adjusters' means."""
        return adjusted(self.mixture, self.prepared.data)

    @cached_property
    def disagreements(self) -> float:
        """The rows that K-Means labels otherwise."""
        assert self.kmeans
        return float(self.prepared.data.row_counts[self.kmeans.labels != self.labels.winners].sum())

    @cached_property
    def cutoffs(self) -> list[Cutoff]:
        return list(self._cutoffs.values())

    @cached_property
    def _cutoffs(self) -> dict[int, Cutoff]:
        """By their places in the intervals. One beside a group that lies past a limit would be a guess."""
        found = enumerate(Cutoff.within(self.grouped, self.prepared.data))
        return {place: cut for place, cut in found if not self.is_past_a_limit[[cut.below, cut.above]].any()}

    @property
    def cutoff_limits(self) -> Array | None:
        """(cut-offs, 2): their intervals."""
        if saved := self.origin.cutoff_limits:
            spread = self.mixture.spreads.min()
            own = [[ends for value, *ends in saved if abs(value - cut.value) < 1e-6 * spread] for cut in self.cutoffs]
            return np.array([ends[0] if ends else [np.nan] * 2 for ends in own]).reshape(-1, 2)
        return self.intervals.cutoffs[list(self._cutoffs)] if self.intervals else None

    @property
    def rate_limits(self) -> Array | None:
        """(cut-offs, 2, 2): the intervals of each one's sensitivity and specificity."""
        rates = self.intervals.rates if self.intervals else None
        return None if rates is None else rates[list(self._cutoffs)]

    def nearest_cutoff(self, place: float) -> Cutoff:
        """The one that a threshold there stands in for."""
        return min(self.cutoffs, key=lambda cut: (not cut.rising, abs(cut.value - place)))

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        """About the fit, with the components' present names."""
        names = component_names(self.groups)

        def named(message: Message) -> Message:
            arguments = {
                key: names[argument.component] if isinstance(argument, NameOf) else argument
                for key, argument in message.arguments.items()
            }
            return Message(message.template, **arguments)

        found = [replace(notice, message=named(notice.message)) for notice in self.analyses.notices]
        is_alone = self.origin.member != "level" and not self.origin.applied and len(self.groups) > 1
        first = subset(self.prepared) if is_alone else None
        later = (kmeans_scales(self.prepared) if self.kmeans else None, few_resamples(self.bootstrap))
        return tuple(filter(None, (first, *found, *later)))

    def warnings(self, truth: str | None = None, questions: Questions = NO_QUESTIONS) -> tuple[Notice, ...]:
        """Of the table and of the fit."""
        decisions = Decisions(self.prepared.table, self.prepared.choice, questions.columns)
        return (*decisions.notices, *self.prepared.notices, *self.notices_beside(truth))

    def notices_beside(self, truth: str | None) -> list[Notice]:
        """It is no news that the groups repeat the known ones."""
        return [
            notice for notice in self.notices if notice.code != "repeats" or notice.message.arguments["name"] != truth
        ]
