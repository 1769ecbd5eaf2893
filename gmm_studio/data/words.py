"""Words that stand in a column of numbers for a value past a limit."""

import re

MOST_WORDS = 6  # different ones; a column with more, and mostly words, is text

# In order. "either" is no signal at all, which is below a concentration's limit and above a cycle count's.
_SIDES = {
    "below": re.compile(r"(?i)[<≤＜]|below|under(?!term)|\blow\b|^\W*(b?l?lo[dq]|b[dq]l|blq|mdl|trace)\W*$|低于"),
    "above": re.compile(r"(?i)[>≥＞]|above|over|\bhigh\b|satur|^\W*(u?uloq|aql|alq|tntc)\W*$|高于"),
    "either": re.compile(r"(?i)undet|no ?(c[tqp]|amp|signal)|no[nt].?detect|^\W*(n\.?d|neg(ative)?)\W*$|未检出|阴性"),
}


def side_of(word: str) -> str:
    """Which limit a word seems to speak of: "below", "above", "either", or "" for none."""
    return next((side for side, pattern in _SIDES.items() if pattern.search(word)), "")
