"""What a fit may be missing: a skewed or curved population, linked answers, another part, or a few far rows."""

import math
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.criteria import Criteria
from gmm_studio.mixture.density import posterior, squared_distances
from gmm_studio.mixture.em.climb import Climb
from gmm_studio.mixture.em.steps import score_of
from gmm_studio.mixture.families import FULL
from gmm_studio.mixture.fit import Fit
from gmm_studio.mixture.grouped import Labels
from gmm_studio.mixture.grouping.rivals import about_trends, normal_score, skewness, straightened
from gmm_studio.mixture.model import Model, over_rows
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.brief import SampleOptimum, best_from
from gmm_studio.mixture.search.moves import grown, shrunk
from gmm_studio.mixture.search.multistart import Round
from gmm_studio.mixture.search.parts import Part, is_spurious, with_first_scales, with_one_more_part
from gmm_studio.mixture.search.sampling import quick_sample
from gmm_studio.mixture.strays import Piece
from gmm_studio.mixture.terms.answers import Answers
from gmm_studio.stats import Agreement, cross_table
from gmm_studio.work import Work

LEAST_SKEWNESS = 0.5
SKEWNESS_BY_CHANCE = 7  # over √n: about three standard errors
MOST_ROWS_TRIED = 5_000
BACKGROUND_ROWS = 2_000
BACKGROUND_ITERATIONS = 60
RULED_OUT = 10  # a gap in BIC that is very strong evidence (Kass and Raftery, 1995)
FAR_APART = 0.05  # between two shares
CHANCE = 0.01  # that any pair of independent questions is named
LEAST_ASSOCIATION = 0.1  # Cohen's w; in a large table a smaller one is significant, and harmless

# Another part
OPINION_ROWS = 1_500
OPINION_ROUNDS = Round(9, 5), Round(1, 15)
CLEAR_GAIN = 10  # in BIC
MANY_RELABELLED = 0.05

# Far rows
OUTLIER_CHANCE = 1e-5  # of any row of a clean table being called an outlier
STRETCH = 0.08  # the share of a component's variance, in some direction, that one row must supply
MOST_SHARE = 0.02  # of the rows; more than that are a group
MOST_BEYOND_A_GAP = 20
GAP = 1.5  # times the range of all the rest
LEAST_DISTANCE = 16  # squared
ROWS_TO_JUDGE_BY = 4  # for each of D + 1; a smaller component knows its own shape too poorly to vouch for others' rows
SUSPECTS = 200  # the least likely rows
ORDINARY_SPREADS = 5  # a small upper group can reach this far; a slipped decimal point goes much farther


@dataclass(frozen=True)
class Diagnostics:
    """Each is worked out only when it is asked for."""

    fit: Fit

    def skewed_columns(self, candidates: list[int]) -> list[int]:
        """The columns whose straightening lets a single normal group match the mixture's BIC; empty if none do."""
        fit = self.fit
        sample = fit.data.thinned(MOST_ROWS_TRIED)
        sample = sample.take(np.flatnonzero(~np.isnan(sample.values).any(0)))
        d = sample.d
        if sample.rows < 3 * d + 10:
            return []
        counts = sample.row_counts
        least = max(LEAST_SKEWNESS, SKEWNESS_BY_CHANCE / math.sqrt(sample.total))
        skewed = [column for column in candidates if skewness(sample.values[column], counts) > least]
        if not skewed:
            return []
        straight = sample.values.copy()
        log_jacobian = 0.0
        for column in skewed:
            straight[column], stretch = straightened(sample.values[column], counts)
            log_jacobian += stretch
        lead = score_of(sample, fit.mixture) - normal_score(straight, counts) - log_jacobian
        extra_parameters = fit.free_parameters - Model(1, FULL).free_parameters(d) - len(skewed)
        return skewed if 2 * lead < max(extra_parameters, 0) * math.log(sample.total) else []

    def curved_adjuster(self) -> int | None:
        """The place among the adjusters of one along which a single curved population clearly has the better BIC."""
        fit = self.fit
        if not fit.model.adjusters or fit.model.errors or fit.data.roles.cells:
            return None
        sample = fit.data.thinned(MOST_ROWS_TRIED)
        sample = sample.take(np.flatnonzero(~(np.isnan(sample.values) | sample.is_interval).any(0)))
        if sample.rows < 3 * sample.d + 20:
            return None
        extra_parameters = fit.free_parameters - Model(1, FULL).over(sample).free_parameters(sample.d)
        own = score_of(sample, fit.mixture) - max(extra_parameters, 0) * math.log(sample.total) / 2
        trends = about_trends(sample.values, sample.row_counts, sample.design[1:])
        better = [place for place in trends if 2 * (trends[place] - own) > Criteria.CLOSE]
        return max(better, key=trends.__getitem__, default=None)

    def unsettled_background(self) -> tuple[float, float] | None:
        """The two shares, if strays that are even as recorded and even on the fitted scale both fit, and disagree.

        Strays under the groups cannot be seen. If the rest lie on one side, their number follows from that choice.
        """
        fit = self.fit
        strays = fit.mixture.strays
        if not strays or not any(strays.transforms) or fit.model.holds.background:
            return None
        starts = [fit.mixture]
        for piece in (Piece.FITTED, Piece.RECORDED):
            blend = strays.blend.copy()
            blend[:, : Piece.BELOW] = 0  # EM never moves a piece from 0
            blend[:, piece] = 1 - blend.sum(1)
            starts.append(fit.mixture.with_parameters(strays=replace(strays, blend=blend)))
        rows = fit.data.thinned(BACKGROUND_ROWS)
        climb = Climb(rows, Batch.of(starts), fit.model)
        for _ in range(BACKGROUND_ITERATIONS):
            climb.step()
        gaps = 2 * (climb.log_likelihood.max() - climb.log_likelihood) * (fit.data.total / rows.total)  # as in BIC
        shares = climb.batch.background[gaps < RULED_OUT]
        return (float(shares.min()), float(shares.max())) if np.ptp(shares) > FAR_APART else None

    def dependent_pairs(self, term: Answers) -> list[tuple[int, int]]:
        """The pairs of questions whose cross-table the classes do not explain, the worst first."""
        from scipy.special import chdtrc

        mixture = self.fit.mixture
        rows = self.fit.data.thinned(50_000)
        cells = rows.roles.cells[term]
        probabilities = mixture[term]
        counted = posterior(mixture, rows)[0] * rows.row_counts
        observed = (cells * rows.row_counts) @ cells.T
        has_answer = np.add.reduceat(cells, term.firsts).astype(float)
        sizes = (counted[:, None] * has_answer) @ has_answer.T  # (C, Q, Q): of the rows that answer both
        pairs = list(combinations(range(len(term.counts)), 2))
        spans = term.spans
        found = {}
        for i, j in pairs:
            expected = (probabilities[:, spans[i]].T * sizes[:, i, j]) @ probabilities[:, spans[j]]
            statistic = (np.square(observed[spans[i], spans[j]] - expected) / np.maximum(expected, 1)).sum()
            is_large = statistic > LEAST_ASSOCIATION**2 * expected.sum()
            if is_large and (p := chdtrc((term.counts[i] - 1) * (term.counts[j] - 1), statistic)) < CHANCE / len(pairs):
                found[i, j] = p
        return sorted(found, key=found.__getitem__)


