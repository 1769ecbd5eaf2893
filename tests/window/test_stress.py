import pytest
from monkey import Monkey
from PySide6.QtWidgets import QApplication

from gmm_studio.mixture.em.climb import Stopping


@pytest.mark.parametrize("seed", range(3))
def test_random_actions_then_close(user, tmp_path, seed):
    monkey = Monkey(user.window, tmp_path, seed)
    for _ in range(150):
        monkey.act()
        if monkey.rng.random() < 0.3:  # sometimes let a fit get under way
            user.until(lambda: user.session.shown.run or not user.session.fitting.busy or user.session.fitting.progress)
        QApplication.processEvents()
        monkey.check()
    user.sample("heights")
    user.session.edit(user.session.study.setting(stopping=Stopping(tolerance=0, cap=10**7)))
    user.window.fits.fit()
    user.until(lambda: user.session.shown.live)
    workers = [worker for lane in user.session.lanes for worker in lane._workers]
    assert any(worker.isRunning() for worker in workers)
    user.window.close_now()
    assert not any(worker.isRunning() for worker in workers)
