"""Words for the user: translatable templates, the one kind of error, and progress."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")
_translate: Callable[[str], str] = str


def set_translator(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def tr(template: str, /, **arguments: object) -> str:
    """The template in the current language, filled in."""
    text = _translate(template)
    return text.format(**arguments) if arguments else text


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
    what: Message
    fraction: float | None = None


# Long work is a generator: it yields often, so that it can be shown and cancelled, and returns its result.
Work = Generator[Any, None, T]


def finish(work: Work[T], watch: Callable[[Any], object] = id) -> T:
    """Runs work to its end on this thread."""
    while True:
        try:
            watch(next(work))
        except StopIteration as end:
            return end.value


def reported(work: Work[T], progress: Progress) -> Work[T]:
    """Runs a part of a larger job under that job's progress."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value
        yield progress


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


def percent(share: float) -> str:
    return f"{share:.0%}" if 0.095 <= share <= 0.9 or share in (0, 1) else f"{share:.1%}"
