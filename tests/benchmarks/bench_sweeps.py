"""The default search and the sweep of K = 1 to 9 over all families, on the samples and on any files given."""

from functools import partial
from pathlib import Path

from measuring import seconds

from gmm_studio.data.reading import read_table
from gmm_studio.data.samples import SAMPLES, sample_table
from gmm_studio.messages import finish
from gmm_studio.study.fitting import compare, fit
from gmm_studio.study.preparation import prepare
from gmm_studio.study.study import Study


def main(*files):
    tables = [sample_table(name) for name, sample in SAMPLES.items() if not sample.preset]
    for table in [finish(read_table(Path(name))) for name in files] or tables:
        study = Study.of(table)
        prepared = finish(prepare(table, study.choice))
        search = seconds(partial(finish, fit(prepared, study.settings)))[0]
        sweep, found = seconds(partial(finish, compare(prepared, study.settings, (1, 9), True)))
        best = found.candidates[0]
        print(
            f"{table.name}: fit {search:.2f} s; sweep {sweep:.1f} s, K={best.k} {best.family.code}, "
            f"BIC {best.criteria.bic:.1f}"
        )
