"""The entry point."""

import gc
import io
import os
import sys
from collections.abc import Sequence

from gmm_studio.cli.arguments import PARSERS, window_parser
from gmm_studio.display import check_display
from gmm_studio.messages import UserError


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a column's name must not fail on a narrow console
    try:
        if words and words[0] in PARSERS:
            options = PARSERS[words[0]]().parse(words[1:])
            from gmm_studio.cli import commands
            from gmm_studio.mixture import own_threads

            gc.freeze()  # or each collection would walk the libraries again, many times for a long file
            with own_threads():
                getattr(commands, words[0])(options)
            return 0
        return _window(words)
    except UserError as error:
        print(f"gmm-studio: {error}", file=sys.stderr)
    except MemoryError:
        print("gmm-studio: There is not enough memory for this.", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return 2


def _window(words: list[str]) -> int:
    options = window_parser().parse_args(words)
    check_display()
    from gmm_studio.gui.app import run_window
    from gmm_studio.mixture import own_threads

    with own_threads():
        return run_window(options.file)
