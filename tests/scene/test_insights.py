"""The views of why EM works are exact."""

import re
from dataclasses import replace

import numpy as np
import pytest
from builders import fitted, run_of, scipy_score, scipy_shares, scipy_terms, some_mixture, study_of
from sklearn.cluster import KMeans

from gmm_studio.mixture import Bound
from gmm_studio.mixture.analysis.insights import Concessions
from gmm_studio.mixture.em.climb import Stopping, last_step
from gmm_studio.mixture.model import draw
from gmm_studio.scene.insights import shown_figure, terrain_of
from gmm_studio.scene.plot.projection import separating_projection
from gmm_studio.scene.plot.projections import Projections, as_turn, frame_of, separating_frame, turned
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.study.view import View
from gmm_studio.work import finish


def request_of(run, position=np.inf, **view):
    return PlotRequest(Projections(run.prepared), View(**view), run, position)


def scene_of(run, position=np.inf, **view):
    return shown_figure(request_of(run, position, **view), (600, 400)).scenes[0]


def cloud(rows=200, d=2):
    rng = np.random.default_rng(5)
    return draw(some_mixture(3, d, rng, 1.5), rows, rng).values


@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"covariance": "EII"},
        {"covariance": "VEI"},
        {"covariance": "EVV"},
        {"heavy_tails": True},
        {"background": True},
    ],
    ids=str,
)
def test_the_bound_touches_never_exceeds_and_has_its_top_at_the_next_iterate(settings, gaps):
    values = cloud()
    values[0, : 30 * gaps] = np.nan
    run = run_of(values, k=3, start="random", stopping=Stopping(cap=8), **settings)
    for place in (1, 5):
        for part in (0.1, 0.5, 1):
            scene = scene_of(run, place + part, insight="climb", half_steps=True)
            (along, curve), (_, bound) = (scene.named(name)[0].xy.T for name in ("log-likelihood", "bound"))
            assert (bound <= curve + 1e-8)[curve > scene.y.low].all()
            assert (abs(bound - curve)[along == 0] < 1e-8) == (part >= 0.5)
        assert along[bound.argmax()] == 1 and "cannot fall" in scene.caption
        before, after = run.steps[place : place + 2]
        reached = Bound.of(run.prepared.data, run.fit.model, before.mixture).after
        np.testing.assert_allclose(reached.covariances, after.mixture.covariances, rtol=1e-6, atol=1e-9)
        np.testing.assert_allclose(reached.means, after.mixture.means)
        if "heavy_tails" not in settings:
            assert curve[along == 1] == pytest.approx(after.log_likelihood - before.log_likelihood, abs=1e-6)


def test_the_bound_is_jensens():
    values = cloud()
    run = run_of(values, k=3, start="random", stopping=Stopping(cap=3))
    before = run.steps[1].mixture
    climb = Bound.of(run.prepared.data, run.fit.model, before)
    shares = scipy_shares(before, values)
    for place in (0.5, 1.5):
        terms = scipy_terms(before.towards(climb.after, place), values)
        assert climb.at(place, climb.bound) == pytest.approx((shares * (terms - np.log(shares))).sum())


def test_creeping_is_said_only_of_overlap():
    assert "creeps" in scene_of(run_of("heights", starts=2), 20, insight="climb").caption
    assert "creeps" not in scene_of(run_of("faithful", starts=2), insight="climb").caption


@pytest.mark.parametrize("axes", [(), (("spread", 0, 1), ("share", 1, 0)), (("mean", 2, 0), ("mean", 2, 1))])
def test_the_map_is_the_likelihood_and_the_playhead_is_on_it(axes):
    values = cloud()
    run = run_of(values, k=3, start="random", stopping=Stopping(cap=4))
    request = request_of(run, 2, insight="landscape", map_axes=axes)
    terrain = terrain_of(request)
    xs, ys = terrain.grid
    for row, column in ((3, 40), (40, 3), (20, 21)):
        mixture = terrain.plane.at(xs[column], ys[row])
        assert (terrain.plane.x.of(mixture), terrain.plane.y.of(mixture)) == pytest.approx((xs[column], ys[row]))
        assert terrain.heights[row, column] == pytest.approx(scipy_score(mixture, values))
    scene = shown_figure(request, (600, 400)).scenes[0]
    here = terrain.plane.at(*scene.named("playhead")[0].xy[0])
    assert scipy_score(here, values) == pytest.approx(run.steps[2].log_likelihood)
    assert ("mirror" in scene.caption) == (not axes)


