"""Find on tables whose groups are known, and the truth of what it says."""

import re
from dataclasses import replace

import numpy as np
import pytest
from builders import codes, fitted, found, found_in, line_mixture, prepared_of, run_of, study_of, swept
from sklearn.metrics import adjusted_rand_score

from gmm_studio.data import samples
from gmm_studio.data.reading import table_of
from gmm_studio.messages import UserError
from gmm_studio.mixture import Confidence, Scale
from gmm_studio.mixture.grouping.answer import Evidence, Weights, hiding_distance, middle_of
from gmm_studio.results.methods.paragraph import methods
from gmm_studio.results.models import answer_of, grouping_hint, model_notes, next_to_see
from gmm_studio.results.verdicts import choice_of_model, verdict
from gmm_studio.scene.palette import Palette
from gmm_studio.study.jobs.analyses import information_of, rows_for, tabled, with_table_of_models
from gmm_studio.study.jobs.fitting import play, split_group
from gmm_studio.study.jobs.sweeps import sweep_models
from gmm_studio.study.recipe.cells import CellRules
from gmm_studio.study.recipe.settings import SweepPlan
from gmm_studio.study.runs.run import Sweep
from gmm_studio.study.study import Study
from gmm_studio.work import finish

HALVES = np.repeat([0, 1], 300)


def never_falls(run):
    return (np.diff([step.log_likelihood for step in run.steps]) > -1e-7).all()


