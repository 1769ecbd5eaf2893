"""Figures for print: nothing is clipped or covered, and what was typed is what is drawn."""

from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pytest
from builders import fitted, line_mixture, run_of, some_mixture
from PIL import Image
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from gmm_studio.data.reading import table_of
from gmm_studio.messages import UserError
from gmm_studio.mixture.model import draw
from gmm_studio.render.layout import lay_out
from gmm_studio.render.pages import figure_on, pixels_of, theme_of, write_figure
from gmm_studio.render.painter import labels_in, paint_markers
from gmm_studio.scene.figures import figures_for, make_figure
from gmm_studio.scene.plot.layers import compose
from gmm_studio.scene.plot.projections import Projections
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.study.study import Study
from gmm_studio.study.view import PRESETS, AxisStyle, Page, View
from gmm_studio.work import finish

LONG = "Plasma concentration of 25-hydroxyvitamin D at the second visit (nmol/L)"


def long_named(values, **settings):
    columns = {f"{LONG} {place}": column for place, column in enumerate(values)}
    study = Study.of(table_of("made", columns)).setting(starts=4, **settings)
    run = fitted(study, kmeans=True).run
    return replace(run, groups=tuple(replace(group, name=f"population {group.components[0]}") for group in run.groups))


@pytest.fixture(scope="module")
def runs():
    rng = np.random.default_rng(0)
    crowded = draw(line_mixture([0.2] * 5, [1000, 1004, 1008, 1012, 1060], [1, 1, 1, 1, 6]), 600, rng).values
    return [long_named(crowded, k=5), long_named(draw(some_mixture(3, 3, rng), 300, rng).values, k=3)]


def figure_of(run, page, key="plot", **view):
    return figure_on(partial(make_figure, key, PlotRequest(Projections(run.prepared), View(**view), run), page), page)


def laid_out(figure, page):
    """The layout, and every text, those inside the panels too."""
    theme = theme_of(page)
    layout = lay_out(figure, QRectF(0, 0, *page.size), theme)
    texts = [*layout.texts, *layout.grid.texts]
    for scene, frame in zip(figure.scenes, layout.frames(figure)):
        if scene:
            labels = labels_in(scene.items, frame, theme, layout.backing)
            assert all(frame.rect.contains(label.box) for label in labels)
            texts += labels
    return layout, texts


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("legend", ["top", "right", "top left"])
def test_no_text_is_clipped_or_covered(runs, preset, legend):
    page = replace(Page(legend=legend).with_preset(preset), title=LONG)
    for run in runs:
        for key in figures_for(PlotRequest(Projections(run.prepared), View(), run)):
            texts = laid_out(figure_of(run, page, key), page)[1]
            assert all(QRectF(0, 0, *page.size).contains(text.box) for text in texts), key
            inner = [text.box.adjusted(0.1, 0.1, -0.1, -0.1) for text in texts]
            assert not any(one.intersects(other) for one, other in combinations(inner, 2)), key


@pytest.mark.parametrize("preset", PRESETS)
def test_long_names_and_every_cutoff_are_written_whole(runs, preset):
    page = Page().with_preset(preset)
    for run in runs:
        written = " ".join(text.words for text in laid_out(figure_of(run, page), page)[1]).replace("/ ", "/")
        assert all(name in written for name in run.prepared.columns[:2])
        assert all(run.prepared.place_text(cut.value) in written for cut in run.summary.cutoffs)
    assert len(runs[0].summary.cutoffs) >= 4


def test_like_scales_are_equal_on_the_page():
    run = run_of("blobs", starts=4)
    for page in PRESETS.values():
        figure = figure_of(run, page)
        (frame,) = laid_out(figure, page)[0].frames(figure)
        across, up = np.abs(np.diff(frame.to_surface(np.array([[0.0, 0], [1, 1]])), axis=0))[0]
        assert across == pytest.approx(up, rel=0.02)


def test_typed_limits_bins_and_counts():
    run = run_of("heights", starts=4)
    page = Page(counts=True).with_axis(AxisStyle("column:height", "Stature", 60, 76, bin_width=2))
    (scene,) = figure_of(run, page).scenes
    assert (scene.x.title, scene.x.low, scene.x.high, scene.y.title, scene.caption) == ("Stature", 60, 76, "Count", "")
    heights = run.prepared.data.values[0]
    tallest = max(fill.xy[:, 1].max() for fill in scene.named("histogram"))
    assert tallest * scene.y.factor == pytest.approx(np.histogram(heights, np.arange(56, 82, 2))[0].max())
    place, text = scene.y.ticks(5)[1]
    assert place * scene.y.factor == pytest.approx(float(text))
    with pytest.raises(UserError, match="over 1,000 bars"):
        figure_of(run, page.with_axis(AxisStyle("column:height", bin_width=1e-6)))


def test_the_profile_in_original_units_and_the_tables_order():
    run = run_of("iris", starts=8)
    page = Page(profile_units=True, profile_in_order=True, profile_bands=False, shares=True)
    (scene,) = figure_of(run, page, "profile").scenes
    assert scene.x.names == run.prepared.columns and not scene.named("band")
    np.testing.assert_allclose([line.xy[:, 1] for line in scene.named("profile")], run.mixture.means)
    assert scene.legend[0].text == f"1 ({run.mixture.weights[0]:.1%})"


def test_a_crowd_is_printed_at_the_pages_resolution_and_a_tiff_keeps_it(tmp_path):
    rng = np.random.default_rng(0)
    run = run_of(draw(some_mixture(2, 2, rng), 8_000, rng).values, starts=1)
    page = replace(PRESETS["one-column"], dpi=300)
    figure = figure_of(run, page)
    (frame,) = laid_out(figure, page)[0].frames(figure)
    assert figure.scenes[0].named("rows")[0].rgba.shape[1] == pytest.approx(frame.rect.width() / 96 * 300, rel=0.02)
    finish(write_figure(lambda _: figure, page, tmp_path / "f.tiff"))
    with Image.open(tmp_path / "f.tiff") as image:
        assert (image.size, image.info["dpi"]) == ((1004, 768), (300, 300))
        np.testing.assert_array_equal(image, pixels_of(figure, page))


def test_trails_go_when_the_run_has_ended():
    run = run_of("faithful", starts=4)
    request = PlotRequest(Projections(run.prepared), View(), run)

    def has_trails(request):
        return bool(compose(request.context((300, 200))).named("trail"))

    lasting = replace(request, view=View(toggled=frozenset({"lasting trails"})))
    assert [*map(has_trails, (replace(request, position=2), request, lasting))] == [True, False, True]


def test_a_point_with_no_place_is_not_painted(qapp, qtlog):
    def painted(points):
        image = QImage(40, 40, QImage.Format.Format_RGB32)
        image.fill("white")
        with QPainter(image) as painter:
            paint_markers(painter, np.array(points), "dot", 7, QColor("red"), theme_of(Page()))
        return image

    assert painted([[10, 10], [20, np.nan]]) == painted([[10, 10]]) != painted([[20, 20]])
    assert not qtlog.records
