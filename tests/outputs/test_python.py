"""The estimator and `show`."""

import gc
import multiprocessing
import os
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from builders import some_mixture
from PySide6.QtCore import QTimer
from sklearn import mixture
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_info, threadpool_limits

import gmm_studio
from gmm_studio.assets import asset
from gmm_studio.gui.window import MainWindow
from gmm_studio.library.estimator import GaussianMixture
from gmm_studio.mixture.model import draw

FRAME = pl.read_csv(asset("samples", "faithful.csv"))
X = FRAME.to_numpy()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_scikit_learns_own_checks():
    results = check_estimator(GaussianMixture(2, n_init=2), on_fail=None, on_skip=None)
    assert {one["check_name"]: str(one["exception"])[:200] for one in results if one["status"] == "failed"} == {}
    assert len(results) > 40


@pytest.mark.parametrize("shape", ["full", "tied", "diag", "spherical"])
def test_it_agrees_with_scikit_learn(shape):
    ours = GaussianMixture(2, covariance_type=shape, n_init=4, tol=1e-9).fit(X)
    theirs = mixture.GaussianMixture(2, covariance_type=shape, means_init=ours.means_, tol=1e-12, reg_covar=0).fit(X)
    for name in ("weights_", "means_", "covariances_", "precisions_", "lower_bound_"):
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), rtol=1e-3)
    for name in ("predict", "predict_proba", "score_samples", "score", "bic", "aic"):
        np.testing.assert_allclose(getattr(ours, name)(X), getattr(theirs, name)(X), atol=2e-3)


def test_a_search_over_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), GaussianMixture(n_init=2))
    search = GridSearchCV(pipeline, {"gaussianmixture__n_components": [1, 2]}, cv=KFold(2)).fit(X)
    assert search.best_params_ == {"gaussianmixture__n_components": 2}


def test_counts_are_repeats_and_empty_cells_are_the_command_lines(cli, tmp_path):
    counts = np.arange(len(X)) % 3
    counted = GaussianMixture(2, n_init=4).fit(X, sample_weight=counts)
    np.testing.assert_allclose(counted.means_, GaussianMixture(2, n_init=4).fit(X.repeat(counts, 0)).means_, rtol=1e-5)
    gappy = FRAME.with_columns(pl.when(pl.int_range(pl.len()) % 5 > 0).then("waiting"))
    gappy.write_csv(tmp_path / "t.csv")
    model = GaussianMixture(2).fit(gappy)
    expected = cli("fit", tmp_path / "t.csv", "--json")
    assert (model.means_.tolist(), model.bic(gappy)) == (expected["means"], pytest.approx(expected["bic"]))
    np.testing.assert_array_equal(model.predict(gappy.with_columns(other=1)), model.predict(gappy))
    with pytest.raises(ValueError, match="same order"):
        model.predict(gappy[::, ::-1])


def test_a_wholly_empty_row_is_no_part_of_the_score():
    model = GaussianMixture(2).fit(X)
    assert model.score(np.vstack([X, np.full((100, 2), np.nan)])) == pytest.approx(model.score(X))


def test_scikit_learns_check_of_column_names():
    from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency

    check_dataframe_column_names_consistency("GaussianMixture", GaussianMixture(n_init=1))


def test_find_and_the_model_file(cli, tmp_path):
    rng = np.random.default_rng(0)
    truth = np.repeat([0, 1], 300)
    frame = pl.DataFrame({"titre": np.exp(rng.normal(4 * truth, 0.6))})
    model = GaussianMixture("find", max_components=4, random_state=0).fit(frame)
    assert (len(model.groups_), model.scales_) == (2, ["log"])
    assert adjusted_rand_score(truth, model.predict(frame)) > 0.98
    assert model.score(frame) == pytest.approx(model.lower_bound_)
    rows, groups = model.sample(4000)
    assert np.median(rows[groups == 1]) == pytest.approx(np.exp(4), rel=0.1)
    model.save(tmp_path / "m.json")
    frame.write_csv(tmp_path / "t.csv")
    cli("apply", tmp_path / "m.json", tmp_path / "t.csv", "--labels", tmp_path / "l.csv")
    assert (pl.read_csv(tmp_path / "l.csv", infer_schema_length=None)["cluster"] - 1).to_list() == model.predict(
        frame
    ).tolist()
    assert GaussianMixture.load(tmp_path / "m.json").bic(frame) == pytest.approx(model.bic(frame))


