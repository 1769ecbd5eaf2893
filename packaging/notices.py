"""Gathers the licence notices of everything in the bundle. Runs in the bundle's own environment."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata, resources
from pathlib import Path

from ziafont import Font

BUILD_TOOLS = {"pip", "setuptools", "altgraph", "pyinstaller-hooks-contrib", "pefile", "macholib", "gmm-studio"}
QT = """Qt and PySide6 are used under the GNU Lesser General Public License, version 3, which follows with the General
Public License that it builds on. They are separate shared libraries in _internal/PySide6, and may be replaced.
Their source is at https://download.qt.io/official_releases/."""


def notices(binaries: list[str]) -> Iterator[tuple[str, str]]:
    yield (
        "Python",
        Path(sysconfig.get_path("stdlib") if sys.platform != "win32" else sys.base_prefix, "LICENSE.txt").read_text(
            "utf-8"
        ),
    )
    texts = (path.read_text("utf-8") for path in sorted(Path(__file__).with_name("licences").iterdir(), reverse=True))
    yield "Qt and PySide6", "\n\n".join([QT, *texts])
    for package in sorted(metadata.distributions(), key=lambda one: one.name.lower()):
        if package.name.lower() not in BUILD_TOOLS:
            files = [file for file in package.files or [] if re.search("LICEN[CS]E|COPYING|NOTICE", file.name, re.I)]
            named = "".join(package.metadata.get_all("License-Expression") or package.metadata.get_all("License", []))
            found = [
                Path(str(file.locate())).read_text("utf-8", "replace")
                for file in files
                if file.suffix not in (".py", ".pyc")
            ]
            yield f"{package.name} {package.version}", "\n\n".join(found) or named
    for fonts in ("ziamath.fonts", "ziafont.fonts"):
        for file in Path(str(resources.files(fonts))).glob("*.ttf"):
            names = Font(file).info.names
            yield file.name, f"{names.copyright}\n\n{names.license}"
    if shutil.which("dpkg"):  # the system's own libraries that were copied in
        patterns = [f"*/{Path(path).name}" for path in binaries if path.startswith(("/lib", "/usr/lib"))]
        owners = subprocess.run(["dpkg", "--search", *patterns], capture_output=True, text=True).stdout
        for name in sorted({line.partition(":")[0] for line in owners.splitlines()}):
            if (file := Path("/usr/share/doc", name, "copyright")).exists():
                yield name, file.read_text("utf-8", "replace")


if __name__ == "__main__":
    sections = (
        f"{'=' * 100}\n{title}\n{'=' * 100}\n{text}\n"
        for title, text in notices(json.loads(Path(sys.argv[1]).read_text()))
    )
    Path(sys.argv[2]).write_text("\n".join(sections), "utf-8")
