"""Plays every lesson, and checks each claim in its text against the fit on screen."""

import numpy as np
import pytest
from builders import codes, scipy_shares

from gmm_studio.study.study import against
from gmm_studio.study.teaching.lessons import lessons
from gmm_studio.study.teaching.tour import Guess

near = pytest.approx


def accuracy(run, name, labels):
    return against(run.prepared, name, labels, run.mixture.k).accuracy


def colours_and_means(user):
    return user.plot.shown.named("rows")[0].colour.tolist(), user.plot.shown.named("means")[0].xy.tolist()


# Each generator is resumed as a step opens, and again when its task has been done.
def heights(user):
    yield
    own = user.session.shown.finished
    assert own.prepared.data.rows == 898
    yield
    assert own.mixture.means[:, 0] == near([64, 70], abs=0.5) and own.mixture.spreads[:, 0] == near(
        [2.4, 2.4], abs=0.05
    )
    yield
    run = user.session.shown.finished
    assert run.criteria.bic < own.criteria.bic and run.steps.last.log_likelihood == near(
        own.steps.last.log_likelihood, abs=0.1
    )
    yield
    assert [cut.value for cut in run.summary.cutoffs] == near([67], abs=0.3)
    yield
    assert len(user.plot.shown.named("responsibility")) == 2
    yield
    assert "right" not in user.window.watch.result.scores.text()
    yield
    assert [item.text for item in user.plot.shown.named("known")[1::2]] == ["F", "M"]
    assert "83.0% right" in user.window.watch.result.scores.text()


def steps(user):
    grey, places = colours_and_means(user)
    assert len(np.unique(grey, axis=0)) == 1
    yield
    colours, same = colours_and_means(user)
    assert same == places and len(np.unique(colours, axis=0)) > 20
    yield
    yield
    assert colours_and_means(user)[0] == colours and colours_and_means(user)[1] != places
    yield
    yield
    run = user.session.shown.finished
    share = scipy_shares(run.steps[1].mixture, run.prepared.data.values[:, user.session.interaction.selected])[0, 0]
    assert f"{share:.4f}" in user.window.watch.drawer.pages["row"].toPlainText()
    yield
    yield
    assert np.diff([step.log_likelihood for step in run.steps]).min() > 0
    assert run.mixture.weights[run.mixture.means[:, 0].argmin()] == near(0.36, abs=0.005)


def kmeans(user):
    assert accuracy(user.session.shown.finished, "group", user.session.shown.finished.labels.winners) == 1
    yield
    run = user.session.shown.finished
    assert accuracy(run, "group", run.kmeans.labels) < 0.5 and user.plot.shown.named("borders")
    yield
    yield
    assert user.window.watch.plot.compare.isVisible()
    yield
    yield
    run = user.session.shown.finished
    assert accuracy(run, "group", run.labels.winners) < 0.5 and np.mean(run.labels.winners == run.kmeans.labels) > 0.85


def optimum(user):
    assert (np.linalg.norm(user.session.shown.draft.mixture.means, axis=1) < 2).sum() == 2
    yield
    run = user.session.shown.finished
    assert (
        run.fit.converged
        and run.steps.last.log_likelihood == near(-1809, abs=0.5)
        and run.summary.sizes.max() == near(300, abs=5)
    )
    yield
    yield
    yield
    assert user.session.shown.finished.steps.last.log_likelihood == near(-1705, abs=0.5)
    assert user.window.watch.timeline.track.scene.named("ghost")
    yield
    assert user.session.shown.finished.steps.last.log_likelihood == near(-1705, abs=0.5)


def collapse(user):
    assert (user.session.shown.prepared.data.values == 0.2).sum() == 29
    yield
    yield
    run = user.session.shown.finished
    assert (
        run.summary.sizes[0] == 29 and run.mixture.spreads[0, 0] == near(0.1 / 12**0.5) and "collapsed" in user.notice
    )
    yield
    run = user.session.shown.finished
    assert run.mixture.spreads.min() > 0.2 and run.mixture.means[:2, 0] == near([0.3, 0.3], abs=0.01)
    assert run.steps[1].log_likelihood < run.steps[0].log_likelihood
    yield
    yield
    assert "collapsed" not in codes(user.session.shown.finished)


