"""Heavy tails, a background and fitted scales, against scipy."""

import numpy as np
import pytest
from builders import (
    fitted,
    line_mixture,
    round_start,
    run_of,
    scipy_score,
    scipy_shares,
    scipy_terms,
    some_mixture,
    steps_of,
    study_of,
)
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.optimize import minimize
from scipy.special import logsumexp

from gmm_studio.mixture import Cutoff
from gmm_studio.mixture.families import FAMILIES, Family
from gmm_studio.mixture.grouped import GroupedMixture
from gmm_studio.mixture.model import Model, draw
from gmm_studio.mixture.observations import observe
from gmm_studio.mixture.transforms import Scale, Transform
from gmm_studio.results.methods.paragraph import methods
from gmm_studio.results.parameters import parameters
from gmm_studio.study.storage.project import Project, open_project, save_project
from gmm_studio.work import finish

seeds = st.integers(0, 10**6)
TRANSFORMS = [
    Transform(Scale.LOG),
    Transform(Scale.ASINH, 3.0),
    Transform(Scale.BOX_COX, -0.6, 4.0),
    Transform(Scale.BOX_COX, 0.0, 4.0),
    Transform(Scale.YEO_JOHNSON, 0.4, 5.0, 2.0),
    Transform(Scale.YEO_JOHNSON, 2.0, 5.0, 2.0),
]


def observed_score(mixture, values, counts):
    """Each row is scored by the marginal of its filled columns."""
    total = 0
    is_filled = ~np.isnan(values)
    for filled in np.unique(is_filled, axis=1).T:
        own = (filled[:, None] == is_filled).all(0)
        terms = scipy_terms(mixture.marginal(np.flatnonzero(filled)), values[filled][:, own])
        total += logsumexp(terms, 0) @ counts[own]
    return total


@pytest.mark.usefixtures("either_form")
@pytest.mark.parametrize("code", FAMILIES)
@pytest.mark.parametrize(("tails", "background"), [(True, False), (False, True), (True, True)])
def test_the_likelihood_is_scipys_and_never_falls_with_counts_and_empty_cells(code, tails, background):
    rng = np.random.default_rng(list(FAMILIES).index(code))
    source = some_mixture(2, 3, rng).with_parameters(tails=3.0)
    values = draw(source, 90, rng).values
    values[1:][rng.random((2, 90)) < 0.15] = np.nan
    counts = rng.integers(1, 4, 90).astype(float)
    data = observe(values, counts)
    start = Model(2, FAMILIES[code], tails, background).completed(round_start(source), data)
    steps = steps_of(data, start, code, 25)
    assert np.diff([step.log_likelihood for step in steps]).min() > -1e-7
    assert steps[-1].log_likelihood == pytest.approx(observed_score(steps[-1].mixture, values, counts))
    assert GroupedMixture.of(steps[-1].mixture).shares.sum() == pytest.approx(1)


@given(seeds, st.sampled_from(list(FAMILIES)), st.sampled_from([None, 1.5, 6.0, 150.0]), st.booleans())
def test_the_likelihood_never_falls_whatever_the_true_tails(seed, code, tails, background):
    rng = np.random.default_rng(seed)
    source = some_mixture(3, 2, rng).with_parameters(tails=tails)
    data = observe(draw(source, 200, rng).values)
    start = Model(3, FAMILIES[code], True, background).completed(round_start(source), data)
    assert np.diff([step.log_likelihood for step in steps_of(data, start, code, 15)]).min() > -1e-7


def test_one_t_component_is_scipys_fit():
    values = stats.t(4, 10, 2).rvs(800, random_state=0)
    run = run_of(values, k=1, heavy_tails=True)
    found = run.mixture.tails, run.mixture.means[0, 0], run.mixture.spreads[0, 0]
    assert found == pytest.approx(stats.t.fit(values, 4, loc=10, scale=2), rel=0.01)
    assert run.fit.free_parameters == 3


def test_the_background_reaches_the_maximum_that_an_optimiser_finds():
    rng = np.random.default_rng(0)
    values = np.append(rng.normal(0, 1, 300), rng.uniform(-20, 20, 60))

    def loss(p):
        return -np.log((1 - p[0]) * stats.norm.pdf(values, p[1], p[2]) + p[0] / np.ptp(values)).sum()

    best = minimize(loss, [0.2, 0, 1], bounds=[(0.01, 0.9), (-5, 5), (0.1, 5)])
    run = run_of(values, k=1, background=True)
    assert (run.fit.log_likelihood, run.mixture.background) == pytest.approx((-best.fun, best.x[0]), abs=1e-3)
    assert run.fit.free_parameters == len(best.x)


def test_the_power_of_one_component_is_scipys_box_cox():
    values = np.random.default_rng(0).gamma(2, 3, 500)
    bent, power = stats.boxcox(values)
    expected = stats.norm.logpdf(bent, bent.mean(), bent.std()).sum() + (power - 1) * np.log(values).sum()
    run = fitted(study_of(values, k=1).with_scale("a", "power")).run
    assert run.prepared.transforms[0].parameter == pytest.approx(power, abs=0.005)
    assert (run.fit.log_likelihood_original, run.fit.free_parameters) == pytest.approx((expected, 3), abs=1e-3)


