import threading
from functools import partial
from itertools import count
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from builders import some_mixture
from PIL import Image
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from gmm_studio.assets import asset
from gmm_studio.gui.dialogs.exporting import FigureDialog
from gmm_studio.gui.session import edits
from gmm_studio.gui.worker import Job, Lane, Worker
from gmm_studio.mixture.em.climb import Ending, Stopping
from gmm_studio.render.painter import Frame, paint_items
from gmm_studio.render.text import LIGHT
from gmm_studio.scene.primitives import Curve, broken
from gmm_studio.study.teaching.editing import generated

Key = Qt.Key


def start_endless_fit(user):
    user.session.edit(user.session.study.setting(stopping=Stopping(tolerance=0, cap=10**7)))
    user.click(user.window.watch.parameters.fit)
    user.until(lambda: user.session.shown.live and len(user.session.shown.live.steps) > 5)


def shown_means(user):
    return user.plot.shown.named("means")[0].xy[:, 0]


def test_open_fit_and_export_the_labels(user, tmp_path, cli):
    user.answer_file_dialog(asset("samples", "faithful.csv"))
    user.click(user.window.watch.data.open)
    user.settle()
    run = user.fit()
    assert run.mixture.means.tolist() == cli("fit", asset("samples", "faithful.csv"), "--json")["means"]
    user.answer_file_dialog(tmp_path / "out")
    user.click(user.window.watch.result.labels)
    user.settle()
    assert pl.read_csv(tmp_path / "out.csv")["cluster"].to_list() == (run.labels.winners + 1).tolist()


def test_the_worker_signals_every_iteration_from_its_own_thread(user, monkeypatch):
    threads = set()
    seen = []
    run = Worker.run
    monkeypatch.setattr(Worker, "run", lambda worker: (threads.add(threading.current_thread()), run(worker)))
    user.window.fits.fit()
    job = user.session.fitting._job
    object.__setattr__(job, "step", lambda item, step=job.step: (seen.append(item.steps.last.iteration), step(item)))
    result = user.finish()
    assert seen == list(range(len(result.steps)))
    assert threads and threading.main_thread() not in threads


def test_playback(user):
    session = user.session
    transport = user.window.watch.timeline
    player = session.player
    box = user.plot.frame.box
    user.click(user.window.watch.parameters.fit)
    user.until(lambda: session.shown.finished and player.position > 0)
    assert player.playing
    user.press(Key.Key_Space)
    assert not player.playing
    run = session.shown.finished
    for key, position in (
        (Key.Key_End, len(run.steps) - 1),
        (Key.Key_Home, 0),
        (Key.Key_Right, 1),
        (Key.Key_Right, 2),
        (Key.Key_Left, 1),
    ):
        user.press(key)
        user.until(lambda: player.resting)
        user.settle()
        assert player.position == position
        np.testing.assert_allclose(shown_means(user), run.steps[position].mixture.means[:, 0])
        assert float(user.window.watch.result.components.cells[0][2]) == pytest.approx(shown_means(user)[0], abs=0.01)
        assert user.plot.frame.box == box
    transport.track.setValue(9)
    assert transport.place.text().startswith("Iteration 9 of")
    user.click(transport.track, QPoint(round(transport.track.frame.point(15, 0).x()), 20))
    assert player.position == 15
    user.choose(transport.speed, "4")
    user.click(transport.play)
    user.until(lambda: not player.playing)
    assert player.position == len(run.steps) - 1
    assert not transport.forward.isEnabled()


def test_the_overlay_can_come_after_the_fit(user):
    user.sample("strips")
    user.fit()
    user.click(user.window.watch.parameters.overlay)
    user.finish()
    assert user.plot.shown.named("borders")
    scores = user.window.watch.result.scores.text()
    assert "EM: 100.0% right" in scores
    assert f"K-Means disagrees on {user.session.shown.run.disagreements:.0f} rows" in scores
    assert not user.plot.shown.named("disagreement") and "too many rows to mark" in user.plot.shown.caption
    user.pick(user.window.watch.plot.layer_menu, "K-Means circles")
    user.settle()
    assert user.plot.shown.named("circles")


def test_the_plot_follows_a_running_fit_and_stop_keeps_it(user):
    start_endless_fit(user)
    user.until(lambda: user.plot.context.snapshot and user.plot.context.snapshot.step.iteration > 0)
    assert user.window.watch.parameters.fit.text() == "Stop"
    user.click(user.window.watch.parameters.fit)
    count = len(user.session.shown.live.steps)
    run = user.finish()
    assert (run.fit.ending, len(run.steps), run.summary.sizes.sum()) == (Ending.STOPPED, count, 898)


