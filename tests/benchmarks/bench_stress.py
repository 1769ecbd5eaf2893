"""Random actions for some minutes. Any exception, warning or stale result ends it."""

import faulthandler
import sys
import time
import warnings
from pathlib import Path

from driving import for_seconds, studio
from PySide6.QtCore import qInstallMessageHandler

sys.path.insert(0, str(Path(__file__).parent.parent))
from monkey import Monkey  # noqa: E402


def main(minutes="10", seed="0"):
    faults = []
    count = 0
    longest = 0.0
    warnings.simplefilter("error", RuntimeWarning)
    sys.excepthook = lambda *fault: (faults.append(fault[1]), sys.__excepthook__(*fault))
    qInstallMessageHandler(lambda kind, context, text: faults.append(text))
    with studio() as (window, folder):
        monkey = Monkey(window, folder, int(seed))
        end = time.monotonic() + 60 * float(minutes)
        while time.monotonic() < end and not faults:
            faulthandler.dump_traceback_later(30, exit=True)
            monkey.act()
            longest = max(longest, for_seconds(monkey.rng.exponential(0.06)))
            count = count + 1
            monkey.check()
        window.fits.fit()
    faulthandler.cancel_dump_traceback_later()
    print(f"{count:,} actions, longest stall {longest * 1000:.0f} ms, faults: {faults}")
    sys.exit(bool(faults))