def test_a_warning_quotes_the_cell():
    with_typo = np.vstack([X, [[3.3, 745.5]]])
    assert "where x1 is 745.5." in GaussianMixture(2, n_init=4).fit(with_typo).warnings_["outlier"]


def test_bad_input_names_the_cause():
    with pytest.raises(ValueError, match="nearly all of the weight"):
        GaussianMixture().fit(X[:3], sample_weight=[9.5, 0.1, 0.1])
    with pytest.raises(ValueError, match="x2 has no two different values"):
        GaussianMixture().fit(np.column_stack([X, np.ones(len(X))]))
    with pytest.raises(ValueError, match="n_components cannot be 'auto'"):
        GaussianMixture("auto").fit(X)
    with pytest.warns(UserWarning, match="iteration"):
        GaussianMixture(3, max_iter=1).fit(X)


def test_importing_and_fitting_load_neither_qt_nor_scikit_learn():
    script = "import sys, gmm_studio as g; g.show; g.GaussianMixture().fit([[1], [2], [4], [9]])\n"
    script += "sys.exit(any(name in sys.modules for name in ('PySide6', 'sklearn')))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def large_fit():
    rng = np.random.default_rng(0)
    return GaussianMixture(2, n_init=1).fit(draw(some_mixture(2, 1, rng, 30), 300_000, rng).values.T)


@pytest.mark.host
def test_blas_gets_its_threads_back():
    with threadpool_limits(2, "blas"):
        before = threadpool_info()
        GaussianMixture().fit(X).predict(X)
        assert threadpool_info() == before


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
def test_a_large_fit_after_a_fork():
    large_fit()
    child = multiprocessing.get_context("fork").Process(target=lambda: (large_fit(), os._exit(0)))
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0


@pytest.fixture
def shown(qapp, monkeypatch, tmp_path):
    """Calls `show`, does something in its window, and closes that once it is idle."""
    monkeypatch.setattr("gmm_studio.gui.app.home_folder", lambda: tmp_path)

    def run(act, *arguments):
        def window():
            return next(one for one in qapp.topLevelWidgets() if isinstance(one, MainWindow) and one.isVisible())

        closer = QTimer(interval=20)
        closer.timeout.connect(lambda: window().session.busy or (closer.stop(), window().close()))
        QTimer.singleShot(0, lambda: (act(window()), closer.start()))
        return gmm_studio.show(*arguments)

    return run


def test_show_gives_the_fit_back_and_leaves_the_host_as_it_was(shown, qapp):
    def state():
        return qapp.styleSheet(), qapp.palette(), qapp.font(), sys.excepthook, sys.getswitchinterval(), gc.isenabled()

    usual = qapp.styleSheet(), sys.getswitchinterval()
    qapp.setStyleSheet("QLabel { color: red }")
    sys.setswitchinterval(0.004)
    before = state()
    labelled = FRAME.with_columns(note=pl.lit("x"))
    result = shown(lambda window: window.fits.fit(), labelled)
    assert state() == before
    qapp.setStyleSheet(usual[0])
    sys.setswitchinterval(usual[1])
    np.testing.assert_array_equal(result.predict(labelled), GaussianMixture(2).fit_predict(X))


def test_show_begins_with_a_model(shown):
    model = GaussianMixture(3, n_init=2).fit(X)
    np.testing.assert_allclose(shown(lambda window: None, FRAME, model).means_, model.means_)
    assert shown(lambda window: None, X[:, 0]) is None