@dataclass(frozen=True, eq=False)
class Opinion:
    """A model with one more part that scores clearly better, and has fewer components or labels many rows otherwise."""

    part: Part
    fit: SampleOptimum
    relabelled: float  # the share of the rows


def second_opinion(fit: Fit) -> Work[Opinion | None]:
    """A part earns the credit only for what another number of components would not do without it."""
    rows = quick_sample(fit.data, OPINION_ROWS)
    if np.equal(*rows.limits).any():  # a constant column, which only the Python door fits
        return None
    own = over_rows(fit.mixture, rows)
    smaller = yield from _best_going_down(rows, own.as_batch(), fit.model)
    more = replace(fit.model, k=fit.model.k + 1)
    larger = yield from best_from(rows, grown(own, rows, 4, np.random.default_rng(0)), more, OPINION_ROUNDS)
    to_beat = min(smaller.bic, larger.bic) - CLEAR_GAIN
    # A component may be spent on the strays or tails that a part would take, so the larger fit gives starts too.
    seeds = [own, *shrunk(larger.on(rows), rows)]
    opinion = None
    for part, model in with_one_more_part(fit.model, rows).items():
        scaled = with_first_scales(rows, model.scales)
        starts = [model.completed(seed.on_scales(rows.transforms, scaled.transforms), scaled) for seed in seeds]
        found = yield from _best_going_down(scaled, Batch.of(starts), model)
        if found.bic > to_beat or is_spurious(found, replace(fit.model, background=False)):
            continue
        relabelled = _relabelled(own, rows, found)
        beyond_fewer_components = _relabelled(smaller.mixture, smaller.rows, found)
        if found.model.k < smaller.model.k or min(relabelled, beyond_fewer_components) > MANY_RELABELLED:
            opinion = Opinion(part, found, relabelled)
            to_beat = found.bic
    return opinion


def _relabelled(mixture: Mixture, rows: Observations, other: SampleOptimum) -> float:
    """The share of the rows that the two label differently, once their components are matched."""
    winners = posterior(mixture, rows)[0].argmax(0)
    theirs = posterior(other.mixture, other.rows)[0].argmax(0)
    table = cross_table(winners, theirs, (mixture.k + 1, other.mixture.k + 1), rows.counts)
    return 1 - (Agreement.of(table).accuracy or 0)


def _best_going_down(rows: Observations, starts: Batch, model: Model) -> Work[SampleOptimum]:
    """Takes components away for as long as BIC does not clearly suffer."""
    best = last = yield from best_from(rows, starts, model, OPINION_ROUNDS, scale_steps=5)
    while last.model.k > 1 and not best.bic + CLEAR_GAIN < last.bic < np.inf:
        fewer = replace(model, k=last.model.k - 1)
        starts = Batch.of(shrunk(last.mixture, last.rows))
        last = yield from best_from(last.rows, starts, fewer, OPINION_ROUNDS, scale_steps=5)
        best = last if last.bic < best.bic else best
    return best


