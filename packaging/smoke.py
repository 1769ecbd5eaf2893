"""Tries a bundle as a user would get it: outside the checkout, with no Python on PATH."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl
import pyreadstat

WINDOW_PROGRAM = "GMM Studio.exe" if os.name == "nt" else "gmm-studio"
WINDOWED = 2  # the subsystem in an executable's header, for a program with no console
WINDOWS_NEEDS = "SYSTEMROOT", "TEMP", "TMP", "USERPROFILE", "LOCALAPPDATA", "PROCESSOR_ARCHITECTURE"
STARTS = {
    "labels.xlsx": b"PK",
    "labels.csv": b"species,",
    "labels.parquet": b"PAR1",
    "plot.png": b"\x89PNG",
    "plot.svg": b"<?xml",
    "plot.pdf": b"%PDF",
    "animation.gif": b"GIF8",
    "animation.mp4": b"\0\0\0",
    "report.html": b"<!doctype",
    "report.docx": b"PK",
    "model.json": b"{",
    "save.gmmstudio": b"PK",
}


def expect(condition: object, what: str) -> None:
    if not condition:
        sys.exit(f"The bundle failed: {what}")
    print(f"ok: {what}")


@contextmanager
def display() -> Iterator[dict[str, str]]:
    if sys.platform != "linux":
        yield {}
        return
    expect(shutil.which("Xvfb") and shutil.which("xdotool"), "Xvfb and xdotool are installed, to try the window")
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24"], stdout=subprocess.PIPE) as server:
        assert server.stdout
        try:
            yield {"DISPLAY": f":{int(server.stdout.readline())}"}
        finally:
            server.terminate()


def logged_errors(folder: Path, environment: dict[str, str]) -> list[bytes]:
    """Windows keeps the log in the user's own folder, whatever HOME is; macOS may too."""
    homes = [Path(environment.get("LOCALAPPDATA", folder)), Path.home() / "Library" / "Preferences"]
    logs = [*folder.rglob("errors.log"), *(home / "gmm-studio" / "errors.log" for home in homes)]
    return [log.read_bytes() for log in logs if log.exists()]


def try_window(program: Path, folder: Path, environment: dict[str, str]) -> None:
    earlier = logged_errors(folder, environment)
    with (
        display() as screen,
        subprocess.Popen([program, "labels.xlsx"], env=environment | screen, cwd=folder) as window,
    ):

        def xdotool(*words: str) -> bytes:
            return subprocess.run(["xdotool", *words], env=os.environ | screen, capture_output=True, timeout=60).stdout

        try:
            if screen:
                found = xdotool("search", "--sync", "--name", "labels.xlsx").decode().strip()
                xdotool("windowfocus", "--sync", found, "key", "ctrl+r")
                expect(
                    xdotool("search", "--sync", "--name", r"labels.xlsx\*"), "the window opens a workbook and fits it"
                )
            else:
                time.sleep(10)
            is_clean = logged_errors(folder, environment) == earlier
            expect(window.poll() is None and is_clean, "the window runs without an error")
        finally:
            window.kill()


def try_bundle(built: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        program = shutil.copytree(built, folder / "bundle", symlinks=True) / "gmm-studio"
        (tools := folder / "tools").mkdir()
        if ffmpeg := os.name != "nt" and shutil.which("ffmpeg"):
            (tools / "ffmpeg").symlink_to(ffmpeg)
        kept = {key: value for key, value in os.environ.items() if key in WINDOWS_NEEDS}
        environment = kept | {"PATH": str(tools), "HOME": name, "LANG": "C.UTF-8"}

        def run(*words: str) -> bytes:
            return subprocess.run(
                [program, *words], env=environment, cwd=folder, check=True, stdout=subprocess.PIPE
            ).stdout

        for file, start in STARTS.items():
            if ffmpeg or not file.endswith(".mp4"):
                run("fit", "--sample", "penguins", "-k", "3", f"--{Path(file).stem}", file)
                expect((folder / file).read_bytes().startswith(start), f"it writes {file}")
        for file in ("labels.xlsx", "labels.csv", "labels.parquet"):
            result = json.loads(run("fit", file, "-k", "1", "--columns", "body_mass_g", "--json"))
            expect(result["rows_used"] == 342, f"it reads {file}")
        expect(b"342 of 344" in run("apply", "model.json", "labels.csv", "--labels", "new.csv"), "it applies a model")
        pyreadstat.write_sav(pl.DataFrame({"x": [1.5, 2.5, 7.0]}), folder / "t.sav")
        expect(json.loads(run("fit", "t.sav", "-k", "1", "--json"))["rows_used"] == 3, "it reads SPSS")
        expect(not list(built.rglob("libreadline*")), "it holds no GPL readline")
        runtimes = {path.name for path in built.rglob("_polars_runtime_*") if path.is_dir()}
        expect(runtimes == {"_polars_runtime_compat"}, "it holds only the polars that needs no AVX2")
        (folder / "身高.csv").write_text("身高\n150\n161\n175\n", "utf-8")
        expect("身高".encode() in run("fit", "身高.csv", "-k", "1"), "it prints Chinese names into a pipe")
        window = program.with_name(WINDOW_PROGRAM)
        if os.name == "nt":
            import pefile  # type: ignore[import-not-found]

            header = pefile.PE(data=window.read_bytes(), fast_load=True).OPTIONAL_HEADER
            expect(header.Subsystem == WINDOWED, "the window's program has no console")
        try_window(window, folder, environment)


if __name__ == "__main__":
    try_bundle(Path(sys.argv[1]))
