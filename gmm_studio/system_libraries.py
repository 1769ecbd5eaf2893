"""The Linux libraries that Qt needs and this machine lacks. The launcher uses this before anything is installed."""

import os
import re
import shlex
import shutil
import subprocess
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


def missing_libraries(qt: Path, window: bool) -> list[str]:
    """`qt` is PySide6's folder of that name."""
    parts = ["lib/libQt6Widgets.so.6", "lib/libQt6OpenGL.so.6", "plugins/platforms/libqoffscreen.so"]
    if window:
        parts += window_plugins(qt)
    report = subprocess.run(["ldd", *(qt / part for part in parts)], capture_output=True, text=True).stdout
    return sorted(set(re.findall(r"(\S+) => not found", report)))


def missing_fonts() -> list[str]:
    folders = (Path("/usr/share/fonts"), Path("/usr/local/share/fonts"), Path.home() / ".local/share/fonts")
    has_font = any(next(folder.rglob("*.[ot]t[fc]"), None) for folder in folders) or not shutil.which("apt-get")
    return [] if has_font else [FONT]


def install_commands(libraries: list[str]) -> list[list[str]]:
    if shutil.which("apt-get"):
        packages = sorted(set(map(debian_package, libraries)))
        return [["apt-get", "update"], ["apt-get", "install", "-y", "--no-install-recommends", *packages]]
    manager = shutil.which("dnf") or shutil.which("zypper")
    return [[Path(manager).name, "install", "-y", *(f"{name}()(64bit)" for name in libraries)]] if manager else []


def advice(libraries: list[str]) -> str:
    lacks = f"Qt needs, and this machine lacks: {', '.join(libraries)}"
    line = " && ".join(shlex.join(["sudo", *command]) for command in install_commands(libraries))
    return f"{lacks}\nRun this line, and then start again:\n{line}" if line else lacks
