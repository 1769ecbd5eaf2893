"""A command line as this system's own shell reads it."""

import json
import subprocess
import sys

ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"


def shell_words(line):
    return json.loads(subprocess.check_output(f'"{sys.executable}" -IS -c "{ECHO}" {line}', shell=True))
