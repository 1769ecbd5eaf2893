"""Latent profiles and Find on the samples, and Find with empty cells."""

import time
from dataclasses import replace

import numpy as np
from measuring import seconds

from gmm_studio.data.reading import table_of
from gmm_studio.data.samples import sample_table
from gmm_studio.study.jobs.sweeps import sweep_models
from gmm_studio.study.preparation.prepared import prepare
from gmm_studio.study.recipe.settings import SweepPlan
from gmm_studio.study.runs.run import Sweep
from gmm_studio.study.study import Study
from gmm_studio.work import finish

SAMPLES = "heights", "faithful", "iris", "penguins", "blobs", "strips"
EMPTY = 0.07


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


def with_empty_cells(study):
    rng = np.random.default_rng(0)
    columns = {name: study.table.numbers(name) for name in study.choice.columns}
    gappy = {name: np.where(rng.random(len(own)) < EMPTY, np.nan, own) for name, own in columns.items()}
    return replace(study, table=table_of("gappy", gappy))


def main():
    for name in SAMPLES:
        study = Study.of(sample_table(name))
        plain = timed(study, SweepPlan(explore=frozenset()))[1]
        first, whole, _ = timed(study, SweepPlan())
        gappy = timed(with_empty_cells(study), SweepPlan())[1]
        print(
            f"{name}: latent profiles {plain:.1f} s; Find {whole:.1f} s, first grouping at {first:.2f} s; "
            f"with {EMPTY:.0%} of cells empty {gappy:.1f} s",
            flush=True,
        )
