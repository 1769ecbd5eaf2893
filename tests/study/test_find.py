"""Find on tables whose groups are known, and the truth of what it says."""

import numpy as np
import pytest
from builders import codes, fitted, found, line_mixture, skewed_with_high_strays, study_of, swept
from sklearn.metrics import adjusted_rand_score

from gmm_studio.mixture.model import draw
from gmm_studio.mixture.observations import observe
from gmm_studio.mixture.transforms import Scale
from gmm_studio.results.methods import finding
from gmm_studio.results.verdicts import choice_of_model, verdict
from gmm_studio.study.jobs.fitting import play_model
from gmm_studio.study.recipe.cells import CellRules
from gmm_studio.work import finish


def never_falls(run):
    return (np.diff([step.log_likelihood for step in run.steps]) > -1e-7).all()


def two_components(rng, apart, d=1, rows=600):
    return rng.normal(size=(d, rows)) + np.repeat([0, apart], rows // 2)


@pytest.mark.parametrize("seed", range(4))
def test_clean_normal_groups_get_nothing_added(seed):
    run = found(two_components(np.random.default_rng(seed), 6, 1 + seed % 3))
    assert (run.fit.model.added_parts, run.mixture.k, finding(run)) == (0, 2, "Two groups.")
    assert "A clear valley" in verdict(run.sweep)


@pytest.mark.parametrize(
    ("draw", "sentence"),
    [
        (lambda rng: rng.normal(size=(2, 500)), "One group."),
        (lambda rng: rng.lognormal(0, 0.7, 600), "One group, skewed."),
        (lambda rng: rng.standard_t(3, (2, 600)), "One group, with heavy tails."),
        (lambda rng: np.exp(0.5 * two_components(rng, 5)), "Two groups, both skewed."),
        (lambda rng: rng.standard_t(3, 800) + np.repeat([0, 9], 400), "Two groups, with heavy tails."),
    ],
)
def test_the_sentence_says_what_is_there(draw, sentence):
    run = found(draw(np.random.default_rng(1)))
    assert finding(run) == sentence
    assert never_falls(run)


@pytest.mark.parametrize("d", [1, 2])
def test_a_table_with_no_structure_is_one_group(d):
    run = found(np.random.default_rng(0).random((d, 500)), highest=9)
    assert (len(run.groups), run.cutoffs) == (1, [])


def test_strays_become_a_background_of_the_share_that_it_says():
    rng = np.random.default_rng(0)
    run = found(np.hstack([two_components(rng, 7, 2), rng.uniform(-15, 22, (2, 60))]), every_family=True)
    assert all(never_falls(finish(play_model(run.sweep, one))) for one in run.sweep.optima[:6])
    assert finding(run) == f"Two groups, and about {run.mixture.background:.0%} background."
    assert adjusted_rand_score(np.repeat([0, 1, 2], [300, 300, 60]), run.labels.winners) > 0.97
    assert "too high" not in " ".join(choice_of_model(run))


def test_a_background_that_lies_mostly_under_the_groups_is_doubted():
    run = found(skewed_with_high_strays(), highest=4)
    labelled = (run.labels.winners == 2).mean()
    assert run.mixture.background > 0.1  # the truth is 0.04
    assert f"background are {labelled:.1%}." in choice_of_model(run)[-1]


def test_a_background_on_a_fitted_scale_is_doubted_though_most_of_it_is_seen():
    rng = np.random.default_rng(0)
    groups = np.exp(0.4 * two_components(rng, 6, 2))
    run = found(np.hstack([groups, rng.uniform(0.1, 1.5 * groups.max(1), (40, 2)).T]), highest=3)
    assert any(run.prepared.transforms)
    assert (run.labels.winners == 2).mean() > run.mixture.background / 2
    assert "too high or too low" in choice_of_model(run)[-1]


def test_a_mostly_unseen_background_is_doubted_on_the_recorded_scale():
    rng = np.random.default_rng(0)
    values = np.concatenate([rng.normal(0, 1, 1500), rng.normal(6, 1, 1500), rng.uniform(-6, 12, 300)])
    run = found(values, highest=3)
    assert not any(run.prepared.transforms)
    assert (run.labels.winners == 2).mean() < run.mixture.background / 2
    assert "too high or too low" in choice_of_model(run)[-1]


def test_a_marker_that_goes_below_zero_gets_asinh():
    rng = np.random.default_rng(0)
    run = found(np.append(rng.normal(15, 40, 400), rng.lognormal(7, 0.7, 400)))
    assert (run.prepared.transforms[0].kind, len(run.groups)) == (Scale.ASINH, 2)


def test_a_number_that_rests_on_the_components_being_normal_is_not_called_certain():
    sweep = found("heights").sweep
    assert [reading_title(reading) for reading in sweep.readings[:2]] == ["2 overlapping bells", "1 hill"]
    assert "not certain" in verdict(sweep) and "1 hill" in verdict(sweep)


def test_the_verdict_says_when_the_answer_is_at_the_edge():
    study = study_of("blobs")
    assert "may be more" in verdict(swept(study, (1, 2)))
    assert "may be fewer" in verdict(swept(study, (4, 6)))
    assert "may be" not in verdict(swept(study, (1, 5)))


def test_the_verdict_counts_better_models_that_collapsed():
    sweep = swept(study_of(np.append(np.random.default_rng(0).normal(0, 1, 200).round(3), [0.5] * 40)), (1, 3))
    best = sweep.optima[0]
    better = [one for one in sweep.optima if one.criteria.bic < best.criteria.bic]
    assert better and f"scored better ({len(better)}) were set aside" in verdict(sweep)
    assert "set aside" not in verdict(swept(study_of("blobs"), (1, 4)))


@pytest.mark.parametrize(
    ("code", "k", "draw"),
    [
        ("heavy_tails", 2, lambda rng: rng.standard_t(4, (3, 900))),
        ("scale", 4, lambda rng: np.exp(0.6 * two_components(rng, 6, rows=1000))),
        ("background", 2, lambda rng: np.hstack([two_components(rng, 6, 2), rng.uniform(-15, 21, (2, 90))])),
    ],
)
def test_after_a_plain_fit_a_notice_offers_the_part_that_changes_the_story(code, k, draw):
    study = fitted(study_of(draw(np.random.default_rng(0)), k=k))
    (notice,) = [one for one in study.run.notices if one.code == code]
    after = fitted(study.fixed(notice.fixes[0])).run
    assert after.fit.model.added_parts == 1
    assert after.criteria.original(after.prepared.data.log_jacobian).bic < study.run.criteria.bic - 10
    assert code not in codes(after)


def test_a_low_wide_component_does_not_bridge_the_hills_that_stand_on_it():
    mixture = line_mixture([0.48, 0.48, 0.04], [0, 12, 6], [1, 1, 60])
    data = observe(draw(mixture, 2000, np.random.default_rng(0)).values)
    hills = joining_order(3, saddles(mixture, data))[-1]
    assert len(hills) == 2 and (0, 1) not in hills


def test_components_about_one_centre_are_one_groups_tails_but_a_cross_is_two():
    rng = np.random.default_rng(0)
    run = found(rng.laplace(size=(3, 3000)) + 8 * rng.integers(2, size=3000), highest=6)
    assert (len(run.groups), run.mixture.k > 2) == (2, True)
    assert len(found("cross").groups) == 2


@pytest.mark.parametrize(
    ("draw", "count"),
    [
        (lambda rng: rng.lognormal(1.2, 0.6, 800).round().clip(1), 1),
        (lambda rng: rng.poisson(3, 800), 1),
        (lambda rng: rng.poisson(np.repeat([3, 15], 400)), 2),
    ],
)
def test_small_whole_numbers_give_no_false_groups_or_background(draw, count):
    run = found(draw(np.random.default_rng(1)), every_family=True)
    assert (len(run.groups), run.mixture.background) == (count, None)


def test_find_works_with_limits_near_zero():
    values = np.exp(0.7 * two_components(np.random.default_rng(0), 4))
    rules = CellRules(lower_limits=frozenset({("a", 1.0)}), upper_limits=frozenset({("a", 40.0)}))
    assert len(found(study_of(values).choosing(rules=rules), every_family=True).groups) == 2
