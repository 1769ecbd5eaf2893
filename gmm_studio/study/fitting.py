"""The jobs that make runs. Each yields the Run so far at every iteration, and returns the finished one."""

from dataclasses import replace
from enum import Enum

import numpy as np

from gmm_studio.messages import Message, Progress, UserError, Work, reported
from gmm_studio.mixture.agreement import best_matching, cross_table
from gmm_studio.mixture.collapse import collapsed
from gmm_studio.mixture.density import label
from gmm_studio.mixture.em import Ending, run_em
from gmm_studio.mixture.families import Family, families_for
from gmm_studio.mixture.kmeans import best_centres, nearest_centres, run_kmeans
from gmm_studio.mixture.maximisation import Holds
from gmm_studio.mixture.model import Array, Mixture
from gmm_studio.mixture.resampling import bootstrap, one_more_group
from gmm_studio.mixture.sampling import distinct_rows
from gmm_studio.mixture.search import Optimum, search
from gmm_studio.mixture.selection import Candidate, ModelSweep
from gmm_studio.study.diagnosis import diagnose
from gmm_studio.study.history import History
from gmm_studio.study.preparation import Prepared
from gmm_studio.study.run import Group, KMeansRun, Run, Sweep, renumbered, reordered
from gmm_studio.study.settings import MOST_COMPONENTS, Settings


class KMeansStart(Enum):
    OWN = "the best of its own starts"
    SAME = "EM's first means"


def fit(prepared: Prepared, settings: Settings, kmeans: KMeansStart | None = None) -> Work[Run]:
    data = prepared.data
    check_k(prepared, settings.k)
    _usable([settings.family(data.d)], prepared)
    if settings.given:
        if settings.given.d != data.d:
            raise UserError(
                "The start has {given} columns, but the fit has {count}: {names}.",
                given=settings.given.d,
                count=data.d,
                names=", ".join(prepared.columns),
            )
        if (np.abs(settings.given.means - data.scales.centre) > 1e30 * data.scales.spread).any() or (
            np.abs(np.log10(settings.given.spreads / data.scales.spread)) > 30
        ).any():
            raise UserError("The start is far from the data. Give it in the columns' own units.")
        run = yield from _climb(prepared, settings, settings.given, settings.given, kmeans)
        return (yield from conclude(run))
    optima = yield from search(
        data, settings.k, settings.family(data.d), settings.seed, settings.start, settings.starts
    )
    return (yield from replay(prepared, settings, optima, kmeans, optima=tuple(optima)))


def check_k(prepared: Prepared, k: int) -> None:
    if not 1 <= k <= MOST_COMPONENTS:
        raise UserError("The number of components must be from 1 to {most}.", most=MOST_COMPONENTS)
    if k > (count := distinct_rows(prepared.data, k)):
        raise UserError("{k} groups cannot be found: the data have only {count} different rows.", k=k, count=count)


def _usable(families: list[Family], prepared: Prepared) -> list[Family]:
    if usable := [family for family in families if prepared.data.scales.ratio <= family.widest_ratio]:
        return usable
    raise UserError("The columns' scales are too far apart for this shape. Standardise them, or choose another shape.")


def replay(
    prepared: Prepared, settings: Settings, choices: list[Optimum], kmeans: KMeansStart | None, **fields: object
) -> Work[Run]:
    """Plays the first of the choices from its iteration 0.

    A search cuts corners (a sample, a rough M-step), so the exact replay can end elsewhere. It is then played from
    where the search ended; and if it collapses on the way, the next choice is played.
    """
    data = prepared.data
    stopping = settings.stopping
    strict = settings.start == "best" and 0 < stopping.tolerance <= 1e-3
    attempts = [(one, start) for one in choices[:3] if one.sound for start in (one.start, one.final)] if strict else []
    for optimum, start in [*attempts, (choices[0], choices[0].start)]:
        run = yield from _climb(prepared, settings, start, optimum.final, kmeans, **fields)
        arrived = run.steps.last.log_likelihood > optimum.log_likelihood - 0.03
        if not run.converged or (arrived and not collapsed(run.fit[None], run.family, data).any()):
            break
    return (yield from conclude(reordered(run, np.argsort(run.fit.means[:, 0], kind="stable"))))


def _climb(
    prepared: Prepared, settings: Settings, start: Mixture, goal: Mixture, kmeans: KMeansStart | None, **fields: object
) -> Work[Run]:
    """K-Means goes first, so that it can play in step with EM while EM is still running."""
    partner = (yield from _kmeans(prepared, settings, start, goal, kmeans)) if kmeans else None
    steps = run_em(prepared.data, start, settings.family(prepared.data.d), settings.stopping, settings.holds)
    run = Run(prepared, settings, History.of([next(steps)]), (Group(),) * start.k, kmeans=partner)
    return (yield from _record(replace(run, **fields), steps))  # type: ignore[arg-type]


