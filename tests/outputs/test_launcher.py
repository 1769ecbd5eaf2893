import runpy
from pathlib import Path

import pytest

LIBRARIES = runpy.run_path(str(Path(__file__).parents[2] / "packaging" / "system_libraries.py"))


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
    assert LIBRARIES["debian_package"](library) == package


def test_without_the_right_to_install_it_prints_the_line(monkeypatch, capsys):
    provide = LIBRARIES["provide"]
    monkeypatch.setitem(provide.__globals__, "missing", lambda *_: ["libEGL.so.1"])
    monkeypatch.setattr("os.geteuid", lambda: 1000, raising=False)
    monkeypatch.setattr("shutil.which", lambda name: name == "apt-get")
    assert not provide(Path(), window=True, say=print)
    assert "sudo apt-get install -y --no-install-recommends libegl1" in capsys.readouterr().err


def test_wayland_needs_no_x11_plugin(monkeypatch, tmp_path):
    plugins = LIBRARIES["window_plugins"]
    (tmp_path / "plugins" / "platforms").mkdir(parents=True)
    (tmp_path / "plugins" / "platforms" / "libqwayland.so").touch()
    monkeypatch.delenv("QT_QPA_PLATFORM")
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    assert [Path(one).name for one in plugins(tmp_path)] == ["libqwayland.so"]
    monkeypatch.delenv("WAYLAND_DISPLAY")
    assert [Path(one).name for one in plugins(tmp_path)] == ["libqxcb.so"]
