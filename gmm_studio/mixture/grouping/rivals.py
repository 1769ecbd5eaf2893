"""The rivals to groups: one population that is skewed, flat, curved or fan-shaped, or that varies along one trait.

They are never shown. Each score is a log-likelihood, less half of BIC's charge for each
parameter beyond those of one normal distribution. Values are (D, N) with no empty cell, and counts are (N).
"""

import math

import numpy as np
from numpy.polynomial.legendre import legvander

from gmm_studio.arrays import Array, normalise, weighted_quantiles
from gmm_studio.mixture.criteria import Criteria
from gmm_studio.mixture.distribution import log_falloff, log_peak, row_weights
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.terms.answers import Answers
from gmm_studio.work import Work

POWERS = np.array([-1, -0.5, -0.25, 0, 0.15, 0.33, 0.5])
SHIFTS = 0.05, 0.3  # how far below the least value the origin is put, against that value's way to the median
FLAT_EXPONENTS = 8, 20, 60  # of exp(−|z|^β); 2 is normal, and two overlapping normals look like 3 or 4
CURVE_DEGREES = 1, 3, 7, 12  # from a line to anything smooth
SPREAD_DEGREE = 3
ROWS_PER_DEGREE = 8
LINE_ITERATIONS = 12
PRIOR_ROWS = 3
HEAVY_TAILS = 4.0  # degrees of freedom
HEAVY_ITERATIONS = 5
MOST_LEADING_COLUMNS = 4
LEVELS = np.linspace(-4, 4, 31)  # of the trait, which stand for all of them
MOST_ITERATIONS = 300
SETTLED = 1e-3  # in log-likelihood
RIDGE = 1e-6  # an answer may be all but impossible at most levels


def on_a_line(values: Array, counts: Array, charge: float) -> float:
    """Values (N) as a normal, a skewed, a flat or a heavy-tailed population."""
    facing = values * math.copysign(1, skewness(values, counts))
    bent, log_jacobian = straightened(facing, counts)
    skewed = normal_score(bent[None], counts) + log_jacobian - charge
    heavy = _heavy(values[None], counts) - charge
    return max(normal_score(values[None], counts), skewed, _flat(values, counts) - charge, heavy)


def several_normals(places: Array, counts: Array, start: Array) -> float:
    """Their log-likelihood for places (N), after a few iterations from these responsibilities (K, N)."""
    responsibilities = start * counts
    for _ in range(LINE_ITERATIONS):
        sizes = responsibilities.sum(1, keepdims=True) + 1e-9
        squares = np.square(places - responsibilities @ places[:, None] / sizes)
        scatter = np.vecdot(responsibilities, squares)[:, None]
        variances = (scatter + PRIOR_ROWS * scatter.sum() / sizes.sum()) / (sizes + PRIOR_ROWS) + 1e-12
        responsibilities = np.log(sizes / sizes.sum()) - (np.log(2 * np.pi * variances) + squares / variances) / 2
        log_likelihood = normalise(responsibilities[None], counts)[0]
    return float(log_likelihood)


def along_a_curve(values: Array, counts: Array, leading: Array) -> float:
    """One of the `leading` columns is such a population, and the others and their spread change smoothly with it."""
    charge = math.log(counts.sum()) / 2
    best = _heavy(values, counts) - charge
    for column in leading[:MOST_LEADING_COLUMNS]:
        own = on_a_line(values[column], counts, charge)
        others = np.delete(values, column, 0)
        if not len(others):
            return own
        basis = _smooth_basis(values[column], counts)
        for degree in (degree for degree in CURVE_DEGREES if ROWS_PER_DEGREE * degree < len(counts)):
            terms = basis[:, : degree + 1]
            residuals = others - (others * counts) @ terms @ terms.T
            about_the_curve = _about_a_curve(residuals, counts, basis[:, : SPREAD_DEGREE + 1], charge)
            best = max(best, own + about_the_curve - (degree - 1) * len(others) * charge)
    return best


def about_trends(values: Array, counts: Array, adjusters: Array) -> dict[int, float]:
    """For each of the adjusters (P, N) that is a number: the values, and their spread, change smoothly with it.

    Straight slopes are not charged for.
    """
    charge = math.log(counts.sum()) / 2
    roots = np.sqrt(counts)
    numbers = [place for place, adjuster in enumerate(adjusters) if len(np.unique(adjuster)) > SPREAD_DEGREE]
    best = dict.fromkeys(numbers[:MOST_LEADING_COLUMNS], -math.inf)
    for place in best:
        basis = _smooth_basis(adjusters[place], counts)
        for degree in (degree for degree in (0, *CURVE_DEGREES) if ROWS_PER_DEGREE * degree < len(counts)):
            terms = np.hstack([basis[:, : degree + 1], adjusters.T])
            residuals = values - (terms @ np.linalg.lstsq(terms * roots[:, None], (values * roots).T)[0]).T
            about_the_curve = _about_a_curve(residuals, counts, basis[:, : SPREAD_DEGREE + 1], charge)
            best[place] = max(best[place], about_the_curve - degree * len(values) * charge)
    return best


def _smooth_basis(column: Array, counts: Array) -> Array:
    """(N, degrees): polynomials in the column's ranks, orthonormal under the counts. Ties share a rank."""
    roots = np.sqrt(counts)[:, None]
    in_order = np.sort(column)
    ranks = (np.searchsorted(in_order, column) + np.searchsorted(in_order, column, "right")) / (2 * len(counts))
    return np.linalg.qr(legvander(2 * ranks - 1, max(CURVE_DEGREES)) * roots)[0] / roots


