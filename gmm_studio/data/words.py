"""Words that stand in a column of numbers for a value past a limit."""

import re

MOST_WORDS = 6  # different ones; a column with more, and mostly words, is text

_ALONE = r"^\W*(too )?({})( ?(range|flow|load|limit))?\W*$"  # "low volume" and "under review" are no values
# In order. "either" is no signal at all, which is below a concentration's limit and above a cycle count's.
_SIDES = {
    "below": re.compile(r"(?i)[<≤＜]|below|低于|" + _ALONE.format("under|low|b?l?lo[dq]|b[dq]l|blq|mdl|trace")),
    "above": re.compile(r"(?i)[>≥＞]|above|satur|高于|" + _ALONE.format("over|high|u?uloq|aql|alq|tntc")),
    "either": re.compile(
        r"(?i)undet|no ?(c[tqp]|amp|signal)|no[nt].?detect|未检出|阴性|" + _ALONE.format(r"n\.?d|neg(ative)?")
    ),
}


def side_of(word: str) -> str:
    """Which limit a word seems to speak of: "below", "above", "either", or "" for none."""
    return next((side for side, pattern in _SIDES.items() if pattern.search(word)), "")
