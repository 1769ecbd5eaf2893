"""The jobs that work something out from a run. Each returns a value for the run's Analyses."""

from enum import Enum

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import Message, Progress, UserError
from gmm_studio.mixture import FitCheck, GroupedMixture, GroupTest, Information, Intervals, KMeans, bootstrap
from gmm_studio.stats.agreement import best_matching, cross_table
from gmm_studio.study.jobs.sweeps import check_k
from gmm_studio.study.recipe.combinations import Feature, check_combination
from gmm_studio.study.runs.run import KMeansRun, Run
from gmm_studio.study.wording import narrated
from gmm_studio.work import Work, reported

MOST_SIMULATED_ROWS = 200_000
MATCHING_STRIDE_ROWS = 20_000


class KMeansStart(Enum):
    """Where K-Means begins."""

    OWN = "the best of its own starts"
    SAME = "EM's first means"

    @staticmethod
    def of(run: Run | None) -> "KMeansStart | None":
        if not run or not run.kmeans:
            return None
        return KMeansStart.SAME if run.kmeans.same_start else KMeansStart.OWN


def kmeans_beside(run: Run, start: KMeansStart) -> Work[KMeansRun]:
    """With one cluster for each group. The run need not have ended."""
    check_combination(run.prepared.features, Feature.KMEANS)
    data = run.prepared.for_kmeans
    progress = Progress(Message("Running K-Means"))
    yield progress
    same = start is KMeansStart.SAME
    if same:
        own = GroupedMixture(run.fit.step_on(0, run.prepared.transforms).mixture, run.partition).summary
        events = run.prepared.design.events
        centres = own[events.term][:, : data.d] if events and not own.d else own.means
        first = KMeans(np.pad(centres, ((0, 0), (0, data.d - centres.shape[1]))))  # at the adjusters' means
    else:
        first = KMeans.best_start(data, len(run.groups), run.settings.seed)
    steps = []
    for step in first.steps(data):
        steps.append(step)
        yield progress
    kmeans = KMeansRun(tuple(steps), steps[-1].clusters(data.values, data.stats.unit), same)
    if labels := run.analyses.labels:
        return matched_kmeans(kmeans, labels.winners, kmeans.labels, data.counts)
    some = slice(None, None, max(1, data.rows // MATCHING_STRIDE_ROWS))
    labels = yield from reported(
        GroupedMixture(run.fit.goal, run.partition).classify(run.fit.data.take(some)), progress
    )
    return matched_kmeans(kmeans, labels.winners, kmeans.labels[some], data.row_counts[some])


def matched_kmeans(kmeans: KMeansRun, winners: Array, clusters: Array, counts: Array | None) -> KMeansRun:
    """Numbered to agree with EM's labels (N) as far as it can, given its own (N) on the same rows."""
    k = len(kmeans.steps[0].centres)
    without_background = cross_table(winners, clusters, (k + 1, k), counts)[:k]
    return kmeans.renumbered(best_matching(without_background))


def intervals_of(run: Run, resamples: int, stages: tuple[int, ...] = ()) -> Work[Intervals]:
    apart = run.prepared.apart_sizes.tolist()
    found = yield from narrated(bootstrap(run.fit, run.partition, resamples, run.settings.seed, apart, stages))
    if isinstance(found, int):
        raise UserError(
            "No intervals: {failed} of {count} resamples collapsed or did not converge. Try fewer groups.",
            failed=found,
            count=resamples,
        )
    return found


def information_of(run: Run, on_request: bool = False) -> Work[Information]:
    work = Information.of(run.fit, Information.ON_REQUEST if on_request else Information.AT_ONCE)
    return reported(work, Progress(Message("Working out the standard errors")))


def with_standard_errors(run: Run) -> Work[Run]:
    if run.analyses.information or run.origin.applied:
        return run
    return run.analysed(information=(yield from information_of(run)))


def check_testable(run: Run) -> None:
    if run.prepared.data.total > MOST_SIMULATED_ROWS:
        raise UserError("This test takes at most {most:,} rows. With more, rely on BIC.", most=MOST_SIMULATED_ROWS)


def group_test_of(run: Run, simulations: int) -> Work[GroupTest]:
    check_k(run.prepared, run.mixture.k + 1)
    check_testable(run)
    if len(run.fit.model.holds.weights) == run.mixture.k:
        raise UserError("Every share is held, so there is none left for another group. Let one go, and test again.")
    return (yield from narrated(GroupTest.of(run.fit, simulations, run.settings.direct_search)))


def fit_check_of(run: Run) -> Work[FitCheck]:
    check_combination(run.prepared.features, Feature.FIT_CHECK)
    return narrated(FitCheck.of(run.fit, run.settings.seed))
