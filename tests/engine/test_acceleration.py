from dataclasses import replace

import numpy as np
import pytest
from builders import line_mixture, round_start, run_of, scipy_score, some_mixture, steps_of

from gmm_studio.messages import finish
from gmm_studio.mixture import search
from gmm_studio.mixture.acceleration import hastened
from gmm_studio.mixture.em import Stopping, run_em
from gmm_studio.mixture.families import FAMILIES
from gmm_studio.mixture.maximisation import conformed
from gmm_studio.mixture.observations import observe


@pytest.mark.parametrize("code", FAMILIES)
def test_the_short_cut_ends_where_plain_em_does(code):
    rng, family = np.random.default_rng(3), FAMILIES[code]
    source = some_mixture(2, 2, rng, apart=1.0)
    data = observe(source.draw(1500, rng)[0] * [[1], [3]] + 1000)
    start = replace(round_start(source), means=source.means * [1, 3] + 1000)
    near = steps_of(data, start, code, count=30)[-1].mixture
    plain = list(run_em(data, near, family, Stopping(tolerance=1e-7)))[-1]
    quick = finish(hastened(data, near, family, 1e-8))
    assert scipy_score(quick, data.values) == pytest.approx(plain.log_likelihood, abs=1e-3)
    np.testing.assert_allclose(conformed(quick[None], family, data.scales).covariances[0], quick.covariances, atol=1e-3)


def test_a_creeping_fit_of_many_rows_gets_the_same_answer_in_few_iterations(monkeypatch):
    values = line_mixture([0.6, 0.4], [0, 2], [1, 1]).draw(20_000, np.random.default_rng(0))[0]
    plain = run_of(values).steps.last
    monkeypatch.setattr(search, "HEAD_START_ROWS", 4_500)
    quick = run_of(values).steps.last
    assert quick.iteration < plain.iteration / 10
    assert quick.log_likelihood == pytest.approx(plain.log_likelihood, abs=1e-3)