def test_the_power_of_two_components_is_at_the_joint_maximum():
    values = draw(line_mixture([0.5, 0.5], [3, 7], [0.6, 0.9]), 500, np.random.default_rng(0)).values[0] ** 3

    def loss(p):
        mixture = line_mixture([p[0], 1 - p[0]], p[1:3], p[3:5])
        return -scipy_score(mixture, (values ** p[5])[None]) - np.log(p[5] * values ** (p[5] - 1)).sum()

    bounds = [(0.1, 0.9), (0, 99), (0, 99), (0.01, 9), (0.01, 9), (0.05, 1)]
    best = minimize(loss, [0.5, 3, 7, 0.6, 0.9, 1 / 3], bounds=bounds, tol=1e-12)
    run = fitted(study_of(values).with_scale("a", "power")).run
    assert run.fit.log_likelihood_original == pytest.approx(-best.fun, abs=0.01)


def test_yeo_johnson_is_scipys():
    x = np.linspace(-9, 9, 19)
    np.testing.assert_allclose(Transform(Scale.YEO_JOHNSON, 0.4).forward(x), stats.yeojohnson(x, 0.4))


@pytest.mark.parametrize("transform", TRANSFORMS)
def test_a_transform_has_its_inverse_and_its_slope(transform):
    x = np.geomspace(0.1, 200, 30)
    np.testing.assert_allclose(transform.inverse(transform.forward(x)), x)
    slopes = (transform.forward(x + 1e-6) - transform.forward(x - 1e-6)) / 2e-6
    np.testing.assert_allclose(transform.log_slope(x), np.log(slopes), atol=1e-4)


@pytest.mark.parametrize("tails", [None, 2.5])
@pytest.mark.parametrize("partition", [((0,), (1,), (2,)), ((0, 1, 2),)])
@pytest.mark.parametrize("share", [0.5, 0.95])
def test_an_outline_holds_the_share_that_it_says(tails, partition, share):
    rng = np.random.default_rng(0)
    mixture = some_mixture(3, 2, rng, 1.5).with_parameters(tails=tails)
    values, source, *_ = draw(mixture, 20_000, rng)
    points = values[:, np.isin(source, partition[0])].T
    crossings = sum(is_inside(line, points) for line in GroupedMixture(mixture, partition).outline(0, share))
    assert np.mean(crossings % 2) == pytest.approx(share, abs=0.02)


def is_inside(line, points):
    """By the number of the line's edges that lie to the right of each point."""
    (x0, y0) = line[:-1].T
    (x1, y1) = line[1:].T
    x, y = points.T[:, :, None]
    straddles = (y0 > y) != (y1 > y)
    to_the_right = ((x1 - x0) * (y - y0) > (x - x0) * (y1 - y0)) == (y1 > y0)
    return (straddles & to_the_right).sum(1) % 2


def test_a_joined_group_sums_its_components():
    mixture = line_mixture([0.2, 0.3, 0.5], [0, 2, 9], [1, 2, 1]).with_parameters(tails=5.0)
    grouped = GroupedMixture(mixture, ((0, 1), (2,)))
    x = np.linspace(-5, 12, 30)[None]
    terms = scipy_terms(mixture, x)
    np.testing.assert_allclose(grouped.log_densities(x), [logsumexp(terms[:2], 0), terms[2]])
    levels = np.array([0.025, 0.5, 0.975])
    quantiles = grouped.quantiles(0, levels)[0]
    below = 0.4 * stats.t.cdf(quantiles, 5) + 0.6 * stats.t.cdf(quantiles, 5, 2, 2)
    np.testing.assert_allclose(below, levels, atol=1e-3)
    (cut,) = Cutoff.between(grouped, -3, 12)
    assert scipy_shares(mixture, np.array([[cut.value]]))[2, 0] == pytest.approx(0.5)


def test_a_subclass_of_family_can_be_fitted_and_saved(monkeypatch, tmp_path):
    class UnitComponents(Family):
        def parameters(self, k, d):
            return 0

        def estimate(self, scatter, sizes, previous, passes=0):
            return np.broadcast_to(np.eye(scatter.shape[-1]), scatter.shape).copy()

    monkeypatch.setitem(FAMILIES, "UNIT", UnitComponents("UNIT", rules="EII"))
    study = fitted(study_of("blobs", covariance="UNIT"))
    np.testing.assert_allclose(study.run.mixture.spreads, 1)
    assert study.run.fit.free_parameters == 8
    assert "UNIT" in methods(study.run)
    finish(save_project(Project(study), path := tmp_path / "p.gmmstudio"))
    assert finish(open_project(path)).study.run.family.code == "UNIT"


def test_the_table_gives_the_median_and_the_range_of_a_t_component():
    run = run_of(stats.t(4, 10, 2).rvs(800, random_state=0), k=1, heavy_tails=True)
    component = stats.t(run.mixture.tails, run.mixture.means[0, 0], run.mixture.spreads[0, 0])
    shown = {name: float(value) for name, value in parameters(run, one_number_a_cell=True).rows[2:]}
    levels = {"a, median": 0.5, "a, 2.5th percentile": 0.025, "a, 97.5th percentile": 0.975}
    assert shown == pytest.approx({name: component.ppf(level) for name, level in levels.items()}, abs=0.01)