@dataclass(frozen=True, eq=False)
class Outliers:
    """Those of a fit. There may be none."""

    data: Observations
    places: Array  # among its rows

    @staticmethod
    def of(data: Observations, mixture: Mixture, labels: Labels) -> "Outliers":
        """The mixture is a plain one, and the labels are by component."""
        found = np.union1d(_beyond_a_gap(data), _far_from_every_component(data, mixture, labels)).astype(int)
        few = data.row_counts[found].sum() <= max(3, MOST_SHARE * data.total)
        return Outliers(data, found if few and len(found) and not _is_long_tail(data, found) else found[:0])

    @property
    def end_a_long_tail(self) -> bool:
        """Whether logarithms would halve their distance from the other rows, and make it ordinary."""
        values = self.data.values
        can_be_logged = np.nanmin(values, axis=1) > 0  # (D,)
        logged = np.log(values, where=can_be_logged[:, None], out=values.copy())
        return _farthest(logged, self.places) < min(ORDINARY_SPREADS, _farthest(values, self.places) / 2)


def _beyond_a_gap(data: Observations) -> Array:
    """A few values past a gap wider than all the rest. Unlike a distance, this sees outliers that hide each other."""
    most = int(min(max(3, data.total // 100), MOST_BEYOND_A_GAP))
    found = [np.zeros(0, int)]
    for column in data.values:
        filled = column[~np.isnan(column)]
        if len(filled) < 4 * most + 8:
            continue
        parted = np.partition(filled, [most, -most - 1])
        lowest = np.sort(parted[: most + 1])
        highest = np.sort(parted[-most - 1 :])
        for sign, side, far_end in ((1, highest, lowest[-1]), (-1, -lowest[::-1], -highest[0])):
            rest = side[:-1] - far_end
            wide = np.flatnonzero((np.diff(side) > GAP * rest) & (rest > 0))
            if len(wide):
                rows = np.flatnonzero(sign * column > side[wide[0]])
                if data.row_counts[rows].sum() <= most:
                    found.append(rows)
    return np.concatenate(found)


def _far_from_every_component(data: Observations, mixture: Mixture, labels: Labels) -> Array:
    d = mixture.d
    sizes = (mixture.weights * data.total)[:, None]
    tiny = np.bincount(labels.winners, data.counts, mixture.k) <= min(d + 1, max(2, MOST_SHARE * data.total))  # (K)
    if tiny.all():
        return np.zeros(0, int)
    count = min(SUSPECTS, data.rows - 1)
    least_likely = np.argpartition(labels.log_density, count)[: count + 1]
    rows = np.union1d(least_likely, np.flatnonzero(tiny[labels.winners]))
    distances = squared_distances(mixture, data.values[:, rows])  # (K, rows), as the next few are
    own = labels.winners[rows] == np.arange(mixture.k)[:, None]

    # d²/n is the share of a component's variance that a row supplies. In a normal sample it follows a beta law.
    supplied = np.where(own, distances / np.maximum(sizes - 1, 1e-9), distances / (distances + sizes + 1))
    freedom = np.maximum(sizes - d - 1, 0.5)
    evidence = -freedom * np.log1p(-np.minimum(supplied, 1 - 1e-12))
    tail = math.log(data.total / OUTLIER_CHANCE)
    far = (evidence > d + 2 * math.sqrt(d * tail) + 2 * tail) & (distances > LEAST_DISTANCE)

    small = sizes < ROWS_TO_JUDGE_BY * (d + 1)
    cannot_vouch = tiny[:, None] | (small & ~own)
    unexplained = (far | cannot_vouch).all(axis=0) & far.any(axis=0)
    matters = tiny[labels.winners[rows]] | (np.where(own, supplied, 0).sum(0) > STRETCH)
    return rows[unexplained & matters]


def _is_long_tail(data: Observations, places: Array) -> bool:
    """The top values of a skewed column are far out on its own scale, but ordinary on the log scale."""
    for column, odd, low in zip(data.thinned(20_000).values, data.values[:, places], data.limits[0]):
        if low <= 0 or not (odd > np.nanquantile(column, 1 - MOST_SHARE)).all():
            continue
        bottom, middle, top = np.nanquantile(np.log(column), [0.16, 0.5, 0.84])
        two_spreads = top - bottom
        symmetric = 0.7 < (top - middle) / (middle - bottom or 1e-300) < 1.4
        if two_spreads > 1 and symmetric:
            return bool(np.log(odd.max()) < middle + 2.6 * two_spreads)
    return False


def _farthest(values: Array, places: Array) -> float:
    """The largest z-score of these rows' cells, by the other rows of `values` (D, N)."""
    others = np.ma.masked_invalid(np.delete(values, places, axis=1))
    scores = (np.ma.masked_invalid(values[:, places]) - others.mean(1)[:, None]) / others.std(1)[:, None]
    return float(np.abs(scores).filled(0).max())
