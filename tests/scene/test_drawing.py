import math
from dataclasses import replace

import numpy as np
import pytest
from builders import fitted, line_mixture, prepared_of, run_of, scipy_shares, scipy_terms, some_mixture, study_of
from scipy.spatial import cKDTree
from scipy.stats import chi2

from gmm_studio.data.reading import read_table, table_of
from gmm_studio.mixture import FitCheck
from gmm_studio.mixture.analysis.cutoffs import Cutoff
from gmm_studio.mixture.grouped import GroupedMixture
from gmm_studio.mixture.model import draw
from gmm_studio.mixture.separation import Separation
from gmm_studio.mixture.transforms import Scale, Transform
from gmm_studio.scene.explanation import arithmetic, explain
from gmm_studio.scene.figures import figures_for, make_figure
from gmm_studio.scene.plot.layers import LAYERS, compose
from gmm_studio.scene.plot.panels import panel_figure
from gmm_studio.scene.plot.projections import Projections
from gmm_studio.scene.plot.request import PlotRequest, matrix
from gmm_studio.scene.primitives import Annotation, Axis, Curve, Points
from gmm_studio.study.jobs.fitting import with_partition
from gmm_studio.study.study import Study
from gmm_studio.study.view import PROJECTIONS, Page, View
from gmm_studio.work import finish

SIZE = 600, 400


def request_of(run, position=math.inf, **view):
    return PlotRequest(Projections(run.prepared), View(**view), run, position)


def scene_of(request):
    return compose(request.context(SIZE))


def drawn(item):
    return item.xy[~np.isnan(item.xy).any(1)]


@pytest.mark.parametrize("sample", ["blobs", "nested", "spreads"])
def test_boundaries_are_where_the_winner_changes_and_nowhere_else(sample):
    run = run_of(sample)
    scene = scene_of(request_of(run))
    line = drawn(scene.named("boundaries")[0])
    terms = np.sort(scipy_terms(run.mixture, line.T), 0)
    assert np.abs(terms[-1] - terms[-2]).max() < 0.1
    grid = np.stack(
        np.meshgrid(np.linspace(scene.x.low, scene.x.high, 150), np.linspace(scene.y.low, scene.y.high, 100))
    )
    winners = scipy_terms(run.mixture, grid.reshape(2, -1)).argmax(0).reshape(100, 150)
    changes = grid[:, :, 1:][:, np.diff(winners) != 0].T
    assert cKDTree(line).query(changes)[0].max() < (scene.x.high - scene.x.low) / 100
    assert len(np.unique(line.round(9), axis=0)) > 0.97 * len(line)  # drawn once, or dashes would merge


@pytest.mark.parametrize("projection", ["pair", "principal", "separating"])
def test_ellipses_are_the_exact_marginals_and_rows_take_the_full_models_colours(projection):
    run = run_of("iris")
    request = request_of(run, projection=projection, x=2, y=0)
    context = request.context(SIZE)
    scene = scene_of(request)
    basis = context.projection.basis
    for share in (50, 95):
        for k, curve in enumerate(scene.named(f"ellipse {share}")):
            offsets = curve.xy - basis @ (run.mixture.means[k] - context.projection.origin)
            distances = (offsets @ np.linalg.inv(basis @ run.mixture.covariances[k] @ basis.T) * offsets).sum(1)
            np.testing.assert_allclose(chi2.cdf(distances, 2), share / 100)
        assert k == 2
    (rows,) = scene.named("rows")
    np.testing.assert_allclose(
        rows.colour, scipy_shares(run.mixture, run.prepared.data.values).T @ request.palette.rgb, atol=1.01
    )
    assert "all 4 columns" in scene.caption


def test_the_separating_view_separates_better_than_any_pair():
    run = run_of("penguins")
    projections = Projections(run.prepared)
    shown = projections.of_view(View("separating"), run.mixture).show(run.mixture)
    assert Separation(shown).variance_between[0] > Separation(run.mixture).variance_between.max()


def test_kmeans_borders_are_equidistant_and_disputed_rows_are_ringed():
    run = run_of("faithful", kmeans=True)
    scene = scene_of(request_of(run, overlay=True))
    distances = cKDTree(run.kmeans.steps[-1].centres).query(drawn(scene.named("borders")[0]), 2)[0]
    np.testing.assert_allclose(distances[:, 0], distances[:, 1], atol=0.02)
    disputed = run.prepared.data.values.T[run.kmeans.labels != run.labels.winners]
    np.testing.assert_array_equal(scene.named("disagreement")[0].xy, disputed)


def test_one_column_is_on_the_density_scale():
    run = run_of("heights")
    scene = scene_of(request_of(run))
    areas = [abs(np.trapezoid(fill.xy[:, 1], fill.xy[:, 0])) for fill in scene.named("histogram")]
    assert sum(areas) == pytest.approx(1)
    for k, curve in enumerate(scene.named("component")):
        np.testing.assert_allclose(curve.xy[:, 1], np.exp(scipy_terms(run.mixture, curve.xy[:, :1].T)[k]))
    assert [item.text for item in scene.named("cutoff") if isinstance(item, Annotation)] == ["67.10"]


