"""How often Find gets the number of groups right, beside BIC over normal mixtures and scikit-learn's BIC."""

import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from known_groups import KINDS, table
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from gmm_studio.data.reading import table_of
from gmm_studio.study.choice import Choice
from gmm_studio.study.fitting import play_candidate
from gmm_studio.study.preparation import prepare
from gmm_studio.study.settings import Settings, SweepPlan
from gmm_studio.study.sweeps import sweep_models
from gmm_studio.work import finish


def scikit_learn_count(rows):
    kinds = "full", "tied", "diag", "spherical"
    models = [GaussianMixture(k, covariance_type=kind, random_state=0) for k in range(1, 10) for kind in kinds]
    with warnings.catch_warnings(action="ignore"):
        return min(models, key=lambda model: model.fit(rows).bic(rows)).n_components


def scored(kind, seed):
    """Whether Find, any of its readings, normal bells and scikit-learn are right; whether Find is wrong and does
    not say that it may be; and its ARI."""
    threadpool_limits(1)
    values, truth, count = table(kind, seed)
    columns = dict(zip("abcde", values))
    prepared = finish(prepare(table_of("made", columns), Choice(tuple(columns))))
    sweep = finish(sweep_models(prepared, Settings(), SweepPlan()))
    run = finish(play_candidate(sweep, sweep.candidates[0]))
    normal = next(one for one in sweep.ranked() if not one.model.added_parts)
    offered = [reading.count for reading in sweep.readings]
    is_right = len(run.groups) == count
    return (
        is_right,
        count in offered,
        normal.k == count,
        scikit_learn_count(values.T) == count,
        not is_right and len(offered) == 1,
        adjusted_rand_score(truth, run.labels.winners) if count > 1 else np.nan,
    )


def main(first="100", tables="12"):
    """Seeds below 100 are for tuning."""
    seeds = range(int(first), int(first) + int(tables))
    totals = np.zeros(5, int)
    print("kind: right by Find, among its readings, by normal bells, by scikit-learn; wrong with no other reading")
    with ProcessPoolExecutor() as pool:
        for kind in KINDS:
            found = np.array(list(pool.map(partial(scored, kind), seeds)))
            counts = found[:, :5].sum(0).astype(int)
            totals += counts
            aris = found[~np.isnan(found[:, 5]), 5]
            print(f"{kind.__name__}:", *counts, f"ARI {aris.mean():.2f}" if len(aris) else "", flush=True)
    print(f"of {len(KINDS) * len(seeds)}:", *totals)
