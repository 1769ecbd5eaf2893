from dataclasses import replace

import numpy as np
import pytest
from builders import line_mixture, scipy_score, scipy_shares
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from python_calamine import CalamineWorkbook
from user import LEFT, PLAIN

from gmm_studio.gui.dialogs.exporting import AnimationDialog, WorksheetDialog
from gmm_studio.gui.dialogs.generating import GeneratingDialog
from gmm_studio.gui.session import edits
from gmm_studio.mixture import Stopping
from gmm_studio.scene.playhead import Phase
from gmm_studio.scene.plot.handles import handles


def handle(user, kind):
    return next(one.place for one in handles(user.plot.context) if one.kind == kind)


def test_dragging_a_mean_branches_from_the_playhead(user):
    user.sample("faithful")
    first = user.fit()
    session = user.session
    session.player.seek(2)
    user.settle()
    before = first.steps[2].mixture
    user.drag(before.means[0], (3.0, 60))
    start = session.shown.draft.mixture
    assert start.means[0] == pytest.approx([3.0, 60], rel=0.01)
    np.testing.assert_array_equal(start.means[1], before.means[1])
    assert f"{scipy_score(start, first.prepared.data.values):.3f}" in user.window.watch.result.scores.text()
    user.menu("Undo")  # the whole drag
    assert session.shown.draft is None
    user.menu("Redo")
    second = user.fit()
    assert (second.steps[0].mixture, session.study.runs) == (start, (first, second))
    assert len(user.window.watch.timeline.track.scene.named("ghost")) == 1
    user.choose(user.window.watch.result.runs, "Run 1")
    assert (session.shown.finished, session.study.settings.start) == (first, "best")


def test_dragging_a_curves_width_and_height(user):
    fit = user.fit().mixture
    user.click(user.plot.viewport(), user.at((fit.means[0, 0], 0)))
    user.settle()
    user.drag(handle(user, "width"), (fit.means[0, 0] - 4, 0.05))
    assert user.session.shown.draft.mixture.spreads[0, 0] == pytest.approx(4, abs=0.1)
    top = handle(user, "height")
    user.drag(top, top * (1, 0.5))
    assert user.session.shown.draft.mixture.weights == pytest.approx(
        [fit.weights[0] / 2, 1 - fit.weights[0] / 2], abs=0.01
    )


def test_dragging_an_axis_turns_and_stretches_the_ellipse(user):
    user.sample("blobs")
    mean = user.fit().mixture.means[0]
    user.click(user.plot.viewport(), user.at(mean))
    user.settle()
    user.drag(handle(user, "axis"), mean + (3, 3))
    variances, axes = np.linalg.eigh(user.session.shown.draft.mixture.covariances[0])
    assert np.abs(axes[:, 1]) == pytest.approx([0.707, 0.707], abs=0.03)
    assert np.sqrt(variances[1]) * 2.448 == pytest.approx(np.hypot(3, 3), abs=0.15)


def test_double_click_adds_and_delete_removes(user):
    user.fit()
    QTest.mouseDClick(user.plot.viewport(), LEFT, PLAIN, user.at((75, 0.08)))
    user.settle()
    assert user.session.shown.draft.mixture.means[2, 0] == pytest.approx(75, abs=0.1)
    assert user.window.watch.parameters.k.value() == 3
    user.press(Qt.Key.Key_Delete, user.plot)
    assert user.session.study.settings.k == 2


def test_typing_holding_and_refusing(user):
    user.fit()
    results = user.window.watch.result
    for column, text, words in (
        (1, "120%", "below 100%"),
        (3, "-2", "above 0"),
        (2, "tall", "Type a number"),
        (2, "nan", "ordinary"),
    ):
        user.type_into(results.table, 0, column, text)
        assert results.refusal.isVisible() and words in results.refusal_text.text()
        assert user.session.shown.draft is None
    user.type_into(results.table, 0, 2, "63")
    user.type_into(results.table, 0, 1, "30%")
    user.session.viewing.select_component(0)
    user.pick(results.menu, "Hold its mean")
    run = user.fit()
    assert (run.steps[0].mixture.weights[0], run.mixture.means[0, 0], run.fit.free_parameters) == (0.3, 63, 4)


