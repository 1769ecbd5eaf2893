import sys
from pathlib import Path

import pytest

from gmm_studio.system_libraries import debian_package, window_plugins


@pytest.mark.parametrize(
    ("library", "package"),
    [
        ("libEGL.so.1", "libegl1"),
        ("libxcb-cursor.so.0", "libxcb-cursor0"),
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
        ("libdbus-1.so.3", "libdbus-1-3"),
        ("libglib-2.0.so.0", "libglib2.0-0"),
    ],
)
def test_a_missing_library_names_its_debian_package(library, package):
    assert debian_package(library) == package


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks libraries")
def test_the_window_names_the_libraries_that_are_missing(cli, monkeypatch, tmp_path):
    for name, text in {"ldd": "echo 'libxcb-cursor.so.0 => not found'", "apt-get": ""}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    said = cli(status=2)
    assert (
        "lacks: libxcb-cursor.so.0" in said and "sudo apt-get install -y --no-install-recommends libxcb-cursor0" in said
    )


def test_wayland_needs_no_x11_plugin(monkeypatch, tmp_path):
    (tmp_path / "plugins" / "platforms").mkdir(parents=True)
    (tmp_path / "plugins" / "platforms" / "libqwayland.so").touch()
    monkeypatch.delenv("QT_QPA_PLATFORM")
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    assert [Path(one).name for one in window_plugins(tmp_path)] == ["libqwayland.so"]
    monkeypatch.delenv("WAYLAND_DISPLAY")
    assert [Path(one).name for one in window_plugins(tmp_path)] == ["libqxcb.so"]