def test_a_tint_is_where_em_ends_from_there():
    run = run_of("faithful", starts=2)
    terrain = terrain_of(request_of(run, basins=True))
    finish(terrain.survey())
    found = terrain.surveyed
    np.testing.assert_allclose(found.optima[0].means, found.optima[1].means[::-1], rtol=0.01)
    for row, column in ((2, 18), (18, 2), (10, 14)):
        start = terrain.plane.at(terrain.starts[0][column], terrain.starts[1][row])
        end = finish(last_step(run.prepared.data, start, run.fit.model, Stopping()))
        np.testing.assert_allclose(end.mixture.means, found.optima[found.ends[row, column]].means, rtol=0.01)


@pytest.mark.parametrize("standardize", [False, True])
def test_the_soft_end_is_em_and_the_hard_end_is_kmeans(standardize):
    values = cloud() * [[1], [3]]
    run = fitted(study_of(values, k=3, start="kmeans++").choosing(standardize=standardize)).run
    data = run.prepared.data
    start = run.steps[0].mixture
    np.testing.assert_allclose(Concessions().run(data, start, run.family)[4].means, run.steps[4].mixture.means)
    unit = data.stats.unit
    expected = KMeans(3, init=start.means / unit, n_init=1, tol=0).fit(values.T / unit).labels_
    request = request_of(run, insight="bridge", concessions=Concessions(True, True, 1))
    scene = shown_figure(request, (600, 400)).scenes[0]
    (rows,) = scene.named("rows")
    order = np.argsort(rows.xy[:, 0])
    np.testing.assert_array_equal(rows.colour[order], request.palette.rgb[expected[np.argsort(values[0])]])
    assert "This is K-Means" in scene.caption


@pytest.mark.parametrize("insight", ["landscape", "climb", "bridge"])
def test_a_sample_is_owned_up_to(insight):
    few = Stopping(cap=3)
    assert "of the 9,000 rows" in scene_of(run_of(cloud(9_000), start="random", stopping=few), insight=insight).caption
    assert "Worked out on" not in scene_of(run_of(cloud(), start="random", stopping=few), insight=insight).caption


def test_the_cloud_turns_rigidly_and_glides_to_the_separating_plane():
    run = run_of("iris", starts=4)
    data = run.prepared.data
    frame = turned(frame_of((), data), 0.7, -0.4)
    np.testing.assert_allclose(frame @ frame.T, np.eye(3), atol=1e-12)
    request = request_of(run, projection="turned", turn=as_turn(frame))
    shown = request.context((400, 400)).projection
    np.testing.assert_allclose(shown.places, frame[:2] @ data.scaled(), atol=1e-9)
    ended = replace(request, view=replace(request.view, turn=as_turn(separating_frame(frame, run.mixture, data))))
    bases = ended.context((400, 400)).projection.basis, separating_projection(run.prepared, run.mixture).basis
    assert np.linalg.matrix_rank(np.vstack(bases), 1e-9) == 2


@pytest.mark.parametrize("view", ["landscape", "climb", "bridge", "turned"])
def test_the_command_line_draws_each(cli, tmp_path, view):
    words = "--sample", "iris" if view == "turned" else "faithful", "--init", "kmeans"
    cli("fit", *words, "--view", view, "--plot", tmp_path / "p.svg", "--save", tmp_path / "p.gmmstudio")
    cli("export", tmp_path / "p.gmmstudio", "--plot", tmp_path / "again.svg")
    cli(
        "export",
        tmp_path / "p.gmmstudio",
        "--view",
        "turned" if view == "climb" else "climb",
        "--plot",
        tmp_path / "o.svg",
    )
    own, again, other = ((tmp_path / f"{name}.svg").read_bytes() for name in ("p", "again", "o"))
    assert own == again != other


@pytest.mark.parametrize("sample", ["iris", "penguins", "scores"])
def test_a_separating_axis_rises_and_falls_with_the_columns_that_name_it(sample):
    run = run_of(sample)
    projection = separating_projection(run.prepared, run.mixture)
    for title, places in zip(projection.titles, projection.places):
        first, sign, second, turned = re.fullmatch("Mostly (.+) ([+−]) (.+?)(, reversed)?", title).groups()
        values = run.prepared.data.values[[run.prepared.columns.index(name) for name in (first, second)]]
        signs = np.sign(np.corrcoef(places, values)[0, 1:]) * (-1 if turned else 1)
        assert signs.tolist() == [1, 1 if sign == "+" else -1]
