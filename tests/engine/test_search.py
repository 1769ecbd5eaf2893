import numpy as np
import pytest
from builders import codes, fitted, line_mixture, run_of, some_mixture, steps_of, study_of, swept

from gmm_studio.messages import UserError
from gmm_studio.mixture import Stopping
from gmm_studio.mixture.families import FAMILIES
from gmm_studio.mixture.model import Model, draw
from gmm_studio.mixture.observations import observe
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.search.optima import CREEPING, search_optima
from gmm_studio.results.verdicts import verdict
from gmm_studio.study.jobs.fitting import play_optimum
from gmm_studio.study.study import against
from gmm_studio.work import finish

BEST_KNOWN = [("heights", 2, -2405.255), ("faithful", 3, -1114.44), ("iris", 3, -180.185), ("penguins", 3, -5150.688)]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("sample", "k", "best"), BEST_KNOWN)
def test_the_default_reaches_the_best_known_fit(sample, k, best, seed):
    run = run_of(sample, k=k, seed=seed)
    assert run.steps.last.log_likelihood == pytest.approx(best, abs=0.01)
    assert run.steps[0].iteration == 0
    assert run.steps[0].log_likelihood < best - 0.1
    assert (np.diff(run.mixture.means[:, 0]) > 0).all()


@pytest.mark.parametrize("seed", range(6))
def test_groups_hidden_behind_a_shared_size_factor_are_found(seed):
    rng = np.random.default_rng(seed)
    size = np.outer(*[rng.uniform(4, 9, 5)] * 2)
    source = Mixture(
        np.full(4, 0.25),
        1.2 * np.linalg.qr(rng.standard_normal((5, 5)))[0][:4],
        np.tile(size + 0.05 * np.eye(5), (4, 1, 1)),
    )
    values = draw(source, 240, rng).values
    from_truth = steps_of(observe(values), source, count=200)[-1].log_likelihood
    assert run_of(values, k=4).steps.last.log_likelihood > from_truth - 0.05


def test_em_follows_the_strips_and_kmeans_cuts_them():
    run = run_of("strips", kmeans=True)
    assert against(run.prepared, "group", run.labels.winners, 3).ari > 0.97
    assert against(run.prepared, "group", run.kmeans.labels, 3).ari < 0.1


@pytest.mark.parametrize("rows", [150, 9_000])
def test_the_order_of_rows_and_columns_changes_nothing(rows, monkeypatch):
    monkeypatch.setattr("gmm_studio.mixture.search.optima.MOST_MOVES", 2)
    rng = np.random.default_rng(1)
    values = draw(some_mixture(3, 3, rng, 1.0), rows, rng).values
    order = rng.permutation(rows)
    settings = {"k": 4, "starts": 3, "stopping": Stopping(cap=100)}  # so few that luck would show
    plain = run_of(values, **settings)
    mixed = run_of(values[[2, 0, 1]][:, order], **settings)
    assert mixed.steps.last.log_likelihood == pytest.approx(plain.steps.last.log_likelihood, abs=1e-6)
    np.testing.assert_allclose(mixed.labels.certainty, plain.labels.certainty[order], atol=1e-5)


@pytest.mark.parametrize("start", ["best", "kmeans", "kmeans++", "random"])
def test_the_same_seed_gives_the_same_run(start):
    first, again, other = (
        run_of("iris", start=start, seed=seed, k=5, starts=8 if start == "best" else None) for seed in (1, 1, 2)
    )
    assert [step.mixture for step in first.steps] == [step.mixture for step in again.steps]
    assert first.steps[0].mixture != other.steps[0].mixture


def test_other_optima_are_distinct_and_can_be_played():
    run = run_of("faithful", k=3)
    optima = run.fit.search.optima
    assert len(optima) > 2
    assert optima[0].reached > 5
    other = finish(play_optimum(run, optima[1]))
    assert other.steps.last.log_likelihood == pytest.approx(optima[1].log_likelihood, abs=0.05)
    assert other.steps.last.log_likelihood < run.steps.last.log_likelihood - 1


@pytest.mark.parametrize(("seed", "spread"), [(0, 1.0), (1, 1.5), (2, 2.5)])
def test_tied_values_do_not_pass_for_groups(seed, spread):
    comparison = swept(study_of(np.random.default_rng(seed).normal(10, spread, 500).round()))
    assert comparison.optima[0].k == 1
    assert "one group" in verdict(comparison)


@pytest.mark.parametrize(
    ("sample", "k", "code", "mclust"), [("faithful", 3, "EEE", 2314.316), ("iris", 2, "VEV", 561.729)]
)
def test_the_sweep_is_at_least_as_good_as_mclust(sample, k, code, mclust):
    comparison = swept(study_of(sample), (1, 5), every_family=True)
    best = comparison.optima[0]
    assert (best.k, best.model.family.code, len(comparison.optima)) == (k, code, 70)
    assert mclust - 0.5 < best.criteria.bic < mclust + 0.01
    assert "Too close to rule out" in verdict(comparison)


def test_a_small_distant_group_is_a_group():
    values = np.append(np.random.default_rng(3).normal(0, 1, 400), np.random.default_rng(4).normal(15, 0.02, 12))
    run = run_of(values)
    assert run.summary.sizes.tolist() == [400, 12]
    assert codes(run) == []


