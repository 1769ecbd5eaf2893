"""A command as a line for the user's own shell."""

import os
import re
import shlex

_BARE = re.compile(r"--?[a-z][a-z-]*|-?\d[\d.e+-]*|\w[\w./:+-]*")
# Within double quotes, cmd or PowerShell still acts on these. PowerShell also drops an empty word.
_ACTIVE = re.compile(r'["“”„$`!\x00-\x1f]|\\$|^$')


def is_quotable(words: list[str], system: str = os.name) -> bool:
    """On Windows one line must serve both cmd and PowerShell. cmd expands whatever lies between two percent signs."""
    return system != "nt" or (not any(map(_ACTIVE.search, words)) and "".join(words).count("%") < 2)


def as_line(words: list[str], system: str = os.name) -> str:
    if system != "nt":
        return shlex.join(words)
    return " ".join(word if _BARE.fullmatch(word) else f'"{word}"' for word in words)