def _record(run: Run, steps: Work[Ending], offset: int = 0) -> Work[Run]:
    while True:
        yield run
        try:
            step = next(steps)
        except StopIteration as end:
            return replace(run, ending=end.value)
        run = replace(run, steps=run.steps.then(replace(step, iteration=step.iteration + offset) if offset else step))


def resume(run: Run, settings: Settings) -> Work[Run]:
    """Carries a run on to the higher cap of these settings."""
    done = run.steps.last.iteration
    stopping = replace(settings.stopping, cap=settings.stopping.cap - done)
    steps = run_em(run.prepared.data, run.fit, run.family, stopping, run.settings.holds)
    next(steps)
    running = replace(run, settings=settings, ending=None, labels=None, notices=(), intervals=None, test=None)
    return (yield from conclude((yield from _record(running, steps, done))))


def conclude(run: Run) -> Work[Run]:
    """Labels the rows, matches K-Means' clusters to the components, and looks for trouble."""
    progress = Progress(Message("Labelling the rows"))
    labels = yield from reported(label(run.fit, run.prepared.data.values), progress)
    kmeans = run.kmeans and _matched(run.kmeans, labels.winners, run.kmeans.labels, run.prepared.data.counts)
    run = replace(run, labels=labels, kmeans=kmeans, ending=run.ending or Ending.STOPPED)
    return replace(run, notices=(yield from reported(diagnose(run), progress)))


def _kmeans(
    prepared: Prepared, settings: Settings, start: Mixture, goal: Mixture, kind: KMeansStart
) -> Work[KMeansRun]:
    data = prepared.data
    steps = []
    progress = Progress(Message("Running K-Means"))
    yield progress
    same = kind is KMeansStart.SAME
    for step in run_kmeans(data, start.means if same else best_centres(data, start.k, settings.seed)):
        steps.append(step)
        yield progress
    labels = nearest_centres(steps[-1].centres, data.values, data.scales.unit)
    stride = max(1, data.rows // 20_000)
    winners = (yield from reported(label(goal, data.values[:, ::stride]), progress)).winners
    return _matched(KMeansRun(tuple(steps), labels, same), winners, labels[::stride], data.weights[::stride])


def _matched(kmeans: KMeansRun, winners: Array, clusters: Array, weights: Array | None) -> KMeansRun:
    k = len(kmeans.steps[0].centres)
    return renumbered(kmeans, best_matching(cross_table(winners, clusters, (k, k), weights)))


def with_kmeans(run: Run, kind: KMeansStart) -> Work[Run]:
    kmeans = yield from _kmeans(run.prepared, run.settings, run.steps[0].mixture, run.fit, kind)
    return (yield from conclude(replace(run, kmeans=kmeans)))


def with_intervals(run: Run, resamples: int) -> Work[Run]:
    settings = run.settings
    found = yield from bootstrap(run.prepared.data, run.fit, run.family, settings.holds, resamples, settings.seed)
    return replace(run, intervals=found)


def with_test(run: Run, simulations: int) -> Work[Run]:
    check_k(run.prepared, run.fit.k + 1)
    found = yield from one_more_group(run.prepared.data, run.fit, run.family, simulations, run.settings.seed)
    return replace(run, test=found)


def compare(prepared: Prepared, settings: Settings, ks: tuple[int, int], every_family: bool) -> Work[Sweep]:
    """Sweeps the models, yielding the Comparison so far."""
    data = prepared.data
    check_k(prepared, ks[0])
    families = _usable(families_for(data.d) if every_family else [settings.family(data.d)], prepared)
    highest = min(ks[1], MOST_COMPONENTS, distinct_rows(data, ks[1]))
    sweep = ModelSweep(data, settings.seed)
    comparison = Sweep(prepared, (), ks, "auto" if every_family else settings.covariance, complete=False)
    for item in sweep.run(range(ks[0], highest + 1), families):
        if isinstance(item, Candidate):
            item = comparison = replace(comparison, candidates=sweep.ranking())
        yield item
    return replace(comparison, complete=True)


def play_candidate(
    comparison: Sweep, candidate: Candidate, settings: Settings, kmeans: KMeansStart | None
) -> Work[Run]:
    settings = replace(
        settings, k=candidate.k, covariance=candidate.family.code, start="best", starts=None, given=None, holds=Holds()
    )
    picked = candidate is not comparison.candidates[0] or not comparison.complete
    return replay(comparison.prepared, settings, [candidate.optimum], kmeans, comparison=comparison, picked=picked)
