import pytest
from monkey import Monkey
from PySide6.QtWidgets import QApplication


@pytest.mark.parametrize("seed", range(3))
def test_random_actions_then_close(user, tmp_path, seed):
    monkey = Monkey(user.window, tmp_path, seed)
    for _ in range(150):
        monkey.act()
        if monkey.rng.random() < 0.3:  # sometimes let a fit get under way
            user.until(lambda: user.session.run or not user.session.fitting.busy or user.session.fitting.progress)
        QApplication.processEvents()
        monkey.check()
    user.window.fits.fit()
    user.window.close_now()
    assert not any(lane.busy for lane in user.session.lanes)
