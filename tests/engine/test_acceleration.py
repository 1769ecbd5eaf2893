from dataclasses import replace

import numpy as np
import pytest
from builders import line_mixture, round_start, run_of, scipy_score, some_mixture, steps_of

from gmm_studio.mixture.em.climb import Stopping, anderson, run_em
from gmm_studio.mixture.families import FAMILIES
from gmm_studio.mixture.model import Model, draw
from gmm_studio.mixture.observations import observe
from gmm_studio.mixture.search import optima
from gmm_studio.mixture.terms.measurements import constrained
from gmm_studio.work import finish


@pytest.mark.parametrize("code", FAMILIES)
def test_the_short_cut_ends_where_plain_em_does(code):
    rng = np.random.default_rng(3)
    model = Model(2, FAMILIES[code])
    source = some_mixture(2, 2, rng, apart=1.0)
    data = observe(draw(source, 1500, rng).values * [[1], [3]] + 1000)
    start = replace(round_start(source), means=source.means * [1, 3] + 1000)
    near = steps_of(data, start, code, count=30)[-1].mixture
    plain = list(run_em(data, near, model, Stopping(tolerance=1e-7)))[-1]
    quick = finish(anderson(data, near, model, 1e-8))
    assert scipy_score(quick, data.values) == pytest.approx(plain.log_likelihood, abs=1e-3)
    np.testing.assert_allclose(
        constrained(quick.as_batch(), model.family, data.stats).covariances[0], quick.covariances, atol=1e-3
    )


def test_a_creeping_fit_of_many_rows_gets_the_same_answer_in_few_iterations(monkeypatch):
    values = draw(line_mixture([0.6, 0.4], [0, 2], [1, 1]), 20_000, np.random.default_rng(0)).values
    plain = run_of(values, starts=4).steps.last
    monkeypatch.setattr(optima, "HEAD_START_ROWS", 4_500)
    quick = run_of(values, starts=4).steps.last
    assert quick.iteration < plain.iteration / 10
    assert quick.log_likelihood == pytest.approx(plain.log_likelihood, abs=1e-3)