def test_a_rare_group_in_many_rows_is_found():
    source = line_mixture([0.998, 0.002], [0, 9], [1, 0.5])
    assert run_of(draw(source, 60_000, np.random.default_rng(5)).values).mixture.means[1, 0] == pytest.approx(
        9, abs=0.2
    )


def test_more_groups_than_different_rows_are_refused():
    with pytest.raises(UserError, match="only 2 different rows"):
        fitted(study_of([1, 2] * 20, k=5))


def test_a_sweep_of_many_rows_is_scored_as_the_full_fits_would_be():
    rng = np.random.default_rng(6)
    study = study_of(draw(some_mixture(3, 2, rng), 40_000, rng).values, k=3)
    best = swept(study, (2, 4)).optima[0]
    assert best.k == 3
    assert best.criteria.bic == pytest.approx(fitted(study).run.criteria.bic, abs=0.5)


def test_many_patterns_of_empty_cells_are_all_fitted():
    rng = np.random.default_rng(7)
    source = some_mixture(3, 8, rng, 1.5)
    values = draw(source, 400, rng).values
    values[rng.random(values.shape) < 0.07] = np.nan
    run = run_of(values, k=3)
    assert (len(run.prepared.data.patterns) > 30, run.prepared.data.rows) == (True, 400)
    assert run.steps.last.log_likelihood > steps_of(run.prepared.data, source, count=15)[-1].log_likelihood - 0.05


@pytest.mark.parametrize("code", FAMILIES)
def test_wild_scales_and_a_wild_row_give_a_fit_or_a_message(code):
    values = np.random.default_rng(8).standard_normal((3, 30))
    values[:, 0] *= 1e12
    assert np.isfinite(run_of(values, k=3, covariance=code, starts=8).criteria.icl)
    wild = study_of(values[:, 1:] * [[1e33], [1], [1e-20]], covariance=code, starts=8)
    if code in ("EII", "VII", "EVE", "VVE", "EEV", "VEV"):
        with pytest.raises(UserError, match="Standardise"):
            fitted(wild)
        wild = wild.choosing(standardize=True)
    assert np.isfinite(fitted(wild).run.criteria.icl)


@pytest.mark.parametrize(("d", "rare"), [(1, 30), (2, 10), (6, 12)])
def test_a_distant_group_of_one_row_in_ten_thousand_is_found(d, rare):
    rng = np.random.default_rng(d)
    values = rng.normal(size=(d, 100_000 + rare))
    values[0, :50_000] -= 5
    values[:, -rare:] += 14 / d**0.5
    run = run_of(values, k=3)
    assert (run.labels.winners[-rare:] == 2).all() and run.summary.sizes[2] < 1.5 * rare
    assert swept(study_of(values), (1, 4)).optima[0].k == 3


def test_an_upright_component_needs_no_row_for_each_column():
    values = np.random.default_rng(0).normal(size=(30, 60)) + 2 * (np.arange(60) % 2)
    assert swept(study_of(values, covariance="VVI"), (1, 3)).optima[0].k == 2
    assert "collapsed" in codes(run_of(values))


@pytest.mark.parametrize("spread", [0.25, 0.4, 0.6])
def test_tight_heaps_of_whole_numbers_far_apart_are_groups(spread):
    values = np.random.default_rng(0).normal(np.repeat([5, 25], 200), spread).round()
    assert swept(study_of(values), every_family=True).optima[0].k == 2


@pytest.mark.parametrize("seed", range(3))
def test_rounding_outlasts_an_odd_cell_and_a_logarithm(seed):
    rng = np.random.default_rng(seed)
    odd = study_of(np.append(rng.normal(10, 1.5, 500).round(), 10.01))
    logged = study_of(rng.lognormal(1.7, 0.5, 800).round().clip(1)).with_scale("a", "log")
    assert [swept(study, (1, 6), every_family=True).optima[0].k for study in (odd, logged)] == [1, 1]


@pytest.mark.parametrize(
    ("sample", "settings"),
    [
        ("heights", {}),
        ("faithful", {"heavy_tails": True}),
        ("faithful", {"background": True}),
        ("ages", {}),
        ("eggs", {}),
        ("coins", {}),
    ],
)
def test_a_default_run_begins_far_from_where_it_ends_and_that_is_the_best(sample, settings):
    run = run_of(sample, **settings)
    first, last = (run.grouped.of(step.mixture).posterior(run.fit.data)[0] for step in (run.steps[0], run.steps.last))
    assert np.abs(first - last).max(0).mean() > 0.15
    assert run.fit.is_the_best_found


def test_em_is_cut_short_where_too_few_rows_are_whole_to_bound_it():
    rng = np.random.default_rng(0)
    values = rng.standard_normal((14, 24))
    values[rng.integers(5, size=14), np.arange(14)] = np.nan
    run = run_of(values, k=1)
    assert run.steps.last.iteration <= CREEPING


def test_a_search_that_confirms_another_makes_fewer_moves_and_ends_at_the_same_optimum():
    rng = np.random.default_rng(0)
    data = observe(draw(some_mixture(4, 2, rng, 6.0), 160, rng).values)
    model = Model(4, FAMILIES["VVV"])
    alone = finish(search_optima(data, model, 0))
    best = alone.optima[0].log_likelihood
    confirming = finish(search_optima(data, model, 0, known=best))
    assert confirming.moves < alone.moves
    assert confirming.optima[0].log_likelihood == pytest.approx(best, abs=0.01)
    assert finish(search_optima(data, model, 0, known=best - 5)).moves == alone.moves
