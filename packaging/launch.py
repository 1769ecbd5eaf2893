#!/usr/bin/env python3
"""Sets GMM Studio up and runs it. Needs only Python 3.11 or later.

python3 packaging/launch.py               open the window; other arguments go to gmm-studio
python3 packaging/launch.py test          lint, types, import contracts and tests
python3 packaging/launch.py bench         measure speed and memory
python3 packaging/launch.py bundle        build and try the program that needs no Python
python3 packaging/launch.py wine          try the launcher, the tests, the bundle and the installer under Wine
python3 packaging/launch.py screenshots   make the manual's pictures again
python3 packaging/launch.py translations  list new strings in the .ts file, and compile it
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")
TASKS = {
    "test": (
        "test",
        [
            ["-m", "ruff", "check", "."],
            ["-m", "ruff", "format", "--check", "."],
            ["-m", "mypy", "-n", "auto"],
            ["-c", "from importlinter.cli import lint_imports_command as run; run()"],
            ["-m", "pytest", "-q", "-n", "auto", "--maxprocesses", "4", "--dist", "worksteal"],
        ],
    ),
    "bench": ("test", [["tests/benchmarks/run.py"]]),
    "bundle": ("bundle", [["packaging/bundle.py"]]),
    "wine": ("", [["packaging/wine.py"]]),
    "screenshots": ("", [["packaging/screenshots.py"]]),
    "translations": ("", [["packaging/translations.py"]]),
}


def say(text: str) -> None:
    print(f"[gmm-studio] {text}", file=sys.stderr, flush=True)


def run(*command: object) -> None:
    """Set-up talks on standard error, so that `fit --json` stays clean."""
    if subprocess.call([str(part) for part in command], stdout=sys.stderr, cwd=ROOT):
        sys.exit(f"[gmm-studio] This step failed: {' '.join(map(str, command))}")


def install(extra: str) -> None:
    """Makes .venv, or refreshes it if the requirements or the folder have changed."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / "installed"
    done = stamp.read_text().split() if stamp.exists() and PYTHON.exists() else []
    if done[:1] == [wanted] and (not extra or extra in done):
        return
    if not PYTHON.exists() or subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode:
        say("Making a private Python environment in .venv")
        run(sys.executable, "-m", "venv", "--clear", VENV)
    say("Installing the libraries. The first time, this takes a minute or two.")
    run(PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "-e", f".[{extra}]" if extra else ".")
    stamp.write_text(" ".join([*(done if done[:1] == [wanted] else [wanted]), extra]))


def provide_libraries(window: bool) -> None:
    """Installs what Qt needs of Linux where that is allowed, and otherwise ends by saying how to."""
    sys.path.insert(0, str(ROOT))
    from gmm_studio.system_libraries import advice, install_commands, missing_fonts, missing_libraries

    qt = next(VENV.glob("lib/python*/site-packages/PySide6/Qt"))
    lacking = missing_libraries(qt, window) + missing_fonts()
    if lacking and os.geteuid() == 0:
        say(f"Installing what Qt needs: {', '.join(lacking)}")
        for command in install_commands(lacking):
            subprocess.call(command, stdout=sys.stderr, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})
        lacking = missing_libraries(qt, window) + missing_fonts()
    if lacking:
        say(advice(lacking))
        sys.exit(2)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("GMM Studio needs Python 3.11 or later.")
    task = arguments[0] if arguments and arguments[0] in TASKS else None
    install(TASKS[task][0] if task else "")
    window = not task and not {"fit", "apply", "export", "-h", "--help", "--version"} & set(arguments[:1])
    pictures = any(word.startswith(("--plot", "--animation", "--report")) for word in arguments)
    on_screen = (window or task == "bench") and bool({"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ))
    if sys.platform == "linux" and (task or pictures or on_screen):
        provide_libraries(window=on_screen or task == "bundle")
    if not task:
        return subprocess.call([shutil.which("gmm-studio", path=BIN) or "gmm-studio", *arguments])
    *checks, last = TASKS[task][1]
    for step in [*checks, last + arguments[1:]]:
        say(" ".join(step[1:] if step[0] == "-m" else ["import contracts"] if step[0] == "-c" else step))
        if status := subprocess.call([PYTHON, *step], cwd=ROOT):
            return status
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
