"""What the window says about a run is true of that run."""

import threading
from concurrent.futures import ThreadPoolExecutor

import ziamath
from builders import codes

from gmm_studio.messages import Message
from gmm_studio.mixture.em.climb import Stopping
from gmm_studio.render import text as drawing
from gmm_studio.study.jobs import fitting
from gmm_studio.study.notice import Fix
from gmm_studio.study.storage.project import save_project
from gmm_studio.work import finish


def test_a_replay_says_which_iteration_each_number_is_from(user):
    run = user.fit()
    results = user.window.watch.result
    last = run.steps.last.iteration
    assert f"Converged at iteration {last}" in results.outcome.text()
    user.session.player.seek(3)
    user.settle()
    assert results.scores.text().startswith(f"Iteration 3: log-likelihood {run.steps[3].log_likelihood:.3f}")
    assert "from iteration 3" in results.outcome.text()
    assert f"the last, {last}" in results.outcome.text()


def test_continue_then_stop_leaves_one_run_with_its_warnings(user):
    user.session.edit(user.session.study.setting(stopping=Stopping(cap=3)))
    run = user.fit()
    endless = Fix(Message("Continue"), settings={"stopping": Stopping(tolerance=0, cap=10**7)}, resume=True)
    user.window.fits.apply(endless)
    user.until(lambda: user.session.shown.live and len(user.session.shown.live.steps) > 5)
    user.menu("Stop")
    stopped = user.finish()
    assert user.session.study.runs == (stopped,)
    assert stopped.steps.last.iteration > run.steps.last.iteration
    assert "overlap" in codes(stopped)
    assert user.window.watch.notices.isVisible()


def test_stop_during_labelling_leaves_a_converged_fit_converged(user, monkeypatch):
    labelling = threading.Event()
    stopped = threading.Event()
    diagnose = fitting.diagnose

    def held_back(run):
        labelling.set()
        stopped.wait()
        return diagnose(run)

    monkeypatch.setattr(fitting, "diagnose", held_back)
    user.window.fits.fit()
    user.until(lambda: labelling.is_set() and user.session.shown.live and user.session.shown.live.fit.ending)
    user.menu("Stop")
    stopped.set()
    run = user.finish()
    assert run.fit.converged and "not_converged" not in codes(run)


def test_find_keeps_to_up_to_and_a_project_remembers_it(user, tmp_path):
    user.click(user.window.watch.parameters.more)
    panel = user.window.watch.parameters.plan
    panel.highest.setValue(3)
    user.click(panel.every)
    assert list(user.find().sweep.every_count) == [1, 2, 3]
    finish(
        save_project(
            user.session.desk.project_of(user.session.document.piece, user.session.look),
            path := tmp_path / "p.gmmstudio",
        )
    )
    user.sample("iris")
    user.open(path)
    assert (panel.highest.value(), panel.every.isChecked()) == (3, False)


def test_the_run_list_compares_logged_and_raw_fits_in_the_same_units(user):
    raw = user.fit()
    user.session.edit(user.session.study.with_scale("height", "log"))
    logged = user.fit()
    with_jacobian = logged.fit.log_likelihood - logged.prepared.data.values.sum()
    newest, oldest = (user.window.watch.result.runs.itemText(place) for place in range(2))
    assert f"{with_jacobian:.2f} · BIC" in newest and newest.endswith("height (log)")
    assert oldest.endswith(f"{raw.fit.log_likelihood:.2f} · BIC {raw.criteria.bic:.0f} · height")


def test_formulas_drawn_by_many_threads_are_those_drawn_by_one(qapp, monkeypatch):
    typeset = ziamath.Latex

    def alone(*arguments, **options):
        assert drawing._TYPESETTING.locked()
        return typeset(*arguments, **options)

    monkeypatch.setattr(ziamath, "Latex", alone)
    formulas = [rf"\gamma_{{{i}}}=\frac{{{i}}}{{\sum_k \pi_k}}" for i in range(24)]

    def draw(latex):
        return drawing.typeset(latex, "#000000", 14)

    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(draw, formulas))
    drawing.typeset.cache_clear()
    assert together == [draw(latex) for latex in formulas]
