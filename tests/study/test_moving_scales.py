"""Fitted scales move with the iterations, on the plot and in the project."""

from dataclasses import replace

import numpy as np
import pytest
from builders import fitted, study_of
from scipy.stats import norm

from gmm_studio.mixture.em.climb import Stopping
from gmm_studio.scene.plot.layers import compose
from gmm_studio.scene.plot.projections import Projections
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.study.jobs.fitting import resume
from gmm_studio.study.storage.project import Project, open_project, save_project
from gmm_studio.study.view import View
from gmm_studio.work import finish


def skewed_study(**settings):
    rng = np.random.default_rng(1)
    values = np.concatenate([rng.gamma(2, 1, 200), rng.gamma(9, 2, 120)])
    return study_of(values, k=2, starts=8, **settings).choosing(powers=frozenset("a"))


@pytest.fixture(scope="module")
def study():
    return fitted(skewed_study())


def test_each_step_scores_the_recorded_values_on_its_own_power(study):
    run = study.run
    x = run.prepared.data.recorded[0]
    for step in run.steps:
        power, centre = step.transforms[0].parameter, step.transforms[0].centre
        bent = centre * (1 + ((x / centre) ** power - 1) / power)
        densities = step.mixture.weights @ norm.pdf(bent, step.mixture.means, step.mixture.spreads)
        expected = np.log(densities * (x / centre) ** (power - 1)).sum()
        assert step.log_likelihood + run.prepared.data.log_jacobian == pytest.approx(expected, rel=1e-9)
    assert run.steps[0].transforms[0].parameter == 1
    assert run.steps.last.transforms == run.prepared.transforms
    assert run.prepared.transforms[0].parameter < 0.6
    assert np.diff([step.log_likelihood for step in run.steps]).min() > -1e-9


def test_it_ends_where_fitting_the_scales_first_does(study, monkeypatch):
    monkeypatch.setattr("gmm_studio.mixture.fitting.MOST_MOVING_VALUES", 0)
    still = fitted(skewed_study()).run
    assert not still.fit.scales_move
    assert study.run.fit.log_likelihood_original == pytest.approx(still.fit.log_likelihood_original, abs=0.005)


def test_the_axis_follows_the_playhead_unless_kmeans_is_beside_it(study):
    run = study.run
    request = PlotRequest(Projections(run.prepared), View(), run)
    powers = [replace(request, position=at).context((300, 200)).x.scale.parameter for at in (0, 0.5, 1, np.inf)]
    first, second = (run.steps[place].transforms[0].parameter for place in (0, 1))
    assert powers == pytest.approx([first, (first + second) / 2, second, run.prepared.transforms[0].parameter])
    beside = compose(replace(request, view=View(overlay=True), position=0).context((300, 200)))
    assert beside.x.scale == run.prepared.transforms[0]
    assert "approximately" in beside.caption
    assert "approximately" not in compose(replace(request, view=View(overlay=True)).context((300, 200))).caption


def test_a_project_keeps_every_steps_scales(study, tmp_path):
    finish(save_project(Project(study), tmp_path / "one.gmmstudio"))
    opened = finish(open_project(tmp_path / "one.gmmstudio")).study.run
    assert [step.transforms for step in opened.steps] == [step.transforms for step in study.run.steps]


def test_continuing_past_the_cap_goes_on_fitting_the_scales(study):
    first = study.run.steps[0]
    capped = skewed_study(given=first.mixture, given_scales=first.transforms, stopping=Stopping(cap=2))
    run = fitted(capped).run
    assert (run.steps.last.iteration, run.fit.converged) == (2, False)
    further = finish(resume(run, replace(run.settings, stopping=Stopping())))
    assert further.fit.converged and run.fit.log_likelihood_original < study.run.fit.log_likelihood_original - 1
    assert further.fit.log_likelihood_original == pytest.approx(study.run.fit.log_likelihood_original, abs=1e-4)
