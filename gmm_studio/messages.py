"""Words for the user: translatable templates, the one kind of error, and progress."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

_translate: Callable[[str], str] = str
_language = "en"
_COUNTED = re.compile(
    r"(?P<before>(?<=here )(?:are|were) )?(?P<count>\{\w+(?::[^}]*)?\})(?P<noun>(?: [a-z]+)?? (?:row|column|cell|group"
    r"|observation|iteration|component|table|model|start|resample|number|parameter|value|point|dimension|panel|plate|fit))s\b"
    r"(?P<after> (?:are|were)\b)?"
)


def set_translator(translate: Callable[[str], str], code: str) -> None:
    global _translate, _language
    _translate = translate
    _language = code


def language() -> str:
    """The current language's tag, such as "en" or "zh-CN"."""
    return _language


def tr(template: str, /, **arguments: object) -> str:
    """The template in the current language, filled in."""
    text = _translate(template)
    if not arguments:
        return text
    return (_with_singulars(text, arguments) if _language == "en" else text).format(**arguments)


def _with_singulars(template: str, arguments: dict[str, object]) -> str:
    """Only the template's own words change, never those of a user."""

    def agreeing(found: re.Match[str]) -> str:
        if found["count"].format(**arguments) != "1":
            return found[0]
        verbs = {" are": " is", " were": " was", "are ": "is ", "were ": "was "}
        return f"{verbs.get(found['before'], '')}{found['count']}{found['noun']}{verbs.get(found['after'], '')}"

    return _COUNTED.sub(agreeing, template)


def mark(template: str) -> str:
    """Lists a constant for translation; `tr` translates it when it is shown."""
    return template


class Message:
    """A sentence that is translated when it is shown, not when it is made."""

    def __init__(self, template: str, /, **arguments: object) -> None:
        self.template = template
        self.arguments = arguments

    def __str__(self) -> str:
        return tr(self.template, **self.arguments)


class UserError(Message, Exception):
    """Input that cannot be used. The message names the cause."""


@dataclass(frozen=True)
class Progress:
    """What a job is doing, and how much of it is done if that is known."""

    what: Message
    fraction: float | None = None


def number(value: float, spread: float | None = None) -> str:
    """A value with the digits that mean something: three of `spread`, or else four of its own."""
    if not math.isfinite(value):
        return "–"
    scale = abs(spread) if spread else abs(value) / 10
    if scale == 0:
        return "0"
    decimals = 2 - math.floor(math.log10(scale))
    if decimals > 7 or abs(value) >= 1e12:
        digits = decimals + math.floor(math.log10(abs(value) or scale))
        return f"{value:.{min(max(digits, 1), 15)}e}"
    return f"{value:z.{max(decimals, 0)}f}"


def listed(names: Iterable[str]) -> str:
    """As in “a, b and c”."""
    *others, last = [*names] or [""]
    return tr("{others} and {last}", others=tr(", ").join(others), last=last) if others else last


def percent(share: float) -> str:
    if 0 < share < 0.0005:
        return "<0.1%"
    return f"{share:.0%}" if 0.095 <= share <= 0.9 or share in (0, 1) else f"{share:.1%}"