def how_many(user):
    yield
    assert user.session.shown.finished.steps.last.log_likelihood == near(-1805, abs=15)
    yield
    assert user.session.shown.finished.steps.last.log_likelihood == near(-1705, abs=0.5)
    assert "BIC 3514." in user.window.watch.result.scores.text()
    yield
    assert user.session.shown.finished.steps.last.log_likelihood > -1700
    assert user.session.shown.finished.criteria.bic > 3550
    yield
    yield
    assert (user.session.shown.finished.mixture.k, user.session.shown.finished.family.code) == (3, "EII")
    yield
    yield
    run = user.session.shown.finished
    assert accuracy(run, "group", run.labels.winners) > 0.9 and "% right" in user.window.watch.result.scores.text()


def insight(user):
    return user.window.watch.plot.insight.chart.figure.scenes[0]


def never_falls(user):
    def gap():
        return (insight(user).named("log-likelihood")[0].xy - insight(user).named("bound")[0].xy)[:, 1].min()

    yield
    run = user.session.shown.finished
    first, second = run.steps[:2]
    assert first.log_likelihood < second.log_likelihood < run.fit.log_likelihood - 1
    assert (first.mixture.spreads < run.mixture.spreads).all()
    yield
    assert gap() > 1
    yield
    assert gap() == near(0, abs=1e-8)
    yield
    yield
    assert insight(user).named("playhead")[0].xy[0, 1] > 1.1 * insight(user).named("top")[0].xy[0, 1] > 0
    yield
    yield
    assert "EM creeps" in insight(user).caption and 200 <= user.session.shown.finished.steps.last.iteration < 2000
    yield
    yield
    assert insight(user).named("contours")


def hard_em(user):
    def border():
        """How far it bends, and how far it is from halfway."""
        line = insight(user).named("boundaries")[0].xy
        line = line[~np.isnan(line[:, 0])]
        first, second = insight(user).named("means")[0].xy
        gaps = np.linalg.norm(line - first, axis=1) - np.linalg.norm(line - second, axis=1)
        return np.linalg.svd(line - line.mean(0))[1][1] / len(line) ** 0.5, np.abs(gaps).max()

    def colours():
        return len(np.unique(insight(user).named("rows")[0].colour, axis=0))

    yield
    run = user.session.shown.finished
    assert np.bincount(run.kmeans.labels).min() > 1.2 * run.summary.sizes.min()
    yield
    assert border()[0] > 0.1
    yield
    assert border()[0] < 0.01 and border()[1] > 0.2
    yield
    yield
    assert border()[1] < 0.02 and colours() > 10
    assert [cells[1] for cells in user.window.watch.result.components.cells] == ["50.0%", "50.0%"]
    yield
    yield
    rows = insight(user).named("rows")[0].colour
    assert (
        colours() == 2
        and np.unique(rows, axis=0, return_counts=True)[1].min() > 1.2 * user.session.shown.finished.summary.sizes.min()
    )
    yield
    yield


def not_a_group(user):
    yield
    yield
    two = user.session.shown.finished
    in_the_larger = two.labels.winners == two.summary.sizes.argmax()
    moons = two.prepared.table.levels("group")[1]
    assert sorted(in_the_larger[moons == moon].mean() for moon in (0, 1)) == near([0.5, 1], abs=0.12)
    yield
    assert user.session.shown.finished.criteria.bic < two.criteria.bic - 100
    yield
    yield
    yield
    yield
    run = user.session.shown.finished
    assert len(run.groups) == 2 and accuracy(run, "group", run.labels.winners) > 0.98


def two_coins(user):
    def heads(mixture):
        return mixture[run.prepared.design.answers][:, ::2].mean(1)

    run = user.session.shown.finished
    assert heads(run.steps[0].mixture) == near([0.6, 0.5])
    assert run.fit.data.roles.cells[run.prepared.design.answers][1::2, user.session.interaction.selected].sum() == 8
    yield
    assert "responsibilities" in user.window.watch.drawer.pages["explain"].sentence.text()
    yield
    yield
    assert -np.diff(heads(run.steps[1].mixture)) > 0.1
    yield
    yield
    assert heads(run.mixture) == near([0.8, 0.35], abs=0.02)
    yield
    yield
    assert accuracy(run, "coin", run.labels.winners) > 0.9