def two_components(rng, apart, d=1, rows=600):
    return rng.normal(size=(d, rows)) + np.repeat([0, apart], rows // 2)


def with_first(sweep, count, chance, stability):
    """The same groupings, as if the evidence had been otherwise."""
    first = sweep.grouping_into(count)
    others = [one for one in sweep.groupings if one is not first]
    first = replace(first, chance=chance, stability=replace(first.stability, overall=stability))
    return replace(sweep, groupings=(first, *others))


@pytest.fixture(scope="module")
def nested():
    """Two species far apart, each with two sexes."""
    rng = np.random.default_rng(0)
    sexes = np.repeat(range(4), 100)
    centres = np.array([[0, 0, 25, 25], [0, 6, 0, 6]])
    return found(rng.normal(centres[:, sexes])), sexes


@pytest.mark.parametrize("seed", range(3))
def test_clean_normal_groups_are_clear_and_get_nothing_added(seed):
    run = found(two_components(np.random.default_rng(seed), 6, 1 + seed))
    assert (run.fit.model.added_parts, run.mixture.k, run.sweep.confidence) == (0, 2, Confidence.CLEAR)
    assert choice_of_model(run) == [
        "Two groups.",
        "The same groups come up with other models, and when the rows are resampled.",
    ]
    assert min(run.group_stabilities) > 0.95


@pytest.mark.parametrize(
    ("draw", "count"),
    [
        (lambda rng: rng.normal(size=(2, 500)), 1),
        (lambda rng: rng.lognormal(0, 0.7, 600), 1),
        (lambda rng: rng.standard_t(3, (2, 600)), 1),
        (lambda rng: rng.random(500), 1),
        (lambda rng: rng.random((2, 500)), 1),
        (lambda rng: np.exp(0.5 * two_components(rng, 5)), 2),
        (lambda rng: rng.standard_t(3, 800) + np.repeat([0, 9], 400), 2),
        (lambda rng: rng.laplace(size=(3, 1000)) + 8 * rng.integers(2, size=1000), 2),
    ],
)
def test_a_groups_shape_is_not_taken_for_more_groups(draw, count):
    run = found(draw(np.random.default_rng(1)))
    assert len(run.groups) == count
    assert never_falls(run)


ONE_POPULATION = {
    "saturation": lambda x, rng: x / (0.15 + x) + rng.normal(0, 0.03, len(x)),
    "sigmoid": lambda x, rng: np.tanh(8 * (x - 0.5)) + rng.normal(0, 0.1, len(x)),
    "fan": lambda x, rng: x + rng.normal(0, 0.05 + 0.5 * x),
    "triangle": lambda x, rng: x * rng.random(len(x)),
}


@pytest.mark.parametrize("shape", ONE_POPULATION)
def test_one_population_along_a_curve_is_one_group(shape):
    rng = np.random.default_rng(0)
    x = rng.random(500) ** (0.5 if shape == "triangle" else 1)
    assert len(found([x, ONE_POPULATION[shape](x, rng)]).groups) == 1


def test_one_population_whose_mean_differs_by_site_is_one_group():
    rng = np.random.default_rng(0)
    sites = np.repeat(range(3), 200)
    study = study_of([rng.normal(0.8 * sites), sites]).choosing(columns=("a",), by="b")
    assert len(found(study).groups) == 1


@pytest.mark.parametrize("idle", [lambda rng: rng.integers(18, 80, 600), lambda rng: rng.integers(1, 6, 600)])
def test_a_column_with_no_groups_changes_nothing_and_is_shown_to_separate_nothing(idle):
    rng = np.random.default_rng(0)
    run = found([rng.normal(10 + 5 * HALVES), idle(rng)], every_family=True)
    assert (len(run.groups), run.mixture.background) == (2, None)
    assert adjusted_rand_score(HALVES, run.labels.winners) > 0.93
    assert run.summary.separations[0] == pytest.approx(2.5**2 / (2.5**2 + 1), abs=0.02)
    assert run.summary.separations[1] < 0.02


def test_a_column_worked_out_from_the_others_does_no_harm():
    length, width = np.random.default_rng(0).normal([[10], [4]] + HALVES * np.array([[4], [1.5]]), [[0.8], [0.4]])
    run = found([length, width, (length / width).round(3)], every_family=True)
    assert adjusted_rand_score(HALVES, run.labels.winners) > 0.95


def test_few_rows_in_many_columns_get_no_background():
    kinds = np.repeat([0, 1], [36, 7])
    run = found(np.random.default_rng(0).normal(20 + 3 * kinds, 1, (12, 43)), every_family=True)
    assert (adjusted_rand_score(kinds, run.labels.winners), run.mixture.background) == (1, None)


def test_typos_are_not_a_group():
    values = np.random.default_rng(0).normal(170, 8, 300).round(1)
    values[:3] *= 10
    assert len(found(values).groups) == 1


def test_strays_become_a_background_of_about_their_share():
    rng = np.random.default_rng(0)
    run = found(np.hstack([two_components(rng, 7, 2), rng.uniform(-15, 22, (2, 60))]), every_family=True)
    assert all(never_falls(finish(play(run.sweep, one))) for one in run.sweep.optima[:3])
    assert (len(run.groups), run.mixture.background) == (2, pytest.approx(60 / 660, abs=0.02))
    assert adjusted_rand_score(np.repeat([0, 1, 2], [300, 300, 60]), run.labels.winners) > 0.97


def test_debris_in_many_columns_is_background_though_a_wide_group_could_hold_it():
    study = study_of("cells")
    study = study.choosing(asinhs=frozenset(study.choice.columns), cofactor=samples.COFACTOR)
    first = finish(sweep_models(prepared_of(study), study.settings, SweepPlan(1, 6, False))).groupings[0]
    assert (first.count, first.optimum.final.background) == (len(samples.POPULATIONS), pytest.approx(0.05, abs=0.01))


def test_a_rare_group_is_not_strays():
    rng = np.random.default_rng(0)
    assert found(np.append(rng.normal(0, 1, 480), rng.normal(7, 0.8, 20))).summary.sizes.tolist() == [480, 20]


def test_a_marker_that_goes_below_zero_gets_asinh():
    rng = np.random.default_rng(0)
    run = found(np.append(rng.normal(15, 40, 400), rng.lognormal(7, 0.7, 400)))
    assert (run.prepared.transforms[0].kind, len(run.groups)) == (Scale.ASINH, 2)


def test_log_normal_groups_get_the_logarithm_and_not_a_power_near_it():
    run = found(np.exp(0.5 * two_components(np.random.default_rng(2), 5)))
    assert (run.prepared.transforms[0].kind, run.fit.model.scales) == (Scale.LOG, ())


def test_with_half_the_cells_below_a_limit_the_cutoff_is_positive():
    values = np.exp(0.7 * two_components(np.random.default_rng(0), 5))
    rules = CellRules(lower_limits=frozenset({("a", 2.5)}))
    run = found(study_of(values).choosing(rules=rules))
    assert run.prepared.transforms[0].needs_positive
    assert all(run.prepared.original(cut.value) > 0 for cut in run.summary.cutoffs)


def test_find_works_with_limits_near_zero():
    values = np.exp(0.7 * two_components(np.random.default_rng(0), 4))
    rules = CellRules(lower_limits=frozenset({("a", 1.0)}), upper_limits=frozenset({("a", 40.0)}))
    assert len(found(study_of(values).choosing(rules=rules), every_family=True).groups) == 2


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


def test_the_search_goes_on_past_nine_while_it_gains():
    places = np.repeat(range(12), 25)
    values = np.random.default_rng(0).normal(12 * np.array(np.divmod(places, 4)))
    assert adjusted_rand_score(places, found(values, highest=None).labels.winners) == 1


def test_both_true_groupings_are_offered_and_stable_and_a_forced_one_is_not(nested):
    run, sexes = nested
    for count, truth in ((2, sexes // 2), (4, sexes)):
        grouping = run.sweep.grouping_into(count)
        assert adjusted_rand_score(truth, finish(play(run.sweep, grouping)).labels.winners) > 0.97
        assert grouping.is_stable
    assert run.sweep.grouping_into(5).stability.overall < run.sweep.grouping_into(4).stability.overall - 0.05
    with pytest.raises(UserError, match="no sound grouping into 20"):
        run.sweep.grouping_into(20)


def test_a_colour_stays_with_its_rows_as_groups_split(nested):
    sweep = nested[0].sweep

    def shades(count):
        run = finish(play(sweep, sweep.grouping_into(count)))
        return np.array(Palette.of(run.groups).colours)[run.labels.winners]

    coarse, fine = shades(2), shades(4)
    assert len(set(fine)) == 4
    for shade in set(coarse):
        assert (coarse[fine == shade] == shade).all()


def test_a_row_between_two_groups_is_less_stable_than_one_at_a_centre():
    values = two_components(np.random.default_rng(0), 3.5)
    run = found(values)
    stability = run.grouping.stability.of_rows(run.prepared.data, run.labels.winners)
    distances = np.abs(values[0] - run.prepared.original(run.summary.cutoffs[0].value))
    assert stability[distances > 1.5].mean() > 0.95 > 0.8 > stability[distances < 0.05].mean()


def test_splitting_a_group_finds_what_is_within_it_and_leaves_the_other(nested):
    run, sexes = nested
    species = finish(play(run.sweep, run.sweep.grouping_into(2)))
    split = finish(split_group(species, 0))
    assert adjusted_rand_score(sexes.clip(0, 2), split.labels.winners) > 0.97
    with pytest.raises(UserError, match="no groups within"):
        finish(split_group(split, int(split.labels.winners[0])))


def test_the_chances_add_up_and_a_real_finer_grouping_takes_them():
    def evidence(valley, line, balance, gain):
        return Evidence(*np.array([[valley], [line], [balance], [1], [0]]), gain, 0)

    weak, strong = evidence(0, -2, -1, -0.3), evidence(2.5, 4, 0, 0.5)
    assert Weights.fitted().chances({2: weak, 3: weak}, 1)[1] > 0.95
    odds = Weights.fitted().chances({2: strong, 3: strong, 4: weak}, 1)
    assert (sum(odds.values()), odds[3] > 0.95) == (pytest.approx(1), True)


def test_one_group_must_be_likelier_than_all_other_numbers_together():
    assert middle_of({1: 0.03, 2: 0.45, 3: 0.16, 4: 0.2, 5: 0.16}) == 2
    assert (middle_of({1: 0.4, 2: 0.35, 3: 0.25}), middle_of({1: 0.6, 2: 0.3, 3: 0.1})) == (2, 1)


@pytest.mark.parametrize(
    ("count", "chance", "stability", "confidence", "sentences"),
    [
        (2, 0.95, 1.0, "likely", r"Two groups, probably\. A grouping into 3 is stable too, and fits better\."),
        (4, 0.95, 0.5, "likely", r"Four groups, probably\. Other models put many of the rows in other groups\."),
        (4, 0.6, 1.0, "likely", r"Four groups, probably\. The next likeliest number is \d\."),
        (2, 0.4, 1.0, "unclear", r"Two groups, or perhaps 4\. These 400 rows cannot settle it\."),
        (5, 0.95, 1.0, "clear", r"Five groups\. No more were tried, so there may be more\."),
    ],
)
def test_the_verdict_is_two_sentences_that_follow_from_the_evidence(
    nested, count, chance, stability, confidence, sentences
):
    sweep = with_first(nested[0].sweep, count, chance, stability)
    assert (sweep.confidence, len(answer_of(sweep))) == (confidence, 2)
    assert re.fullmatch(sentences, verdict(sweep))


@pytest.mark.parametrize(("rows", "confidence"), [(60, "likely"), (200, "likely"), (2000, "clear")])
def test_one_group_says_what_could_hide_and_is_clear_only_with_many_rows(rows, confidence):
    sweep = found(np.random.default_rng(0).normal(size=rows)).sweep
    distance = hiding_distance(sweep.prepared.data)
    assert (sweep.confidence, next_to_see(sweep).count) == (confidence, 2)
    assert verdict(sweep) == (
        "No separate groups can be seen. "
        f"With {rows:,} rows, two groups up to {distance} SDs apart could look like this."
    )


def test_groups_well_within_the_stated_distance_hide_and_those_beyond_it_show():
    distance = hiding_distance(prepared_of(study_of(np.arange(200.0) % 97)).data)

    def seen(apart):
        return sum(
            len(found(two_components(np.random.default_rng(seed), apart, rows=200)).groups) > 1 for seed in range(6)
        )

    assert seen(distance - 1) <= 1 and seen(distance + 0.5) >= 5


def test_a_power_of_several_columns_is_not_taken_if_the_groups_are_the_same_without_it():
    run = found(20 / (8 + 0.7 * two_components(np.random.default_rng(0), 6, 2)) ** 3 + 1, every_family=True)
    assert (len(run.groups), run.fit.model.scales) == (2, ())


def test_the_table_has_the_same_model_at_every_number(nested):
    run = nested[0]
    assert tabled(run, None) == [replace(run.fit.model, k=k) for k in range(1, 6)]
    run = finish(with_table_of_models(run, tabled(run, None)))
    rows = rows_for(run, tabled(run, None))
    assert not any("lowest BIC" in note for note in model_notes(run, rows))
    assert any(
        "K = 4 has the lowest BIC" in note for note in model_notes(finish(play(run.sweep, run.sweep.by_count[1])), rows)
    )


def test_a_number_with_no_grouping_is_named(nested):
    sweep = replace(nested[0].sweep, groupings=tuple(own for own in nested[0].sweep.groupings if own.count != 3))
    assert sweep.every_count[3] is None and "collapsed" in grouping_hint(3, None)


def test_the_likeliest_grouping_is_there_to_draw_before_find_ends(nested):
    seen = []
    sweep = nested[0].sweep
    finish(sweep_models(sweep.prepared, sweep.settings, sweep.plan), seen.append)
    assert verdict([item for item in seen if isinstance(item, Sweep)][-1]) == "Four groups, so far."


def test_two_overlapping_groups_that_fit_better_are_never_just_one():
    sweep = found_in("heights").sweep
    assert sweep.grouping_into(2).optimum.score() < sweep.grouping_into(1).optimum.score()
    assert "Two groups" in verdict(sweep)


def test_a_range_that_leaves_out_fewer_groups_is_never_clear():
    study = study_of("blobs")
    sweep = finish(sweep_models(prepared_of(study), study.settings, SweepPlan(4, 5, False)))
    assert sweep.confidence is not Confidence.CLEAR and "may be fewer" in verdict(sweep)


def test_the_methods_give_the_rule_the_starts_and_any_choice(nested):
    run = nested[0]
    search = run.fit.search
    text = methods(run)
    assert f"selected {len(run.groups)} groups, and rated that answer as {run.sweep.confidence}" in text
    assert f"{search.optima[0].reached} of {search.starts} new starts" in text
    assert search.optima[0].reached > 0 and "We selected" not in text and "instead" not in text
    other = finish(play(run.sweep, run.sweep.grouping_into(3)))
    assert "partition into 3 groups instead" in methods(other)
    assert choice_of_model(other) == ["Three groups, as you chose.", "The program's own answer was: Four groups."]


def test_latent_profiles_are_normal_components_by_bic():
    sweep = swept(study_of(np.random.default_rng(1).lognormal(0, 0.7, 600)), (1, 4))
    run = finish(play(sweep))
    assert (run.fit.model.added_parts, len(run.groups), sweep.groupings) == (0, run.mixture.k, ())
    assert run.mixture.k > 1 and "counted as several" in verdict(sweep)


def test_the_verdict_says_when_the_answer_is_at_the_edge():
    study = study_of("blobs")
    assert "may be more" in verdict(swept(study, (1, 2)))
    assert "may be fewer" in verdict(swept(study, (4, 6)))
    assert "may be" not in verdict(swept(study, (1, 5)))


def test_the_verdict_counts_better_models_that_collapsed():
    sweep = swept(study_of(np.append(np.random.default_rng(0).normal(0, 1, 200).round(3), [0.0] * 100)), (1, 3))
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


@pytest.mark.parametrize("seed", [9, 13])  # a background beats a plain bell in these, though a scale beats both
def test_one_skewed_population_gets_a_scale_and_no_background(seed):
    values = 0.3 + np.random.default_rng(seed).lognormal(-0.3, 1.2, 170)
    run = found(values.round(1))
    assert (len(run.groups), run.mixture.background) == (1, None) and run.prepared.transforms[0]


def test_starts_that_only_creep_towards_the_fit_are_not_said_to_have_missed_it():
    rng = np.random.default_rng(5)
    is_weak = rng.random(1000) < 0.35
    chances = np.where(is_weak[:, None], [0.85, 0.5, 0.3, 0.6, 0.75], [0.96, 0.82, 0.7, 0.85, 0.92])
    answers = np.where(rng.random(chances.shape) < chances, "yes", "no")
    run = found(Study.of(table_of("quiz", dict(zip("abcde", answers.T.tolist())))), 2)
    assert len(run.groups) == 2 and run.fit.search.optima[0].reached > 0


@pytest.mark.parametrize("seed", [0, 2])  # in these it stays under a third only until the scale settles
def test_a_background_never_ends_with_more_rows_than_strays_can_be(seed):
    rng = np.random.default_rng(seed)
    values = np.concatenate([rng.lognormal(5.85, 0.11, 76), rng.lognormal(6.2, 0.12, 36), rng.uniform(550, 1570, 33)])
    assert (found(values.round()).mixture.background or 0) <= 1 / 3


@pytest.mark.parametrize("seed", range(3))
def test_nearly_empty_rows_are_no_group(seed):
    rng = np.random.default_rng(seed)
    values = rng.standard_normal((7, 600)) + rng.standard_normal(600)
    values[0] = rng.integers(4, size=600)
    values[1:, :100] = np.nan
    run = found(values, 3)
    assert len(run.groups) == 1 and "collapsed" not in codes(run)


@pytest.mark.parametrize("role", ["by", "anchor", "adjust"])
def test_nearly_empty_rows_are_no_group_beside_a_role(role):
    rng = np.random.default_rng(0)
    values = rng.standard_normal((7, 600)) + rng.standard_normal(600)
    values[0] = rng.integers(4, size=600)
    values[1:, :100] = np.nan
    names = tuple("abcdefg")
    other = {
        "by": ["lost"] * 50 + ["north", "south"] * 275,
        "anchor": ["lost"] * 20 + [""] * 580,
        "adjust": rng.normal(size=600),
    }[role]
    study = Study.of(table_of("made", {**dict(zip(names, values)), "other": other}))
    run = found(study.choosing(columns=names, **{role: ("other",) if role == "adjust" else "other"}), 3)
    assert len(run.groups) == 1 and "collapsed" not in codes(run)


def test_a_collapsed_answer_gives_no_number_of_groups():
    values = np.append(np.zeros(30), np.random.default_rng(0).normal(5, 1, 30))
    spike = run_of(values, k=2, given=line_mixture([0.5, 0.5], [0, 5], [0.1, 1]))
    run = found(values[30:], 2)
    assert "collapsed" in codes(spike)
    collapsed = run.analysed(notices=spike.analyses.notices)
    assert choice_of_model(collapsed) == ["This model does not describe these data."] != choice_of_model(run)


@pytest.mark.parametrize("values", [np.linspace(0.2, 2.2, 30), np.geomspace(0.01, 10, 200)])
def test_no_interval_of_a_positive_columns_range_is_negative_or_empty(values):
    run = run_of(values, k=1)
    limits = run.analysed(information=finish(information_of(run))).summary.percentiles(0)[0].limits[0]
    assert np.isnan(limits).all() or 0 <= limits[0] < limits[1]
