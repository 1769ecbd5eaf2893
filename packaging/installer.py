"""Builds the Windows installer with NSIS. Run on Windows with an installer's path, it tries that one."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from smoke import WINDOW_PROGRAM, expect

from gmm_studio import __version__

SCRIPT = Path(__file__).resolve().parent / "windows" / "installer.nsi"
OPENS_PROJECTS = r"Software\Classes\GMMStudio.Project\shell\open\command"
LISTED = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\GMM Studio"
PATIENCE = 120  # seconds


def build_installer(bundle: Path, *options: str) -> Path:
    setup = bundle.with_name(f"gmm-studio-{__version__}-setup.exe")
    names = f"-DBUNDLE={bundle}", f"-DSETUP={setup}", f"-DVERSION={__version__}"
    subprocess.run(["makensis", "-V2", *options, *names, str(SCRIPT)], check=True)
    return setup


def registered(key: str, name: str = "") -> str | None:
    if sys.platform != "win32":
        return None
    import winreg

    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            return str(winreg.QueryValueEx(opened, name)[0])
    except FileNotFoundError:
        return None


def try_installer(setup: Path) -> None:
    shortcut = Path(os.environ["APPDATA"], "Microsoft", "Windows", "Start Menu", "Programs", "GMM Studio.lnk")
    if registered(LISTED, "DisplayName"):
        sys.exit("GMM Studio is installed for this user, and the trial would remove it. Uninstall it first.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "GMM Studio 程序")
        subprocess.run(f'"{setup}" /S /D={folder}', check=True)  # NSIS takes that path without quotes
        expect(shortcut.exists(), "the installer adds a Start menu entry")
        expect(registered(r"Software\Classes\.gmmstudio") == "GMMStudio.Project", "it registers the project type")
        expect(registered(OPENS_PROJECTS) == f'"{folder / WINDOW_PROGRAM}" "%1"', "a project opens in the window")
        expect(registered(LISTED, "DisplayVersion") == __version__, "it is listed among the installed programs")
        own = folder / "mine.gmmstudio"
        subprocess.run([folder / "gmm-studio.exe", "fit", "--sample", "iris", "--save", own], capture_output=True)
        expect(own.exists(), "the installed command line fits a table")

        subprocess.run([folder / "Uninstall.exe", "/S"], check=True)
        deadline = time.monotonic() + PATIENCE
        while registered(LISTED, "DisplayName") and time.monotonic() < deadline:  # it carries on from a copy of itself
            time.sleep(0.5)
        is_gone = not (shortcut.exists() or registered(OPENS_PROJECTS) or registered(LISTED, "DisplayName"))
        expect(is_gone, "the uninstaller removes the entry and the type")
        expect(list(folder.iterdir()) == [own], "it removes the program, and keeps the user's own file")


if __name__ == "__main__":
    try_installer(Path(sys.argv[1]))
