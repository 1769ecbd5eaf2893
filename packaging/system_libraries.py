"""Finds the Linux libraries that Qt needs and this machine lacks, and installs them where that is allowed."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

# Debian names a package after its library, except for these.
IRREGULAR = {
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libz.so.1": "zlib1g",
}
FONT = "a font"


def debian_package(library: str) -> str:
    if library == FONT:
        return "fonts-dejavu-core"
    name, _, version = library.lower().partition(".so.")
    usual = f"{name}-{version}" if name[-1].isdigit() else f"{name}{version}"
    return IRREGULAR.get(library, usual)


def window_plugins(qt: Path) -> list[str]:
    """A Wayland session needs none of X11's libraries."""
    uses_wayland = "WAYLAND_DISPLAY" in os.environ and os.environ.get("QT_QPA_PLATFORM", "wayland").startswith(
        "wayland"
    )
    wayland = [str(path.relative_to(qt)) for path in qt.glob("plugins/platforms/libqwayland*.so")]
    return wayland if uses_wayland and wayland else ["plugins/platforms/libqxcb.so"]


def missing(venv: Path, window: bool) -> list[str]:
    qt = next(venv.glob("lib/python*/site-packages/PySide6/Qt"))
    parts = ["lib/libQt6Widgets.so.6", "lib/libQt6OpenGL.so.6", "plugins/platforms/libqoffscreen.so"]
    if window:
        parts += window_plugins(qt)
    report = subprocess.run(["ldd", *(qt / part for part in parts)], capture_output=True, text=True).stdout
    folders = (Path("/usr/share/fonts"), Path("/usr/local/share/fonts"), Path.home() / ".local/share/fonts")
    has_font = any(next(folder.rglob("*.[ot]t[fc]"), None) for folder in folders) or not shutil.which("apt-get")
    libraries = sorted(set(re.findall(r"(\S+) => not found", report)))
    return libraries if has_font else [*libraries, FONT]


def install_commands(libraries: list[str]) -> list[list[str]]:
    if shutil.which("apt-get"):
        packages = sorted(set(map(debian_package, libraries)))
        return [["apt-get", "update"], ["apt-get", "install", "-y", "--no-install-recommends", *packages]]
    manager = shutil.which("dnf") or shutil.which("zypper")
    return [[Path(manager).name, "install", "-y", *(f"{name}()(64bit)" for name in libraries)]] if manager else []


def provide(venv: Path, window: bool, say: Callable[[str], None]) -> bool:
    """Says whether everything is there now."""
    libraries = missing(venv, window)
    if libraries and os.geteuid() == 0:
        say(f"Installing what Qt needs: {', '.join(libraries)}")
        for command in install_commands(libraries):
            subprocess.call(command, stdout=sys.stderr, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})
        libraries = missing(venv, window)
    if libraries:
        say(f"Qt needs, and this machine lacks: {', '.join(libraries)}")
        if commands := install_commands(libraries):
            say("Run this line, and then start again:")
            print(" && ".join(shlex.join(["sudo", *command]) for command in commands), file=sys.stderr)
    return not libraries
