"""Each sentence of the methods paragraph, against what was done."""

import re

import numpy as np
import pytest
from builders import fitted, line_mixture, reordered, run_of, scipy_score, study_of, swept, with_intervals, with_test

from gmm_studio.mixture.analysis.model_table import GroupTest
from gmm_studio.mixture.em.climb import Stopping
from gmm_studio.mixture.terms.term import Holds
from gmm_studio.results.methods.paragraph import methods
from gmm_studio.results.methods.references import cited_in
from gmm_studio.results.parameters import parameters
from gmm_studio.results.tables import agreement_text, crossed
from gmm_studio.results.verdicts import meaning, p_text
from gmm_studio.stats import Agreement
from gmm_studio.study.jobs.fitting import play, with_partition
from gmm_studio.study.recipe.choice import RowSet
from gmm_studio.work import finish


def test_a_plain_fit():
    run = run_of("faithful", seed=7)
    text = methods(run)
    for words in (
        "a Gaussian mixture with 2 components (unconstrained covariances; model VVV",
        "eruptions and waiting (n = 272)",
        f"from {run.fit.search.starts} starts (of varied kinds; seed 7)",
        "The non-degenerate solution with the highest likelihood was kept.",
        f"converged after {run.steps.last.iteration} iterations,",
        f"was {scipy_score(run.mixture, run.prepared.data.values):.2f} and BIC {run.criteria.bic:.2f} (−2 log L + 11 ",
    ):
        assert words in text
    assert not re.search("We selected|manually|dropped|held|compared|bootstrap|standard", text)
    assert [reference.split()[0] for reference in cited_in(text)] == ["Celeux", "Dempster,"]


@pytest.mark.parametrize("settings", [{"starts": 1}, {"start": "random"}, {"k": 1}])
def test_one_start_is_called_one(settings):
    text = methods(run_of("faithful", **settings))
    assert "from one start" in text and "highest likelihood" not in text


def test_a_collapsed_fit_is_called_degenerate():
    text = methods(run_of([1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3.001], k=3))
    assert "The solution is degenerate" in text and "non-degenerate" not in text


def test_a_fit_that_was_cut_short_is_not_called_converged_or_best():
    text = methods(run_of("heights", stopping=Stopping(cap=4)))
    assert "stopped at iteration 4, without" in text and "highest likelihood" not in text


def test_the_range_is_the_one_that_was_tried():
    sweep = swept(study_of([1, 2, 3] * 20))
    assert "with 1 to 3 components" in methods(finish(play(sweep)))


def test_only_a_choice_is_called_the_authors():
    sweep = swept(study_of("faithful"), (1, 3))
    first, second = (finish(play(sweep, optimum)) for optimum in sweep.optima[:2])
    assert methods(reordered(first, [1, 0])) == methods(first)
    assert "We selected" not in methods(first)
    assert "We selected the reported model" in methods(second)
    assert "We merged the components into 1 group." in methods(finish(with_partition(first, ((0, 1),))))


def test_standardised_scores_can_be_worked_out_from_z_scores():
    values = run_of("faithful").prepared.data.values
    on_z = run_of(values / values.std(1, keepdims=True), covariance="VII")
    text = methods(fitted(study_of(values, covariance="VII").choosing(standardize=True)).run)
    assert f"standardised values, they were {on_z.fit.log_likelihood:.2f} and {on_z.criteria.bic:.2f}" in text


def test_every_row_that_was_not_fitted_is_accounted_for():
    values = np.random.default_rng(0).normal(np.repeat([0, 8], 50), 1, (2, 100))
    values[:, :3] = np.nan
    values[0, 10:15] = np.nan
    counts = np.ones(100)
    counts[20:22] = 0
    study = study_of([*values, counts]).choosing(columns=("a", "b"), counts="c", left_out=RowSet.of([50]))
    text = methods(fitted(study).run)
    assert "100 observations, 94 were" in text and "Incomplete observations (n = 5)" in text
    assert re.findall(r"(\d+) observations? (?:was|were) (?:excluded|dropped)", text) == ["1", "2", "3"]


def test_failed_resamples_and_a_p_that_is_only_a_bound():
    run = run_of(np.append(np.random.default_rng(2).normal(0, 1, 100), [10, 10.7, 11.1, 12, 12.4]))
    run = with_intervals(run, 100)
    assert f"did not converge ({run.summary.intervals.failed}) were used for the shares only" in methods(run)
    tested = with_test(run_of("faithful", k=1), 19)
    assert "gave p ≤ 0.05" in methods(tested) and "p ≤ 0.05" in meaning(tested)
    assert p_text(GroupTest(1, 3.0, 0.1, 19)) == "p = 0.1"


def test_a_held_value_is_named_and_has_no_interval():
    start = line_mixture([0.5, 0.5], [64, 70], [2, 2])
    run = with_intervals(run_of("heights", start="given", given=start, holds=Holds(means=frozenset({1}))), 10)
    assert "held at their starting values: the mean of component 2." in methods(run)
    free, held = parameters(run).rows[3][1:3]
    assert "to" in free and held == "held"


def test_columns_on_one_kind_of_scale_share_a_sentence():
    study = study_of("iris", starts=1).choosing(cofactor=5.0)
    first, second, third, fourth = study.choice.columns
    text = methods(fitted(study.choosing(asinhs=frozenset({first, second}), logs=frozenset({third, fourth}))).run)
    assert f"c fixed beforehand, was applied to {first} (c = 5) and {second} (c = 5)." in text
    assert f"logarithms were taken of {third} and {fourth}." in text


def test_each_added_part_is_described_and_cited():
    run = fitted(study_of("faithful", heavy_tails=True, background=True).with_scale("waiting", "power")).run
    text = methods(run)
    assert f"{run.mixture.tails:.3g} degrees of freedom" in text
    assert f"applied to waiting (λ = {run.prepared.transforms[1].parameter:.3f})." in text
    assert {"Banfield", "Box", "Peel"} <= {reference.split()[0] for reference in cited_in(text)}


def test_only_known_groups_can_be_right():
    run = run_of("penguins")
    assert "right" in crossed(run, "species", known=True)[0][0]
    assert "right" not in crossed(run, "island", known=False)[0][0]
    empty = Agreement.of(np.zeros((2, 2)))
    assert agreement_text(empty, known=True) == "no fitted row has a value to compare with"
