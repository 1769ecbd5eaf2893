"""Whether memory levels off over many fits and over one long run (Linux)."""

import gc
from pathlib import Path

from driving import idle, spin_until, studio
from measuring import write_csv

from gmm_studio.mixture.em.climb import Stopping


def megabytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 // 10**6


def main():
    with studio() as (window, folder):
        session = window.session
        sizes = []
        window.opening.open(write_csv(folder / "table.csv", 20_000))
        idle(window)
        for seed in range(1, 201):
            session.edit(session.study.setting(k=5, seed=seed, start="kmeans", stopping=Stopping(cap=40)))
            window.fits.fit()
            idle(window) if seed % 50 == 0 else spin_until(lambda: not session.fitting.busy)
            sizes += [megabytes()] if seed % 25 == 0 else []
        print("MB after each 25 of 200 fits of 20,000 x 2:", *sizes)
        window.opening.open(write_csv(folder / "table.csv", 2_000, 30, 8))
        idle(window)
        session.edit(session.study.setting(k=8, start="kmeans", stopping=Stopping(tolerance=0, cap=5_000)))
        window.fits.fit()
        sizes = []
        for mark in range(1_000, 5_001, 1_000):
            spin_until(lambda mark=mark: session.shown.run and session.shown.run.steps.last.iteration >= mark)
            sizes.append(megabytes())
        print("MB after each 1,000 of 5,000 iterations of 2,000 x 30, K=8:", *sizes)
