"""From a CSV to exported labels, for one million rows and for ten."""

import os
import subprocess
import sys
import tempfile
import time
from multiprocessing import get_context
from pathlib import Path

from measuring import write_csv


def main():
    with tempfile.TemporaryDirectory() as folder:
        for rows in (1_000_000, 10_000_000):
            # Written by another process, since a child's peak memory starts from its parent's.
            writer = get_context("spawn").Process(target=write_csv, args=(path := Path(folder, "table.csv"), rows))
            writer.start()
            writer.join()
            began = time.perf_counter()
            command = [
                sys.executable,
                "-m",
                "gmm_studio",
                "fit",
                path,
                "-k",
                "5",
                "--labels",
                Path(folder, "labels.csv"),
            ]
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
            assert status == 0
            print(f"{rows:,} x 2: {time.perf_counter() - began:.1f} s, {usage.ru_maxrss / 1e6:.2f} GB at the peak")