def test_a_logged_column_reads_in_its_own_units():
    values = np.exp(np.random.default_rng(0).normal(np.repeat([1, 6], 200), 0.7))
    run = fitted(study_of(values).choosing(logs=frozenset("a"))).run
    scene = scene_of(request_of(run))
    assert float(scene.named("cutoff")[1].text) == pytest.approx(np.exp(run.summary.cutoffs[0].value), rel=1e-3)
    assert (math.log(100), "100") in scene.x.ticks(6)


def test_ticks_tell_values_near_a_billion_apart():
    assert [text for _, text in Axis("", 1e9, 1e9 + 1).ticks(2)] == ["1000000000.0", "1000000000.5", "1000000001.0"]


def test_half_steps_move_colours_and_curves_in_turn():
    run = run_of("faithful", kmeans=True, start="random")

    def at(position, method="em"):
        scene = compose(request_of(run, position, half_steps=True).context(SIZE, method=method))
        return scene.named("rows")[0].colour.tolist(), scene.named("means" if method == "em" else "centres")[
            0
        ].xy.tolist()

    for method, i in (("em", 1), ("kmeans", 0)):
        (colours, places), fading, expected, gliding, moved = (at(i + part, method) for part in (0, 0.25, 0.5, 0.75, 1))
        assert places == fading[1] == expected[1] != gliding[1] != moved[1]
        assert colours != expected[0] == gliding[0] == moved[0]


def test_the_explanation_holds_the_iterations_own_numbers():
    run = run_of("heights", kmeans=True)
    x = run.prepared.data.values
    request = replace(request_of(run, 2.5, half_steps=True), selected=np.array([4]))
    shares = scipy_shares(run.steps[2].mixture, x)
    assert explain(request, 1).formulas[0].endswith(f"={shares[1, 4]:.3f}")
    weight, mean, variance = explain(replace(request, position=3), 1).formulas
    assert f"{{{shares[1].sum():.1f}}}{{898}}={shares[1].mean():.3f}" in weight
    assert mean.endswith(f"={np.average(x[0], weights=shares[1]):.2f}")
    assert float(variance.rpartition("=")[2]) == pytest.approx(np.cov(x[0], aweights=shares[1], bias=True), rel=1e-3)
    sums = arithmetic(request, run.steps[2].mixture, 4)
    np.testing.assert_allclose(sums.log_terms, scipy_terms(run.steps[2].mixture, x)[:, 4])
    np.testing.assert_allclose(sums.distances, np.abs(request.snapshot.kmeans.assigning.centres[:, 0] - x[0, 4]))


def test_many_rows_are_a_raster_that_keeps_a_lone_one_and_zooming_brings_markers_back():
    rng = np.random.default_rng(0)
    request = request_of(run_of(np.hstack([draw(some_mixture(2, 2, rng), 50_000, rng).values, [[15], [15]]])))
    scene = scene_of(request)
    (raster,) = scene.named("rows")
    alpha = raster.rgba[..., 3]
    row, column = (
        int((15 - axis.low) / (axis.high - axis.low) * count) for axis, count in zip((scene.y, scene.x), alpha.shape)
    )
    assert 128 < alpha[row, column] < alpha.max()
    (markers,) = scene_of(replace(request, box=(14, 16, 14, 16))).named("rows")
    assert markers.xy.tolist() == [[15, 15]]


def test_quantiles_follow_the_line_only_where_the_mixture_fits():
    for k, fits in ((2, True), (1, False)):
        run = run_of("faithful", k=k)
        expected, observed = FitCheck.quantile_pairs(run.fit, 0).T
        assert (np.abs(expected - observed).mean() < 0.1) == fits


@pytest.fixture(scope="module")
def run_with_gaps():
    values = prepared_of(study_of("iris")).data.values.copy()
    values[np.arange(40) % 4, np.arange(40)] = np.nan
    return run_of(values, kmeans=True, k=3, starts=8)


@pytest.mark.parametrize("projection", [key for key in PROJECTIONS if key not in ("trend", "answers")])
def test_no_layer_of_any_figure_holds_infinity_or_nan(run_with_gaps, projection):
    everything = frozenset(layer.key for layer in LAYERS if not layer.default)
    request = request_of(run_with_gaps, 1.3, projection=projection, overlay=True, toggled=everything)
    items = [
        item
        for key in figures_for(request)
        for scene in make_figure(key, request, Page(), SIZE).scenes
        if scene
        for item in scene.items
    ]
    assert all(np.isfinite(item.xy).all() for item in items if isinstance(item, Points))
    assert not any(np.isinf(item.xy).any() for item in items if isinstance(item, Curve))
    assert any(isinstance(item, Points) for item in items)


def test_only_the_classifier_is_shaded():
    for sample, is_whole in (("faithful", True), ("iris", False)):
        scene = scene_of(request_of(run_of(sample)))
        assert bool(scene.named("regions")) == bool(scene.named("boundaries")) == is_whole
        assert ("all 4 columns" in scene.caption) != is_whole


