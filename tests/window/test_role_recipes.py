"""The recipes with errors, adjusters, categories and predictors, and the handles that those bring."""

import numpy as np
import pytest

from gmm_studio.data import samples
from gmm_studio.scene.plot.handles import handles

near = pytest.approx


def test_ages_with_errors(user):
    user.sample("ages")
    user.column_menu("age 2σ", "Error of", "age")
    assert user.window.watch.data.errors_are.currentText() == "Errors are 2σ"
    run = user.find()
    _, means, spreads = np.array(samples.POPULATION_AGES).T
    assert run.mixture.means[:, 0] == near(means, abs=2) and run.mixture.spreads[:, 0] == near(spreads, abs=1.5)
    assert user.plot.shown.named("errors") and user.plot.shown.named("own")


def test_prevalence_by_age(user):
    user.sample("serosurvey")
    user.column_menu("antibody", "Scale", "Log")
    user.column_menu("age", "Predicts")
    user.fit()
    assert "1.064" in user.read_card("predictors")
    assert user.card("predictors").chart.figure.scenes[0].named("band")
    user.choose(user.card("predictors").controls.reference, "2")
    user.settle()
    assert "1 against 2" in user.read_card("predictors") and f"{1 / 1.064:.3f}" in user.read_card("predictors")


def test_a_marker_is_adjusted_and_its_line_can_be_dragged(user):
    user.sample("marker")
    user.column_menu("age", "Adjust")
    user.column_menu("plate", "Adjust")
    run = user.fit()
    assert np.diff(run.mixture.means[:, 0]) == near(2.8, abs=0.15)
    assert user.plot.context.y.title == "marker, adjusted for plate"
    left, right = (one.place for one in handles(user.plot.context)[:2])
    user.drag(right, right + [0, 2])
    moved = [one.place for one in handles(user.plot.context)[:2]]
    assert np.ravel(moved) == near([*left, right[0], right[1] + 2], abs=0.1)
    assert user.fit().fit.log_likelihood == near(run.fit.log_likelihood, abs=0.01)
    assert "age, for each unit" in user.read_card("slopes") and "Cut-off, by plate" in user.read_card("cutoffs")


def test_a_questionnaire_and_its_bars(user):
    user.sample("symptoms")
    user.session.edit(user.session.study.choosing(roles=()))
    user.column_menu("cough", "Categories: all 8")
    user.column_menu("age", "Predicts")
    run = user.find()
    term = run.prepared.design.answers
    truth = sorted(probabilities for _, _, probabilities in samples.CLASSES)
    gaps = np.abs(run.mixture[term][:, None, 1::2] - np.array(truth)).max(2)
    assert len(run.groups) == 3 and gaps.min(0).max() < 0.12
    assert not user.window.watch.parameters.overlay.isEnabled() and user.window.watch.result.strip.count() > 2
    assert "only categories" in user.drawer("methods").toPlainText()
    assert user.drawer("traces").figure.scenes[1].title == "cough: yes"
    handle = handles(user.plot.context)[0]
    user.drag(handle.place, [0, handle.place[1]])
    assert user.session.shown.draft.mixture[term][handle.k, :2] == near([0.5, 0.5], abs=0.02)
    assert user.fit().fit.log_likelihood == near(run.fit.log_likelihood, abs=0.01)
    assert "short of breath" in user.read_card("answers") and "3 against 1" in user.read_card("predictors")
