"""Frames a second, stalls of the event loop, and how soon Stop acts."""

import time
from functools import partial
from itertools import count
from unittest.mock import patch

import numpy as np
from driving import for_seconds, idle, spin_until, studio
from measuring import write_csv
from PySide6.QtCore import QTimer

from gmm_studio.export.labels import Labelling, write_labels
from gmm_studio.gui.plots import canvas as chart
from gmm_studio.gui.session import edits
from gmm_studio.mixture.em.climb import Stopping
from gmm_studio.render.pages import write_figure
from gmm_studio.scene.figures import make_figure
from gmm_studio.study.storage.project import Project, save_project
from gmm_studio.study.teaching.editing import with_mean
from gmm_studio.study.view import Page


def frame_rate(window, act):
    """Counts new scenes that reach the screen."""
    item = window.watch.plot.plot.item
    painted = []
    paint = item.paint
    item.paint = lambda *arguments: (painted.append(item.items[0]), paint(*arguments))[1]
    timer = QTimer(interval=8)
    timer.timeout.connect(act)
    timer.start()
    for_seconds(2.5)
    timer.stop()
    del item.paint
    return len(set(painted)) / 2.5


def matrix_rate(window):
    session = window.session
    session.undo()  # from the dragged start back to the run
    session.viewing.look(projection="matrix")
    for_seconds(0.5)
    idle(window)
    timer = QTimer(interval=8)
    timer.timeout.connect(lambda: session.player.playing or session.player.play())
    timer.start()
    with patch.object(chart, "paint_figure", wraps=chart.paint_figure) as paint:
        for_seconds(2.5)
    timer.stop()
    session.viewing.look(projection="pair")
    shown = {id(call.args[1]) for call in paint.call_args_list if call.args[1].columns > 1}
    return len(shown) / 2.5


def rates(window, path, k):
    session = window.session
    player = window.session.player
    ticks = count()
    window.opening.open(path)
    idle(window)
    session.edit(session.study.setting(k=k, start="kmeans++", stopping=Stopping(tolerance=0, cap=30)))
    window.fits.fit()
    idle(window)
    playing = frame_rate(window, lambda: player.playing or player.play())
    scrubbing = frame_rate(window, lambda: player.seek(next(ticks) % 30))
    fit = session.shown.run.mixture
    dragging = frame_rate(
        window,
        lambda: (
            edits.set_start(session, with_mean(fit, 0, [0], np.sin([next(ticks) / 9])), merge=1),
            session.viewing.mark_moving(),
        ),
    )
    pairs = f", all pairs {matrix_rate(window):.0f}" if fit.d > 1 else ""
    return f"playing {playing:.0f}, scrubbing {scrubbing:.0f}, dragging {dragging:.0f}{pairs} frames a second"


def stalls(window, path, folder):
    session = window.session
    fits = window.fits
    jobs = {
        "loading": lambda: window.opening.open(path),
        "fitting": lambda: (session.edit(session.study.setting(k=5)), fits.fit()),
        "labels": lambda: session.write(write_labels(Labelling.of(session.shown.finished), folder / "labels.csv")),
        "figure": lambda: session.write(figure_job(session.plot_request(), folder)),
        "project": lambda: session.write(save_project(Project(session.study), folder / "big.gmmstudio")),
        "the table of": lambda: session.viewing.go_to("table"),
        "sorting": lambda: window.places["table"].rows.sort_by(3),
        "the results of": lambda: session.viewing.go_to("results"),
        "watching": lambda: session.viewing.go_to("watch"),
        "a dark theme with": lambda: window.prefer(theme="dark"),
        "a light theme with": lambda: window.prefer(theme="light"),
        "selecting": lambda: session.viewing.select(np.arange(0, 1_000_000, 3)),
        "finding the groups of": fits.find_groups,
    }
    for name, job in jobs.items():
        began = time.perf_counter()
        job()
        longest = max(time.perf_counter() - began, idle(window))
        print(
            f"{name} a million rows: {time.perf_counter() - began:.1f} s, "
            f"longest stall {max(longest, for_seconds(0.5)) * 1000:.0f} ms"
        )
    session.edit(session.study.setting(k=5, covariance="VVV", stopping=Stopping(tolerance=0)))
    fits.fit()
    spin_until(lambda: session.shown.live and len(session.shown.live.steps) > 5)
    began = time.perf_counter()
    worker = session.fitting._workers[-1]
    fits.stop()
    spin_until(worker.isFinished)
    stopped = time.perf_counter() - began
    spin_until(lambda: session.shown.finished)
    print(
        f"Stop: EM ends in {stopped * 1000:.0f} ms, "
        f"and the rows are labelled in {(time.perf_counter() - began) * 1000:.0f} ms"
    )


def figure_job(request, folder):
    return write_figure(partial(make_figure, "plot", request, Page()), Page(), folder / "plot.svg")


def main():
    with studio() as (window, folder):
        for_seconds(0.5)  # the first paint belongs to the startup benchmark
        stalls(window, write_csv(folder / "million.csv", 1_000_000), folder)
        print(f"its SVG: {(folder / 'plot.svg').stat().st_size / 1000:.0f} kB")
        for rows, d, k in (
            (1000, 2, 5),
            (3000, 2, 5),
            (5000, 2, 5),
            (100_000, 2, 5),
            (10**6, 2, 5),
            (10**6, 1, 2),
            (200_000, 10, 8),
            (50_000, 50, 10),
        ):
            print(f"{rows:,} x {d}, K={k}: {rates(window, write_csv(folder / 'table.csv', rows, d, k), k)}", flush=True)
