"""The arguments and attributes that scikit-learn scripts use, against scikit-learn itself; and the roles."""

import datetime
import pickle

import numpy as np
import polars as pl
import pytest
from sklearn import mixture
from sklearn.exceptions import ConvergenceWarning

from gmm_studio.assets import asset
from gmm_studio.data import samples
from gmm_studio.library.estimator import GaussianMixture

X = pl.read_csv(asset("samples", "faithful.csv")).to_numpy()
PRECISIONS = {"full": [np.eye(2) / 9] * 2, "tied": np.eye(2) / 9, "diag": [[1, 0.1]] * 2, "spherical": [0.1, 0.2]}
ATTRIBUTES = "weights_", "means_", "covariances_", "precisions_", "precisions_cholesky_"


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("shape", PRECISIONS)
def test_from_the_same_start_each_step_is_scikit_learns(shape):
    start = {"weights_init": [0.3, 0.7], "means_init": [[4, 70], [2, 60]], "precisions_init": PRECISIONS[shape]}
    same = {"covariance_type": shape, "reg_covar": 0.05, "tol": 0, **start}
    ours = GaussianMixture(2, max_iter=1, warm_start=True, **same).fit(X).set_params(max_iter=2).fit(X)
    theirs = mixture.GaussianMixture(2, max_iter=3, **same).fit(X)
    for name in ATTRIBUTES:
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), rtol=1e-9)
    assert ours.lower_bounds_ == pytest.approx([theirs.lower_bound_, theirs.score(X)])


@pytest.mark.parametrize("kind", ["kmeans", "k-means++", "random", "random_from_data"])
def test_each_kind_of_start_reaches_the_fit(kind, capsys):
    model = GaussianMixture(2, init_params=kind, n_init=3, verbose=2).fit(X)
    assert model.score(X) * len(X) == pytest.approx(-1130.26, abs=0.01)
    assert "Iteration 0: " in capsys.readouterr().out


def test_assigned_parameters_are_used(tmp_path):
    theirs = mixture.GaussianMixture(2, random_state=0).fit(X)
    built = GaussianMixture(2)
    for name in ("weights_", "means_", "covariances_", "precisions_cholesky_"):
        setattr(built, name, getattr(theirs, name).copy())
    np.testing.assert_allclose(built.score_samples(X), theirs.score_samples(X))
    for model in (built, theirs):
        model.means_[0] += 1
        model.precisions_cholesky_ = 2 * model.precisions_cholesky_
    built.save(tmp_path / "m.json")
    np.testing.assert_allclose(GaussianMixture.load(tmp_path / "m.json").score_samples(X), theirs.score_samples(X))
    built.covariances_, built.precisions_ = 2 * built.covariances_, 2 * built.precisions_
    with pytest.raises(ValueError, match="do not agree"):
        built.predict(X)


def test_a_masked_cell_is_empty_and_a_constant_column_needs_reg_covar():
    masked = np.ma.masked_greater(X, 90)
    assert GaussianMixture().fit(masked).score(X) == GaussianMixture().fit(masked.filled(np.nan)).score(X)
    with_ones = np.column_stack([X, np.ones(len(X))])
    ours, theirs = (kind(reg_covar=0.01).fit(with_ones) for kind in (GaussianMixture, mixture.GaussianMixture))
    assert ours.score(with_ones) == pytest.approx(theirs.score(with_ones))


DAYS = [datetime.date(2020, 1, day) for day in range(1, 9)]


@pytest.mark.parametrize(
    ("arguments", "data", "cause"),
    [
        ({}, np.array(DAYS, "datetime64[D]")[:, None], "Dates"),
        ({}, pl.DataFrame({"day": DAYS, "x": range(8)}), "Dates"),
        ({"n_init": 0}, X, "n_init"),
        ({"means_init": [1, 2]}, X, "means_init has the shape"),
        ({"weights_init": [0.4]}, X, "add up to 1"),
        ({"precisions_init": [-np.eye(2)]}, X, "positive definite"),
        ({"init_params": "best"}, X, "init_params"),
        ({"n_components": "find", "warm_start": True}, X, "its own starts"),
        ({"roles": {"x0": "covariate"}}, X, "role of x0"),
    ],
)
def test_what_cannot_work_is_refused(arguments, data, cause):
    with pytest.raises(ValueError, match=cause):
        GaussianMixture(**arguments).fit(data)


def test_a_loaded_model_knows_how_its_fit_ended_or_says_that_it_does_not(cli, tmp_path, monkeypatch):
    monkeypatch.undo()
    with pytest.warns(ConvergenceWarning):
        GaussianMixture(3, max_iter=2, n_init=1).fit(X).save(tmp_path / "m.json")
    loaded = GaussianMixture.load(tmp_path / "m.json")
    assert (loaded.converged_, loaded.n_iter_, "not_converged" in loaded.warnings_) == (False, 2, True)
    cli("fit", "--sample", "faithful", "-k", 1, "--model", tmp_path / "m.json")
    with pytest.raises(AttributeError, match="nothing recorded its converged_"):
        GaussianMixture.load(tmp_path / "m.json").converged_  # noqa: B018


def test_find_gives_its_groupings_and_any_one_of_them():
    model = GaussianMixture("find", max_components=3, n_groups=1).fit(X[:, :1])
    found = model.result_["selection"]
    assert len(model.groups_) == 1 and found["confidence"] == "clear"


@pytest.mark.parametrize(
    ("sample", "roles", "flags"),
    [
        ("ages", {"grain": "ignore", "age 2σ": "2sd of age"}, ["--errors", "age", "age 2σ", "--errors-are", "2sd"]),
        ("marker", {"age": "adjust", "plate": "adjust"}, ["--adjust", "age", "plate"]),
        ("lines", {"x": "regress", "line": "ignore"}, ["--adjust", "x", "--slopes", "each"]),
        (
            "symptoms",
            {"age": "predictor", **dict.fromkeys(samples.SYMPTOMS, "category")},
            ["--categories", *samples.SYMPTOMS, "--predictors", "age"],
        ),
    ],
)
def test_roles_give_what_the_command_line_gives(cli, tmp_path, sample, roles, flags):
    frame = pl.DataFrame(getattr(samples, sample)(np.random.default_rng(0)))
    frame.write_csv(tmp_path / "t.csv")
    outputs = "--model", tmp_path / "m.json", "--labels", tmp_path / "l.csv", "--json"
    expected = cli("fit", tmp_path / "t.csv", *flags, "--starts", 4, *outputs)
    model = pickle.loads(pickle.dumps(GaussianMixture(2, n_init=4, roles=roles).fit(frame)))
    for key in ("slopes", "categories", "predictors"):
        assert model.result_.get(key) == expected.get(key)
    for one in (model, GaussianMixture.load(tmp_path / "m.json")):
        assert one.bic(frame) == pytest.approx(expected["bic"])
        assert (one.predict(frame) + 1).tolist() == pl.read_csv(tmp_path / "l.csv")["cluster"].to_list()