def test_fitting_again_in_mid_fit(user):
    start_endless_fit(user)
    user.session.edit(user.session.study.setting(k=3, stopping=Stopping()))
    user.menu("Fit")
    assert user.finish().mixture.k == 3
    assert len(user.session.study.runs) == 1


def test_changing_the_data_in_mid_fit(user):
    start_endless_fit(user)
    user.session.viewing.select(np.array([800]))  # a row that the next table does not have
    user.sample("iris")
    assert (user.session.shown.run, user.plot.context.snapshot, user.window.watch.result.components.cells) == (
        None,
        None,
        [],
    )


def test_closing_in_mid_fit(user):
    start_endless_fit(user)
    (worker,) = [one for one in user.session.fitting._workers if one.isRunning()]
    assert user.window.close()
    assert worker.isFinished()


def test_problems_are_notices_and_what_was_open_stays(user, tmp_path):
    run = user.fit()
    (path := tmp_path / "words.csv").write_text("a,b\nx,y\nz,w\n")
    user.open(path)
    assert "no column of numbers" in user.notice
    assert user.session.shown.finished is run
    path.write_text("x\n" + "1\n2\n" * 9)
    user.open(path)
    user.window.watch.parameters.k.setValue(5)
    assert user.fit() is None
    assert "only 2 different rows" in user.notice


def test_a_notices_button_applies_its_fix_and_undo_takes_it_back(user):
    values = np.append(np.random.default_rng(0).normal(np.repeat([10, 17], 100), 1), 45)
    user.open("x\n" + "\n".join(map(str, values.round(2))))
    user.fit()
    assert "row 201" in user.notice
    show, leave, *_ = user.window.watch.notices.buttons
    user.click(show)
    assert user.session.interaction.selected.tolist() == [200]
    user.click(leave)
    assert user.finish().mixture.means[:, 0] == pytest.approx([10, 17], abs=0.3)
    user.menu("Undo")
    user.menu("Undo")
    assert user.session.shown.finished.prepared.data.rows == 201


def test_the_sweep_fills_its_chart_and_any_point_opens(user):
    user.fit()
    card = user.card("models")
    sizes = set()
    user.session.moved.connect(lambda: user.session.sweep and sizes.add(len(user.session.sweep.optima)))
    user.window.watch.parameters.plan.highest.setValue(5)
    user.go_to("watch")
    run = user.compare_by_bic()
    assert (run.mixture.k, run.family.code, user.window.watch.parameters.shape.currentText()) == (
        2,
        "EEE",
        "Equal SD",
    )
    assert len(sizes) > 5
    assert "2 groups" in user.read_card("verdict")
    other = next(one for one in run.sweep.optima if one.k == 3 and not one.degenerate)
    user.card("models").chart.grab()
    user.click(card.chart, card.chart.frames[0].point(3, other.criteria.bic).toPoint())
    assert user.finish().criteria.bic == pytest.approx(other.criteria.bic, abs=1)
    assert "Three groups, as you chose." in user.read_card("verdict")


def test_a_thumbnail_plays_its_optimum(user):
    user.sample("faithful")
    user.window.watch.parameters.k.setValue(3)
    optima = user.fit().fit.search.optima
    gallery = user.drawer("gallery").list
    assert gallery.count() == len(optima) > 1
    user.click(gallery.viewport(), gallery.visualItemRect(gallery.item(1)).center())
    assert user.finish().steps.last.log_likelihood == pytest.approx(optima[1].log_likelihood, abs=0.05)


def test_a_cell_of_the_matrix_opens_its_pair(user):
    user.sample("iris")
    user.fit()
    panel = user.window.watch.plot
    user.choose(panel.projection, "All pairs")
    user.settle()
    panel.matrix.repaint()
    user.click(panel.matrix, panel.matrix.frames[3 * 4 + 2].rect.center().toPoint())
    user.settle()
    assert (user.plot.shown.x.title, user.plot.shown.y.title) == ("Petal.Length", "Petal.Width")


@pytest.mark.parametrize("by_hand", [False, True])
def test_the_hint_offers_dragging_only_in_views_with_handles(user, by_hand):
    user.sample("iris")
    user.fit()
    if by_hand:
        edits.begin_by_hand(user.session)
    offered = []
    for view in ("Two columns", "One column", "All pairs", "Principal components", "Best separation"):
        user.choose(user.window.watch.plot.projection, view)
        user.settle()
        assert ("press → or Space" if by_hand else "Step through the run") in user.notice
        if "drag a mean" in user.notice.lower():
            offered.append(view)
    assert offered == ["Two columns", "One column"]


