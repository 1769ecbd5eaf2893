"""From a table to an answer by one of the questions, and the views of counts and of trajectories."""

import numpy as np
import polars as pl
import pytest
from builders import found
from PySide6.QtTest import QTest

from gmm_studio.data import samples
from gmm_studio.gui.actions.context_menus import ColumnMenu
from gmm_studio.messages import Message
from gmm_studio.scene.charts.model_choice import grouping_thumbnail
from gmm_studio.scene.plot.handles import handles
from gmm_studio.scene.plot.projections import Projections
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.study.notice import Notice, gathered
from gmm_studio.study.view import View

near = pytest.approx


def opened(user, tmp_path, columns):
    pl.DataFrame(dict(columns)).write_csv(path := tmp_path / "t.csv")
    user.open(path)
    box = user.window.watch.invitations
    return box, {own.text(): own for own in box.buttons if own.isVisible()}


def survey():
    rng = np.random.default_rng(0)
    sites = rng.choice(["north", "south"], 240)
    upper = rng.random(240) < np.where(sites == "north", 0.2, 0.6)
    return {"marker": rng.normal(10 + 5 * upper), "mass": rng.normal(30, 3, 240), "site": sites}


def test_a_question_sets_the_roles_and_finds(user, tmp_path):
    box, buttons = opened(user, tmp_path, survey())
    assert [*buttons] == ["Are there groups?", "Where is the cut-off?", "Does the share differ by site?"]
    assert box.text.text() == "Measurements: marker and mass."
    assert user.window.watch.parameters.find_k.property("kind") == "primary"
    assert not user.window.watch.plot.tools["paint"].isVisible()
    assert sum(not action.isSeparator() for action in ColumnMenu(user.window, user.session, "mass").actions()) == 6
    user.click(buttons["Does the share differ by site?"])
    assert sorted(user.finish().summary.level_shares.values[:, 1]) == near([0.2, 0.6], abs=0.1) and not box.isVisible()
    user.card("profile")
    assert "marker" in user.plot.context.x.title


def test_a_control_is_shown_only_once_it_has_something_to_act_on(user, tmp_path):
    watch = user.window.watch
    opened(user, tmp_path, survey())
    later = watch.timeline.play, watch.result.export
    on_request = watch.timeline.half, watch.timeline.speed, watch.plot.home, watch.parameters.standardize
    assert not any(control.isVisible() for control in (*later, *on_request))
    user.fit()
    assert all(control.isVisible() for control in later) and not any(control.isVisible() for control in on_request)
    user.click(watch.timeline.explain)
    user.click(watch.parameters.more)
    user.menu("Zoom in")
    assert all(control.isVisible() for control in on_request)
    user.click(watch.parameters.standardize)
    user.click(watch.parameters.more)
    assert watch.parameters.parts.text() == "Standardise the columns"


def test_a_cutoff_has_its_grey_zone_and_its_roc_curve(user, tmp_path):
    box, buttons = opened(user, tmp_path, survey())
    user.click(buttons["Where is the cut-off?"])
    user.pick(box.menu, "marker")
    box.menu.close()
    run = user.finish()
    assert run.summary.cutoffs[0].value == near(12.6, abs=0.4) and user.plot.shown.named("grey zone")
    (scene,) = user.card("cutoffs").chart.figure.scenes
    costs = run.summary.cutoffs[0].costs(run.summary.cutoffs[0].value)
    assert scene.named("cutoff")[0].xy[0] == near([1 - costs.specificity, costs.sensitivity])
    assert scene.legend[0].text == "1 | 2: area 1.000"


def test_classes_of_answers_have_a_line_each(user, tmp_path):
    _, buttons = opened(user, tmp_path, samples.symptoms(np.random.default_rng(7)))
    user.window.watch.parameters.plan.highest.setValue(3)
    user.click(buttons["Which classes of answers?"])
    run = user.finish()
    lines = user.card("answers").chart.figure.scenes[0].named("profile")
    assert np.array([line.xy[:, 1] for line in lines]) == near(run.mixture[run.prepared.design.answers][:, 1::2])


def test_a_rate_can_be_dragged_and_the_fit_returns(user):
    user.sample("eggs")
    run = user.fit()
    assert user.plot.shown.named("cutoff")[1].text == "5 | 6" and user.plot.shown.named("histogram")
    place = handles(user.plot.context)[1].place
    user.drag(place, place + [8, 0])
    assert handles(user.plot.context)[1].place == near(place + [8, 0], abs=0.2)
    assert user.fit().fit.log_likelihood == near(run.fit.log_likelihood, abs=0.01)
    assert "about what the model expects" in user.read_card("fit") and "5 | 6" in user.read_card("cutoffs")


def test_pointing_at_a_subject_marks_it_in_both_views(user):
    user.sample("memory")
    run = user.fit()
    assert run.mixture.means[:, 1] == near([-3.2, -0.4], abs=0.2) and len(user.plot.shown.named("band")) == 2
    beside = user.window.watch.plot.beside
    subject = int(run.prepared.data.values[0].argmax())
    QTest.mouseMove(beside.viewport(), user.at(run.prepared.data.values[:, subject], beside))
    user.until(lambda: user.plot.shown.named("selected") and beside.shown.named("selected"))
    own = run.prepared.table.numbers("memory")[run.prepared.rows_of(np.array([subject]))]
    assert user.plot.shown.named("selected")[0].xy[:, 1] == near(own)
    assert "Subjects" in user.read_card("groups") and "Verbeke" in user.read_card("methods")


def test_notices_of_one_kind_are_one():
    notices = [Notice("empty_column", Message("{name} is empty.", name=name)) for name in "abc"]
    assert [str(notice.message) for notice in gathered(notices)] == ["a is empty. Much the same holds for b and c."]
    assert gathered(notices[:2]) == notices[:2]


@pytest.mark.parametrize("sample", ["eggs", "memory"])
def test_a_thumbnail_has_bars_of_counts_or_a_point_for_each_subject(sample):
    run = found(sample, highest=2)
    projection = PlotRequest(Projections(run.prepared), View(), run).projection
    first = grouping_thumbnail(run.sweep, run.grouping, projection, run).scenes[0].items[0]
    if sample == "eggs":
        assert first.xy[:, 1].max() > 100
    else:
        assert first.xy == near(run.prepared.data.values.T)
