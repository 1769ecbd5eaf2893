"""The entry point."""

import errno
import gc
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from gmm_studio.display import check_display
from gmm_studio.messages import UserError

CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a pipe or a file its ANSI code page, which has few of the world's letters.
            encoding = "utf-8" if os.name == "nt" and "PYTHONIOENCODING" not in os.environ else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        return _run(words)
    except UserError as error:
        print(f"gmm-studio: {error}", file=sys.stderr)
    except MemoryError:
        print("gmm-studio: There is not enough memory for this.", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if error.errno not in CLOSED_PIPE or error.filename:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return 2


def _run(words: list[str]) -> int:
    with _libraries_loading():
        from gmm_studio.cli import commands
        from gmm_studio.cli.arguments import PARSERS, window_parser
        from gmm_studio.mixture import own_threads
    with own_threads():
        if words and words[0] in PARSERS:
            options = PARSERS[words[0]]().parse(words[1:])
            getattr(commands, words[0])(options)
            print(end="", flush=True)  # so that a closed pipe is met here, and not on the way out
            return 0
        options = window_parser().parse_args(words)
        check_display()
        from gmm_studio.gui.app import run_window

        return run_window(options.file)


@contextmanager
def _libraries_loading() -> Iterator[None]:
    """They hold no garbage, and the collector would walk them again and again, as they load and after."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        if was_collecting:
            gc.enable()