def test_names_and_order_reach_the_plot_and_the_labels(user):
    first = user.fit()
    user.type_into(user.window.watch.result.table, 0, 0, "<b>short</b>")
    user.session.viewing.select_component(0)
    user.pick(user.window.watch.result.menu, "Move down")
    user.settle()
    assert [key.text for key in user.plot.shown.legend[:2]] == ["1", "<b>short</b>"]
    np.testing.assert_array_equal(user.session.shown.finished.labels.winners, 1 - first.labels.winners)
    user.menu("Copy the labels")
    user.settle()
    assert "\t<b>short</b>" in QApplication.clipboard().text()
    QApplication.clipboard().clear()


def test_painting_and_erasing(user):
    user.menu("Paint on a blank canvas")
    user.settle()
    user.drag((2, 2), (5, 3))
    box = user.plot.frame.box
    user.drag((10, 7), (13, 8))
    assert user.plot.frame.box == box
    assert user.fit().mixture.means == pytest.approx(np.array([[3.5, 2.5], [11.5, 7.5]]), abs=0.8)
    rows = user.session.study.table.rows
    user.click(user.window.watch.plot.tools["erase"])
    user.drag((2, 2), (5, 3))
    assert user.session.study.table.rows < rows
    user.menu("Undo")
    assert user.session.study.table.rows == rows


def test_generated_data_show_their_source(user):
    user.menu("Generate from a mixture…")
    dialog = user.window.findChild(GeneratingDialog)
    dialog.table.item(0, 5).setText("1.5")
    user.click(dialog.ok)
    assert "between −1 and 1" in dialog.message.text()
    dialog.table.item(0, 5).setText("0.5")
    user.click(dialog.ok)
    user.settle()
    assert user.plot.shown.named("source")
    assert user.fit().mixture.means == pytest.approx(user.session.study.source.means, abs=0.3)


def test_a_clicked_row_shows_its_arithmetic(user):
    user.sample("faithful")
    user.click(user.window.watch.parameters.overlay)
    run = user.fit()
    row = 243
    values = run.prepared.data.values[:, [row]]
    user.click(user.plot.viewport(), user.at(values[:, 0]))
    user.settle()
    text = user.drawer("row").toPlainText()
    distances = np.linalg.norm(run.kmeans.steps[-1].centres - values.T, axis=1)
    expected = [
        *(f"{share:.4f}" for share in scipy_shares(run.mixture, values)[:, 0]),
        f"{np.exp(scipy_score(run.mixture, values)):.4g}",
    ]
    assert all(words in text for words in ("Row 244", *expected, f"{distances[1]:.2f}"))
    assert "waiting: 63" in user.plot.describe(row)


def test_the_explain_tab_lights_each_step(user):
    user.fit()
    user.go_to("explain")
    user.click(user.window.watch.timeline.half)
    panel = user.window.watch.drawer.pages["explain"]
    for position, phase in ((0, Phase.START), (0.5, Phase.EXPECT), (1, Phase.MAXIMISE), (10**6, Phase.LABEL)):
        user.session.player.seek(position)
        user.settle()
        assert [one for one, step in panel.steps.items() if step.property("kind") == "lit"] == [phase]
        assert all(image.width() > 100 for image in panel.formulas.images)


