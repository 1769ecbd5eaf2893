"""Builds dist/gmm-studio, tries it, and packs it as an archive; on Windows, also as an installer."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from installer import build_installer, try_installer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from smoke import try_bundle

from gmm_studio import __version__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD = ROOT / "build" / "bundle"
DIST = ROOT / "dist"
ICON = ROOT / "resources" / "icons" / "gmm-studio.svg"
STRIPPED = ["libpython*", "python3*/lib-dynload/*.so"]
STRIPPED += [f"{package}/*.so" for package in ("_polars*", "regex", "python_calamine", "pyreadstat")]


def run(*command: object) -> None:
    subprocess.run([str(part) for part in command], check=True, cwd=BUILD)


def install_wheel() -> Path:
    """Into an environment of its own: frozen from an editable install, the program dies at its start."""
    python = BUILD / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    run(sys.executable, "-m", "venv", BUILD / "venv")
    with tempfile.TemporaryDirectory() as folder:  # a copy, so that no stale build output gets in
        source = shutil.copytree(
            ROOT, Path(folder, "source"), ignore=shutil.ignore_patterns(".*", "build", "dist", "*.egg-info")
        )
        run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", f"{source}[bundle]")
    return python


def draw_icon() -> None:
    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    image.save(str(BUILD / "icon.png"))


def main() -> None:
    shutil.rmtree(BUILD, ignore_errors=True)
    BUILD.mkdir(parents=True)
    python = install_wheel()
    folder = DIST / "gmm-studio"
    draw_icon()
    places = "--distpath", DIST, "--workpath", BUILD / "work"
    run(python, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", *places, HERE / "gmm-studio.spec")
    run(python, HERE / "notices.py", BUILD / "binaries.json", folder / "NOTICES.txt")
    shutil.copy(ROOT / "LICENSE", folder)
    if sys.platform == "linux":
        for file in (*(HERE / "linux").iterdir(), ICON):
            shutil.copy(file, folder)
        if shutil.which("strip"):  # only these: stripping the libraries that numpy and Pillow carry breaks them
            run(
                "strip",
                "--strip-unneeded",
                *(file for pattern in STRIPPED for file in folder.glob(f"_internal/{pattern}")),
            )
    try_bundle(folder)
    size = sum(file.lstat().st_size for file in folder.rglob("*"))
    if sys.platform == "darwin":
        folder = DIST / "GMM Studio.app"
        shutil.copy(DIST / "gmm-studio" / "NOTICES.txt", folder / "Contents" / "Resources")
        run("codesign", "--force", "--sign", "-", folder)
    name = DIST / f"gmm-studio-{__version__}-{platform.system()}-{platform.machine()}".lower()
    archive = shutil.make_archive(str(name), "zip" if os.name == "nt" else "gztar", DIST, folder.name)
    print(f"{folder} holds {size / 1e6:.0f} MB; packed as {archive} ({Path(archive).stat().st_size / 1e6:.0f} MB)")
    if os.name == "nt" and shutil.which("makensis"):
        try_installer(build_installer(folder))
    elif os.name == "nt":
        print("There is no installer, since NSIS's makensis is not on the PATH.")


if __name__ == "__main__":
    main()
