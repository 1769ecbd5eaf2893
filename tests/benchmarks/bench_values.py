"""The cost of empty cells, false alarms of the notices about values, and the error of several limits in one row."""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
from measuring import cloud, seconds
from scipy.stats import multivariate_normal

from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.observations import observe
from gmm_studio.mixture.parameters import Mixture

sys.path.insert(0, str(Path(__file__).parent.parent))
from builders import CLEAN_COLUMNS, clean_column, study_of  # noqa: E402

from gmm_studio.mixture.model import draw


def empty_cells(title, least_variance):
    source = cloud(2000, 20, 3)[1]
    source = replace(source, covariances=source.covariances + least_variance * np.eye(20))
    values = draw(source, 2000, np.random.default_rng(0)).values
    times = {}
    with tempfile.TemporaryDirectory() as folder:
        for share in (0, 0.1, 0.4):
            gappy = np.where(np.random.default_rng(1).random(values.shape) < share, np.nan, values)
            pl.DataFrame(gappy.T).fill_nan(None).write_csv(path := Path(folder, "table.csv"), float_precision=4)
            command = [sys.executable, "-m", "gmm_studio", "fit", path, "-k", "3", "--json"]
            times[share], printed = seconds(partial(subprocess.check_output, command), 2)
            print(
                f"{title}, {share:.0%} of cells empty: {times[share]:.2f} s, {times[share] / times[0]:.1f} times, "
                f"converged: {json.loads(printed)['converged']}"
            )


def false_alarms():
    """Seeds below 100 are for tuning."""
    tables = list(product(CLEAN_COLUMNS, range(100, 120)))
    raised = Counter(
        (notice.code, kind) for kind, seed in tables for notice in study_of(clean_column(kind, seed)).decisions.notices
    )
    print(f"notices on {len(tables)} clean tables: {dict(raised)}")


def several_limits():
    for d, correlation in product((2, 4), (0.5, 0.9)):
        covariance = np.full((d, d), correlation) + (1 - correlation) * np.eye(d)
        limits = np.random.default_rng(0).uniform(-1.5, 1, (d, 100))
        data = observe(limits, bounds=np.stack([np.full(limits.shape, -np.inf), limits]))
        ours = posterior(Mixture(np.ones(1), np.zeros((1, d)), covariance[None]), data)[1]
        errors = np.abs(np.expm1(ours - multivariate_normal(np.zeros(d), covariance).logcdf(limits.T)))
        print(
            f"{d} limits, correlation {correlation}: probability off by {errors.mean():.1%}, at most {errors.max():.1%}"
        )


def main():
    empty_cells("ordinary groups", 0.3)
    empty_cells("nearly flat groups", 0)
    false_alarms()
    several_limits()