def test_tied_rows_show_their_number_and_the_axes_keep_to_the_scale():
    values = np.random.default_rng(0).binomial(5, 0.5, (2, 500)) + 1
    scene = scene_of(request_of(run_of(values, k=1)))
    places, counts = np.unique(values.T, axis=0, return_counts=True)
    sizes = {tuple(xy): dots.size for dots in scene.named("rows") for xy in dots.xy}
    assert np.corrcoef([sizes[tuple(place)] ** 2 for place in places], counts)[0, 1] > 0.98
    assert f"up to {counts.max()}" in scene.caption and 0 < scene.x.low < scene.x.high < 7


def test_cells_that_share_their_colours_match_those_that_do_not():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(1500, 3)) + 4 * rng.integers(2, size=(1500, 1))
    values[::7, 0] = np.nan  # so that the cells draw different rows
    request = request_of(run_of(values.T, k=2), projection="matrix")
    shared, apart = (
        [picture.rgba for scene in matrix(one, SIZE).scenes if scene for picture in scene.named("rows")]
        for one in (replace(request, exact=False), request)
    )
    assert len(shared) == 3
    np.testing.assert_array_equal(shared, apart)


def test_a_joined_group_has_one_colour_one_outline_and_no_border_inside():
    run = finish(with_partition(run_of("blobs"), ((0, 1), (2,))))
    scene = scene_of(request_of(run))
    terms = scipy_terms(run.mixture, drawn(scene.named("boundaries")[0]).T)
    np.testing.assert_allclose(np.logaddexp(terms[0], terms[1]), terms[2], atol=0.1)
    assert len({curve.colour for curve in scene.named("ellipse 95")}) == len(scene.named("ellipse 95")) == 2


def test_a_fitted_scale_reads_in_its_own_units():
    values = draw(line_mixture([0.5, 0.5], [3, 7], [0.6, 0.9]), 500, np.random.default_rng(0)).values ** 3
    run = fitted(study_of(values).with_scale("a", "power")).run
    ticks = scene_of(request_of(run)).x.ticks(6)
    assert len(ticks) > 2
    for place, text in ticks:
        assert run.prepared.transforms[0].inverse(place) == pytest.approx(float(text), abs=1e-6)


@pytest.mark.parametrize("count", [4, 5, 6, 8])
def test_a_power_axis_has_ticks_at_its_stretched_end(count):
    scale = Transform(Scale.BOX_COX, 0.37, 12.0)
    axis = Axis("", scale.forward(0.3), scale.forward(230.0), scale)
    assert min(float(text) for _, text in axis.ticks(count)) <= 10


@pytest.mark.parametrize("projection", ["principal", "separating", "turned"])
def test_a_blend_of_columns_says_where_it_draws_empty_cells(run_with_gaps, projection):
    request = request_of(run_with_gaps, projection=projection)
    assert "at its column's centre" in scene_of(request).caption
    assert len(drawn(scene_of(request).named("rows")[0])) == run_with_gaps.prepared.data.rows
    assert "empty" not in scene_of(request_of(run_of("iris", starts=1), projection=projection)).caption


def test_views_of_columns_say_that_rows_with_empty_cells_are_not_drawn(run_with_gaps):
    assert "empty cell here (20) are not drawn" in scene_of(request_of(run_with_gaps)).caption
    pairs = make_figure("plot", request_of(run_with_gaps, projection="matrix"), Page(caption=True), SIZE)
    assert "not drawn where its cell is empty" in pairs.caption


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("cell", ["12.0", "<7", ""])
def test_a_panel_with_one_value_or_none_has_a_finite_axis(cell):
    x, y = np.random.default_rng(0).normal(10, 1, (2, 65)).round(1)
    sites = ["north"] * 30 + ["south"] * 30 + ["east"] * 5
    lines = ["x,y,site", *(f"{a},{b},{site}" for a, b, site in zip([*x[:60], *[cell] * 5], y, sites))]
    study = Study.of(finish(read_table("\n".join(lines))))
    run = fitted(study.choosing(columns=("x", "y"), by="site").setting(k=2)).run
    scenes = [scene for scene in panel_figure(request_of(run, panels=True, projection="column"), SIZE).scenes if scene]
    assert len(scenes) == 3
    assert all(0 < scene.y.high < np.inf for scene in scenes)


def test_a_level_that_lacks_a_group_has_no_cut_off():
    rng = np.random.default_rng(0)
    x = np.concatenate([rng.normal(3, 1, 80), rng.normal(20, 6, 60), rng.normal(2, 0.3, 30)])
    table = table_of("made", {"x": x, "site": ["north"] * 140 + ["east"] * 30})
    run = fitted(Study.of(table).choosing(columns=("x",), by="site").setting(k=2)).run
    shares = dict(zip(run.prepared.conditions.levels, run.mixture.priors))
    assert shares["east"][1] < 1e-8
    for level, name in enumerate(shares):
        cutoffs = Cutoff.within(GroupedMixture.of(run.mixture.in_stratum(level)), run.prepared.data)
        assert bool(cutoffs) == (name == "north")
