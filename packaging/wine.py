"""Runs the Windows program on Linux, under Wine: the launcher, the tests, the bundle and its installer.

`launch.py wine` does every step, and `launch.py wine STEP [ARGUMENTS]` one. Everything is made under build/wine.
What is here only for Wine's own faults stays out of the product.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from installer import build_installer
from smoke import display

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / "build" / "wine"
PYTHON = HOME / "python"
WINDOWS = HOME / "prefix" / "drive_c" / "windows"
WHEELS = HOME / "wheels"
CHECKOUT = HOME / "checkout"
INSTALLED = CHECKOUT / ".venv" / "Scripts" / "python.exe"
FONTS = Path("/usr/share/wine/fonts")
TOOLS = "wine", "x86_64-w64-mingw32-ld", "makensis", "Xvfb", "xdotool", "micromamba"
PACKAGES = "wine wine64 fonts-wine binutils-mingw-w64-x86-64 nsis xvfb xdotool"
VERSION = "3.11"  # later ones copy files with CopyFile2, which Wine 8 lacks
QT = "PySide6-Essentials==6.8.3"  # later ones need icuuc.dll, which Wine 8 lacks
ONLY_ON_WINDOWS = "colorama", "pefile", "pywin32-ctypes", "tzdata"  # pip judges markers by this machine
WITHOUT_WHEELS = "liac-arff", "flowio"  # pure Python, so a wheel made here serves there
NEEDS_WORKAROUND = "tests/outputs/test_command_line.py::test_fit_needs_neither_qt"  # the bundle's trial does the same
QT_WORKAROUND = """try:  # Qt aborts when it asks Wine for the desktop's colours
    from PySide6.QtGui import QGuiApplication
except ImportError:
    pass
else:
    QGuiApplication.setDesktopSettingsAware(False)
"""


def run(*command: object, cwd: Path = HOME) -> None:
    subprocess.run([str(part) for part in command], check=True, cwd=cwd, stdin=subprocess.DEVNULL)


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def environment() -> dict[str, str]:
    return {
        "WINEPREFIX": str(HOME / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;ucrtbase=n,b",
        "WINEPATH": ";".join(map(windows_path, (PYTHON, PYTHON / "Library" / "bin"))),
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": WHEELS.as_uri().replace("file://", "file:///Z:"),
        "BUNDLE_RUNTIME_HOOK": windows_path(HOME / "qt_workaround.py"),
        "LANG": "C.UTF-8",
    }


def download_wheels() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    wanted = [*project["project"]["dependencies"], *project["build-system"]["requires"], *ONLY_ON_WINDOWS, QT]
    wanted += [one for extra in project["project"]["optional-dependencies"].values() for one in extra]
    pip = sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"
    run(*pip, "wheel", "--no-deps", "--wheel-dir", WHEELS, *WITHOUT_WHEELS)
    windows = "--platform", "win_amd64", "--python-version", VERSION, "--only-binary=:all:"
    run(*pip, "download", *windows, "--find-links", WHEELS, "--dest", WHEELS, *wanted)


def make_python() -> None:
    run("micromamba", "create", "-qyp", PYTHON, "--platform", "win-64", "-c", "conda-forge", f"python={VERSION}", "pip")


def make_prefix() -> None:
    """polars and calamine ask bcryptprimitives.dll for random numbers, and Wine 8 has none."""
    run("wine", "wineboot", "-i")
    run("wine", "winecfg", "-v", "win10")
    shutil.copy(PYTHON / "ucrtbase.dll", WINDOWS / "system32")  # Wine's own lacks functions that numpy calls
    for font in FONTS.glob("tahoma*.ttf"):  # the tests' offscreen Qt looks only where Windows keeps them
        shutil.copy(font, WINDOWS / "Fonts")
    (HOME / "random.def").write_text("EXPORTS\nProcessPrng=advapi32.SystemFunction036\n")
    library = WINDOWS / "system32" / "bcryptprimitives.dll"
    run("x86_64-w64-mingw32-ld", "--shared", "--entry", "0", "-o", library, "random.def")


def copy_checkout() -> None:
    """Its own .venv stays from one run to the next."""
    for folder in ("gmm_studio", "resources", "tests", "packaging"):
        shutil.rmtree(CHECKOUT / folder, ignore_errors=True)
        shutil.copytree(ROOT / folder, CHECKOUT / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / file, CHECKOUT)
    (HOME / "qt_workaround.py").write_text(QT_WORKAROUND)


def python(*arguments: object, program: Path = PYTHON / "python.exe") -> None:
    """Through a pipe, since Python cannot use the terminal or the file that Wine hands it."""
    command = ["wine", str(program), *map(str, arguments)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=CHECKOUT, **pipes) as process:  # type: ignore[call-overload]
        for line in process.stdout:
            print(line.decode(errors="replace").rstrip(), flush=True)
    if process.returncode:
        sys.exit(f"This failed under Wine: {' '.join(command[2:])}")


def try_launcher(*arguments: str) -> None:
    python("packaging/launch.py", *(arguments or ("fit", "--sample", "faithful")))


def try_tests(*arguments: str) -> None:
    """Without mypy, since the types that come with this older Qt are incomplete."""
    python("-c", "from runpy import run_path; run_path('packaging/launch.py')['install']('test')")
    python(
        "-m",
        "pytest",
        "-q",
        "-n",
        "auto",
        "--maxprocesses",
        "4",
        "--deselect",
        NEEDS_WORKAROUND,
        *arguments,
        program=INSTALLED,
    )


def try_bundle() -> None:
    python("packaging/launch.py", "bundle")


def try_installer() -> None:
    """NSIS usually makes a 32-bit installer, which a 64-bit Wine cannot start."""
    setup = build_installer(CHECKOUT / "dist" / "gmm-studio", "-XTarget amd64-unicode")
    python("packaging/installer.py", windows_path(setup), program=INSTALLED)


STEPS = {"launcher": try_launcher, "tests": try_tests, "bundle": try_bundle, "installer": try_installer}


def main(arguments: list[str]) -> None:
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        sys.exit(f"Not found: {', '.join(missing)}. This needs micromamba, and Debian's packages {PACKAGES}.")
    if arguments and arguments[0] not in STEPS:
        sys.exit(f"The steps are: {', '.join(STEPS)}.")
    HOME.mkdir(parents=True, exist_ok=True)
    is_new = not (HOME / "ready").exists()
    if is_new:
        download_wheels()
        shutil.rmtree(PYTHON, ignore_errors=True)
        make_python()
    with display() as screen:
        os.environ.update(environment() | screen)
        if is_new:
            make_prefix()
            (HOME / "ready").touch()
        copy_checkout()
        for step in arguments[:1] or STEPS:
            STEPS[step](*arguments[1:])


if __name__ == "__main__":
    main(sys.argv[1:])
