"""Runs the benchmarks named on the command line, or all the usual ones. Each gets a process of its own."""

import importlib
import subprocess
import sys

from gmm_studio.mixture.blocks import own_threads

USUAL = ["iterations", "defaults", "sweeps", "values", "window", "startup", "scale", "memory"]
SLOW = [
    "groups",
    "weights",
    "roles",
    "searches",
    "coverage",
    "errors",
    "calibration",
    "conditions",
    "scikit_learn",
    "stress",
]

if __name__ == "__main__":
    if len(sys.argv) > 1:
        if sys.argv[1] not in USUAL + SLOW:
            sys.exit(f"Choose one of: {', '.join(USUAL + SLOW)}")
        benchmark = importlib.import_module(f"bench_{sys.argv[1]}")
        with own_threads():
            benchmark.main(*sys.argv[2:])
    else:
        for name in USUAL:
            print(f"\n## {name}", flush=True)
            subprocess.run([sys.executable, __file__, name], check=True)