def test_the_figure_dialog_exports_the_iteration_on_show(user, tmp_path):
    user.fit()
    user.session.player.seek(2)
    user.menu("Figure…")
    dialog = user.window.findChild(FigureDialog)
    user.until(lambda: not dialog.preview.pixmap().isNull())
    fields = dialog.fields
    user.choose(fields.unit, "inches")
    fields.wide.setValue(4)
    fields.high.setValue(3)
    fields.dpi.setValue(150)
    user.click(fields.switches["grey"])
    np.testing.assert_allclose(
        dialog.maker(dialog.page)((300, 200)).scenes[0].named("means")[0].xy[:, 0],
        user.session.shown.run.steps[2].mixture.means[:, 0],
    )
    user.answer_file_dialog(tmp_path / "figure.png")
    user.click(dialog.ok)
    user.settle()
    image = Image.open(tmp_path / "figure.png")
    assert (image.size, round(image.info["dpi"][0])) == ((600, 450), 150)
    assert np.ptp(np.asarray(image.convert("RGB"), int), axis=-1).max() <= 1
    user.menu("Copy the plot")
    user.settle()
    assert QApplication.clipboard().image().width() == 600
    QApplication.clipboard().clear()


def test_large_data_rest_on_exact_counts(user):
    user.window.opening.adopt(generated(some_mixture(3, 3, np.random.default_rng(1)), ("a", "b", "c"), 60_000, 0))
    user.settle()
    run = user.fit()
    user.until(lambda: user.plot.context.exact and "≈" not in user.window.watch.result.components.cells[0][4])
    assert [cells[4] for cells in user.window.watch.result.components.cells] == [
        f"{size:,}" for size in run.summary.sizes
    ]


def test_every_shape_has_its_own_picture_when_the_list_opens(user):
    shape = user.window.watch.parameters.shape
    user.window.opening.open(asset("samples", "faithful.csv"))
    user.settle()
    assert not shape.itemIcon(shape.currentIndex()).isNull()
    shape.showPopup()
    pictures = [shape.itemIcon(place).pixmap(72, 36).toImage() for place in range(shape.count())]
    shape.hidePopup()
    assert len({bytes(picture.constBits()) for picture in pictures if not picture.isNull()}) == 14


def test_a_fleeting_curve_covers_what_the_neat_one_does(qapp):
    turn = np.linspace(0, 2 * np.pi, 49)
    line = broken([np.column_stack([np.cos(turn), np.sin(turn + 0.5)]) * size for size in (0.4, 0.9)])

    def ink(fleeting):
        image = QImage(300, 300, QImage.Format.Format_RGB32)
        image.fill("white")
        with QPainter(image) as painter:
            curve = Curve(line, "#000000", 2.2, fleeting=fleeting)
            paint_items(painter, (curve,), Frame(QRectF(image.rect()), (-1, 1, -1, 1)), LIGHT)
        return 255.0 - np.frombuffer(image.constBits(), np.uint8)[::4]

    assert np.abs(ink(True) - ink(False)).sum() < 0.08 * ink(False).sum()


def test_a_job_of_short_steps_lets_the_window_keep_up(user, monkeypatch):
    clock = SimpleNamespace(perf_counter=partial(next, count(step=0.001)))  # each step takes a millisecond
    monkeypatch.setattr("gmm_studio.gui.worker.time", clock)
    monkeypatch.setattr("gmm_studio.gui.worker.LONGEST_REST", 30)
    seen = []
    leads = []
    lane = Lane(user.session)

    def work():
        for step in range(2000):
            leads.append(step - len(seen))
            yield step

    lane.start(Job(work(), step=seen.append))
    user.until(lambda: not lane.busy)
    lane.close()
    assert seen == list(range(2000))
    assert max(leads) <= 16


def test_what_a_cancelled_job_had_already_sent_is_dropped(user):
    lane = Lane(user.session)
    heard = []

    def work(name, gate):
        yield name
        gate.wait()
        return f"{name} ended"

    is_open = threading.Event()
    is_open.set()
    lane.start(Job(work("old", is_open), heard.append, heard.append))
    lane._workers[0].wait()  # its step and its result now wait in the window's queue
    gate = threading.Event()
    lane.start(Job(work("new", gate), heard.append, heard.append))
    user.until(lambda: heard)
    gate.set()
    user.until(lambda: not lane.busy)
    lane.close()
    assert heard == ["new", "new ended"]
