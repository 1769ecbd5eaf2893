"""One run of EM: what made it, its steps, and what has been worked out from it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gmm_studio.messages import mark, tr
from gmm_studio.mixture.cutoffs import Cutoff, cutoffs
from gmm_studio.mixture.density import Labels
from gmm_studio.mixture.em import Ending
from gmm_studio.mixture.families import Family
from gmm_studio.mixture.kmeans import KMeansStep
from gmm_studio.mixture.maximisation import Holds, free_parameters
from gmm_studio.mixture.model import Array, Mixture
from gmm_studio.mixture.resampling import GroupTest, Intervals
from gmm_studio.mixture.search import Optimum
from gmm_studio.mixture.selection import Candidate, Criteria, criteria
from gmm_studio.study.history import History
from gmm_studio.study.notice import Notice
from gmm_studio.study.preparation import Prepared
from gmm_studio.study.settings import Settings

ENDINGS = {
    Ending.LIKELIHOOD: mark("The likelihood settled at iteration {count}."),
    Ending.PARAMETERS: mark("The parameters settled at iteration {count}."),
    Ending.CAP: mark("Stopped by the cap at iteration {count}."),
    Ending.STOPPED: mark("Stopped by you at iteration {count}."),
}


@dataclass(frozen=True)
class Group:
    """How a component is shown. An empty name is its number, and an empty colour the palette's."""

    name: str = ""
    colour: str = ""


@dataclass(frozen=True, eq=False)
class KMeansRun:
    steps: tuple[KMeansStep, ...]  # clusters are numbered to match the components
    labels: Array
    same_start: bool


@dataclass(frozen=True, eq=False)
class Sweep:
    """The models of a sweep, lowest BIC first."""

    prepared: Prepared
    candidates: tuple[Candidate, ...]
    ks: tuple[int, int]
    covariance: str  # a family's code, or "auto"
    complete: bool = True


@dataclass(frozen=True, eq=False)
class Run:
    prepared: Prepared
    settings: Settings
    steps: History
    groups: tuple[Group, ...]
    ending: Ending | None = None  # None while it is running
    picked: bool = False  # the user chose this fit or its order, so the settings alone would not repeat it
    optima: tuple[Optimum, ...] = ()
    comparison: Sweep | None = None
    kmeans: KMeansRun | None = None
    labels: Labels | None = None
    notices: tuple[Notice, ...] = ()
    intervals: Intervals | None = None
    test: GroupTest | None = None

    @property
    def fit(self) -> Mixture:
        return self.steps.last.mixture

    @property
    def family(self) -> Family:
        return self.settings.family(self.prepared.data.d)

    @property
    def converged(self) -> bool:
        return self.ending in (Ending.LIKELIHOOD, Ending.PARAMETERS)

    @property
    def outcome(self) -> str:
        return tr(ENDINGS[self.ending], count=self.steps.last.iteration) if self.ending else tr("Fitting…")

    @property
    def free_parameters(self) -> int:
        return free_parameters(self.family, self.fit.k, self.fit.d, self.settings.holds)

    @property
    def names(self) -> list[str]:
        return [group.name or str(place + 1) for place, group in enumerate(self.groups)]

    @property
    def labelled(self) -> Labels:
        assert self.labels is not None, "a run has labels once it has ended"
        return self.labels

    @cached_property
    def criteria(self) -> Criteria:
        data = self.prepared.data
        doubt = -float((np.log(self.labelled.certainty) * data.weights).sum())
        return criteria(self.steps.last.log_likelihood, self.free_parameters, data.total, doubt)

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.labelled.winners, self.prepared.data.counts, self.fit.k)

    @cached_property
    def cutoffs(self) -> list[Cutoff]:
        return cutoffs(self.fit, *self.prepared.limits[0]) if self.fit.d == 1 else []

    @property
    def warnings(self) -> tuple[Notice, ...]:
        return self.prepared.notices + self.notices


def reordered(run: Run, order: Array) -> Run:
    """The same run with component `order[i]` in place i. Its notices name components, so they need making again."""
    place = np.argsort(order).astype(np.int16)
    settings = run.settings
    labels = run.labels
    kmeans = run.kmeans
    intervals = run.intervals
    if settings.given:
        held = settings.holds
        holds = Holds(*(frozenset(place[list(part)].tolist()) for part in (held.weights, held.means, held.spreads)))
        settings = replace(settings, given=settings.given[order], holds=holds)
    return replace(
        run,
        settings=settings,
        steps=History.of([replace(step, mixture=step.mixture[order]) for step in run.steps]),
        groups=tuple(run.groups[k] for k in order),
        labels=labels and replace(labels, winners=place[labels.winners]),
        kmeans=kmeans and renumbered(kmeans, order),
        intervals=intervals
        and replace(
            intervals, weights=intervals.weights[order], means=intervals.means[order], spreads=intervals.spreads[order]
        ),
    )


def renumbered(kmeans: KMeansRun, order: Array) -> KMeansRun:
    steps = tuple(replace(step, centres=step.centres[order]) for step in kmeans.steps)
    return KMeansRun(steps, np.argsort(order).astype(np.int16)[kmeans.labels], kmeans.same_start)


def ranked(comparison: Sweep, criterion: str) -> list[Candidate]:
    sound = [one for one in comparison.candidates if one.optimum.sound]
    return sorted(sound, key=lambda one: round(getattr(one.criteria, criterion), 4))