def test_compare_shares_axes_playhead_and_start(user):
    user.sample("strips")
    run = user.fit()
    user.choose(user.window.watch.plot.projection, "EM beside K-Means")
    user.settle()
    panel = user.window.watch.plot.compare
    user.click(panel.same)
    user.settle()
    user.session.player.seek(0)
    at = QPointF(panel.em.viewport().rect().center())
    wheel = QWheelEvent(
        at,
        panel.em.mapToGlobal(at),
        QPoint(),
        QPoint(0, 240),
        Qt.MouseButton.NoButton,
        PLAIN,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    home = panel.em.frame.box
    QApplication.sendEvent(panel.em.viewport(), wheel)
    user.settle()
    assert panel.em.frame.box == panel.kmeans.frame.box != home
    assert sorted(panel.kmeans.shown.named("centres")[0].xy[:, 0]) == pytest.approx(
        sorted(run.steps[0].mixture.means[:, 0])
    )
    user.menu("Reset the view")
    user.settle()
    assert panel.em.frame.box == pytest.approx(home, abs=0.5)
    assert "100.0% right" in user.drawer("methods").toPlainText()


def test_dragging_the_cutoff_prices_another_threshold(user):
    user.drag((user.fit().summary.cutoffs[0].value, 0.1), (65, 0.1))
    value = user.session.study.questions.rule_for("height").number
    assert value == pytest.approx(65, abs=0.1)
    user.menu("Copy the labels")
    user.settle()
    lines = [line.split("\t") for line in QApplication.clipboard().text().splitlines()[1:]]
    assert [line[-2] for line in lines] == [str(int(float(line[1]) > value)) for line in lines]
    QApplication.clipboard().clear()
    assert "Your threshold" in user.window.watch.result.scores.text()
    assert "Your threshold" in user.read_card("cutoffs")


@pytest.mark.parametrize("columns", [1, 2])
def test_tails_the_background_and_a_scale_can_be_dragged(user, columns):
    rng = np.random.default_rng(0)
    user.open_values(np.hstack([rng.gamma(4, 1, (columns, 150)), rng.gamma(40, 1, (columns, 100))]))
    session = user.session
    session.edit(session.study.choosing(powers=frozenset("a")).setting(heavy_tails=True, background=True, starts=4))
    session.edit(session.study.setting(stopping=Stopping(cap=40)))
    user.fit()
    edits.set_start(session, session.shown.run.mixture.with_parameters(tails=10.0))
    session.viewing.select_component(0)
    user.settle()

    def pull(kind, towards):
        place = next(one.place for one in handles(user.plot.context) if one.kind == kind)
        target = towards(place)
        user.drag(place, target)
        return target

    def misses(kind, target):
        place = next(one.place for one in handles(user.plot.context) if one.kind == kind)
        return (user.at(place) - user.at(target)).manhattanLength()

    centre = np.append(session.shown.draft.mixture.means[0], 0)[:2]
    target = pull("tails", lambda place: centre + 1.3 * (place - centre))
    assert session.study.settings.given.tails < 6
    assert misses("tails", target) < (4 if columns == 2 else 30)

    height = user.plot.context.y.high - user.plot.context.y.low
    target = pull("background", lambda place: place + (0, 0.04 * height))
    assert misses("background", target) < 3

    before = session.shown.prepared.transforms[0].parameter
    width = user.plot.context.x.high - user.plot.context.x.low
    target = pull("scale", lambda place: place + (0.1 * width, 0))
    assert session.shown.prepared.transforms[0].parameter < before - 0.1
    dragged_to = session.shown.prepared.transforms
    assert user.fit().fit.scales_at(0) == dragged_to


def test_a_start_set_by_hand_is_stepped_at_once_and_becomes_an_exercise(user, tmp_path):
    user.open_values([1.2, 1.9, 2.4, 3.1, 4.8, 5.5, 6.1, 6.6, 7.9])
    edits.begin_by_hand(user.session)
    user.click(user.window.watch.timeline.forward)
    user.until(lambda: user.session.shown.finished and user.session.player.resting)
    assert user.session.player.position == 1
    user.session.viewing.look(half_steps=True)
    explain = user.drawer("explain")
    QTest.mouseMove(explain.formulas, dict(explain.formulas.symbols())["μ"].center().toPoint())
    user.until(lambda: user.plot.shown.named("lit") and user.plot.shown.named("selected"))
    assert user.plot.shown.named("lit")[0].xy[0, 0] == user.session.shown.run.steps[1].mixture.means[0, 0]
    user.click(user.window.watch.timeline.forward)
    user.until(lambda: "tolerance" in explain.sentence.text())
    assert (user.session.player.position, explain.shown.formulas[-1]) == (1, r"\varepsilon=1{\times}10^{-5}")
    user.go_to("table")
    place = user.window.places["table"]
    user.click(place.calculation)
    user.until(lambda: f"{user.session.shown.run.steps[2].mixture.means[0, 0]:.5g}" in place.sheet.toPlainText())
    user.menu("Exercise…")
    user.answer_file_dialog(tmp_path / "e.pdf")
    user.window.findChild(WorksheetDialog).accept()
    user.settle()
    assert (tmp_path / "e.pdf").read_bytes().startswith(b"%PDF")


def test_nine_pasted_values_are_an_exercise_and_its_key_in_ten_clicks(user, tmp_path):
    values = np.array([1.2, 1.9, 2.4, 3.1, 4.8, 5.5, 6.1, 6.6, 7.9])
    QApplication.clipboard().setText("\n".join(["x", *map(str, values)]))
    user.menu("Paste a table")  # clicks 1 and 2
    user.settle()
    assert user.session.study.table.first_row == 1
    for place in (3, 6):  # 3 and 4, each a double one
        QTest.mouseDClick(user.plot.viewport(), LEFT, PLAIN, user.at((place, 0.1)))
        user.settle()
    start = user.session.shown.draft.mixture
    user.fit()  # 5
    user.click_in(user.window.watch.result.export, "Exercise…")  # 6 and 7
    user.answer_file_dialog(tmp_path / "e.xlsx")  # 9
    user.click(user.window.findChild(WorksheetDialog).ok)  # 8
    user.settle()
    book = CalamineWorkbook.from_path(tmp_path / "e.xlsx")
    assert book.sheet_names == ["Exercise", "Key"]
    key = book.get_sheet_by_name("Key", load_merged_cells=False).to_python()
    first = next(place for place, line in enumerate(key) if line[0] == "Component") + 1
    gammas = scipy_shares(start, values[None]).reshape(2, -1)
    assert [line[2] for line in key[first : first + 2]] == pytest.approx(gammas @ values / gammas.sum(1))


def test_an_animation_has_the_chosen_size_and_range(user, tmp_path):
    user.fit()
    user.menu("Animation…")
    dialog = user.window.findChild(AnimationDialog)
    dialog.last.setValue(1)
    dialog.page.setCurrentIndex(0)
    user.until(lambda: dialog.chart.figure and dialog.chart.figure.title.startswith("Iteration 1 "))
    pixels = dialog.page.value.pixels
    user.answer_file_dialog(tmp_path / "a.gif")
    dialog.accept()
    user.settle()
    with Image.open(tmp_path / "a.gif") as film:
        assert film.size == pixels and 2 < film.n_frames < 40


def test_a_start_and_the_landscape_survive_a_change_to_answers(user):
    user.sample("symptoms")
    answers = user.session.study.choice
    user.session.edit(user.session.study.choosing(columns=("age",), roles=()))
    user.session.viewing.look(insight="landscape")
    user.fit()
    user.session.edit(replace(user.session.study, choice=answers))
    user.fit()
    assert user.plot.isVisible()
    user.session.edit(
        user.session.study.choosing(columns=("age",)).setting(given=line_mixture([1, 1], [30, 60], [9, 9]))
    )
    user.session.viewing.look(insight=None, projection="answers")
    user.settle()
    assert user.session.shown.prepared.design.answers in user.session.shown.draft.mixture
