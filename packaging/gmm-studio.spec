# One PyInstaller spec for Linux, Windows and macOS. bundle.py runs it on a wheel install.
import json
import os
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from gmm_studio import __version__
from gmm_studio.data.formats import EXTENSIONS

UNUSED_MODULES = ["tkinter", "_ssl", "_hashlib", "unittest.mock", "pydoc_data", "setuptools", "pyqtgraph.examples", "pyqtgraph.opengl"]
UNUSED_MODULES += ["readline", "sklearn", "pandas"]  # readline is under the GPL
UNUSED_MODULES += ["_polars_runtime_32"]  # it needs AVX2; the bundle has the runtime that does not
UNUSED_MODULES += [f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "DBus", "Sql", "Designer", "Help")]
UNUSED_FILES = re.compile(
    r"Qt6?(Quick|Qml|Pdf|Network|VirtualKeyboard|EglF[Ss])|opengl32sw|libqgtk3|_avif|libavif|strips\.gif"
    r"|plugins[/\\](tls|networkinformation|egldeviceintegrations|generic)|libq(eglfs|linuxfb|vnc|vkkhr|minimal)"
    r"|Qt[/\\]translations[/\\](?!qtbase_zh_CN)|PySide6[/\\]translations[/\\](?!qtbase_zh_CN)"
    r"|lib(gtk-3|gdk|cairo|pango|atk|atspi|epoxy|pixman|harfbuzz\.|thai|datrie|fribidi|graphite)"
)
icon = str(Path(workpath).parent.parent / "icon.png")

data = copy_metadata("gmm-studio", recursive=True)  # About reads the versions
for package in ("gmm_studio_resources", "ziamath", "ziafont", "latex2mathml", "chardet", "docx"):
    data += collect_data_files(package)
hidden = ["gmm_studio_resources", "ziamath.fonts", "ziafont.fonts", *collect_submodules("chardet")]
hidden += ["_polars_runtime_compat", *collect_submodules("pyreadstat"), *collect_submodules("narwhals._polars")]
hooks = list(filter(None, [os.environ.get("BUNDLE_RUNTIME_HOOK")]))  # wine.py has one, for its trial alone
found = Analysis(["entry.py"], datas=data, hiddenimports=hidden, excludes=UNUSED_MODULES, runtime_hooks=hooks)
binaries, files = ([one for one in group if not UNUSED_FILES.search(one[0])] for group in (found.binaries, found.datas))
Path(icon).with_name("binaries.json").write_text(json.dumps([source for _, source, _ in binaries]))

modules = PYZ(found.pure)
programs = [EXE(modules, found.scripts, exclude_binaries=True, name="gmm-studio", icon=icon)]
if sys.platform == "win32":  # where a program either has a console or can print to none
    programs.append(EXE(modules, found.scripts, exclude_binaries=True, name="GMM Studio", console=False, icon=icon))
folder = COLLECT(*programs, binaries, files, name="gmm-studio")
if sys.platform == "darwin":
    documents = [
        {"CFBundleTypeName": "GMM Studio project", "CFBundleTypeExtensions": ["gmmstudio"], "CFBundleTypeRole": "Editor"},
        {
            "CFBundleTypeName": "Table",
            "CFBundleTypeExtensions": [extension[1:] for extension in EXTENSIONS],
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "Alternate",
        },
    ]
    plist = {"LSBackgroundOnly": False, "CFBundleDocumentTypes": documents}
    BUNDLE(folder, name="GMM Studio.app", icon=icon, version=__version__, info_plist=plist)