def two_lines(user):
    yield
    run = user.session.shown.finished
    assert accuracy(run, "line", run.labels.winners) > 0.9
    yield
    yield
    run = user.session.shown.finished
    assert accuracy(run, "line", run.kmeans.labels) < 0.6 and user.plot.shown.named("borders")
    yield
    yield
    run = user.session.shown.finished
    assert accuracy(run, "line", run.labels.winners) < 0.6


CLAIMS = heights, steps, kmeans, optimum, collapse, how_many, never_falls, hard_em, not_a_group, two_coins, two_lines


@pytest.mark.parametrize(("number", "claims"), list(enumerate(CLAIMS)))
def test_a_lesson_is_true_and_gives_the_users_work_back(user, number, claims):
    user.sample("iris")
    own = user.fit()
    lesson = lessons()[number]
    bar = user.window.watch.lesson
    checks = claims(user)
    places = set()
    user.session.player.seek(3)
    user.menu(f"{number + 1}  {lesson.title}")
    for _ in lesson.steps:
        user.settle()
        assert bar.task.text().startswith("▸")
        next(checks)
        user.click(bar.solve)
        user.until(lambda: not user.session.fitting.busy)
        if user.session.player.playing:
            user.finish()
        user.until(lambda: user.session.player.resting)
        user.settle()
        assert bar.task.text().startswith("✓") and not bar.words.verticalScrollBar().maximum()
        places.add(bar.next.mapTo(user.window, bar.next.rect().bottomRight()).toTuple())
        ended = next(checks, "ended")
        user.click(bar.next)
    assert ended == "ended" and len(places) == 1
    assert (user.session.shown.finished, user.session.player.position, bar.isVisible()) == (own, 3, False)


def test_the_learners_own_action_ticks_the_task(user):
    user.menu("1  Two groups in one list")
    user.fit()
    assert user.window.watch.lesson.task.text().startswith("✓")
    assert len(lessons()) == len(CLAIMS)
    assert all(any(step.guess and step.guess.kind != "choice" for step in lesson.steps) for lesson in lessons())


def test_a_guess_is_made_and_then_measured(user):
    bar = user.window.watch.lesson
    user.menu("2  The E-step and the M-step")
    user.settle()
    bar.slider.setValue(20)
    assert not bar.gap.text()
    user.click(bar.solve)
    user.until(lambda: user.session.player.resting)
    run = user.session.shown.finished
    share = scipy_shares(run.steps[0].mixture, run.prepared.data.values[:, [23]])[0, 0]
    assert bar.gap.text() == f"It is {share:.0%}, and you said 20%."
    user.click(bar.next)
    user.settle()
    for before, after in zip(run.steps[0].mixture.means, run.steps[1].mixture.means):
        user.drag(before, after)
    assert not user.session.shown.draft
    user.click(bar.solve)
    user.until(lambda: user.session.player.resting and user.plot.shown.named("gap"))
    assert bar.gap.text() == "Your means were 0.0 SDs away, on average."


def test_a_border_along_the_strips_is_not_that_of_kmeans(user):
    bar = user.window.watch.lesson
    user.menu("3  Why K-Means cuts long clusters")
    user.settle()
    user.drag((-6, -2.1), (6, 4.9))
    user.click(bar.solve)
    user.until(bar.gap.text)
    assert int(bar.gap.text().split("%")[0].split()[-1]) > 20


def test_a_drag_before_a_guess_has_its_rings_is_an_ordinary_one(user):
    user.menu("2  The E-step and the M-step")
    user.settle()
    user.session.viewing.interact(guess=Guess("means"))
    user.settle()
    mean = user.session.shown.finished.steps[0].mixture.means[0]
    user.drag(mean, mean + 0.5)
    assert user.session.shown.draft and not user.session.interaction.guess.points
