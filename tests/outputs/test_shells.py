"""The repeat command and the pipes, in the system's own shell."""

import json
import os
import subprocess
import sys

import pytest

from gmm_studio.results.command import as_line, is_quotable

NAMES = ["身高.csv", "body mass (g)", "a&b|c>d", "fat %", "it's", "-log10(p)", "x^2", "a,b;c", "@home", "#1", "--json"]
ACTIVE = ["$HOME", "%PATH%", 'say "no"', "“quoted”", "`id`", "hi!", "line\nbreak", "ends\\", ""]


def test_names_come_through_the_shell_as_they_are():
    words = [*NAMES, *(name for name in ACTIVE if is_quotable([name]))]
    line = as_line([sys.executable, "-c", "import sys, json; print(json.dumps(sys.argv[1:]))", *words])
    assert json.loads(subprocess.run(line, shell=True, stdin=subprocess.PIPE, capture_output=True).stdout) == words


def test_on_windows_nothing_that_either_shell_acts_on_is_written():
    assert not any(is_quotable([name], "nt") for name in ACTIVE) and not is_quotable(["a %", "b %"], "nt")
    assert (
        as_line(["fit", "身高.csv", "--columns", "body mass", "-k", "1-9"], "nt")
        == 'fit 身高.csv --columns "body mass" -k 1-9'
    )


@pytest.mark.parametrize("is_read", [True, False])
def test_a_pipe_gets_utf_8_and_may_be_closed(tmp_path, is_read):
    (tmp_path / "t.csv").write_text("身高\n150\n161\n175\n", "utf-8")
    command = [sys.executable, "-m", "gmm_studio", "fit", tmp_path / "t.csv", "-k", "1"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, env=os.environ | {"LC_ALL": "C.UTF-8"}, **pipes) as program:
        if is_read:
            assert "身高".encode() in program.stdout.read()
        program.stdout.close()
        assert (program.stderr.read(), program.wait()) == (b"", 0)
