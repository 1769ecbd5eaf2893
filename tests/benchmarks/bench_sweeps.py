"""The normal-only sweep and Find on the samples, beside the sweep of the first release, which git supplies."""

import io
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import numpy as np
from measuring import seconds

from gmm_studio.data.samples import SAMPLES, sample_table
from gmm_studio.study.jobs.sweeps import sweep_models
from gmm_studio.study.preparation.prepared import prepare
from gmm_studio.study.recipe.settings import SweepPlan
from gmm_studio.study.runs.sweep import Sweep
from gmm_studio.study.study import Study
from gmm_studio.work import finish

FIRST_RELEASE = "56719b8"
ITS_SWEEP = """
import sys, time
from gmm_studio.data.samples import sample_table
from gmm_studio.messages import finish
from gmm_studio.study.fitting import compare
from gmm_studio.study.preparation import prepare
from gmm_studio.study.study import Study
study = Study.of(sample_table(sys.argv[1]))
prepared = finish(prepare(study.table, study.choice))
began = time.perf_counter()
found = finish(compare(prepared, study.settings, (1, 9), True))
print(time.perf_counter() - began, found.candidates[0].criteria.bic)
"""


def timed(study, plan):
    """The seconds until the first verdict and until the last, and the sweep."""
    prepared = finish(prepare(study.table, study.choice))
    stamps = []
    began = time.perf_counter()

    def watch(item):
        if isinstance(item, Sweep):
            stamps.append(time.perf_counter() - began)

    took, sweep = seconds(lambda: finish(sweep_models(prepared, study.settings, plan), watch))
    return stamps[0], took, sweep


def main():
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=Path(__file__).parents[2])
    totals = np.zeros(3)
    with tempfile.TemporaryDirectory() as release:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(release, filter="data")
        for name in [name for name, sample in SAMPLES.items() if not sample.preset]:
            printed = subprocess.check_output([sys.executable, "-c", ITS_SWEEP, name], cwd=release)
            before, its_bic = map(float, printed.split())
            study = Study.of(sample_table(name))
            _, plain, sweep = timed(study, SweepPlan(explore=frozenset()))
            first, whole, _ = timed(study, SweepPlan())
            totals += before, plain, whole
            print(
                f"{name}: first release {before:.1f} s; sweep {plain:.1f} s ({plain / before:.2f}), "
                f"BIC {sweep.candidates[0].criteria.bic - its_bic:+.1f}; Find {whole:.1f} s ({whole / before:.2f}), "
                f"first verdict at {first:.2f} s",
                flush=True,
            )
    print(f"in all: sweep {totals[1] / totals[0]:.2f} and Find {totals[2] / totals[0]:.2f} of the first release's time")
