"""Bootstrap intervals, and the bootstrap test of K components against K + 1."""

from dataclasses import dataclass

import numpy as np

from gmm_studio.messages import Message, Progress, UserError, Work, reported
from gmm_studio.mixture.agreement import best_matching
from gmm_studio.mixture.collapse import collapsed
from gmm_studio.mixture.cutoffs import Cutoff, cutoffs
from gmm_studio.mixture.density import responsibilities
from gmm_studio.mixture.em import Ending, Step, Stopping, run_em
from gmm_studio.mixture.families import Family
from gmm_studio.mixture.maximisation import Holds
from gmm_studio.mixture.model import Array, Mixture, joined
from gmm_studio.mixture.moves import grown
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.race import Finisher, Race
from gmm_studio.mixture.sampling import canonical
from gmm_studio.mixture.starts import Cloud, varied

MOST_SIMULATED_ROWS = 200_000


@dataclass(frozen=True, eq=False)
class Intervals:
    """95% percentile intervals; the last axis of each array is low, high. NaN marks a cut-off that never recurred."""

    weights: Array
    means: Array
    spreads: Array
    cutoffs: Array
    cutoffs_found: Array  # in how many resamples each cut-off existed
    resamples: int
    failed: int


@dataclass(frozen=True)
class GroupTest:
    k: int
    statistic: float
    p_value: float
    simulations: int


def bootstrap(
    data: Observations, fit: Mixture, family: Family, holds: Holds, resamples: int, seed: int
) -> Work[Intervals]:
    rng = np.random.default_rng(seed)
    distinct, columns = canonical(data, data.rows)
    distinct = distinct.in_order(columns)
    probe = distinct.values[:, :: max(1, distinct.rows // 1000)]
    shares = responsibilities(fit, probe)
    kept = []
    for done in range(resamples):
        counts = rng.multinomial(max(round(data.total), 1), distinct.weights / distinct.total)
        rows = np.flatnonzero(counts)
        resample = distinct.take(rows, counts[rows].astype(float))
        progress = Progress(Message("Resample {done} of {count}", done=done + 1, count=resamples), done / resamples)
        stopping = Stopping(Ending.LIKELIHOOD, 1e-4)
        step: Step
        for step in run_em(resample, fit, family, stopping, holds):  # noqa: B007
            yield progress
        if step.iteration < stopping.cap and not collapsed(step.mixture[None], family, resample).any():
            kept.append(step.mixture[best_matching(shares @ responsibilities(step.mixture, probe).T)][None])
    if len(kept) < max(2, resamples // 2):
        raise UserError(
            "No intervals: {failed} of {count} resamples collapsed or did not converge. Try fewer components.",
            failed=resamples - len(kept),
            count=resamples,
        )
    fits = joined(kept)
    weights, means, spreads = (_limits(part) for part in (fits.weights, fits.means, fits.spreads))
    places = _cutoffs_again(fit, fits, data) if data.d == 1 else []
    limits = np.array([_limits(np.array(found)) if found else [np.nan] * 2 for found in places]).reshape(-1, 2)
    return Intervals(weights, means, spreads, limits, np.array([*map(len, places)]), resamples, resamples - len(kept))


def _limits(values: Array) -> Array:
    return np.moveaxis(np.quantile(values, [0.025, 0.975], axis=0, method="weibull"), 0, -1)


def _cutoffs_again(fit: Mixture, fits: Mixture, data: Observations) -> list[list[float]]:
    """Each cut-off's place in every resample that has it. It may have moved out of the data's range."""
    low = data.values.min()
    high = data.values.max()
    others = [cutoffs(fits[i], 2 * low - high, 2 * high - low) for i in range(len(fits.weights))]

    def again(own: Cutoff, found: list[Cutoff]) -> list[float]:
        same = [one.value for one in found if (one.below, one.above) == (own.below, own.above)]
        return sorted(same, key=lambda value: abs(value - own.value))[:1]

    return [[value for found in others for value in again(own, found)] for own in cutoffs(fit, low, high)]


def one_more_group(data: Observations, fit: Mixture, family: Family, simulations: int, seed: int) -> Work[GroupTest]:
    """McLachlan's (1987) test. The data and every simulated table get the same search, so the comparison is fair."""
    rows = round(data.total)
    if rows > MOST_SIMULATED_ROWS:
        raise UserError("This test takes at most {most:,} rows. With more, rely on BIC.", most=MOST_SIMULATED_ROWS)
    rng = np.random.default_rng(seed)
    observed = yield from reported(_ratio(data, fit, family, rng), Progress(Message("Fitting {k} groups", k=fit.k + 1)))
    step = np.sqrt(12 * data.scales.floor)[:, None]
    beaten = 0
    for done in range(simulations):
        values = np.round(fit.draw(rows, rng)[0] / step) * step  # rounded and gappy like the real table
        if not data.complete:
            values[np.isnan(data.values[:, rng.choice(data.rows, rows, p=data.weights / data.total)])] = np.nan
        what = Message("Simulated table {done} of {count}", done=done + 1, count=simulations)
        simulated = Observations(values, None, data.scales)
        ratio = yield from reported(_ratio(simulated, fit, family, rng), Progress(what, done / simulations))
        beaten += ratio >= observed
    return GroupTest(fit.k, observed, (beaten + 1) / (simulations + 1), simulations)


def _ratio(data: Observations, near: Mixture, family: Family, rng: np.random.Generator) -> Work[float]:
    def best(finishers: list[Finisher]) -> Finisher:
        return max(finishers, key=lambda one: (one.sound, one.score))

    distinct, columns = canonical(data, data.rows)
    distinct = distinct.in_order(columns)
    cloud = Cloud(distinct)
    rounds = ((99, 12), (4, 30), (2, 120))
    starts = joined([near[None], varied(cloud, near.k, 4, rng)])
    fewer = best((yield from Race(distinct, starts, family).run(rounds)))
    starts = joined([grown(fewer.final, distinct, 8, rng), varied(cloud, near.k + 1, 5, rng)])
    more = best((yield from Race(distinct, starts, family).run(rounds)))
    return float(max(2 * (more.score - fewer.score), 0) if more.sound else 0)