def _about_a_curve(residuals: Array, counts: Array, basis: Array, charge: float) -> float:
    """With one spread, or as a fan. A fan may be evenly filled, as a triangle is."""
    spreads = _changing_spreads(residuals, counts, basis)
    cost = len(residuals) * (np.log(spreads) @ counts) + SPREAD_DEGREE * charge
    steady = normal_score(residuals, counts)
    fanned = normal_score(residuals / spreads, counts) - cost
    if fanned < steady + Criteria.CLOSE or len(residuals) > 1:
        return max(steady, fanned)
    return max(fanned, _flat(residuals[0] / spreads, counts) - cost - charge)


def _changing_spreads(residuals: Array, counts: Array, basis: Array) -> Array:
    """(N). The log of their variance is a blend of the basis (N, P), found by two scoring steps."""
    precision = np.linalg.pinv((residuals * counts) @ residuals.T / counts.sum(), hermitian=True)
    squares = (residuals * (precision @ residuals)).mean(0)
    log_variance = basis @ (counts * np.log(squares + 0.02) @ basis)
    for _ in range(2):
        log_variance += basis @ (counts * (squares / np.exp(log_variance) - 1) @ basis).clip(-1e3, 1e3)
        log_variance = log_variance.clip(-20, 20)
    return np.exp(log_variance / 2)


def _heavy(values: Array, counts: Array) -> float:
    """One Student t distribution, after a few iterations of EM."""
    d = len(values)
    weights = counts
    for _ in range(HEAVY_ITERATIONS):
        offsets = values - (values @ weights / weights.sum())[:, None]
        scatter = (offsets * weights) @ offsets.T / weights.sum()
        distances = (offsets * (np.linalg.pinv(scatter, hermitian=True) @ offsets)).sum(0)
        weights = counts * row_weights(distances, d, HEAVY_TAILS)
    height = log_peak(d, HEAVY_TAILS) - np.linalg.slogdet(scatter)[1] / 2
    return float((height + log_falloff(distances, d, HEAVY_TAILS)) @ counts)


def _flat(values: Array, counts: Array) -> float:
    """Values (N) as a generalised normal, centred between their ends."""
    offsets = np.abs(values - weighted_quantiles(values, counts, [0.01, 0.99]).mean())
    reach = offsets.max()
    scores = []
    for exponent in FLAT_EXPONENTS:
        width = reach * (exponent * np.average((offsets / reach) ** exponent, weights=counts)) ** (1 / exponent)
        scores.append(-counts.sum() * (math.log(2 * width) + math.lgamma(1 + 1 / exponent) + 1 / exponent))
    return max(scores)


def skewness(column: Array, counts: Array) -> float:
    offsets = column - np.average(column, weights=counts)
    offsets /= np.abs(offsets).max() or 1
    return np.average(offsets**3, weights=counts) / (np.average(offsets**2, weights=counts) ** 1.5 or 1)


def straightened(column: Array, counts: Array) -> tuple[Array, float]:
    """The best shifted Box–Cox transform (N), and the log of its Jacobian."""
    low = column.min()
    reach = np.median(column) - low or np.ptp(column)
    shifts = [share * reach - low for share in SHIFTS] + [0.0] * int(low > 0)
    fractions = counts / counts.sum()
    logs = np.log(column + np.array(shifts)[:, None])
    middles = logs @ fractions
    powers = np.where(POWERS, POWERS, 1e-9)[:, None, None]
    bent = np.expm1(powers * (logs - middles[:, None])) / powers  # (powers, shifts, N)
    variances = np.square(bent - (bent @ fractions)[..., None]) @ fractions
    power, shift = np.unravel_index((np.log(variances) / 2 + middles).argmin(), variances.shape)
    return bent[power, shift], -middles[shift] * counts.sum()


def normal_score(values: Array, counts: Array) -> float:
    """The log-likelihood of the best single normal for the values (D, N)."""
    d = len(values)
    offsets = values - (values @ counts / counts.sum())[:, None]
    covariance = (offsets * counts) @ offsets.T / counts.sum()
    return counts.sum() * (log_peak(d, None) - (np.linalg.slogdet(covariance)[1] + d) / 2)


def trait_bic(term: Answers, rows: Observations) -> Work[float]:
    """Of one normal trait, such as an ability, which could be cut into classes that BIC likes.

    This is Bock's (1972) nominal response model. It is fitted by EM in which the T levels are classes with fixed
    shares, and each M-step is one of Newton's.
    """
    cells = rows.roles.cells[term].astype(float)  # (F, N)
    design = np.stack([np.ones(len(LEVELS)), LEVELS], 1)  # (T, 2)
    log_shares = -np.square(LEVELS) / 2
    log_shares -= np.logaddexp.reduce(log_shares)
    leading = np.linalg.eigh(np.cov(cells, aweights=rows.row_counts))[1][:, -1]
    coefficients = np.stack([np.log(term.estimate(cells @ rows.row_counts)), leading / np.abs(leading).max()], 1)
    score = -math.inf
    for _ in range(MOST_ITERATIONS):
        odds = np.exp((design @ coefficients.T).clip(-50, 50))
        probabilities = odds / term.totals(odds)  # (T, F)
        responsibilities = term.log_density(probabilities[None], cells) + log_shares[:, None]
        before, score = score, float(normalise(responsibilities, rows.counts)[0])
        if abs(score - before) < SETTLED:
            break
        given = responsibilities[0] @ cells.T
        expected = term.totals(given) * probabilities
        information = np.einsum("tf,ti,tj->fij", expected, design, design) + RIDGE * np.eye(2)
        coefficients += np.linalg.solve(information, ((given - expected).T @ design)[..., None])[..., 0].clip(-1, 1)
        yield None
    return term.free_parameters(2, 2, 0) * math.log(rows.total) - 2 * score
