"""Find, and the parts that it may add, in the window."""

import numpy as np
import pytest
from builders import line_mixture
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog

from gmm_studio.mixture.model import draw
from gmm_studio.study.study import against


def test_find_joins_the_moons_and_the_menu_parts_them(user):
    user.sample("moons")
    run = user.find()
    results = user.window.watch.result
    assert (len(run.groups), against(run.prepared, "group", run.labels.winners, 2).ari > 0.95) == (2, True)
    assert results.finding.text().startswith("Two groups")
    assert [key.text for key in user.plot.shown.legend[:2]] == ["1", "2"]
    user.session.viewing.select_component(run.groups[0].components[0])
    user.pick(results.menu, "Undo its joins")
    assert len(user.finish().groups) == 1 + len(run.groups[0].components)
    assert results.finding.text().endswith("as you joined the components.")
    user.menu("Undo")
    assert user.session.shown.finished is run


def test_a_click_on_the_strip_switches_the_grouping_and_another_brings_the_first_back(user):
    user.sample("blobs")
    first = user.find()
    results = user.window.watch.result
    strip = results.strip

    def click(count):
        (item,) = strip.findItems(str(count), Qt.MatchFlag.MatchExactly)
        user.click(strip.viewport(), strip.visualItemRect(item).center())
        return user.finish()

    assert (strip.count(), strip.currentItem().text()) == (len(first.sweep.groupings), "3")
    assert f"{first.grouping.stability.overall:.2f}" in strip.currentItem().toolTip()
    assert len(click(2).groups) == 2
    assert (results.finding.text(), strip.currentItem().text()) == ("Two groups, as you chose.", "2")
    assert click(3) is first
    assert "Stability" in user.read_card("groupings")


def test_split_this_group_and_latent_profiles(user):
    user.sample("blobs")
    user.window.watch.parameters.k.setValue(2)
    run = user.fit()
    user.session.viewing.select_component(int(run.summary.sizes.argmax()))
    user.pick(user.window.watch.result.menu, "Split this group")
    assert against(run.prepared, "group", user.finish().labels.winners, 3).ari > 0.95
    user.window.watch.parameters.plan.highest.setValue(4)
    user.compare_by_bic()
    assert not user.finish().sweep.groupings
    assert user.window.watch.result.finding.text().startswith("BIC chooses 3 groups")


def test_a_joined_group_has_the_rows_and_its_components_have_none(user):
    user.sample("blobs")
    user.window.watch.parameters.k.setValue(3)
    run = user.fit()
    user.window.analyst.regroup(((0, 1), (2,)))
    user.finish()
    cells = user.window.watch.result.components.cells
    assert [line[-1] for line in cells] == [str(run.summary.sizes[:2].sum()), "", "", str(run.summary.sizes[2])]
    assert cells[0][1] == f"{run.mixture.weights[:2].sum():.1%}"


def test_a_notice_offers_the_background_and_strays_turn_grey(user):
    rng = np.random.default_rng(0)
    groups = rng.normal(0, 1, (2, 400)) + np.repeat([0, 6], 200)
    user.open_values(np.hstack([groups, rng.uniform(-15, 21, (2, 70))]))
    user.fit()
    button = user.window.watch.notices.buttons[0]
    assert button.text() == "Add a background"
    user.click(button)
    run = user.finish()
    assert run.mixture.background == pytest.approx(70 / 470, abs=0.03)
    colours = user.plot.shown.named("rows")[0].colour[run.labels.certainty > 0.999]
    is_stray = (run.labels.winners == 2)[run.labels.certainty > 0.999]
    assert is_stray.any() and np.ptp(colours[is_stray].astype(int), axis=1).max() < 16


def test_heavy_tails_can_be_typed_dragged_and_held(user):
    user.click(user.window.watch.parameters.more)
    user.click(user.window.watch.parameters.heavy_tails)
    first = user.fit()
    results = user.window.watch.result
    results.tails.setText("4")
    results.tails.setModified(True)
    user.press(Qt.Key.Key_Return, results.tails)
    user.settle()
    user.drag((first.mixture.means[0, 0], 0), (62, 0))
    assert user.session.shown.draft.mixture.means[0, 0] == pytest.approx(62, abs=0.1)
    user.pick(results.menu, "Hold the tails")
    run = user.fit()
    assert (run.mixture.tails, run.fit.free_parameters) == (4, first.fit.free_parameters - 1)


def test_a_log_of_values_below_zero_offers_a_scale_that_can_take_them(user):
    user.open_values(5 * np.sinh(np.random.default_rng(0).normal(np.repeat([0, 5], 200), 0.6)))
    user.session.edit(user.session.study.with_scale("a", "log"))
    user.settle()
    user.click(next(button for button in user.window.watch.notices.buttons if "asinh" in button.text()))
    user.settle()
    run = user.fit()
    assert run.summary.sizes.tolist() == [200, 200]
    median = float(user.window.watch.result.components.cells[1][2].replace(",", ""))
    assert median == pytest.approx(5 * np.sinh(5), rel=0.15)


@pytest.mark.parametrize(("k", "words"), [(1, "Not fully"), (2, "Yes, as far")])
def test_does_it_fit_gives_a_verdict(user, k, words):
    user.open_values(draw(line_mixture([0.5, 0.5], [0, 5], [1, 1]), 300, np.random.default_rng(1)).values)
    user.window.watch.parameters.k.setValue(k)
    user.fit()
    assert words in user.read_card("fit")


def test_a_pile_of_zeros_becomes_a_group_and_the_scale_menu_takes_that_back(user):
    user.open_values(np.append(np.zeros(100), np.random.default_rng(0).normal(np.repeat([4, 12], 150), 1)))
    assert "25% of a is exactly 0" in user.decisions[0]
    run = user.fit()
    rows = user.rows.rows
    assert (run.summary.sizes.tolist(), rows.index(0, 0).data(), rows.index(100, 0).data()) == (
        [150, 150],
        "a = 0",
        "1",
    )
    assert "a = 0 (25% of all)" in user.window.watch.result.scores.text()
    assert "group of their own" in user.decisions[0]
    user.column_menu("a", "Special values", "Take every number as it is")
    assert user.session.shown.prepared.data.rows == 400


def test_a_limit_can_be_declared(user, monkeypatch):
    monkeypatch.setattr(QInputDialog, "getText", lambda *_: ("62", True))
    user.column_menu("height", "Special values", "Lower limit…")
    run = user.fit()
    assert run.prepared.data.is_interval.sum() == (run.prepared.table.numbers("height") <= 62).sum()
    assert user.plot.shown.named("limit")[-1].text.startswith("<62: ")
