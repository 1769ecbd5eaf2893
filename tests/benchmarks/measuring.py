"""Data and clocks that the benchmarks share."""

import time

import numpy as np
import polars as pl

from gmm_studio.mixture.model import draw
from gmm_studio.mixture.parameters import Mixture


def random_mixture(k, d, rng, apart=4.0):
    factors = rng.standard_normal((k, d, d + 3))
    return Mixture(rng.dirichlet(np.full(k, 6.0)), rng.standard_normal((k, d)) * apart, factors @ factors.mT / (d + 3))


def cloud(rows, d, k, seed=0):
    rng = np.random.default_rng(seed)
    mixture = random_mixture(k, d, rng, 4.0 if d < 5 else 1.0)
    return draw(mixture, rows, rng).values, mixture


def write_csv(path, rows, d=2, k=5):
    pl.DataFrame({f"x{i}": column for i, column in enumerate(cloud(rows, d, k)[0])}).write_csv(path, float_precision=5)
    return path


def seconds(work, repeats=1):
    """The best of some runs, and the last result."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return min(times), result
