"""A run: the fit, how it was found, its groups, and what has been worked out from it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import Message, UserError, mark, tr
from gmm_studio.mixture import (
    ALWAYS_UP_TO,
    Confidence,
    Criteria,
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
    Model,
    ModelOptimum,
    ModelRow,
    NewRows,
    Observations,
    Partition,
    adjusted,
)
from gmm_studio.study.decisions.listing import Decisions
from gmm_studio.study.diagnoses.analyses import few_resamples, kmeans_scales, subset
from gmm_studio.study.notice import NameOf, Notice
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.recipe.settings import NO_QUESTIONS, Questions, Settings, SweepPlan
from gmm_studio.study.runs.groups import GroupedFit, Groups, Joins, component_names, names_of, partition_of
from gmm_studio.study.runs.summary import Summary

ENDINGS = {
    Ending.LIKELIHOOD: mark("Converged at iteration {count}."),
    Ending.PARAMETERS: mark("The parameters converged at iteration {count}."),
    Ending.CAP: mark("Not converged: stopped at the limit of {count} iterations."),
    Ending.STOPPED: mark("Stopped by you at iteration {count}."),
}


@dataclass(frozen=True, eq=False)
class Sweep:
    """What was asked for, and the models that were tried, the preferred first."""

    prepared: Prepared
    settings: Settings
    plan: SweepPlan
    optima: tuple[ModelOptimum, ...] = ()
    groupings: tuple[Grouping, ...] = ()  # of Find, the first answer first
    complete: bool = True

    @property
    def tried(self) -> tuple[int, int]:
        """The least and the most components. The data may have too few different rows for all that were asked for."""
        ks = [optimum.k for optimum in self.optima]
        return min(ks), max(ks)

    def ranked(self, criterion: str = "bic") -> list[ModelOptimum]:
        """Those that did not collapse, lowest score first."""
        usable = [optimum for optimum in self.optima if not optimum.degenerate]
        return sorted(usable, key=lambda optimum: optimum.score(criterion))

    @property
    def by_count(self) -> list[Grouping]:
        return sorted(self.groupings, key=lambda grouping: grouping.count)

    @property
    def every_count(self) -> dict[int, Grouping | None]:
        """From the least number of groups to the most, with None where Find has no sound grouping."""
        known = {grouping.count: grouping for grouping in self.groupings}
        tried = min(self.plan.most, ALWAYS_UP_TO) if self.confidence else 0
        return {count: known.get(count) for count in range(min(known, default=1), max([tried, *known]) + 1)}

    @property
    def confidence(self) -> Confidence | None:
        return Confidence.of(self.groupings, self.prepared.data) if self.groupings else None

    def without_given_logs(self, model: Model) -> Model:
        """For naming what Find added: every model has the logarithms that the user chose."""
        return replace(model, logs=tuple(log for log in model.logs if not self.prepared.transforms[log]))

    def grouping_into(self, count: int) -> Grouping:
        for grouping in self.groupings:
            if grouping.count == count:
                return grouping
        raise UserError(
            "Find has no sound grouping into {count}. It has these numbers of groups: {counts}.",
            count=count,
            counts=", ".join(str(grouping.count) for grouping in self.by_count),
        )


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
        order = self.grouped.places_in(self.partition)
        winners = np.argsort(order).astype(np.int16)[labels.winners]
        return replace(labels, winners=winners, sums=labels.sums.in_order(order))

    @cached_property
    def kmeans(self) -> KMeansRun | None:
        kmeans = self.analyses.kmeans
        if not kmeans or not self.is_reordered:
            return kmeans
        return kmeans.renumbered(self.grouped.places_in(self.partition)[: len(self.groups)])

    @property
    def bootstrap(self) -> Intervals | None:
        """If they are of the groups as they are joined now."""
        intervals = self.analyses.intervals
        return intervals if intervals and intervals.partition == self.partition else None

    @cached_property
    def summary(self) -> Summary:
        analyses = self.analyses
        return Summary(
            self.prepared,
            self.grouped,
            self.fit.model.holds,
            self.labels if self.finished else None,
            self.bootstrap,
            analyses.information,
            analyses.new_rows,
            self.origin.cutoff_limits,
            is_background_unknown=any(notice.code == "background_unknown" for notice in analyses.notices),
        )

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
    def adjusted(self) -> Observations:
        """The rows as they would be at the adjusters' means."""
        return adjusted(self.mixture, self.prepared.data)

    @cached_property
    def disagreements(self) -> float:
        """The rows that K-Means labels otherwise."""
        assert self.kmeans
        return float(self.prepared.data.row_counts[self.kmeans.labels != self.labels.winners].sum())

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
