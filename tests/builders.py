"""Data and runs for the tests, and independent answers to check them against."""

from dataclasses import replace

import numpy as np
from scipy.special import logsumexp
from scipy.stats import multivariate_normal

from gmm_studio.data.reading import table_of
from gmm_studio.data.samples import sample_table
from gmm_studio.messages import finish
from gmm_studio.mixture.em import Stopping, run_em
from gmm_studio.mixture.families import FAMILIES
from gmm_studio.mixture.maximisation import Holds
from gmm_studio.mixture.model import Mixture
from gmm_studio.study.fitting import KMeansStart, fit
from gmm_studio.study.preparation import prepare
from gmm_studio.study.study import Study


def some_mixture(k, d, rng, apart=3.0):
    factors = rng.standard_normal((k, d, d + 4))
    return Mixture(rng.dirichlet(np.full(k, 8.0)), apart * rng.standard_normal((k, d)), factors @ factors.mT / (d + 4))


def line_mixture(weights, means, spreads):
    return Mixture(
        np.array(weights, float), np.array(means, float)[:, None], np.square(spreads, dtype=float)[:, None, None]
    )


def round_start(source):
    return Mixture(np.full(source.k, 1 / source.k), source.means + 0.4, np.tile(2 * np.eye(source.d), (source.k, 1, 1)))


def steps_of(data, start, code="VVV", count=8, holds=None):
    return list(run_em(data, start, FAMILIES[code], Stopping(tolerance=0, cap=count), holds or Holds()))


def scipy_terms(mixture, values):
    """log πₖ N(x | μₖ, Σₖ), (K, N)."""
    parts = zip(mixture.weights, mixture.means, mixture.covariances)
    return np.array([np.log(w) + np.atleast_1d(multivariate_normal(m, c).logpdf(values.T)) for w, m, c in parts])


def scipy_score(mixture, values):
    return logsumexp(scipy_terms(mixture, values), 0).sum()


def scipy_shares(mixture, values):
    terms = scipy_terms(mixture, values)
    return np.exp(terms - logsumexp(terms, 0))


def study_of(source, **settings):
    """From a sample's name, or values (D, N)."""
    if isinstance(source, str):
        return Study.of(sample_table(source)).setting(**settings)
    columns = {name: np.asarray(column, float) for name, column in zip("abcdefghijkl", np.atleast_2d(source))}
    return Study.of(table_of("made", columns)).choosing(columns=tuple(columns)).setting(**settings)


def fitted(study, kmeans=False):
    run = finish(fit(finish(prepare(study.table, study.choice)), study.settings, KMeansStart.OWN if kmeans else None))
    return replace(study, runs=(run,), current=run)


def run_of(source, kmeans=False, **settings):
    return fitted(study_of(source, **settings), kmeans).run


def codes(run):
    return [notice.code for notice in run.warnings]
