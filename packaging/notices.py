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
LICENCES = Path(__file__).with_name("licences")
QT = """Copyright (C) The Qt Company Ltd. and other contributors.

Qt and PySide6 are used under the GNU Lesser General Public License, version 3, which follows with the General
Public License that it builds on. They are separate shared libraries in _internal/PySide6, and may be replaced.
They are unmodified, and the complete source of this version, {version}, is at https://download.qt.io/official_releases/
and https://download.qt.io/archive/. For three years after you received this program, whoever gave it to you will also
supply that source on request, for no more than the cost of sending it."""
ICU = """Copyright (c) 1991-2023 Unicode, Inc., and 1995-2016 International Business Machines Corporation and others.
Its full terms, with those of its word lists, are at https://github.com/unicode-org/icu/blob/main/LICENSE."""


def licence(name: str) -> str:
    return (LICENCES / f"{name}.txt").read_text("utf-8")


def crates(package: metadata.Distribution) -> list[str]:
    """The Rust libraries that are compiled into it, from the list that it carries."""
    lists = [
        json.loads(file.read_text("utf-8")) for file in package.files or [] if file.name.endswith(".cyclonedx.json")
    ]
    found = set()
    for crate in (one for parts in lists for one in parts.get("components", [])):
        terms = [one.get("expression") or one["license"].get("id", "") for one in crate.get("licenses", [])]
        sources = [one["url"] for one in crate.get("externalReferences", []) if one["type"] == "vcs"]
        found.add(
            "; ".join(
                filter(None, [f"{crate['name']} {crate.get('version', '')}", crate.get("author"), *terms, *sources])
            )
        )
    return sorted(found)


def notices(binaries: list[str]) -> Iterator[tuple[str, str]]:
    folder = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"))
    yield "Python", min(folder.glob("LICENSE*.txt")).read_text("utf-8")  # conda's is LICENSE_PYTHON.txt
    offer = QT.format(version=metadata.version("PySide6-Essentials"))
    yield "Qt and PySide6", "\n\n".join([offer, licence("LGPL-3.0"), licence("GPL-3.0")])
    yield "ICU, which Qt carries", f"{ICU}\n\n{licence('MIT')}"
    for package in sorted(metadata.distributions(), key=lambda one: one.name.lower()):
        if package.name.lower() not in BUILD_TOOLS:
            files = [file for file in package.files or [] if re.search("LICEN[CS]E|COPYING|NOTICE", file.name, re.I)]
            named = "".join(package.metadata.get_all("License-Expression") or package.metadata.get_all("License", []))
            found = [
                Path(str(file.locate())).read_text("utf-8", "replace")
                for file in files
                if file.suffix not in (".py", ".pyc")
            ]
            if not found and named == "MIT":
                found = [f"Copyright (c) {package.metadata['Author']}", licence("MIT")]
            yield f"{package.name} {package.version}", "\n\n".join(found) or named
            if compiled := crates(package):
                yield f"Libraries within {package.name}", "\n".join(compiled)
    yield "The licences that most of those libraries name", "\n\n".join([licence("MIT"), licence("Apache-2.0")])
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
