"""Data and runs for the tests, and independent answers to check them against."""

import string
from dataclasses import replace
from functools import cache

import numpy as np
from scipy.special import logsumexp
from scipy.stats import multivariate_normal, multivariate_t

from gmm_studio.data.reading import table_of
from gmm_studio.data.samples import sample_table
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.em.climb import Stopping, run_em
from gmm_studio.mixture.families import FAMILIES
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import observe
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.terms.term import Holds
from gmm_studio.study.jobs.analyses import KMeansStart, group_test_of, intervals_of
from gmm_studio.study.jobs.fitting import Extras, fit_run, play
from gmm_studio.study.jobs.sweeps import sweep_models
from gmm_studio.study.preparation.prepared import prepare
from gmm_studio.study.recipe.settings import SweepPlan
from gmm_studio.study.study import Study
from gmm_studio.work import finish


def some_mixture(k, d, rng, apart=3.0):
    factors = rng.standard_normal((k, d, d + 4))
    return Mixture(rng.dirichlet(np.full(k, 8.0)), apart * rng.standard_normal((k, d)), factors @ factors.mT / (d + 4))


def line_mixture(weights, means, spreads):
    return Mixture(
        np.array(weights, float), np.array(means, float)[:, None], np.square(spreads, dtype=float)[:, None, None]
    )


def round_start(source):
    return Mixture(np.full(source.k, 1 / source.k), source.means + 0.4, np.tile(2 * np.eye(source.d), (source.k, 1, 1)))


def model_of(start, code="VVV", holds=None):
    heavy_tails = start.tails is not None
    return Model(start.k, FAMILIES[code], heavy_tails, start.background is not None, holds=holds or Holds())


def steps_of(data, start, code="VVV", count=8, holds=None):
    return list(run_em(data, start, model_of(start, code, holds), Stopping(tolerance=0, cap=count)))


def responsibilities(mixture, values):
    return posterior(mixture, observe(values))[0]


def scipy_terms(mixture, values):
    """The log of each weight times its density, (K, N), and then the background's."""
    terms = []
    for weight, mean, matrix in zip(mixture.weights, mixture.means, mixture.covariances):
        if mixture.tails is None:
            component = multivariate_normal(mean, matrix)
        else:
            component = multivariate_t(mean, matrix, mixture.tails)
        terms.append(np.log(weight) + np.atleast_1d(component.logpdf(values.T)))
    if mixture.background is not None:
        volume = np.prod(mixture.strays.box[1] - mixture.strays.box[0])
        terms.append(np.full(values.shape[1], np.log(mixture.background / volume)))
    return np.array(terms)


def scipy_score(mixture, values):
    return logsumexp(scipy_terms(mixture, values), 0).sum()


def scipy_shares(mixture, values):
    terms = scipy_terms(mixture, values)
    return np.exp(terms - logsumexp(terms, 0))


def study_of(source, **settings):
    """From a sample's name, or values (D, N)."""
    if isinstance(source, str):
        return Study.of(sample_table(source)).setting(**settings)
    columns = {name: np.asarray(column, float) for name, column in zip(string.ascii_letters, np.atleast_2d(source))}
    return Study.of(table_of("made", columns)).choosing(columns=tuple(columns)).setting(**settings)


def prepared_of(study):
    return finish(prepare(study.table, study.choice))


def fitted(study, kmeans=False):
    run = finish(fit_run(prepared_of(study), study.settings, Extras(KMeansStart.OWN if kmeans else None)))
    return replace(study, history=()).with_run(run)


def swept(study, ks=(1, 9), every_family=False):
    """A comparison of plain normal models."""
    return finish(sweep_models(prepared_of(study), study.settings, SweepPlan(*ks, every_family, frozenset())))


def found(source, highest=5, every_family=False):
    """The run that Find plays."""
    study = source if isinstance(source, Study) else study_of(source)
    sweep = finish(sweep_models(prepared_of(study), study.settings, SweepPlan(1, highest, every_family)))
    return finish(play(sweep))


@cache
def found_in(sample):
    """Shared between tests, which is safe because a run never changes."""
    return found(sample)


def with_intervals(run, resamples):
    return run.analysed(intervals=finish(intervals_of(run, resamples)))


def with_test(run, simulations):
    return run.analysed(test=finish(group_test_of(run, simulations)))


def reordered(run, order):
    return replace(run, groups=tuple(run.groups[place] for place in order))


def run_of(source, kmeans=False, **settings):
    return fitted(study_of(source, **settings), kmeans).run


def said(study):
    """What the program has done to the table, or offers to."""
    return " ".join(str(notice.message) for notice in study.decisions.notices)


def codes(run):
    return [notice.code for notice in run.warnings()]


CLEAN_COLUMNS = {
    "continuous": lambda rng, n: rng.normal(50, 10, n).round(3),
    "two groups": lambda rng, n: rng.normal(rng.choice([20, 40], n), 3).round(1),
    "whole numbers": lambda rng, n: rng.normal(20, rng.uniform(0.5, 6), n).round(),
    "about zero": lambda rng, n: rng.normal(0, rng.uniform(0.5, 4), n).round(),
    "skewed and rounded": lambda rng, n: rng.lognormal(rng.uniform(0.5, 3), 0.8, n).round(),
    "counts": lambda rng, n: rng.poisson(rng.uniform(0.5, 8), n),
    "waits": lambda rng, n: rng.geometric(rng.uniform(0.1, 0.5), n),
    "scores": lambda rng, n: rng.binomial(100, rng.uniform(0.5, 0.9), n),
    "heaped on fives": lambda rng, n: (rng.normal(70, 12, n) / (steps := rng.choice([1, 1, 5], n))).round() * steps,
    "flat up to 360": lambda rng, n: rng.uniform(0, 360, n).round(1),
}


def clean_column(kind, seed):
    """Values with no pile, code or wrap, though they may have many ties."""
    rng = np.random.default_rng(seed)
    return CLEAN_COLUMNS[kind](rng, rng.choice([60, 200, 1000, 5000])).astype(float)
